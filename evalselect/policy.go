package evalselect

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/internal/spell"
	"github.com/sweepplan/sweepplan/matrix"
)

// A Policy says which rows may be chosen. The zero value is the plain rule:
// 8k1k, with no floor.
type Policy struct {
	// MinConc is the floor: lower concurrencies are not evaluated.
	MinConc int
	// SeqLens names the sequence lengths that are evaluated. Empty means 8k1k.
	SeqLens []string

	// FineAgenticGroups also groups single-node agentic rows by spec-decoding,
	// dp-attn and image.
	FineAgenticGroups bool
	// EveryDeployment chooses the highest multi-node agentic row of a deployment if
	// none of its rows reaches the floor. A deployment is the rows with the same
	// model, runner, framework and precision.
	EveryDeployment bool

	// The remaining fields are applied by package jobsplit, not by [Select].

	// AgenticByDefault evaluates agentic rows in the Default mode too.
	AgenticByDefault bool
	// Standard labels the eval of a chosen row, unless it is zero. It has no Name.
	Standard Suite
	// Suites evaluate every agentic row of a model prefix, besides the standard eval.
	Suites map[string]Suite
	// OnePerKey drops an eval that the results database could not tell from another.
	OnePerKey bool
}

// A Suite is a set of accuracy tests. The standard one has no Name.
type Suite struct {
	Framework string // that runs it
	Name      string
}

// DefaultPolicy returns the policy of a project with no settings: 8k1k, with a
// floor of 16.
func DefaultPolicy() Policy { return Policy{MinConc: 16, SeqLens: []string{"8k1k"}} }

// RecipePolicy is [DefaultPolicy] for a project in the [matrix.RecipeLayout].
func RecipePolicy() Policy {
	p := DefaultPolicy()
	p.FineAgenticGroups = true
	p.EveryDeployment = true
	p.AgenticByDefault = true
	p.OnePerKey = true
	p.Standard = Suite{Framework: "lm-eval"}
	p.Suites = map[string]Suite{
		"kimik3":    {Framework: "kimi-vendor", Name: "kimi_tool_call_schema_full"},
		"minimaxm3": {Framework: "minimax-vendor", Name: "minimax_m3_full"},
	}
	return p
}

// Validate reports a policy that would quietly choose other rows than were
// meant, such as one that names a sequence length which the schema lacks.
func (p Policy) Validate(schema matrix.Schema) error {
	names := schema.SeqLenNames()
	for _, name := range p.SeqLens {
		if !slices.Contains(names, name) && !isUnnamed(name, schema) {
			hint := spell.Hint(name, names)
			return fmt.Errorf("evalselect: Policy.SeqLens: no sequence length is named %q; %s", name, hint)
		}
	}
	for _, prefix := range slices.Sorted(maps.Keys(p.Suites)) {
		suite := p.Suites[prefix]
		if suite.Framework == "" || suite.Name == "" {
			return fmt.Errorf("evalselect: Policy.Suites[%q] needs a Framework and a Name", prefix)
		}
	}
	switch {
	case p.MinConc < 0:
		return fmt.Errorf("evalselect: Policy.MinConc is %d, and cannot be negative", p.MinConc)
	case p.Standard.Name != "":
		return errors.New("evalselect: Policy.Standard cannot have a Name")
	}
	return nil
}

// isUnnamed reports whether name is the "<isl>_<osl>" of a length that has no
// other name.
func isUnnamed(name string, schema matrix.Schema) bool {
	var length matrix.SeqLen
	_, err := fmt.Sscanf(strings.Replace(name, "_", " ", 1), "%d %d", &length.ISL, &length.OSL)
	if err != nil || length.String() != name {
		return false
	}
	return !slices.ContainsFunc(schema.SeqLens, func(named matrix.SeqLen) bool {
		return named.ISL == length.ISL && named.OSL == length.OSL
	})
}

// floorOf returns the least concurrency at which a row may be evaluated.
func (p Policy) floorOf(row *matrix.Row) int {
	if row.Kind == matrix.SingleNodeAgentic {
		return 1
	}
	return max(1, p.MinConc)
}

// covers reports whether a row's sequence length, if it has one, is evaluated.
func (p Policy) covers(row *matrix.Row) bool {
	switch {
	case row.Kind.Scenario() == matrix.AgenticCoding:
		return true
	case len(p.SeqLens) == 0:
		return row.SeqLen.String() == "8k1k"
	}
	return slices.Contains(p.SeqLens, row.SeqLen.String())
}
