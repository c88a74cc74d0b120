// Package jobsplit turns rows into benchmark and eval jobs, under a [Mode]
// that the caller states, and sorts them into the buckets that workflows read.
//
// Whether a row is benchmarked depends on the mode alone. Being selected for an
// eval adds a job and never takes one away, even if every row is selected.
package jobsplit

import (
	"errors"
	"fmt"

	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/matrix"
)

// Split returns the jobs for one batch of rows, in row order. In [Default] mode
// a selected row gives two: its benchmark, then its eval. A row that a suite
// evaluates has its standard eval as an extra, after all the rows. [Splitter] also
// says what was passed over.
//
// It fails on an invalid mode, or a row that [matrix.Row.Validate] refuses. It
// takes the policy as it is, so check one that was built by hand with
// [evalselect.Policy.Validate].
func Split(rows []matrix.Row, mode Mode, policy evalselect.Policy) (Jobs, error) {
	outcome, err := Splitter{Mode: mode, Policy: policy}.Split(rows)
	return outcome.Jobs, err
}

// A Splitter says how rows become jobs.
type Splitter struct {
	Mode   Mode // required
	Policy evalselect.Policy

	// TrimConc keeps one row of each recipe, at its lowest concurrency, and moves
	// the recipe's eval there. Extra evals stay as they are, and under [AllEvals]
	// each suite keeps a row.
	TrimConc bool

	// Smoke benchmarks each recipe at its lowest concurrency. Then come the evals,
	// each alone, the lowest of each recipe and suite. It needs the [Default] mode,
	// and cannot stand with TrimConc.
	Smoke bool
}

// Split is the function [Split], with the reasons.
func (s Splitter) Split(rows []matrix.Row) (Outcome, error) {
	if !s.Mode.valid() {
		return Outcome{}, s.Mode.invalid()
	}
	if s.Smoke && (s.TrimConc || s.Mode != Default) {
		return Outcome{}, errors.New("jobsplit: Smoke needs the Default mode, and cannot stand with TrimConc")
	}
	for i, row := range rows {
		if err := row.Validate(); err != nil {
			return Outcome{}, fmt.Errorf("jobsplit: row %d: %w", i, err)
		}
	}
	d := newDraft(rows, s.Mode, s.Policy)
	if s.Policy.OnePerKey {
		d.claimKeys()
	}
	if s.Smoke {
		d.separate()
	}
	if s.Smoke || s.TrimConc {
		d.trim(s.Smoke || s.Mode == AllEvals)
	}
	return Outcome{d.jobs(s.Mode), d.skips}, nil
}
