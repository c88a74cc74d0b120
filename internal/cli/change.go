package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/canonjson"
	"github.com/sweepplan/sweepplan/internal/gitrepo"
	"github.com/sweepplan/sweepplan/internal/problem"
	"github.com/sweepplan/sweepplan/internal/report"
	"github.com/sweepplan/sweepplan/jobsplit"
)

func (inv *invocation) runPlan() ([]byte, error) {
	w, err := inv.openForJobs()
	if err != nil {
		return nil, err
	}
	change, base, err := inv.change(w)
	if err != nil {
		return nil, err
	}
	plan, err := change.Plan(inv.plan)
	if err != nil {
		return nil, err
	}
	plan.BaseRef, plan.HeadRef = cmp.Or(inv.baseRef, base), inv.headRef
	inv.tell(plan.Warnings)
	return inv.printJobs(plan, plan.Jobs, func(b jobsplit.Buckets) *report.Summary { return report.OfPlan(plan, b) })
}

// hasNoChange reports whether there are no revisions to compare, and the user
// named none.
func (inv *invocation) hasNoChange(w *workspace) bool {
	return inv.baseRef == "" && inv.headRef == "" && gitrepo.Top(w.root) == ""
}

func (inv *invocation) findings(w *workspace) (diag.List, error) {
	if _, err := w.changelogName(); err != nil {
		return problem.From(err), nil // a mistake in the settings file is a finding too
	}
	change := sweepplan.Change{Base: w.files, Head: w.files, Settings: w.overrides}
	if !inv.all || !inv.hasNoChange(w) {
		var err error
		if change, _, err = inv.change(w); err != nil {
			return nil, err
		}
	}
	return change.Check(sweepplan.CheckOptions{Plan: inv.plan, All: inv.all, PRNumber: inv.prNumber}), nil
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
	switch r := inv.diagnostics(inv.StdoutIsTerminal); inv.format {
	case "json":
		for i := range findings {
			findings[i].File = w.display(findings[i].File)
		}
		out, err = marshal(findings)
	case "github":
		r.Path = w.inRepository
		out = []byte(r.GitHub(findings))
	default:
		out = []byte(r.Findings(findings))
	}
	if err == nil && (findings.Has(diag.Error) || inv.strict && findings.Has(diag.Warning)) {
		err = errFindings
	}
	return out, err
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
	return []byte(report.Explain(explanations, w.display)), nil
}

// explain needs no history, but takes the new entries into account if it can.
func (inv *invocation) explain(w *workspace) ([]sweepplan.Explanation, error) {
	changelog, err := w.changelogName()
	if err != nil {
		return nil, err
	}
	named := inv.baseRef != "" || inv.headRef != "" || w.overrides.Changelog != ""
	if _, err := fs.Stat(w.files, changelog); named || err == nil && !inv.hasNoChange(w) {
		change, _, err := inv.change(w)
		if err == nil {
			return change.Explain(inv.operands, inv.plan)
		}
		if named {
			return nil, err
		}
		fmt.Fprintf(inv.Stderr, "sweepplan: new changelog entries are not taken into account: %v\n", err)
	}
	project, err := sweepplan.OpenWith(w.files, w.overrides)
	if err != nil {
		return nil, err
	}
	return project.Explain(inv.operands, inv.plan)
}

// runDiff reads both sides' configs from the very revisions that are named.
func (inv *invocation) runDiff() ([]byte, error) {
	w, err := inv.open()
	if err != nil {
		return nil, err
	}
	c, err := inv.resolveRefs(w)
	if err != nil {
		return nil, err
	}
	if inv.headRef != "" {
		w.files = w.repo.Files(c.head[0])
	}
	diff, err := sweepplan.Change{Base: w.repo.Files(c.base), Head: w.files, Settings: w.overrides}.Diff()
	if err != nil {
		return nil, err
	}
	if inv.format == "json" {
		return marshal(diff)
	}
	return []byte(report.Diff(diff)), nil
}

// marshal writes indented JSON in plain ASCII, which is safe on any terminal.
func marshal(v any) ([]byte, error) {
	text, err := json.Marshal(v)
	if err != nil {
		return nil, err
	}
	value, err := canonjson.Parse(text)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = json.Indent(&out, append(value.Append(nil), '\n'), "", "  ")
	return out.Bytes(), err
}
