package lint

import (
	"fmt"
	"slices"

	"github.com/sweepplan/sweepplan/diag"
)

func mixedEvalsOnly(in Input) (findings diag.List) {
	other := slices.IndexFunc(in.Entries, func(e Entry) bool { return len(e.Jobs.Benchmarks()) > 0 })
	for _, e := range in.Entries {
		if e.EvalsOnly && other >= 0 {
			findings = append(findings, warning(e.Pos,
				fmt.Sprintf("this evals-only entry shares a plan with the benchmarks of the entry at line %d, so the results dashboard will ingest none of them", in.Entries[other].Pos.Line),
				"put the two entries in separate pull requests"))
		}
	}
	return findings
}
