package lint

import (
	"fmt"
	"slices"

	"github.com/sweepplan/sweepplan/diag"
)

// mixedEvalsOnly finds the evals-only entries that share a plan with benchmarks.
func mixedEvalsOnly(in *Input) diag.List {
	other := slices.IndexFunc(in.Entries, func(e Entry) bool { return len(e.Jobs.Benchmarks()) > 0 })
	if other < 0 {
		return nil
	}
	message := fmt.Sprintf("this evals-only entry shares a plan with the benchmarks of the entry at line %d, "+
		"so the results dashboard will ingest none of them", in.Entries[other].Pos.Line)
	var findings diag.List
	for _, e := range in.Entries {
		if e.EvalsOnly {
			findings = append(findings, warning(e.Pos, message, "put the two entries in separate pull requests"))
		}
	}
	return findings
}
