// Package sweepplan decides which GPU benchmark jobs and accuracy-eval jobs a
// CI run starts. No job is dropped or added silently: what a filter, an earlier
// entry or trimming leaves out is listed with the reason, and bad input is an error.
//
// [Open] reads a [Project] from an [io/fs.FS]. [Project.Sweep] gives the jobs
// for a selection of its configs, and [Project.Plan] those for changelog entries:
//
//	project, err := sweepplan.Open(os.DirFS("."))
//	...
//	plan, err := project.Plan([]changelog.Entry{{ConfigKeys: []string{"heron-*"}}}, sweepplan.Options{})
//	...
//	for _, job := range plan.Jobs.In(jobsplit.Single) { ... }
//
// A [Change] is a project before and after an edit. It finds the new changelog
// entries itself, and can plan, check, explain, compare, and write an entry.
//
// Each stage is also a package of its own: [matrix] expands configs to rows,
// evalselect chooses the rows to evaluate, [jobsplit] makes jobs of them, and
// [changelog] finds new entries. Errors about files hold a [diag.List].
// Beside these, package gitrev finds a Change in git, report prints results for
// people, and verify holds a run's results against its plan.
//
// No package but gitrev reads anything but its arguments, or changes them. A Project is
// safe for use by several goroutines.
package sweepplan
