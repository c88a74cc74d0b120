package cli

import (
	"slices"

	"github.com/sweepplan/sweepplan"
)

type planOptions struct {
	plan               sweepplan.Options // Its switches and its Binder serve sweeps too.
	bindCommand        []string
	fingerprintCommand []string
}

func planCommand() command {
	return command{
		name:    "plan",
		summary: "List the jobs that the new changelog entries start",
		examples: `sweepplan plan
sweepplan plan --base-ref origin/main --trim-conc --format jobs
sweepplan plan --canary --priority --format github-output >> "$GITHUB_OUTPUT"`,
		flags: (*options).planCommandFlags,
		run:   (*invocation).runPlan,
	}
}

func (o *options) planFlags() []flag {
	return append(o.changeFlags(), abbreviable(
		switchFlag("--trim-conc", &o.plan.TrimConc, "benchmark each setup at its lowest concurrency only"),
		switchFlag("--evals-only", &o.plan.EvalsOnly, "no benchmarks"),
		switchFlag("--all-evals", &o.plan.AllEvals, "every eval; benchmarks stay"),
	)...)
}

func (o *options) planCommandFlags() []flag {
	return slices.Concat(o.planFlags(), []flag{
		o.bindFlag(),
		o.fingerprintFlag(),
		switchFlag("--allow-empty", &o.allowEmpty, "plan no jobs, and not fail, if there is no new entry"),
		o.metadataFlag(),
	}, o.outputFlags())
}

func (inv *invocation) runPlan() ([]byte, error) {
	if inv.bindCommand != nil && inv.fingerprintCommand != nil {
		return nil, usagef("--bind-command cannot be combined with --fingerprint-command; it gives fingerprints too")
	}
	w, err := inv.openForJobs()
	if err != nil {
		return nil, err
	}
	change, err := inv.change(w)
	if err != nil {
		return nil, err
	}
	if err := inv.attachLauncher(w, change.FromWorkTree); err != nil {
		return nil, err
	}
	plan, err := change.Plan(inv.plan)
	if err != nil {
		return nil, err
	}
	inv.tell(plan.Warnings)
	plan.Warnings = withFlagHints(plan.Warnings) // A report repeats them.
	return inv.printPlan(plan)
}
