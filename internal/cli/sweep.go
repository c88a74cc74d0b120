package cli

import (
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/jobsplit"
)

func (inv *invocation) runFullSweep() ([]byte, error) {
	if inv.minConc != nil && inv.maxConc != nil && *inv.minConc > *inv.maxConc {
		return nil, usagef("--min-conc %d is above --max-conc %d", *inv.minConc, *inv.maxConc)
	}
	s := &inv.selection
	s.MinConc, s.MaxConc, s.MaxTP, s.MaxEP = bound(inv.minConc), bound(inv.maxConc), bound(inv.maxTP), bound(inv.maxEP)
	return inv.sweep()
}

// bound translates a flag, whose 0 drops items, to a selection, whose 0 is no bound.
func bound(n *int) int {
	switch {
	case n == nil:
		return 0
	case *n <= 0:
		return -1
	}
	return *n
}

func (inv *invocation) runTestConfig() ([]byte, error) {
	if inv.selection.Keys == nil {
		return nil, usagef("test-config needs --config-keys")
	}
	inv.selection.MatchLabel = true
	return inv.sweep()
}

func (o *options) mode() (jobsplit.Mode, error) {
	switch {
	case o.smoke && (o.noEvals || o.plan.EvalsOnly || o.plan.AllEvals || o.plan.TrimConc):
		return 0, usagef("--smoke cannot stand with --no-evals, --evals-only, --all-evals or --trim-conc")
	case o.noEvals && (o.plan.EvalsOnly || o.plan.AllEvals):
		return 0, usagef("--no-evals cannot stand with --evals-only or --all-evals")
	case o.noEvals:
		return jobsplit.NoEvals, nil
	case o.plan.AllEvals:
		return jobsplit.AllEvals, nil
	case o.plan.EvalsOnly:
		return jobsplit.EvalsOnly, nil
	}
	return jobsplit.Default, nil
}

func (inv *invocation) sweep() ([]byte, error) {
	mode, err := inv.mode()
	if err != nil {
		return nil, err
	}
	w, err := inv.openForJobs()
	if err != nil {
		return nil, err
	}
	settings, err := sweepplan.ReadSettings(w.files)
	if err != nil {
		return nil, err
	}
	for _, name := range inv.selection.SeqLens {
		if names := settings.Schema.SeqLenNames(); !slices.Contains(names, name) {
			return nil, usagef("--seq-lens: no sequence length is named %q; use one of: %s", name, strings.Join(names, ", "))
		}
	}
	project, err := sweepplan.OpenWith(w.files, w.overrides)
	if err != nil {
		return nil, err
	}
	sweep, err := project.SweepWith(inv.selection, mode, sweepplan.SweepOptions{TrimConc: inv.plan.TrimConc, Smoke: inv.smoke})
	if err != nil {
		return nil, err
	}
	inv.tell(sweep.Warnings)
	return inv.printJobs(sweep, sweep.Jobs, func() ([]byte, error) { return printed(inv.printer().Sweep, sweep) })
}
