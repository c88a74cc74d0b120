package matrix

import (
	"fmt"
	"regexp"
	"slices"
)

// A SeqLen is an input and output sequence length, in tokens.
type SeqLen struct {
	ISL, OSL int
	Name     string // if a [Schema] gives it one; 1k1k and 8k1k need none
}

func builtInSeqLens() [2]SeqLen { return [...]SeqLen{{1024, 1024, "1k1k"}, {8192, 1024, "8k1k"}} }

func (s SeqLen) name() string {
	for _, known := range builtInSeqLens() {
		if known.ISL == s.ISL && known.OSL == s.OSL {
			return known.Name
		}
	}
	return s.Name
}

// HasName reports whether s is 1k1k or 8k1k, or has a Name.
func (s SeqLen) HasName() bool { return s.name() != "" }

// String returns "1k1k", "8k1k", the Name, or else "<isl>_<osl>".
func (s SeqLen) String() string {
	if !s.HasName() {
		return fmt.Sprintf("%d_%d", s.ISL, s.OSL)
	}
	return s.name()
}

// A Schema is what a project adds to the built-in format. The zero value adds
// nothing.
type Schema struct {
	// SeqLens are named lengths besides 1k1k and 8k1k.
	SeqLens []SeqLen
	// SpecDecoding are values of spec-decoding besides none, mtp and draft_model.
	SpecDecoding []string
	// ExtraFields may stand on a config, an item or a worker, with any value. They
	// are copied to [Row.Extra], an item's value winning, or to [Worker.Extra], and
	// are part of the recipe. A name that the layout has a meaning for keeps that.
	ExtraFields []string
	// SkipScenarios are accepted on configs, unread, and give no rows.
	SkipScenarios []Scenario

	// Layout may state a layout that the runners file does not show.
	Layout Layout
}

// A Layout is a generation of the format that changes what rows hold. The zero
// Layout is that of August 2026, which covers April's too.
type Layout string

// RecipeLayout has clusters, aggregated workers, recipe files and node counts.
// A runners file with clusters turns it on.
const RecipeLayout Layout = "recipes"

func (s Schema) clone() Schema {
	return Schema{slices.Clone(s.SeqLens), slices.Clone(s.SpecDecoding), slices.Clone(s.ExtraFields), slices.Clone(s.SkipScenarios), s.Layout}
}

func (s Schema) equal(t Schema) bool {
	return slices.Equal(s.SeqLens, t.SeqLens) && slices.Equal(s.SpecDecoding, t.SpecDecoding) &&
		slices.Equal(s.ExtraFields, t.ExtraFields) && slices.Equal(s.SkipScenarios, t.SkipScenarios) && s.Layout == t.Layout
}

func (s Schema) seqLens() []SeqLen {
	builtIn := builtInSeqLens()
	return append(builtIn[:], s.SeqLens...)
}

// SeqLenNames returns the names of all sequence lengths, the built-in ones first.
func (s Schema) SeqLenNames() []string {
	var names []string
	for _, l := range s.seqLens() {
		names = append(names, l.Name)
	}
	return names
}

func (s Schema) name(l SeqLen) SeqLen {
	for _, known := range s.SeqLens {
		if known.ISL == l.ISL && known.OSL == l.OSL {
			return known
		}
	}
	return l
}

var (
	seqLenName = regexp.MustCompile(`^[A-Za-z0-9][\w.-]*$`)
	// A plan's JSON groups benchmarks under these names too.
	takenName = regexp.MustCompile(`^(agentic|\d+_\d+)$`)
)

// Validate reports the first addition that is malformed, or that collides with
// a built-in name or an earlier addition.
func (s Schema) Validate() error {
	all := s.seqLens()
	for i, l := range all {
		switch {
		case !seqLenName.MatchString(l.Name) || takenName.MatchString(l.Name):
			return fmt.Errorf("%q cannot name a sequence length", l.Name)
		case l.ISL < 1 || l.OSL < 1:
			return fmt.Errorf("sequence length %s must be at least 1 token each way", l.Name)
		}
		for _, earlier := range all[:i] {
			if (earlier.Name == l.Name) != (earlier.ISL == l.ISL && earlier.OSL == l.OSL) {
				return fmt.Errorf("sequence length %s collides with %s, which is [%d, %d]", l.Name, earlier.Name, earlier.ISL, earlier.OSL)
			}
		}
	}
	if slices.Contains(s.SpecDecoding, "") {
		return fmt.Errorf("a spec-decoding value must not be empty")
	}
	if s.Layout != "" && s.Layout != RecipeLayout {
		return fmt.Errorf("unknown layout %q", s.Layout)
	}
	for _, name := range s.SkipScenarios {
		if name == "" || slices.Contains(Scenarios(), name) {
			return fmt.Errorf("%q cannot be a skipped scenario: it must be one that sweepplan does not know", name)
		}
	}
	for _, name := range s.ExtraFields {
		if name == "" || isReserved(name) {
			return fmt.Errorf("%q cannot be an extra field: sweepplan reads or writes it itself", name)
		}
	}
	return nil
}
