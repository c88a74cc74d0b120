package sweepplan_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// These are configs of the sized sample.
const (
	sizedSingle  = "wren-fp4-b200-vllm"
	sizedMulti   = "heron-fp4-gb200-dynamo-trt"
	sizedAgentic = "heron-fp4-gb200-vllm-agentic"
)

// A fakeLauncher is a Binder that remembers what it was asked.
type fakeLauncher struct {
	answer func(matrix.Row) sweepplan.Answer // nil answers with nothing
	calls  []jobsplit.Jobs
}

func (l *fakeLauncher) Bind(rows jobsplit.Jobs) ([]sweepplan.Answer, error) {
	l.calls = append(l.calls, rows)
	answers := make([]sweepplan.Answer, len(rows))
	for i, job := range rows {
		if l.answer != nil {
			answers[i] = l.answer(job.Row)
		}
	}
	return answers, nil
}

func answering(answer sweepplan.Answer) *fakeLauncher {
	return &fakeLauncher{answer: func(matrix.Row) sweepplan.Answer { return answer }}
}

type binderFunc func(jobsplit.Jobs) ([]sweepplan.Answer, error)

func (f binderFunc) Bind(rows jobsplit.Jobs) ([]sweepplan.Answer, error) { return f(rows) }

func fingerprintOf(n int) string { return fmt.Sprintf("%064x", n) }

// An askedRow is a row that a launcher was asked about.
type askedRow struct {
	Config string
	Conc   []int
}

func TestWhichRowsABinderIsAskedAbout(t *testing.T) {
	sample := testutil.Sample(t)
	plan := func(head testutil.Files, opts sweepplan.Options) func(sweepplan.Binder) error {
		return func(binder sweepplan.Binder) error {
			opts.Binder = binder
			_, err := fromSample(t, head).Plan(opts)
			return err
		}
	}
	one := askedRow{Config: onePoint, Conc: []int{64}}
	var low []askedRow
	for _, conc := range []int{1, 2, 4, 8} {
		low = append(low, askedRow{Config: belowFloor, Conc: []int{conc}})
	}
	tests := []struct {
		name string
		call func(sweepplan.Binder) error
		want []askedRow // none if it must not be asked
	}{{
		name: "a row that is benchmarked and evaluated, by two entries, is sent once",
		call: plan(sample.Adding(entry(onePoint, "no-evals: true"), entry(onePoint)), sweepplan.Options{}),
		want: []askedRow{one},
	}, {
		name: "so is a row that an item repeats",
		call: plan(
			sample.Replace(testutil.AMD, "conc-start: 64, conc-end: 64", "conc-list: [64, 64]").Adding(entry(onePoint)),
			sweepplan.Options{},
		),
		want: []askedRow{one},
	}, {
		name: "rows are sent before they are trimmed",
		call: plan(sample.Adding(entry(belowFloor)), sweepplan.Options{TrimConc: true}),
		want: low,
	}, {
		name: "and before evals are selected",
		call: plan(sample.Adding(entry(belowFloor)), sweepplan.Options{EvalsOnly: true}),
		want: low,
	}, {
		name: "an append-only plan sends the rows that have a new point, whole",
		call: plan(
			sample.Replace(testutil.NVIDIA, "[4, 64]", "[4, 64, 8]").Adding(entry(multi, "append-only: true")),
			sweepplan.Options{},
		),
		want: []askedRow{{Config: multi, Conc: []int{4, 64, 8}}},
	}, {
		name: "a plan with no rows does not ask",
		call: plan(withoutBelowFloor(sample).Adding(entry(belowFloor, "retired: true")), sweepplan.Options{}),
	}, {
		name: "a sweep sends the rows that pass its filters",
		call: func(binder sweepplan.Binder) error {
			selection := matrix.Selection{Keys: []string{belowFloor}, Concs: []int{1, 2}}
			_, err := open(t, sample).SweepWith(selection, jobsplit.EvalsOnly, sweepplan.SweepOptions{Binder: binder})
			return err
		},
		want: low[:2],
	}, {
		name: "an explanation asks once for the entries' configs and its own",
		call: func(binder sweepplan.Binder) error {
			change := fromSample(t, sample.Adding(entry(onePoint)))
			_, err := change.Explain([]string{"wren-*"}, sweepplan.Options{Binder: binder})
			return err
		},
		want: append([]askedRow{one}, low...),
	}, {
		name: "a check asks once for the configs that are named or altered",
		call: func(binder sweepplan.Binder) error {
			head := sample.Replace(testutil.AMD, "pp: 2", "pp: 1").Adding(entry(onePoint))
			return fromSample(t, head).Check(sweepplan.CheckOptions{Plan: sweepplan.Options{Binder: binder}}).Err()
		},
		want: append([]askedRow{one}, low...),
	}}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			launcher := &fakeLauncher{}
			testutil.NoError(t, test.call(launcher))
			testutil.Same(t, "calls", len(launcher.calls), min(1, len(test.want)))
			var got []askedRow
			for _, job := range slices.Concat(launcher.calls...) {
				got = append(got, askedRow{Config: job.Row.Config, Conc: job.Row.Conc})
			}
			testutil.Same(t, "rows", got, test.want)
		})
	}
}

