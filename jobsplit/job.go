package jobsplit

import (
	"cmp"
	"slices"

	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/canonjson"
	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/internal/marks"
	"github.com/sweepplan/sweepplan/matrix"
)

// A Job is one benchmark or one eval of a row. Its Bucket says which.
type Job struct {
	Row    matrix.Row
	Bucket Bucket
	Mode   Mode // that it was split under; zero if it was read from JSON

	// EvalReason says why the row is evaluated, and is empty if it is not. In
	// [Default] mode it is set on the row's benchmark too.
	EvalReason evalselect.Reason

	// EvalConc is the one concurrency that a multi-node row is evaluated at. It
	// is zero if all are, or none.
	EvalConc int

	// Suite is what evaluates the row, if the policy labels its evals.
	Suite evalselect.Suite

	// EvalOnly is set on an eval that stands alone, and not as the twin of a
	// benchmark with the same JSON.
	EvalOnly bool

	// Planned is set on the jobs of a plan. Their JSON spells out defaults that a
	// sweep's leaves out, and a benchmark's has recipe-fingerprint.
	Planned bool

	// GivenFingerprint comes from a launcher or from JSON; see [Job.RecipeFingerprint].
	GivenFingerprint string

	// Queue is the job's place in a runner's queue. Package priority sets it.
	Queue Queue

	stored canonjson.Object // its marks, if it was read from JSON
}

// A Queue holds the priority fields of a job. Those that are zero are not written.
type Queue struct {
	Priority string // priority
	Token    string // queue-token
	SkipPR   int    // skip-queue-pr
}

// RecipeFingerprint returns the job's key in the results database: the given one,
// or for a planned benchmark that of its row. It is empty for any other job, for
// one that was read without it, and for a row with an SRTRecipe, whose key only
// its launcher can work out.
func (j Job) RecipeFingerprint() string {
	if j.Row.Binding.Fingerprint != "" && !(j.Planned && j.Bucket.IsEval()) {
		return j.Row.Binding.Fingerprint
	}
	if j.GivenFingerprint == "" && j.Planned && j.stored == nil && !j.Bucket.IsEval() && j.Row.SRTRecipe == "" {
		return j.Row.Fingerprint()
	}
	return j.GivenFingerprint
}

// Concurrencies returns the points that the job measures, each once: those of
// its row, or for an eval that has one just EvalConc.
func (j Job) Concurrencies() []int {
	if j.Bucket.IsEval() && j.EvalConc > 0 {
		return []int{j.EvalConc}
	}
	return inorder.Distinct(j.Row.Conc)
}

// Remaining returns the job to be started once more, for those of its points that
// keep accepts. It has the same name and fields, less any that package priority
// added, and a canary is an ordinary benchmark again.
func (j Job) Remaining(keep func(conc int) bool) Job {
	conc := j.Row.Conc
	if j.Row = j.Row.WithConc(conc...); len(j.Concurrencies()) > 1 {
		j.Row.Conc = slices.DeleteFunc(j.Row.Conc, func(conc int) bool { return !keep(conc) })
		j.Row.NameConc = cmp.Or(j.Row.NameConc, conc[0])
	}
	if j.Bucket == Canary {
		j.Bucket = routeOf(j.Row.Kind).benchmarks
	}
	j.Queue = Queue{}
	j.stored = slices.DeleteFunc(slices.Clone(j.stored), func(m canonjson.Member) bool { return slices.Contains(marks.Queue(), m.Key) })
	return j
}

// Jobs is a list of jobs. Its methods keep the order, and return a new list.
type Jobs []Job

// In returns the jobs of one bucket.
func (jobs Jobs) In(b Bucket) Jobs { return jobs.where(func(in Bucket) bool { return in == b }) }

// Benchmarks returns the jobs of all benchmark buckets.
func (jobs Jobs) Benchmarks() Jobs { return jobs.where(func(in Bucket) bool { return !in.IsEval() }) }

// Evals returns the jobs of all eval buckets.
func (jobs Jobs) Evals() Jobs { return jobs.where(Bucket.IsEval) }

func (jobs Jobs) where(keep func(Bucket) bool) Jobs {
	n := 0
	for i := range jobs {
		if keep(jobs[i].Bucket) {
			n++
		}
	}
	kept := make(Jobs, 0, n)
	for i := range jobs {
		if keep(jobs[i].Bucket) {
			kept = append(kept, jobs[i])
		}
	}
	return kept
}

// GPUs returns the sum of the GPUs that each job occupies.
func (jobs Jobs) GPUs() int {
	n := 0
	for i := range jobs {
		n += jobs[i].Row.GPUs()
	}
	return n
}
