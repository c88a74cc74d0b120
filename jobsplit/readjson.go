package jobsplit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/canonjson"
	"github.com/sweepplan/sweepplan/internal/jsonread"
	"github.com/sweepplan/sweepplan/internal/limit"
)

// A Reader collects jobs from the JSON objects of one stored sweep or plan. An
// object alone does not always say whether it is a benchmark or an eval, so the
// caller says where each stood. The zero Reader is ready for use.
//
// A job that was read keeps its fingerprint, its eval fields and its unknown fields.
// It is written again with exactly the fields that it had, except for config-key and
// for what the caller changes. JSON does not carry its Mode, which stays zero, nor
// why its row is evaluated.
type Reader struct {
	// Planned says that the jobs are those of a plan.
	Planned bool

	jobs    Jobs
	isSweep bool // The jobs stood in the array of a sweep.
}

// Grow makes room for n more jobs.
func (r *Reader) Grow(n int) { r.jobs = slices.Grow(r.jobs, n) }

// ReadJob adds a job that stood in the given bucket.
func (r *Reader) ReadJob(data []byte, bucket Bucket) error {
	if !bucket.IsValid() {
		return notABucket(bucket)
	}
	job, err := readJob(data)
	if err != nil {
		return err
	}
	job.Bucket = bucket
	return r.add(job)
}

// ReadBenchmark adds a job that stood among benchmarks of any kind. One that has
// eval-only is an eval all the same.
func (r *Reader) ReadBenchmark(data []byte) error {
	job, err := readJob(data)
	if err != nil {
		return err
	}
	return r.add(job)
}

// ReadSweepRow adds the jobs of one object of a sweep's array. That is a benchmark
// unless it has eval-only, and also an eval if it has run-eval.
func (r *Reader) ReadSweepRow(data []byte) error {
	job, err := readJob(data)
	if err != nil {
		return err
	}
	r.isSweep = true
	if !job.hasTwin() {
		return r.add(job)
	}
	eval := job
	eval.Row = job.Row.WithConc(job.Row.Conc...)
	eval.Bucket = job.Bucket.Evals()
	return r.add(job, eval)
}

func (r *Reader) add(jobs ...Job) error {
	if len(r.jobs)+len(jobs) > limit.Jobs {
		return limit.TooManyJobs()
	}
	r.jobs = append(r.jobs, jobs...)
	return nil
}

// Jobs returns the jobs in the order that they were read, and empties the Reader.
func (r *Reader) Jobs() Jobs {
	jobs := r.jobs
	r.jobs = nil
	if configKeyIsExtra(jobs) {
		for i := range jobs {
			jobs[i].keepConfigKeyAsExtra()
		}
	}
	restoreWorkers(jobs, r.Planned || seemPlanned(jobs, r.isSweep))
	for i := range jobs {
		jobs[i].Planned = r.Planned
	}
	return jobs
}

// hasTwin reports whether the job's JSON stands for both a benchmark and an eval.
func (j *Job) hasTwin() bool { return j.EvalReason.Chosen() && !j.EvalOnly }

// readJob reads one object. The job is an eval if it has eval-only, and otherwise
// a benchmark.
func readJob(data []byte) (Job, error) {
	job := Job{wasRead: true}
	if len(data) > limit.JobSize {
		return Job{}, limit.JobTooLarge()
	}
	if err := job.Row.UnmarshalJSON(data); err != nil {
		return Job{}, err
	}
	stored, err := canonjson.Split(data)
	if err != nil {
		return Job{}, err
	}
	if err := job.readEvalFields(stored); err != nil {
		return Job{}, fmt.Errorf("cannot read the job: %w", err)
	}
	job.readQueue(stored)
	stored = job.takeConfigKey(stored)
	job.overrides = findOverrides(job.fields(make(canonjson.Fields, 0, usualFieldCount)), stored)
	job.Bucket = routeOf(job.Row.Kind).benchmarks
	if job.EvalOnly {
		job.Bucket = job.Bucket.Evals()
	}
	return job, nil
}

func (j *Job) readEvalFields(stored canonjson.Fields) error {
	var runEval, allConcs bool
	err := errors.Join(
		readField(stored, runEvalField, &runEval),
		readField(stored, evalOnlyField, &j.EvalOnly),
		readField(stored, allConcsField, &allConcs),
		readField(stored, evalConcField, &j.EvalConc),
		readField(stored, fingerprintField, &j.Row.Binding.Fingerprint),
	)
	switch {
	case err != nil:
		return err
	case j.EvalConc < 0:
		return fmt.Errorf("%q cannot be %d", evalConcField, j.EvalConc)
	case runEval && allConcs:
		j.EvalReason = evalselect.All
	case runEval:
		j.EvalReason = evalselect.Unstated
	}
	// The row has kept these as extra fields unless they label an eval.
	if j.Row.Extra[frameworkField] != nil || j.Row.Extra[suiteField] != nil {
		return nil
	}
	return errors.Join(
		readField(stored, frameworkField, &j.Suite.Framework),
		readField(stored, suiteField, &j.Suite.Name),
	)
}

// readQueue passes over a field of another type, such as a priority that is a
// number. The job's overrides keep it.
func (j *Job) readQueue(stored canonjson.Fields) {
	_ = readField(stored, priorityField, &j.Queue.Priority)
	_ = readField(stored, tokenField, &j.Queue.Token)
	_ = readField(stored, skipPRField, &j.Queue.SkipPR)
}

// readField leaves *to as it is if the field is absent or null.
func readField[T any](stored canonjson.Fields, name string, to *T) error {
	text := stored.Get(name)
	if text != nil && json.Unmarshal(text, to) != nil {
		return fmt.Errorf("%q cannot be %.80s", name, text)
	}
	return nil
}

