package lint

import (
	"fmt"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/jobsplit"
)

func configNotEvaluated(in Input) (findings diag.List) {
	settled := map[string]bool{} // evaluated, declined, or reported
	for _, e := range in.Entries {
		for _, v := range e.Verdicts {
			settled[v.Config] = settled[v.Config] || v.Reason.Chosen() || v.Declined
		}
	}
	for _, e := range in.Entries {
		for _, v := range e.Verdicts {
			if !settled[v.Config] && v.TakenBy != "" {
				settled[v.Config] = true
				why, hint := "is in the same group and takes it", "name it in an entry of its own if its accuracy should be checked too"
				if v.Reason == jobsplit.Collided {
					why, hint = "has the same key in the results database", "evaluate it in a run of its own if its accuracy should be checked too"
				}
				findings = append(findings, warning(e.Pos, fmt.Sprintf("%s gets no eval: %s %s", english.Quote(v.Config), english.Quote(v.TakenBy), why), hint))
			}
		}
		for _, v := range e.Verdicts {
			if !settled[v.Config] && v.Reason == evalselect.BelowFloor {
				settled[v.Config] = true
				findings = append(findings, note(e.Pos,
					fmt.Sprintf("%s gets no eval: it stays below the floor of concurrency %d", english.Quote(v.Config), in.MinEvalConc),
					"add a point at or above the floor, or an entry with all-evals, if its accuracy should be checked"))
			}
		}
	}
	return findings
}
