package sweepplan

import (
	"slices"

	"github.com/sweepplan/sweepplan/jobsplit"
)

// trim keeps, of each recipe's benchmarks, the first with the lowest concurrency.
func trim(entries []*PlannedEntry) {
	best := map[string]*jobsplit.Job{}
	for _, e := range entries {
		for i := range e.Jobs {
			job := &e.Jobs[i]
			if job.Bucket.IsEval() {
				continue
			}
			recipe := job.Row.Fingerprint()
			if old := best[recipe]; old == nil || slices.Min(job.Row.Conc) < slices.Min(old.Row.Conc) {
				best[recipe] = job
			}
		}
	}
	stays := map[*jobsplit.Job]bool{}
	for _, job := range best {
		stays[job] = true
	}
	for _, e := range entries {
		var kept jobsplit.Jobs
		for i, job := range e.Jobs {
			cut := len(job.Row.Conc)
			switch {
			case job.Bucket.IsEval():
				kept, cut = append(kept, job), 0
			case stays[&e.Jobs[i]]:
				job.Row.Conc = []int{slices.Min(job.Row.Conc)}
				kept, cut = append(kept, job), cut-1
			}
			if cut > 0 {
				e.Omitted = omit(e.Omitted, Omission{Config: job.Row.Config, Cause: Trimmed, Points: cut})
			}
		}
		e.Jobs = kept
	}
}
