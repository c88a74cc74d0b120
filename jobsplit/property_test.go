package jobsplit_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

func forAllSweeps(t *testing.T, check func(t *rapid.T, rows []matrix.Row, in func(jobsplit.Mode) jobsplit.Jobs)) {
	testutil.Property(t, func(t *rapid.T) {
		rows, policy := testutil.Rows().Draw(t, "rows"), testutil.AnyPolicies().Draw(t, "policy")
		check(t, rows, func(mode jobsplit.Mode) jobsplit.Jobs { return split(t, rows, mode, policy) })
	})
}

func rowsOf(jobs jobsplit.Jobs) (rows []matrix.Row) {
	for _, job := range jobs {
		rows = append(rows, job.Row)
	}
	return rows
}

func TestNoBenchmarkIsDroppedOrRepeated(t *testing.T) {
	forAllSweeps(t, func(t *rapid.T, rows []matrix.Row, in func(jobsplit.Mode) jobsplit.Jobs) {
		testutil.Equal(t, "Default", rowsOf(in(jobsplit.Default).Benchmarks()), rows)
		testutil.Equal(t, "NoEvals", rowsOf(in(jobsplit.NoEvals).Benchmarks()), rows)
	})
}

func TestEvalModesStartNoBenchmark(t *testing.T) {
	forAllSweeps(t, func(t *rapid.T, _ []matrix.Row, in func(jobsplit.Mode) jobsplit.Jobs) {
		for _, mode := range []jobsplit.Mode{jobsplit.EvalsOnly, jobsplit.AllEvals} {
			for _, b := range []jobsplit.Bucket{jobsplit.Single, jobsplit.Multi, jobsplit.Agentic, jobsplit.MultiAgentic} {
				testutil.Equal(t, fmt.Sprint(mode, " ", b), len(in(mode).In(b)), 0)
			}
		}
	})
}

func TestEvalsNestAcrossModes(t *testing.T) {
	forAllSweeps(t, func(t *rapid.T, _ []matrix.Row, in func(jobsplit.Mode) jobsplit.Jobs) {
		testutil.Equal(t, "evals of NoEvals", len(in(jobsplit.NoEvals).Evals()), 0)
		jobs := in(jobsplit.Default)
		for _, eval := range jobs.Evals() {
			same := func(j jobsplit.Job) bool { return reflect.DeepEqual(j.Row, eval.Row) && j.EvalConc == eval.EvalConc }
			testutil.Equal(t, "among the benchmarks", slices.ContainsFunc(jobs.Benchmarks(), same), true)
			testutil.Equal(t, "among the evals of EvalsOnly", slices.ContainsFunc(in(jobsplit.EvalsOnly), same), true)
		}
	})
}

func TestEveryJobIsInExactlyOneBucket(t *testing.T) {
	forAllSweeps(t, func(t *rapid.T, _ []matrix.Row, in func(jobsplit.Mode) jobsplit.Jobs) {
		for _, mode := range modes {
			jobs := in(mode)
			for _, buckets := range []jobsplit.Buckets{jobs.Buckets(), jobs.Buckets().WithCanary()} {
				var got, want []string
				for b, members := range buckets {
					for _, job := range members {
						testutil.Equal(t, "bucket", job.Bucket, b)
						testutil.Equal(t, "multi-node bucket", strings.HasPrefix(string(b), "multi"), job.Row.Kind.IsMultiNode())
						testutil.Equal(t, "agentic bucket", strings.Contains(string(b), "agentic"), job.Row.Kind.Scenario() == matrix.AgenticCoding)
						got = append(got, fmt.Sprint(b.IsEval(), job.Row))
					}
				}
				for _, job := range jobs {
					want = append(want, fmt.Sprint(job.Bucket.IsEval(), job.Row))
				}
				testutil.Equal(t, "jobs", slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)))
			}
		}
	})
}

func TestSplitIsPure(t *testing.T) {
	forAllSweeps(t, func(t *rapid.T, rows []matrix.Row, in func(jobsplit.Mode) jobsplit.Jobs) {
		before := testutil.JSON(t, rows)
		for _, mode := range modes {
			jobs := in(mode)
			first := testutil.JSON(t, jobs.Buckets())
			for _, job := range jobs {
				clear(job.Row.Conc)
			}
			testutil.Equal(t, "second result", testutil.JSON(t, in(mode).Buckets()), first)
		}
		testutil.Equal(t, "input", testutil.JSON(t, rows), before)
	})
}

func TestGeneratorOftenGivesTheAwkwardSweeps(t *testing.T) {
	const samples = 200
	counts := map[string]int{}
	for seed := range samples {
		rows := testutil.Rows().Example(seed)
		switch {
		case len(rows) == 0:
			counts["empty"]++
			continue
		case !slices.ContainsFunc(evalselect.Select(rows, evalselect.DefaultPolicy()), func(d evalselect.Decision) bool { return !d.Reason.Chosen() }):
			counts["all selected"]++
		}
		if !slices.ContainsFunc(rows, func(r matrix.Row) bool { return !slices.Equal(r.Conc, rows[0].Conc[:1]) }) {
			counts["single concurrency"]++
		}
	}
	for _, shape := range []string{"empty", "all selected", "single concurrency"} {
		if counts[shape] < samples/10 {
			t.Errorf("%d of %d sweeps are %s, want a tenth or more", counts[shape], samples, shape)
		}
	}
}
