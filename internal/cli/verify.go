package cli

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/disk"
	"github.com/sweepplan/sweepplan/internal/project"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/verify"
)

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
		examples: `sweepplan rerun --plan plan.json artifacts --format github-output
sweepplan rerun --plan plan.json artifacts --runner-type mi355x b200`,
		flags: (*options).storedJobsFlags,
		run:   (*invocation).runRerun,
	}
}

func (o *options) verifyFlags() []flag {
	const formats = "summary (default on a terminal), json (default elsewhere), markdown"
	return append(o.storedPlanFlags(),
		switchFlag("--strict", &o.strict, "exit 1 on an unexpected result too"),
		o.formatFlag(formats, "summary", "json", "markdown"),
		o.fullFlag(),
		o.chdirFlag(),
	)
}

func (inv *invocation) runVerify() ([]byte, error) {
	inv.settleFormat()
	w, err := inv.open()
	if err != nil {
		return nil, err
	}
	_, report, err := inv.checkRun(w)
	if err != nil {
		return nil, err
	}
	var findings error
	if !report.Complete() || inv.strict && report.Counts.Unexpected > 0 {
		findings = errFindings
	}
	if inv.format != "json" {
		out, err := printed(inv.printer().Verification, report)
		return out, cmp.Or(err, findings)
	}
	if len(report.Jobs) == 0 {
		inv.say("the plan is empty, so it has no point to measure") // The other formats say so themselves.
	}
	// This output can be too large to hold, so it goes to stdout here and not in Main.
	useDisplayPaths(report, w)
	if err := inv.Context.Err(); err != nil {
		return nil, err
	}
	if err := writeReport(inv.Stdout, report); err != nil {
		inv.say("the output is incomplete: %v", err)
		return nil, errFindings
	}
	return nil, findings
}

func (inv *invocation) runRerun() ([]byte, error) {
	w, err := inv.openForFilteredJobs()
	if err != nil {
		return nil, err
	}
	stored, report, err := inv.checkRun(w)
	if err != nil {
		return nil, err
	}
	jobs, warnings, err := report.RerunWith(inv.filter)
	if err != nil {
		return nil, err
	}
	inv.tell(warnings)
	return inv.printStoredJobs(jobs, stored.Metadata)
}

// checkRun holds the attempts that the operands name against the stored plan.
func (inv *invocation) checkRun(w *workspace) (verify.Stored, *verify.Report, error) {
	if inv.storedPlan == "" || len(inv.operands) == 0 || slices.Contains(inv.operands, "") {
		return verify.Stored{}, nil, inv.missingArgumentsError()
	}
	stored, err := inv.readStoredPlan(w)
	errs := diag.From(err)
	if err := inv.refuseResultsInList(w, stored.Jobs); err != nil {
		return verify.Stored{}, nil, err
	}
	var attempts []*verify.Attempt
	for _, path := range inv.operands {
		attempt, err := readAttempt(w, path)
		errs = append(errs, diag.From(err)...)
		attempts = append(attempts, attempt)
	}
	if err := errs.Err(); err != nil {
		return verify.Stored{}, nil, err
	}
	report, err := verify.Check(stored.Jobs, attempts...)
	if err != nil {
		return verify.Stored{}, nil, err
	}
	inv.tell(report.Warnings)
	report.Warnings = slices.Concat(stored.Warnings, report.Warnings).Sorted()
	return stored, report, nil
}

// readAttempt reads the results at a path that the user typed. Like any such path, it
// may not leave the repository through a link that git tracks.
func readAttempt(w *workspace, typed string) (*verify.Attempt, error) {
	name := w.name(typed)
	if _, err := fs.Stat(w.files, name); errors.Is(err, project.ErrOutside) {
		return nil, project.Unreadable(name, err)
	}
	return verify.ReadAttempt(resultFiles(w), w.nameOf(typed))
}

// resultFiles returns where results are read from. They are no files of the project,
// and often lie on another disk, so links among them may lead anywhere.
func resultFiles(w *workspace) fs.FS {
	return disk.Anywhere(w.root)
}

// A typedList is the values that one of the list flags was given.
type typedList struct {
	flag   string
	values []string
}

// openLists returns the lists that may have taken results for their values. A list
// runs up to the next flag, and only its first value is sure to be its own.
func (inv *invocation) openLists() []typedList {
	lists := []typedList{
		{flag: "--skip-scenarios", values: inv.skipScenarios},
		{flag: "--config-keys", values: inv.filter.ConfigKeys},
		{flag: "--runner-type", values: inv.filter.Runners},
	}
	return slices.DeleteFunc(lists, func(list typedList) bool { return len(list.values) < 2 })
}

func (list typedList) tookResultsError(value string) error {
	const format = "%s takes every word up to the next flag, so it took %q too; " +
		"give the results before the flag, or after --"
	return usagef(format, list.flag, value)
}

func (inv *invocation) missingArgumentsError() error {
	lists := inv.openLists()
	if inv.storedPlan != "" && len(inv.operands) == 0 && len(lists) == 1 {
		return lists[0].tookResultsError(lists[0].values[len(lists[0].values)-1])
	}
	if inv.storedPlan != "" && len(lists) > 1 {
		return usagef("%s needs results; give them before the flags that take lists, or after --", inv.command.name)
	}
	return usagef("%s needs --plan FILE, and the results of at least one attempt", inv.command.name)
}

// refuseResultsInList returns an error if a list flag took an attempt, whose
// finished jobs would then run again. That is a value which names a file and is no
// runner or config of the plan.
func (inv *invocation) refuseResultsInList(w *workspace, planned jobsplit.Jobs) error {
	for _, list := range inv.openLists() {
		for _, value := range list.values[1:] {
			isOfPlan := func(job jobsplit.Job) bool { return job.Row.Runner == value || job.Row.Config == value }
			_, err := fs.Stat(resultFiles(w), w.nameOf(value))
			if err == nil && !slices.ContainsFunc(planned, isOfPlan) {
				return list.tookResultsError(value)
			}
		}
	}
	return nil
}
