package lint

import (
	"fmt"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/problem"
)

func configNotEvaluated(in Input) (findings diag.List) {
	settled := map[string]bool{} // evaluated, or reported
	for _, e := range in.Entries {
		for _, v := range e.Verdicts {
			settled[v.Config] = settled[v.Config] || v.Reason.Chosen()
		}
	}
	for _, e := range in.Entries {
		for _, v := range e.Verdicts {
			if !settled[v.Config] && v.TakenBy != "" {
				settled[v.Config] = true
				findings = append(findings, warning(e.Pos,
					fmt.Sprintf("%s gets no eval: %s is in the same group and takes it", problem.Quote(v.Config), problem.Quote(v.TakenBy)),
					"name it in an entry of its own if its accuracy should be checked too"))
			}
		}
		for _, v := range e.Verdicts {
			if !settled[v.Config] && v.Reason == evalselect.BelowFloor {
				settled[v.Config] = true
				findings = append(findings, note(e.Pos,
					fmt.Sprintf("%s gets no eval: it stays below the floor of concurrency %d", problem.Quote(v.Config), in.MinEvalConc),
					"add a point at or above the floor, or an entry with all-evals, if its accuracy should be checked"))
			}
		}
	}
	return findings
}
