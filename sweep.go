package sweepplan

import (
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// A Sweep is the jobs for a selection of a project's rows.
type Sweep struct {
	Mode    jobsplit.Mode
	Jobs    jobsplit.Jobs
	Omitted []Omission // what the selection's filters removed
}

// Sweep expands the selection and splits its rows, as one batch.
func (p *Project) Sweep(sel matrix.Selection, mode jobsplit.Mode) (*Sweep, error) {
	rows, filtered, err := p.catalog.Trace(sel)
	if err != nil {
		return nil, err
	}
	s := &Sweep{Mode: mode}
	if s.Jobs, err = jobsplit.Split(rows, mode, p.policy); err != nil {
		return nil, err
	}
	for _, f := range filtered {
		s.Omitted = append(s.Omitted, Omission{Config: f.Config, Cause: Filtered, Filter: f.Filter, Points: f.Points, Evals: !mode.Benchmarks()})
	}
	return s, nil
}

// MarshalJSON writes the array of rows that the full-sweep command prints. A
// row that is both benchmarked and evaluated appears once.
func (s Sweep) MarshalJSON() ([]byte, error) {
	if s.Mode.Benchmarks() {
		return s.Jobs.Benchmarks().MarshalJSON()
	}
	return s.Jobs.MarshalJSON()
}
