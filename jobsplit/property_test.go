package jobsplit_test

import (
	"cmp"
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

// boundRows is [testutil.Rows], of which some are sized and have a launcher's answers.
func boundRows() *rapid.Generator[[]matrix.Row] {
	return rapid.Custom(func(t *rapid.T) []matrix.Row {
		rows := testutil.Rows().Draw(t, "rows")
		if rapid.Bool().Draw(t, "plain") {
			return rows
		}
		for i := range rows {
			row := &rows[i]
			row.Binding.EvalGroup = rapid.SampledFrom([]string{"", "small", "large"}).Draw(t, "eval-group")
			row.GPUsPerWorker = row.TP
			for _, worker := range row.Workers() {
				worker.GPUsPerWorker = worker.TP
			}
		}
		return rows
	})
}

// A jobsIn returns the jobs of some rows under a mode.
type jobsIn func(jobsplit.Mode) jobsplit.Jobs

func forAllSweeps(t *testing.T, check func(t *rapid.T, rows []matrix.Row, in jobsIn)) {
	testutil.Property(t, func(t *rapid.T) {
		rows := boundRows().Draw(t, "rows")
		policy := testutil.AnyPolicies().Draw(t, "policy")
		check(t, rows, func(mode jobsplit.Mode) jobsplit.Jobs { return split(t, rows, mode, policy) })
	})
}

func rowsOf(jobs jobsplit.Jobs) []matrix.Row {
	var rows []matrix.Row
	for _, job := range jobs {
		rows = append(rows, job.Row)
	}
	return rows
}

func TestNoBenchmarkIsDroppedOrRepeated(t *testing.T) {
	forAllSweeps(t, func(t *rapid.T, rows []matrix.Row, in jobsIn) {
		for _, mode := range []jobsplit.Mode{jobsplit.Default, jobsplit.NoEvals} {
			if got := rowsOf(in(mode).Benchmarks()); !reflect.DeepEqual(got, rows) {
				t.Fatalf("the benchmarks under %s are not the rows:\n%v", mode, in(mode))
			}
		}
	})
}

func TestEvalModesStartNoBenchmark(t *testing.T) {
	forAllSweeps(t, func(t *rapid.T, _ []matrix.Row, in jobsIn) {
		for _, mode := range []jobsplit.Mode{jobsplit.EvalsOnly, jobsplit.AllEvals} {
			testutil.Same(t, "benchmarks under "+mode.String(), len(in(mode).Benchmarks()), 0)
		}
	})
}

func TestEvalsNestAcrossModes(t *testing.T) {
	forAllSweeps(t, func(t *rapid.T, _ []matrix.Row, in jobsIn) {
		testutil.Same(t, "evals of NoEvals", len(in(jobsplit.NoEvals).Evals()), 0)
		jobs := in(jobsplit.Default)
		evalsOnly := in(jobsplit.EvalsOnly)
		for _, eval := range jobs.Evals() {
			sameRow := func(j jobsplit.Job) bool { return reflect.DeepEqual(j.Row, eval.Row) }
			sameEval := func(j jobsplit.Job) bool { return sameRow(j) && j.EvalConc == eval.EvalConc }
			testutil.Same(t, "it is benchmarked", slices.ContainsFunc(jobs.Benchmarks(), sameRow), true)
			testutil.Same(t, "it runs under EvalsOnly", slices.ContainsFunc(evalsOnly, sameEval), true)
		}
	})
}

func TestEveryJobIsInExactlyOneBucket(t *testing.T) {
	describe := func(job jobsplit.Job) string { return fmt.Sprint(job.Bucket.IsEval(), job.Row) }
	forAllSweeps(t, func(t *rapid.T, _ []matrix.Row, in jobsIn) {
		jobs := in(rapid.SampledFrom(modes).Draw(t, "mode"))
		var got, want []string
		for _, job := range jobs {
			want = append(want, describe(job))
		}
		for bucket, members := range jobs.Buckets().WithCanary() {
			for _, job := range members {
				agentic := job.Row.Kind.Scenario() == matrix.AgenticCoding
				testutil.Same(t, "bucket", job.Bucket, bucket)
				testutil.Same(t, "multi-node", strings.HasPrefix(string(bucket), "multi"), job.Row.Kind.IsMultiNode())
				testutil.Same(t, "agentic", strings.Contains(string(bucket), "agentic"), agentic)
				got = append(got, describe(job))
			}
		}
		testutil.Same(t, "jobs", slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)))
	})
}

func TestSplitIsPure(t *testing.T) {
	forAllSweeps(t, func(t *rapid.T, rows []matrix.Row, in jobsIn) {
		before := testutil.JSON(t, rows)
		mode := rapid.SampledFrom(modes).Draw(t, "mode")
		jobs := in(mode)
		first := testutil.JSON(t, jobs.Buckets())
		for _, job := range jobs {
			clear(job.Row.Conc)
		}
		testutil.Same(t, "second result", testutil.JSON(t, in(mode).Buckets()), first)
		testutil.Same(t, "input", testutil.JSON(t, rows), before)
	})
}

