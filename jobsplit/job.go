package jobsplit

import (
	"cmp"
	"slices"

	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/matrix"
)

// A Job is one benchmark or one eval of a row. Its Bucket says which.
type Job struct {
	Row    matrix.Row
	Bucket Bucket

	// Mode is the mode that the job was split under. It is zero if the job was read
	// from JSON.
	Mode Mode

	// EvalReason says why the row is evaluated, and is empty if it is not. In
	// [Default] mode it is set on the row's benchmark too.
	EvalReason evalselect.Reason

	// EvalConc is the one concurrency that a multi-node row is evaluated at. It
	// is zero if all are, or none.
	EvalConc int

	// Suite is what evaluates the row, if the policy labels its evals.
	Suite evalselect.Suite

	// EvalOnly is set on an eval that stands alone. Any other eval is the twin of
	// a benchmark, and the two have the same JSON.
	EvalOnly bool

	// Planned is set on the jobs of a plan. Their JSON spells out defaults that a
	// sweep's leaves out, and a benchmark's has recipe-fingerprint.
	Planned bool

	// Queue is the job's place in a runner's queue. Package priority sets it.
	Queue Queue

	namesConfig bool // The JSON has config-key; see [Jobs.WithConfigKeys].

	// A job that was read from JSON is written again with the fields that it had.
	// The overrides hold what the fields above cannot say about that.
	wasRead   bool
	overrides []override
}

// A Queue holds the priority fields of a job. A zero field is not written.
type Queue struct {
	Priority string // written as priority
	Token    string // written as queue-token
	SkipPR   int    // written as skip-queue-pr
}

// RecipeFingerprint returns the job's key in the results database, as its JSON has
// it. That is the fingerprint of the row's Binding, or for a plan's benchmark else
// that of the row itself.
//
// It is empty for a plan's evals, for a job that was read without one, and for an
// unbound row with an SRTRecipe, whose key only its launcher can work out.
func (j Job) RecipeFingerprint() string { return j.recipeFingerprint() }

func (j *Job) recipeFingerprint() string {
	bound := j.Row.Binding.Fingerprint
	switch {
	case j.wasRead || !j.Planned:
		return bound
	case j.Bucket.IsEval():
		return ""
	case bound == "" && j.Row.SRTRecipe == "":
		return j.Row.Fingerprint()
	}
	return bound
}

// Concurrencies returns the points that the job measures, each once: those of
// its row, or just EvalConc for an eval that has one.
func (j Job) Concurrencies() []int {
	if j.Bucket.IsEval() && j.EvalConc > 0 {
		return []int{j.EvalConc}
	}
	return inorder.Distinct(j.Row.Conc)
}

// Remaining returns the job to start once more. A job of several points keeps only
// those that keep accepts. The result has the same name and fields, except for the
// priority fields, and a canary is an ordinary benchmark again.
func (j Job) Remaining(keep func(conc int) bool) Job {
	j.Row = j.Row.WithConc(j.Row.Conc...)
	if len(j.Concurrencies()) > 1 {
		j.Row.NameConc = cmp.Or(j.Row.NameConc, j.Row.Conc[0])
		j.Row.Conc = slices.DeleteFunc(j.Row.Conc, func(conc int) bool { return !keep(conc) })
	}
	if j.Bucket == Canary {
		j.Bucket = routeOf(j.Row.Kind).benchmarks
	}
	j.Queue = Queue{}
	j.overrides = slices.DeleteFunc(slices.Clone(j.overrides), func(o override) bool {
		return o.name == priorityField || o.name == tokenField || o.name == skipPRField
	})
	return j
}

// Jobs is a list of jobs. Its methods keep the order, and return a new list.
type Jobs []Job

// In returns the jobs of one bucket.
func (jobs Jobs) In(b Bucket) Jobs {
	return jobs.where(func(in Bucket) bool { return in == b })
}

// Benchmarks returns the jobs of all benchmark buckets.
func (jobs Jobs) Benchmarks() Jobs {
	return jobs.where(func(in Bucket) bool { return !in.IsEval() })
}

// Evals returns the jobs of all eval buckets.
func (jobs Jobs) Evals() Jobs { return jobs.where(Bucket.IsEval) }

func (jobs Jobs) where(keep func(Bucket) bool) Jobs {
	// Jobs are large, so counting them first is cheaper than growing the list.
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

// WithConfigKeys returns the jobs in the form in which they are saved for later.
// The JSON of each then names its Row.Config in the field config-key. Reading that
// JSON sets Row.Config again, and gives jobs that are written without the field.
//
// If a row has an extra field called config-key, it keeps that, and the config is
// named in sweepplan-config-key instead.
func (jobs Jobs) WithConfigKeys() Jobs {
	saved := slices.Clone(jobs)
	for i := range saved {
		saved[i].namesConfig = true
	}
	return saved
}

// GPUs returns the sum of the GPUs that each job occupies.
func (jobs Jobs) GPUs() int {
	n := 0
	for i := range jobs {
		n += jobs[i].Row.GPUs()
	}
	return n
}
