package verify

import (
	"errors"
	"slices"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/internal/list"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// A Report is how the results of a run compare with its jobs. It marshals to what
// the verify command prints as JSON.
type Report struct {
	Counts     Counts       `json:"counts"`
	Gaps       []Gap        `json:"gaps"` // in the order of the jobs
	Unexpected []Unexpected `json:"unexpected"`

	// Warnings name the files that could not be read, and were passed over.
	Warnings diag.List `json:"warnings"`

	// Jobs are those that were checked.
	Jobs jobsplit.Jobs `json:"-"`
}

// Counts are the points of each [Status], and the results that fit none.
type Counts struct {
	Done       int `json:"done"`
	Unsure     int `json:"unsure"`
	Failed     int `json:"failed"`
	Missing    int `json:"missing"`
	Unexpected int `json:"unexpected"`
}

// A Status says why a point is not done. Points that one result fits cannot be
// told apart, and stand or fall as a group. A group is done if one attempt has as
// many good results for it as it has points.
type Status string

// The statuses.
const (
	Unsure  Status = "unsure"  // its group has good results, but too few
	Failed  Status = "failed"  // it has results, and none is good
	Missing Status = "missing" // it has none
)

// A Gap is a point that is not done.
type Gap struct {
	Status Status          `json:"status"`
	Bucket jobsplit.Bucket `json:"bucket"`
	Job    int             `json:"job"` // its index in [Report.Jobs]
	Row    matrix.Row      `json:"row"`
	Suite  string          `json:"suite,omitempty"` // of an eval that is not the standard one
	Conc   int             `json:"conc"`

	// Files hold the results of its group, at most ten. Of copies, the first by
	// name is given.
	Files []string `json:"files"`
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

// A Difference is a field in which a result is not what was planned.
type Difference struct {
	Field   string `json:"field"`
	Planned string `json:"planned"`
	Found   string `json:"found"`
}

// Complete reports whether every point is done, as those of an empty plan are. It
// is false for a Report that does not come from [Check], or from the JSON of one.
func (r *Report) Complete() bool { return r != nil && r.Gaps != nil && len(r.Gaps) == 0 }

// Rerun returns each job that has a point not done, in order, as
// [jobsplit.Job.Remaining] gives it for those points. It fails if Jobs lacks one,
// as it does in a report that was read from JSON until the caller sets it.
func (r *Report) Rerun() (jobsplit.Jobs, error) {
	if r == nil || r.Gaps == nil || slices.ContainsFunc(r.Gaps, func(g Gap) bool { return g.Job < 0 || g.Job >= len(r.Jobs) }) {
		return nil, errors.New("verify: the Report lacks the Jobs that were checked")
	}
	jobs := jobsplit.Jobs{}
	for _, gaps := range inorder.Groups(r.Gaps, func(g Gap) int { return g.Job }) {
		undone := list.Set(list.Map(gaps, func(g Gap) int { return g.Conc }))
		jobs = append(jobs, r.Jobs[gaps[0].Job].Remaining(func(conc int) bool { return undone[conc] }))
	}
	return jobs, nil
}
