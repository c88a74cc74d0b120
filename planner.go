package sweepplan

import (
	"slices"

	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/internal/problem"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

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

type planner struct {
	*Project
	opts   Options
	taken  map[claim]int // by which entry
	points int           // in the jobs so far
	errs   diag.List
}

// plan fills in entries, which are resolved and valid.
func (p *Project) plan(entries []PlannedEntry, opts Options) (*Plan, error) {
	pl := planner{Project: p, opts: opts, taken: map[claim]int{}}
	if len(entries) > 0 && entries[0].Entry.AppendOnly {
		if err := p.checkAppendScope(entries, opts.Base).Err(); err != nil {
			return nil, err
		}
	}
	var first, rest []*PlannedEntry
	for i := range entries {
		entries[i].index = i
		if e := &entries[i]; e.Entry.AllEvals {
			first = append(first, e)
		} else {
			rest = append(rest, e)
		}
	}
	order := append(first, rest...)
	for _, e := range order {
		if pl.benchmarks(e) {
			pl.addBenchmarks(e)
		}
		if !e.Entry.AppendOnly && !e.Entry.NoEvals {
			pl.addEvals(e)
		}
		if pl.points > limit.Points {
			return nil, problem.TooLarge(e.Entry.Pos)
		}
	}
	if err := pl.errs.Err(); err != nil {
		return nil, err
	}
	if opts.TrimConc {
		trim(order)
	}
	plan := &Plan{Entries: entries, Warnings: slices.Clone(p.warnings)}
	for _, e := range order {
		plan.Jobs = append(plan.Jobs, e.Jobs...)
	}
	return plan, nil
}

func (pl *planner) benchmarks(e *PlannedEntry) bool {
	return asksForBenchmarks(e.Entry) && !pl.opts.EvalsOnly
}

// take claims what is left of the entry's configs, and returns it in batches:
// one for each set of scenarios, in order of first appearance.
func (pl *planner) take(e *PlannedEntry, evals bool) (batches []matrix.Selection) {
	for _, key := range e.Configs {
		config, _ := pl.catalog.Config(key)
		var scenarios []matrix.Scenario
		for _, s := range matrix.Scenarios() {
			c := claim{key, s, evals}
			by, taken := pl.taken[c]
			switch {
			case covers(e.Entry, s) && !taken:
				pl.taken[c] = e.index
				scenarios = append(scenarios, s)
			case !config.Has(s):
			case covers(e.Entry, s):
				e.Omitted = omit(e.Omitted, Omission{Config: key, Scenario: s, Cause: Taken, By: by, Evals: evals})
			default:
				e.Omitted = omit(e.Omitted, Omission{Config: key, Scenario: s, Cause: Filtered, Filter: "scenario-type", Evals: evals})
			}
		}
		if len(scenarios) == 0 {
			continue
		}
		i := slices.IndexFunc(batches, func(b matrix.Selection) bool { return slices.Equal(b.Scenarios, scenarios) })
		if i < 0 {
			i, batches = len(batches), append(batches, matrix.Selection{Scenarios: scenarios})
		}
		batches[i].Keys = append(batches[i].Keys, key)
	}
	return batches
}

func (pl *planner) addBenchmarks(e *PlannedEntry) {
	for _, batch := range pl.take(e, false) {
		rows, ok := pl.expand(batch)
		if ok && e.Entry.AppendOnly {
			var errs diag.List
			rows, errs = pl.appended(pl.opts.Base, e, batch, rows)
			pl.errs = append(pl.errs, errs...)
		}
		e.Jobs = append(e.Jobs, pl.split(rows, jobsplit.NoEvals).Jobs...)
	}
}

func (pl *planner) addEvals(e *PlannedEntry) {
	mode := jobsplit.EvalsOnly
	if e.Entry.AllEvals || pl.opts.AllEvals {
		mode = jobsplit.AllEvals
	}
	for _, batch := range pl.take(e, true) {
		rows, _ := pl.expand(batch)
		outcome := pl.split(rows, mode)
		e.skips = append(e.skips, outcome.Skips...)
		for _, job := range outcome.Jobs {
			if e.drops(&job.Row) {
				e.skips = append(e.skips, jobsplit.Skip{Row: &job.Row, Conc: job.Points(), Reason: LowPrefillEP})
				e.Omitted = omit(e.Omitted, Omission{Config: job.Row.Config, Cause: Filtered, Filter: "eval-min-prefill-ep", Evals: true, Points: 1})
			} else {
				e.Jobs = append(e.Jobs, job)
			}
		}
		e.Omitted = append(e.Omitted, unselected(outcome, !pl.benchmarks(e))...)
	}
}

func (e *PlannedEntry) drops(row *matrix.Row) bool {
	return row.Kind.IsMultiNode() && row.Prefill.EP < e.Entry.EvalMinPrefillEP
}

func (pl *planner) expand(batch matrix.Selection) (rows []matrix.Row, ok bool) {
	rows, err := pl.catalog.Expand(batch)
	pl.errs = append(pl.errs, problem.From(err)...)
	return rows, err == nil
}

func (pl *planner) split(rows []matrix.Row, mode jobsplit.Mode) jobsplit.Outcome {
	outcome, err := jobsplit.Splitter{Mode: mode, Policy: pl.policy}.Split(rows)
	pl.errs = append(pl.errs, problem.From(err)...)
	for i := range outcome.Jobs {
		outcome.Jobs[i].Planned = true
		pl.points += len(outcome.Jobs[i].Row.Conc)
	}
	return outcome
}
