package sweepplan

import (
	"cmp"
	"slices"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/internal/pointdiff"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// An Explanation says what becomes of each point of one config.
type Explanation struct {
	Config string   `json:"config"`
	Pos    diag.Pos `json:"pos"`

	// Entries are the new changelog entries that name the config. If there are
	// none, the explanation is of what a plain entry would run.
	Entries []diag.Pos `json:"entries"`

	// MinEvalConc and EvalSeqLens are the policy that applied.
	MinEvalConc int      `json:"min-eval-conc"`
	EvalSeqLens []string `json:"eval-seq-lens"`

	Items []ExplainedItem `json:"items"`

	// Skipped are the config's scenarios that the settings skip.
	Skipped []matrix.Scenario `json:"skipped,omitempty"`
}

// UnmarshalJSON reads what marshalling an Explanation gives, and refuses JSON of
// any other shape. Rows lack what [matrix.Row.UnmarshalJSON] says.
func (x *Explanation) UnmarshalJSON(data []byte) error {
	type fields Explanation // without this method
	return readObject(data, (*fields)(x), "an explanation", "config", "entries", "items")
}

// An ExplainedItem is one item of a search space: a setup, and its points.
type ExplainedItem struct {
	Pos    diag.Pos         `json:"pos"`
	Row    matrix.Row       `json:"row"`    // the item's first
	Points []ExplainedPoint `json:"points"` // each concurrency once

	Collisions []Collision `json:"collisions,omitempty"` // its evals that are dropped
}

// An ExplainedPoint is what becomes of a setup at one concurrency.
type ExplainedPoint struct {
	Conc        int               `json:"conc"`
	Benchmarked bool              `json:"benchmarked"`
	Evaluated   bool              `json:"evaluated"`
	Reason      evalselect.Reason `json:"reason"` // why it is evaluated, or why not

	// Suite is the suite that evaluates the point, if any. Unless Reason is
	// [evalselect.InSuite], the standard eval runs too.
	Suite string `json:"suite,omitempty"`

	// TakenBy is the other config whose row was chosen instead, if any.
	TakenBy string `json:"taken-by,omitempty"`
}

// NotRequested is the reason of an [ExplainedPoint] whose scenario no entry asks evals of.
const NotRequested evalselect.Reason = "not-requested"

// Explain says what one plain changelog entry that named these keys would run.
// They may be patterns, as in [matrix.Selection].
func (p *Project) Explain(keys []string, opts Options) ([]Explanation, error) {
	if !p.opened() {
		return nil, errNotOpened
	}
	if err := opts.validate(); err != nil {
		return nil, err
	}
	return p.explain(keys, nil, opts)
}

// explain explains a config as the entries run it, or as a plain entry would if
// none of them names it.
func (p *Project) explain(patterns []string, entries []PlannedEntry, opts Options) ([]Explanation, error) {
	keys, errs := p.keys().Resolve(patterns)
	if len(errs) > 0 {
		return nil, limit.Cap(errs)
	}
	namedAt := map[string][]diag.Pos{}
	for _, e := range entries {
		for _, key := range e.Configs {
			namedAt[key] = append(namedAt[key], e.Entry.Pos)
		}
	}
	unnamed := slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return namedAt[key] != nil })
	records, err := p.recordItems(opts, entries, []PlannedEntry{{Configs: unnamed}})
	if err != nil {
		return nil, err
	}

	explanations := make([]Explanation, len(keys))
	for i, key := range keys {
		rows, err := pointdiff.Rows(p.configs, key)
		if err != nil {
			return nil, err
		}
		config, _ := p.configs.Config(key)
		explanations[i] = Explanation{
			Config:      key,
			Pos:         config.Pos,
			Entries:     append([]diag.Pos{}, namedAt[key]...),
			MinEvalConc: p.policy.MinConc,
			EvalSeqLens: slices.Clone(p.policy.SeqLens),
			Items:       records.explain(rows),
		}
		for _, block := range config.Skipped {
			explanations[i].Skipped = append(explanations[i].Skipped, matrix.Scenario(block.Scenario))
		}
	}
	return explanations, nil
}

