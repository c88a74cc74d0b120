package sweepplan

import (
	"slices"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/keymatch"
	"github.com/sweepplan/sweepplan/matrix"
)

// Explain says what one plain changelog entry that named these keys would run.
// They may be patterns, as in [matrix.Selection].
func (p *Project) Explain(keys []string, opts Options) ([]Explanation, error) {
	return p.explain(keys, &Plan{}, opts)
}

func (p *Project) explain(patterns []string, plan *Plan, opts Options) ([]Explanation, error) {
	rows, err := p.catalog.Expand(matrix.Selection{Keys: append([]string{}, patterns...)})
	if err != nil {
		return nil, err
	}
	keys, _ := keymatch.Resolve(patterns, p.catalog.Keys())
	explanations := make([]Explanation, len(keys))
	byKey := map[string]*Explanation{}
	var unnamed []string
	for i, key := range keys {
		config, _ := p.catalog.Config(key)
		x := Explanation{Config: key, Pos: config.Pos, Entries: []diag.Pos{}, Items: []ExplainedItem{}}
		x.MinEvalConc, x.EvalSeqLens = p.policy.MinConc, slices.Clone(p.policy.SeqLens)
		for _, e := range plan.Entries {
			if slices.Contains(e.Configs, key) {
				x.Entries = append(x.Entries, e.Entry.Pos)
			}
		}
		if len(x.Entries) == 0 {
			unnamed = append(unnamed, key)
		}
		explanations[i] = x
		byKey[key] = &explanations[i]
	}
	supposed, err := p.plan([]PlannedEntry{{Configs: unnamed}}, opts)
	if err != nil {
		return nil, err
	}
	fates := fatesOf(slices.Concat(plan.Entries, supposed.Entries))
	for _, row := range rows {
		byKey[row.Config].add(row, fates)
	}
	return explanations, nil
}

func fatesOf(entries []PlannedEntry) map[place]ExplainedPoint {
	fates, items := map[place]ExplainedPoint{}, memo(itemOf)
	for _, e := range entries {
		for _, v := range e.verdicts() {
			if at := (place{items(v.row), v.conc}); !fates[at].Evaluated { // of a repeated point, one may be chosen
				fates[at] = ExplainedPoint{Evaluated: v.reason.Chosen(), Reason: v.reason, TakenBy: v.takenBy()}
			}
		}
	}
	for _, e := range entries {
		for _, job := range e.Jobs.Benchmarks() {
			at := place{item: itemOf(&job.Row)}
			for _, at.conc = range job.Row.Conc {
				fate := fates[at]
				fate.Benchmarked = true
				fates[at] = fate
			}
		}
	}
	return fates
}

func (x *Explanation) add(row matrix.Row, fates map[place]ExplainedPoint) {
	at := place{item: itemOf(&row)}
	if n := len(x.Items); n == 0 || itemOf(&x.Items[n-1].Row) != at.item {
		x.Items = append(x.Items, ExplainedItem{Pos: row.Pos, Row: row})
	}
	item := &x.Items[len(x.Items)-1]
	for _, at.conc = range row.Conc {
		if slices.ContainsFunc(item.Points, func(p ExplainedPoint) bool { return p.Conc == at.conc }) {
			continue
		}
		fate := fates[at]
		if fate.Conc = at.conc; fate.Reason == "" {
			fate.Reason = NotRequested
		}
		item.Points = append(item.Points, fate)
	}
}
