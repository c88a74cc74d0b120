package jobsplit

import (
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
	eval
}

// An eval is a line's eval. The zero value is none.
type eval struct {
	reason evalselect.Reason
	at     int // the one concurrency of a multi-node eval, or zero for all
}

func (e eval) evaluated() bool { return e.reason != "" }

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
	for i := range rows {
		l := line{row: &rows[i], conc: rows[i].Conc, benchmarked: mode.Benchmarks()}
		if mode != NoEvals && (mode != Default || l.row.Kind.Scenario() != matrix.AgenticCoding) {
			l = d.decided(l, decisions[i], rows)
		}
		d.lines = append(d.lines, l)
	}
	return d
}

// decided gives l its eval if it was chosen, and records the points that were not.
func (d *draft) decided(l line, decision evalselect.Decision, rows []matrix.Row) line {
	skip := Skip{Row: l.row, Conc: slices.Clone(l.conc), Reason: decision.Reason}
	if decision.Reason.Chosen() {
		l.conc, l.reason, l.at = decision.Conc, decision.Reason, decision.EvalConc
		skip.Reason = evalselect.Outranked
		skip.Conc = slices.DeleteFunc(slices.Clone(l.conc), func(conc int) bool { return l.at == 0 || conc == l.at })
	} else if decision.By >= 0 {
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
	job := Job{Row: l.row.WithConc(l.conc...), Bucket: bucket, Mode: mode, EvalReason: l.reason, EvalConc: l.at}
	if l.row.Kind == matrix.MultiNodeAgentic && l.row.NameConc == 0 && l.conc[0] != l.row.Conc[0] {
		job.Row.NameConc = l.row.Conc[0]
	}
	return job
}
