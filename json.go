package sweepplan

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strconv"

	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/internal/canonjson"
	"github.com/sweepplan/sweepplan/internal/jsonread"
	"github.com/sweepplan/sweepplan/internal/planjson"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// MarshalJSON writes the array of rows that the full-sweep command prints.
//
// A row that is both benchmarked and evaluated appears once, and stands for both
// jobs. The array cannot hold one of them without the other, so that is an error.
// Marshal the [jobsplit.Buckets] of such jobs instead.
func (s Sweep) MarshalJSON() ([]byte, error) {
	layout, err := layOutSweep(s.Jobs)
	if err != nil {
		return nil, err
	}
	rows := make([][]byte, len(layout.rows))
	for i, row := range layout.rows {
		rows[i] = row.text
		if row.text != nil {
			continue
		}
		rows[i], err = marshalJob(s.Jobs, row.job)
		if err != nil {
			return nil, err
		}
	}
	return canonjson.Join(rows), nil
}

// JobPaths returns, for each of the sweep's jobs, its index in the array that
// [Sweep.MarshalJSON] writes. An eval that shares a row with its benchmark has the
// same one. It fails where that array could not hold the jobs.
func (s Sweep) JobPaths() ([]string, error) {
	layout, err := layOutSweep(s.Jobs)
	if err != nil {
		return nil, err
	}
	paths := make([]string, len(s.Jobs))
	for i, row := range layout.rowOfJob {
		paths[i] = strconv.Itoa(row)
	}
	return paths, nil
}

// A sweepLayout says which row of a sweep's array stands for which jobs.
type sweepLayout struct {
	rows     []sweepRow
	rowOfJob []int
}

type sweepRow struct {
	job  int    // the index of the job that is written
	text []byte // its JSON, if that has been needed already
}

// layOutSweep pairs each evaluated benchmark with an eval that has the same JSON,
// in whatever order the jobs stand.
func layOutSweep(jobs jobsplit.Jobs) (sweepLayout, error) {
	layout := sweepLayout{rows: make([]sweepRow, 0, len(jobs)), rowOfJob: make([]int, len(jobs))}
	var twins []int
	unpaired := map[string][]int{} // rows that still need their eval, by their JSON
	for i := range jobs {
		job := &jobs[i]
		if job.Bucket.IsEval() && !job.EvalOnly {
			twins = append(twins, i)
			continue
		}
		if job.EvalOnly && !job.Bucket.IsEval() {
			return sweepLayout{}, cannotStandInSweep(i, "a benchmark with eval-only")
		}
		row := sweepRow{job: i}
		if job.EvalReason.Chosen() && !job.EvalOnly {
			text, err := marshalJob(jobs, i)
			if err != nil {
				return sweepLayout{}, err
			}
			row.text = text
			unpaired[string(text)] = append(unpaired[string(text)], len(layout.rows))
		}
		layout.rowOfJob[i] = len(layout.rows)
		layout.rows = append(layout.rows, row)
	}
	paired := make([]bool, len(layout.rows))
	for _, i := range twins {
		text, err := marshalJob(jobs, i)
		if err != nil {
			return sweepLayout{}, err
		}
		rows := unpaired[string(text)]
		if len(rows) == 0 {
			return sweepLayout{}, cannotStandInSweep(i, "an eval without its benchmark")
		}
		unpaired[string(text)] = rows[1:]
		layout.rowOfJob[i] = rows[0]
		paired[rows[0]] = true
	}
	for i, row := range layout.rows {
		if row.text != nil && !paired[i] {
			return sweepLayout{}, cannotStandInSweep(row.job, "a benchmark with run-eval but without its eval")
		}
	}
	return layout, nil
}

func cannotStandInSweep(job int, what string) error {
	return fmt.Errorf("job %d is %s, which the array of a sweep cannot hold; write the jobs by bucket", job+1, what)
}

func marshalJob(jobs jobsplit.Jobs, i int) ([]byte, error) {
	text, err := jobs[i].MarshalJSON()
	if err != nil {
		return nil, fmt.Errorf("job %d: %w", i+1, err)
	}
	return text, nil
}

// UnmarshalJSON reads what MarshalJSON or the Python planner writes, as a
// [jobsplit.Reader] does. A benchmark with run-eval gives two jobs again. JSON
// carries only the Jobs, so Mode and the other fields are zero.
func (s *Sweep) UnmarshalJSON(data []byte) error {
	jobs, _, err := readStored(data, planjson.Sweep)
	if err != nil {
		return fmt.Errorf("not the JSON of a sweep: %w", err)
	}
	*s = Sweep{Jobs: jobs}
	return nil
}

// MarshalJSON writes the object that the plan command prints.
func (p Plan) MarshalJSON() ([]byte, error) {
	texts := map[planArray][][]byte{}
	for i := range p.Jobs {
		job := &p.Jobs[i]
		if !job.Bucket.IsValid() || job.EvalOnly && !job.Bucket.IsEval() {
			return nil, fmt.Errorf("job %d: a plan cannot say that this job belongs in %q", i+1, job.Bucket)
		}
		text, err := marshalJob(p.Jobs, i)
		if err != nil {
			return nil, err
		}
		array := planArrayOf(job)
		texts[array] = append(texts[array], text)
	}
	metadata, err := p.MetadataJSON()
	if err != nil {
		return nil, err
	}
	plan := canonjson.Fields{{Name: planjson.MetadataKey, Value: metadata}}
	for _, key := range planjson.EvalKeys {
		plan = plan.With(key, canonjson.Join(texts[planArray{key: key}]))
	}
	for _, key := range []string{planjson.SingleNodeKey, planjson.MultiNodeKey} {
		var groups canonjson.Fields
		for array, jobs := range texts {
			if array.key == key {
				groups = groups.With(array.group, canonjson.Join(jobs))
			}
		}
		plan = plan.With(key, groups.Append(nil))
	}
	return plan.Append(nil), nil
}

