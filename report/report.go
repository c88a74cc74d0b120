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
	"slices"
	"strings"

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
	// Markdown fits a pull-request comment, and so do findings, a diff and a
	// plan together.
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
	return p.write(w, "Diagnostics", true, formats{
		Text: func() string { return p.diagnosticsText(list) },
		Markdown: func() string {
			return p.fitted(findingsRoom, func(most int) string { return p.diagnosticsMarkdown(list, most) })
		},
		Annotations: func() string { return p.annotations(list) },
	})
}

// Findings is [Printer.Diagnostics] with a count, for the result of a check.
func (p Printer) Findings(w io.Writer, list diag.List) error {
	count := tallyFindings(list) + "\n"
	return p.write(w, "Findings", true, formats{
		Text: func() string { return paragraphs(p.diagnosticsText(list), count) },
		Markdown: func() string {
			return p.fitted(findingsRoom, func(most int) string { return paragraphs("## Check: "+count, p.diagnosticsMarkdown(list, most)) }) + "\n"
		},
		Annotations: func() string { return p.annotations(list) + count },
	})
}

// Plan writes what a plan will run, and what it leaves out. It does not write
// the plan's Warnings.
func (p Printer) Plan(w io.Writer, plan *sweepplan.Plan) error {
	return p.write(w, "Plan", plan != nil, p.summaryFormats(planRoom, func() *summary { return p.ofPlan(plan) }))
}

// Sweep is [Printer.Plan] for a sweep.
func (p Printer) Sweep(w io.Writer, sweep *sweepplan.Sweep) error {
	return p.write(w, "Sweep", sweep != nil, p.summaryFormats(commentRoom, func() *summary { return p.ofSweep(sweep) }))
}

// Jobs is [Printer.Plan] for jobs alone, such as those of a rerun.
func (p Printer) Jobs(w io.Writer, jobs jobsplit.Jobs) error {
	return p.write(w, "Jobs", true, p.summaryFormats(commentRoom, func() *summary { return p.ofJobs("To run", "sweepplan rerun", jobs) }))
}

// Verification writes what a run has not measured, and the likely cause. It does
// not write the report's Warnings.
func (p Printer) Verification(w io.Writer, r *verify.Report) error {
	return p.write(w, "Verification", r != nil, formats{
		Text:     func() string { return p.verificationText(r) },
		Markdown: func() string { return p.fitted(commentRoom, p.verificationMarkdown(r)) },
	})
}

// Diff writes the points that differ, config by config.
func (p Printer) Diff(w io.Writer, d *sweepplan.Diff) error {
	return p.write(w, "Diff", d != nil, formats{
		Text: func() string { return p.diffText(d) },
		Markdown: func() string {
			return p.fitted(diffRoom, func(most int) string { return diffMarkdown(d, most) }) + "\n"
		},
	})
}

// Explanations writes a grid of recipes by concurrency for each config, in Text.
func (p Printer) Explanations(w io.Writer, list []sweepplan.Explanation) error {
	return p.write(w, "Explanations", true, formats{Text: func() string { return p.explain(list) }})
}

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

// most returns how long a list may be.
func (p Printer) most(usually int) int {
	if p.Full {
		return unlimited
	}
	return usually
}

const unlimited = math.MaxInt32

func paragraphs(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(s string) bool { return s == "" }), "\n")
}
