package verify_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/verify"
)

// drawRun returns some jobs, and a good result for each of their points.
func drawRun(t *rapid.T) (jobsplit.Jobs, []string) {
	mode := jobsplit.Mode(rapid.IntRange(1, 4).Draw(t, "mode"))
	jobs, err := jobsplit.Split(testutil.Rows().Draw(t, "rows"), mode, testutil.AnyPolicies().Draw(t, "policy"))
	testutil.NoError(t, err)
	planned := rapid.Bool().Draw(t, "with fingerprints")
	for i := range jobs {
		jobs[i].Planned = planned
	}
	return jobs, testutil.Results(jobs, 0)
}

func TestOnlyACompleteSetOfResultsVerifies(t *testing.T) {
	testutil.Property(t, func(t *rapid.T) {
		jobs, results := drawRun(t)
		expect(t, verify.Counts{Done: len(results)}, checkResults(t, jobs, results).Counts)
		for i, result := range results {
			if checkResults(t, jobs, slices.Delete(slices.Clone(results), i, i+1)).Complete() {
				t.Fatalf("the run is complete without %s", result)
			}
		}
	})
}

func TestARerunCompletesARun(t *testing.T) {
	testutil.Property(t, func(t *rapid.T) {
		jobs, results := drawRun(t)
		first := slices.DeleteFunc(results, func(string) bool { return rapid.Bool().Draw(t, "lost") })
		report := checkResults(t, jobs, first)
		again, err := report.Rerun()
		testutil.NoError(t, err)
		second := testutil.Results(again, 1)
		expect(t, len(report.Gaps), len(second))
		expect(t, true, checkResults(t, jobs, first, second).Complete())
	})
}

func TestWithReceiptsExactlyTheJobsThatRanAreDone(t *testing.T) {
	testutil.Property(t, func(t *rapid.T) {
		jobs, _ := drawRun(t)
		files := testutil.Files{}
		var want []verify.Status
		for i := range jobs {
			jobs[i].Row.Model = fmt.Sprint("model", i) // Only a receipt or a fingerprint shows the model.
			status := rapid.SampledFrom([]verify.Status{verify.Done, verify.Missing}).Draw(t, "status")
			want = append(want, slices.Repeat([]verify.Status{status}, len(jobs[i].Concurrencies()))...)
			if status == verify.Done {
				files[fmt.Sprint(i, "/sweepplan-job.json")] = testutil.JSON(t, jobs[i])
				files[fmt.Sprint(i, "/agg.json")] = testutil.Array(testutil.Results(jobs[i:i+1], i)...)
			}
		}
		expect(t, want, statusesOf(checkFiles(t, jobs, files)))
	})
}

func TestNeitherOrderNorCopiesChangeTheReport(t *testing.T) {
	testutil.Property(t, func(t *rapid.T) {
		jobs, results := drawRun(t)
		results = slices.DeleteFunc(results, func(string) bool { return rapid.IntRange(0, 3).Draw(t, "lost") == 0 })
		for i := range results {
			if rapid.IntRange(0, 3).Draw(t, "mislabelled") == 0 {
				results[i] = strings.Replace(results[i], "vllm", "other", 1)
			}
		}
		files := testutil.Files{"agg.json": testutil.Array(rapid.Permutation(results).Draw(t, "order")...)}
		for i, result := range rapid.Permutation(results).Draw(t, "copies") {
			files[fmt.Sprintf("copy/%d/agg.json", i)] = result
		}
		expect(t, testutil.JSON(t, checkResults(t, jobs, results)), testutil.JSON(t, checkFiles(t, jobs, files, files)))
	})
}
