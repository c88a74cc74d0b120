package sweepplan

import (
	"slices"

	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/matrix"
)

func covers(e changelog.Entry, s matrix.Scenario) bool {
	return len(e.Scenarios) == 0 || slices.Contains(e.Scenarios, s)
}

func asksForBenchmarks(e changelog.Entry) bool { return !e.EvalsOnly && !e.AllEvals }

func isAppendOnly(e changelog.Entry) bool { return e.AppendOnly }

// A claim is one scenario of one config, to benchmark or to evaluate.
type claim struct {
	config   string
	scenario matrix.Scenario
	evals    bool
}

// scopeOf returns the configs that the entries name, and the scenarios of those
// that they ask benchmarks for.
func scopeOf(entries []PlannedEntry) (named map[string]bool, benchmarked map[claim]bool) {
	named, benchmarked = map[string]bool{}, map[claim]bool{}
	for _, e := range entries {
		for _, key := range e.Configs {
			named[key] = true
			for _, s := range matrix.Scenarios() {
				if asksForBenchmarks(e.Entry) && covers(e.Entry, s) {
					benchmarked[claim{config: key, scenario: s}] = true
				}
			}
		}
	}
	return named, benchmarked
}
