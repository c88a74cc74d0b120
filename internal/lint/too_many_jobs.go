package lint

import (
	"fmt"
	"slices"

	"github.com/sweepplan/sweepplan/actions"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/jobsplit"
)

func tooManyJobs(in Input) (findings diag.List) {
	if in.Plan == nil || len(in.Entries) == 0 {
		return nil
	}
	// tally returns the sum over the entries, and the entry that adds the most.
	tally := func(count func(jobsplit.Jobs) int) (sum int, largest diag.Pos) {
		counts := make([]int, len(in.Entries))
		for i, e := range in.Entries {
			counts[i] = count(e.Jobs)
			sum += counts[i]
		}
		return sum, in.Entries[slices.Index(counts, slices.Max(counts))].Pos
	}
	const hint = "split the change, or run it with actions.Shards"
	for _, b := range jobsplit.AllBuckets() {
		if n, pos := tally(func(jobs jobsplit.Jobs) int { return len(jobs.In(b)) }); n > actions.MaxJobs {
			findings = append(findings, warning(pos, fmt.Sprintf("%s has %s, and a GitHub matrix holds %d", b, english.Count(n, "job"), actions.MaxJobs), hint))
		}
	}
	if text, err := in.Plan.MarshalJSON(); err == nil && len(text) > actions.MaxOutput {
		_, pos := tally(func(jobs jobsplit.Jobs) int { return len(jobs) })
		findings = append(findings, warning(pos, fmt.Sprintf("the plan is %s characters of JSON, and a GitHub job can output %s", english.Number(len(text)), english.Number(actions.MaxOutput)), hint))
	}
	return findings
}
