package sweepplan

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/internal/canonjson"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/list"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// The keys of a plan's JSON.
const singleKey, multiKey, metadataKey = "single_node", "multi_node", "changelog_metadata"

func evalKeys() map[jobsplit.Bucket]string {
	return map[jobsplit.Bucket]string{
		jobsplit.SingleEvals:       "evals",
		jobsplit.AgenticEvals:      "agentic_evals",
		jobsplit.MultiEvals:        "multinode_evals",
		jobsplit.MultiAgenticEvals: "multinode_agentic_evals",
	}
}

// groupOf returns where a benchmark stands in a plan's JSON.
func groupOf(row *matrix.Row) (key, name string) {
	if key = singleKey; row.Kind.IsMultiNode() {
		key = multiKey
	}
	if row.Kind.Scenario() == matrix.AgenticCoding {
		return key, "agentic"
	}
	return key, row.SeqLen.String()
}

type metadata struct {
	BaseRef string            `json:"base_ref"`
	HeadRef string            `json:"head_ref"`
	Entries []changelog.Entry `json:"entries"`
}

// MarshalJSON writes the object that the plan command prints.
func (p Plan) MarshalJSON() ([]byte, error) {
	groups := map[string]map[string]canonjson.Array{singleKey: {}, multiKey: {}}
	evals := map[jobsplit.Bucket]canonjson.Array{}
	for _, job := range p.Jobs {
		b, err := job.MarshalJSON()
		if err != nil {
			return nil, err
		}
		if job.Bucket.IsEval() {
			evals[job.Bucket] = append(evals[job.Bucket], canonjson.Raw(b))
		} else {
			key, name := groupOf(&job.Row)
			groups[key][name] = append(groups[key][name], canonjson.Raw(b))
		}
	}
	o, err := p.rest()
	if err != nil {
		return nil, err
	}
	for key, group := range groups {
		var byName canonjson.Object
		for name, jobs := range group {
			byName.Add(name, jobs)
		}
		o.Add(key, byName)
	}
	for bucket, key := range evalKeys() {
		o.Add(key, evals[bucket])
	}
	return o.Append(nil), nil
}

// rest returns all of the JSON but the jobs.
func (p Plan) rest() (canonjson.Object, error) {
	m := metadata{p.BaseRef, p.HeadRef, list.Map(p.Entries, func(e PlannedEntry) changelog.Entry { return e.Entry })}
	now, err := m.object(p.spellsNoEvals)
	if err != nil || p.stored == "" {
		return canonjson.Object{{Key: metadataKey, Value: now}}, err
	}
	v, _ := canonjson.ParseText(p.stored) // UnmarshalJSON wrote it
	stored := v.(canonjson.Object)
	original, _ := readMetadata(stored)
	before, err := original.object(false)
	own, _ := stored.Get(metadataKey).(canonjson.Object)
	stored = slices.DeleteFunc(stored, func(m canonjson.Member) bool { return m.Key == metadataKey })
	stored.Add(metadataKey, canonjson.Carry(own, before, now))
	return stored, err
}

// object is canonical like the jobs, so that the whole plan is plain ASCII.
func (m metadata) object(spellsNoEvals bool) (canonjson.Object, error) {
	b, err := json.Marshal(m)
	if err != nil {
		return nil, err
	}
	v, err := canonjson.Parse(b)
	o, _ := v.(canonjson.Object)
	entries, _ := o.Get("entries").(canonjson.Array)
	for i, v := range entries {
		if e, _ := v.(canonjson.Object); spellsNoEvals && !m.Entries[i].NoEvals {
			e.Add("no-evals", canonjson.Bool(false))
			entries[i] = e
		}
	}
	return o, err
}

func readMetadata(plan canonjson.Object) (m metadata, err error) {
	if v := plan.Get(metadataKey); v != nil {
		err = json.Unmarshal(v.Append(nil), &m)
	}
	m.Entries = append([]changelog.Entry{}, m.Entries...)
	return m, err
}

// UnmarshalJSON reads what MarshalJSON or the Python planner writes. JSON of any
// other shape is an error, and so are jobs under a key that it does not know.
//
// Jobs come in the order of the text, as [jobsplit.Job.UnmarshalJSON] reads them,
// and are Planned. JSON does not carry Warnings, nor more of a [PlannedEntry] than
// its Entry without positions.
func (p *Plan) UnmarshalJSON(data []byte) error {
	plan, err := readPlan(string(data))
	if err != nil {
		return fmt.Errorf("sweepplan: not the JSON of a plan: %w", err)
	}
	*p = plan
	return nil
}

func readPlan(text string) (p Plan, err error) {
	o, err := canonjson.SkimAs[canonjson.Object](text)
	if err != nil || o.Get(singleKey) == nil || o.Get(multiKey) == nil {
		return Plan{}, cmp.Or(err, errors.New("it lacks "+singleKey+" or "+multiKey))
	}
	buckets := map[string]jobsplit.Bucket{}
	for bucket, key := range evalKeys() {
		buckets[key] = bucket
	}
	var rest canonjson.Object
	for _, m := range o {
		switch text := canonjson.Text(m.Value); {
		case m.Key == singleKey || m.Key == multiKey:
			err = p.readGroups(text)
		case buckets[m.Key] != "":
			err = p.readJobs(text, buckets[m.Key])
		case m.Key != metadataKey && strings.Contains(text, `"runner"`):
			err = errors.New("it holds jobs of an unknown kind")
		default:
			m.Value, err = canonjson.ParseText(text)
			rest = append(rest, m)
		}
		if err != nil {
			return Plan{}, fmt.Errorf("%s: %w", english.Quote(m.Key), err)
		}
	}
	m, err := readMetadata(rest)
	p.BaseRef, p.HeadRef, p.stored = m.BaseRef, m.HeadRef, string(rest.Append(nil))
	p.Entries = list.Map(m.Entries, func(e changelog.Entry) PlannedEntry { return PlannedEntry{Entry: e} })
	return p, err
}

func (p *Plan) readGroups(text string) error {
	groups, err := canonjson.SkimAs[canonjson.Object](text)
	for i := 0; err == nil && i < len(groups); i++ {
		err = p.readJobs(canonjson.Text(groups[i].Value), "")
	}
	return err
}

// readJobs leaves each job the bucket of its kind, if none is given.
func (p *Plan) readJobs(text string, bucket jobsplit.Bucket) error {
	var jobs jobsplit.Jobs
	err := jobs.UnmarshalJSON([]byte(text))
	for _, job := range jobs {
		job.Bucket, job.Planned = cmp.Or(bucket, job.Bucket), true
		p.Jobs = append(p.Jobs, job)
	}
	return err
}

// readObject is [json.Unmarshal] that refuses JSON of another shape, which that
// would take for an empty value.
func readObject[T any](data []byte, to *T, what string, keys ...string) error {
	var v T
	o, err := canonjson.SkimAs[canonjson.Object](string(data))
	for _, key := range keys {
		if err == nil && o.Get(key) == nil {
			err = fmt.Errorf("%q is missing", key)
		}
	}
	if err == nil {
		err = json.Unmarshal(data, &v)
	}
	if err != nil {
		return fmt.Errorf("sweepplan: not the JSON of %s: %w", what, err)
	}
	*to = v
	return nil
}