func TestABinderGetsTheJSONOfANoEvalsSweep(t *testing.T) {
	project := open(t, testutil.Sized(t))
	launcher := &fakeLauncher{}
	bound := mustPlan(t, project, naming("*"), sweepplan.Options{Binder: launcher})
	sweep, err := project.Sweep(matrix.Selection{}, jobsplit.NoEvals)
	testutil.NoError(t, err)
	testutil.Same(t, "rows", testutil.JSON(t, launcher.calls[0]), testutil.JSON(t, sweep))
	unbound := mustPlan(t, project, naming("*"), sweepplan.Options{})
	testutil.Same(t, "the plan after empty answers", testutil.JSON(t, bound), testutil.JSON(t, unbound))
}

// A printedJob holds the fields of a job's JSON that answers can affect.
type printedJob struct {
	Conc        []int  `json:"conc"`
	EvalOnly    bool   `json:"eval-only"`
	Fingerprint string `json:"recipe-fingerprint"`
	NodeCount   int    `json:"node-count"`
	Lane        int    `json:"lane"`
}

func TestWhatAnswersDoToJobs(t *testing.T) {
	// Each answer shows the concurrency of the row that it was given for.
	byConc := &fakeLauncher{answer: func(row matrix.Row) sweepplan.Answer {
		conc := row.Conc[0]
		return sweepplan.Answer{
			Fingerprint: fingerprintOf(conc),
			NodeCount:   conc,
			Fields:      map[string]json.RawMessage{"lane": json.RawMessage(strconv.Itoa(conc))},
		}
	}}
	ownGroups := &fakeLauncher{answer: func(row matrix.Row) sweepplan.Answer {
		return sweepplan.Answer{EvalGroup: fmt.Sprint(row.Conc), NodeCount: 1}
	}}
	benchmark := func(conc int) printedJob {
		return printedJob{Conc: []int{conc}, Fingerprint: fingerprintOf(conc), NodeCount: conc, Lane: conc}
	}
	eval := printedJob{Conc: []int{16}, EvalOnly: true, NodeCount: 16, Lane: 16}
	evalOfSweep := benchmark(16)
	evalOfSweep.EvalOnly = true

	project := open(t, testutil.Sized(t))
	plan := func(opts sweepplan.Options) jobsplit.Jobs {
		return mustPlan(t, project, naming(sizedAgentic), opts).Jobs
	}
	sweep, err := project.SweepWith(
		matrix.Selection{Keys: []string{sizedAgentic}}, jobsplit.EvalsOnly, sweepplan.SweepOptions{Binder: byConc})
	testutil.NoError(t, err)
	tests := []struct {
		name string
		jobs jobsplit.Jobs
		want []printedJob
	}{{
		name: "a plan prints fingerprints on its benchmarks only",
		jobs: plan(sweepplan.Options{Binder: byConc}),
		want: []printedJob{benchmark(4), benchmark(16), eval},
	}, {
		name: "a sweep prints them on evals too",
		jobs: sweep.Jobs,
		want: []printedJob{evalOfSweep},
	}, {
		name: "answers do not keep rows from being trimmed",
		jobs: plan(sweepplan.Options{Binder: byConc, TrimConc: true}),
		want: []printedJob{benchmark(4), eval},
	}, {
		name: "a merged job has the answers of the row that stayed",
		jobs: plan(sweepplan.Options{Binder: byConc, EvalsOnly: true, AllEvals: true}),
		want: []printedJob{{Conc: []int{4, 16}, EvalOnly: true, NodeCount: 4, Lane: 4}},
	}, {
		name: "each eval group gets an eval",
		jobs: plan(sweepplan.Options{Binder: ownGroups, EvalsOnly: true}),
		want: []printedJob{
			{Conc: []int{4}, EvalOnly: true, NodeCount: 1},
			{Conc: []int{16}, EvalOnly: true, NodeCount: 1},
		},
	}}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got := make([]printedJob, len(test.jobs))
			for i, job := range test.jobs {
				testutil.NoError(t, json.Unmarshal([]byte(testutil.JSON(t, job)), &got[i]))
			}
			testutil.Same(t, "jobs", got, test.want)
		})
	}
}

