package planjson

import (
	"github.com/go-json-experiment/json"

	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/jobsplit"
)

// A Counter is a [Collector] that counts jobs without keeping them. Like a
// [jobsplit.Reader], it fails once there are more than [limit.Jobs].
type Counter struct {
	Jobs int
}

// ReadJob counts one job.
func (c *Counter) ReadJob([]byte, jobsplit.Bucket) error { return c.add(1) }

// ReadBenchmark counts one job.
func (c *Counter) ReadBenchmark([]byte) error { return c.add(1) }

// ReadSweepRow counts two jobs for a row that is both benchmarked and evaluated,
// and one for any other.
func (c *Counter) ReadSweepRow(data []byte) error {
	var row struct {
		RunEval  bool `json:"run-eval"`
		EvalOnly bool `json:"eval-only"`
	}
	// A row that cannot be decoded is refused later, when it is read.
	if json.Unmarshal(data, &row) == nil && row.RunEval && !row.EvalOnly {
		return c.add(2)
	}
	return c.add(1)
}

func (c *Counter) add(n int) error {
	c.Jobs += n
	if c.Jobs > limit.Jobs {
		return limit.TooManyJobs()
	}
	return nil
}
