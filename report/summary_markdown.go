package report

import (
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/internal/english"
)

// A summaryComment writes a summary as Markdown, with at most limit items in a list.
type summaryComment struct {
	page
	quoter
	*summary
	printer Printer
	limit   int
	quote   quoteFunc
}

// summaryMarkdown starts with what needs a decision, which is the cost and the warnings.
func (p Printer) summaryMarkdown(s *summary, limit int) string {
	c := &summaryComment{summary: s, printer: p, limit: limit}
	c.quote = c.upTo(limit)
	c.line("## %s", s.headline())
	c.writeCost()
	if len(s.warnings) > 0 {
		c.line("\n%s", strings.TrimSpace(p.diagnosticsMarkdown(s.warnings, limit, &c.quoter)))
	}
	c.line("\n%s", s.context(c.quote))
	if s.kind == planSummary {
		c.writePlan()
	} else {
		c.writeTotals()
		c.writeDepartures()
		c.table("Config", s.configs, "config")
	}
	c.notice(&c.page, s.kind.command)
	if s.kind == planSummary {
		c.line("") // Markdown that follows a closing tag needs an empty line before it
	}
	return c.text()
}

func (c *summaryComment) writeCost() {
	if !c.total.cost.Priced() {
		return
	}
	c.line("\nThey take **%s**. %s", c.total.cost, c.costCaveat(code))
	var sentences []string
	for _, budget := range c.budgets {
		if budget.isExceeded() {
			sentences = slices.Insert(sentences, 0, "**"+budget.sentence(c.quote)+"**")
		} else {
			sentences = append(sentences, budget.sentence(c.quote))
		}
	}
	if sentences != nil {
		c.line("\n- %s", strings.Join(c.shorten(sentences, c.limit, "more budget"), "\n- "))
	}
}

func (c *summaryComment) writePlan() {
	entries, otherEntries := c.firstEntries(c.limit)
	for _, entry := range entries {
		c.writeEntry(entry)
	}
	if otherEntries != nil {
		c.tableHeader("Entries")
		c.row(otherEntries.name, *otherEntries)
		c.cut = true
	}
	if len(entries) == 0 {
		c.table("Config", c.configs, "config")
	}
	c.writeDepartures()
	if len(c.jobs) > 0 {
		c.fold("Images, concurrencies and evals", c.writePoints)
		c.fold("Totals by bucket and machine", c.writeTotals)
	}
}

func (c *summaryComment) writeEntry(e entrySummary) {
	var keys, lines []string
	for _, key := range e.entry.ConfigKeys {
		keys = append(keys, c.quote(key))
	}
	for _, line := range e.entry.Description {
		lines = append(lines, c.quote(oneLine(line)))
	}
	keys = c.shorten(keys, max(4, c.limit/128), "more pattern")
	c.line("\n### %s", withFlags(strings.Join(keys, ", "), e.entry))
	if len(lines) > 0 {
		lines = c.shorten(lines, max(1, c.limit/128), "more line")
		c.line("\n%s", strings.Join(lines, "\\\n"))
	}
	c.table("Config", e.configs, "config")
	if len(e.configs) > 1 {
		c.row("**Total**", e.tally)
	}
}

func (c *summaryComment) writeTotals() {
	c.table("Bucket", c.buckets, "bucket")
	priced := c.total.cost.Priced()
	if priced {
		c.table("Hardware", c.hardware, "GPU type")
	}
	// A plan's points name their runners, so a table that repeats the last one would add nothing.
	if !priced || c.kind != planSummary || len(c.runners) > len(c.hardware) {
		c.table("Runner", c.runners, "runner")
	}
}

func (c *summaryComment) writeDepartures() {
	for _, section := range c.departures(c.limit, c.quote) {
		c.quoter.section(&c.page, section)
	}
}

// table writes the tallies, those that cost the most first, or nothing if there are none.
func (c *summaryComment) table(title string, tallies []tally, noun string) {
	if len(tallies) == 0 {
		return
	}
	tallies = slices.Clone(tallies)
	slices.SortStableFunc(tallies, byCost)
	c.tableHeader(title)
	listed, others := firstOf(tallies, c.limit, noun)
	for _, t := range listed {
		c.row(cell(c.quote(t.name)), t)
	}
	if others != nil {
		c.row(others.name, *others)
		c.cut = true
	}
}

func (c *summaryComment) tableHeader(title string) {
	if c.total.cost.Priced() {
		c.line("\n| %s | Benchmarks | Evals | GPUs | GPU-hours |\n|:--|--:|--:|--:|--:|", title)
	} else {
		c.line("\n| %s | Benchmarks | Evals | GPUs |\n|:--|--:|--:|--:|", title)
	}
}

func (c *summaryComment) row(name string, t tally) {
	cells := []string{name, english.Number(t.benchmarks), english.Number(t.evals), english.Number(t.gpus)}
	if c.total.cost.Priced() {
		cells = append(cells, t.hours())
	}
	c.tableRow(cells...)
}
