package sweepplan_test

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// These are configs of the sample project. The last two are of the sample in the recipe layout.
const (
	single       = "heron-fp8-mi355x-sglang"
	onePoint     = "wren-fp4-mi355x-vllm"
	belowFloor   = "wren-bf16-mi355x-vllm"
	multi        = "heron-fp4-gb200-dynamo-trt"
	bothKinds    = "heron-fp4-b200-vllm-agentic"
	multiAgentic = "heron-fp4-gb200-dynamo-vllm-agentic"

	suiteConfig  = "wren-fp4-b200-vllm-agentic"
	bundleConfig = "heron-fp4-gb200-dynamo-trt"
)

func open(t testutil.T, files testutil.Files) *sweepplan.Project {
	t.Helper()
	project, err := sweepplan.Open(files.FS())
	testutil.NoError(t, err)
	return project
}

func between(base, head testutil.Files) sweepplan.Change {
	return sweepplan.Change{Base: base.FS(), Head: head.FS()}
}

// fromSample returns the change from the sample project to head.
func fromSample(t testutil.T, head testutil.Files) sweepplan.Change {
	return between(testutil.Sample(t), head)
}

func entry(keys string, fields ...string) string { return testutil.Entry(keys, "Tune it", fields...) }

// naming returns one plain entry.
func naming(keys ...string) []changelog.Entry { return []changelog.Entry{{ConfigKeys: keys}} }

func mustPlan(t testutil.T, p *sweepplan.Project, entries []changelog.Entry, opts sweepplan.Options) *sweepplan.Plan {
	t.Helper()
	plan, err := p.Plan(entries, opts)
	testutil.NoError(t, err)
	return plan
}

// withoutBelowFloor deletes that config, which is the last of its master.
func withoutBelowFloor(files testutil.Files) testutil.Files {
	text, _, _ := strings.Cut(files[testutil.AMD], "# Never reaches")
	return files.With(testutil.AMD, text)
}

// withTooManyPoints gives the config onePoint a point more than the limit.
func withTooManyPoints(files testutil.Files) testutil.Files {
	concs := make([]int, limit.Points+1)
	for i := range concs {
		concs[i] = i + 1
	}
	return files.Replace(testutil.AMD, "conc-start: 64, conc-end: 64", "conc-list: ["+english.Ints(concs)+"]")
}

func TestPlans(t *testing.T) {
	sample := testutil.Sample(t)
	const agenticOnly = "scenario-type: [agentic-coding]"
	tests := []struct {
		name string // of the golden file
		head testutil.Files
		opts sweepplan.Options
	}{
		// Forgetting one line once started whole multi-node sweeps.
		{name: "multi-node", head: sample.Adding(entry(multi))},
		{name: "multi-node-evals-only", head: sample.Adding(entry(multi, "evals-only: true"))},

		{name: "no-evals", head: sample.Adding(entry(onePoint, "no-evals: true"))},
		{name: "min-prefill-ep", head: sample.Adding(entry(multi, "evals-only: true", "eval-min-prefill-ep: 2"))},
		{
			name: "later-entry-takes-the-rest",
			head: sample.Adding(entry(bothKinds, agenticOnly), entry(bothKinds+","+onePoint)),
		},
		{name: "all-evals-goes-first", head: sample.Adding(entry(belowFloor), entry(belowFloor, "all-evals: true"))},
		{name: "option-all-evals", head: sample.Adding(entry(multiAgentic)), opts: sweepplan.Options{AllEvals: true}},
		{name: "option-evals-only", head: sample.Adding(entry("*-agentic")), opts: sweepplan.Options{EvalsOnly: true}},
		{name: "trimmed", head: sample.Adding(entry("*-gb200-*")), opts: sweepplan.Options{TrimConc: true}},
		{
			name: "append-only",
			head: sample.Adding(entry(single+","+multi, "append-only: true")).
				Replace(testutil.AMD, "[256, 24, 96]", "[256, 12, 24, 96, 12]").
				Replace(testutil.NVIDIA, "[512, 32]", "[512, 1024, 32, 8, 64]"),
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			plan, err := fromSample(t, test.head).Plan(test.opts)
			testutil.NoError(t, err)
			var golden strings.Builder
			for _, e := range plan.Entries {
				fmt.Fprintf(&golden, "# entry at line %d\n%s", e.Entry.Pos.Line, testutil.Table(e.Jobs))
				for _, o := range e.Omitted {
					fmt.Fprintf(&golden, "left out: %s\n", testutil.JSON(t, o))
				}
			}
			testutil.Golden(t, "plan/"+test.name, golden.String())
		})
	}
}

