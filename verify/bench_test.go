package verify_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
	"github.com/sweepplan/sweepplan/verify"
)

// BenchmarkVerify goes from bytes to the report, for a run of real size and one
// ten times that.
func BenchmarkVerify(b *testing.B) {
	for _, shape := range []string{"fingerprints", "fields", "mislabelled"} {
		for _, scale := range []int{1, 10} {
			b.Run(fmt.Sprintf("%s/%dx", shape, scale), func(b *testing.B) {
				project, err := sweepplan.Open(testutil.Large(scale).FS())
				testutil.NoError(b, err)
				sweep, err := project.Sweep(matrix.Selection{}, jobsplit.Default)
				testutil.NoError(b, err)
				for i := range sweep.Jobs {
					sweep.Jobs[i].Planned = shape == "fingerprints"
				}
				results := testutil.Array(testutil.Results(sweep.Jobs, 0)...)
				if shape == "mislabelled" {
					results = strings.ReplaceAll(results, `"fp8"`, `"fp4"`)
				}
				fsys := testutil.Files{"plan": testutil.JSON(b, sweep.Jobs.Buckets()), "run/agg.json": results}.FS()
				b.ReportAllocs()
				for b.Loop() {
					jobs, err := verify.ReadJobs(fsys, "plan")
					testutil.NoError(b, err)
					attempt, err := verify.ReadAttempt(fsys, "run")
					testutil.NoError(b, err)
					report, err := verify.Check(jobs, attempt)
					testutil.NoError(b, err)
					expect(b, shape != "mislabelled", report.Complete())
				}
			})
		}
	}
}

// BenchmarkMissingConcurrencies checks one job whose every concurrency is a gap.
func BenchmarkMissingConcurrencies(b *testing.B) {
	for _, concs := range []int{2_500, 25_000} {
		b.Run(fmt.Sprint(concs), func(b *testing.B) {
			job := newJob(jobsplit.Multi, matrix.MultiNode, withConc())
			for conc := range concs {
				job.Row.Conc = append(job.Row.Conc, conc+1)
			}
			b.ReportAllocs()
			for b.Loop() {
				expect(b, concs, len(checkResults(b, jobsplit.Jobs{job}).Gaps))
			}
		})
	}
}

// BenchmarkSideFile passes over 20 MB of JSON that holds no result.
func BenchmarkSideFile(b *testing.B) {
	metrics := `{"samples":[` + strings.Repeat(`{"t":1.5,"v":"abc"},`, 1_000_000) + "0]}"
	fsys := testutil.Files{"metrics.json": metrics}.FS()
	b.SetBytes(int64(len(metrics)))
	for b.Loop() {
		_, err := verify.ReadAttempt(fsys, ".")
		testutil.NoError(b, err)
	}
}
