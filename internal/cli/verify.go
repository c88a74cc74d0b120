package cli

import (
	"slices"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/disk"
	"github.com/sweepplan/sweepplan/internal/list"
	"github.com/sweepplan/sweepplan/verify"
)

type verifyOptions struct {
	storedPlan string
}

func verifyCommand() command {
	return command{
		name:     "verify",
		operands: "RESULTS...",
		summary:  "Find the planned points that have no result",
		examples: `sweepplan verify --plan plan.json artifacts
sweepplan verify --plan shards first-attempt second-attempt.zip --strict`,
		flags: (*options).verifyFlags,
		run:   (*invocation).runVerify,
	}
}

func rerunCommand() command {
	return command{
		name:     "rerun",
		operands: "RESULTS...",
		summary:  "List the jobs for the planned points that have no result",
		examples: `sweepplan rerun --plan plan.json artifacts --format github-output`,
		flags:    func(o *options) []flag { return append([]flag{o.storedPlanFlag()}, o.outputFlags()...) },
		run:      (*invocation).runRerun,
	}
}

func (o *options) storedPlanFlag() flag {
	return valueFlag("--plan", "FILE", &o.storedPlan, nonEmpty, "the jobs as they were printed, or a folder of shards (required)")
}

func (o *options) verifyFlags() []flag {
	return []flag{
		o.storedPlanFlag(),
		switchFlag("--strict", &o.strict, "exit 1 on an unexpected result too"),
		o.formatFlag("summary (default on a terminal), json (default elsewhere), markdown", "summary", "json", "markdown"),
		o.fullFlag(),
		o.chdirFlag(),
	}
}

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
	errs := diag.From(err)
	attempts := make([]*verify.Attempt, len(inv.operands))
	for i, path := range inv.operands {
		attempts[i], err = verify.ReadAttempt(w.files, w.name(path))
		errs = append(errs, diag.From(err)...)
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
