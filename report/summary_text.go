package report

// What fits one screen.
const (
	mostEntries = 6
	mostConfigs = 12 // over all entries
	mostRunners = 6
	mostReasons = 6
)

func (s *summary) text(printer Printer) string {
	var p page
	row := func(name string, cells ...any) {
		const nameWidth = screenWidth - 26
		p.line("%s %10s %6s %7s", append([]any{padRight(fit(name, nameWidth), nameWidth)}, cells...)...)
	}
	shortened := false
	rows := func(tallies []tally, rest *tally) {
		for _, t := range tallies {
			row("  "+t.name, t.cells()...)
		}
		if rest != nil {
			row("  … "+rest.name, rest.cells()...)
			shortened = true
		}
	}
	heading := func(name string) {
		p.line("")
		row(name, "benchmarks", "evals", "GPUs")
	}

	quote := func(s string) string { return fit(s, screenWidth-4) }
	p.wrap("", s.context(quote))
	groups, moreGroups := s.headGroups(printer.most(mostEntries))
	for i, g := range groups {
		if i == 0 && len(g.configs) > 0 {
			heading("Configs")
		}
		if g.name != "" {
			row(g.name, g.cells()...)
			if lines := g.entry.Description; len(lines) > 0 {
				p.line("  %s", fit("“"+oneLine(lines[0])+"”", screenWidth-2))
			}
		}
		rows(head(g.configs, printer.most(max(2, mostConfigs/len(groups))), "config"))
	}
	rows(nil, moreGroups)
	if len(s.buckets) > 0 {
		heading("Buckets")
		rows(s.buckets, nil)
		heading("Runners")
		rows(head(s.runners, printer.most(mostRunners), "runner"))
	}
	for _, l := range s.departures(printer.most(mostReasons), quote) {
		shortened = p.section(l) || shortened
	}
	p.line("\n%s", s.verdict())
	if shortened {
		p.line(cutTextNotice)
	}
	return p.text()
}
