package report_test

import (
	"testing"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

func TestExplanationsOfTheRecipeLayout(t *testing.T) {
	project, err := sweepplan.Open(testutil.Recipes(t).FS())
	testutil.NoError(t, err)
	explanations, err := project.Explain([]string{"*"}, sweepplan.Options{})
	testutil.NoError(t, err)
	testutil.Golden(t, "report/explain.md", printed(t, markdownPrinter.Explanations, explanations))
	testutil.Golden(t, "report/explain.txt", printed(t, textPrinter.Explanations, explanations))
}

func TestAGridThatIsTooWideIsCutIntoParts(t *testing.T) {
	const wide = "{ tp: 1, conc-start: 1, conc-end: 100_000 }\n      - { tp: 2, conc-list: [1, 2] }"
	files := testutil.Sample(t).Replace(testutil.AMD, "{ tp: 1, conc-start: 64, conc-end: 64 }", wide)
	project, err := sweepplan.Open(files.FS())
	testutil.NoError(t, err)
	explanations, err := project.Explain([]string{"wren-*"}, sweepplan.Options{})
	testutil.NoError(t, err)
	testutil.Golden(t, "report/explain-wide.txt", printed(t, textPrinter.Explanations, explanations))
}

func TestAnExplanationGivesTheCauseOfEachOutcome(t *testing.T) {
	sample := testutil.Sample(t)
	const wrenScenario = "    fixed-seq-len:\n    - isl: 8192\n      osl: 1024\n      search-space:\n      - { tp: 1,"
	skipping := sample.With(testutil.Settings, "skip-scenarios: [video]").
		Replace(testutil.AMD, wrenScenario, "    video:\n    - search-space:\n      - { tp: 1,")
	tests := []struct {
		name     string
		base     testutil.Files
		config   string
		field    string // of the new entry
		text     []string
		markdown []string
	}{{
		name:     "all evals",
		base:     sample,
		config:   "heron-fp8-mi355x-sglang",
		field:    "all-evals: true",
		text:     []string{"+A  evaluated: the entry asks for all evals"},
		markdown: []string{"| evaluated: the entry asks for all evals |"},
	}, {
		name:     "a low prefill ep",
		base:     sample,
		config:   "heron-fp4-gb200-dynamo-trt",
		field:    "eval-min-prefill-ep: 4",
		text:     []string{".p  no eval: prefill ep is below"},
		markdown: []string{"| no eval: prefill ep is below the entry's eval-min-prefill-ep |"},
	}, {
		name:     "a config whose only scenario is skipped",
		base:     skipping,
		config:   "wren-fp4-mi355x-vllm",
		text:     []string{"It has no points.", `Its "video" is left out, as skip-scenarios lists it.`},
		markdown: []string{"It has no points.", "Its `video` is left out, as skip-scenarios lists it."},
	}}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			head := test.base.Adding(testutil.Entry(test.config, "Tune", test.field))
			change := sweepplan.Change{Base: test.base.FS(), Head: head.FS()}
			explanations, err := change.Explain([]string{test.config}, sweepplan.Options{})
			testutil.NoError(t, err)
			testutil.Contains(t, printed(t, textPrinter.Explanations, explanations), test.text...)
			testutil.Contains(t, printed(t, markdownPrinter.Explanations, explanations), test.markdown...)
		})
	}
}