// takeConfigKey moves the name of the job's config from its stored fields to
// Row.Config. A value that is not text is the project's own, and stays.
func (j *Job) takeConfigKey(stored canonjson.Fields) canonjson.Fields {
	for _, name := range []string{spareConfigField, configField} {
		if !bytes.HasPrefix(stored.Get(name), []byte(`"`)) {
			continue
		}
		_ = readField(stored, name, &j.Row.Config) // It is a string.
		delete(j.Row.Extra, name)
		if len(j.Row.Extra) == 0 {
			j.Row.Extra = nil
		}
		return stored.Without(name)
	}
	return stored
}

// configKeyIsExtra reports whether the config-key of these jobs is an extra field
// of their project. A recipe-fingerprint shows that, as it covers extra fields.
func configKeyIsExtra(jobs Jobs) bool {
	for _, job := range jobs {
		if job.Row.Config == "" || job.Row.Binding.Fingerprint == "" {
			continue
		}
		job.Row = job.Row.WithConc(job.Row.Conc...)
		job.keepConfigKeyAsExtra()
		_, covered := fingerprintedWorkers(job.Row)
		return covered && job.Row.Config == ""
	}
	return false
}

// keepConfigKeyAsExtra undoes takeConfigKey, unless the row has that field as well.
func (j *Job) keepConfigKeyAsExtra() {
	if j.Row.Config == "" || j.Row.Extra[configField] != nil {
		return
	}
	if j.Row.Extra == nil {
		j.Row.Extra = map[string]json.RawMessage{}
	}
	j.Row.Extra[configField] = quote(j.Row.Config)
	j.Row.Config = ""
}

var errTwin = errors.New("run-eval without eval-only does not say whether this is a benchmark or its eval; " +
	"read the Sweep or the Buckets that it stands in")

// UnmarshalJSON reads one job, as a [Reader] does. It is an eval if it has
// eval-only, and a benchmark if it has neither that nor run-eval.
//
// A job with only run-eval could be either, and is an error. So is JSON of any
// other shape, and null.
func (j *Job) UnmarshalJSON(data []byte) error {
	var r Reader
	if err := r.ReadBenchmark(data); err != nil {
		return err
	}
	job := r.Jobs()[0]
	if job.hasTwin() {
		return errTwin
	}
	*j = job
	return nil
}

// UnmarshalJSON reads an array with one object for each job, as a [Reader] does.
//
// Of two equal objects in a row that have run-eval but not eval-only, the first is
// a benchmark and the second is its eval. Such an object on its own is a benchmark
// if the array has a job that is not evaluated. Otherwise the array could as well
// be a bucket of evals, and it is an error.
func (jobs *Jobs) UnmarshalJSON(data []byte) error {
	var r Reader
	var texts [][]byte
	err := readDocument(data, func(d *jsonread.Decoder) error {
		return readArray(d, func(text []byte) error {
			texts = append(texts, bytes.Clone(text))
			return r.ReadBenchmark(text)
		})
	})
	if err != nil {
		return err
	}
	read := r.Jobs()
	isEval, err := findEvals(read, texts)
	if err != nil {
		return err
	}
	for i := range read {
		if isEval[i] {
			read[i].Bucket = read[i].Bucket.Evals()
		}
	}
	*jobs = read
	return nil
}

// findEvals says which objects of an array are evals, by the rule of
// [Jobs.UnmarshalJSON]. It does not look at the jobs' buckets.
func findEvals(jobs Jobs, texts [][]byte) ([]bool, error) {
	isEval := make([]bool, len(jobs))
	hasUnevaluated := false
	unpaired := -1
	for i := 0; i < len(jobs); i++ {
		switch {
		case jobs[i].EvalOnly:
			isEval[i] = true
		case !jobs[i].hasTwin():
			hasUnevaluated = true
		case i+1 < len(jobs) && bytes.Equal(texts[i], texts[i+1]):
			i++
			isEval[i] = true
		default:
			unpaired = i
		}
	}
	if unpaired >= 0 && !hasUnevaluated {
		return nil, fmt.Errorf("job %d: %w", unpaired+1, errTwin)
	}
	return isEval, nil
}

// UnmarshalJSON replaces b by an object of buckets, whose jobs it reads as a
// [Reader] does. JSON with no bucket, or with any other key, is an error.
func (b *Buckets) UnmarshalJSON(data []byte) error {
	var r Reader
	read := Buckets{}
	err := readDocument(data, func(d *jsonread.Decoder) error {
		return d.Object(func(key string) error {
			bucket := Bucket(key)
			if !bucket.IsValid() {
				return notABucket(bucket)
			}
			read[bucket] = Jobs{}
			if err := readArray(d, func(text []byte) error { return r.ReadJob(text, bucket) }); err != nil {
				return fmt.Errorf("%s: %w", bucket, err)
			}
			return nil
		})
	})
	if err != nil {
		return err
	}
	if len(read) == 0 {
		return errors.New("the JSON holds no bucket")
	}
	for _, job := range r.Jobs() {
		read[job.Bucket] = append(read[job.Bucket], job)
	}
	*b = read
	return nil
}

func readDocument(data []byte, read func(*jsonread.Decoder) error) error {
	return jsonread.Read("", bytes.NewReader(data), jsonread.Strict, read)
}

// readArray calls read with the text of each job in an array.
func readArray(d *jsonread.Decoder, read func(text []byte) error) error {
	number := 0
	return d.Array(func() error {
		number++
		text, err := d.ReadValue()
		if err != nil {
			return err
		}
		if err := read(text); err != nil {
			return fmt.Errorf("job %d: %w", number, err)
		}
		return nil
	})
}
