package report_test

import (
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
	"github.com/sweepplan/sweepplan/rule"
)

// planOf returns the sample project's plan for one entry.
func planOf(t *testing.T, selector string) *sweepplan.Plan {
	t.Helper()
	project, err := sweepplan.Open(testutil.Sample(t).FS())
	testutil.NoError(t, err)
	plan, err := project.Plan([]changelog.Entry{{ConfigKeys: []string{selector}}}, sweepplan.Options{})
	testutil.NoError(t, err)
	return plan
}

func TestAPlanSaysWhatWasCompared(t *testing.T) {
	hash := strings.Repeat("0123456789", 4)
	tests := []struct {
		name string
		base string
		head string
		want string
	}{
		{name: "no refs", want: "1 new entry\n"},
		{name: "the working tree", base: "main", want: "1 new entry in the working tree, compared with `main`"},
		{name: "a commit", base: "main", head: hash, want: "1 new entry in `012345678901`, compared with `main`"},
		{name: "a long name", base: hash + "x", head: "topic", want: "in `topic`, compared with `" + hash + "x`"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			plan := planOf(t, "wren-fp4-*")
			plan.BaseRef = test.base
			plan.HeadRef = test.head
			testutil.Contains(t, printed(t, markdownPrinter.Plan, plan), test.want)
		})
	}
}

// The plan has one benchmark and one eval, each on one GPU.
func TestACostIsWithinABudgetOnlyIfEveryJobHasAPrice(t *testing.T) {
	tests := []struct {
		name    string
		minutes rule.Minutes
		want    string
	}{
		{name: "within", minutes: rule.Minutes{Benchmark: 60, Eval: 60}, want: "2 GPU-hours, within the budget of 2"},
		{name: "over", minutes: rule.Minutes{Benchmark: 60, Eval: 120}, want: "3 GPU-hours, over the budget of 2"},
		{name: "unknown", minutes: rule.Minutes{Benchmark: 60}, want: "1 GPU-hour, against the budget of 2"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			plan := planOf(t, "wren-fp4-*")
			plan.Minutes = []rule.Minutes{test.minutes}
			plan.Budget = []rule.Budget{{GPUHours: 2}}
			testutil.Contains(t, printed(t, markdownPrinter.Plan, plan), test.want)
		})
	}
}

func TestAPlanSaysWhatItLeavesOut(t *testing.T) {
	collision := &sweepplan.Collision{
		Item:       diag.Pos{Line: 7},
		Conc:       8,
		KeptConfig: "heron",
		KeptItem:   diag.Pos{Line: 3},
	}
	tests := []struct {
		name     string
		omission sweepplan.Omission
		want     string
	}{{
		name:     "a skipped scenario",
		omission: sweepplan.Omission{Cause: sweepplan.Skipped, Scenario: "video"},
		want:     "listed under skip-scenarios: `video` of `wren`",
	}, {
		name:     "a filter is a field of the entry",
		omission: sweepplan.Omission{Cause: sweepplan.Filtered, Filter: "scenario-type"},
		want:     "filtered by scenario-type: benchmarks of `wren`",
	}, {
		name:     "taken by the first entry",
		omission: sweepplan.Omission{Cause: sweepplan.Taken, By: 0, Points: 2},
		want:     "taken by the entry for `wren-fp4-*`: 2 benchmark points of `wren`",
	}, {
		name:     "taken by an entry that the plan does not have",
		omission: sweepplan.Omission{Cause: sweepplan.Taken, By: 1, Evals: true},
		want:     "taken by an earlier entry: evals of `wren`",
	}, {
		name:     "taken by an entry that is not known",
		omission: sweepplan.Omission{Cause: sweepplan.Taken, By: -1},
		want:     "taken by an earlier entry: benchmarks of `wren`",
	}, {
		name:     "an eval that collides with another config's",
		omission: sweepplan.Omission{Cause: sweepplan.Collided, Collision: collision},
		want:     "`wren`, line 7: standard eval at 8 gives way to line 3 of `heron`",
	}}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			plan := planOf(t, "wren-fp4-*")
			test.omission.Config = "wren"
			first := sweepplan.Omission{Config: "heron", Cause: sweepplan.Collided, Collision: collision}
			plan.Entries[0].Omitted = []sweepplan.Omission{first, test.omission}
			testutil.Contains(t, printed(t, markdownPrinter.Plan, plan), test.want)
		})
	}
}

