package sweepplan_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// anyProjects generates plain and sized projects.
func anyProjects() *rapid.Generator[testutil.Project] {
	return rapid.OneOf(testutil.Projects(), testutil.SizedProjects())
}

// anyBinders generates no binder, or one whose answers differ between the rows of a setup.
func anyBinders() *rapid.Generator[sweepplan.Binder] {
	return rapid.SampledFrom([]sweepplan.Binder{nil, binderFunc(func(rows jobsplit.Jobs) ([]sweepplan.Answer, error) {
		answers := make([]sweepplan.Answer, len(rows))
		for i, job := range rows {
			conc := job.Row.Conc[0]
			answers[i] = sweepplan.Answer{
				Fingerprint: fingerprintOf(conc),
				EvalGroup:   fmt.Sprint(conc < 16),
				Fields:      map[string]json.RawMessage{"lane": json.RawMessage(strconv.Itoa(conc))},
			}
			if job.Row.Kind.IsMultiNode() {
				answers[i].NodeCount = conc
			}
		}
		return answers, nil
	})})
}

func pointName(row matrix.Row, conc int) string {
	return fmt.Sprint(row.Config, " ", row.Fingerprint()[:12], " ", conc)
}

// pointsOf lists each point of the jobs' rows as often as it runs, sorted.
func pointsOf(jobs jobsplit.Jobs) []string {
	var points []string
	for _, job := range jobs {
		for _, conc := range job.Row.Conc {
			points = append(points, pointName(job.Row, conc))
		}
	}
	slices.Sort(points)
	return points
}

func distinctSorted(values []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(values)))
}

func benchmarksOf(t testutil.T, project *sweepplan.Project, sel matrix.Selection) jobsplit.Jobs {
	sweep, err := project.Sweep(sel, jobsplit.NoEvals)
	testutil.NoError(t, err)
	return sweep.Jobs
}

// These are the rules that the project exists for: Default mode drops no benchmark,
// EvalsOnly starts none, and both hold where all rows have one concurrency.
func TestASweepsModeAloneDecidesItsBenchmarks(t *testing.T) {
	testutil.Property(t, func(t *rapid.T) {
		generated := anyProjects().Draw(t, "project")
		if rapid.Bool().Draw(t, "a single concurrency") {
			for _, config := range generated {
				for _, items := range [][]testutil.Item{config.Fixed, config.Agentic} {
					for i := range items {
						items[i].Conc = []int{64}
					}
				}
			}
		}
		project := open(t, generated.Files(testutil.Block))
		opts := sweepplan.SweepOptions{Binder: anyBinders().Draw(t, "binder")}
		all := pointsOf(benchmarksOf(t, project, matrix.Selection{}))
		for mode, want := range map[jobsplit.Mode][]string{jobsplit.Default: all, jobsplit.EvalsOnly: nil} {
			sweep, err := project.SweepWith(matrix.Selection{}, mode, opts)
			testutil.NoError(t, err)
			testutil.Same(t, "benchmarks under "+mode.String(), pointsOf(sweep.Jobs.Benchmarks()), want)
		}
	})
}

func TestEachNamedScenarioIsBenchmarkedExactlyOnce(t *testing.T) {
	testutil.Property(t, func(t *rapid.T) {
		generated := anyProjects().Draw(t, "project")
		entries := generated.Entries().Draw(t, "entries")
		project := open(t, generated.Files(testutil.Block))
		var want jobsplit.Jobs
		for _, c := range generated {
			matches := func(pattern string) bool { return pattern == c.Key || strings.Contains(pattern, "*") }
			for _, scenario := range matrix.Scenarios() {
				asks := func(e changelog.Entry) bool {
					covers := e.Scenarios == nil || e.Scenarios[0] == scenario
					return covers && slices.ContainsFunc(e.ConfigKeys, matches) && !e.EvalsOnly && !e.AllEvals
				}
				if slices.ContainsFunc(entries, asks) {
					sel := matrix.Selection{Keys: []string{c.Key}, Scenarios: []matrix.Scenario{scenario}}
					want = append(want, benchmarksOf(t, project, sel)...)
				}
			}
		}
		plan := mustPlan(t, project, entries, sweepplan.Options{Binder: anyBinders().Draw(t, "binder")})
		testutil.Same(t, "points", pointsOf(plan.Jobs.Benchmarks()), pointsOf(want))
	})
}

