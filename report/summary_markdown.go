package report

import (
	"strings"

	"github.com/sweepplan/sweepplan/internal/list"
)

func (s *summary) markdown(most int) string {
	var p page
	var q quoter
	quote := q.upTo(most)
	row := func(name string, t tally) { p.line("| %s | %s | %s | %s |", append([]any{name}, t.cells()...)...) }
	table := func(title string, tallies []tally, rest *tally) {
		p.line("\n| %s | Benchmarks | Evals | GPUs |\n|:--|--:|--:|--:|", title)
		for _, t := range tallies {
			row(cell(quote(t.name)), t)
		}
		if rest != nil {
			row(rest.name, *rest)
			q.cut = true
		}
	}

	p.line("## %s\n\n%s", s.verdict(), s.context(quote))
	if len(s.buckets) > 0 {
		table("Bucket", s.buckets, nil)
		runners, rest := head(s.runners, most, "runner")
		table("Runner", runners, rest)
	}
	for _, l := range s.departures(most, quote) {
		q.section(&p, l)
	}
	groups, moreGroups := s.headGroups(most)
	for _, g := range groups {
		if g.name != "" {
			keys := q.shorten(list.Map(g.entry.ConfigKeys, quote), max(4, most/128), "more pattern")
			lines := q.shorten(list.Map(g.entry.Description, func(line string) string { return quote(oneLine(line)) }), max(1, most/128), "more line")
			p.line("\n### %s%s", strings.Join(keys, ", "), flagsOf(g.entry))
			if len(lines) > 0 {
				p.line("\n%s", strings.Join(lines, "\\\n"))
			}
		}
		if configs, rest := head(g.configs, most, "config"); len(configs) > 0 {
			table("Config", configs, rest)
		}
		if g.name != "" && len(g.configs) > 1 {
			row("**Total**", g.tally)
		}
	}
	if moreGroups != nil {
		table("Entries", nil, moreGroups)
	}
	q.notice(&p, s.command)
	return p.text()
}