func TestABoundAppendOnlyPlanRunsOnlyTheNewPoints(t *testing.T) {
	base := testutil.Sized(t)
	head := base.Replace(testutil.NVIDIA, "[32, 128]", "[32, 64, 128]").Adding(entry(sizedMulti, "append-only: true"))
	opts := sweepplan.Options{Binder: answering(sweepplan.Answer{NodeCount: 20})}
	plan, err := between(base, head).Plan(opts)
	testutil.NoError(t, err)
	testutil.Same(t, "jobs", len(plan.Jobs), 1)
	testutil.Same(t, "concurrencies", plan.Jobs[0].Row.Conc, []int{64})
	testutil.Same(t, "nodes", plan.Jobs[0].Row.Nodes(), 20)
}

func TestALaunchersRefusalIsAnErrorAtTheItem(t *testing.T) {
	launcher := &fakeLauncher{answer: func(row matrix.Row) sweepplan.Answer {
		switch {
		case row.Config != belowFloor:
			return sweepplan.Answer{}
		case row.Conc[0] < 8:
			return sweepplan.Answer{Error: "too\nsmall"}
		}
		return sweepplan.Answer{Error: "no such queue"}
	}}
	sample := testutil.Sample(t)
	change := fromSample(t, sample.Adding(entry(belowFloor), entry(onePoint, "scenario-type: [agentic-coding]")))
	_, err := change.Plan(sweepplan.Options{Binder: launcher})
	errs := testutil.Diagnostics(t, err)
	testutil.Same(t, "errors, one for each text", testutil.Codes(errs), []diag.Code{diag.Bind, diag.Bind})
	testutil.Same(t, "position", errs[0].Pos, launcher.calls[0][0].Row.Pos)
	testutil.Contains(t, errs.Error(), ": too small", ": no such queue")
	testutil.Same(t, "the launcher is at fault", errors.Is(err, sweepplan.ErrLauncher), false)

	// The refused entry is not taken for empty, and the other one is still planned.
	findings := change.Check(sweepplan.CheckOptions{Plan: sweepplan.Options{Binder: launcher}})
	testutil.Same(t, "findings", testutil.Codes(findings), []diag.Code{diag.Bind, diag.Bind, diag.NoJobs})
}

