package report

import (
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
)

// findingsMarkdown starts with the findings that need a decision, and folds the notes away.
func (p Printer) findingsMarkdown(findings diag.List, limit int) string {
	var out page
	var q quoter
	var open, notes diag.List
	for _, d := range findings {
		if d.Severity == diag.Note && d.Code != diag.PartialCurve {
			notes = append(notes, d)
		} else {
			open = append(open, d)
		}
	}
	write := func(list diag.List) {
		out.line("\n%s", strings.TrimSpace(p.diagnosticsMarkdown(list, limit, &q)))
	}
	out.line("## Check: %s", countFindings(findings))
	if len(open) > 0 {
		write(open)
	}
	if len(notes) > 0 {
		out.fold(english.Count(len(notes), "note"), func() { write(notes) })
	}
	q.notice(&out, "sweepplan check")
	return out.text()
}

// diagnosticsMarkdown lists the most urgent first, so that those survive a cut.
func (p Printer) diagnosticsMarkdown(all diag.List, limit int, q *quoter) string {
	var out page
	all = slices.Clone(all)
	slices.SortStableFunc(all, func(a, b diag.Diagnostic) int { return urgency(b) - urgency(a) })
	maxWidth := p.listLimit(1000)
	for _, d := range all[:min(limit, len(all))] {
		place := ""
		if d.File != "" {
			place = " at " + code(fit(p.place(d.Pos), maxWidth))
		}
		severity := prose(string(d.Severity), maxWidth)
		out.line("- **%s** %s%s: %s", severity, code(string(d.Code)), place, prose(d.Message, maxWidth))
		if d.Hint != "" {
			out.line("  - Hint: %s", prose(d.Hint, maxWidth))
		}
	}
	if len(all) > limit {
		out.line("- and %s", english.Count(len(all)-limit, "more finding"))
		q.cut = true
	}
	return out.text()
}

// urgency ranks errors first, then lost curves and spent budgets, then other warnings.
func urgency(d diag.Diagnostic) int {
	switch {
	case d.Severity == diag.Error:
		return 4
	case d.Severity != diag.Warning:
		return 0
	case d.Code == diag.PartialCurve:
		return 3
	case d.Code == diag.OverBudget:
		return 2
	}
	return 1
}

// countFindings returns a sentence such as "1 error, 2 notes."
func countFindings(all diag.List) string {
	bySeverity := map[diag.Severity]int{}
	for _, d := range all {
		bySeverity[d.Severity]++
	}
	var counts []string
	for _, severity := range []diag.Severity{diag.Error, diag.Warning, diag.Note} {
		if bySeverity[severity] > 0 {
			counts = append(counts, english.Count(bySeverity[severity], string(severity)))
		}
	}
	if len(counts) == 0 {
		return "No findings."
	}
	return strings.Join(counts, ", ") + "."
}
