package jobsplit

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/canonjson"
	"github.com/sweepplan/sweepplan/matrix"
)

// The fields that a job adds to the JSON of its row.
const (
	runEvalField     = "run-eval"
	evalOnlyField    = "eval-only"
	evalConcField    = "eval-conc"
	allConcsField    = "eval-all-concs"
	frameworkField   = "eval-framework"
	suiteField       = "eval-suite"
	fingerprintField = "recipe-fingerprint"
	priorityField    = "priority"
	tokenField       = "queue-token"
	skipPRField      = "skip-queue-pr"

	configField = "config-key"
	// spareConfigField stands in for configField on a row that has that name itself.
	spareConfigField = "sweepplan-config-key"
)

// usualFieldCount fits nearly every job, which keeps its fields off the heap.
const usualFieldCount = 40

var (
	jsonTrue  = []byte("true")
	jsonFalse = []byte("false")
)

// MarshalJSON writes the job as a workflow reads it: its row, its eval fields and
// its priority fields. The JSON is canonical, with sorted keys and only ASCII.
func (j Job) MarshalJSON() ([]byte, error) {
	if !j.Mode.valid() && !(j.wasRead && j.Mode == 0) {
		return nil, j.Mode.invalid()
	}
	if err := j.Row.Validate(); err != nil {
		return nil, err
	}
	fields := applyOverrides(j.fields(make(canonjson.Fields, 0, usualFieldCount)), j.overrides)
	if j.namesConfig {
		fields = withConfigKey(fields, j.Row.Config)
	}
	return fields.Append(nil), nil
}

// fields returns the JSON fields that the job's exported fields stand for. It
// stores them in buf if they fit.
func (j *Job) fields(buf canonjson.Fields) canonjson.Fields {
	row := &j.Row
	spellsOut := j.Planned && !j.wasRead
	if spellsOut {
		row = new(j.Row)
		spellOutWorkers(row)
	}
	fields := canonjson.Fields(row.JSONFields(buf))
	if spellsOut {
		fields = spellOutPower(fields, row)
	}
	fields = withBinding(fields, row)
	fields = j.withEvalFields(fields)
	fields = withText(fields, fingerprintField, j.recipeFingerprint())
	fields = withText(fields, priorityField, j.Queue.Priority)
	fields = withText(fields, tokenField, j.Queue.Token)
	return withNumber(fields, skipPRField, j.Queue.SkipPR)
}

func (j *Job) withEvalFields(fields canonjson.Fields) canonjson.Fields {
	fixed := j.Row.Kind.Scenario() == matrix.FixedSeqLen
	multiNodeFixed := j.Row.Kind == matrix.MultiNode
	fields = j.withFlag(fields, runEvalField, j.EvalReason.Chosen(), fixed || j.Mode != NoEvals)
	fields = j.withFlag(fields, evalOnlyField, j.EvalOnly, j.Planned && fixed)
	if multiNodeFixed {
		fields = j.withFlag(fields, allConcsField, j.EvalReason == evalselect.All, j.Planned)
	}
	fields = withNumber(fields, evalConcField, j.EvalConc)
	if j.Suite != (evalselect.Suite{}) {
		fields = fields.With(frameworkField, quote(j.Suite.Framework))
		fields = fields.With(suiteField, quote(j.Suite.Name))
	}
	return fields
}

// withFlag adds a flag that is true. One that is false is added only if spellOut is
// set, and never to a job that was read, whose overrides say where it had one.
func (j *Job) withFlag(fields canonjson.Fields, name string, value, spellOut bool) canonjson.Fields {
	switch {
	case value:
		return fields.With(name, jsonTrue)
	case spellOut && !j.wasRead:
		return fields.With(name, jsonFalse)
	}
	return fields
}

// withBinding adds what the launcher said about a valid row.
func withBinding(fields canonjson.Fields, row *matrix.Row) canonjson.Fields {
	if row.Binding.NodeCount > 0 {
		fields = withNumber(fields, "node-count", row.Nodes())
	}
	for name, raw := range row.Binding.Fields {
		value, _ := canonjson.Canonical(raw) // Row.Validate has done the same.
		fields = fields.With(name, value)
	}
	return fields
}

func withConfigKey(fields canonjson.Fields, key string) canonjson.Fields {
	if fields.Get(configField) == nil {
		return withText(fields, configField, key)
	}
	// Even an empty key is written, as it shows that config-key is the row's own.
	return fields.With(spareConfigField, quote(key))
}

// withText adds a field unless its text is empty.
func withText(fields canonjson.Fields, name, text string) canonjson.Fields {
	if text == "" {
		return fields
	}
	return fields.With(name, quote(text))
}

// withNumber adds a field unless its number is zero.
func withNumber(fields canonjson.Fields, name string, n int) canonjson.Fields {
	if n == 0 {
		return fields
	}
	return fields.With(name, strconv.AppendInt(nil, int64(n), 10))
}

func quote(text string) []byte {
	return canonjson.String(text).Append(make([]byte, 0, len(text)+len(`""`)))
}

// marshalEach returns the JSON of each job.
func (jobs Jobs) marshalEach() ([][]byte, error) {
	texts := make([][]byte, len(jobs))
	for i := range jobs {
		text, err := jobs[i].MarshalJSON()
		if err != nil {
			return nil, fmt.Errorf("job %d: %w", i+1, err)
		}
		texts[i] = text
	}
	return texts, nil
}

// MarshalJSON writes an array with one object for each job, which is [] and not
// null for no jobs.
//
// In [Default] mode a benchmark and its eval have the same JSON. So it is an error
// if [Jobs.UnmarshalJSON] would take one of them for the other, as it would if the
// eval did not come right after its benchmark. [Buckets] can hold any jobs.
func (jobs Jobs) MarshalJSON() ([]byte, error) {
	texts, err := jobs.marshalEach()
	if err != nil {
		return nil, err
	}
	// An array that does not say what its jobs are can still serve as a workflow's
	// matrix, and it is refused when it is read.
	isEval, _ := findEvals(jobs, texts)
	for i := range isEval {
		if isEval[i] != jobs[i].Bucket.IsEval() {
			return nil, fmt.Errorf("job %d: an array cannot say that this job belongs in %s; "+
				"marshal Jobs.Buckets instead", i+1, jobs[i].Bucket)
		}
	}
	return canonjson.Join(texts), nil
}

// MarshalJSON writes an object with an array of jobs for each bucket. It is an
// error if a key is no bucket, or if it would turn a benchmark into an eval or an
// eval into a benchmark.
func (b Buckets) MarshalJSON() ([]byte, error) {
	var fields canonjson.Fields
	for _, bucket := range slices.Sorted(maps.Keys(b)) {
		if !bucket.IsValid() {
			return nil, notABucket(bucket)
		}
		jobs := b[bucket]
		for i := range jobs {
			if jobs[i].Bucket.IsEval() != bucket.IsEval() {
				return nil, fmt.Errorf("%s: job %d belongs in %s", bucket, i+1, jobs[i].Bucket)
			}
		}
		texts, err := jobs.marshalEach()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", bucket, err)
		}
		fields = fields.With(string(bucket), canonjson.Join(texts))
	}
	return fields.Append(nil), nil
}

func notABucket(name Bucket) error {
	return fmt.Errorf("%.80q is no bucket", string(name))
}
