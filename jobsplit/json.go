package jobsplit

import (
	"cmp"
	"sync"

	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/canonjson"
	f "github.com/sweepplan/sweepplan/internal/jsonfield"
	"github.com/sweepplan/sweepplan/internal/parallel"
	"github.com/sweepplan/sweepplan/matrix"
)

// marks is the one description of what a job adds to its row's JSON, in order.
var marks = sync.OnceValue(func() f.Table[Job] {
	fixed := func(j *Job) bool { return j.Row.Kind.Scenario() == matrix.FixedSeqLen }
	evalOnly := func(j *Job) bool { return j.EvalOnly || !j.Mode.Benchmarks() }
	allConcs := func(j *Job) bool { return j.Row.Kind == matrix.MultiNode && j.EvalReason == evalselect.All }
	labelled := func(j *Job) bool { return j.Suite != evalselect.Suite{} }
	return f.Table[Job]{
		flag("run-eval", func(j *Job) bool { return j.EvalReason.Chosen() }, func(j *Job) bool { return fixed(j) || j.Mode != NoEvals }),
		flag("eval-only", evalOnly, func(j *Job) bool { return j.Planned && fixed(j) }),
		f.Int("eval-conc", func(j *Job) *int { return &j.EvalConc }).If(func(j *Job) bool { return j.EvalConc > 0 }),
		flag("eval-all-concs", allConcs, func(j *Job) bool { return j.Planned && j.Row.Kind == matrix.MultiNode }),
		f.Text("eval-framework", func(j *Job) *string { return &j.Suite.Framework }).If(labelled),
		f.Text("eval-suite", func(j *Job) *string { return &j.Suite.Name }).If(labelled),
		f.Derived("recipe-fingerprint", func(j *Job) canonjson.Value { return canonjson.String(j.RecipeFingerprint()) }).Or(nil),
	}
})

// flag is a mark that is written if it is true, or else if it is spelt out.
func flag(name string, value, speltOut func(*Job) bool) f.Field[Job] {
	return f.Derived(name, func(j *Job) canonjson.Value { return canonjson.Bool(value(j)) }).If(func(j *Job) bool { return value(j) || speltOut(j) })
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
	text, err := row.MarshalJSON()
	if err != nil {
		return nil, err
	}
	return marks().Write(&j).Extend(text), nil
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
