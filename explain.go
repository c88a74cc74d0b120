package sweepplan

import (
	"cmp"
	"math"
	"slices"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/list"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// Explain says what one plain changelog entry that named these keys would run.
// They may be patterns, as in [matrix.Selection].
func (p *Project) Explain(keys []string, opts Options) ([]Explanation, error) {
	if !p.opened() {
		return nil, errNotOpened
	}
	return p.explain(keys, &Plan{}, opts)
}

func (p *Project) explain(patterns []string, plan *Plan, opts Options) ([]Explanation, error) {
	rows, err := p.catalog.Expand(matrix.Selection{Keys: append([]string{}, patterns...)})
	if err != nil {
		return nil, err
	}
	keys, _ := p.keys().Resolve(patterns)
	namedAt := map[string][]diag.Pos{}
	for _, e := range plan.Entries {
		for _, key := range e.Configs {
			namedAt[key] = append(namedAt[key], e.Entry.Pos)
		}
	}
	unnamed := slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return namedAt[key] != nil })
	opts.Fingerprinter = nil
	supposed, err := p.plan([]PlannedEntry{{Configs: unnamed}}, opts)
	if err != nil {
		return nil, err
	}
	fates := fatesOf(slices.Concat(plan.Entries, supposed.Entries))
	explanations := make([]Explanation, len(keys))
	for i, key := range keys {
		config, _ := p.catalog.Config(key)
		x := Explanation{Config: key, Pos: config.Pos, Entries: append([]diag.Pos{}, namedAt[key]...), Items: []ExplainedItem{}}
		x.MinEvalConc, x.EvalSeqLens = p.policy.MinConc, slices.Clone(p.policy.SeqLens)
		x.Skipped = list.Map(config.Skipped(), func(b matrix.Block) matrix.Scenario { return b.Scenario })
		n := 0
		for n < len(rows) && rows[n].Config == key {
			n++
		}
		x.addItems(rows[:n], fates)
		explanations[i], rows = x, rows[n:]
	}
	return explanations, nil
}

// fates are what the entries of a plan make of each point.
type fates struct {
	points     map[place]ExplainedPoint
	collisions map[item][]Collision
}

func fatesOf(entries []PlannedEntry) fates {
	f, items := fates{map[place]ExplainedPoint{}, map[item][]Collision{}}, memo(itemOf)
	for _, e := range entries {
		for _, v := range e.verdicts() {
			at := place{items(v.row), v.conc}
			f.points[at] = f.points[at].with(v)
		}
		for _, s := range e.skips {
			if s.Reason == jobsplit.Collided {
				f.collisions[items(s.Row)] = append(f.collisions[items(s.Row)], collisionOf(s))
			}
		}
		for _, job := range e.Jobs.Benchmarks() {
			at := place{item: itemOf(&job.Row)}
			for _, at.conc = range job.Row.Conc {
				fate := f.points[at]
				fate.Benchmarked = true
				f.points[at] = fate
			}
		}
	}
	return f
}

// with adds a verdict. A point has several if it has a suite or is repeated, and
// its reason is the one that says the most.
func (p ExplainedPoint) with(v verdict) ExplainedPoint {
	weight := func(r evalselect.Reason) int {
		if r.Chosen() && r != evalselect.InSuite {
			return math.MaxInt
		}
		return slices.Index([]evalselect.Reason{LowPrefillEP, jobsplit.Collided, evalselect.InSuite}, r)
	}
	if weight(v.reason) >= weight(p.Reason) {
		p.Evaluated, p.Reason, p.TakenBy = v.reason.Chosen(), v.reason, v.takenBy()
	}
	if v.reason == evalselect.InSuite {
		p.Suite = v.suite
	}
	return p
}

// addItems takes the rows of the config, in order.
func (x *Explanation) addItems(rows []matrix.Row, f fates) {
	var last item
	var seen map[int]bool
	for i := range rows {
		at := place{item: itemOf(&rows[i])}
		if at.item != last {
			last, seen = at.item, map[int]bool{}
			x.Items = append(x.Items, ExplainedItem{Pos: rows[i].Pos, Row: rows[i], Collisions: f.collisions[at.item]})
		}
		current := &x.Items[len(x.Items)-1]
		for _, at.conc = range rows[i].Conc {
			if fate := f.points[at]; !seen[at.conc] {
				seen[at.conc], fate.Conc, fate.Reason = true, at.conc, cmp.Or(fate.Reason, NotRequested)
				current.Points = append(current.Points, fate)
			}
		}
	}
}
