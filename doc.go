// Package sweepplan decides which GPU benchmark jobs and accuracy-eval jobs a
// CI run starts. No job is dropped or added silently: what a filter, an earlier
// entry or trimming leaves out is listed with the reason, and bad input is an error.
//
// A project's configs expand to rows. A setup is a row without its concurrency, and a
// point is a setup at one concurrency. A job benchmarks or evaluates one row.
//
// [Open] reads a [Project] from an [io/fs.FS]. [Project.Sweep] gives the jobs
// for a selection of its configs, and [Project.Plan] those for changelog entries:
//
//	project, err := sweepplan.Open(os.DirFS("."))
//	...
//	entries := []changelog.Entry{{ConfigKeys: []string{"heron-*"}}}
//	plan, err := project.Plan(entries, sweepplan.Options{})
//	...
//	for _, job := range plan.Jobs.In(jobsplit.Single) { ... }
//
// Both results have Warnings, which are to be shown to whoever asked.
//
// A [Change] is a project before and after an edit. It finds the new changelog
// entries itself, and can plan, check, explain, compare, and write an entry.
// [Check] checks a project as it stands. A [Binder] among the options lets the
// project's launcher add what only it knows about a row.
//
// Each stage is also a package of its own: [matrix] expands configs to rows,
// [evalselect] chooses the rows to evaluate, [jobsplit] makes jobs of them, and
// [changelog] finds new entries. Errors about files hold a [diag.List].
// Beside these, package gitrev finds a Change in git, report prints results for
// people, and verify holds a run's results against its plan.
//
// No package but gitrev reads anything but its arguments, and none changes them.
// A Project is safe for use by several goroutines.
package sweepplan
