package lint

import (
	"fmt"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/limit"
)

// Cap returns the findings sorted, with at most [limit.Errors] for each file, and
// one more that says so. Errors go before warnings, and warnings before notes.
func Cap(findings diag.List) diag.List {
	findings = findings.Sorted()
	counts := map[string]int{}
	var kept diag.List
	for _, severity := range []diag.Severity{diag.Error, diag.Warning, diag.Note} {
		for _, d := range findings {
			if d.Severity != severity {
				continue
			}
			counts[d.File]++
			if counts[d.File] == limit.Errors+1 && d.Code != diag.Limit {
				d.Code = diag.Limit
				d.Message = fmt.Sprintf("more than %d findings in this file", limit.Errors)
				d.Hint = "fix these and run again"
			}
			if counts[d.File] <= limit.Errors+1 {
				kept = append(kept, d)
			}
		}
	}
	return kept.Sorted()
}