func TestTheModesOfAnEntry(t *testing.T) {
	type modes = []jobsplit.Mode
	const benchmarks, selected, all = jobsplit.NoEvals, jobsplit.EvalsOnly, jobsplit.AllEvals
	tests := []struct {
		name  string
		entry changelog.Entry
		opts  sweepplan.Options
		want  modes
	}{
		{name: "a plain entry runs both", want: modes{benchmarks, selected}},
		{name: "no-evals", entry: changelog.Entry{NoEvals: true}, want: modes{benchmarks}},
		{name: "evals-only", entry: changelog.Entry{EvalsOnly: true}, want: modes{selected}},
		{name: "all-evals in an entry drops the benchmarks", entry: changelog.Entry{AllEvals: true}, want: modes{all}},
		{name: "as an option it keeps them", opts: sweepplan.Options{AllEvals: true}, want: modes{benchmarks, all}},
		{name: "the option EvalsOnly drops them", opts: sweepplan.Options{EvalsOnly: true}, want: modes{selected}},
		{name: "both options", opts: sweepplan.Options{EvalsOnly: true, AllEvals: true}, want: modes{all}},
	}
	project := open(t, testutil.Sample(t))
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			test.entry.ConfigKeys = []string{onePoint}
			plan := mustPlan(t, project, []changelog.Entry{test.entry}, test.opts)
			testutil.Same(t, "modes", plan.Entries[0].Modes, test.want)
			testutil.Same(t, "jobs", len(plan.Jobs), len(test.want))
		})
	}
}

func TestPlanJSON(t *testing.T) {
	entries := []string{entry(onePoint, "scenario-type: [fixed-seq-len]"), entry(multiAgentic, "evals-only: true")}
	plan, err := fromSample(t, testutil.Sample(t).Adding(entries...)).Plan(sweepplan.Options{})
	testutil.NoError(t, err)
	plan.BaseRef = "main"
	text, err := json.MarshalIndent(plan, "", " ")
	testutil.NoError(t, err)
	testutil.Golden(t, "plan/json", string(text)+"\n")
}

var settledByAPlan = regexp.MustCompile(`"(exp-name|conc|run-eval|eval-only|eval-conc|eval-all-concs|eval-suite|` +
	`power|require-power|dwdp-size|recipe-fingerprint)":(\[.*?\]|[^,}]*)|"additional-settings":\[\]`)

// outline gives each job of a plan's JSON on a line, with just the fields that a plan settles.
func outline(t *testing.T, plan *sweepplan.Plan) string {
	var parts map[string]json.RawMessage
	testutil.NoError(t, json.Unmarshal([]byte(testutil.JSON(t, plan)), &parts))
	lists := map[string]json.RawMessage{}
	for key, part := range parts {
		if strings.HasSuffix(key, "evals") {
			lists[key] = part
		} else if strings.HasSuffix(key, "_node") {
			var groups map[string]json.RawMessage
			testutil.NoError(t, json.Unmarshal(part, &groups))
			for name, group := range groups {
				lists[key+"."+name] = group
			}
		}
	}
	var b strings.Builder
	for _, name := range slices.Sorted(maps.Keys(lists)) {
		fmt.Fprintf(&b, "# %s\n", name)
		var jobs []json.RawMessage
		testutil.NoError(t, json.Unmarshal(lists[name], &jobs))
		for _, job := range jobs {
			fields := strings.Join(settledByAPlan.FindAllString(string(job), -1), " ")
			fmt.Fprintln(&b, strings.ReplaceAll(fields, `"`, ""))
		}
	}
	return b.String() + string(parts["changelog_metadata"]) + "\n"
}

