package cli

import (
	"slices"

	"github.com/sweepplan/sweepplan/internal/disk"
	"github.com/sweepplan/sweepplan/internal/list"
	"github.com/sweepplan/sweepplan/internal/problem"
	"github.com/sweepplan/sweepplan/verify"
)

func (inv *invocation) runVerify() ([]byte, error) {
	inv.settleFormat()
	w, err := inv.open()
	if err != nil {
		return nil, err
	}
	report, err := inv.verify(w)
	if err != nil {
		return nil, err
	}
	var out []byte
	if inv.format == "json" {
		out, err = marshal(withPaths(report, w.display))
	} else {
		out, err = printed(inv.printer().Verification, report)
	}
	if err == nil && (!report.Complete() || inv.strict && report.Counts.Unexpected > 0) {
		err = errFindings
	}
	return out, err
}

func (inv *invocation) runRerun() ([]byte, error) {
	if inv.format == "json" || inv.format == "" && !inv.StdoutIsTerminal {
		inv.format = "jobs"
	}
	w, err := inv.openForJobs()
	if err != nil {
		return nil, err
	}
	report, err := inv.verify(w)
	if err != nil {
		return nil, err
	}
	jobs, err := report.Rerun()
	if err != nil {
		return nil, err
	}
	return inv.printJobs(nil, jobs, func() ([]byte, error) { return printed(inv.printer().Jobs, jobs) })
}

func (inv *invocation) verify(w *workspace) (*verify.Report, error) {
	if inv.storedPlan == "" || len(inv.operands) == 0 || slices.Contains(inv.operands, "") {
		return nil, usagef("%s needs --plan FILE, and the results of at least one attempt", inv.command.name)
	}
	w.files = disk.Anywhere(w.root)
	jobs, err := verify.ReadJobs(w.files, w.name(inv.storedPlan))
	errs := problem.From(err)
	attempts := make([]*verify.Attempt, len(inv.operands))
	for i, path := range inv.operands {
		attempts[i], err = verify.ReadAttempt(w.files, w.name(path))
		errs = append(errs, problem.From(err)...)
	}
	if err := errs.Err(); err != nil {
		return nil, err
	}
	report, err := verify.Check(jobs, attempts...)
	if err == nil {
		inv.tell(report.Warnings)
	}
	return report, err
}

// withPaths names the files of a report as the user would.
func withPaths(r *verify.Report, display func(string) string) *verify.Report {
	for i, g := range r.Gaps {
		r.Gaps[i].Files = list.Map(g.Files, display)
	}
	for i, u := range r.Unexpected {
		r.Unexpected[i].File = display(u.File)
	}
	for i, d := range r.Warnings {
		r.Warnings[i].File = display(d.File)
	}
	return r
}
