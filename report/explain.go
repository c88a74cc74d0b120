package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/jobsplit"
)

func (r Printer) explain(explanations []sweepplan.Explanation) string {
	var p page
	path := r.path
	for i, x := range explanations {
		if i > 0 {
			p.line("")
		}
		p.wrap("", fmt.Sprintf("%s  (%s:%d)", x.Config, path(x.Pos.File), x.Pos.Line))
		if len(x.Entries) == 0 {
			p.line("No new changelog entry names it. This is what a plain entry would run.")
		}
		for _, pos := range x.Entries {
			p.wrap("", fmt.Sprintf("As planned for the entry at %s:%d.", path(pos.File), pos.Line))
		}
		g := grid{page: &p, floor: x.MinEvalConc, seqLens: x.EvalSeqLens, legend: map[string]string{}}
		var collisions []sweepplan.Collision
		for _, item := range x.Items {
			collisions = append(collisions, item.Collisions...)
		}
		for _, items := range inorder.Groups(x.Items, func(item sweepplan.ExplainedItem) string { return workload(item.Row) }) {
			g.draw(workload(items[0].Row), items)
		}
		g.drawLegend()
		if len(collisions) > 0 {
			p.line("\n%s:", collisionsHeading)
		}
		for _, sentence := range describeCollisions(x.Config, collisions, printable) {
			p.wrap("  - ", sentence)
		}
		for _, s := range x.Skipped {
			p.wrap("", "Its "+english.Quote(string(s))+" is left out, as skip-scenarios lists it.")
		}
	}
	return p.text()
}

type grid struct {
	*page
	floor    int
	seqLens  []string
	legend   map[string]string // by mark
	siblings []string
}

// draw cuts a grid that is too wide into several, each with the items that it needs.
func (g *grid) draw(title string, items []sweepplan.ExplainedItem) {
	const widestLabel = 44
	var concs []int
	labelWidth := min(width(title), widestLabel)
	for _, item := range items {
		labelWidth = max(labelWidth, min(width(shape(item.Row)), widestLabel))
		for _, pt := range item.Points {
			concs = append(concs, pt.Conc)
		}
	}
	slices.Sort(concs)
	concs = slices.Compact(concs)
	if len(concs) == 0 {
		return
	}
	cellWidth := max(3, len(strconv.Itoa(concs[len(concs)-1]))) + 1
	row := func(line, label string, cells []string) {
		for i, c := range cells {
			cells[i] = fmt.Sprintf("%*s", cellWidth, c)
		}
		g.line("%5s  %s%s", line, padRight(fit(label, labelWidth), labelWidth), strings.Join(cells, ""))
	}
	type line struct {
		item  *sweepplan.ExplainedItem
		cells []string
	}
	across := max(1, (screenWidth-7-labelWidth)/cellWidth)
	parts := make([][]line, len(concs)/across+1)
	for i := range items {
		for _, pt := range items[i].Points {
			column, _ := slices.BinarySearch(concs, pt.Conc)
			lines := &parts[column/across]
			if n := len(*lines); n == 0 || (*lines)[n-1].item != &items[i] {
				*lines = append(*lines, line{&items[i], make([]string, across)})
			}
			(*lines)[len(*lines)-1].cells[column%across] = g.mark(pt)
		}
	}
	for columns := range slices.Chunk(concs, across) {
		g.line("")
		row("line", title, strings.Split(english.Ints(columns), ", "))
		for _, l := range parts[0] {
			row(strconv.Itoa(l.item.Pos.Line), shape(l.item.Row), l.cells)
		}
		parts = parts[1:]
	}
}

func (g *grid) mark(pt sweepplan.ExplainedPoint) string {
	run := "-"
	g.legend["B"] = "benchmarked (- if not)"
	if pt.Benchmarked {
		run = "B"
	}
	var mark, meaning string
	switch pt.Reason {
	case evalselect.Highest:
		mark, meaning = "+H", "evaluated: the highest concurrency of its group"
	case evalselect.Median:
		mark, meaning = "+M", "evaluated: the median concurrency of its group"
	case evalselect.All:
		mark, meaning = "+A", "evaluated: the entry asks for all evals"
	case evalselect.Fallback:
		mark, meaning = "+F", fmt.Sprintf("evaluated: the highest of a deployment that stays below the floor of %d", g.floor)
	case evalselect.InSuite:
		mark, meaning = "+S", "evaluated by its model's suite, "+pt.Suite
	case jobsplit.Collided:
		mark, meaning = ".c", "no eval: another has its key in the results database"
	case evalselect.BelowFloor:
		mark, meaning = ".f", fmt.Sprintf("no eval: below the floor of %d", g.floor)
	case evalselect.OtherSeqLen:
		mark, meaning = ".l", "no eval: not "+strings.Join(g.seqLens, " or ")
	case sweepplan.NotRequested:
		mark, meaning = ".n", "no eval: the entry asks for none here"
	case sweepplan.LowPrefillEP:
		mark, meaning = ".p", "no eval: prefill ep is below the entry's eval-min-prefill-ep"
	default:
		mark, meaning = ".o", "no eval: another point of its group is chosen"
		if pt.TakenBy != "" {
			mark, g.siblings = ".s", append(g.siblings, pt.TakenBy)
		}
	}
	if pt.Suite != "" && pt.Reason != evalselect.InSuite {
		mark, meaning = "+X", "evaluated by "+pt.Suite+", and by an extra standard eval too ("+strings.TrimPrefix(meaning, "evaluated: ")+")"
	}
	g.legend[mark] = meaning
	return run + mark
}

func (g *grid) drawLegend() {
	g.line("")
	if len(g.legend) == 0 {
		g.line("It has no points.")
	}
	if len(g.siblings) > 0 {
		g.legend[".s"] = "no eval: taken by " + strings.Join(inorder.Distinct(g.siblings), ", ") + ", in the same group"
	}
	for _, mark := range []string{"B", "+H", "+M", "+A", "+F", "+S", "+X", ".c", ".o", ".s", ".f", ".l", ".p", ".n"} {
		if meaning, ok := g.legend[mark]; ok {
			g.wrap(fmt.Sprintf("%5s  ", mark), meaning)
		}
	}
}
