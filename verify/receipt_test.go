package verify_test

import (
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
	"github.com/sweepplan/sweepplan/verify"
)

func withModel(model string) func(*jobsplit.Job) {
	return func(job *jobsplit.Job) { job.Row.Model = model }
}

func TestReceipts(t *testing.T) {
	// No result can tell the jobs of a pair apart.
	benchmarks := jobsplit.Jobs{benchmarkJob(), benchmarkJob(withModel("Other"))}
	evals := jobsplit.Jobs{evalJob(), evalJob(withModel("Other"))}
	multi := jobsplit.Jobs{
		newJob(jobsplit.Multi, matrix.MultiNode, withConc(8)),
		newJob(jobsplit.Multi, matrix.MultiNode, withConc(8), withModel("Other")),
	}
	ofBenchmark := testutil.JSON(t, benchmarks[0])
	ofEval := testutil.JSON(t, evals[0])
	const queued = `{"priority":"1.0","queue-token":"t","skip-queue-pr":4,"config-key":"k","absent":null,`

	firstDone := []verify.Status{verify.Done, verify.Missing}
	bothUnsure := []verify.Status{verify.Unsure, verify.Unsure}
	tests := []struct {
		name  string
		jobs  jobsplit.Jobs
		files testutil.Files
		want  []verify.Status
	}{
		{
			name:  "a result beside a receipt fits only that job",
			jobs:  benchmarks,
			files: testutil.Files{"a/sweepplan-job.json": ofBenchmark, "a/r.json": fixedResult()},
			want:  firstDone,
		},
		{
			name: "so does its copy in the aggregate",
			jobs: benchmarks,
			files: testutil.Files{
				"z/sweepplan-job.json": ofBenchmark,
				"z/r.json":             fixedResult(),
				"agg.json":             fixedResult(),
			},
			want: firstDone,
		},
		{
			name:  "a receipt does not cover another folder",
			jobs:  benchmarks,
			files: testutil.Files{"a/sweepplan-job.json": ofBenchmark, "b/r.json": fixedResult(`"source":"a/r.json"`)},
			want:  bothUnsure,
		},
		{
			name: "priorities and nulls in a receipt do not count",
			jobs: benchmarks,
			files: testutil.Files{
				"sweepplan-job.json": strings.Replace(ofBenchmark, "{", queued, 1),
				"r.json":             fixedResult(),
			},
			want: firstDone,
		},
		{
			name: "nor do its concurrencies, which a rerun narrows",
			jobs: multi,
			files: testutil.Files{
				"a/sweepplan-job.json": testutil.JSON(t, newJob(jobsplit.Multi, matrix.MultiNode, withConc(4, 8))),
				"a/r.json":             fixedResult(),
			},
			want: firstDone,
		},
		{
			name: "one twin that ran twice does not pass for both",
			jobs: evals,
			files: testutil.Files{
				"node0/sweepplan-job.json": ofEval,
				"node1.zip":                zipOf(t, testutil.Files{"sweepplan-job.json": ofEval}),
				"agg.json": testutil.Array(
					evalResult(`"source":"evals/node0/deep/r.json"`),
					evalResult(`"source":"evals\\node1\\r.json"`),
				),
			},
			want: firstDone,
		},
		{
			name: "nor if the receipts lie in folders of the same name",
			jobs: evals,
			files: testutil.Files{
				"node0/results/sweepplan-job.json": ofEval,
				"node1.zip":                        zipOf(t, testutil.Files{"results/sweepplan-job.json": ofEval}),
				"node2/results/sweepplan-job.json": testutil.JSON(t, evals[1]),
				"agg.json": testutil.Array(
					evalResult(`"source":"evals/node0/results/r.json"`),
					evalResult(`"source":"evals/node1/results/r.json"`),
				),
			},
			want: firstDone,
		},
		{
			name: "folders are told apart by their last four names",
			jobs: evals,
			files: testutil.Files{
				"node0/a/b/c/sweepplan-job.json": ofEval,
				"node1/a/b/c/sweepplan-job.json": testutil.JSON(t, evals[1]),
				"agg.json":                       evalResult(`"source":"evals/node0/a/b/c/r.json"`),
			},
			want: firstDone,
		},
		{
			name: "a fifth name is not looked at",
			jobs: evals,
			files: testutil.Files{
				"node0/a/b/c/d/sweepplan-job.json": ofEval,
				"node1/a/b/c/d/sweepplan-job.json": testutil.JSON(t, evals[1]),
				"agg.json":                         evalResult(`"source":"evals/node0/a/b/c/d/r.json"`),
			},
			want: bothUnsure,
		},
		{
			name: "twins with a receipt each are both done",
			jobs: evals,
			files: testutil.Files{
				"a/sweepplan-job.json": ofEval,
				"b/sweepplan-job.json": testutil.JSON(t, evals[1]),
				"agg.json":             testutil.Array(evalResult(`"source":"a/r"`), evalResult(`"source":"b/r"`)),
			},
			want: []verify.Status{verify.Done, verify.Done},
		},
		{
			name: "one result beside the receipts of both twins passes for neither",
			jobs: benchmarks,
			files: testutil.Files{
				"a/sweepplan-job.json": ofBenchmark,
				"a/r.json":             fixedResult(),
				"b/sweepplan-job.json": testutil.JSON(t, benchmarks[1]),
				"b/r.json":             fixedResult(),
			},
			want: bothUnsure,
		},
		{
			name: "the receipt beside an eval outweighs one that its source names",
			jobs: evals,
			files: testutil.Files{
				"a/sweepplan-job.json": ofEval,
				"a/r.json":             evalResult(`"source":"b/r.json"`),
				"b/sweepplan-job.json": testutil.JSON(t, evals[1]),
			},
			want: firstDone,
		},
		{
			name:  "a receipt at the top does not cover evals with no source",
			jobs:  evals,
			files: testutil.Files{"sweepplan-job.json": ofEval, "a/agg.json": evalResult()},
			want:  bothUnsure,
		},
		{
			name:  "a result must still fit the job of its receipt",
			jobs:  benchmarks,
			files: testutil.Files{"a/sweepplan-job.json": ofBenchmark, "a/r.json": fixedResult(`"tp":2`)},
			want:  []verify.Status{verify.Missing, verify.Missing},
		},
		{
			name: "an eval with the receipt of an older image is not this job's",
			jobs: evals[:1],
			files: testutil.Files{
				"a/sweepplan-job.json": testutil.JSON(t, evalJob(withImage("old"))),
				"a/r.json":             evalResult(),
			},
			want: []verify.Status{verify.Missing},
		},
		{
			name: "an eval with a receipt is done beside a benchmark of another image",
			jobs: evals[:1],
			files: testutil.Files{
				"a/sweepplan-job.json": ofEval,
				"a/r.json":             evalResult(),
				"b/r.json":             fixedResult(`"image":"old"`),
			},
			want: []verify.Status{verify.Done},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			report := checkFiles(t, test.jobs, test.files)
			expect(t, test.want, statusesOf(report))
			expect(t, 0, len(report.Warnings))
		})
	}
}

