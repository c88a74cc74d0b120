package report_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan/evalselect"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
	"github.com/sweepplan/sweepplan/report"
	"github.com/sweepplan/sweepplan/verify"
)

func checkRun(t *testing.T, jobs jobsplit.Jobs, files testutil.Files) *verify.Report {
	t.Helper()
	attempt, err := verify.ReadAttempt(files.FS(), "run")
	testutil.NoError(t, err)
	checked, err := verify.Check(jobs, attempt)
	testutil.NoError(t, err)
	return checked
}

func verificationOf(t *testing.T, p report.Printer, checked *verify.Report) string {
	t.Helper()
	var out strings.Builder
	testutil.NoError(t, p.Verification(&out, checked))
	return out.String()
}

func TestVerification(t *testing.T) {
	project, err := sweepplan.Open(testutil.Sample(t).FS())
	testutil.NoError(t, err)
	sweep, err := project.Sweep(matrix.Selection{}, jobsplit.Default)
	testutil.NoError(t, err)
	withoutKeys := slices.Clone(sweep.Jobs)
	for i := range withoutKeys {
		withoutKeys[i].Row.Config = ""
	}
	resultsWithout := func(isLost func(jobsplit.Job) bool) string {
		return testutil.Array(testutil.Results(slices.DeleteFunc(slices.Clone(sweep.Jobs), isLost), 0)...)
	}
	isMarked := func(j jobsplit.Job) bool { return j.Bucket == jobsplit.Single && j.EvalReason.Chosen() }
	all := testutil.Array(testutil.Results(sweep.Jobs, 0)...)
	hostile := strings.Replace(all, `"sglang"`, `"@team`+"`"+`|\u001b[2J\n::error::x <b>"`, 1)
	hostile = strings.Replace(hostile, "[", `[{"infmax_model_prefix":"[a](b)\n::error::x","tput_per_gpu":1},`, 1)
	hostile = strings.Replace(hostile, `"score":0.5`, `"task":"@team [a](b)\n::error::x","score":null`, 1)
	withoutRunner := resultsWithout(func(j jobsplit.Job) bool { return j.Row.Runner == "cluster:b200-east" })
	withoutWren := resultsWithout(func(j jobsplit.Job) bool { return j.Row.Config == "wren-bf16-mi355x-vllm" })

	tests := []struct {
		name     string
		golden   string
		results  string
		file     string // It holds the results, and is run/agg.json by default.
		metadata bool
		keys     bool
		markdown bool
	}{
		{name: "a complete run is one line", golden: "complete", results: all},
		{name: "no result at all points to the download", golden: "nothing", results: "[]"},
		{
			name:    "benchmarks that were lost for being marked as evals are named as such",
			golden:  "marked",
			results: resultsWithout(isMarked),
		},
		{
			name:    "a whole bucket is named however small it is",
			golden:  "bucket",
			results: resultsWithout(func(j jobsplit.Job) bool { return j.Bucket == jobsplit.MultiEvals }),
		},
		{name: "a runner that is down is named", golden: "runner", results: withoutRunner},
		{
			name:     "a plan with keys is grouped by config",
			golden:   "configs",
			results:  withoutRunner,
			keys:     true,
			markdown: true,
		},
		{
			name:    "failed points come first, with why",
			golden:  "failed",
			results: strings.ReplaceAll(withoutWren, `"score":0.5`, `"score":null`),
			keys:    true,
		},
		{
			name:    "a wrong label is shown with its point",
			golden:  "mislabelled",
			results: strings.ReplaceAll(all, `"ep":8,"dp_attention":"true"`, `"ep":1,"dp_attention":"true"`),
		},
		{
			name:    "an older image makes its evals unsure",
			golden:  "stale",
			results: strings.ReplaceAll(all, `vllm:v2.0-rocm`, `vllm:v1.0-rocm`),
		},
		{
			name:     "evals that ran and were not collected are said to be so",
			golden:   "uncollected",
			results:  resultsWithout(func(j jobsplit.Job) bool { return j.Bucket.IsEval() }),
			metadata: true,
			keys:     true,
		},
		{
			name:    "results that are never ingested are pointed out",
			golden:  "audit",
			results: resultsWithout(func(j jobsplit.Job) bool { return j.Row.Config != "wren-fp4-mi355x-vllm" }),
			file:    "run/power_audit_wren/agg.json",
			keys:    true,
		},
		{name: "text from results stays text", golden: "hostile", results: hostile, markdown: true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			files := testutil.Files{"run/agg.json": test.results}
			if test.file != "" {
				files = testutil.Files{test.file: test.results}
			}
			if test.metadata {
				files["run/eval_wren/meta_env.json"] = "{}"
			}
			jobs := withoutKeys
			if test.keys {
				jobs = sweep.Jobs
			}
			checked := checkRun(t, jobs, files)
			text := verificationOf(t, report.Printer{}, checked)
			if test.markdown {
				text += "\n" + verificationOf(t, report.Printer{Format: report.Markdown}, checked)
			}
			testutil.Golden(t, "report/verify-"+test.golden, text)
		})
	}
}

func TestVerificationOfAReportFromJSONListsItsGaps(t *testing.T) {
	jobs := jobsplit.Jobs{{Row: testutil.Row(matrix.SingleNode, 4, 8), Bucket: jobsplit.Single}}
	var read verify.Report
	stored := testutil.JSON(t, checkRun(t, jobs, testutil.Files{"run/agg.json": "[]"}))
	testutil.NoError(t, json.Unmarshal([]byte(stored), &read))
	const want = "heron has 1 point missing: benchmark cluster:east 8k1k tp4 at 8"
	testutil.Contains(t, verificationOf(t, report.Printer{}, &read), want, "no result was found at all")
}

