package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/internal/list"
)

// An edit is recipes of one config that were added, removed, or changed alike.
type edit struct {
	sign, verb string
	recipes    []string
	changes    []fieldChange
}

type fieldChange struct{ name, old, now string }

// editsOf shows once what changes every recipe alike, as a new image does.
func editsOf(c sweepplan.ConfigDiff) []edit {
	describe := func(where string, diffs []sweepplan.RecipeDiff) []string {
		return list.Map(diffs, func(r sweepplan.RecipeDiff) string {
			return fmt.Sprintf("%s %s at %s (%s %d)", workload(r.Row), shape(r.Row), english.Ints(r.Conc), where, r.Pos.Line)
		})
	}
	edits := []edit{{"+", "added", describe("line", c.Added), nil}, {"-", "removed", describe("old line", c.Removed), nil}}
	for _, alike := range inorder.Groups(c.Changed, func(r sweepplan.RecipeDiff) string { return fmt.Sprintf("%q %q", r.Fields, r.EditedFile) }) {
		e := edit{"~", "changed", describe("line", alike), nil}
		for _, f := range alike[0].Fields {
			e.changes = append(e.changes, fieldChange{f.Name, cmp.Or(f.Old, "absent"), cmp.Or(f.New, "absent")})
		}
		if file := alike[0].EditedFile; file != "" {
			e.changes = append(e.changes, fieldChange{name: file})
		}
		edits = append(edits, e)
	}
	return edits
}

func (c fieldChange) sentence(quote func(string) string) string {
	if c.old == "" {
		return "edited: " + quote(c.name)
	}
	return quote(c.name) + ": " + quote(c.old) + " → " + quote(c.now)
}

func fateOf(c sweepplan.ConfigDiff) string {
	switch {
	case !c.InBase:
		return " (new)"
	case !c.InHead:
		return " (deleted)"
	}
	return ""
}

func tallyDiff(d *sweepplan.Diff) string {
	var points [3]int
	for _, c := range d.Configs {
		for i, recipes := range [][]sweepplan.RecipeDiff{c.Added, c.Changed, c.Removed} {
			for _, r := range recipes {
				points[i] += len(r.Conc)
			}
		}
	}
	return fmt.Sprintf("%s added, %s changed and %s removed, in %s.", english.Count(points[0], "point"), english.Number(points[1]), english.Number(points[2]), english.Count(len(d.Configs), "config"))
}

const qualifies = `The change qualifies as append-only: with "append-only: true" its entry runs just the added points.`

func (r Printer) diffText(d *sweepplan.Diff) string {
	if len(d.Configs) == 0 {
		return "No point differs.\n"
	}
	var p page
	for _, c := range d.Configs {
		p.wrap("", c.Config+fateOf(c))
		for _, e := range editsOf(c) {
			for _, recipe := range e.recipes {
				p.wrap("  "+e.sign+" ", recipe)
			}
			for _, change := range e.changes {
				p.wrap("      ", change.sentence(printable))
			}
		}
		p.line("")
	}
	p.line("%s", tallyDiff(d))
	if d.AppendOnly {
		p.wrap("", qualifies)
		return p.text()
	}
	p.line("The change does not qualify as append-only:")
	obstacles, cut := shorten(list.Map(d.Obstacles, func(o diag.Diagnostic) string {
		if o.Line > 0 {
			return fmt.Sprintf("%s (line %d)", o.Message, o.Line)
		}
		return o.Message
	}), r.most(5), "more reason")
	for _, o := range obstacles {
		p.wrap("  - ", o)
	}
	if cut {
		p.line(cutTextNotice)
	}
	return p.text()
}

func diffMarkdown(d *sweepplan.Diff, most int) string {
	if len(d.Configs) == 0 {
		return "## Diff: no point differs.\n"
	}
	var p page
	var q quoter
	quote := q.upTo(most)
	p.line("## Diff: %s\n", tallyDiff(d))
	for _, c := range d.Configs[:min(most, len(d.Configs))] {
		p.line("- %s%s", quote(c.Config), fateOf(c))
		var lines []string
		for _, e := range editsOf(c) {
			for _, recipe := range q.shorten(list.Map(e.recipes, quote), most, "more recipe") {
				lines = append(lines, "  - "+e.verb+" "+recipe)
			}
			for _, change := range e.changes {
				lines = append(lines, "    - "+change.sentence(quote))
			}
		}
		if len(lines)/4 > most {
			lines, q.cut = append(lines[:4*most], "  - and more"), true
		}
		p.line("%s", strings.Join(lines, "\n"))
	}
	if len(d.Configs) > most {
		p.line("- and %s", english.Count(len(d.Configs)-most, "more config"))
		q.cut = true
	}
	if d.AppendOnly {
		p.line("\n%s", qualifies)
	}
	q.notice(&p, "sweepplan diff")
	return p.text()
}