func TestAnswersThatCannotBeUsed(t *testing.T) {
	field := func(name, value string) sweepplan.Binder {
		return answering(sweepplan.Answer{Fields: map[string]json.RawMessage{name: json.RawMessage(value)}})
	}
	giving := func(n int, err error) sweepplan.Binder {
		return binderFunc(func(jobsplit.Jobs) ([]sweepplan.Answer, error) { return make([]sweepplan.Answer, n), err })
	}
	tests := []struct {
		name     string
		binder   sweepplan.Binder
		wantText string
		wantItem bool
	}{
		{"too few answers", giving(0, nil), "0 answers for 1 row", false},
		{"too many answers", giving(2, nil), "2 answers for 1 row", false},
		{"a failure", giving(1, fs.ErrPermission), "permission denied", false},
		{"a short fingerprint", answering(sweepplan.Answer{Fingerprint: "abcd"}), `"abcd"`, true},
		{"a fingerprint of letters", answering(sweepplan.Answer{Fingerprint: strings.Repeat("g", 64)}), "hex", true},
		{"a negative node count", answering(sweepplan.Answer{NodeCount: -1}), "node-count -1", true},
		{"nodes for a single-node row", answering(sweepplan.Answer{NodeCount: 2}), "only a multi-node row", true},
		{"a field of the row", field("image", `"other"`), `"image"`, true},
		{"a field of another kind of row", field("prefill", "{}"), `"prefill"`, true},
		{"a field of a job", field("eval-only", "true"), `"eval-only"`, true},
		{"an extra field that the row has", field("ratio", "3"), `"ratio"`, true},
		{"a value that is not JSON", field("lane", "{"), "not JSON", true},
	}
	files := testutil.Sample(t).
		With(testutil.Settings, "extra-fields: [ratio]").
		Replace(testutil.AMD, "tp: 1,", "tp: 1, ratio: 2,")
	change := between(files, files.Adding(entry(onePoint)))
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			opts := sweepplan.Options{Binder: test.binder}
			_, planErr := change.Plan(opts)
			for _, err := range []error{planErr, change.Check(sweepplan.CheckOptions{Plan: opts})} {
				first := testutil.Diagnostics(t, err)[0]
				testutil.Same(t, "code", first.Code, diag.Bind)
				testutil.Same(t, "it is at an item", first.Line > 0, test.wantItem)
				testutil.Same(t, "the launcher is at fault", errors.Is(err, sweepplan.ErrLauncher), true)
				testutil.Contains(t, err.Error(), test.wantText)
			}
		})
	}
}

func TestTheGreatestNodeCount(t *testing.T) {
	project := open(t, testutil.Sample(t))
	for count, wantRefused := range map[int64]bool{math.MaxInt32: false, math.MaxInt32 + 1: true} {
		opts := sweepplan.Options{Binder: answering(sweepplan.Answer{NodeCount: int(count)})}
		_, err := project.Plan(naming(multi), opts)
		testutil.Same(t, fmt.Sprint(count, " nodes are refused"), err != nil, wantRefused)
	}
}

func TestWhenAPlanOrSweepMissesALauncher(t *testing.T) {
	sized := open(t, testutil.Sized(t))
	plan := func(project *sweepplan.Project, opts sweepplan.Options, keys ...string) diag.List {
		return mustPlan(t, project, naming(keys...), opts).Warnings
	}
	sweep := func(mode jobsplit.Mode, binder sweepplan.Binder) diag.List {
		sweep, err := sized.SweepWith(matrix.Selection{}, mode, sweepplan.SweepOptions{Binder: binder})
		testutil.NoError(t, err)
		return sweep.Warnings
	}
	noRecipes := testutil.Project{{Key: "a", Sized: true, Agentic: []testutil.Item{{TP: 2, Conc: []int{4}}}}}
	evalsOnly := sweepplan.Options{EvalsOnly: true}
	fingerprints := answering(sweepplan.Answer{Fingerprint: fingerprintOf(1)})
	unbound := []diag.Code{diag.Unbound}
	noFingerprint := []diag.Code{diag.NoFingerprint}
	tests := []struct {
		name     string
		warnings diag.List
		want     []diag.Code
	}{
		{"a sized plan misses both", plan(sized, sweepplan.Options{}, "*"), append(noFingerprint, unbound...)},
		{"a binder gives both", plan(sized, sweepplan.Options{Binder: fingerprints}, "*"), nil},
		{"unless it gives no fingerprint", plan(sized, sweepplan.Options{Binder: &fakeLauncher{}}, "*"), noFingerprint},
		{
			"a fingerprinter gives no eval groups",
			plan(sized, sweepplan.Options{Fingerprinter: &fakeFingerprinter{}}, "*"),
			unbound,
		},
		{"evals need no fingerprint", plan(sized, evalsOnly, sizedSingle), unbound},
		{"selecting all needs no eval groups", plan(sized, sweepplan.Options{AllEvals: true}, "*"), noFingerprint},
		{"nor do fixed rows", plan(sized, evalsOnly, sizedMulti), nil},
		{"nor do configs that are not sized", plan(open(t, testutil.Recipes(t)), evalsOnly, "*"), nil},
		{"nor do rows with no recipe", plan(open(t, noRecipes.Files(testutil.Block)), sweepplan.Options{}, "a"), nil},
		{"a Default sweep warns", sweep(jobsplit.Default, nil), unbound},
		{"an EvalsOnly sweep warns", sweep(jobsplit.EvalsOnly, nil), unbound},
		{"a NoEvals sweep does not", sweep(jobsplit.NoEvals, nil), nil},
		{"an AllEvals sweep does not", sweep(jobsplit.AllEvals, nil), nil},
		{"a bound sweep does not", sweep(jobsplit.Default, &fakeLauncher{}), nil},
		{
			"a check does not",
			between(testutil.Sized(t), testutil.Sized(t).Adding(entry("*"))).Check(sweepplan.CheckOptions{}),
			nil,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) { testutil.Same(t, "warnings", testutil.Codes(test.warnings), test.want) })
	}
}

