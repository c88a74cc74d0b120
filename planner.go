package sweepplan

import (
	"cmp"
	"slices"

	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/internal/limit"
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
	if !p.opened() || opts.Base != nil && !opts.Base.opened() {
		return nil, errNotOpened
	}
	planned, errs := p.resolve(entries, opts)
	if err := errs.Err(); err != nil {
		return nil, err
	}
	return p.plan(planned, opts)
}

// A planner gathers the benchmarks and evals of all entries, as trimming and
// collisions reach across them, and then gives each entry its own.
type planner struct {
	*Project
	opts    Options
	entries []PlannedEntry
	taken   map[claim]int // by which entry
	change  *comparison   // if the entries are append-only

	rows   []matrix.Row // to benchmark
	evals  jobsplit.Outcome
	points int // in both
	notes  diag.List
	errs   diag.List
}

// plan fills in entries, which are resolved and valid.
func (p *Project) plan(entries []PlannedEntry, opts Options) (*Plan, error) {
	pl := planner{Project: p, opts: opts, entries: entries, taken: map[claim]int{}}
	if len(entries) > 0 && entries[0].Entry.AppendOnly {
		pl.change = compare(p, opts.Base)
		if err := pl.change.checkAppendScope(entries).Err(); err != nil {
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
		pl.noteSkipped(e)
		if pl.benchmarks(e) {
			pl.addBenchmarks(e)
		}
		if !e.Entry.AppendOnly && !e.Entry.NoEvals {
			pl.addEvals(e)
		}
		if pl.points > limit.Points {
			return nil, limit.SweepTooLarge(e.Entry.Pos)
		}
	}
	if err := pl.errs.Err(); err != nil {
		return nil, err
	}
	if err := pl.distribute(); err != nil {
		return nil, err
	}
	plan := &Plan{Entries: entries, Warnings: slices.Concat(p.warnings, inorder.Distinct(pl.notes)), spellsNoEvals: p.catalog.Layout() == matrix.RecipeLayout}
	for _, e := range order {
		plan.Jobs = append(plan.Jobs, e.Jobs...)
	}
	return plan, nil
}

func (pl *planner) noteSkipped(e *PlannedEntry) {
	for _, key := range e.Configs {
		config, _ := pl.catalog.Config(key)
		for _, b := range config.Skipped() {
			if covers(e.Entry, b.Scenario) {
				e.Omitted = append(e.Omitted, Omission{Config: key, Cause: Skipped, Scenario: b.Scenario, Evals: !pl.benchmarks(e)})
				pl.notes = append(pl.notes, skippedScenario(key, b))
			}
		}
	}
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
		rows, err := pl.catalog.Expand(batch)
		errs := diag.From(err)
		if err == nil && e.Entry.AppendOnly {
			rows, errs = pl.change.appended(e, batch, rows)
		}
		pl.rows, pl.errs = append(pl.rows, rows...), append(pl.errs, errs...)
		for i := range rows {
			pl.points += len(rows[i].Conc)
		}
	}
}

func (pl *planner) addEvals(e *PlannedEntry) {
	splitter := jobsplit.Splitter{Mode: jobsplit.EvalsOnly, Policy: pl.policy}
	if e.Entry.AllEvals || pl.opts.AllEvals {
		splitter.Mode = jobsplit.AllEvals
	}
	tooLow := func(row *matrix.Row) bool { return row.Kind.IsMultiNode() && row.Prefill.EP < e.Entry.EvalMinPrefillEP }
	for _, batch := range pl.take(e, true) {
		rows, expandErr := pl.catalog.Expand(batch)
		outcome, err := splitter.Split(rows)
		pl.errs = append(pl.errs, diag.From(cmp.Or(expandErr, err))...)
		for _, s := range outcome.Skips {
			if s.Reason == jobsplit.Collided && tooLow(s.Row) { // and so is the eval that took its key
				s.Reason, s.By = LowPrefillEP, nil
			}
			pl.evals.Skips = append(pl.evals.Skips, s)
		}
		for i := range outcome.Jobs {
			job := &outcome.Jobs[i]
			if pl.points += len(job.Row.Conc); tooLow(&job.Row) {
				pl.evals.Skips = append(pl.evals.Skips, jobsplit.Skip{Row: &job.Row, Conc: job.Concurrencies(), Reason: LowPrefillEP, Suite: job.Suite})
				e.Omitted = omit(e.Omitted, Omission{Config: job.Row.Config, Cause: Filtered, Filter: "eval-min-prefill-ep", Evals: true, Points: 1})
			} else {
				pl.evals.Jobs = append(pl.evals.Jobs, *job)
			}
		}
		e.Omitted = append(e.Omitted, unselected(outcome, !pl.benchmarks(e))...)
	}
}

// distribute gives each job and skip to the entry that took its scenario.
func (pl *planner) distribute() error {
	benchmarks, err := jobsplit.Splitter{Mode: jobsplit.NoEvals, TrimConc: pl.opts.TrimConc}.Split(pl.rows)
	if err != nil {
		return err
	}
	warnings, err := fingerprint(benchmarks.Jobs, pl.opts.Fingerprinter)
	if pl.notes = append(pl.notes, warnings...); err != nil {
		return err
	}
	if pl.policy.OnePerKey {
		pl.evals = pl.evals.OnePerKey()
	}
	owner := func(row *matrix.Row, evals bool) *PlannedEntry {
		return &pl.entries[pl.taken[claim{row.Config, row.Kind.Scenario(), evals}]]
	}
	for _, outcome := range []jobsplit.Outcome{benchmarks, pl.evals} {
		for _, job := range outcome.Jobs {
			e := owner(&job.Row, job.Bucket.IsEval())
			job.Planned = true
			e.Jobs = append(e.Jobs, job)
		}
		for _, s := range outcome.Skips {
			e := owner(s.Row, !s.Benchmark)
			if e.Omitted = omitSkip(e.Omitted, s); !s.Benchmark {
				e.skips = append(e.skips, s)
			}
		}
	}
	return nil
}