// An itemID identifies an item. Its place is not enough, as an alias can put one
// item in several blocks or configs.
type itemID struct {
	config string
	pos    diag.Pos
	setup  string
}

func itemIDOf(row *matrix.Row) itemID {
	return itemID{config: row.Config, pos: row.Pos, setup: row.Fingerprint()}
}

type itemRecords map[itemID]itemRecord

// An itemRecord is what the planner recorded about one item.
type itemRecord struct {
	points     map[int]ExplainedPoint // by concurrency
	collisions []Collision
	binding    matrix.Binding // of the first row that was planned
}

// explain takes all the rows of one config, whether they were planned or not.
func (records itemRecords) explain(rows []matrix.Row) []ExplainedItem {
	items := []ExplainedItem{}
	var current itemID
	var listed map[int]bool
	for i := range rows {
		row := &rows[i]
		id := itemIDOf(row)
		record := records[id]
		if id != current {
			current = id
			listed = map[int]bool{}
			row.Binding = record.binding
			items = append(items, ExplainedItem{Pos: row.Pos, Row: *row, Collisions: record.collisions})
		}
		item := &items[len(items)-1]
		for _, conc := range row.Conc {
			if listed[conc] {
				continue
			}
			listed[conc] = true
			point := record.points[conc]
			point.Conc = conc
			point.Reason = cmp.Or(point.Reason, NotRequested)
			item.Points = append(item.Points, point)
		}
	}
	return items
}

// recordItems makes several plans that share no config, and sorts their results by item.
// It asks the binder once for all of them.
func (p *Project) recordItems(opts Options, plans ...[]PlannedEntry) (itemRecords, error) {
	var planners []*planner
	for _, entries := range plans {
		planners = append(planners, p.newPlanner(entries, opts))
	}
	if err := bindPlanners(opts.Binder, planners...); err != nil {
		return nil, err
	}
	records := itemRecords{}
	for _, pl := range planners {
		results, err := jobsplit.ExplainBatches(pl.splitBatches(), p.policy, opts.TrimConc)
		if err != nil {
			return nil, err
		}
		records.add(results)
	}
	return records, nil
}

func (records itemRecords) add(results []jobsplit.PointResult) {
	ids := map[*matrix.Row]itemID{} // a row has several results, and is hashed once
	for _, result := range results {
		id, known := ids[result.Row]
		if !known {
			id = itemIDOf(result.Row)
			ids[result.Row] = id
		}
		record := records[id]
		if record.points == nil {
			record.points = map[int]ExplainedPoint{}
			record.binding = result.Row.Binding
		}
		record.points[result.Conc] = record.points[result.Conc].with(result)
		if result.Reason == jobsplit.Collided && !result.Merged {
			record.collisions = append(record.collisions, collisionOf(result))
		}
		records[id] = record
	}
}

// with adds one result to a point. A point has several results for evals if a suite
// evaluates it or its item repeats it. Its reason is then the one that says the most.
func (p ExplainedPoint) with(result jobsplit.PointResult) ExplainedPoint {
	if !result.Eval {
		p.Benchmarked = p.Benchmarked || result.Runs()
		return p
	}
	if weightOf(result.Reason) >= weightOf(p.Reason) {
		p.Evaluated = result.Runs()
		p.Reason = result.Reason
		p.TakenBy = result.TakenBy()
	}
	if result.Reason == evalselect.InSuite {
		p.Suite = result.Suite.Name
	}
	return p
}

// weightOf ranks reasons by how much they say about a point.
func weightOf(reason evalselect.Reason) int {
	switch {
	case reason == jobsplit.LowPrefillEP:
		return 1
	case reason == jobsplit.Collided:
		return 2
	case reason == evalselect.InSuite:
		return 3
	case reason.Chosen():
		return 4
	}
	return 0
}
