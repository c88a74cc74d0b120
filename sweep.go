package sweepplan

import (
	"slices"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// A Sweep is the jobs for a selection of a project's rows.
type Sweep struct {
	Mode    jobsplit.Mode
	Jobs    jobsplit.Jobs
	Omitted []Omission

	// Adjusted are the effects of filters that made points no config lists, as
	// [matrix.Selection.MaxConc] can.
	Adjusted []matrix.Effect

	// Warnings are to be shown to whoever asked for the sweep.
	Warnings diag.List
}

// Sweep expands the selection and splits its rows, as one batch.
func (p *Project) Sweep(sel matrix.Selection, mode jobsplit.Mode) (*Sweep, error) {
	trace, err := p.catalog.Trace(sel)
	if err != nil {
		return nil, err
	}
	outcome, err := jobsplit.Splitter{Mode: mode, Policy: p.policy}.Split(trace.Rows)
	if err != nil {
		return nil, err
	}
	s := &Sweep{Mode: mode, Jobs: outcome.Jobs, Warnings: slices.Concat(p.warnings, trace.Warnings)}
	for _, e := range trace.Effects {
		if e.Removed > 0 {
			s.Omitted = append(s.Omitted, Omission{Config: e.Config, Cause: Filtered, Filter: e.Filter, Points: e.Removed, Evals: !mode.Benchmarks()})
		}
		if e.Added > 0 {
			s.Adjusted = append(s.Adjusted, e)
		}
	}
	if !mode.Benchmarks() {
		s.Omitted = append(s.Omitted, unselected(outcome, true)...)
	}
	return s, nil
}

// MarshalJSON writes the array of rows that the full-sweep command prints. A
// row that is both benchmarked and evaluated appears once. It cannot be read back
// into a Sweep.
func (s Sweep) MarshalJSON() ([]byte, error) {
	if s.Mode.Benchmarks() {
		return s.Jobs.Benchmarks().MarshalJSON()
	}
	return s.Jobs.MarshalJSON()
}
