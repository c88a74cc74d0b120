// Package jobsplit turns rows into benchmark and eval jobs, under a [Mode]
// that the caller states, and sorts them into the buckets that workflows read.
//
// Whether a row is benchmarked depends on the mode alone. Being selected for an
// eval adds a job and never takes one away, even if every row is selected.
package jobsplit

import (
	"errors"
	"fmt"
	"slices"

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

	// TrimConc keeps one row of each setup, at its lowest concurrency, and moves
	// the setup's eval there. Extra evals stay as they are, and under [AllEvals]
	// each suite keeps a row.
	TrimConc bool

	// Smoke benchmarks each setup at its lowest concurrency. Then come the evals,
	// each alone, the lowest of each setup and suite. It needs the [Default] mode,
	// and cannot be combined with TrimConc.
	Smoke bool
}

// Split is the function [Split], with the reasons.
func (s Splitter) Split(rows []matrix.Row) (Outcome, error) {
	d, err := newDraft([]Batch{{Rows: rows, Mode: s.Mode}}, s.Policy)
	if err != nil {
		return Outcome{}, err
	}
	switch {
	case s.Smoke && (s.TrimConc || s.Mode != Default):
		return Outcome{}, errors.New("jobsplit: Smoke needs the Default mode, and cannot be combined with TrimConc")
	case s.Smoke:
		d.separateEvals()
		d.trim(bySetupAndSuite)
	case s.TrimConc && s.Mode == AllEvals:
		d.trim(bySetupAndSuite)
	case s.TrimConc:
		d.trim(bySetup)
	}
	return d.outcomes()[0], nil
}

// A Batch is rows that compete with each other for evals.
type Batch struct {
	Rows []matrix.Row
	Mode Mode // required

	// MinPrefillEP drops the selected multi-node evals whose prefill worker has a
	// lower ep. No other eval takes their place.
	MinPrefillEP int
}

// SplitBatches splits the batches of one run, as a plan does, and returns an
// outcome for each. Evals are selected within a batch, but collide across all of
// them. With trimConc, the batches that benchmark keep one row of each setup
// between them, as [Splitter.TrimConc] describes.
func SplitBatches(batches []Batch, policy evalselect.Policy, trimConc bool) ([]Outcome, error) {
	d, err := draftBatches(batches, policy, trimConc)
	if err != nil {
		return nil, err
	}
	return d.outcomes(), nil
}

// ExplainBatches returns the Points of all the outcomes that [SplitBatches] would
// return. It makes no jobs, and so needs about half the memory.
func ExplainBatches(batches []Batch, policy evalselect.Policy, trimConc bool) ([]PointResult, error) {
	d, err := draftBatches(batches, policy, trimConc)
	if err != nil {
		return nil, err
	}
	return slices.Concat(d.completeRecord()...), nil
}

func draftBatches(batches []Batch, policy evalselect.Policy, trimConc bool) (*draft, error) {
	d, err := newDraft(batches, policy)
	if err == nil && trimConc {
		d.trim(benchmarksBySetup)
	}
	return d, err
}

func (b Batch) validate() error {
	if !b.Mode.valid() {
		return b.Mode.invalid()
	}
	for i := range b.Rows {
		if err := b.Rows[i].Validate(); err != nil {
			return fmt.Errorf("jobsplit: row %d: %w", i, err)
		}
	}
	return nil
}
