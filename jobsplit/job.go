package jobsplit

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/canonjson"
	"github.com/sweepplan/sweepplan/internal/list"
	"github.com/sweepplan/sweepplan/internal/parallel"
	"github.com/sweepplan/sweepplan/matrix"
)

// A Job is one benchmark or one eval of a row. Its Bucket says which.
type Job struct {
	Row    matrix.Row
	Bucket Bucket
	Mode   Mode // that it was split under

	// EvalReason says why the row is evaluated, and is empty if it is not. In
	// [Default] mode it is set on the row's benchmark too.
	EvalReason evalselect.Reason

	// EvalConc is the one concurrency that a multi-node row is evaluated at. It
	// is zero if all are, or none.
	EvalConc int

	// Planned is set on the jobs of a plan. Their JSON spells out three defaults
	// that a sweep's leaves out, and a benchmark's has recipe-fingerprint.
	Planned bool
}

// Points returns the concurrencies that the job measures, each once: those of
// its row, or for an eval that has one just EvalConc.
func (j Job) Points() []int {
	if j.Bucket.IsEval() && j.EvalConc > 0 {
		return []int{j.EvalConc}
	}
	return list.Distinct(j.Row.Conc)
}

// MarshalJSON writes the job's row with its eval fields.
func (j Job) MarshalJSON() ([]byte, error) {
	if !j.Mode.valid() {
		return nil, j.Mode.invalid()
	}
	row := j.Row
	if j.Planned {
		row = row.Explicit()
	}
	b, err := row.MarshalJSON()
	if err != nil {
		return nil, err
	}
	b = bytes.TrimSuffix(b, []byte("}"))
	add := func(present bool, key string, value any) {
		if present {
			b = fmt.Appendf(b, `,"%s":%v`, key, value)
		}
	}
	fixed := row.Kind.Scenario() == matrix.FixedSeqLen
	evalOnly := !j.Mode.Benchmarks()
	allConcs := row.Kind == matrix.MultiNode && j.EvalReason == evalselect.All
	add(fixed || j.Mode != NoEvals, "run-eval", j.EvalReason.Chosen())
	add(evalOnly || j.Planned && fixed, "eval-only", evalOnly)
	add(j.EvalConc > 0, "eval-conc", j.EvalConc)
	add(allConcs || j.Planned && row.Kind == matrix.MultiNode, "eval-all-concs", allConcs)
	if j.Planned && !j.Bucket.IsEval() {
		add(true, "recipe-fingerprint", `"`+j.Row.Fingerprint()+`"`)
	}
	return append(b, '}'), nil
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

// MarshalJSON writes an array, which is [] and not null for no jobs.
func (jobs Jobs) MarshalJSON() ([]byte, error) {
	items, errs := make([][]byte, len(jobs)), make([]error, len(jobs))
	parallel.For(len(jobs), func(i int) { items[i], errs[i] = jobs[i].MarshalJSON() })
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	return canonjson.Join(items), nil
}
