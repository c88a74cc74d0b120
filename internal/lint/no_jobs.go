package lint

import (
	"slices"

	"github.com/sweepplan/sweepplan/diag"
)

func noJobs(in Input) (findings diag.List) {
	for _, e := range in.Entries {
		if !e.Planned || len(e.Jobs) > 0 || e.Yielded {
			continue
		}
		hint := "its configs have no rows"
		if slices.ContainsFunc(e.Verdicts, func(v Verdict) bool { return v.Declined }) {
			hint = "its eval-min-prefill-ep drops every eval that is selected; lower or remove it"
		} else if len(e.Verdicts) > 0 {
			hint = "no point of its configs is selected for an eval; sweepplan explain shows why"
		} else if len(e.Scenarios) > 0 {
			hint = "its configs have no rows of that scenario-type; correct or remove the field"
		}
		findings = append(findings, warning(e.Pos, "this entry starts no job", hint))
	}
	return findings
}
