package lint

import (
	"fmt"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
)

func missingEvalsOnly(in Input) (findings diag.List) {
	check := func(e Entry) {
		benchmarks := e.Jobs.Benchmarks()
		if len(benchmarks) == 0 {
			return
		}
		hint := `if it is meant to run only evals, add the line "evals-only: true" to it`
		if e.NoEvals || e.AppendOnly {
			hint = `it starts no evals at all; to run only evals, replace no-evals or append-only by "evals-only: true"`
		}
		findings = append(findings, warning(e.Pos, fmt.Sprintf("this entry asks for evals, but also starts %s on %s",
			english.Count(len(benchmarks), "benchmark job"), english.Count(benchmarks.GPUs(), "GPU")), hint))
	}
	for _, e := range in.Entries {
		if wantsOnlyEvals(e.Description) {
			check(e)
		}
	}
	for _, e := range in.History {
		if wantsOnlyEvals(e.Description) {
			check(e.Plan())
		}
	}
	return findings
}
