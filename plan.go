package sweepplan

import (
	"encoding/json"

	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/canonjson"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// Options modify a plan. The zero value runs each entry as it is written.
type Options struct {
	// TrimConc keeps one benchmark of each recipe, at its lowest concurrency.
	TrimConc bool
	// EvalsOnly starts no benchmarks, whatever the entries say.
	EvalsOnly bool
	// AllEvals starts every eval. Unlike an entry's field, it keeps the benchmarks.
	AllEvals bool

	// Base is the project before the change. Append-only entries need it. The
	// methods of [Change] read it themselves if it is nil.
	Base *Project
}

// A Plan is the jobs for a list of changelog entries.
type Plan struct {
	Jobs    jobsplit.Jobs  // of all entries
	Entries []PlannedEntry // in the order given

	// Warnings are to be shown with the plan: removals that were allowed, a base
	// with no changelog, and the like. [Change.Check] finds many more.
	Warnings diag.List

	// BaseRef and HeadRef are for the caller to set. They only label the JSON.
	BaseRef, HeadRef string
}

// A PlannedEntry is a changelog entry and its share of a [Plan].
type PlannedEntry struct {
	Entry   changelog.Entry
	Configs []string // the keys that it names, with patterns resolved
	Jobs    jobsplit.Jobs
	Omitted []Omission

	index int             // in the plan
	skips []jobsplit.Skip // of its evals
}

// Plan returns the jobs that the entries start.
//
// Entries with all-evals go first, and otherwise they keep their order. Each
// takes the scenarios of its configs that no earlier entry took, benchmarks and
// evals separately, so that nothing runs twice. Evals are selected among the
// configs that one entry takes the same scenarios of.
func (p *Project) Plan(entries []changelog.Entry, opts Options) (*Plan, error) {
	planned, errs := p.resolve(entries, opts)
	if err := errs.Err(); err != nil {
		return nil, err
	}
	return p.plan(planned, opts)
}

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
	return canonjson.Parse(b)
}
