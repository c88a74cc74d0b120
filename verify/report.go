package verify

import (
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// A Report is how the results of a run compare with its jobs. It marshals to what
// the verify command prints as JSON.
type Report struct {
	Counts Counts `json:"counts"`

	// Gaps are the points that are not done, in the order of the jobs.
	Gaps []Gap `json:"gaps"`

	// Unexpected holds the results that fit no point. It lists at most 10,000 more
	// than there are points, though Counts has them all.
	Unexpected []Unexpected `json:"unexpected"`

	// Uncollected names the meta_env.json files of evals that ran, but whose scores
	// no result holds. It is set only if some eval is missing.
	Uncollected []string `json:"uncollected,omitempty"`

	// Warnings say what was passed over, such as a file that could not be read.
	Warnings diag.List `json:"warnings"`

	// Jobs are those that were checked.
	Jobs jobsplit.Jobs `json:"-"`

	// Points are all the points of the jobs, in order, with what was measured.
	Points []Point `json:"-"`
}

// Complete reports whether every point is done, as those of an empty plan are. It
// is false for a Report that does not come from [Check], or from the JSON of one.
func (r *Report) Complete() bool {
	return r != nil && r.Gaps != nil && len(r.Gaps) == 0
}

// Counts are the points of each [Status], and the results that fit none.
type Counts struct {
	Done       int `json:"done"`
	Unsure     int `json:"unsure"`
	Failed     int `json:"failed"`
	Missing    int `json:"missing"`
	Unexpected int `json:"unexpected"`
}

func (c *Counts) add(status Status) {
	switch status {
	case Done:
		c.Done++
	case Unsure:
		c.Unsure++
	case Failed:
		c.Failed++
	case Missing:
		c.Missing++
	}
}

// A Status says whether a point was measured. Points that one result fits cannot
// be told apart, so they form a group and share a status.
type Status string

// The statuses.
const (
	Done    Status = "done"    // One attempt has a good result for each point of the group.
	Unsure  Status = "unsure"  // It has good results, but too few, or they may be of another image.
	Failed  Status = "failed"  // It has results, and none is good.
	Missing Status = "missing" // It has no result.
)

// A Point is a job at one concurrency, with what was measured for it.
type Point struct {
	Job    *jobsplit.Job // One of [Report.Jobs].
	Conc   int
	Status Status

	// Results are the good results that count. A point that is done has exactly one,
	// from the last attempt that measured it, unless it cannot be told from other
	// points. Those share one list, and which result is whose is not known.
	Results []Result
}

// A Result is what one good benchmark or eval measured.
type Result struct {
	Attempt int    // Its index among the attempts that were checked.
	File    string // Of copies, the first by name.

	Throughput float64            // A benchmark's tput_per_gpu, or 0 if it states none.
	Requests   int                // A benchmark's num_requests_successful, or 0 if it states none.
	Scores     map[string]float64 // An eval's score for each task.
}

// A Gap is a point that is not done.
type Gap struct {
	Status Status          `json:"status"`
	Bucket jobsplit.Bucket `json:"bucket"`

	// Job is the index of its job in [Report.Jobs].
	Job int `json:"job"`

	// Config is the key of the job's config, if the plan has keys.
	Config string `json:"config-key,omitempty"`

	// Row is the job's row, and shares its lists and maps. If the job has more
	// than 64 concurrencies, Row.Conc holds only this gap's.
	Row matrix.Row `json:"row"`

	// Suite is that of an eval that is not the standard one.
	Suite string `json:"suite,omitempty"`
	Conc  int    `json:"conc"`

	// Files hold the results of its group, at most ten. Of copies in one attempt,
	// the first by name is given.
	Files []string `json:"files"`

	// Reasons say, for people, why those results do not make it done.
	Reasons []string `json:"reasons,omitempty"`
}

// A Kind is what a result measures.
type Kind string

// The kinds of result.
const (
	FixedBenchmark   Kind = "fixed-benchmark"
	AgenticBenchmark Kind = "agentic-benchmark"
	Eval             Kind = "eval"
)

// Unexpected is a result that fits no point.
type Unexpected struct {
	Kind Kind   `json:"kind"`
	File string `json:"file"`

	// Fields are those that were compared, as lower-case text by their name in results.
	Fields map[string]string `json:"fields"`

	// Near is the index in [Report.Gaps] of a missing point that the result nearly
	// fits, or -1. Differences are then what keeps it from fitting.
	Near        int          `json:"near"`
	Differences []Difference `json:"differences"`
}

// Mislabelled reports whether the result seems to come from the missing job that
// it is near to, under a wrong label. Running that job again would then not help.
// A result with another image, fingerprint, concurrency or receipt is taken to
// come from another job.
func (u Unexpected) Mislabelled() bool {
	showsOtherJob := func(d Difference) bool {
		return d.Field == imageField || d.Field == fingerprintField || d.Field == concField ||
			strings.HasPrefix(d.Field, receiptFieldPrefix)
	}
	return len(u.Differences) > 0 && !slices.ContainsFunc(u.Differences, showsOtherJob)
}

// A Difference is a field in which a result is not what was planned. A field of
// the result's receipt is named as in "receipt.model".
type Difference struct {
	Field   string `json:"field"`
	Planned string `json:"planned"`
	Found   string `json:"found"`
}
