package cli

import (
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

type sweepOptions struct {
	selection                      matrix.Selection
	minConc, maxConc, maxTP, maxEP *int
	smoke                          bool
	noEvals                        bool
}

func fullSweepCommand() command {
	return command{
		name:    "full-sweep",
		summary: "List the jobs of every config that passes the filters",
		examples: `sweepplan full-sweep --precision fp4 fp8 --single-node --max-conc 64
sweepplan full-sweep --format shards --out shards`,
		flags: func(o *options) []flag {
			return slices.Concat(o.fullSweepFlags(), []flag{o.bindFlag()}, o.outputFlags())
		},
		run: (*invocation).runFullSweep,
	}
}

func testConfigCommand() command {
	return command{
		name:    "test-config",
		summary: "List the jobs of the named configs",
		examples: `sweepplan test-config --config-keys 'heron-*' --conc 4 64
sweepplan test-config --config-keys wren-fp4-mi355x-vllm --evals-only`,
		flags: func(o *options) []flag {
			return slices.Concat(o.testConfigFlags(), []flag{o.bindFlag()}, o.outputFlags())
		},
		run: (*invocation).runTestConfig,
	}
}

// sweepFlags are those that full-sweep and test-config share.
func (o *options) sweepFlags() []flag {
	var scenarios []string
	for _, scenario := range matrix.Scenarios() {
		scenarios = append(scenarios, string(scenario))
	}
	isScenario := oneOf[matrix.Scenario](scenarios...)
	s := &o.selection
	return slices.Concat(abbreviable(
		listFlag("--scenario-type", "NAME", &s.Scenarios, isScenario, strings.Join(scenarios, ", ")),
		listFlag("--seq-lens", "NAME", &s.SeqLens, anyText, "such as 1k1k, 8k1k; agentic rows stay"),
		valueFlag("--runner-node-filter", "TEXT", &s.NodeFilter, anyText, "run on each node whose name has this text"),
		switchFlag("--no-evals", &o.noEvals, "benchmarks only"),
		switchFlag("--evals-only", &o.plan.EvalsOnly, "the selected evals, and no benchmarks"),
		switchFlag("--all-evals", &o.plan.AllEvals, "every eval, and no benchmarks"),
	), abbreviable(o.fileFlags()...), []flag{
		switchFlag("--trim-conc", &o.plan.TrimConc, "each setup at its lowest concurrency only"),
		switchFlag("--smoke", &o.smoke, "one benchmark of each setup, and one eval of each that has any"),
		o.floorFlag(),
	})
}

func (o *options) fullSweepFlags() []flag {
	s := &o.selection
	return append(abbreviable(
		listFlag("--model-prefix", "TEXT", &s.KeyPrefixes, anyText, "configs whose key starts so"),
		listFlag("--precision", "NAME", &s.Precisions, anyText, "configs of these precisions"),
		listFlag("--framework", "NAME", &s.Frameworks, anyText, "configs of these frameworks"),
		listFlag("--runner-type", "LABEL", &s.Runners, anyText, "configs on these runners"),
		switchFlag("--single-node", &s.SingleNode, "single-node configs"),
		switchFlag("--multi-node", &s.MultiNode, "multi-node configs"),
		valueFlag("--step-size", "N", &s.Step, atLeast(2), "factor within a range (default 2)"),
		valueFlag("--min-conc", "N", &o.minConc, optionalInteger, "least concurrency"),
		valueFlag("--max-conc", "N", &o.maxConc, optionalInteger, "greatest concurrency"),
		valueFlag("--max-tp", "N", &o.maxTP, optionalInteger, "drop single-node fixed items with a higher tp"),
		valueFlag("--max-ep", "N", &o.maxEP, optionalInteger, "lower the ep of single-node fixed items to this"),
	), o.sweepFlags()...)
}

func (o *options) testConfigFlags() []flag {
	return slices.Concat(abbreviable(
		listFlag("--config-keys", "KEY", &o.selection.Keys, anyText, "keys or patterns, in order (required)"),
		listFlag("--conc", "N", &o.selection.Concs, integer, "keep only these concurrencies"),
	), []flag{
		listFlag("--exp-names", "NAME", &o.selection.ExpNames, anyText, "keep only these rows; each must match one"),
	}, o.sweepFlags())
}

func (inv *invocation) runFullSweep() ([]byte, error) {
	if inv.minConc != nil && inv.maxConc != nil && *inv.minConc > *inv.maxConc {
		return nil, usagef("--min-conc %d is above --max-conc %d", *inv.minConc, *inv.maxConc)
	}
	s := &inv.selection
	s.MinConc = bound(inv.minConc)
	s.MaxConc = bound(inv.maxConc)
	s.MaxTP = bound(inv.maxTP)
	s.MaxEP = bound(inv.maxEP)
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
		return 0, usagef("--smoke cannot be combined with --no-evals, --evals-only, --all-evals or --trim-conc")
	case o.noEvals && (o.plan.EvalsOnly || o.plan.AllEvals):
		return 0, usagef("--no-evals cannot be combined with --evals-only or --all-evals")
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
	if err := inv.checkSeqLens(w); err != nil {
		return nil, err
	}
	project, err := sweepplan.OpenWith(w.files, w.overrides)
	if err != nil {
		return nil, err
	}
	if err := inv.attachLauncher(w, true); err != nil {
		return nil, err
	}
	opts := sweepplan.SweepOptions{TrimConc: inv.plan.TrimConc, Smoke: inv.smoke, Binder: inv.plan.Binder}
	sweep, err := project.SweepWith(inv.selection, mode, opts)
	if err != nil {
		return nil, err
	}
	inv.tell(sweep.Warnings)
	sweep.Warnings = withFlagHints(sweep.Warnings) // A report repeats them.
	return inv.printSweep(sweep)
}

// checkSeqLens makes an unknown name in --seq-lens bad usage. The names depend on
// the project's settings, so the flag cannot check them itself.
func (inv *invocation) checkSeqLens(w *workspace) error {
	settings, err := sweepplan.ReadSettings(w.files)
	if err != nil {
		return err
	}
	names := settings.Schema.SeqLenNames()
	for _, name := range inv.selection.SeqLens {
		if !slices.Contains(names, name) {
			return usagef("--seq-lens: no sequence length is named %q; use one of: %s", name, strings.Join(names, ", "))
		}
	}
	return nil
}
