package sweepplan_test

import (
	"slices"
	"testing"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// withVideo returns a project that also has a config with only a skipped scenario.
func withVideo(files testutil.Files) testutil.Files {
	const config = "owl-fp4-gb200: {image: 'i:1', model: m, model-prefix: owl, precision: fp4, framework: vllm, " +
		"runner: gb200, multinode: no, scenarios: {video: [{any: thing}]}}"
	return files.With(testutil.Settings, "skip-scenarios: [video]").With("configs/video-master.yaml", config)
}

func TestWhatASweepSays(t *testing.T) {
	keys := func(keys ...string) matrix.Selection { return matrix.Selection{Keys: keys} }
	trimmed := sweepplan.Omission{Config: belowFloor, Cause: sweepplan.Trimmed, Points: 3}
	tests := []struct {
		name         string
		selection    matrix.Selection
		mode         jobsplit.Mode
		opts         sweepplan.SweepOptions
		wantOmitted  []sweepplan.Omission
		wantAdjusted []matrix.Effect
		wantWarnings []diag.Code
		wantHint     string
	}{{
		name:      "a config that is not evaluated is no omission where it is benchmarked",
		selection: keys(belowFloor),
		mode:      jobsplit.Default,
	}, {
		name:         "it is where only evals run, and the sweep is then empty",
		selection:    keys(belowFloor),
		mode:         jobsplit.EvalsOnly,
		wantOmitted:  []sweepplan.Omission{{Config: belowFloor, Cause: sweepplan.NotSelected, Evals: true, Points: 4}},
		wantWarnings: []diag.Code{diag.NoJobs},
		wantHint:     "explain shows why",
	}, {
		name:      "the same holds for a single row",
		selection: matrix.Selection{Keys: []string{belowFloor}, MaxConc: 1},
		mode:      jobsplit.EvalsOnly,
		wantOmitted: []sweepplan.Omission{
			{Config: belowFloor, Cause: sweepplan.Filtered, Filter: "max-conc", Evals: true, Points: 3},
			{Config: belowFloor, Cause: sweepplan.NotSelected, Evals: true, Points: 1},
		},
		wantWarnings: []diag.Code{diag.NoJobs},
		wantHint:     "explain shows why",
	}, {
		name:      "an empty sweep names the filter that left nothing",
		selection: matrix.Selection{Keys: []string{onePoint}, SeqLens: []string{"1k1k"}},
		mode:      jobsplit.Default,
		wantOmitted: []sweepplan.Omission{
			{Config: onePoint, Cause: sweepplan.Filtered, Filter: "seq-lens", Points: 1},
		},
		wantWarnings: []diag.Code{diag.NoJobs},
		wantHint:     "filters: seq-lens",
	}, {
		name:      "a bound that moves a point removes one and makes one",
		selection: matrix.Selection{Keys: []string{onePoint}, MaxConc: 3},
		mode:      jobsplit.AllEvals,
		wantOmitted: []sweepplan.Omission{
			{Config: onePoint, Cause: sweepplan.Filtered, Filter: "max-conc", Evals: true, Points: 1},
		},
		wantAdjusted: []matrix.Effect{{Config: onePoint, Filter: "max-conc", Removed: 1, Added: 1}},
		wantWarnings: []diag.Code{diag.UnlistedPoint},
	}, {
		name:        "trimming lists what it cuts",
		selection:   keys(belowFloor),
		mode:        jobsplit.NoEvals,
		opts:        sweepplan.SweepOptions{TrimConc: true},
		wantOmitted: []sweepplan.Omission{trimmed},
	}, {
		name:        "so does a smoke run",
		selection:   keys(belowFloor),
		mode:        jobsplit.Default,
		opts:        sweepplan.SweepOptions{Smoke: true},
		wantOmitted: []sweepplan.Omission{trimmed},
	}, {
		name:         "a skipped scenario is listed",
		selection:    keys("owl-*"),
		mode:         jobsplit.Default,
		wantOmitted:  []sweepplan.Omission{{Config: "owl-fp4-gb200", Cause: sweepplan.Skipped, Scenario: "video"}},
		wantWarnings: []diag.Code{diag.SkippedScenario, diag.NoJobs},
		wantHint:     "skip-scenarios",
	}}
	project := open(t, withVideo(testutil.Sample(t)))
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			sweep, err := project.SweepWith(test.selection, test.mode, test.opts)
			testutil.NoError(t, err)
			testutil.Same(t, "Omitted", sweep.Omitted, test.wantOmitted)
			testutil.Same(t, "Adjusted", sweep.Adjusted, test.wantAdjusted)
			testutil.Same(t, "Warnings", testutil.Codes(sweep.Warnings), test.wantWarnings)
			testutil.Same(t, "Smoke", sweep.Smoke, test.opts.Smoke)
			testutil.Contains(t, sweep.Warnings.Error(), test.wantHint)
		})
	}
}

func TestASweepOfConfigsWithNoRows(t *testing.T) {
	files := testutil.Sample(t).Replace(testutil.AMD, "- { tp: 1, conc-start: 64, conc-end: 64 }", "  []")
	sweep, err := open(t, files).Sweep(matrix.Selection{Keys: []string{onePoint}}, jobsplit.Default)
	testutil.NoError(t, err)
	testutil.Contains(t, sweep.Warnings.Error(), "its configs have no rows")
}

func TestASkippedScenarioInAPlan(t *testing.T) {
	skipped := sweepplan.Omission{Config: "owl-fp4-gb200", Cause: sweepplan.Skipped, Scenario: "video"}
	skippedEvals := skipped
	skippedEvals.Evals = true
	tests := []struct {
		name  string
		field string
		want  []sweepplan.Omission
	}{
		{name: "a plain entry covers it", want: []sweepplan.Omission{skipped}},
		{name: "an entry may name it", field: "scenario-type: [video]", want: []sweepplan.Omission{skipped}},
		{name: "an entry may omit only evals", field: "evals-only: true", want: []sweepplan.Omission{skippedEvals}},
		{name: "an entry for another scenario does not cover it", field: "scenario-type: [fixed-seq-len]"},
	}
	base := withVideo(testutil.Sample(t))
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			plan, err := between(base, base.Adding(entry("owl-*", test.field))).Plan(sweepplan.Options{})
			testutil.NoError(t, err)
			testutil.Same(t, "Omitted", plan.Entries[0].Omitted, test.want)
			warns := slices.Contains(testutil.Codes(plan.Warnings), diag.SkippedScenario)
			testutil.Same(t, "it warns", warns, test.want != nil)
		})
	}
}
