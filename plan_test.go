package sweepplan_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/matrix"
)

const (
	single       = "heron-fp8-mi355x-sglang"
	onePoint     = "wren-fp4-mi355x-vllm"
	belowFloor   = "wren-bf16-mi355x-vllm"
	multi        = "heron-fp4-gb200-dynamo-trt"
	bothKinds    = "heron-fp4-b200-vllm-agentic"
	multiAgentic = "heron-fp4-gb200-dynamo-vllm-agentic"
)

func open(t testutil.T, files testutil.Files) *sweepplan.Project {
	t.Helper()
	project, err := sweepplan.Open(files.FS())
	testutil.NoError(t, err)
	return project
}

// fromSample returns the change from the sample project to head.
func fromSample(t testutil.T, head testutil.Files) sweepplan.Change {
	return sweepplan.Change{Base: testutil.Sample(t).FS(), Head: head.FS()}
}

func entry(keys string, fields ...string) string { return testutil.Entry(keys, "Tune it", fields...) }

func describe(t *testing.T, plan *sweepplan.Plan) string {
	var b strings.Builder
	for _, e := range plan.Entries {
		fmt.Fprintf(&b, "# entry at line %d\n%s", e.Entry.Pos.Line, testutil.Table(e.Jobs))
		for _, o := range e.Omitted {
			fmt.Fprintf(&b, "left out: %s\n", testutil.JSON(t, o))
		}
	}
	return b.String()
}

func TestPlans(t *testing.T) {
	sample := testutil.Sample(t)
	const agenticOnly = "scenario-type: [agentic-coding]"
	for _, c := range []struct {
		name string
		head testutil.Files
		opts sweepplan.Options
	}{
		// Forgetting one line once started whole multi-node sweeps.
		{name: "multi-node", head: sample.Adding(entry(multi))},
		{name: "multi-node-evals-only", head: sample.Adding(entry(multi, "evals-only: true"))},

		{name: "no-evals", head: sample.Adding(entry(onePoint, "no-evals: true"))},
		{name: "min-prefill-ep", head: sample.Adding(entry(multi, "evals-only: true", "eval-min-prefill-ep: 2"))},
		{name: "later-entry-takes-the-rest", head: sample.Adding(entry(bothKinds, agenticOnly), entry(bothKinds+","+onePoint))},
		{name: "all-evals-goes-first", head: sample.Adding(entry(belowFloor), entry(belowFloor, "all-evals: true"))},
		{name: "option-all-evals", head: sample.Adding(entry(multiAgentic)), opts: sweepplan.Options{AllEvals: true}},
		{name: "option-evals-only", head: sample.Adding(entry("*-agentic")), opts: sweepplan.Options{EvalsOnly: true}},
		{name: "trimmed", head: sample.Adding(entry("*-gb200-*")), opts: sweepplan.Options{TrimConc: true}},
		{name: "append-only", head: sample.Adding(entry(single+","+multi, "append-only: true")).
			Replace(testutil.AMD, "[256, 24, 96]", "[256, 12, 24, 96, 12]").Replace(testutil.NVIDIA, "[512, 32]", "[512, 1024, 32, 8, 64]")},
	} {
		t.Run(c.name, func(t *testing.T) {
			plan, err := fromSample(t, c.head).Plan(c.opts)
			testutil.NoError(t, err)
			testutil.Golden(t, "plan/"+c.name, describe(t, plan))
		})
	}
}

func TestPlanJSON(t *testing.T) {
	head := testutil.Sample(t).Adding(entry(onePoint, "scenario-type: [fixed-seq-len]"), entry(multiAgentic, "evals-only: true"))
	plan, err := fromSample(t, head).Plan(sweepplan.Options{})
	testutil.NoError(t, err)
	plan.BaseRef = "main"
	text, err := json.MarshalIndent(plan, "", " ")
	testutil.NoError(t, err)
	testutil.Golden(t, "plan/json", string(text)+"\n")
}

func TestACorrectedLinkPlansNothing(t *testing.T) {
	plan, err := fromSample(t, testutil.Sample(t).Replace(testutil.Changelog, "XXX", "2")).Plan(sweepplan.Options{})
	testutil.NoError(t, err)
	testutil.Contains(t, testutil.JSON(t, plan), `"entries":[]`, `"evals":[]`, `"single_node":{}`)
}

