package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/internal/inorder"
)

// A grid draws the items of one config against their concurrencies.
type grid struct {
	*page
	explanation *sweepplan.Explanation
	legend      map[string]string // the meaning of each mark that was drawn
	takers      []string          // the other configs whose points are evaluated instead

	labelWidth int
	cellWidth  int
}

// A gridLine is the marks of one item, in the columns of one part of a grid.
type gridLine struct {
	item  *sweepplan.ExplainedItem
	cells []string
}

// drawGrids draws a grid for each workload of a config, and then their legend.
func drawGrids(out *page, x *sweepplan.Explanation) {
	g := grid{page: out, explanation: x, legend: map[string]string{}}
	workloadOf := func(item sweepplan.ExplainedItem) string { return workload(item.Row) }
	for _, items := range inorder.Groups(x.Items, workloadOf) {
		g.draw(workload(items[0].Row), items)
	}
	g.drawLegend()
}

// draw cuts a grid that is too wide into parts, each with the items that it needs.
func (g *grid) draw(title string, items []sweepplan.ExplainedItem) {
	const maxLabelWidth = 44
	var concs []int
	g.labelWidth = width(title)
	for _, item := range items {
		g.labelWidth = max(g.labelWidth, width(shape(item.Row)))
		for _, point := range item.Points {
			concs = append(concs, point.Conc)
		}
	}
	if len(concs) == 0 {
		return
	}
	slices.Sort(concs)
	concs = slices.Compact(concs)
	g.labelWidth = min(g.labelWidth, maxLabelWidth)
	g.cellWidth = max(3, len(strconv.Itoa(slices.Max(concs)))) + 1

	columns := max(1, (screenWidth-len(" line  ")-g.labelWidth)/g.cellWidth)
	for i, lines := range g.parts(items, concs, columns) {
		var header []string
		for _, conc := range concs[i*columns : min(len(concs), (i+1)*columns)] {
			header = append(header, strconv.Itoa(conc))
		}
		g.line("")
		g.row("line", title, header)
		for _, line := range lines {
			g.row(strconv.Itoa(line.item.Pos.Line), shape(line.item.Row), line.cells)
		}
	}
}

// parts returns the lines of each part of a grid, given its sorted concurrencies
// and how many columns fit a part.
func (g *grid) parts(items []sweepplan.ExplainedItem, concs []int, columns int) [][]gridLine {
	parts := make([][]gridLine, (len(concs)+columns-1)/columns)
	for i := range items {
		item := &items[i]
		for _, point := range item.Points {
			column, _ := slices.BinarySearch(concs, point.Conc)
			lines := parts[column/columns]
			if len(lines) == 0 || lines[len(lines)-1].item != item {
				lines = append(lines, gridLine{item: item, cells: make([]string, columns)})
				parts[column/columns] = lines
			}
			lines[len(lines)-1].cells[column%columns] = g.mark(point)
		}
	}
	return parts
}

func (g *grid) row(lineNumber, label string, cells []string) {
	var text strings.Builder
	for _, cell := range cells {
		fmt.Fprintf(&text, "%*s", g.cellWidth, cell)
	}
	g.line("%5s  %s%s", lineNumber, padRight(fit(label, g.labelWidth), g.labelWidth), text.String())
}

// mark returns the cell of a point, and notes its meaning for the legend.
func (g *grid) mark(point sweepplan.ExplainedPoint) string {
	outcome := outcomeOf(g.explanation, point, printable)
	g.legend["B"] = "benchmarked (- if not)"
	g.legend[outcome.mark] = outcome.meaning
	if outcome.mark == ".s" {
		g.takers = append(g.takers, point.TakenBy)
	}
	if point.Benchmarked {
		return "B" + outcome.mark
	}
	return "-" + outcome.mark
}

func (g *grid) drawLegend() {
	g.line("")
	if len(g.legend) == 0 {
		g.line("It has no points.")
	}
	if len(g.takers) > 0 {
		g.legend[".s"] = takenBy(inorder.Distinct(g.takers), printable)
	}
	for _, mark := range outcomeMarks {
		if meaning, drawn := g.legend[mark]; drawn {
			g.wrap(fmt.Sprintf("%5s  ", mark), meaning)
		}
	}
}