func TestEveryJobHasItsPlaceInAPlansJSON(t *testing.T) {
	for name, sample := range map[string]testutil.Files{"august": testutil.Sample(t), "recipes": testutil.Recipes(t)} {
		t.Run(name, func(t *testing.T) {
			plan, err := between(sample, sample.Adding(entry("*"))).Plan(sweepplan.Options{TrimConc: true})
			testutil.NoError(t, err)
			testutil.Golden(t, "plan/outline-"+name, outline(t, plan))
		})
	}
}

// A scenario or kind that some stage does not know would lose its jobs there.
func TestEveryKindOfRowReachesAPlan(t *testing.T) {
	plan := mustPlan(t, open(t, testutil.Sample(t)), naming("*"), sweepplan.Options{})
	for _, bucket := range jobsplit.AllBuckets() {
		testutil.Same(t, string(bucket)+" has jobs", len(plan.Jobs.In(bucket)) > 0, true)
	}
	var scenarios []matrix.Scenario
	for _, job := range plan.Jobs {
		scenarios = append(scenarios, job.Row.Kind.Scenario())
	}
	testutil.Same(t, "scenarios", inorder.Distinct(scenarios), matrix.Scenarios())
	testutil.Same(t, "jobs in the JSON", strings.Count(testutil.JSON(t, plan), `"exp-name"`), len(plan.Jobs))
}

func TestTheFingerprintIsThatOfTheRowWithoutDefaults(t *testing.T) {
	job := mustPlan(t, open(t, testutil.Sample(t)), naming(multiAgentic), sweepplan.Options{}).Jobs[0]
	var row map[string]json.RawMessage
	testutil.NoError(t, json.Unmarshal([]byte(testutil.JSON(t, job.Row)), &row))
	delete(row, "conc")
	delete(row, "exp-name")
	hashed := testutil.JSON(t, row)
	testutil.Same(t, "the row has defaults", strings.Contains(hashed, "additional-settings"), false)
	testutil.Same(t, "fingerprint", job.RecipeFingerprint(), fmt.Sprintf("%x", sha256.Sum256([]byte(hashed))))
	testutil.Contains(t, testutil.JSON(t, job), `"additional-settings":[]`)
}

func TestRefusedPlans(t *testing.T) {
	const amd, nvidia = testutil.AMD, testutil.NVIDIA
	sample := testutil.Sample(t)
	appending := func(keys string, fields ...string) testutil.Files {
		return sample.Adding(entry(keys, append(fields, "append-only: true")...))
	}
	grown := appending(single).Replace(amd, "[256, 24, 96]", "[256, 24, 96, 12]")
	agentic := appending(bothKinds, "scenario-type: [agentic-coding]").Replace(nvidia, "[1, 8, 2]", "[1, 8, 2, 20]")
	retiring := func(keys string) testutil.Files {
		return withoutBelowFloor(sample).Adding(entry(keys, "retired: true"))
	}
	const (
		newSeries = "- { tp: 2, spec-decoding: mtp, conc-list: [4] }\n      "
		newConfig = "owl: {image: i, model: m, model-prefix: p, precision: f, framework: f, runner: r, " +
			"multinode: no, seq-len-configs: [{isl: 1, osl: 1, search-space: []}]}\n"
		fixedScenario = "    fixed-seq-len:\n    - isl: 8192\n      osl: 1024\n      search-space:\n" +
			"      - { tp: 8, conc-start: 16, conc-end: 64 }\n"
	)
	allEvals := sweepplan.Options{AllEvals: true}
	evalsOnly := sweepplan.Options{EvalsOnly: true}
	tests := []struct {
		name string
		head testutil.Files
		opts sweepplan.Options
	}{
		{name: "no new entry", head: sample},
		{name: "a misspelt key", head: sample.Adding(entry("heron-fp8-mi355-sglang"))},
		{name: "? is no wildcard", head: sample.Adding(entry("wren-fp?-*"))},
		{name: "a deleted config", head: withoutBelowFloor(sample).Adding(entry(belowFloor))},
		{
			name: "a config, an entry and a key at once",
			head: sample.Replace(amd, "tp: 8", "tp: x").Adding(entry("owl-*", "eval-only: true")),
		},
		{
			name: "a key in a file that cannot be read is not unknown",
			head: sample.With(amd, "\xff\xfe").Adding(entry(single)),
		},
		{name: "no-evals under a flag for evals", head: sample.Adding(entry(single, "no-evals: true")), opts: allEvals},
		{name: "append-only under a flag for evals", head: grown, opts: evalsOnly},
		{name: "append-only beside another entry", head: grown.Adding(entry(onePoint))},
		{name: "append-only adds nothing", head: appending(single)},
		{name: "append-only loses a point", head: grown.Replace(amd, "24, ", "")},
		{name: "append-only changes the image", head: grown.Replace(amd, "v1.4", "v1.5")},
		{name: "append-only starts a series", head: grown.Replace(amd, "- { tp: 2,", newSeries+"- { tp: 2,")},
		{name: "append-only changes another config", head: grown.Replace(amd, "conc-end: 8 ", "conc-end: 16 ")},
		{name: "append-only deletes another config", head: withoutBelowFloor(grown)},
		{name: "append-only adds a config", head: grown.With(amd, grown[amd]+newConfig)},
		{
			name: "append-only changes a scenario out of scope",
			head: agentic.Replace(nvidia, "conc-end: 64", "conc-end: 128"),
		},
		{name: "append-only loses a scenario", head: agentic.Replace(nvidia, fixedScenario, "")},
		{name: "a retired pattern also matches a config that still exists", head: retiring("wren-*")},
		{name: "a retired key is misspelt", head: retiring("wren-bf16-mi355x-vlm")},
		{name: "a retired entry under a flag for evals", head: retiring(belowFloor), opts: evalsOnly},
	}
	var golden strings.Builder
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			plan, err := fromSample(t, test.head).Plan(test.opts)
			testutil.Same(t, "there is a plan", plan != nil, false)
			fmt.Fprintf(&golden, "# %s\n", test.name)
			for _, d := range testutil.Diagnostics(t, err) {
				fmt.Fprintf(&golden, "%s [%s]\n", d, d.Code)
			}
		})
	}
	testutil.Golden(t, "plan/errors", golden.String())
}

