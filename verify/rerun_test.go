package verify_test

import (
	"encoding/json"
	"errors"
	"testing"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
	"github.com/sweepplan/sweepplan/verify"
)

func codesOf(list diag.List) []diag.Code {
	var codes []diag.Code
	for _, d := range list {
		codes = append(codes, d.Code)
	}
	return codes
}

func TestRerunKeepsWhatAJobHad(t *testing.T) {
	const row = `"decode":{"num-worker":0,"tp":1},"exp-name":"p_old_conc4","framework":"f","future":1,"image":"i",
		"model":"m","model-prefix":"heron","precision":"x","prefill":{"num-worker":1,"tp":1},"runner":"r",
		"scenario-type":"agentic-coding","run-eval":false`
	const stored = `[{"conc":[4,8,16],"priority":"1.000","queue-token":"t",` + row + `}]`
	jobs, err := verify.ReadJobs(testutil.Files{"plan": stored}.FS(), "plan")
	testutil.NoError(t, err)
	again, err := checkResults(t, jobs, []string{agenticResult(), agenticResult(`"conc":4`)}).Rerun()
	testutil.NoError(t, err)

	var want, got any
	testutil.NoError(t, json.Unmarshal([]byte(`[{"conc":[16],`+row+`}]`), &want))
	testutil.NoError(t, json.Unmarshal([]byte(testutil.JSON(t, again)), &got))
	expect(t, want, got)
}

func TestACanaryIsRunAgainAsABenchmark(t *testing.T) {
	again, err := checkResults(t, jobsplit.Jobs{newJob(jobsplit.Canary, matrix.SingleNode)}).Rerun()
	testutil.NoError(t, err)
	expect(t, jobsplit.Single, again[0].Bucket)
}

func TestRerunWarnings(t *testing.T) {
	jobs := jobsplit.Jobs{benchmarkJob(), evalJob()}
	tests := []struct {
		name    string
		results []string
		filter  verify.Filter
		want    []diag.Code
		mention string
	}{
		{name: "missing results need none"},
		{
			name:    "a complete run says that there is nothing to do",
			results: []string{fixedResult(), evalResult()},
			want:    []diag.Code{diag.NoJobs},
			mention: "every point is done",
		},
		{
			name:    "results with the same wrong label get one",
			results: []string{fixedResult(`"ep":2`), evalResult(`"ep":2`)},
			want:    []diag.Code{diag.NearMiss},
			mention: `2 points whose result came under another label; this file has ep "2" instead of "1"`,
		},
		{name: "a result of an older image gets none", results: []string{fixedResult(`"image":"old"`)}},
		{
			name:    "nor does a wrong label of a job that is left out",
			results: []string{evalResult(`"ep":2`)},
			filter:  verify.Filter{NoEvals: true},
			want:    []diag.Code{diag.LeftOut},
		},
		{
			name:    "a job that is done is not left out",
			results: []string{evalResult()},
			filter:  verify.Filter{NoEvals: true},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, warnings, err := checkResults(t, jobs, test.results).RerunWith(test.filter)
			testutil.NoError(t, err)
			expect(t, test.want, codesOf(warnings))
			testutil.Contains(t, warnings.Error(), test.mention)
		})
	}
}

func withConfig(key string) func(*jobsplit.Job) {
	return func(job *jobsplit.Job) { job.Row.Config = key }
}

