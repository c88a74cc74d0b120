package sweepplan

import (
	"github.com/sweepplan/sweepplan/internal/lint"
	"github.com/sweepplan/sweepplan/internal/schema"
	"github.com/sweepplan/sweepplan/matrix"
	"github.com/sweepplan/sweepplan/rule"
)

// settingsFields are the fields of a settings file.
var settingsFields = schema.Fields{{
	Name:        "masters",
	Type:        schema.NonEmptyList(schema.Text()),
	Description: "The paths or patterns of the master files. The default is configs/*-master.yaml.",
}, {
	Name:        "runners",
	Type:        schema.Text(),
	Description: "The path of the runners file. The default is configs/runners.yaml.",
}, {
	Name:        "changelog",
	Type:        schema.Text(),
	Description: "The path of the changelog. The default is perf-changelog.yaml.",
}, {
	Name:        "changelog-style",
	Type:        schema.OneOf(StrictStyle),
	Description: "With strict, check requires that old entries keep their bytes and new ones come last.",
}, {
	Name:        "repository",
	Type:        schema.Text(),
	Description: "The owner/name that each pr-link must point to.",
}, {
	Name:        "seq-lens",
	Type:        schema.Map(schema.NonEmptyList(schema.Int(1))),
	Description: "Names for further sequence lengths, each given as [isl, osl].",
}, {
	Name:        "evals",
	Type:        schema.Object(evalsFields),
	Description: "Which points are evaluated.",
}, {
	Name:        "spec-decoding",
	Type:        schema.List(schema.Text()),
	Description: "Further values that spec-decoding may have.",
}, {
	Name:        "extra-fields",
	Type:        schema.List(schema.Text()),
	Description: "Further fields that configs, items and workers may have. They are copied to the rows.",
}, {
	Name:        "skip-scenarios",
	Type:        schema.List(schema.Text()),
	Description: "Scenarios that configs and entries may name, and that give no jobs.",
}, {
	Name:        "layout",
	Type:        schema.OneOf(matrix.RecipeLayout),
	Description: "Turns the recipe layout on, if the runners file has no clusters.",
}, {
	Name:        "minutes",
	Type:        schema.List(schema.Object(minutesFields)),
	Description: "How long jobs take. The first matching rule that has minutes for a job's kind counts.",
}, {
	Name:        "budget",
	Type:        schema.List(schema.Object(budgetFields)),
	Description: "How many GPU-hours one plan may take before check warns.",
}, {
	Name:        "forbid",
	Type:        schema.List(schema.Object(forbidFields)),
	Description: "Jobs that make check fail if a plan has them.",
}, {
	Name:        "watch",
	Type:        schema.List(schema.Object(watchFields)),
	Description: "Further files that rows depend on. An edit of one counts as an edit of their script does.",
}, {
	Name:        "ignore",
	Type:        schema.List(schema.OneOf(lint.Ignorable()...)),
	Description: "The codes of the warnings and notes that check leaves out.",
}}

var evalsFields = schema.Fields{{
	Name:        "seq-lens",
	Type:        schema.NonEmptyList(schema.Suggest(matrix.Schema{}.SeqLenNames()...)),
	Description: "The names of the sequence lengths to evaluate. The default is 8k1k.",
}, {
	Name:        "min-conc",
	Type:        schema.Int(1),
	Description: "The lowest concurrency that is evaluated. The default is 16.",
}, {
	Name:        "suites",
	Type:        schema.Map(schema.Object(suiteFields)),
	Description: "By model prefix, the suite that evaluates each of its agentic rows, in the recipe layout.",
}}

var suiteFields = schema.Fields{
	{Name: "framework", Type: schema.Text(), Required: true, Description: "The program that runs the suite."},
	{Name: "suite", Type: schema.Text(), Required: true, Description: "The name of the suite."},
}

var minutesFields = ruleFields(
	schema.Field{Name: "benchmark", Type: schema.Int(1), Description: "The minutes of a benchmark, with start-up."},
	schema.Field{Name: "eval", Type: schema.Int(1), Description: "The minutes of an eval, with start-up."},
)

var budgetFields = ruleFields(schema.Field{
	Name:        "gpu-hours",
	Type:        schema.Int(1),
	Required:    true,
	Description: "The GPU-hours that the matching jobs may take together.",
})

var forbidFields = ruleFields(schema.Field{
	Name:        "because",
	Type:        schema.Text(),
	Required:    true,
	Description: "The reason, which is shown with the error.",
})

var watchFields = ruleFields(schema.Field{
	Name:        "files",
	Type:        schema.NonEmptyList(schema.Text()),
	Required:    true,
	Description: "Paths or patterns, from the project's root.",
})

// ruleFields returns a rule's own fields, and those that say which rows it is about.
func ruleFields(own ...schema.Field) schema.Fields {
	patterns := schema.Object(patternFields)
	return append(own,
		schema.Field{Name: "where", Type: patterns, Description: "The rule is only about the rows that this fits."},
		schema.Field{Name: "unless", Type: patterns, Description: "The rule is not about the rows that this fits."},
	)
}

// patternFields are the fields of a rule's where and unless.
var patternFields = func() schema.Fields {
	var fields schema.Fields
	for _, field := range rule.Fields() {
		fields = append(fields, schema.Field{
			Name:        string(field),
			Type:        schema.Either(schema.Text(), schema.NonEmptyList(schema.Text())),
			Description: "A pattern for the row's " + string(field) + ", or a list of them. * is a wildcard.",
		})
	}
	return fields
}()