func TestEntriesThatACallerBuildsWrongly(t *testing.T) {
	keys := []string{single}
	allEvals := sweepplan.Options{AllEvals: true}
	evalsOnly := sweepplan.Options{EvalsOnly: true}
	tests := []struct {
		name      string
		entry     changelog.Entry
		opts      sweepplan.Options
		wantText  string
		wantCause error
	}{
		{name: "no key", wantText: "names no config"},
		{
			name:     "append-only with no base",
			entry:    changelog.Entry{ConfigKeys: keys, AppendOnly: true},
			wantText: "set Options.Base",
		},
		{
			name:     "retired with no base",
			entry:    changelog.Entry{ConfigKeys: keys, Retired: true},
			wantText: "set Options.Base",
		},
		{
			name:     "fields that contradict each other",
			entry:    changelog.Entry{ConfigKeys: keys, NoEvals: true, EvalsOnly: true},
			wantText: "cannot be combined",
		},
		{
			name:     "an unknown scenario",
			entry:    changelog.Entry{ConfigKeys: keys, Scenarios: []matrix.Scenario{"agentic"}},
			wantText: "unknown scenario",
		},
		{
			name:      "no-evals with the option EvalsOnly",
			entry:     changelog.Entry{ConfigKeys: keys, NoEvals: true},
			opts:      evalsOnly,
			wantText:  "no-evals",
			wantCause: sweepplan.ErrEvalsOnly,
		},
		{
			name:      "append-only with the option AllEvals",
			entry:     changelog.Entry{ConfigKeys: keys, AppendOnly: true},
			opts:      allEvals,
			wantText:  "append-only",
			wantCause: sweepplan.ErrAllEvals,
		},
	}
	project := open(t, testutil.Sample(t))
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := project.Plan([]changelog.Entry{test.entry}, test.opts)
			testutil.Contains(t, testutil.Diagnostics(t, err).Error(), test.wantText)
			if test.wantCause != nil && !errors.Is(err, test.wantCause) {
				t.Errorf("got %v, want the cause %q", err, test.wantCause)
			}
		})
	}
}

