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
	return p.SweepWith(sel, mode, SweepOptions{})
}

// SweepOptions cut a sweep down to one row of each recipe. [jobsplit.Splitter]
// describes both, and [Sweep.Omitted] lists what they cut.
type SweepOptions struct {
	TrimConc bool
	Smoke    bool
}

// SweepWith is [Project.Sweep] with options.
func (p *Project) SweepWith(sel matrix.Selection, mode jobsplit.Mode, opts SweepOptions) (*Sweep, error) {
	if !p.opened() {
		return nil, errNotOpened
	}
	trace, err := p.catalog.Trace(sel)
	if err != nil {
		return nil, err
	}
	outcome, err := jobsplit.Splitter{Mode: mode, Policy: p.policy, TrimConc: opts.TrimConc, Smoke: opts.Smoke}.Split(trace.Rows)
	if err != nil {
		return nil, err
	}
	s := &Sweep{Mode: mode, Jobs: outcome.Jobs, Warnings: slices.Concat(p.warnings, trace.Warnings)}
	for _, key := range trace.Skipped {
		config, _ := p.catalog.Config(key)
		for _, b := range config.Skipped() {
			s.Omitted = append(s.Omitted, Omission{Config: key, Cause: Skipped, Scenario: b.Scenario, Evals: !mode.Benchmarks()})
			s.Warnings = append(s.Warnings, skippedScenario(key, b))
		}
	}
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
	for _, skip := range outcome.Skips {
		s.Omitted = omitSkip(s.Omitted, skip)
	}
	return s, nil
}
