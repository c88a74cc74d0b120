package lint

import (
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/inorder"
)

func duplicatePoint(in Input) (findings diag.List) {
	type point struct {
		recipe string
		conc   int
	}
	type clash struct{ item, first diag.Pos }
	firsts, repeated := map[point]diag.Pos{}, map[clash][]int{}
	var clashes []clash
	for _, c := range in.Configs {
		for _, row := range c.Rows {
			recipe := row.Fingerprint()
			for _, conc := range row.Conc {
				if first, ok := firsts[point{recipe, conc}]; ok {
					clashes = append(clashes, clash{row.Pos, first})
					repeated[clash{row.Pos, first}] = append(repeated[clash{row.Pos, first}], conc)
				} else {
					firsts[point{recipe, conc}] = row.Pos
				}
			}
		}
	}
	for _, c := range inorder.Distinct(clashes) {
		where := "the item at " + c.first.String() + " has the same recipe"
		if c.first == c.item {
			where = "this item repeats it"
		}
		findings = append(findings, warning(c.item, "concurrency "+english.Ints(inorder.Distinct(repeated[c]))+" would run twice: "+where, "remove one of the two"))
	}
	return findings
}
