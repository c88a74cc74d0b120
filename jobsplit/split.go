// Package jobsplit turns rows into benchmark and eval jobs, under a [Mode]
// that the caller states, and sorts them into the buckets that workflows read.
//
// Whether a row is benchmarked depends on the mode alone. Being selected for an
// eval adds a job and never takes one away, even if every row is selected.
package jobsplit

import (
	"fmt"

	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/matrix"
)

// Split returns the jobs for one batch of rows, in row order. In [Default] mode
// a selected row gives two: its benchmark, then its eval.
//
// It fails on an invalid mode, or a row that [matrix.Row.Validate] refuses.
func Split(rows []matrix.Row, mode Mode, policy evalselect.Policy) (Jobs, error) {
	if !mode.valid() {
		return nil, mode.invalid()
	}
	for i, row := range rows {
		if err := row.Validate(); err != nil {
			return nil, fmt.Errorf("jobsplit: row %d: %w", i, err)
		}
	}
	decisions := decide(rows, mode, policy)
	count := 0
	for _, d := range decisions {
		if mode.Benchmarks() {
			count++
		}
		if d.Reason.Chosen() {
			count++
		}
	}
	jobs := make(Jobs, 0, count)
	for i, row := range rows {
		d := decisions[i]
		job := Job{Mode: mode}
		if d.Reason.Chosen() {
			job.EvalReason, job.EvalConc = d.Reason, d.EvalConc
		}
		route := routeOf(row.Kind)
		if mode.Benchmarks() {
			job.Row, job.Bucket = row.WithConc(row.Conc...), route.benchmarks
			jobs = append(jobs, job)
		}
		if d.Reason.Chosen() {
			job.Row, job.Bucket = row.WithConc(d.Conc...), route.evals
			if row.Kind == matrix.MultiNodeAgentic && row.NameConc == 0 && d.Conc[0] != row.Conc[0] {
				job.Row.NameConc = row.Conc[0]
			}
			jobs = append(jobs, job)
		}
	}
	return jobs, nil
}

// decide returns a decision for each row. A zero one chooses nothing.
func decide(rows []matrix.Row, mode Mode, policy evalselect.Policy) []evalselect.Decision {
	switch mode {
	case NoEvals:
		return make([]evalselect.Decision, len(rows))
	case AllEvals:
		return evalselect.SelectAll(rows, policy)
	}
	decisions := evalselect.Select(rows, policy)
	for i := range rows {
		if mode == Default && rows[i].Kind.Scenario() == matrix.AgenticCoding {
			decisions[i] = evalselect.Decision{}
		}
	}
	return decisions
}
