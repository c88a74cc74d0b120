package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/internal/problem"
)

// Diff returns the points that differ, config by config.
func Diff(d *sweepplan.Diff) string {
	if len(d.Configs) == 0 {
		return "No point differs.\n"
	}
	var p page
	var added, changed, removed int
	recipes := func(sign, where string, diffs []sweepplan.RecipeDiff) (points int) {
		for _, r := range diffs {
			p.wrap("  "+sign+" ", fmt.Sprintf("%s %s at %s (%s %d)", workload(r.Row), shape(r.Row), problem.Ints(r.Conc), where, r.Pos.Line))
			points += len(r.Conc)
		}
		return points
	}
	for _, c := range d.Configs {
		switch {
		case !c.InBase:
			p.wrap("", c.Config+" (new)")
		case !c.InHead:
			p.wrap("", c.Config+" (deleted)")
		default:
			p.wrap("", c.Config)
		}
		added += recipes("+", "line", c.Added)
		removed += recipes("-", "old line", c.Removed)
		// A new image changes every recipe alike, and is shown once.
		for rest := slices.Clone(c.Changed); len(rest) > 0; {
			fields := rest[0].Fields
			alike := func(r sweepplan.RecipeDiff) bool { return slices.Equal(r.Fields, fields) }
			changed += recipes("~", "line", slices.DeleteFunc(slices.Clone(rest), func(r sweepplan.RecipeDiff) bool { return !alike(r) }))
			for _, f := range fields {
				p.wrap("      ", fmt.Sprintf("%s: %s → %s", f.Name, cmp.Or(f.Old, "absent"), cmp.Or(f.New, "absent")))
			}
			rest = slices.DeleteFunc(rest, alike)
		}
		p.line("")
	}
	p.line("%s added, %s changed and %s removed, in %s.", problem.Count(added, "point"), problem.Number(changed), problem.Number(removed), problem.Count(len(d.Configs), "config"))
	if d.AppendOnly {
		p.line(`The change qualifies as append-only: with "append-only: true" its entry runs`)
		p.line("just the added points.")
		return p.text()
	}
	p.line("The change does not qualify as append-only:")
	const mostObstacles = 5
	for _, o := range d.Obstacles[:min(mostObstacles, len(d.Obstacles))] {
		if o.Line > 0 {
			o.Message += fmt.Sprintf(" (line %d)", o.Line)
		}
		p.wrap("  - ", o.Message)
	}
	if more := len(d.Obstacles) - mostObstacles; more > 0 {
		p.line("  - and %s", problem.Count(more, "more reason"))
	}
	return p.text()
}
