package jobsplit

import (
	"slices"

	"github.com/sweepplan/sweepplan/evalselect"
)

// A trimGroup is what lines must agree in for one to stand for them all.
type trimGroup struct {
	setup     string
	evaluated bool
	suite     evalselect.Suite
}

// A grouping returns the group of a line, or false if trimming leaves it as it is.
type grouping func(*line) (trimGroup, bool)

func bySetup(l *line) (trimGroup, bool) {
	return trimGroup{setup: l.row.Fingerprint()}, !l.extra
}

func bySetupAndSuite(l *line) (trimGroup, bool) {
	return trimGroup{setup: l.row.Fingerprint(), evaluated: l.evaluated(), suite: l.eval.suite}, true
}

func benchmarksBySetup(l *line) (trimGroup, bool) {
	if !l.benchmarked {
		return trimGroup{}, false
	}
	return bySetup(l)
}

// separateEvals makes every eval a line of its own, after all the benchmarks.
func (d *draft) separateEvals() {
	var benchmarks, evals []line
	for _, l := range d.lines {
		if l.benchmarked {
			benchmarks = append(benchmarks, line{batch: l.batch, row: l.row, conc: l.conc, benchmarked: true})
		}
		if l.evaluated() {
			evals = append(evals, line{batch: l.batch, row: l.row, conc: l.evalConcs(), eval: l.eval})
		}
	}
	d.lines = append(benchmarks, evals...)
}

// trim keeps of each group the first line with the lowest concurrency, cut to
// that concurrency. If any line of the group is evaluated, the kept one is.
func (d *draft) trim(groupOf grouping) {
	keeperOf := d.findKeepers(groupOf)
	trimmed := make([]line, len(d.lines)) // a zero line gives no job
	for i, l := range d.lines {
		keeper, grouped := keeperOf[i]
		if !grouped {
			trimmed[i] = l
		} else if keeper == i {
			trimmed[i] = l
			trimmed[i].conc = []int{slices.Min(l.conc)}
		}
	}
	for i := range d.lines {
		keeper, grouped := keeperOf[i]
		if !grouped {
			continue
		}
		l := &d.lines[i]
		kept := &trimmed[keeper]
		// The keeper loses all of its points but the one that it is cut to.
		lost := func(concs []int) []int {
			if i == keeper {
				return withoutFirst(concs, kept.conc[0])
			}
			return concs
		}
		if l.benchmarked {
			d.record(l, PointResult{Reason: Trimmed, By: kept.row}, lost(l.conc)...)
		}
		if l.evaluated() {
			result := PointResult{Eval: true, Suite: l.eval.suite, Reason: Trimmed, By: kept.row}
			d.record(l, result, lost(l.evalConcs())...)
			kept.inherit(l.eval)
		}
	}
	d.lines = trimmed
	d.withdrawResultsOfMovedEvals(keeperOf)
}

// findKeepers maps the index of each line that is in a group to the index of the
// line that the group keeps.
func (d *draft) findKeepers(groupOf grouping) map[int]int {
	type candidate struct{ index, conc int }
	groups := map[int]trimGroup{}
	best := map[trimGroup]candidate{}
	for i := range d.lines {
		group, grouped := groupOf(&d.lines[i])
		if !grouped {
			continue
		}
		groups[i] = group
		lowest := slices.Min(d.lines[i].conc)
		earlier, seen := best[group]
		if !seen || lowest < earlier.conc {
			best[group] = candidate{index: i, conc: lowest}
		}
	}
	keeperOf := make(map[int]int, len(groups))
	for i, group := range groups {
		keeperOf[i] = best[group].index
	}
	return keeperOf
}

// withoutFirst returns concs less the first occurrence of conc.
func withoutFirst(concs []int, conc int) []int {
	i := slices.Index(concs, conc)
	if i < 0 {
		return concs
	}
	return slices.Concat(concs[:i], concs[i+1:])
}

// inherit gives a trimmed line the eval of its setup, unless it is already
// evaluated at the one concurrency that it has left.
func (l *line) inherit(e eval) {
	if l.evaluated() && l.evalConcs()[0] == l.conc[0] {
		return
	}
	l.eval = e
	if e.conc > 0 {
		l.eval.conc = l.conc[0]
	}
	if e.reason != evalselect.InSuite && e.reason != evalselect.All {
		l.eval.reason = evalselect.Lowest
	}
}

// withdrawResultsOfMovedEvals removes the record that a point was passed over, if
// trimming has since moved an eval to it.
func (d *draft) withdrawResultsOfMovedEvals(keeperOf map[int]int) {
	evaluated := map[evalPoint]bool{}
	for i := range keeperOf {
		l := &d.lines[i]
		if l.evaluated() {
			evaluated[evalPoint{row: l.row, suite: l.eval.suite, conc: l.conc[0]}] = true
		}
	}
	for batch, points := range d.points {
		d.points[batch] = slices.DeleteFunc(points, func(p PointResult) bool {
			return p.Eval && evaluated[evalPoint{row: p.Row, suite: p.Suite, conc: p.Conc}]
		})
	}
}
