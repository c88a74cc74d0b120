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
// concurrency if every field that the result has agrees with the job. If both have
// a fingerprint, it stands for all fields but those that the dashboard files a
// result by. A job can also leave a receipt beside its results, which then fit no
// other job. The page docs/verify.md in this module gives the formats.
//
// Done means measured, not passed: the jobs themselves judge scores and error rates.
package verify