// A fakeFingerprinter numbers the benchmarks, and then spoils its answers if it is told how.
type fakeFingerprinter struct {
	spoil func([]string) ([]string, error)
	calls []jobsplit.Jobs
}

func (f *fakeFingerprinter) Fingerprints(benchmarks jobsplit.Jobs) ([]string, error) {
	f.calls = append(f.calls, benchmarks)
	var answers []string
	for i := range benchmarks {
		answers = append(answers, fingerprintOf(i))
	}
	if f.spoil != nil {
		return f.spoil(answers)
	}
	return answers, nil
}

func TestAFingerprinterIsAskedAboutThePlansBenchmarks(t *testing.T) {
	project := open(t, testutil.Recipes(t))
	f := &fakeFingerprinter{}
	entries := slices.Concat(naming("heron-fp8-*"), naming("*"))
	plan := mustPlan(t, project, entries, sweepplan.Options{Fingerprinter: f, TrimConc: true})
	sweep, err := project.SweepWith(matrix.Selection{}, jobsplit.NoEvals, sweepplan.SweepOptions{TrimConc: true})
	testutil.NoError(t, err)
	testutil.Same(t, "calls", len(f.calls), 1)
	testutil.Same(t, "rows", testutil.JSON(t, f.calls[0]), testutil.JSON(t, sweep))
	for _, jobs := range []jobsplit.Jobs{plan.Jobs, slices.Concat(plan.Entries[0].Jobs, plan.Entries[1].Jobs)} {
		for i, job := range jobs.Benchmarks() {
			testutil.Same(t, "fingerprint", job.RecipeFingerprint(), fingerprintOf(i))
		}
	}
}

func TestFingerprintsThatCannotBeUsed(t *testing.T) {
	replacingFirst := func(by ...string) func([]string) ([]string, error) {
		return func(answers []string) ([]string, error) { return slices.Replace(answers, 0, 1, by...), nil }
	}
	tests := []struct {
		name      string
		spoil     func([]string) ([]string, error)
		wantText  string
		wantCause error
	}{
		{"too few", replacingFirst(), "21 answers for 22", sweepplan.ErrLauncher},
		{"a short one", replacingFirst("ab"), `"ab"`, sweepplan.ErrLauncher},
		{"an empty one", replacingFirst(""), "empty", sweepplan.ErrLauncher},
		{"a failure", func([]string) ([]string, error) { return nil, fs.ErrPermission }, "denied", fs.ErrPermission},
	}
	project := open(t, testutil.Recipes(t))
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := project.Plan(naming("*"), sweepplan.Options{Fingerprinter: &fakeFingerprinter{spoil: test.spoil}})
			testutil.Contains(t, fmt.Sprint(err), test.wantText)
			testutil.Same(t, "it has the cause", errors.Is(err, test.wantCause), true)
		})
	}
}
