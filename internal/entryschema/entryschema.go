// Package entryschema is the table of the fields of a changelog entry. The decoder
// of package changelog and the JSON Schema for editors both come from it.
package entryschema

import (
	"github.com/sweepplan/sweepplan/internal/schema"
	"github.com/sweepplan/sweepplan/matrix"
)

// File returns the type of a whole changelog, in a project that skips the given scenarios.
func File(skipped []matrix.Scenario) schema.Type {
	return schema.List(schema.Object(Fields(skipped)))
}

// Scenarios returns the names that scenario-type may hold, in a project that
// skips the given scenarios.
func Scenarios(skipped []matrix.Scenario) []string {
	var names []string
	for _, scenario := range append(matrix.Scenarios(), skipped...) {
		names = append(names, string(scenario))
	}
	return names
}

// Fields returns the fields of an entry, in a project that skips the given scenarios.
func Fields(skipped []matrix.Scenario) schema.Fields {
	return schema.Fields{
		{
			Name:        "config-keys",
			Type:        schema.NonEmptyList(schema.Text()),
			Required:    true,
			Description: "The configs to run. * is the only wildcard; quote a pattern that starts with it.",
		},
		{
			Name:        "description",
			Type:        schema.NonEmptyList(schema.Text()),
			Required:    true,
			Description: "Lines that say what the change does.",
		},
		{
			Name:        "pr-link",
			Type:        schema.Text(),
			Required:    true,
			Description: "The URL of the pull request.",
		},
		{
			Name:        "evals-only",
			Type:        schema.Bool(),
			Description: "Start the selected evals and no benchmarks.",
		},
		{
			Name:        "all-evals",
			Type:        schema.Bool(),
			Description: "Start every eval and no benchmarks.",
		},
		{
			Name:        "append-only",
			Type:        schema.Bool(),
			Description: "Benchmark only the points that the change adds, and start no evals.",
		},
		{
			Name:        "no-evals",
			Type:        schema.Bool(),
			Description: "Start benchmarks and no evals.",
		},
		{
			Name:        "retired",
			Type:        schema.Bool(),
			Description: "Record that the change deletes these configs. The entry starts nothing.",
		},
		{
			Name:        "eval-min-prefill-ep",
			Type:        schema.Int(1),
			Description: "Leave out the multi-node evals whose prefill ep is lower than this.",
		},
		{
			Name:        "scenario-type",
			Type:        schema.NonEmptyList(schema.OneOf(Scenarios(skipped)...)),
			Description: "Run only these scenarios of the configs.",
		},
	}
}