func TestARetiredEntryStartsAndTakesNothing(t *testing.T) {
	head := withoutBelowFloor(testutil.Sample(t)).Adding(entry("wren-bf16-*", "retired: true"), entry("wren-*"))
	plan, err := fromSample(t, head).Plan(sweepplan.Options{})
	testutil.NoError(t, err)
	retired := plan.Entries[0]
	testutil.Same(t, "its configs", retired.Configs, []string{belowFloor})
	testutil.Same(t, "its jobs, modes and omissions", len(retired.Jobs)+len(retired.Modes)+len(retired.Omitted), 0)
	testutil.Same(t, "the other entry's configs", plan.Entries[1].Configs, []string{onePoint})
	testutil.Same(t, "jobs", len(plan.Jobs), 2)
	testutil.Same(t, "retired in the JSON", strings.Count(testutil.JSON(t, plan), `"retired":true`), 1)
}

func TestTheWarningsOfAPlan(t *testing.T) {
	sample := testutil.Sample(t)
	ignoredEP := sample.Replace(testutil.NVIDIA, "- conc-list: [64, 4, 16]", "- conc-list: [64, 4, 16]\n        ep: 16")
	noJobs := []diag.Code{diag.NoJobs}
	tests := []struct {
		name     string
		head     testutil.Files
		want     []diag.Code
		wantHint string
	}{
		{name: "an ordinary plan has none", head: sample.Adding(entry(single))},
		{name: "nor has an entry whose configs an earlier one took", head: sample.Adding(entry(single), entry(single))},
		{name: "nor has a retired entry", head: withoutBelowFloor(sample).Adding(entry(belowFloor, "retired: true"))},
		{
			name:     "an entry that covers only a skipped scenario",
			head:     withVideo(sample).Adding(entry("owl-fp4-gb200")),
			want:     []diag.Code{diag.SkippedScenario, diag.NoJobs},
			wantHint: "skip-scenarios",
		},
		{
			name:     "an entry whose scenario its configs lack, beside one with jobs",
			head:     sample.Adding(entry(multi), entry(single, "scenario-type: [agentic-coding]")),
			want:     noJobs,
			wantHint: "no rows of that scenario-type",
		},
		{
			name:     "an entry for evals of which none is selected",
			head:     sample.Adding(entry(belowFloor, "evals-only: true")),
			want:     noJobs,
			wantHint: "explain shows why",
		},
		{
			name: "an entry for evals whose only point is not selected",
			head: sample.Replace(testutil.AMD, "conc-start: 64, conc-end: 64", "conc-list: [1]").
				Adding(entry(onePoint, "evals-only: true")),
			want:     noJobs,
			wantHint: "explain shows why",
		},
		{
			name:     "an entry that drops all its evals",
			head:     sample.Adding(entry(multi, "evals-only: true", "eval-min-prefill-ep: 5")),
			want:     noJobs,
			wantHint: "eval-min-prefill-ep",
		},
		{name: "a corrected link plans nothing", head: sample.Replace(testutil.Changelog, "XXX", "2"), want: noJobs},
		{
			name: "an ignored field is named once",
			head: ignoredEP.Adding(entry(multiAgentic, "no-evals: true"), entry(multiAgentic)),
			want: []diag.Code{diag.IgnoredField},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			plan, err := fromSample(t, test.head).Plan(sweepplan.Options{})
			testutil.NoError(t, err)
			testutil.Same(t, "warnings", testutil.Codes(plan.Warnings), test.want)
			testutil.Contains(t, plan.Warnings.Error(), test.wantHint)
		})
	}
}

func TestTheBoundOfEvalMinPrefillEP(t *testing.T) {
	project := open(t, testutil.Sample(t))
	// The two multi-node evals have a prefill ep of 4 and of 1.
	for bound, want := range map[int]int{1: 2, 2: 1, 4: 1, 5: 0} {
		t.Run(fmt.Sprint("at least ", bound), func(t *testing.T) {
			entries := []changelog.Entry{{ConfigKeys: []string{multi, onePoint}, EvalMinPrefillEP: bound}}
			jobs := mustPlan(t, project, entries, sweepplan.Options{}).Jobs
			testutil.Same(t, "multi-node evals", len(jobs.In(jobsplit.MultiEvals)), want)
			testutil.Same(t, "single-node evals", len(jobs.In(jobsplit.SingleEvals)), 1)
		})
	}
}

