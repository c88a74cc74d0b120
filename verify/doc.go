// Package verify holds the results of a run against the jobs that it planned.
//
//	jobs, err := verify.ReadJobs(fsys, "plan.json")
//	...
//	attempt, err := verify.ReadAttempt(fsys, "artifacts")
//	...
//	report, err := verify.Check(jobs, attempt)
//	...
//	again, err := report.Rerun() // none if report.Complete()
//
// A point is a job at one concurrency. A result fits a point of its own kind and
// concurrency if their fingerprints are equal or, where one has none, if every
// field that the result has agrees. docs/verify.md in this module gives the
// format of results.
//
// Done means measured, not passed: scores and error rates are the jobs' own to
// judge. And an eval's result has no image or fingerprint, so one from an older
// run cannot be told from a fresh one.
package verify
