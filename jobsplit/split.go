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
// a selected row gives two: its benchmark, then its eval. [Splitter] also says
// what was passed over.
//
// It fails on an invalid mode, or a row that [matrix.Row.Validate] refuses.
func Split(rows []matrix.Row, mode Mode, policy evalselect.Policy) (Jobs, error) {
	outcome, err := Splitter{Mode: mode, Policy: policy}.Split(rows)
	return outcome.Jobs, err
}

// A Splitter says how rows become jobs.
type Splitter struct {
	Mode   Mode // required
	Policy evalselect.Policy
}

// An Outcome is the jobs for some rows, and the reason for every point that the
// mode could have run and does not.
type Outcome struct {
	Jobs  Jobs
	Skips []Skip
}

// A Skip is some points of one row that get no job of their own. Its rows are
// not copies, so do not change them.
type Skip struct {
	Row    *matrix.Row
	Conc   []int
	Reason evalselect.Reason

	// By is the row whose job stands in their place, if another's does.
	By *matrix.Row
}

// Split is the function [Split], with the reasons.
func (s Splitter) Split(rows []matrix.Row) (Outcome, error) {
	if !s.Mode.valid() {
		return Outcome{}, s.Mode.invalid()
	}
	for i, row := range rows {
		if err := row.Validate(); err != nil {
			return Outcome{}, fmt.Errorf("jobsplit: row %d: %w", i, err)
		}
	}
	d := newDraft(rows, s.Mode, s.Policy)
	return Outcome{d.jobs(s.Mode), d.skips}, nil
}
