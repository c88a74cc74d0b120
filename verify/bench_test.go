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
				fsys := testutil.Files{"plan": testutil.JSON(b, sweep), "run/agg.json": results}.FS()
				b.ResetTimer()
				for range b.N {
					jobs, err := verify.ReadJobs(fsys, "plan")
					testutil.NoError(b, err)
					attempt, err := verify.ReadAttempt(fsys, "run")
					testutil.NoError(b, err)
					report, err := verify.Check(jobs, attempt)
					testutil.NoError(b, err)
					testutil.Equal(b, "complete", report.Complete(), shape != "mislabelled")
				}
			})
		}
	}
}
