package cli

import (
	"slices"

	"github.com/sweepplan/sweepplan"
)

type planOptions struct {
	plan               sweepplan.Options // its switches serve sweeps too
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
		switchFlag("--trim-conc", &o.plan.TrimConc, "benchmark each recipe at its lowest concurrency only"),
		switchFlag("--evals-only", &o.plan.EvalsOnly, "no benchmarks"),
		switchFlag("--all-evals", &o.plan.AllEvals, "every eval; benchmarks stay"),
	)...)
}

func (o *options) planCommandFlags() []flag {
	return slices.Concat(o.planFlags(), []flag{
		valueFlag("--fingerprint-command", "TEXT", &o.fingerprintCommand, commandLine, "the launcher's program that gives each benchmark its recipe-fingerprint"),
		switchFlag("--allow-empty", &o.allowEmpty, "plan no jobs, and not fail, if there is no new entry"),
		switchFlag("--metadata", &o.metadata, "add a changelog-metadata line to github-output or shards"),
	}, o.outputFlags())
}

func (inv *invocation) runPlan() ([]byte, error) {
	w, err := inv.openForJobs()
	if err != nil {
		return nil, err
	}
	change, err := inv.change(w)
	if err != nil {
		return nil, err
	}
	if inv.fingerprintCommand != nil {
		inv.plan.Fingerprinter = fingerprintCommand{inv.fingerprintCommand, w.root, inv.Stderr}
	}
	plan, err := change.Plan(inv.plan)
	if err != nil {
		return nil, err
	}
	inv.tell(plan.Warnings)
	return inv.printJobs(plan, plan.Jobs, func() ([]byte, error) { return printed(inv.printer().Plan, plan) })
}
