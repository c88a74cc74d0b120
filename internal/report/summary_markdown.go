package report

import (
	"strings"
)

// mostMarkdown is below GitHub's 65,536 characters in a comment, and so far
// below its 1 MiB in a step summary.
const mostMarkdown = 65_000

// Markdown returns the summary for a step summary or a pull-request comment.
// It shortens its lists only as far as it must to fit one.
func (s *Summary) Markdown() string {
	for most := 1024; ; most /= 2 {
		if text := s.markdown(most); len(text) <= mostMarkdown || most == 1 {
			return text
		}
	}
}

func (s *Summary) markdown(most int) string {
	var p page
	row := func(name string, t tally) { p.line("| %s | %s | %s | %s |", append([]any{name}, t.cells()...)...) }
	table := func(title string, tallies []tally, rest *tally) {
		p.line("\n| %s | Benchmarks | Evals | GPUs |\n|:--|--:|--:|--:|", title)
		for _, t := range tallies {
			row(cell(t.name), t)
		}
		if rest != nil {
			row(rest.name, *rest)
		}
	}

	p.line("## %s\n\n%s", s.verdict(), s.context(code))
	if len(s.buckets) > 0 {
		table("Bucket", s.buckets, nil)
		runners, rest := head(s.runners, most, "runner")
		table("Runner", runners, rest)
	}
	for _, l := range s.departures(most, code) {
		p.line("\n### %s\n\n- %s", l.heading, strings.Join(l.sentences, "\n- "))
	}
	groups, moreGroups := s.headGroups(most)
	for _, g := range groups {
		if g.name != "" {
			p.line("\n### %s\n\n%s", g.name, code(g.description))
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
	return p.text()
}

// code makes text from a file a code span. Unlike backslashes, that also keeps
// GitHub from linking mentions, issue numbers and URLs.
func code(s string) string {
	const longest = 200
	s = strings.TrimSpace(fit(s, longest))
	fence := "`"
	for strings.Contains(s, fence) {
		fence += "`"
	}
	if fence != "`" || s == "" {
		s = " " + s + " "
	}
	return fence + s + fence
}

// cell is [code] inside a table, where a bar would end the cell even so.
func cell(s string) string {
	return strings.NewReplacer(`\|`, `\ \|`, "|", `\|`).Replace(code(s))
}
