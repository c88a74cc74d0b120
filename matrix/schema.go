package matrix

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/sweepplan/sweepplan/internal/config"
)

// A SeqLen is an input and output sequence length, in tokens.
type SeqLen struct {
	ISL, OSL int
	Name     string // if a [Schema] gives it one; 1k1k and 8k1k need none
}

var builtInSeqLens = []SeqLen{
	{ISL: 1024, OSL: 1024, Name: "1k1k"},
	{ISL: 8192, OSL: 1024, Name: "8k1k"},
}

func (s SeqLen) sameLength(other SeqLen) bool { return s.ISL == other.ISL && s.OSL == other.OSL }

func (s SeqLen) name() string {
	if i := slices.IndexFunc(builtInSeqLens, s.sameLength); i >= 0 {
		return builtInSeqLens[i].Name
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
	// are part of the setup. A name that the layout has a meaning for keeps that
	// meaning, except for gpus-per-worker: while it is listed, no config is sized.
	ExtraFields []string
	// SkipScenarios are accepted on configs, unread, and give no rows.
	SkipScenarios []Scenario

	// Layout may state a layout that the runners file does not show.
	Layout Layout
}

// A Layout is a generation of the format that changes what rows hold. The zero
// Layout is that of August 2026, which covers April's too.
type Layout string

// RecipeLayout has clusters, aggregated workers, recipes, node counts and sized
// configs. A runners file with clusters turns it on.
const RecipeLayout Layout = "recipes"

// SeqLenNames returns the names of all sequence lengths, the built-in ones first.
func (s Schema) SeqLenNames() []string {
	var names []string
	for _, length := range slices.Concat(builtInSeqLens, s.SeqLens) {
		names = append(names, length.Name)
	}
	return names
}

// Validate reports the first addition that is malformed, or that collides with
// a built-in name or an earlier addition.
func (s Schema) Validate() error {
	if err := validateSeqLens(slices.Concat(builtInSeqLens, s.SeqLens)); err != nil {
		return err
	}
	if slices.Contains(s.SpecDecoding, "") {
		return errors.New("a spec-decoding value must not be empty")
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
		if name == "" || config.IsReserved(name) {
			return fmt.Errorf("%q cannot be an extra field: sweepplan reads or writes it itself", name)
		}
	}
	return nil
}

var (
	seqLenName = regexp.MustCompile(`^[A-Za-z0-9][\w.-]*$`)
	// A plan's JSON groups benchmarks by the name of their length, and under these names too.
	planGroupName = regexp.MustCompile(`^(agentic|\d+_\d+)$`)
)

func validateSeqLens(lengths []SeqLen) error {
	for i, length := range lengths {
		if !seqLenName.MatchString(length.Name) || planGroupName.MatchString(length.Name) {
			return fmt.Errorf("%q cannot name a sequence length", length.Name)
		}
		if length.ISL < 1 || length.OSL < 1 {
			return fmt.Errorf("sequence length %s must be at least 1 token each way", length.Name)
		}
		for _, earlier := range lengths[:i] {
			sameName := earlier.Name == length.Name
			if sameName != earlier.sameLength(length) {
				return fmt.Errorf("sequence length %s collides with %s, which is [%d, %d]",
					length.Name, earlier.Name, earlier.ISL, earlier.OSL)
			}
		}
	}
	return nil
}
