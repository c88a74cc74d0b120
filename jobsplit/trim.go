package jobsplit

import (
	"slices"

	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/list"
	"github.com/sweepplan/sweepplan/matrix"
)

// separate makes every eval a line of its own, after all the benchmarks.
func (d *draft) separate() {
	var benchmarks, evals []line
	for _, l := range d.lines {
		if l.benchmarked {
			benchmarks = append(benchmarks, line{row: l.row, conc: l.conc, benchmarked: true})
		}
		if l.evaluated() {
			evals = append(evals, line{row: l.row, conc: l.evalConcs(), eval: l.eval})
		}
	}
	d.lines = append(benchmarks, evals...)
}

// trim keeps the first line with the lowest concurrency of each recipe. With
// bySuite, a recipe's benchmarks and each of its suites keep one.
func (d *draft) trim(bySuite bool) {
	type group struct {
		recipe    string
		evaluated bool
		suite     evalselect.Suite
	}
	groups, keepers := make([]group, len(d.lines)), map[group]int{}
	lowest := list.Map(d.lines, func(l line) int { return slices.Min(l.conc) })
	for i, l := range d.lines {
		if l.extra {
			continue
		}
		if groups[i].recipe = l.row.Fingerprint(); bySuite {
			groups[i].evaluated, groups[i].suite = l.evaluated(), l.suite
		}
		if k, ok := keepers[groups[i]]; !ok || lowest[i] < lowest[k] {
			keepers[groups[i]] = i
		}
	}
	trimmed := make([]line, len(d.lines))
	for _, k := range keepers {
		trimmed[k] = d.lines[k]
		trimmed[k].conc = []int{lowest[k]}
	}
	for i, l := range d.lines {
		if l.extra {
			trimmed[i] = l
			continue
		}
		k := keepers[groups[i]]
		cut := func(benchmark bool, suite evalselect.Suite, concs []int) {
			concs = slices.Clone(concs)
			if at := slices.Index(concs, lowest[k]); i == k && at >= 0 {
				concs = slices.Delete(concs, at, at+1)
			}
			if len(concs) > 0 {
				d.skips = append(d.skips, Skip{Row: l.row, Conc: concs, Reason: Trimmed, Benchmark: benchmark, Suite: suite, By: d.lines[k].row})
			}
		}
		if l.benchmarked {
			cut(true, evalselect.Suite{}, l.conc)
		}
		if l.evaluated() {
			cut(false, l.suite, l.evalConcs())
			trimmed[k].inherit(l.eval)
		}
	}
	d.lines = trimmed
	d.forgetSkipsOfEvals()
}

// inherit gives a trimmed line its recipe's eval, at the one concurrency it has.
func (l *line) inherit(e eval) {
	if l.evaluated() && (l.at == 0 || l.at == l.conc[0]) {
		return
	}
	if l.eval = e; e.at > 0 {
		l.at = l.conc[0]
	}
	if e.reason != evalselect.InSuite && e.reason != evalselect.All {
		l.reason = evalselect.Lowest
	}
}

// forgetSkipsOfEvals withdraws what was said of points that trimming gave an eval.
func (d *draft) forgetSkipsOfEvals() {
	type subject struct {
		row   *matrix.Row
		suite evalselect.Suite
	}
	evaluatedAt := map[subject]int{}
	for _, l := range d.lines {
		if l.evaluated() {
			evaluatedAt[subject{l.row, l.suite}] = l.evalConcs()[0]
		}
	}
	for i, s := range d.skips {
		if at, ok := evaluatedAt[subject{s.Row, s.Suite}]; ok && !s.Benchmark {
			d.skips[i].Conc = slices.DeleteFunc(s.Conc, func(conc int) bool { return conc == at })
		}
	}
	d.skips = slices.DeleteFunc(d.skips, func(s Skip) bool { return len(s.Conc) == 0 })
}
