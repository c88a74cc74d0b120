package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/list"
	"github.com/sweepplan/sweepplan/internal/problem"
)

// Explain returns a grid of recipes by concurrency for each config. Path names
// a file to the reader.
func Explain(explanations []sweepplan.Explanation, path func(string) string) string {
	var p page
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
		var workloads []string
		for _, item := range x.Items {
			workloads = append(workloads, workload(item.Row))
		}
		for _, name := range list.Distinct(workloads) {
			g.draw(name, slices.DeleteFunc(slices.Clone(x.Items), func(item sweepplan.ExplainedItem) bool { return workload(item.Row) != name }))
		}
		g.drawLegend()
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
	cellWidth := max(3, len(strconv.Itoa(concs[len(concs)-1]))) + 1
	row := func(line, label string, cells []string) {
		for i, c := range cells {
			cells[i] = fmt.Sprintf("%*s", cellWidth, c)
		}
		g.line("%5s  %s%s", line, padRight(fit(label, labelWidth), labelWidth), strings.Join(cells, ""))
	}
	for columns := range slices.Chunk(concs, (screenWidth-7-labelWidth)/cellWidth) {
		g.line("")
		row("line", title, strings.Split(problem.Ints(columns), ", "))
		for _, item := range items {
			cells, used := make([]string, len(columns)), false
			for _, pt := range item.Points {
				if i := slices.Index(columns, pt.Conc); i >= 0 {
					cells[i], used = g.mark(pt), true
				}
			}
			if used {
				row(strconv.Itoa(item.Pos.Line), shape(item.Row), cells)
			}
		}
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
			g.siblings = list.Distinct(append(g.siblings, pt.TakenBy))
			mark, meaning = ".s", "no eval: taken by "+strings.Join(g.siblings, ", ")+", in the same group"
		}
	}
	g.legend[mark] = meaning
	return run + mark
}

func (g *grid) drawLegend() {
	g.line("")
	if len(g.legend) == 0 {
		g.line("It has no points.")
	}
	for _, mark := range []string{"B", "+H", "+M", "+A", ".o", ".s", ".f", ".l", ".p", ".n"} {
		if meaning, ok := g.legend[mark]; ok {
			g.wrap(fmt.Sprintf("%5s  ", mark), meaning)
		}
	}
}
