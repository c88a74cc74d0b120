package cli

import (
	"io"
	"slices"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/report"
)

type checkOptions struct {
	all bool
}

func checkCommand() command {
	return command{
		name:    "check",
		summary: "Find what is wrong or looks wrong in a change",
		examples: `sweepplan check
sweepplan check --strict --pr-number 12 --format github`,
		flags: (*options).checkFlags,
		run:   (*invocation).runCheck,
	}
}

func (o *options) checkFlags() []flag {
	return append(o.planFlags(),
		switchFlag("--all", &o.all, "cover every config and old entry too"),
		switchFlag("--strict", &o.strict, "exit 1 on a warning too"),
		valueFlag("--pr-number", "N", &o.prNumber, atLeast(0), "the pull request that new entries must link to"),
		o.formatFlag("text (default), json, markdown, github", "text", "json", "markdown", "github"),
		o.fullFlag(),
		o.stepSummaryFlag(),
		o.bindFlag(),
		o.chdirFlag(),
	)
}

func (inv *invocation) runCheck() ([]byte, error) {
	w, err := inv.open()
	if err != nil {
		return nil, err
	}
	findings, err := inv.findings(w)
	if err != nil {
		return nil, err
	}
	if err := launcherFailure(findings); err != nil {
		return nil, err
	}
	findings = withFlagHints(findings)
	summarize := func(p report.Printer, to io.Writer) error { return p.Findings(to, findings) }
	if err := inv.appendStepSummary(summarize); err != nil {
		return nil, err
	}
	out, err := inv.printFindings(w, findings)
	if err != nil {
		return nil, err
	}
	if findings.Has(diag.Error) || inv.strict && findings.Has(diag.Warning) {
		return out, errFindings
	}
	return out, nil
}

// findings checks the change that the flags describe, or the project as it stands
// where there can be no change.
func (inv *invocation) findings(w *workspace) (diag.List, error) {
	// A head that is named may have other settings than the working tree.
	if _, err := w.changelogName(); err != nil && inv.headRef == "" {
		return diag.From(err), nil // a mistake in the settings file is a finding too
	}
	if inv.all && inv.hasNoChange(w) {
		return inv.checkProject(w)
	}
	change, err := inv.change(w)
	if inv.isBeforeFirstCommit(err) {
		inv.say("there is no commit yet, so the project is checked as it stands")
		return inv.checkProject(w)
	}
	if err != nil {
		return nil, err
	}
	if err := inv.attachLauncher(w, change.FromWorkTree); err != nil {
		return nil, err
	}
	// change.Check would repeat the warnings about the base, which are on stderr already.
	return change.Change.Check(sweepplan.CheckOptions{Plan: inv.plan, All: inv.all, PRNumber: inv.prNumber}), nil
}

func (inv *invocation) checkProject(w *workspace) (diag.List, error) {
	if err := inv.attachLauncher(w, true); err != nil {
		return nil, err
	}
	return sweepplan.CheckWith(w.files, w.overrides, inv.plan.Binder), nil
}

func (inv *invocation) printFindings(w *workspace, findings diag.List) ([]byte, error) {
	if inv.format == "json" {
		findings = slices.Clone(findings)
		for i := range findings {
			findings[i].File = w.display(findings[i].File)
		}
		return marshal(findings)
	}
	return printed(inv.printer().Findings, findings)
}
