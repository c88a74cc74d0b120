package lint

import (
	"fmt"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/jobsplit"
)

// configNotEvaluated finds the configs that could have an eval and get none.
func configNotEvaluated(in *Input) diag.List {
	// A config is settled if it has an eval, if its entry drops the eval on
	// purpose, or once it has been reported.
	settled := map[string]bool{}
	for _, e := range in.Entries {
		for _, p := range e.Points {
			if p.Eval && (p.Runs() || p.Reason == jobsplit.LowPrefillEP) {
				settled[p.Row.Config] = true
			}
		}
	}
	var findings diag.List
	for _, e := range in.Entries {
		for _, p := range e.Points {
			if p.Eval && p.TakenBy() != "" && !settled[p.Row.Config] {
				settled[p.Row.Config] = true
				findings = append(findings, evalTaken(e.Pos, p))
			}
		}
		for _, p := range e.Points {
			if p.Reason == evalselect.BelowFloor && !settled[p.Row.Config] {
				settled[p.Row.Config] = true
				findings = append(findings, belowFloor(e.Pos, p.Row.Config, in.MinEvalConc))
			}
		}
	}
	return findings
}

func evalTaken(entry diag.Pos, p jobsplit.PointResult) diag.Diagnostic {
	start := english.Quote(p.Row.Config) + " gets no eval: " + english.Quote(p.TakenBy())
	if p.Reason == jobsplit.Collided {
		return warning(entry, start+" has the same key in the results database",
			"evaluate it in a run of its own if its accuracy should be checked too")
	}
	return warning(entry, start+" is in the same group and takes it",
		"name it in an entry of its own if its accuracy should be checked too")
}

func belowFloor(entry diag.Pos, key string, floor int) diag.Diagnostic {
	return note(entry,
		fmt.Sprintf("%s gets no eval: it stays below the floor of concurrency %d", english.Quote(key), floor),
		"add a point at or above the floor, or an entry with all-evals, if its accuracy should be checked")
}