func TestRefusedPlans(t *testing.T) {
	sample := testutil.Sample(t)
	appending := func(keys string, fields ...string) testutil.Files {
		return sample.Adding(entry(keys, append(fields, "append-only: true")...))
	}
	grown := appending(single).Replace(testutil.AMD, "[256, 24, 96]", "[256, 24, 96, 12]")
	agentic := appending(bothKinds, "scenario-type: [agentic-coding]").Replace(testutil.NVIDIA, "[1, 8, 2]", "[1, 8, 2, 20]")
	withoutLast := func(f testutil.Files) testutil.Files {
		text, _, _ := strings.Cut(f[testutil.AMD], "# Never reaches")
		return f.With(testutil.AMD, text)
	}
	var golden strings.Builder
	for _, c := range []struct {
		name string
		head testutil.Files
		opts sweepplan.Options
	}{
		{name: "no new entry", head: sample},
		{name: "a misspelt key", head: sample.Adding(entry("heron-fp8-mi355-sglang"))},
		{name: "? is no wildcard", head: sample.Adding(entry("wren-fp?-*"))},
		{name: "a deleted config", head: withoutLast(sample).Adding(entry(belowFloor))},
		{name: "a config, an entry and a key at once", head: sample.Replace(testutil.AMD, "tp: 8", "tp: x").Adding(entry("owl-*", "eval-only: true"))},
		{name: "a key in a file that cannot be read is not unknown", head: sample.With(testutil.AMD, "\xff\xfe").Adding(entry(single))},
		{name: "no-evals under a flag for evals", head: sample.Adding(entry(single, "no-evals: true")), opts: sweepplan.Options{AllEvals: true}},
		{name: "append-only under a flag for evals", head: grown, opts: sweepplan.Options{EvalsOnly: true}},
		{name: "append-only beside another entry", head: grown.Adding(entry(onePoint))},
		{name: "append-only adds nothing", head: appending(single)},
		{name: "append-only loses a point", head: grown.Replace(testutil.AMD, "24, ", "")},
		{name: "append-only changes the image", head: grown.Replace(testutil.AMD, "v1.4", "v1.5")},
		{name: "append-only starts a series", head: grown.Replace(testutil.AMD, "      - { tp: 2,", "      - { tp: 2, spec-decoding: mtp, conc-list: [4] }\n      - { tp: 2,")},
		{name: "append-only changes another config", head: grown.Replace(testutil.AMD, "conc-end: 8 ", "conc-end: 16 ")},
		{name: "append-only deletes another config", head: withoutLast(grown)},
		{name: "append-only adds a config", head: grown.With(testutil.AMD, grown[testutil.AMD]+"owl: {image: i, model: m, model-prefix: p, precision: f, framework: f, runner: r, multinode: no, seq-len-configs: [{isl: 1, osl: 1, search-space: []}]}\n")},
		{name: "append-only changes a scenario out of scope", head: agentic.Replace(testutil.NVIDIA, "conc-end: 64", "conc-end: 128")},
		{name: "append-only loses a scenario", head: agentic.Replace(testutil.NVIDIA, "    fixed-seq-len:\n    - isl: 8192\n      osl: 1024\n      search-space:\n      - { tp: 8, conc-start: 16, conc-end: 64 }\n", "")},
	} {
		plan, err := fromSample(t, c.head).Plan(c.opts)
		testutil.Equal(t, c.name+": plan", plan == nil, true)
		fmt.Fprintf(&golden, "# %s\n", c.name)
		for _, d := range testutil.Diagnostics(t, err) {
			fmt.Fprintf(&golden, "%s [%s]\n", d, d.Code)
		}
	}
	testutil.Golden(t, "plan/errors", golden.String())
}

func TestAppendOnlyRefusesASeriesOfTwoImages(t *testing.T) {
	base := testutil.Project{{Key: "a", Fixed: []testutil.Item{{TP: 2, Conc: []int{4}}}}, {Key: "b", Fixed: []testutil.Item{{TP: 4, Conc: []int{4}}}}}.Files(testutil.Block)
	head := base.Replace(testutil.AMD, "[4]", "[4, 8]").Adding(entry("*", "append-only: true"))
	_, err := sweepplan.Change{Base: base.FS(), Head: head.FS()}.Plan(sweepplan.Options{})
	testutil.Contains(t, fmt.Sprint(err), "do not all use")
}

func TestWhatACallerCanForget(t *testing.T) {
	project := open(t, testutil.Sample(t))
	for want, e := range map[string]changelog.Entry{
		"names no config":  {},
		"set Options.Base": {ConfigKeys: []string{single}, AppendOnly: true},
		"cannot stand":     {ConfigKeys: []string{single}, NoEvals: true, EvalsOnly: true},
		"unknown scenario": {ConfigKeys: []string{single}, Scenarios: []matrix.Scenario{"agentic"}},
	} {
		_, err := project.Plan([]changelog.Entry{e}, sweepplan.Options{})
		testutil.Contains(t, testutil.Diagnostics(t, err).Error(), want)
	}
	_, err := sweepplan.Change{Head: testutil.Sample(t).FS()}.Plan(sweepplan.Options{})
	testutil.Contains(t, fmt.Sprint(err), "needs both Base and Head")
	_, err = project.Sweep(matrix.Selection{}, 0)
	testutil.Contains(t, fmt.Sprint(err), "invalid mode")
}

func TestAProjectCanBeShared(t *testing.T) {
	project := open(t, testutil.Sample(t))
	results := make([]string, 8)
	var wg sync.WaitGroup
	for i := range results {
		wg.Add(1)
		go func() {
			defer wg.Done()
			plan, err := project.Plan([]changelog.Entry{{ConfigKeys: []string{"*"}}}, sweepplan.Options{TrimConc: true})
			text, _ := json.Marshal(plan)
			results[i] = fmt.Sprint(err, string(text))
		}()
	}
	wg.Wait()
	testutil.Contains(t, results[0], "<nil>", "recipe-fingerprint")
	testutil.Equal(t, "distinct results", len(slices.Compact(results)), 1)
}