func TestASweepSaysWhatItsFiltersDid(t *testing.T) {
	skipped := sweepplan.Omission{Config: "wren", Cause: sweepplan.Skipped, Scenario: "video"}
	trimmed := sweepplan.Omission{Config: "wren", Cause: sweepplan.Trimmed, Points: 2}
	evalsOf := func(o sweepplan.Omission) sweepplan.Omission {
		o.Evals = true
		return o
	}
	tests := []struct {
		name  string
		sweep sweepplan.Sweep
		want  string
	}{{
		name:  "benchmarks and their evals share a sentence",
		sweep: sweepplan.Sweep{Omitted: []sweepplan.Omission{trimmed, evalsOf(trimmed)}},
		want:  "  - trimmed to the lowest concurrency: benchmarks and evals of wren\n",
	}, {
		name:  "other reasons do not",
		sweep: sweepplan.Sweep{Omitted: []sweepplan.Omission{skipped, evalsOf(trimmed), trimmed}},
		want: "  - listed under skip-scenarios: video of wren\n" +
			"  - trimmed to the lowest concurrency: 2 eval points of wren\n" +
			"  - trimmed to the lowest concurrency: 2 benchmark points of wren\n",
	}, {
		name: "a filter is a flag",
		sweep: sweepplan.Sweep{Omitted: []sweepplan.Omission{
			{Config: "wren", Cause: sweepplan.Filtered, Filter: "max-tp", Points: 2},
		}},
		want: "  - filtered by --max-tp: 2 points of wren\n",
	}, {
		name: "points that a bound made are summed",
		sweep: sweepplan.Sweep{Adjusted: []matrix.Effect{
			{Config: "wren", Filter: "max-conc", Added: 1},
			{Config: "wren", Filter: "max-conc", Added: 2},
		}},
		want: "  - made by --max-conc: 3 points of wren\n",
	}}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			testutil.Contains(t, printed(t, textPrinter.Sweep, &test.sweep), test.want)
		})
	}
}

func TestAnEntryIsNamedByItsLineOrElseItsPlace(t *testing.T) {
	plan := planOfEntries(jobsplit.Jobs{benchmarkOf("heron")}, jobsplit.Jobs{benchmarkOf("wren")})
	plan.Entries[0].Entry.Pos.Line = 1
	testutil.Contains(t, printed(t, textPrinter.Plan, plan), "\nEntry at line 1 ", "\nEntry 2 ")
}

func TestJobsAloneDoNotPointToTheSettings(t *testing.T) {
	jobs := jobsplit.Jobs{
		{Row: testutil.Row(matrix.SingleNode, 4, 8), Bucket: jobsplit.Single},
		{Row: testutil.Row(matrix.SingleNodeAgentic, 2, 8), Bucket: jobsplit.Agentic},
	}
	both := printed(t, textPrinter.Jobs, jobs) + "\n" + printed(t, markdownPrinter.Jobs, jobs)
	testutil.Golden(t, "report/jobs-alone", both)
}

func TestAnEntryWithNoKeysIsNotNamedByThem(t *testing.T) {
	plan := planOfEntries(jobsplit.Jobs{benchmarkOf("wren")}, nil)
	plan.Entries[0].Entry.ConfigKeys = nil
	plan.Entries[1].Omitted = []sweepplan.Omission{{Config: "wren", Cause: sweepplan.Taken, By: 0}}
	testutil.Contains(t, printed(t, textPrinter.Plan, plan), "  - taken by an earlier entry: benchmarks of wren\n")
}

func TestACostFillsTheScreenWithItsBar(t *testing.T) {
	sweep := &sweepplan.Sweep{
		Jobs:    jobsplit.Jobs{benchmarkOf(strings.Repeat("x", 60))},
		Minutes: []rule.Minutes{{Benchmark: 60}},
	}
	name := "  " + strings.Repeat("x", 43) + "…"
	figure := strings.Repeat(" ", 17) + "4"
	bar := strings.Repeat("█", 14)
	testutil.Contains(t, printed(t, textPrinter.Sweep, sweep), "\n"+name+" "+figure+" "+bar+"\n")
}

func TestTheDescriptionOfAnEntryIsCutToTheScreen(t *testing.T) {
	plan := planOfEntries(jobsplit.Jobs{benchmarkOf("heron")})
	plan.Entries[0].Entry.Description = []string{strings.Repeat("x", 100)}
	testutil.Contains(t, printed(t, textPrinter.Plan, plan), "\n  “"+strings.Repeat("x", 76)+"…\n")
}

func TestAPlanWithAsManyEvalsAsBenchmarksCountsBoth(t *testing.T) {
	const want = "## Plan: 1 benchmark and 1 eval, on 2 GPUs in all.\n"
	testutil.Contains(t, printed(t, markdownPrinter.Plan, planOf(t, "wren-fp4-*")), want)
}
