package jobsplit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/canonjson"
	"github.com/sweepplan/sweepplan/internal/english"
	f "github.com/sweepplan/sweepplan/internal/jsonfield"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/internal/marks"
	"github.com/sweepplan/sweepplan/internal/parallel"
	"github.com/sweepplan/sweepplan/matrix"
)

// markFields is the one description of what a job adds to its row's JSON, in order.
var markFields = sync.OnceValue(func() f.Table[Job] {
	fixed := func(j *Job) bool { return j.Row.Kind.Scenario() == matrix.FixedSeqLen }
	evalOnly := func(j *Job) bool { return j.EvalOnly || j.Mode.valid() && !j.Mode.Benchmarks() }
	allConcs := func(j *Job) bool { return j.Row.Kind == matrix.MultiNode && j.EvalReason == evalselect.All }
	labelled := func(j *Job) bool { return j.Suite != evalselect.Suite{} }
	return f.Table[Job]{
		flag("run-eval", func(j *Job) bool { return j.EvalReason.Chosen() }, func(j *Job) bool { return fixed(j) || j.Mode != NoEvals },
			func(j *Job) { j.EvalReason = cmp.Or(j.EvalReason, evalselect.Unstated) }),
		flag("eval-only", evalOnly, func(j *Job) bool { return j.Planned && fixed(j) },
			func(j *Job) { j.EvalOnly = true }),
		f.Int("eval-conc", func(j *Job) *int { return &j.EvalConc }).If(func(j *Job) bool { return j.EvalConc > 0 }),
		flag("eval-all-concs", allConcs, func(j *Job) bool { return j.Planned && j.Row.Kind == matrix.MultiNode },
			func(j *Job) { j.EvalReason = evalselect.All }),
		f.Text("eval-framework", func(j *Job) *string { return &j.Suite.Framework }).If(labelled),
		f.Text("eval-suite", func(j *Job) *string { return &j.Suite.Name }).If(labelled),
		f.Text("recipe-fingerprint", func(j *Job) *string { return &j.GivenFingerprint }).Or(nil),
		f.Text("priority", func(j *Job) *string { return &j.Queue.Priority }).Or(nil),
		f.Text("queue-token", func(j *Job) *string { return &j.Queue.Token }).Or(nil),
		f.Int("skip-queue-pr", func(j *Job) *int { return &j.Queue.SkipPR }).Or(nil),
	}
})

// flag is a mark that is written if it is true, or else if it is spelt out.
func flag(name string, value, speltOut func(*Job) bool, set func(*Job)) f.Field[Job] {
	return f.Field[Job]{
		Name:  name,
		Write: func(j *Job) canonjson.Value { return canonjson.Bool(value(j)) },
		Read: func(j *Job, v canonjson.Value) bool {
			if v == canonjson.Bool(true) {
				set(j)
			}
			return v == canonjson.Bool(true) || v == canonjson.Bool(false)
		},
	}.If(func(j *Job) bool { return value(j) || j.Mode.valid() && speltOut(j) })
}

// MarshalJSON writes the job's row with its eval fields.
func (j Job) MarshalJSON() ([]byte, error) {
	if !j.Mode.valid() && (j.Mode != 0 || j.stored == nil) {
		return nil, j.Mode.invalid()
	}
	row := j.Row
	row.NodeCount = row.Nodes()
	if j.Planned && j.stored == nil {
		row = row.Explicit()
	}
	text, err := row.MarshalJSON()
	if err != nil {
		return nil, err
	}
	j.GivenFingerprint = j.RecipeFingerprint()
	written := markFields().Write(&j)
	if j.stored != nil {
		original := Job{Row: matrix.Row{Kind: row.Kind}}
		markFields().Read(&original, j.stored, f.Always) // it did not fail then
		written = canonjson.Carry(j.stored, markFields().Write(&original), written)
	}
	for name, value := range row.Binding.Fields {
		written.Add(name, canonjson.Raw(value))
	}
	whole, err := canonjson.Parse(written.Extend(text))
	if err != nil {
		return nil, err
	}
	return whole.Append(nil), nil
}

// UnmarshalJSON reads a job as this module or the Python planner writes it. JSON
// of any other shape is an error, null too. The job keeps its fingerprint, marks
// and unknown fields, and is written again with them, but for what the caller changes.
//
// Besides what a row's does not, JSON does not carry Mode and Planned, which stay
// zero, nor why a row is evaluated. Bucket is that of an eval if the job has
// eval-only, and otherwise that of a benchmark.
func (j *Job) UnmarshalJSON(data []byte) error {
	var job Job
	if err := job.Row.UnmarshalJSON(data); err != nil {
		return err
	}
	o, _ := canonjson.SkimAs[canonjson.Object](string(data))
	_, job.stored = marks.Split(o)
	if _, err := markFields().Read(&job, job.stored, f.Always); err != nil || job.EvalConc < 0 {
		return fmt.Errorf("jobsplit: not the JSON of a job: %w", cmp.Or(err, errors.New(`"eval-conc" is negative`)))
	}
	if job.Bucket = routeOf(job.Row.Kind).benchmarks; job.EvalOnly {
		job.Bucket = routeOf(job.Row.Kind).evals
	}
	*j = job
	return nil
}

// MarshalJSON writes an array, which is [] and not null for no jobs.
func (jobs Jobs) MarshalJSON() ([]byte, error) {
	return canonjson.MarshalEach(len(jobs), func(i int) ([]byte, error) { return jobs[i].MarshalJSON() })
}

// UnmarshalJSON reads an array of jobs, each as [Job.UnmarshalJSON] does.
func (jobs *Jobs) UnmarshalJSON(data []byte) error {
	items, err := canonjson.SkimAs[canonjson.Array](string(data))
	if err != nil {
		return fmt.Errorf("jobsplit: not the JSON of jobs: %w", err)
	}
	if len(items) > 2*limit.Points { // a point can be benchmarked and evaluated
		return fmt.Errorf("jobsplit: the JSON passes the limit of %s jobs", english.Number(2*limit.Points))
	}
	read, errs := make(Jobs, len(items)), make([]error, len(items))
	parallel.For(len(items), func(i int) {
		if err := read[i].UnmarshalJSON([]byte(canonjson.Text(items[i]))); err != nil {
			errs[i] = fmt.Errorf("job %d: %w", i+1, err)
		}
	})
	if err := cmp.Or(errs...); err != nil {
		return err
	}
	*jobs = read
	return nil
}

// UnmarshalJSON replaces b by an object of buckets, in which each job has the
// Bucket that it stands in. JSON with no bucket, or any other key, is an error.
func (b *Buckets) UnmarshalJSON(data []byte) error {
	o, err := canonjson.SkimAs[canonjson.Object](string(data))
	if err != nil || len(o) == 0 {
		return fmt.Errorf("jobsplit: not the JSON of buckets: %w", cmp.Or(err, errors.New("it has none")))
	}
	read := Buckets{}
	for _, m := range o {
		bucket, jobs := Bucket(m.Key), Jobs{}
		if bucket != Canary && !slices.Contains(AllBuckets(), bucket) {
			return fmt.Errorf("jobsplit: not the JSON of buckets: %s is no bucket", english.Quote(m.Key))
		}
		if err := jobs.UnmarshalJSON([]byte(canonjson.Text(m.Value))); err != nil {
			return fmt.Errorf("%s: %w", bucket, err)
		}
		for i := range jobs {
			jobs[i].Bucket = bucket
		}
		read[bucket] = jobs
	}
	*b = read
	return nil
}