func TestThePointsThatRunAreThoseOfTheJobs(t *testing.T) {
	describe := func(row *matrix.Row, eval bool, suite evalselect.Suite, conc int) string {
		if !eval {
			suite = evalselect.Suite{}
		}
		return fmt.Sprint(row.Config, eval, suite, conc)
	}
	testutil.Property(t, func(t *rapid.T) {
		rows := boundRows().Draw(t, "rows")
		for i := range rows {
			rows[i].Config = fmt.Sprint("config-", i)
		}
		mode := rapid.SampledFrom(modes).Draw(t, "mode")
		o := outcome(t, jobsplit.Splitter{Mode: mode, TrimConc: rapid.Bool().Draw(t, "trim")}, rows)
		got := map[string]bool{}
		for _, p := range o.Points {
			if p.Runs() && !p.Merged {
				got[describe(p.Row, p.Eval, p.Suite, p.Conc)] = true
			}
		}
		want := map[string]bool{}
		for _, job := range o.Jobs {
			for _, conc := range job.Concurrencies() {
				want[describe(&job.Row, job.Bucket.IsEval(), job.Suite, conc)] = true
			}
		}
		testutil.Same(t, "points", got, want)
	})
}

// databaseKey states the rule of collisions a second time, for generated rows.
func databaseKey(row *matrix.Row, suite evalselect.Suite, conc int) string {
	model := fmt.Sprint(row.Model, row.ModelPrefix, row.Precision, cmp.Or(row.SpecDecoding, "none"))
	return fmt.Sprint(model, row.SeqLen, suite, conc, row.TP, row.DPAttn, row.Prefill.TP)
}

func TestNoTwoEvalsShareAKeyAndEachDroppedOneNamesItsHolder(t *testing.T) {
	testutil.Property(t, func(t *rapid.T) {
		batches := make([]jobsplit.Batch, 2)
		for i := range batches {
			rows := boundRows().Draw(t, "rows")
			for n := range rows {
				rows[n].Config = fmt.Sprint("config-", i, "-", n)
			}
			batches[i] = jobsplit.Batch{Rows: rows, Mode: rapid.SampledFrom(modes).Draw(t, "mode")}
		}
		outcomes, err := jobsplit.SplitBatches(batches, evalselect.RecipePolicy(), false)
		testutil.NoError(t, err)
		holders := map[string]string{}
		for _, job := range slices.Concat(outcomes[0].Jobs, outcomes[1].Jobs).Evals() {
			for _, conc := range job.Concurrencies() {
				key := databaseKey(&job.Row, job.Suite, conc)
				testutil.Same(t, "earlier holder of "+key, holders[key], "")
				holders[key] = job.Row.Config
			}
		}
		for _, p := range slices.Concat(outcomes[0].Points, outcomes[1].Points) {
			if p.Reason == jobsplit.Collided {
				testutil.Same(t, "the one that stayed", p.By.Config, holders[databaseKey(p.Row, p.Suite, p.Conc)])
			}
		}
	})
}

func TestTrimmingAccountsForEveryBenchmark(t *testing.T) {
	testutil.Property(t, func(t *rapid.T) {
		rows := boundRows().Draw(t, "rows")
		smoke := rapid.Bool().Draw(t, "smoke")
		o := outcome(t, jobsplit.Splitter{Mode: jobsplit.Default, Smoke: smoke, TrimConc: !smoke}, rows)

		want := map[string][]int{}
		points := 0
		for _, row := range rows {
			setup := row.Fingerprint()
			want[setup] = []int{slices.Min(slices.Concat(want[setup], row.Conc))}
			points += len(row.Conc)
		}
		got := map[string][]int{}
		for _, job := range o.Jobs.Benchmarks() {
			setup := job.Row.Fingerprint()
			got[setup] = append(got[setup], job.Row.Conc...)
		}
		testutil.Same(t, "concurrencies by setup", got, want)
		benchmarks := slices.DeleteFunc(o.Points, func(p jobsplit.PointResult) bool { return p.Eval })
		testutil.Same(t, "results for benchmarks", len(benchmarks), points)
	})
}

func TestGeneratorOftenGivesTheAwkwardSweeps(t *testing.T) {
	const samples = 200
	counts := map[string]int{}
	for seed := range samples {
		rows := testutil.Rows().Example(seed)
		if len(rows) == 0 {
			counts["empty"]++
			continue
		}
		passedOver := func(d evalselect.Decision) bool { return !d.Reason.Chosen() }
		if !slices.ContainsFunc(evalselect.Select(rows, evalselect.DefaultPolicy()), passedOver) {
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
