package sweepplan

import (
	"fmt"
	"slices"

	"github.com/sweepplan/sweepplan/internal/canonjson"
	"github.com/sweepplan/sweepplan/jobsplit"
)

// MarshalJSON writes the array of rows that the full-sweep command prints. A
// row that is both benchmarked and evaluated appears once.
func (s Sweep) MarshalJSON() ([]byte, error) {
	isTwin := func(job *jobsplit.Job) bool {
		return job.Bucket.IsEval() && !job.EvalOnly && s.Mode != jobsplit.EvalsOnly && s.Mode != jobsplit.AllEvals
	}
	return canonjson.MarshalEach(len(s.Jobs), func(i int) ([]byte, error) {
		if isTwin(&s.Jobs[i]) {
			return nil, nil
		}
		return s.Jobs[i].MarshalJSON()
	})
}

// UnmarshalJSON reads what MarshalJSON or the Python planner writes. A benchmark
// with run-eval gives two jobs again. JSON carries only the Jobs, and of those
// what [jobsplit.Job.UnmarshalJSON] says, so Mode and the other fields are zero.
func (s *Sweep) UnmarshalJSON(data []byte) error {
	var rows jobsplit.Jobs
	if err := rows.UnmarshalJSON(data); err != nil {
		return fmt.Errorf("sweepplan: not the JSON of a sweep: %w", err)
	}
	buckets, jobs := jobsplit.AllBuckets(), make(jobsplit.Jobs, 0, len(rows)+len(rows)/2)
	for _, job := range rows {
		if jobs = append(jobs, job); job.EvalReason.Chosen() && !job.EvalOnly {
			job.Row, job.Bucket = job.Row.WithConc(job.Row.Conc...), buckets[slices.Index(buckets, job.Bucket)+1]
			jobs = append(jobs, job)
		}
	}
	*s = Sweep{Jobs: jobs}
	return nil
}
