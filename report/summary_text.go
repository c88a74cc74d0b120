package report

import (
	"math"
	"strings"

	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/rule"
)

// How many of each fit one screen.
const (
	screenEntries = 6
	screenConfigs = 12 // over all entries
	screenRunners = 6
	screenReasons = 6
	screenCosts   = 5
)

// A summaryPage writes a summary for a terminal.
type summaryPage struct {
	page
	printer Printer
	cut     bool // a list was cut short
}

func (p Printer) summaryText(s *summary) string {
	out := summaryPage{printer: p}
	quote := func(text string) string { return fit(text, screenWidth-4) }
	out.wrap("", s.context(quote))
	out.writeConfigs(s)
	if len(s.buckets) > 0 {
		out.heading("Buckets")
		out.rows(s.buckets, nil)
		out.heading("Runners")
		out.rows(firstOf(s.runners, p.listLimit(screenRunners), "runner"))
	}
	if s.total.cost.Priced() {
		out.writeCosts("config", "config", s.configs, s.total.cost)
		out.writeCosts("hardware", "GPU type", s.hardware, s.total.cost)
	}
	for _, section := range s.departures(p.listLimit(screenReasons), quote) {
		out.cut = out.section(section) || out.cut
	}
	out.line("\n%s", s.headline())
	if s.total.cost.Priced() {
		out.wrap("", "They take "+s.total.cost.String()+". "+s.costCaveat(english.Quote))
	}
	for _, budget := range s.budgets {
		out.wrap("  - ", budget.sentence(quote))
	}
	if out.cut {
		out.line(cutTextNotice)
	}
	return out.text()
}

func (out *summaryPage) writeConfigs(s *summary) {
	if len(s.configs)+len(s.entries) == 0 {
		return
	}
	out.heading("Configs")
	if len(s.entries) == 0 {
		out.rows(firstOf(s.configs, out.printer.listLimit(screenConfigs), "config"))
		return
	}
	entries, otherEntries := s.firstEntries(out.printer.listLimit(screenEntries))
	configsEach := out.printer.listLimit(max(2, screenConfigs/len(entries)))
	for _, e := range entries {
		out.row(e.name, e.tally)
		if lines := e.entry.Description; len(lines) > 0 {
			out.line("  %s", fit("“"+oneLine(lines[0])+"”", screenWidth-2))
		}
		out.rows(firstOf(e.configs, configsEach, "config"))
	}
	out.rows(nil, otherEntries)
}

func (out *summaryPage) heading(title string) {
	out.line("")
	out.cells(title, "benchmarks", "evals", "GPUs")
}

func (out *summaryPage) rows(tallies []tally, others *tally) {
	for _, t := range tallies {
		out.row("  "+t.name, t)
	}
	if others != nil {
		out.row("  … "+others.name, *others)
		out.cut = true
	}
}

func (out *summaryPage) row(name string, t tally) {
	out.cells(name, english.Number(t.benchmarks), english.Number(t.evals), english.Number(t.gpus))
}

func (out *summaryPage) cells(name, benchmarks, evals, gpus string) {
	const nameWidth = screenWidth - 26
	out.line("%s %10s %6s %7s", padRight(fit(name, nameWidth), nameWidth), benchmarks, evals, gpus)
}

// writeCosts lists GPU-hours, each with a bar that shows its share of the total.
func (out *summaryPage) writeCosts(title, noun string, tallies []tally, total rule.Cost) {
	const (
		barWidth    = 14
		figureWidth = 18
		nameWidth   = screenWidth - barWidth - figureWidth - 2
	)
	row := func(name string, t tally) {
		share := float64(t.cost.GPUSeconds) / float64(max(1, total.GPUSeconds))
		out.line("%s %*s %s", padRight(fit(name, nameWidth), nameWidth), figureWidth, t.hours(), bar(share, barWidth))
	}
	out.line("\nGPU-hours by %s", title)
	listed, others := firstOf(dearestFirst(tallies), out.printer.listLimit(screenCosts), noun)
	for _, t := range listed {
		row("  "+t.name, t)
	}
	if others != nil {
		row("  … "+others.name, *others)
		out.cut = true
	}
}

// bar draws a share from 0 to 1, in eighths of a column. Any share above 0 shows.
func bar(share float64, columns int) string {
	partial := []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}
	eighths := int(math.Ceil(min(share, 1) * float64(8*columns)))
	return strings.Repeat("█", eighths/8) + partial[eighths%8]
}