func TestFilter(t *testing.T) {
	// A job is known by its tp.
	jobs := jobsplit.Jobs{
		benchmarkJob(withTP(1), withConfig("heron-a"), withRunner("b200")),
		evalJob(withTP(2), withConfig("heron-a"), withRunner("b200")),
		benchmarkJob(withTP(3), withConfig("heron-b"), withRunner("cluster:b300-nv")),
		benchmarkJob(withTP(4), withConfig("wren"), withRunner("mi355x")),
	}
	leftOut := []diag.Code{diag.LeftOut}
	tests := []struct {
		name      string
		filter    verify.Filter
		want      []int
		wantCodes []diag.Code
		mention   string
	}{
		{name: "the zero filter keeps all", want: []int{1, 2, 3, 4}},
		{
			name:      "no evals",
			filter:    verify.Filter{NoEvals: true},
			want:      []int{1, 3, 4},
			wantCodes: leftOut,
			mention:   "left out 1 of 4 jobs: 1 among the evals",
		},
		{name: "evals only", filter: verify.Filter{EvalsOnly: true}, want: []int{2}, wantCodes: leftOut},
		{
			name:      "keys and patterns keep the plan's order",
			filter:    verify.Filter{ConfigKeys: []string{"wren", "*-a"}},
			want:      []int{1, 2, 4},
			wantCodes: leftOut,
		},
		{
			name:      "what is left out is counted by runner",
			filter:    verify.Filter{Runners: []string{"mi355x"}},
			want:      []int{4},
			wantCodes: leftOut,
			mention:   `2 on "b200", 1 on "cluster:b300-nv"`,
		},
		{
			name:      "a label that selects nothing names those of the same hardware",
			filter:    verify.Filter{Runners: []string{"b300"}},
			wantCodes: []diag.Code{diag.UnmatchedFilter, diag.LeftOut, diag.NoJobs},
			mention:   `the plan has "cluster:b300-nv" with 1 job)`,
		},
		{
			name:      "a misspelt label gets the nearest",
			filter:    verify.Filter{Runners: []string{"b200", "mi355"}},
			want:      []int{1, 2},
			wantCodes: []diag.Code{diag.UnmatchedFilter, diag.LeftOut},
			mention:   "did you mean",
		},
		{
			name:      "a job must pass every field",
			filter:    verify.Filter{Runners: []string{"mi355x"}, EvalsOnly: true},
			wantCodes: []diag.Code{diag.UnmatchedFilter, diag.LeftOut, diag.NoJobs},
			mention:   "the rest of the filter",
		},
		{
			name:      "an empty list passes nothing",
			filter:    verify.Filter{ConfigKeys: []string{}},
			wantCodes: []diag.Code{diag.LeftOut, diag.NoJobs},
			mention:   "the filter left out all",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			chosen, warnings, err := test.filter.Apply(jobs)
			testutil.NoError(t, err)
			var got []int
			for _, job := range chosen {
				got = append(got, job.Row.TP)
			}
			expect(t, test.want, got)
			expect(t, test.wantCodes, codesOf(warnings))
			testutil.Contains(t, warnings.Error(), test.mention)
		})
	}
}

func TestAnEmptyPlanIsSaidToBeEmptyWhateverTheFilter(t *testing.T) {
	_, warnings, err := verify.Filter{ConfigKeys: []string{"heron"}}.Apply(nil)
	testutil.NoError(t, err)
	testutil.Contains(t, warnings.Error(), "the plan is empty")
}

func TestTheHintForARunnerThatSelectsNothing(t *testing.T) {
	tests := []struct {
		name string
		jobs jobsplit.Jobs
		want string
	}{
		{name: "an empty plan", want: "check that it is the right plan"},
		{
			name: "a plan of one label",
			jobs: jobsplit.Jobs{benchmarkJob(withRunner("mi355x"))},
			want: `did you mean "mi355x"?`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, warnings, err := verify.Filter{Runners: []string{"mi355"}}.Apply(test.jobs)
			testutil.NoError(t, err)
			expect(t, diag.UnmatchedFilter, warnings[0].Code)
			expect(t, test.want, warnings[0].Hint)
		})
	}
}

func TestFiltersThatAreRefused(t *testing.T) {
	tests := []struct {
		name   string
		job    jobsplit.Job
		filter verify.Filter
		want   diag.Code
	}{
		{
			name:   "keys on a plan that has none",
			job:    benchmarkJob(withConfig("")),
			filter: verify.Filter{ConfigKeys: []string{"*"}},
			want:   diag.MissingField,
		},
		{
			name:   "a key that the plan lacks",
			job:    benchmarkJob(),
			filter: verify.Filter{ConfigKeys: []string{"heron", "wren"}},
			want:   diag.UnknownConfig,
		},
		{
			name:   "neither evals nor benchmarks",
			job:    benchmarkJob(),
			filter: verify.Filter{NoEvals: true, EvalsOnly: true},
			want:   diag.InvalidValue,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			jobs := jobsplit.Jobs{test.job}
			_, _, applyErr := test.filter.Apply(jobs)
			_, _, rerunErr := checkResults(t, jobs).RerunWith(test.filter)
			for _, err := range []error{applyErr, rerunErr} {
				expect(t, []diag.Code{test.want}, codesOf(testutil.Diagnostics(t, err)))
				expect(t, test.want == diag.MissingField, errors.Is(err, verify.ErrNoConfigKeys))
			}
		})
	}
}