// JobPaths returns, for each of the plan's jobs, its place in the object that
// [Plan.MarshalJSON] writes, such as "single_node/8k1k/0" or "evals/3".
func (p Plan) JobPaths() []string {
	paths := make([]string, len(p.Jobs))
	counts := map[planArray]int{}
	for i := range p.Jobs {
		array := planArrayOf(&p.Jobs[i])
		paths[i] = path.Join(array.key, array.group, strconv.Itoa(counts[array]))
		counts[array]++
	}
	return paths
}

// A planArray names one array of jobs in a plan's JSON.
type planArray struct {
	key   string
	group string // empty for evals, which are not grouped
}

func planArrayOf(job *jobsplit.Job) planArray {
	if job.Bucket.IsEval() {
		return planArray{key: planjson.EvalKeys[job.Bucket]}
	}
	array := planArray{key: planjson.SingleNodeKey, group: "agentic"}
	if job.Row.Kind.IsMultiNode() {
		array.key = planjson.MultiNodeKey
	}
	if job.Row.Kind.Scenario() == matrix.FixedSeqLen {
		array.group = job.Row.SeqLen.String()
	}
	return array
}

// planMetadata is the changelog_metadata of a plan.
type planMetadata struct {
	BaseRef string            `json:"base_ref"`
	HeadRef string            `json:"head_ref"`
	Entries []json.RawMessage `json:"entries"`
}

// MetadataJSON returns the changelog_metadata of the plan's JSON: its refs and its
// entries. The JSON is canonical, with sorted keys and only ASCII.
func (p Plan) MetadataJSON() ([]byte, error) {
	metadata := planMetadata{BaseRef: p.BaseRef, HeadRef: p.HeadRef, Entries: []json.RawMessage{}}
	for _, planned := range p.Entries {
		text, err := json.Marshal(planned.Entry)
		if err != nil {
			return nil, err
		}
		fields, err := canonjson.Split(text)
		if err != nil {
			return nil, err
		}
		if p.spellsNoEvals && !planned.Entry.NoEvals {
			fields = fields.With("no-evals", []byte("false"))
		}
		metadata.Entries = append(metadata.Entries, fields.Append(nil))
	}
	text, err := json.Marshal(metadata)
	if err != nil {
		return nil, err
	}
	return canonjson.Canonical(text)
}

// UnmarshalJSON reads what MarshalJSON or the Python planner writes. JSON of any
// other shape is an error, and so are jobs under a key that it does not know.
//
// Jobs come in the order of the text, as a [jobsplit.Reader] reads them, and are
// Planned. JSON does not carry Warnings. Of a [PlannedEntry] it carries only the
// Entry, without positions.
func (p *Plan) UnmarshalJSON(data []byte) error {
	jobs, metadata, err := readStored(data, planjson.Plan)
	if err != nil {
		return fmt.Errorf("not the JSON of a plan: %w", err)
	}
	plan := Plan{Jobs: jobs}
	if err := plan.readMetadata(metadata); err != nil {
		return fmt.Errorf("not the JSON of a plan: %s: %w", planjson.MetadataKey, err)
	}
	*p = plan
	return nil
}

func (p *Plan) readMetadata(text []byte) error {
	if text == nil {
		return nil
	}
	var metadata planMetadata
	if err := json.Unmarshal(text, &metadata); err != nil {
		return err
	}
	p.BaseRef = metadata.BaseRef
	p.HeadRef = metadata.HeadRef
	for _, text := range metadata.Entries {
		var entry changelog.Entry
		if err := json.Unmarshal(text, &entry); err != nil {
			return err
		}
		fields, err := canonjson.Split(text)
		if err != nil {
			return err
		}
		if string(fields.Get("no-evals")) == "false" {
			p.spellsNoEvals = true
		}
		p.Entries = append(p.Entries, PlannedEntry{Entry: entry})
	}
	return nil
}

// readStored returns the jobs of JSON that must have the given form.
func readStored(data []byte, form planjson.Form) (jobs jobsplit.Jobs, metadata []byte, err error) {
	reader := jobsplit.Reader{Planned: form == planjson.Plan}
	scanner := planjson.Scanner{Collector: &reader}
	if err := jsonread.Read("", bytes.NewReader(data), jsonread.Strict, scanner.Scan); err != nil {
		return nil, nil, err
	}
	if scanner.Form != form {
		return nil, nil, errors.New("it holds jobs in another form")
	}
	if _, err := scanner.Skipped(nil); err != nil {
		return nil, nil, err
	}
	return reader.Jobs(), scanner.Metadata, nil
}

// readObject is [json.Unmarshal] for an object that must have the given keys.
// Without that test, JSON of another shape would be read as an empty value.
func readObject[T any](data []byte, to *T, what string, keys ...string) error {
	var members map[string]json.RawMessage
	if err := json.Unmarshal(data, &members); err != nil {
		return fmt.Errorf("not the JSON of %s: %w", what, err)
	}
	for _, key := range keys {
		if members[key] == nil {
			return fmt.Errorf("not the JSON of %s: %q is missing", what, key)
		}
	}
	var value T
	if err := json.Unmarshal(data, &value); err != nil {
		return fmt.Errorf("not the JSON of %s: %w", what, err)
	}
	*to = value
	return nil
}
