package sweepplan_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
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

func TestMisuseIsAnError(t *testing.T) {
	failure := func(_ any, err error) string { return fmt.Sprint(err) }
	entries, sample := []changelog.Entry{{ConfigKeys: []string{"*"}}}, testutil.Sample(t)
	testutil.Contains(t, failure(sweepplan.Open(nil))+failure(sweepplan.ReadSettings(nil)), "is nil")
	for _, p := range []*sweepplan.Project{nil, {}} {
		for _, err := range []string{
			failure(p.Sweep(matrix.Selection{}, jobsplit.Default)), failure(p.Plan(entries, sweepplan.Options{})),
			failure(p.Explain([]string{"*"}, sweepplan.Options{})), failure(p.Catalog().Expand(matrix.Selection{})),
		} {
			testutil.Contains(t, err, "must come from")
		}
	}
	zeroBase := sweepplan.Options{Base: &sweepplan.Project{}}
	testutil.Contains(t, failure(open(t, sample).Plan(entries, zeroBase)), "must come from")
	testutil.Contains(t, failure(fromSample(t, sample.Adding(entry(single))).Plan(zeroBase)), "must come from")
	testutil.Contains(t, failure(sweepplan.OpenWith(sample.FS(), sweepplan.Settings{MinEvalConc: -1})), "Settings.MinEvalConc")

	negative := testutil.Row(matrix.MultiNode, 4, 8)
	negative.Decode.NumWorker = -1
	for want, row := range map[string]matrix.Row{"Row.TP is -4": testutil.Row(matrix.SingleNode, -4, 8), "Row.Decode.NumWorker is -1": negative} {
		testutil.Contains(t, failure(jobsplit.Split([]matrix.Row{row}, jobsplit.Default, evalselect.Policy{}))+failure(row.MarshalJSON()), want)
	}
}

func TestAMissingFileIsErrNotExist(t *testing.T) {
	sample := testutil.Recipes(t)
	for name, want := range map[string]bool{testutil.Runners: true, testutil.Disagg: true, testutil.Changelog: true, testutil.Settings: false} {
		_, err := between(sample, sample.Without(name)).Plan(sweepplan.Options{})
		testutil.Equal(t, fmt.Sprint("without ", name, ": ", err), errors.Is(err, fs.ErrNotExist), want)
	}
}

func TestConfigBase(t *testing.T) {
	fork := testutil.Sample(t)
	change := between(fork.Replace(testutil.NVIDIA, "trt:0.9", "trt:1.0"), fork.Replace(testutil.AMD, "[256, 24, 96]", "[256, 24, 96, 12]").Adding(entry(single, "append-only: true")))
	change.Fork = fork.FS()
	_, err := change.Plan(sweepplan.Options{})
	testutil.Contains(t, fmt.Sprint(err), "changed, and no entry names it")
	change.ConfigBase = fork.FS()
	plan, err := change.Plan(sweepplan.Options{})
	testutil.NoError(t, err)
	testutil.Equal(t, "jobs and findings", []any{len(plan.Jobs), len(change.Check(sweepplan.CheckOptions{}))}, "[1 0]")
}

func TestTheBoundOfEvalMinPrefillEP(t *testing.T) {
	for least, want := range map[int]int{1: 2, 2: 1, 4: 1, 5: 0} { // the evals have a prefill ep of 4 and 1
		plan, err := open(t, testutil.Sample(t)).Plan([]changelog.Entry{{ConfigKeys: []string{multi, onePoint}, EvalMinPrefillEP: least}}, sweepplan.Options{})
		testutil.NoError(t, err)
		testutil.Equal(t, fmt.Sprint("multi-node and other evals at ", least), []int{len(plan.Jobs.In(jobsplit.MultiEvals)), len(plan.Jobs.In(jobsplit.SingleEvals))}, []int{want, 1})
	}
}

func TestAnEntryWithoutEvalsClashesWithEitherOption(t *testing.T) {
	project := open(t, testutil.Sample(t))
	for _, e := range []changelog.Entry{{NoEvals: true}, {AppendOnly: true}} {
		for want, opts := range map[string]sweepplan.Options{"Options.EvalsOnly": {EvalsOnly: true}, "Options.AllEvals": {AllEvals: true}} {
			e.ConfigKeys = []string{single}
			_, err := project.Plan([]changelog.Entry{e}, opts)
			testutil.Contains(t, fmt.Sprint(err), "cannot be planned with "+want)
		}
	}
}

func TestWhatStartsASeries(t *testing.T) {
	sample := testutil.Sample(t)
	const workers = "prefill: { num-worker: 9, tp: 4, ep: 1, dp-attn: false%s }, decode: { num-worker: 1, tp: 8, ep: 1, dp-attn: false%[1]s }"
	item := func(hardware, more string) testutil.Files {
		return sample.Replace(testutil.NVIDIA, "      - conc-start: 6", "      - { conc-list: [4], "+more+fmt.Sprintf(workers, hardware)+" }\n      - conc-start: 6")
	}
	length := func(isl, osl int) testutil.Files {
		return sample.Replace(testutil.NVIDIA, "    - isl: 1024", fmt.Sprintf("    - { isl: %d, osl: %d, search-space: [{ conc-list: [4], %s }] }\n    - isl: 1024", isl, osl, fmt.Sprintf(workers, "")))
	}
	for name, c := range map[string]struct {
		head   testutil.Files
		starts bool
	}{
		"more workers":  {item("", ""), false},
		"another block": {length(1024, 1024), false},
		"hardware":      {item(", hardware: b300", ""), true},
		"speculation":   {item("", "spec-decoding: mtp, "), true},
		"isl":           {length(2048, 1024), true},
		"osl":           {length(1024, 2048), true},
	} {
		_, err := fromSample(t, c.head.Adding(entry(multi, "append-only: true"))).Plan(sweepplan.Options{})
		testutil.Equal(t, fmt.Sprint(name, ": ", err), []bool{err != nil, strings.Contains(fmt.Sprint(err), "starts a series")}, []bool{c.starts, c.starts})
	}
}

func TestAllowEmpty(t *testing.T) {
	change := fromSample(t, testutil.Sample(t))
	change.AllowEmpty = true
	plan, err := change.Plan(sweepplan.Options{})
	testutil.NoError(t, err)
	testutil.Equal(t, "jobs", len(plan.Jobs), 0)
}