func TestVerificationIgnoresANearMissOfAGapThatIsNotThere(t *testing.T) {
	jobs := jobsplit.Jobs{{Row: testutil.Row(matrix.SingleNode, 4, 8), Bucket: jobsplit.Single}}
	checked := checkRun(t, jobs, testutil.Files{"run/agg.json": "[]"})
	checked.Unexpected = []verify.Unexpected{{File: "run/agg.json", Near: len(checked.Gaps)}}
	const want = "heron has 1 point missing: benchmark cluster:east 8k1k tp4 at 8\n"
	testutil.Contains(t, verificationOf(t, report.Printer{}, checked), want)
}

func TestVerificationNamesASuiteThatIsMissingWhole(t *testing.T) {
	var measured, jobs jobsplit.Jobs
	for conc := 1; conc <= 4; conc++ {
		job := jobsplit.Job{Row: testutil.Row(matrix.SingleNode, 4, conc), Bucket: jobsplit.SingleEvals}
		measured = append(measured, job)
		job.Row = testutil.Row(matrix.SingleNode, 2, conc)
		job.Suite = evalselect.Suite{Framework: "vendor", Name: "tools"}
		jobs = append(jobs, job)
	}
	results := testutil.Files{"run/agg.json": testutil.Array(testutil.Results(measured, 0)...)}
	checked := checkRun(t, append(jobs, measured...), results)
	testutil.Contains(t, verificationOf(t, report.Printer{}, checked), "of suite tools")
}

func TestATraitIsALikelyCauseFromThreePointsOn(t *testing.T) {
	tests := []struct {
		name      string
		missing   int
		wantCause bool
	}{
		{name: "two", missing: 2},
		{name: "three", missing: 3, wantCause: true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			jobs := jobsplit.Jobs{benchmarkOf("heron")}
			results := testutil.Files{"run/agg.json": testutil.Array(testutil.Results(jobs, 0)...)}
			for i := range test.missing {
				job := jobsplit.Job{Row: testutil.Row(matrix.SingleNode, 2, i+1), Bucket: jobsplit.Single}
				job.Row.Runner = "west"
				jobs = append(jobs, job)
			}
			text := verificationOf(t, report.Printer{}, checkRun(t, jobs, results))
			testutil.Same(t, "a cause", strings.Contains(text, "every point on runner west is missing"), test.wantCause)
		})
	}
}

func TestTheHeadlineOfAVerification(t *testing.T) {
	tests := []struct {
		name   string
		report verify.Report
		want   string
	}{{
		name:   "an empty plan",
		report: verify.Report{Gaps: []verify.Gap{}},
		want:   "## Complete, but the plan is empty: it has no point to measure.\n",
	}, {
		name:   "a plan of one point",
		report: verify.Report{Gaps: []verify.Gap{}, Counts: verify.Counts{Done: 1}},
		want:   "## Complete: 1 of 1 point done.\n",
	}, {
		name:   "one of each status",
		report: verify.Report{Counts: verify.Counts{Done: 1, Failed: 1, Unsure: 1, Missing: 1, Unexpected: 1}},
		want:   "## Incomplete: 1 of 4 points done, 1 failed, 1 unsure, 1 missing; 1 unexpected result.\n",
	}}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			testutil.Same(t, "the text", verificationOf(t, markdownPrinter, &test.report), test.want)
		})
	}
}

func TestAStrayResultIsListedAfterANearMiss(t *testing.T) {
	jobs := jobsplit.Jobs{benchmarkOf("heron")}
	checked := checkRun(t, jobs, testutil.Files{"run/agg.json": "[]"})
	checked.Unexpected = []verify.Unexpected{
		{Kind: verify.Eval, File: "near.json", Near: 0},
		{Kind: verify.Eval, File: "stray.json", Near: -1},
	}
	const want = "Unexpected, and near no missing point\n  - eval at no conc, in stray.json\n"
	testutil.Contains(t, verificationOf(t, textPrinter, checked), want)
}

func TestTheStandardEvalIsNoSuiteToBlame(t *testing.T) {
	var measured, jobs jobsplit.Jobs
	for conc := 1; conc <= 4; conc++ {
		job := jobsplit.Job{Row: testutil.Row(matrix.SingleNode, 4, conc), Bucket: jobsplit.SingleEvals}
		jobs = append(jobs, job)
		job.Suite = evalselect.Suite{Framework: "vendor", Name: "tools"}
		measured = append(measured, job)
	}
	results := testutil.Files{"run/agg.json": testutil.Array(testutil.Results(measured, 0)...)}
	checked := checkRun(t, append(jobs, measured...), results)
	testutil.Same(t, "counts", checked.Counts, verify.Counts{Done: 4, Missing: 4})
	testutil.Same(t, "a cause", strings.Contains(verificationOf(t, textPrinter, checked), "Likely cause"), false)
}

func TestOneResultThatIsNeverIngestedIsALikelyCause(t *testing.T) {
	jobs := jobsplit.Jobs{benchmarkOf("heron")}
	results := testutil.Files{"run/power_audit_a/agg.json": testutil.Array(testutil.Results(jobs, 0)...)}
	const want = "- 1 missing point came with a result only in `power_audit_*`, which the dashboard never ingests; " +
		"see `run/power_audit_a/agg.json`\n"
	testutil.Contains(t, verificationOf(t, markdownPrinter, checkRun(t, jobs, results)), want)
}
