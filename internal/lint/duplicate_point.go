package lint

import (
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/internal/pointdiff"
)

// duplicatePoint finds the points that the covered configs have more than once.
func duplicatePoint(in *Input) diag.List {
	// A clash is an item that repeats points, and the item that has them first.
	type clash struct{ item, first diag.Pos }
	var clashes []clash
	repeated := map[clash][]int{}
	firstItem := map[pointdiff.Point]diag.Pos{}
	for _, c := range in.Configs {
		for _, row := range c.Rows {
			for _, p := range pointdiff.PointsOf(&row) {
				first, seen := firstItem[p]
				if !seen {
					firstItem[p] = row.Pos
					continue
				}
				found := clash{item: row.Pos, first: first}
				clashes = append(clashes, found)
				repeated[found] = append(repeated[found], p.Conc)
			}
		}
	}

	var findings diag.List
	for _, c := range inorder.Distinct(clashes) {
		why := "the item at " + c.first.String() + " has the same setup"
		if c.first == c.item {
			why = "this item repeats it"
		}
		message := "concurrency " + english.Ints(inorder.Distinct(repeated[c])) + " would run twice: " + why
		findings = append(findings, warning(c.item, message, "remove one of the two"))
	}
	return findings
}
