package jobsplit

import (
	"bytes"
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
	fields := applyOverrides(j.fields(), j.overrides)
	if j.namesConfig {
		addConfigKey(&fields, j.Row.Config)
	}
	return fields.Append(nil), nil
}

// fields returns the JSON fields that the job's exported fields stand for.
func (j *Job) fields() canonjson.Fields {
	const usualCount = 36
	fields := make(canonjson.Fields, 0, usualCount)
	row := j.Row
	spellsOut := j.Planned && !j.wasRead
	if spellsOut {
		spellOutWorkers(&row)
	}
	for name, value := range row.JSONFields() {
		fields.Add(name, value)
	}
	if spellsOut {
		spellOutPower(&fields, &row)
	}
	addBinding(&fields, &row)
	j.addEvalFields(&fields)
	addText(&fields, fingerprintField, j.recipeFingerprint())
	addText(&fields, priorityField, j.Queue.Priority)
	addText(&fields, tokenField, j.Queue.Token)
	addNumber(&fields, skipPRField, j.Queue.SkipPR)
	return fields
}

func (j *Job) addEvalFields(fields *canonjson.Fields) {
	// A flag that is false is written only where workflows have always had it.
	addFlag := func(name string, value, writtenIfFalse bool) {
		if value {
			fields.Add(name, jsonTrue)
		} else if writtenIfFalse && j.Mode.valid() {
			fields.Add(name, jsonFalse)
		}
	}
	fixed := j.Row.Kind.Scenario() == matrix.FixedSeqLen
	multiNodeFixed := j.Row.Kind == matrix.MultiNode
	addFlag(runEvalField, j.EvalReason.Chosen(), fixed || j.Mode != NoEvals)
	addFlag(evalOnlyField, j.EvalOnly, j.Planned && fixed)
	addFlag(allConcsField, multiNodeFixed && j.EvalReason == evalselect.All, j.Planned && multiNodeFixed)
	addNumber(fields, evalConcField, j.EvalConc)
	if j.Suite != (evalselect.Suite{}) {
		fields.Set(frameworkField, canonjson.String(j.Suite.Framework).Append(nil))
		fields.Set(suiteField, canonjson.String(j.Suite.Name).Append(nil))
	}
}

// addBinding adds what the launcher said about a valid row.
func addBinding(fields *canonjson.Fields, row *matrix.Row) {
	if row.Binding.NodeCount > 0 {
		addNumber(fields, "node-count", row.Nodes())
	}
	for name, raw := range row.Binding.Fields {
		value, _ := canonjson.Canonical(raw) // Row.Validate has done the same.
		fields.Add(name, value)
	}
}

func addConfigKey(fields *canonjson.Fields, key string) {
	if fields.Get(configField) == nil {
		addText(fields, configField, key)
	} else {
		// Even an empty key is written, as it shows that config-key is the row's own.
		fields.Set(spareConfigField, canonjson.String(key).Append(nil))
	}
}

// addText adds a field unless its text is empty.
func addText(fields *canonjson.Fields, name, text string) {
	if text != "" {
		fields.Add(name, canonjson.String(text).Append(make([]byte, 0, len(text)+len(`""`))))
	}
}

// addNumber adds or replaces a field unless its number is zero.
func addNumber(fields *canonjson.Fields, name string, n int) {
	if n != 0 {
		fields.Set(name, strconv.AppendInt(nil, int64(n), 10))
	}
}

// An override records a field that a job was read with in another form than the
// job would write. An empty text means that the field is absent.
type override struct {
	name    string
	written string // what the job would have written when it was read
	stored  string // what the JSON held
}

// findOverrides returns the overrides that turn the written fields into the stored ones.
func findOverrides(written, stored canonjson.Fields) []override {
	var overrides []override
	unmatched := make(map[string][]byte, len(written))
	for _, f := range written {
		unmatched[f.Name] = f.Value
	}
	for _, f := range stored {
		if value := unmatched[f.Name]; !bytes.Equal(value, f.Value) {
			overrides = append(overrides, override{name: f.Name, written: string(value), stored: string(f.Value)})
		}
		delete(unmatched, f.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(unmatched)) {
		overrides = append(overrides, override{name: name, written: string(unmatched[name])})
	}
	return overrides
}

// applyOverrides gives each field its stored form, unless the caller has changed
// it since the job was read.
func applyOverrides(fields canonjson.Fields, overrides []override) canonjson.Fields {
	for _, o := range overrides {
		switch {
		case string(fields.Get(o.name)) != o.written:
		case o.stored == "":
			fields = slices.DeleteFunc(fields, func(f canonjson.Field) bool { return f.Name == o.name })
		default:
			fields.Set(o.name, []byte(o.stored))
		}
	}
	return fields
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
		fields.Add(string(bucket), canonjson.Join(texts))
	}
	return fields.Append(nil), nil
}

func notABucket(name Bucket) error {
	return fmt.Errorf("%.80q is no bucket", string(name))
}
