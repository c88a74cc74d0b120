package cli

import (
	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/diag"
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
	var out []byte
	switch p := inv.printer(); inv.format {
	case "json":
		for i := range findings {
			findings[i].File = w.display(findings[i].File)
		}
		out, err = marshal(findings)
	case "github", "markdown":
		p.Path = w.inRepository
		fallthrough
	default:
		out, err = printed(p.Findings, findings)
	}
	if err == nil && (findings.Has(diag.Error) || inv.strict && findings.Has(diag.Warning)) {
		err = errFindings
	}
	return out, err
}

func (inv *invocation) findings(w *workspace) (diag.List, error) {
	if _, err := w.changelogName(); err != nil {
		return diag.From(err), nil // a mistake in the settings file is a finding too
	}
	change := sweepplan.Change{Base: w.files, Head: w.files, Settings: w.overrides}
	if !inv.all || !inv.hasNoChange(w) {
		found, err := inv.change(w)
		if err != nil {
			return nil, err
		}
		change = found.Change
	}
	return reworded(change.Check(sweepplan.CheckOptions{Plan: inv.plan, All: inv.all, PRNumber: inv.prNumber})), nil
}
