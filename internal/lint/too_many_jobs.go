package lint

import (
	"fmt"
	"slices"

	"github.com/sweepplan/sweepplan/actions"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/jobsplit"
)

// tooManyJobs finds the limits of GitHub Actions that the plan exceeds.
func tooManyJobs(in *Input) diag.List {
	if in.Plan == nil || len(in.Entries) == 0 {
		return nil
	}
	const hint = "split the change, or run its jobs in shards"
	var findings diag.List
	for _, bucket := range jobsplit.AllBuckets() {
		jobs, largest := countJobs(in.Entries, func(job *jobsplit.Job) bool { return job.Bucket == bucket })
		if jobs > actions.MaxJobs {
			message := fmt.Sprintf("%s has %s, and a GitHub matrix holds %d",
				bucket, english.Count(jobs, "job"), actions.MaxJobs)
			findings = append(findings, warning(largest, message, hint))
		}
	}
	text, err := in.Plan.MarshalJSON()
	if err == nil && len(text) > actions.MaxOutput {
		_, largest := countJobs(in.Entries, func(*jobsplit.Job) bool { return true })
		message := fmt.Sprintf("the plan is %s characters of JSON, and a GitHub job can output %s",
			english.Number(len(text)), english.Number(actions.MaxOutput))
		findings = append(findings, warning(largest, message, hint))
	}
	return findings
}

// countJobs returns how many jobs count, and the first entry with the most of them.
func countJobs(entries []Entry, counts func(*jobsplit.Job) bool) (total int, largest diag.Pos) {
	shares := make([]int, len(entries))
	for i, e := range entries {
		for j := range e.Jobs {
			if counts(&e.Jobs[j]) {
				shares[i]++
				total++
			}
		}
	}
	return total, entries[slices.Index(shares, slices.Max(shares))].Pos
}
