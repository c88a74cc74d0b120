package cli

import (
	"io/fs"

	"github.com/sweepplan/sweepplan"
)

func explainCommand() command {
	return command{
		name:     "explain",
		operands: "KEY...",
		summary:  "Show which points of a config run, and why",
		examples: `sweepplan explain heron-fp8-mi355x-sglang
sweepplan explain 'wren-*' --format json`,
		flags: (*options).explainFlags,
		run:   (*invocation).runExplain,
	}
}

func (o *options) explainFlags() []flag {
	return append(o.planFlags(),
		o.bindFlag(),
		o.formatFlag("text (default), json, markdown", "text", "json", "markdown"),
		o.chdirFlag(),
	)
}

func (inv *invocation) runExplain() ([]byte, error) {
	if len(inv.operands) == 0 {
		return nil, usagef("explain needs a config key")
	}
	w, err := inv.open()
	if err != nil {
		return nil, err
	}
	explanations, err := inv.explain(w)
	if err != nil {
		return nil, err
	}
	if inv.format == "json" {
		return marshal(explanations)
	}
	return printed(inv.printer().Explanations, explanations)
}

// explain needs no history, but takes the new entries into account if it can.
func (inv *invocation) explain(w *workspace) ([]sweepplan.Explanation, error) {
	asksForChange := inv.baseRef != "" || inv.headRef != "" || w.overrides.Changelog != ""
	if !asksForChange {
		changelog, err := w.changelogName()
		if err != nil {
			return nil, err
		}
		if _, err := fs.Stat(w.files, changelog); err != nil || inv.hasNoChange(w) {
			return inv.explainProject(w)
		}
	}
	change, err := inv.change(w)
	if err != nil && asksForChange {
		return nil, err
	}
	if err != nil {
		inv.say("new changelog entries are not taken into account: %v", err)
		return inv.explainProject(w)
	}
	if err := inv.attachLauncher(w, change.FromWorkTree); err != nil {
		return nil, err
	}
	return change.Explain(inv.operands, inv.plan)
}

// explainProject explains the configs as a plain entry would run them.
func (inv *invocation) explainProject(w *workspace) ([]sweepplan.Explanation, error) {
	project, err := sweepplan.OpenWith(w.files, w.overrides)
	if err != nil {
		return nil, err
	}
	if err := inv.attachLauncher(w, true); err != nil {
		return nil, err
	}
	return project.Explain(inv.operands, inv.plan)
}