func TestEvalsOfDifferentEntriesCollide(t *testing.T) {
	sample := testutil.Recipes(t)
	twin := strings.NewReplacer(single+":", single+"-twin:", "v1.4", "v1.5").Replace(sample[testutil.AMD])
	project := open(t, sample.With("configs/twin-master.yaml", twin))
	plan := mustPlan(t, project, slices.Concat(naming(single), naming(single+"-twin")), sweepplan.Options{})
	testutil.Same(t, "evals of the first entry", len(plan.Entries[0].Jobs.Evals()), 2)
	testutil.Same(t, "evals of the second", len(plan.Entries[1].Jobs.Evals()), 0)
	testutil.Same(t, "its omissions", len(plan.Entries[1].Omitted), 3)
	for _, o := range plan.Entries[1].Omitted {
		testutil.Same(t, "cause", o.Cause, sweepplan.Collided)
		testutil.Same(t, "the item that stayed", o.Collision.KeptItem, plan.Jobs.Evals()[0].Row.Pos)
	}
}

func TestWhatStartsASeries(t *testing.T) {
	sample := testutil.Sample(t)
	workers := func(more string) string {
		rest := "ep: 1, dp-attn: false" + more
		return fmt.Sprintf("prefill: { num-worker: 9, tp: 4, %s }, decode: { num-worker: 1, tp: 8, %[1]s }", rest)
	}
	withItem := func(fields string) testutil.Files {
		const next = "      - conc-start: 6"
		return sample.Replace(testutil.NVIDIA, next, "      - { conc-list: [4], "+fields+" }\n"+next)
	}
	withBlock := func(lengths string) testutil.Files {
		const next = "    - isl: 1024"
		block := "    - { " + lengths + ", search-space: [{ conc-list: [4], " + workers("") + " }] }\n"
		return sample.Replace(testutil.NVIDIA, next, block+next)
	}
	tests := []struct {
		name       string
		head       testutil.Files
		wantSeries bool
	}{
		{name: "more workers do not", head: withItem(workers(""))},
		{name: "another block of the same length does not", head: withBlock("isl: 1024, osl: 1024")},
		{name: "other hardware does", head: withItem(workers(", hardware: b300")), wantSeries: true},
		{name: "speculation does", head: withItem("spec-decoding: mtp, " + workers("")), wantSeries: true},
		{name: "another isl does", head: withBlock("isl: 2048, osl: 1024"), wantSeries: true},
		{name: "another osl does", head: withBlock("isl: 1024, osl: 2048"), wantSeries: true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := fromSample(t, test.head.Adding(entry(multi, "append-only: true"))).Plan(sweepplan.Options{})
			if test.wantSeries {
				testutil.Contains(t, fmt.Sprint(err), "starts a series")
			} else {
				testutil.NoError(t, err)
			}
		})
	}
}

func TestAppendOnlyRefusesASeriesOfTwoImages(t *testing.T) {
	base := testutil.Project{
		{Key: "a", Fixed: []testutil.Item{{TP: 2, Conc: []int{4}}}},
		{Key: "b", Fixed: []testutil.Item{{TP: 4, Conc: []int{4}}}},
	}.Files(testutil.Block)
	head := base.Replace(testutil.AMD, "[4]", "[4, 8]").Adding(entry("*", "append-only: true"))
	_, err := between(base, head).Plan(sweepplan.Options{})
	testutil.Contains(t, fmt.Sprint(err), "do not all use")
}