func TestAReceiptHoldsOnlyInItsAttempt(t *testing.T) {
	jobs := jobsplit.Jobs{evalJob(), evalJob(withModel("Other"))}
	first := testutil.Files{"a/sweepplan-job.json": testutil.JSON(t, jobs[0])}
	second := testutil.Files{"a/agg.json": evalResult(`"source":"a/r.json"`)}
	expect(t, verify.Counts{Unsure: 2}, checkFiles(t, jobs, first, second).Counts)
}

func TestANearMissIsPairedWithTheJobOfItsReceipt(t *testing.T) {
	jobs := jobsplit.Jobs{evalJob(), evalJob(withModel("Other"))}
	files := testutil.Files{"sweepplan-job.json": testutil.JSON(t, jobs[1]), "r.json": evalResult(`"ep":2`)}
	got := checkFiles(t, jobs, files).Unexpected[0]
	expect(t, 1, got.Near)
	expect(t, true, got.Mislabelled())
}

func TestANearMissShowsHowItsReceiptDiffers(t *testing.T) {
	files := testutil.Files{"sweepplan-job.json": testutil.JSON(t, evalJob(withImage("old"))), "r.json": evalResult()}
	got := checkFiles(t, jobsplit.Jobs{evalJob()}, files).Unexpected[0]
	expect(t, []verify.Difference{{Field: "receipt.image", Planned: "image:1", Found: "old"}}, got.Differences)
	expect(t, false, got.Mislabelled())
}
