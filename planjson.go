package sweepplan

import (
	"encoding/json"

	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/internal/canonjson"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// MarshalJSON writes the object that the plan command prints. It cannot be read
// back into a Plan.
func (p Plan) MarshalJSON() ([]byte, error) {
	groups := map[string]map[string]canonjson.Array{"single_node": {}, "multi_node": {}}
	evals := map[jobsplit.Bucket]canonjson.Array{}
	for _, job := range p.Jobs {
		b, err := job.MarshalJSON()
		if err != nil {
			return nil, err
		}
		if job.Bucket.IsEval() {
			evals[job.Bucket] = append(evals[job.Bucket], canonjson.Raw(b))
			continue
		}
		group, name := groups["single_node"], job.Row.SeqLen.String()
		if job.Row.Kind.IsMultiNode() {
			group = groups["multi_node"]
		}
		if job.Row.Kind.Scenario() == matrix.AgenticCoding {
			name = "agentic"
		}
		group[name] = append(group[name], canonjson.Raw(b))
	}
	metadata, err := p.metadata()
	if err != nil {
		return nil, err
	}

	var o canonjson.Object
	for key, group := range groups {
		var byName canonjson.Object
		for name, jobs := range group {
			byName.Add(name, jobs)
		}
		o.Add(key, byName)
	}
	o.Add("evals", evals[jobsplit.SingleEvals])
	o.Add("agentic_evals", evals[jobsplit.AgenticEvals])
	o.Add("multinode_evals", evals[jobsplit.MultiEvals])
	o.Add("multinode_agentic_evals", evals[jobsplit.MultiAgenticEvals])
	o.Add("changelog_metadata", metadata)
	return o.Append(nil), nil
}

// metadata is canonical like the jobs, so that the whole plan is plain ASCII.
func (p Plan) metadata() (canonjson.Value, error) {
	entries := make([]changelog.Entry, len(p.Entries))
	for i, e := range p.Entries {
		entries[i] = e.Entry
	}
	b, err := json.Marshal(struct {
		BaseRef string            `json:"base_ref"`
		HeadRef string            `json:"head_ref"`
		Entries []changelog.Entry `json:"entries"`
	}{p.BaseRef, p.HeadRef, entries})
	if err != nil {
		return nil, err
	}
	metadata, err := canonjson.Parse(b)
	if o, ok := metadata.(canonjson.Object); ok && p.spellsNoEvals {
		written, _ := o.Get("entries").(canonjson.Array)
		for i, v := range written {
			if e, _ := v.(canonjson.Object); !entries[i].NoEvals {
				e.Add("no-evals", canonjson.Bool(false))
				written[i] = e
			}
		}
	}
	return metadata, err
}
