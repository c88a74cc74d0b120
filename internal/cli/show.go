package cli

import (
	"runtime/debug"
	"slices"

	"github.com/sweepplan/sweepplan/matrix"
	"github.com/sweepplan/sweepplan/verify"
)

// verifyOptions are those of the commands that read a stored plan: show, verify and rerun.
type verifyOptions struct {
	storedPlan    string
	skipScenarios []string
	filter        verify.Filter
}

func showCommand() command {
	return command{
		name:    "show",
		summary: "Print the jobs of a stored plan, from any planner",
		examples: `sweepplan show --plan plan.json --config-keys 'wren-*' --format lines
./planner | sweepplan show --plan - --format github-output`,
		flags: (*options).storedJobsFlags,
		run:   (*invocation).runShow,
	}
}

// storedPlanFlags say which stored plan to read.
func (o *options) storedPlanFlags() []flag {
	const planHelp = "the jobs as they were printed, a folder of shards, or - for stdin (required)"
	return []flag{
		valueFlag("--plan", "FILE", &o.storedPlan, nonEmpty, planHelp),
		listFlag("--skip-scenarios", "NAME", &o.skipScenarios, nonEmpty, "leave out rows of these scenarios"),
	}
}

// storedJobsFlags are the flags of the commands that print stored jobs.
func (o *options) storedJobsFlags() []flag {
	filters := []flag{
		listFlag("--config-keys", "KEY", &o.filter.ConfigKeys, nonEmpty, "only these configs of a saved plan"),
		listFlag("--runner-type", "LABEL", &o.filter.Runners, nonEmpty, "only these runner labels"),
		switchFlag("--no-evals", &o.filter.NoEvals, "only benchmarks"),
		switchFlag("--evals-only", &o.filter.EvalsOnly, "only evals"),
		o.metadataFlag(),
	}
	return slices.Concat(o.storedPlanFlags(), filters, o.outputFlags())
}

func (inv *invocation) runShow() ([]byte, error) {
	if inv.storedPlan == "" {
		return nil, usagef("show needs --plan FILE, or --plan - to read stdin")
	}
	w, err := inv.openForFilteredJobs()
	if err != nil {
		return nil, err
	}
	stored, err := inv.readStoredPlan(w)
	if err != nil {
		return nil, err
	}
	jobs, warnings, err := inv.filter.Apply(stored.Jobs)
	if err != nil {
		return nil, err
	}
	inv.tell(warnings)
	return inv.printStoredJobs(jobs, stored.Metadata)
}

// openForFilteredJobs checks the flags of show or rerun before any work is done.
func (inv *invocation) openForFilteredJobs() (*workspace, error) {
	if inv.filter.NoEvals && inv.filter.EvalsOnly {
		return nil, usagef("--no-evals and --evals-only cannot be combined, as they leave no job")
	}
	return inv.openForStoredJobs()
}

// readStoredPlan reads the plan that --plan names, and tells its warnings.
func (inv *invocation) readStoredPlan(w *workspace) (verify.Stored, error) {
	inv.keepHeapSmall()
	var options verify.ReadOptions
	for _, name := range inv.skipScenarios {
		options.SkipScenarios = append(options.SkipScenarios, matrix.Scenario(name))
	}
	var stored verify.Stored
	var err error
	if inv.storedPlan == "-" {
		stored, err = options.DecodeJobs(stdinName, inv.Stdin)
	} else {
		stored, err = options.ReadJobs(w.files, w.name(inv.storedPlan))
	}
	inv.tell(stored.Warnings)
	return stored, err
}

// keepHeapSmall makes the collector run early, unless the user has tuned it. Stored
// jobs and results can be large and live to the end, so letting the heap double, as
// Go does by default, would double the command's memory.
func (inv *invocation) keepHeapSmall() {
	const percent = 25
	if setting, _ := inv.LookupEnv("GOGC"); setting == "" {
		debug.SetGCPercent(percent)
	}
}
