package jobsplit

import (
	"cmp"
	"math"
	"slices"

	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/matrix"
)

// A draft is the jobs of a batch while they can still be dropped or cut.
type draft struct {
	lines []line
	skips []Skip
}

// A line is one row as a sweep prints it: a benchmark, an eval, both or neither.
type line struct {
	row         *matrix.Row
	conc        []int
	benchmarked bool
	extra       bool // a second line of its row, for the standard eval
	eval
}

// An eval is a line's eval. The zero value is none.
type eval struct {
	reason evalselect.Reason
	suite  evalselect.Suite
	at     int // the one concurrency of a multi-node eval, or zero for all
}

func (e eval) evaluated() bool { return e.reason != "" }

// evalConcs returns the concurrencies that the line is evaluated at.
func (l line) evalConcs() []int {
	if l.at > 0 {
		return []int{l.at}
	}
	return l.conc
}

func newDraft(rows []matrix.Row, mode Mode, policy evalselect.Policy) *draft {
	d := &draft{lines: make([]line, 0, len(rows))}
	var decisions []evalselect.Decision
	switch mode {
	case NoEvals:
	case AllEvals:
		decisions = evalselect.SelectAll(rows, policy)
	default:
		decisions = evalselect.Select(rows, policy)
	}
	extras := map[int]line{}
	for i := range rows {
		l := line{row: &rows[i], conc: rows[i].Conc, benchmarked: mode.Benchmarks()}
		agentic := l.row.Kind.Scenario() == matrix.AgenticCoding
		if mode == NoEvals || agentic && mode.Benchmarks() && !policy.AgenticByDefault {
			d.lines = append(d.lines, l)
			continue
		}
		standard := d.decided(l, policy.Standard, decisions[i], rows)
		suite, hasSuite := policy.Suites[l.row.ModelPrefix]
		if !agentic || !hasSuite {
			d.lines = append(d.lines, standard)
			continue
		}
		if l.eval = (eval{reason: evalselect.InSuite, suite: suite}); l.row.Kind.IsMultiNode() {
			l.at = slices.Max(l.conc)
		}
		d.lines = append(d.lines, l)
		if mode == AllEvals {
			d.lines = append(d.lines, standard)
		} else if standard.evaluated() {
			standard.benchmarked, standard.extra = false, true
			extras[i] = standard
		}
	}
	d.addExtras(extras, decisions)
	return d
}

// addExtras orders the extras, given by the index of their row, as the Python
// planner does: single-node, multi-node, then fallbacks, each by the first row
// of its group.
func (d *draft) addExtras(extras map[int]line, decisions []evalselect.Decision) {
	first := len(d.lines)
	for i, decision := range decisions {
		if decision.By >= 0 {
			i = decision.By
		}
		if l, ok := extras[i]; ok {
			d.lines = append(d.lines, l)
			delete(extras, i)
		}
	}
	rank := func(l line) int {
		if l.reason == evalselect.Fallback {
			return math.MaxInt
		}
		return int(l.row.Kind)
	}
	slices.SortStableFunc(d.lines[first:], func(a, b line) int { return cmp.Compare(rank(a), rank(b)) })
}

// decided gives l its eval if it was chosen, and records the points that were not.
func (d *draft) decided(l line, suite evalselect.Suite, decision evalselect.Decision, rows []matrix.Row) line {
	skip := Skip{Row: l.row, Conc: slices.Clone(l.conc), Reason: decision.Reason, Suite: suite}
	if decision.Reason.Chosen() {
		l.conc, l.eval = decision.Conc, eval{decision.Reason, suite, decision.EvalConc}
		skip.Reason = evalselect.Outranked
		skip.Conc = slices.DeleteFunc(slices.Clone(l.conc), func(conc int) bool { return l.at == 0 || conc == l.at })
	} else if decision.By >= 0 && decision.Reason != evalselect.BelowFloor {
		skip.By = &rows[decision.By]
	}
	if len(skip.Conc) > 0 {
		d.skips = append(d.skips, skip)
	}
	return l
}

func (d *draft) jobs(mode Mode) Jobs {
	count := 0
	for _, l := range d.lines {
		if l.benchmarked {
			count++
		}
		if l.evaluated() {
			count++
		}
	}
	jobs := make(Jobs, 0, count)
	for _, l := range d.lines {
		if l.benchmarked {
			jobs = append(jobs, l.job(mode, routeOf(l.row.Kind).benchmarks))
		}
		if l.evaluated() {
			jobs = append(jobs, l.job(mode, routeOf(l.row.Kind).evals))
		}
	}
	return jobs
}

func (l line) job(mode Mode, bucket Bucket) Job {
	job := Job{Row: l.row.WithConc(l.conc...), Bucket: bucket, Mode: mode, EvalReason: l.reason, EvalConc: l.at, Suite: l.suite, EvalOnly: !l.benchmarked}
	job.Row.RequirePower = job.Row.RequirePower && l.benchmarked // an eval alone measures no power
	if l.row.Kind == matrix.MultiNodeAgentic && l.row.NameConc == 0 && l.conc[0] != l.row.Conc[0] {
		job.Row.NameConc = l.row.Conc[0]
	}
	return job
}