func TestAPlanKeepsToTheLimitOfPoints(t *testing.T) {
	// Multi-node rows hold many points each, so that the test stays small.
	config := func(key string, points int) testutil.Config {
		concs := make([]int, points)
		for i := range concs {
			concs[i] = i + 1
		}
		return testutil.Config{Key: key, Multi: true, Fixed: []testutil.Item{{TP: 8, Conc: concs}}}
	}
	half := limit.Points / 2
	project := open(t, testutil.Project{config("a", half), config("b", half), config("c", 1)}.Files(testutil.Block))
	benchmark := func(keys ...string) changelog.Entry { return changelog.Entry{ConfigKeys: keys, NoEvals: true} }
	tests := []struct {
		name    string
		entries []changelog.Entry
		want    []diag.Code
	}{
		{name: "exactly the limit is planned", entries: []changelog.Entry{benchmark("a"), benchmark("b")}},
		{name: "an eval counts too", entries: naming("a")},
		{
			name:    "one more benchmark is refused",
			entries: []changelog.Entry{benchmark("a"), benchmark("b", "c")},
			want:    []diag.Code{diag.Limit},
		},
		{name: "so is one more beside an eval", entries: naming("a", "c"), want: []diag.Code{diag.Limit}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := project.Plan(test.entries, sweepplan.Options{})
			testutil.Same(t, "errors", testutil.Codes(diag.From(err)), test.want)
		})
	}
}

func TestAnEntryWhoseConfigsHaveNoRows(t *testing.T) {
	files := testutil.Sample(t).Replace(testutil.AMD, "- { tp: 1, conc-start: 64, conc-end: 64 }", "  []")
	warnings := mustPlan(t, open(t, files), naming(onePoint), sweepplan.Options{}).Warnings
	testutil.Same(t, "warnings", testutil.Codes(warnings), []diag.Code{diag.NoJobs})
	testutil.Same(t, "hint", warnings[0].Hint, "its configs have no rows")
}

func TestAConfigThatCannotBeExpandedStopsItsPlan(t *testing.T) {
	sample := testutil.Sample(t)
	tests := []struct {
		name  string
		files testutil.Files
		want  diag.Code
	}{
		{
			name:  "its hardware is unknown",
			files: sample.Replace(testutil.Runners, "cluster:b200-east:\n", "cluster:b200-west:\n"),
			want:  diag.InvalidValue,
		},
		{name: "it has too many points", files: withTooManyPoints(sample), want: diag.Limit},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			project := open(t, test.files)
			_, err := project.Plan(naming("*"), sweepplan.Options{})
			testutil.Same(t, "errors of Plan", testutil.Codes(diag.From(err)), []diag.Code{test.want})
			_, err = project.Explain([]string{"*"}, sweepplan.Options{})
			testutil.Same(t, "errors of Explain", testutil.Codes(diag.From(err)), []diag.Code{test.want})
		})
	}
}

func TestAPlanKeepsToTheLimitOfNamedConfigs(t *testing.T) {
	const configs = 1000
	var project testutil.Project
	for i := range configs {
		item := testutil.Item{TP: 1, Conc: []int{1}}
		project = append(project, testutil.Config{Key: fmt.Sprint("c", i), Fixed: []testutil.Item{item}})
	}
	opened := open(t, project.Files(testutil.Block))
	atTheLimit := slices.Repeat(naming("*"), limit.Named/configs)
	tests := []struct {
		name, lastKey string
		want          diag.Code
	}{
		// The unknown key keeps a million configs from being planned.
		{name: "exactly the limit passes", lastKey: "owl", want: diag.UnknownConfig},
		{name: "one more is refused", lastKey: "c0", want: diag.Limit},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := opened.Plan(slices.Concat(atTheLimit, naming(test.lastKey)), sweepplan.Options{})
			testutil.Same(t, "errors", testutil.Codes(diag.From(err)), []diag.Code{test.want})
		})
	}
}

func TestPlansAndSweepsArePricedByTheSettings(t *testing.T) {
	const settings = "minutes: [{ benchmark: 10, eval: 20 }]\nbudget: [{ gpu-hours: 7 }]\n"
	project := open(t, testutil.Sample(t).With(testutil.Settings, settings))
	plan := mustPlan(t, project, naming(onePoint), sweepplan.Options{})
	sweep, err := project.Sweep(matrix.Selection{Keys: []string{onePoint}}, jobsplit.Default)
	testutil.NoError(t, err)
	const want = (10 + 20) * 60 // one benchmark and one eval, each on one GPU
	testutil.Same(t, "GPU-seconds of the plan", plan.Cost().GPUSeconds, want)
	testutil.Same(t, "GPU-seconds of the sweep", sweep.Cost().GPUSeconds, want)
	testutil.Same(t, "budget", plan.Budget[0].GPUHours, 7)
}
