package sweepplan_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

func mustPlan(t *rapid.T, project *sweepplan.Project, entries []changelog.Entry, opts sweepplan.Options) *sweepplan.Plan {
	plan, err := project.Plan(entries, opts)
	testutil.NoError(t, err)
	return plan
}

// points lists each point of the jobs as often as it runs, sorted.
func points(jobs jobsplit.Jobs) (list []string) {
	for _, job := range jobs {
		for _, conc := range job.Row.Conc {
			list = append(list, fmt.Sprint(job.Row.Config, " ", job.Row.Fingerprint()[:12], " ", conc))
		}
	}
	slices.Sort(list)
	return list
}

func benchmarks(t *rapid.T, project *sweepplan.Project, sel matrix.Selection) jobsplit.Jobs {
	sweep, err := project.Sweep(sel, jobsplit.NoEvals)
	testutil.NoError(t, err)
	return sweep.Jobs
}

func TestEachNamedScenarioIsBenchmarkedExactlyOnce(t *testing.T) {
	testutil.Property(t, func(t *rapid.T) {
		generated := testutil.Projects().Draw(t, "project")
		entries, project := generated.Entries().Draw(t, "entries"), open(t, generated.Files(testutil.Block))
		var want jobsplit.Jobs
		for _, c := range generated {
			for _, s := range []matrix.Scenario{matrix.FixedSeqLen, matrix.AgenticCoding} {
				if slices.ContainsFunc(entries, func(e changelog.Entry) bool {
					names := slices.ContainsFunc(e.ConfigKeys, func(k string) bool { return k == c.Key || strings.Contains(k, "*") })
					return names && !e.EvalsOnly && !e.AllEvals && (e.Scenarios == nil || e.Scenarios[0] == s)
				}) {
					want = append(want, benchmarks(t, project, matrix.Selection{Keys: []string{c.Key}, Scenarios: []matrix.Scenario{s}})...)
				}
			}
		}
		testutil.Equal(t, "points", points(mustPlan(t, project, entries, sweepplan.Options{}).Jobs.Benchmarks()), points(want))
	})
}

func TestTrimmingKeepsTheLowestPointOfEachRecipe(t *testing.T) {
	testutil.Property(t, func(t *rapid.T) {
		generated := testutil.Projects().Draw(t, "project")
		entries, project := generated.Entries().Draw(t, "entries"), open(t, generated.Files(testutil.Block))
		full, trimmed := mustPlan(t, project, entries, sweepplan.Options{}), mustPlan(t, project, entries, sweepplan.Options{TrimConc: true})

		want, got := map[string][]int{}, map[string][]int{}
		for _, job := range full.Jobs.Benchmarks() {
			want[job.Row.Fingerprint()] = []int{slices.Min(slices.Concat(want[job.Row.Fingerprint()], job.Row.Conc))}
		}
		for _, job := range trimmed.Jobs.Benchmarks() {
			got[job.Row.Fingerprint()] = append(got[job.Row.Fingerprint()], job.Row.Conc...)
		}
		testutil.Equal(t, "concurrencies by recipe", got, want)
		testutil.Equal(t, "evals", trimmed.Jobs.Evals(), full.Jobs.Evals())

		accounted := len(got)
		for _, e := range trimmed.Entries {
			for _, o := range e.Omitted {
				if o.Cause == sweepplan.Trimmed {
					accounted += o.Points
				}
			}
		}
		testutil.Equal(t, "points kept or listed as trimmed", accounted, len(points(full.Jobs.Benchmarks())))
	})
}

func TestBasePlusAppendedPointsIsTheHead(t *testing.T) {
	testutil.Property(t, func(t *rapid.T) {
		// One config, as the generated ones differ in image and share their series.
		generated := testutil.Projects().Draw(t, "project")[:1]
		base, head := generated.Files(testutil.Block), generated.Grown(t).Files(testutil.Flow)
		old := slices.Compact(points(benchmarks(t, open(t, base), matrix.Selection{})))
		now := slices.Compact(points(benchmarks(t, open(t, head), matrix.Selection{})))

		change := sweepplan.Change{Base: base.FS(), Head: head.Adding(entry("*", "append-only: true")).FS()}
		plan, err := change.Plan(sweepplan.Options{})
		diff, diffErr := change.Diff()
		testutil.NoError(t, diffErr)
		testutil.Equal(t, "the diff qualifies", diff.AppendOnly, err == nil)
		if len(old) == len(now) {
			testutil.Contains(t, fmt.Sprint(err), "adds no point")
			return
		}
		testutil.NoError(t, err)
		testutil.Equal(t, "points", slices.Sorted(slices.Values(append(old, points(plan.Jobs)...))), now)
	})
}

func TestPlanningIsPure(t *testing.T) {
	testutil.Property(t, func(t *rapid.T) {
		generated := testutil.Projects().Draw(t, "project")
		entries, files := generated.Entries().Draw(t, "entries"), generated.Files(testutil.Block)
		opts := sweepplan.Options{TrimConc: rapid.Bool().Draw(t, "trim")}
		before, project := testutil.JSON(t, entries), open(t, files)
		first := testutil.JSON(t, mustPlan(t, project, entries, opts))
		testutil.Equal(t, "again", testutil.JSON(t, mustPlan(t, project, entries, opts)), first)
		testutil.Equal(t, "from a fresh project", testutil.JSON(t, mustPlan(t, open(t, files), entries, opts)), first)
		testutil.Equal(t, "entries", testutil.JSON(t, entries), before)
	})
}

func TestExplanationsAgreeWithThePlan(t *testing.T) {
	testutil.Property(t, func(t *rapid.T) {
		files := testutil.Projects().Draw(t, "project").Files(testutil.Block)
		field := rapid.SampledFrom([]string{"", "all-evals: true", "evals-only: true", "no-evals: true", "eval-min-prefill-ep: 2", "scenario-type: [agentic-coding]"}).Draw(t, "field")
		change := sweepplan.Change{Base: files.FS(), Head: files.Adding(entry("*", field)).FS()}
		opts := sweepplan.Options{TrimConc: rapid.Bool().Draw(t, "trim")}
		plan, err := change.Plan(opts)
		testutil.NoError(t, err)
		explanations, err := change.Explain([]string{"*"}, opts)
		testutil.NoError(t, err)

		var benchmarked, evaluated jobsplit.Jobs
		for _, x := range explanations {
			for _, item := range x.Items {
				for _, pt := range item.Points {
					if job := (jobsplit.Job{Row: item.Row.WithConc(pt.Conc)}); pt.Benchmarked {
						benchmarked = append(benchmarked, job)
					}
					if job := (jobsplit.Job{Row: item.Row.WithConc(pt.Conc)}); pt.Evaluated {
						evaluated = append(evaluated, job)
					}
				}
			}
		}
		evals := plan.Jobs.Evals()
		for i, job := range evals {
			if job.EvalConc > 0 {
				evals[i].Row.Conc = []int{job.EvalConc}
			}
		}
		testutil.Equal(t, "benchmarked", slices.Compact(points(benchmarked)), slices.Compact(points(plan.Jobs.Benchmarks())))
		testutil.Equal(t, "evaluated", slices.Compact(points(evaluated)), slices.Compact(points(evals)))
	})
}
