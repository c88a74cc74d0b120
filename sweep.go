package sweepplan

import (
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
	"github.com/sweepplan/sweepplan/rule"
)

// A Sweep is the jobs for a selection of a project's rows.
type Sweep struct {
	Mode    jobsplit.Mode
	Smoke   bool // it was made with [SweepOptions.Smoke]
	Jobs    jobsplit.Jobs
	Omitted []Omission

	// Adjusted are the effects of filters that made points no config lists, as
	// [matrix.Selection.MaxConc] can.
	Adjusted []matrix.Effect

	// Warnings are to be shown to whoever asked for the sweep: that it has no job,
	// that a filter matches nothing or makes points of its own, and the like.
	Warnings diag.List

	// Minutes are those of the project's settings. They do not reach the JSON.
	Minutes []rule.Minutes
}

// Cost returns the GPU time that the sweep's jobs take, by its Minutes.
func (s *Sweep) Cost() rule.Cost { return rule.CostOf(s.Jobs, s.Minutes) }

// SweepOptions modify a sweep.
type SweepOptions struct {
	// TrimConc and Smoke cut the sweep down to one row of each setup.
	// [jobsplit.Splitter] describes both, and [Sweep.Omitted] lists what they cut.
	TrimConc bool
	Smoke    bool

	// Binder, if not nil, is asked about the rows before evals are selected.
	Binder Binder
}

// Sweep expands the selection and splits its rows, as one batch.
func (p *Project) Sweep(sel matrix.Selection, mode jobsplit.Mode) (*Sweep, error) {
	return p.SweepWith(sel, mode, SweepOptions{})
}

// SweepWith is [Project.Sweep] with options.
func (p *Project) SweepWith(sel matrix.Selection, mode jobsplit.Mode, opts SweepOptions) (*Sweep, error) {
	if !p.opened() {
		return nil, errNotOpened
	}
	trace, err := p.catalog.Trace(sel)
	if err != nil {
		return nil, limit.Cap(diag.From(err))
	}
	if err := bindOrFail(opts.Binder, pointersTo(trace.Rows)); err != nil {
		return nil, err
	}
	splitter := jobsplit.Splitter{Mode: mode, Policy: p.policy, TrimConc: opts.TrimConc, Smoke: opts.Smoke}
	outcome, err := splitter.Split(trace.Rows)
	if err != nil {
		return nil, err
	}

	s := &Sweep{
		Mode:     mode,
		Smoke:    opts.Smoke,
		Jobs:     outcome.Jobs,
		Warnings: slices.Concat(p.warnings, trace.Warnings),
		Minutes:  slices.Clone(p.settings.Minutes),
	}
	for _, key := range trace.Skipped {
		omitted, warnings := p.skippedScenarios(key, nil, mode)
		s.Omitted = append(s.Omitted, omitted...)
		s.Warnings = append(s.Warnings, warnings...)
	}
	s.addEffects(trace.Effects)
	if !mode.Benchmarks() {
		s.Omitted = append(s.Omitted, unselectedConfigs(outcome.Points, true)...)
	}
	s.Omitted = append(s.Omitted, droppedPoints(outcome.Points)...)
	if opts.Binder == nil {
		s.Warnings = append(s.Warnings, warnIfUnbound([]jobsplit.Batch{{Rows: trace.Rows, Mode: mode}})...)
	}
	if len(s.Jobs) == 0 {
		hint := whyEmpty(trace)
		s.Warnings = append(s.Warnings, diag.NewWarning(diag.Pos{}, diag.NoJobs, "the sweep has no job", hint))
	}
	return s, nil
}

// addEffects lists the points that the selection's filters removed and added.
func (s *Sweep) addEffects(effects []matrix.Effect) {
	for _, effect := range effects {
		if effect.Removed > 0 {
			s.Omitted = append(s.Omitted, Omission{
				Config: effect.Config,
				Cause:  Filtered,
				Filter: effect.Filter,
				Points: effect.Removed,
				Evals:  !s.Mode.Benchmarks(),
			})
		}
		if effect.Added > 0 {
			s.Adjusted = append(s.Adjusted, effect)
		}
	}
}

// whyEmpty returns the hint for a sweep that has no job.
func whyEmpty(trace matrix.Trace) string {
	if len(trace.Rows) > 0 {
		return "none of its rows is selected for an eval; sweepplan explain shows why"
	}
	if len(trace.Effects) == 0 && len(trace.Skipped) > 0 {
		return onlySkippedHint
	}
	if len(trace.Effects) == 0 {
		return "its configs have no rows"
	}
	var filters []string
	for _, effect := range trace.Effects {
		filters = append(filters, effect.Filter)
	}
	return "no row passes these filters: " + strings.Join(inorder.Distinct(filters), ", ")
}
