package sweepplan_test

import (
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

func TestExplainedPoints(t *testing.T) {
	type points = []sweepplan.ExplainedPoint
	sample := testutil.Sample(t)
	recipes := testutil.Recipes(t)
	const suite = "wren_tool_calls"
	tests := []struct {
		name    string
		files   testutil.Files
		entries []string
		key     string
		item    int
		want    points
	}{{
		name:  "a config that no entry names is explained as a plain entry would run it",
		files: sample,
		key:   onePoint,
		want:  points{{Conc: 64, Benchmarked: true, Evaluated: true, Reason: evalselect.Highest}},
	}, {
		name:    "an entry may ask for no evals",
		files:   sample,
		entries: []string{entry(onePoint, "no-evals: true")},
		key:     onePoint,
		want:    points{{Conc: 64, Benchmarked: true, Reason: sweepplan.NotRequested}},
	}, {
		name:    "or drop the one that was selected",
		files:   sample,
		entries: []string{entry(multi, "evals-only: true", "eval-min-prefill-ep: 5")},
		key:     multi,
		item:    2,
		want:    points{{Conc: 512, Reason: jobsplit.LowPrefillEP}, {Conc: 32, Reason: evalselect.Outranked}},
	}, {
		name:    "merged points are evaluated by the row that they joined",
		files:   sample,
		entries: []string{entry(multi, "all-evals: true")},
		key:     multi,
		item:    2,
		want: points{
			{Conc: 512, Evaluated: true, Reason: evalselect.All},
			{Conc: 32, Evaluated: true, Reason: evalselect.All},
		},
	}, {
		name: "a sibling in the same entry takes the eval",
		files: sample.
			Replace(testutil.AMD, "precision: bf16", "precision: fp4").
			Replace(testutil.AMD, "spec-decoding: mtp, conc-start: 1, conc-end: 8", "conc-list: [16, 16]"),
		entries: []string{entry("wren-*")},
		key:     belowFloor,
		want:    points{{Conc: 16, Benchmarked: true, Reason: evalselect.Outranked, TakenBy: onePoint}},
	}, {
		name:  "a collision says more than being outranked, and the standard eval more than a suite",
		files: recipes,
		key:   suiteConfig,
		want: points{
			{Conc: 8, Benchmarked: true, Reason: jobsplit.Collided},
			{Conc: 24, Benchmarked: true, Evaluated: true, Reason: evalselect.Highest, Suite: suite},
		},
	}, {
		name:  "a suite says more than being outranked",
		files: recipes,
		key:   suiteConfig,
		item:  1,
		want: points{
			{Conc: 1, Benchmarked: true, Evaluated: true, Reason: evalselect.InSuite, Suite: suite},
			{Conc: 8, Benchmarked: true, Evaluated: true, Reason: evalselect.InSuite, Suite: suite},
		},
	}}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			change := between(test.files, test.files.Adding(test.entries...))
			explanations, err := change.Explain([]string{test.key}, sweepplan.Options{})
			testutil.NoError(t, err)
			testutil.Same(t, "entries", len(explanations[0].Entries), len(test.entries))
			testutil.Same(t, "points", explanations[0].Items[test.item].Points, test.want)
		})
	}
}

func TestAnExplanationNamesTheEvalThatStays(t *testing.T) {
	explanations, err := open(t, testutil.Recipes(t)).Explain([]string{suiteConfig}, sweepplan.Options{})
	testutil.NoError(t, err)
	items := explanations[0].Items
	testutil.Same(t, "collisions", items[0].Collisions, []sweepplan.Collision{
		{Item: items[0].Pos, Conc: 8, Suite: "wren_tool_calls", KeptConfig: suiteConfig, KeptItem: items[1].Pos},
	})
}

func TestAPointThatAllEvalsMergesCollidesOnce(t *testing.T) {
	// The twin differs only in its image. Its two items are of one setup, so all-evals makes one job of them.
	const item = "{conc-list: [CONC], srt-recipe: 'variants.yaml:override_shared', " +
		"prefill: {num-worker: 1, tp: 1, ep: 1, dp-attn: no}, decode: {num-worker: 1, tp: 4, ep: 1, dp-attn: no}}"
	config := func(key string) string {
		return key + ": {image: '" + key + ":1', model: m, model-prefix: owl, precision: fp4, framework: vllm, " +
			"runner: gb200, multinode: yes, srt-recipe-dir: heron/gb200, scenarios: {fixed-seq-len: " +
			"[{isl: 8192, osl: 1024, search-space: [\n  " +
			strings.Replace(item, "CONC", "4", 1) + ",\n  " + strings.Replace(item, "CONC", "8", 1) + "]}]}}\n"
	}
	base := testutil.Recipes(t).With("configs/owl-master.yaml", config("owl")+config("owl-twin"))
	head := base.Adding(entry("owl*", "all-evals: true"))
	explanations, err := between(base, head).Explain([]string{"owl-twin"}, sweepplan.Options{})
	testutil.NoError(t, err)
	var concs []int
	for _, item := range explanations[0].Items {
		for _, collision := range item.Collisions {
			concs = append(concs, collision.Conc)
		}
	}
	testutil.Same(t, "the concurrencies that collide", concs, []int{4, 8})
}

func TestAnAliasMakesSeveralItemsOfOnePlace(t *testing.T) {
	const once = "- { tp: 1, conc-start: 64, conc-end: 64 }"
	const twice = "- &item { tp: 1, conc-list: [64] }\n    - { isl: 1024, osl: 1024, search-space: [*item] }"
	project := open(t, testutil.Sample(t).Replace(testutil.AMD, once, twice))
	explanations, err := project.Explain([]string{onePoint}, sweepplan.Options{})
	testutil.NoError(t, err)
	var reasons []evalselect.Reason
	for _, item := range explanations[0].Items {
		reasons = append(reasons, item.Points[0].Reason)
	}
	testutil.Same(t, "reasons", reasons, []evalselect.Reason{evalselect.Highest, evalselect.OtherSeqLen})
}

func TestAnExplanationNamesTheSkippedScenarios(t *testing.T) {
	explanations, err := open(t, withVideo(testutil.Sample(t))).Explain([]string{"owl-*"}, sweepplan.Options{})
	testutil.NoError(t, err)
	testutil.Same(t, "Skipped", explanations[0].Skipped, []matrix.Scenario{"video"})
}

func TestExplainRefusesWhatAPlanWould(t *testing.T) {
	sample := testutil.Sample(t)
	tests := []struct {
		name string
		head testutil.Files
		key  string
		want diag.Code
	}{
		{name: "an unknown key", head: sample, key: "owl", want: diag.UnknownConfig},
		{name: "an unknown key in an entry", head: sample.Adding(entry("owl")), key: single, want: diag.UnknownConfig},
		{
			name: "an entry that cannot be planned",
			head: sample.Adding(entry(multi, "append-only: true")),
			key:  single,
			want: diag.NotAppendOnly,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := fromSample(t, test.head).Explain([]string{test.key}, sweepplan.Options{})
			testutil.Same(t, "errors", testutil.Codes(diag.From(err)), []diag.Code{test.want})
		})
	}
}
