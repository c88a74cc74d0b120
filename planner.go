package sweepplan

import (
	"slices"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/internal/pointdiff"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// plan makes the plan of entries that are resolved and valid.
func (p *Project) plan(entries []PlannedEntry, opts Options) (*Plan, error) {
	pl := p.newPlanner(entries, opts)
	if err := bindPlanners(opts.Binder, pl); err != nil {
		return nil, err
	}
	plan, err := pl.finish()
	if err != nil {
		return nil, err
	}
	plan.Warnings = append(plan.Warnings, warnOfMissingFingerprints(plan.Jobs)...)
	if opts.Binder == nil {
		plan.Warnings = append(plan.Warnings, warnIfUnbound(pl.splitBatches())...)
	}
	return plan, nil
}

// A planner makes a plan in two steps. It first expands what each entry takes,
// and later splits all those rows together. In between, the rows can be bound.
type planner struct {
	project *Project
	opts    Options
	entries []PlannedEntry

	takenBy         map[claim]int         // the index of the entry
	appendOnly      *pointdiff.Comparison // nil unless the entries are append-only
	batches         []batch
	benchmarkPoints int

	warnings diag.List
	errs     diag.List // for which configs were left out
}

// A claim is one scenario of one config, to benchmark or to evaluate.
type claim struct {
	config   string
	scenario matrix.Scenario
	evals    bool
}

// A batch is the rows that one entry takes the same scenarios of, under one of its modes.
type batch struct {
	entry     *PlannedEntry
	mode      jobsplit.Mode
	selection matrix.Selection
	rows      []matrix.Row

	// newConcs holds the concurrencies of each row that the base lacks, if the
	// entry is append-only.
	newConcs [][]int
}

// newPlanner returns a planner that has expanded the entries. It goes on to fill them in.
func (p *Project) newPlanner(entries []PlannedEntry, opts Options) *planner {
	pl := &planner{project: p, opts: opts, entries: entries}
	pl.addEntries()
	return pl
}

// addEntries makes the batches of all entries. It leaves out the configs that have
// errors, and keeps those errors.
func (pl *planner) addEntries() {
	pl.takenBy = map[claim]int{}
	for i := range pl.entries {
		pl.entries[i].Modes = modesOf(pl.entries[i].Entry, pl.opts)
	}
	if len(pl.entries) > 0 && pl.entries[0].Entry.AppendOnly {
		if errs := pl.compareWithBase(); len(errs) > 0 {
			pl.giveUp(errs)
			return
		}
	}
	for _, i := range planningOrder(pl.entries) {
		pl.addEntry(i)
		if pl.benchmarkPoints > limit.Points {
			pl.giveUp(diag.From(limit.SweepTooLarge(pl.entries[i].Entry.Pos)))
			return
		}
	}
}

// compareWithBase prepares for append-only entries. It refuses every change to a
// config that they do not cover.
func (pl *planner) compareWithBase() diag.List {
	base := pl.opts.Base
	pos := pl.entries[0].Entry.Pos
	if base == nil {
		const message = "an append-only entry needs the base revision"
		return diag.List{diag.NewError(pos, diag.NotAppendOnly, message, "set Options.Base")}
	}
	if len(base.errs) > 0 {
		return diag.List{inBase(base.errs)}
	}
	scope := pointdiff.Scope{}
	for _, e := range pl.entries {
		covered := slices.DeleteFunc(matrix.Scenarios(), func(s matrix.Scenario) bool { return !covers(e.Entry, s) })
		for _, key := range e.Configs {
			scope[key] = append(scope[key], covered...)
		}
	}
	pl.appendOnly = pointdiff.Compare(pl.project.configs, base.configs)
	return pl.appendOnly.CheckScope(pos, scope)
}

// planningOrder returns the indexes of the entries, those with all-evals first.
func planningOrder(entries []PlannedEntry) []int {
	var first, rest []int
	for i, e := range entries {
		if e.Entry.AllEvals {
			first = append(first, i)
		} else {
			rest = append(rest, i)
		}
	}
	return append(first, rest...)
}

// giveUp leaves every entry without jobs, for errors that are no one config's.
func (pl *planner) giveUp(errs diag.List) {
	pl.errs = append(pl.errs, errs...)
	pl.batches = nil
	for i := range pl.entries {
		pl.entries[i].incomplete = true
	}
}

func (pl *planner) addEntry(index int) {
	e := &pl.entries[index]
	if len(e.Modes) == 0 {
		return
	}
	for _, key := range e.Configs {
		if !pl.project.configs.Has(key) { // it has errors, which are reported already
			e.incomplete = true
		}
		omitted, warnings := pl.project.skippedScenarios(key, e.Entry.Scenarios, e.Modes[0])
		e.Omitted = append(e.Omitted, omitted...)
		pl.warnings = append(pl.warnings, warnings...)
	}
	first := len(pl.batches)
	for _, mode := range e.Modes {
		for _, selection := range pl.take(index, !mode.Benchmarks()) {
			b := batch{entry: e, mode: mode, selection: selection}
			// An entry's evals are mostly selected among the very rows that it benchmarks.
			twin := slices.IndexFunc(pl.batches[first:], b.hasSameSelection)
			if twin >= 0 {
				b.rows = pl.batches[first+twin].rows
			} else {
				pl.expand(&b)
			}
			pl.addBatch(b)
		}
	}
}

func (b batch) hasSameSelection(other batch) bool {
	return slices.Equal(b.selection.Keys, other.selection.Keys) &&
		slices.Equal(b.selection.Scenarios, other.selection.Scenarios)
}

// take claims what is left of an entry's configs. It returns one selection for
// each set of scenarios, in order of first appearance.
func (pl *planner) take(index int, evals bool) []matrix.Selection {
	var selections []matrix.Selection
	for _, key := range pl.entries[index].Configs {
		scenarios := pl.takeScenarios(index, key, evals)
		if len(scenarios) == 0 {
			continue
		}
		i := slices.IndexFunc(selections, func(s matrix.Selection) bool { return slices.Equal(s.Scenarios, scenarios) })
		if i < 0 {
			i = len(selections)
			selections = append(selections, matrix.Selection{Scenarios: scenarios})
		}
		selections[i].Keys = append(selections[i].Keys, key)
	}
	return selections
}

// takeScenarios claims the scenarios of one config that an entry covers and no
// earlier entry took. It lists the config's other scenarios as omitted.
func (pl *planner) takeScenarios(index int, key string, evals bool) []matrix.Scenario {
	e := &pl.entries[index]
	config, ok := pl.project.configs.Config(key)
	if !ok {
		return nil
	}
	var scenarios []matrix.Scenario
	for _, scenario := range matrix.Scenarios() {
		wanted := claim{config: key, scenario: scenario, evals: evals}
		earlier, taken := pl.takenBy[wanted]
		omission := Omission{Config: key, Scenario: scenario, Evals: evals}
		switch {
		case !covers(e.Entry, scenario):
			omission.Cause = Filtered
			omission.Filter = "scenario-type"
		case taken:
			omission.Cause = Taken
			omission.By = earlier
		default:
			pl.takenBy[wanted] = index
			scenarios = append(scenarios, scenario)
			continue
		}
		if config.Has(string(scenario)) {
			e.Omitted = append(e.Omitted, omission)
		}
	}
	return scenarios
}

// expand gives a batch the rows of those of its configs that can be expanded.
func (pl *planner) expand(b *batch) {
	catalog := pl.project.catalog
	trace, err := catalog.Trace(b.selection)
	if err != nil {
		errs := diag.From(err)
		pl.errs = append(pl.errs, errs...)
		b.entry.incomplete = true
		if pl.appendOnly != nil || hasCode(errs, diag.Limit) {
			return
		}
		rest := b.selection
		rest.Keys = slices.DeleteFunc(slices.Clone(rest.Keys), func(key string) bool {
			_, err := catalog.Expand(matrix.Selection{Keys: []string{key}, Scenarios: rest.Scenarios})
			return err != nil
		})
		trace, err = catalog.Trace(rest)
		pl.errs = append(pl.errs, diag.From(err)...)
	}
	b.rows = trace.Rows
	pl.warnings = append(pl.warnings, trace.Warnings...)
	if pl.appendOnly != nil {
		pl.keepNewRows(b)
	}
}

// keepNewRows leaves an append-only batch the rows that have a point which the
// base lacks. They stay whole until they have been bound.
func (pl *planner) keepNewRows(b *batch) {
	e := b.entry
	rows := b.rows
	b.rows = nil
	additions, errs := pl.additions(e.Entry.Pos, b.selection, rows)
	if len(errs) > 0 {
		pl.errs = append(pl.errs, errs...)
		e.incomplete = true
		return
	}
	for i, addition := range additions {
		if addition.InBase > 0 {
			e.Omitted = omit(e.Omitted, Omission{Config: rows[i].Config, Cause: InBase, Points: addition.InBase})
		}
		if len(addition.New) > 0 {
			b.rows = append(b.rows, rows[i])
			b.newConcs = append(b.newConcs, addition.New)
		}
	}
}

// additions compares the rows of a selection with those that it has in the base.
func (pl *planner) additions(pos diag.Pos, sel matrix.Selection, rows []matrix.Row) ([]pointdiff.Addition, diag.List) {
	oldRows, err := pl.opts.Base.catalog.Expand(sel)
	if err != nil {
		return nil, diag.List{inBase(diag.From(err))}
	}
	return pl.appendOnly.Appended(pos, sel.Keys[0], oldRows, rows)
}

func (pl *planner) addBatch(b batch) {
	pl.batches = append(pl.batches, b)
	if b.mode.Benchmarks() {
		for i := range b.rows {
			pl.benchmarkPoints += len(b.concsOf(i))
		}
	}
}

// concsOf returns the concurrencies at which the batch runs one of its rows.
func (b batch) concsOf(row int) []int {
	if b.newConcs != nil {
		return b.newConcs[row]
	}
	return b.rows[row].Conc
}

// rows returns the rows that may become jobs, in place.
func (pl *planner) rows() []*matrix.Row {
	var rows []*matrix.Row
	for _, b := range pl.batches {
		rows = append(rows, pointersTo(b.rows)...)
	}
	return inorder.Distinct(rows) // batches share rows
}

// leaveOut takes the rows of the refused configs out of every batch, and keeps the errors.
func (pl *planner) leaveOut(refused refusals) {
	pl.errs = append(pl.errs, refused.errs...)
	for i, b := range pl.batches {
		kept := batch{entry: b.entry, mode: b.mode, selection: b.selection}
		for n, row := range b.rows {
			if refused.configs[row.Config] {
				b.entry.incomplete = true
				continue
			}
			kept.rows = append(kept.rows, row)
			kept.newConcs = append(kept.newConcs, b.concsOf(n))
		}
		pl.batches[i] = kept
	}
}

// splitBatches returns the batches as they are to be split. It cuts the rows of an
// append-only entry to their new points, so binding must come first.
func (pl *planner) splitBatches() []jobsplit.Batch {
	batches := make([]jobsplit.Batch, len(pl.batches))
	for i, b := range pl.batches {
		for row, concs := range b.newConcs {
			b.rows[row].Conc = concs
		}
		batches[i] = jobsplit.Batch{Rows: b.rows, Mode: b.mode, MinPrefillEP: b.entry.Entry.EvalMinPrefillEP}
	}
	return batches
}

// split returns the outcome of each batch.
func (pl *planner) split() ([]jobsplit.Outcome, error) {
	outcomes, err := jobsplit.SplitBatches(pl.splitBatches(), pl.project.policy, pl.opts.TrimConc)
	if err != nil {
		return nil, err
	}
	points := pl.benchmarkPoints
	for i, b := range pl.batches {
		if b.mode.Benchmarks() {
			continue
		}
		for n := range outcomes[i].Jobs {
			points += len(outcomes[i].Jobs[n].Row.Conc)
		}
		if points > limit.Points {
			return nil, limit.SweepTooLarge(b.entry.Entry.Pos)
		}
	}
	return outcomes, nil
}

// finish splits the batches, and gives each entry its share of the outcome.
func (pl *planner) finish() (*Plan, error) {
	outcomes, err := pl.split()
	if err != nil {
		return nil, err
	}
	if len(pl.errs) == 0 { // A plan with errors is not run, and needs no fingerprints.
		if err := addFingerprints(pl.opts.Fingerprinter, outcomes); err != nil {
			return nil, err
		}
	}
	plan := pl.project.planWithoutJobs(pl.entries)
	for i, b := range pl.batches {
		e := b.entry
		jobs := outcomes[i].Jobs
		for n := range jobs {
			jobs[n].Planned = true
		}
		plan.Jobs = append(plan.Jobs, jobs...)
		e.Jobs = append(e.Jobs, jobs...)
		e.points = append(e.points, outcomes[i].Points...)
	}
	for i := range pl.entries {
		e := &pl.entries[i]
		onlyEvals := !slices.ContainsFunc(e.Modes, jobsplit.Mode.Benchmarks)
		e.Omitted = slices.Concat(e.Omitted, unselectedConfigs(e.points, onlyEvals), droppedPoints(e.points))
		pl.warnings = append(pl.warnings, warnIfNoJobs(e)...)
	}
	plan.Warnings = append(plan.Warnings, inorder.Distinct(pl.warnings)...)
	return plan, nil
}

// planWithoutJobs returns a plan of the entries with what the project gives every plan.
func (p *Project) planWithoutJobs(entries []PlannedEntry) *Plan {
	return &Plan{
		Entries:       entries,
		Warnings:      slices.Clone(p.warnings),
		Minutes:       slices.Clone(p.settings.Minutes),
		Budget:        slices.Clone(p.settings.Budget),
		spellsNoEvals: p.spellsNoEvals,
	}
}

// warnIfNoJobs warns of an entry that starts nothing, unless it is retired, other
// entries run its configs, or errors keep them from being planned.
func warnIfNoJobs(e *PlannedEntry) diag.List {
	wasOmitted := func(cause Cause) bool {
		return slices.ContainsFunc(e.Omitted, func(o Omission) bool { return o.Cause == cause })
	}
	runsElsewhere := wasOmitted(Taken) || wasOmitted(Trimmed)
	if len(e.Jobs) > 0 || e.Entry.Retired || runsElsewhere || e.incomplete {
		return nil
	}
	hasPoint := func(reason evalselect.Reason) bool {
		return slices.ContainsFunc(e.points, func(p jobsplit.PointResult) bool { return p.Reason == reason })
	}
	hint := "its configs have no rows"
	switch {
	case hasPoint(jobsplit.LowPrefillEP):
		hint = "its eval-min-prefill-ep drops every eval that is selected; lower or remove it"
	case len(e.points) > 0:
		hint = "no point of its configs is selected for an eval; sweepplan explain shows why"
	case wasOmitted(Skipped):
		hint = onlySkippedHint
	case len(e.Entry.Scenarios) > 0:
		hint = "its configs have no rows of that scenario-type; correct or remove the field"
	}
	return diag.List{diag.NewWarning(e.Entry.Pos, diag.NoJobs, "this entry starts no job", hint)}
}