func TestTrimmingKeepsTheLowestPointOfEachSetup(t *testing.T) {
	testutil.Property(t, func(t *rapid.T) {
		generated := anyProjects().Draw(t, "project")
		entries := generated.Entries().Draw(t, "entries")
		project := open(t, generated.Files(testutil.Block))
		binder := anyBinders().Draw(t, "binder")
		full := mustPlan(t, project, entries, sweepplan.Options{Binder: binder})
		trimmed := mustPlan(t, project, entries, sweepplan.Options{Binder: binder, TrimConc: true})

		want := map[string][]int{}
		for _, job := range full.Jobs.Benchmarks() {
			setup := job.Row.Fingerprint()
			want[setup] = []int{slices.Min(slices.Concat(want[setup], job.Row.Conc))}
		}
		got := map[string][]int{}
		for _, job := range trimmed.Jobs.Benchmarks() {
			setup := job.Row.Fingerprint()
			got[setup] = append(got[setup], job.Row.Conc...)
		}
		testutil.Same(t, "concurrencies by setup", got, want)
		testutil.Same(t, "evals", trimmed.Jobs.Evals().String(), full.Jobs.Evals().String())

		accounted := len(got)
		for _, e := range trimmed.Entries {
			for _, o := range e.Omitted {
				if o.Cause == sweepplan.Trimmed {
					accounted += o.Points
				}
			}
		}
		testutil.Same(t, "points kept or listed as trimmed", accounted, len(pointsOf(full.Jobs.Benchmarks())))
	})
}

func TestBasePlusAppendedPointsIsTheHead(t *testing.T) {
	testutil.Property(t, func(t *rapid.T) {
		// It takes one config, as the generated ones differ in image and share their series.
		generated := anyProjects().Draw(t, "project")[:1]
		base := generated.Files(testutil.Block)
		head := generated.Grown(t).Files(testutil.Flow)
		old := distinctSorted(pointsOf(benchmarksOf(t, open(t, base), matrix.Selection{})))
		now := distinctSorted(pointsOf(benchmarksOf(t, open(t, head), matrix.Selection{})))

		change := between(base, head.Adding(entry("*", "append-only: true")))
		diff, err := change.Diff()
		testutil.NoError(t, err)
		plan, err := change.Plan(sweepplan.Options{Binder: anyBinders().Draw(t, "binder")})
		testutil.Same(t, "the diff qualifies", diff.AppendOnly, err == nil)
		if len(old) == len(now) {
			testutil.Contains(t, fmt.Sprint(err), "adds no point")
			return
		}
		testutil.NoError(t, err)
		testutil.Same(t, "points", slices.Sorted(slices.Values(append(old, pointsOf(plan.Jobs)...))), now)
	})
}

func TestPlanningIsPure(t *testing.T) {
	testutil.Property(t, func(t *rapid.T) {
		generated := anyProjects().Draw(t, "project")
		entries := generated.Entries().Draw(t, "entries")
		project := open(t, generated.Files(testutil.Block))
		before := testutil.JSON(t, entries)
		first := testutil.JSON(t, mustPlan(t, project, entries, sweepplan.Options{}))
		// Neither trimming nor answers may leave a trace in the project.
		mustPlan(t, project, entries, sweepplan.Options{TrimConc: true, Binder: anyBinders().Draw(t, "binder")})
		testutil.Same(t, "the plan again", testutil.JSON(t, mustPlan(t, project, entries, sweepplan.Options{})), first)
		testutil.Same(t, "entries", testutil.JSON(t, entries), before)
	})
}

func TestExplanationsAgreeWithThePlan(t *testing.T) {
	fields := []string{
		"", "all-evals: true", "evals-only: true", "no-evals: true",
		"eval-min-prefill-ep: 2", "scenario-type: [agentic-coding]",
	}
	testutil.Property(t, func(t *rapid.T) {
		files := anyProjects().Draw(t, "project").Files(testutil.Block)
		change := between(files, files.Adding(entry("*", rapid.SampledFrom(fields).Draw(t, "field"))))
		opts := sweepplan.Options{TrimConc: rapid.Bool().Draw(t, "trim"), Binder: anyBinders().Draw(t, "binder")}
		plan, err := change.Plan(opts)
		testutil.NoError(t, err)
		explanations, err := change.Explain([]string{"*"}, opts)
		testutil.NoError(t, err)

		var benchmarked, evaluated []string
		for _, x := range explanations {
			for _, item := range x.Items {
				for _, point := range item.Points {
					if point.Benchmarked {
						benchmarked = append(benchmarked, pointName(item.Row, point.Conc))
					}
					if point.Evaluated {
						evaluated = append(evaluated, pointName(item.Row, point.Conc))
					}
				}
			}
		}
		var evals []string
		for _, job := range plan.Jobs.Evals() {
			for _, conc := range job.Concurrencies() {
				evals = append(evals, pointName(job.Row, conc))
			}
		}
		testutil.Same(t, "benchmarked", distinctSorted(benchmarked), distinctSorted(pointsOf(plan.Jobs.Benchmarks())))
		testutil.Same(t, "evaluated", distinctSorted(evaluated), distinctSorted(evals))
	})
}
