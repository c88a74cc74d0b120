// Package report writes results for people, as the command prints them: text for
// a terminal, Markdown for a comment, and annotations for GitHub Actions.
//
// Its wording and layout may change in any release, so parse the JSON instead.
// Text from files stays text: it cannot colour a terminal, mention anyone, or
// run a workflow command.
package report

import (
	"fmt"
	"io"
	"io/fs"
	"math"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/verify"
)

// A Format is a way of writing.
type Format int

// The formats.
const (
	// Text fits a terminal of 80 columns.
	Text Format = iota
	// Markdown fits a pull-request comment, and so do findings, a plan and a
	// diff together.
	Markdown
	// Annotations are workflow commands of GitHub Actions, for diagnostics only.
	Annotations
)

// A Printer writes reports. The zero value writes plain text.
//
// Each method writes once. It writes nothing and fails if it is given nil, or if
// the Format does not suit what it prints.
type Printer struct {
	Format Format

	// Full lists everything. Otherwise long lists are cut, and say so.
	Full bool
	// Color tints diagnostics in Text.
	Color bool
	// Canary counts jobs as [jobsplit.Buckets.WithCanary] sorts them.
	Canary bool

	// Files, if not nil, gives the source line under a diagnostic in Text.
	Files fs.FS
	// Path, if not nil, names a file to the reader.
	Path func(file string) string
}

// Diagnostics writes errors or warnings, and nothing for none.
func (p Printer) Diagnostics(w io.Writer, list diag.List) error {
	markdown := func(limit int) string {
		var out page
		var q quoter
		out.WriteString(p.diagnosticsMarkdown(list, limit, &q))
		q.notice(&out, "sweepplan check")
		return out.text()
	}
	return p.write(w, "Diagnostics", true, formats{
		Text:        func() string { return p.diagnosticsText(list) },
		Markdown:    func() string { return p.fitted(findingsRoom, markdown) },
		Annotations: func() string { return p.annotations(list) },
	})
}

// Findings is [Printer.Diagnostics] with a count, for the result of a check. Its
// Markdown starts with errors, lost curves and spent budgets, and folds notes away.
func (p Printer) Findings(w io.Writer, list diag.List) error {
	count := countFindings(list) + "\n"
	text := func() string {
		if len(list) == 0 {
			return count
		}
		return p.diagnosticsText(list) + "\n" + count
	}
	markdown := func(limit int) string { return p.findingsMarkdown(list, limit) + "\n" }
	return p.write(w, "Findings", true, formats{
		Text:        text,
		Markdown:    func() string { return p.fitted(findingsRoom, markdown) },
		Annotations: func() string { return p.annotations(list) + count },
	})
}

// Plan writes what a plan will run, what that costs, and what it leaves out.
//
// Markdown also has the plan's Warnings, and each config's image, concurrencies
// and evals. With Text, show the Warnings yourself, as by [Printer.Diagnostics].
func (p Printer) Plan(w io.Writer, plan *sweepplan.Plan) error {
	summarize := func() *summary { return p.summarizePlan(plan) }
	return p.write(w, "Plan", plan != nil, p.summaryFormats(planRoom, summarize))
}

// Sweep is [Printer.Plan] for a sweep. It shows totals, and no single points.
func (p Printer) Sweep(w io.Writer, sweep *sweepplan.Sweep) error {
	summarize := func() *summary { return p.summarizeSweep(sweep) }
	return p.write(w, "Sweep", sweep != nil, p.summaryFormats(commentRoom, summarize))
}

// Jobs is [Printer.Sweep] for jobs alone, such as those of a rerun.
func (p Printer) Jobs(w io.Writer, jobs jobsplit.Jobs) error {
	summarize := func() *summary { return p.summarizeJobs(storedSummary, jobs, nil) }
	return p.write(w, "Jobs", true, p.summaryFormats(commentRoom, summarize))
}

func (p Printer) summaryFormats(room int, summarize func() *summary) formats {
	return formats{
		Text: func() string { return p.summaryText(summarize()) },
		Markdown: func() string {
			s := summarize()
			return p.fitted(room, func(limit int) string { return p.summaryMarkdown(s, limit) })
		},
	}
}

// Verification writes what a run has not measured, and the likely cause. It does
// not write the report's Warnings.
func (p Printer) Verification(w io.Writer, r *verify.Report) error {
	return p.write(w, "Verification", r != nil, formats{
		Text:     func() string { return p.verificationText(r) },
		Markdown: func() string { return p.fitted(commentRoom, p.verificationMarkdown(r)) },
	})
}

// Diff writes the points, inputs and evals that differ.
func (p Printer) Diff(w io.Writer, d *sweepplan.Diff) error {
	markdown := func(limit int) string { return diffMarkdown(d, limit) + "\n" }
	return p.write(w, "Diff", d != nil, formats{
		Text:     func() string { return p.diffText(d) },
		Markdown: func() string { return p.fitted(diffRoom, markdown) },
	})
}

// Explanations writes what becomes of each point of each config: in Text as a
// grid of setups by concurrency, and in Markdown as a table.
func (p Printer) Explanations(w io.Writer, list []sweepplan.Explanation) error {
	markdown := func(limit int) string { return p.explainMarkdown(list, limit) }
	return p.write(w, "Explanations", true, formats{
		Text:     func() string { return p.explainText(list) },
		Markdown: func() string { return p.fitted(commentRoom, markdown) },
	})
}

// formats holds, for each format that suits a report, the function that writes it.
type formats map[Format]func() string

func (p Printer) write(w io.Writer, method string, given bool, f formats) error {
	switch {
	case w == nil || !given:
		return fmt.Errorf("report: an argument of Printer.%s is nil", method)
	case f[p.Format] == nil:
		return fmt.Errorf("report: Printer.%s cannot write this Format", method)
	}
	_, err := io.WriteString(w, f[p.Format]())
	return err
}

func (p Printer) path(file string) string {
	if p.Path == nil {
		return file
	}
	return p.Path(file)
}

// listLimit returns how long a list may be.
func (p Printer) listLimit(usually int) int {
	if p.Full {
		return unlimited
	}
	return usually
}

const unlimited = math.MaxInt32
