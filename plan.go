package sweepplan

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/internal/keymatch"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
	"github.com/sweepplan/sweepplan/rule"
)

// Options modify a plan. The zero value runs each entry as it is written.
type Options struct {
	// TrimConc keeps one benchmark of each setup, at its lowest concurrency.
	TrimConc bool
	// EvalsOnly starts no benchmarks, whatever the entries say.
	EvalsOnly bool
	// AllEvals starts every eval. Unlike an entry's field, it keeps the benchmarks.
	AllEvals bool

	// Base is the project before the change. Append-only and retired entries need
	// it. The methods of [Change] read it themselves if it is nil.
	Base *Project

	// Binder, if not nil, is asked about the rows before evals are selected.
	Binder Binder

	// Fingerprinter, if not nil, gives every benchmark its recipe-fingerprint. It
	// cannot be combined with a Binder. Without either, rows with an SRTRecipe have
	// no fingerprint, and the plan warns of that.
	Fingerprinter Fingerprinter
}

// ErrEvalsOnly and ErrAllEvals are the causes of the error for an entry that
// starts no evals, and so cannot be planned with that field of [Options].
var (
	ErrEvalsOnly = errors.New("the entry cannot be planned with Options.EvalsOnly")
	ErrAllEvals  = errors.New("the entry cannot be planned with Options.AllEvals")
)

func (o Options) validate() error {
	if o.Base != nil && !o.Base.opened() {
		return errNotOpened
	}
	if o.Binder != nil && o.Fingerprinter != nil {
		return errors.New("sweepplan: Options cannot have both a Binder and a Fingerprinter")
	}
	return nil
}

// A Plan is the jobs for a list of changelog entries.
type Plan struct {
	Jobs    jobsplit.Jobs  // of all entries
	Entries []PlannedEntry // in the order given

	// Warnings are to be shown with the plan: an entry that starts no job, a field
	// that is ignored, a removal that was allowed, and the like. [Change.Check]
	// finds many more.
	Warnings diag.List

	// Minutes and Budget are those of the project's settings. They do not reach the JSON.
	Minutes []rule.Minutes
	Budget  []rule.Budget

	// BaseRef and HeadRef are for the caller to set. They only label the JSON.
	BaseRef, HeadRef string

	spellsNoEvals bool // in the JSON of each entry
}

// Cost returns the GPU time that the plan's jobs take, by its Minutes.
func (p *Plan) Cost() rule.Cost { return rule.CostOf(p.Jobs, p.Minutes) }

// A PlannedEntry is a changelog entry and its share of a [Plan].
type PlannedEntry struct {
	Entry changelog.Entry

	// Configs are the keys that the entry names, with patterns resolved. Those of
	// a retired entry are keys of the base.
	Configs []string

	// Modes are what its configs are split under: [jobsplit.NoEvals] for the
	// benchmarks, then [jobsplit.EvalsOnly] or [jobsplit.AllEvals] for the evals.
	// Either may be missing, and a retired entry has neither.
	Modes []jobsplit.Mode

	Jobs    jobsplit.Jobs
	Omitted []Omission

	points     []jobsplit.PointResult // what became of each point that the entry took
	incomplete bool                   // some or all of its configs were left out for errors
}

// Plan returns the jobs that the entries start.
//
// Entries with all-evals go first, and otherwise they keep their order. Each
// takes the scenarios of its configs that no earlier entry took, benchmarks and
// evals separately, so that nothing runs twice. Evals are selected among the
// configs that one entry takes the same scenarios of.
func (p *Project) Plan(entries []changelog.Entry, opts Options) (*Plan, error) {
	if !p.opened() {
		return nil, errNotOpened
	}
	if err := opts.validate(); err != nil {
		return nil, err
	}
	resolved, errs := p.resolve(entries, opts)
	if len(errs) > 0 {
		return nil, limit.Cap(errs)
	}
	plan, err := p.plan(resolved, opts)
	if err != nil {
		return nil, err
	}
	plan.noteIfNoEntries()
	return plan, nil
}

// noteIfNoEntries says why a plan is empty, if it has no entry that could say so.
func (p *Plan) noteIfNoEntries() {
	if len(p.Entries) == 0 {
		const message = "the plan has no new changelog entry, and so no job"
		const hint = "add one if something should run"
		p.Warnings = append(p.Warnings, diag.NewNote(diag.Pos{}, diag.NoJobs, message, hint))
	}
}

// modesOf resolves the fields of an entry and the options to modes.
func modesOf(e changelog.Entry, opts Options) []jobsplit.Mode {
	var modes []jobsplit.Mode
	if asksForBenchmarks(e) && !opts.EvalsOnly {
		modes = append(modes, jobsplit.NoEvals)
	}
	switch {
	case fieldAgainstEvals(e) != "":
		return modes
	case e.AllEvals || opts.AllEvals:
		return append(modes, jobsplit.AllEvals)
	}
	return append(modes, jobsplit.EvalsOnly)
}

func asksForBenchmarks(e changelog.Entry) bool { return !e.EvalsOnly && !e.AllEvals && !e.Retired }

// fieldAgainstEvals names the field by which an entry starts no evals, if it has one.
func fieldAgainstEvals(e changelog.Entry) string {
	switch {
	case e.Retired:
		return "retired"
	case e.AppendOnly:
		return "append-only"
	case e.NoEvals:
		return "no-evals"
	}
	return ""
}

func isAppendOnly(e changelog.Entry) bool { return e.AppendOnly }

// covers reports whether an entry's scenario-type includes a scenario.
func covers(e changelog.Entry, s matrix.Scenario) bool {
	return len(e.Scenarios) == 0 || slices.Contains(e.Scenarios, s)
}

// resolve finds each entry's configs, and whatever stands in the way of planning
// the entries together. It returns one PlannedEntry for each entry, errors or not.
func (p *Project) resolve(entries []changelog.Entry, opts Options) ([]PlannedEntry, diag.List) {
	resolved := make([]PlannedEntry, len(entries))
	for i, e := range entries {
		resolved[i].Entry = e
	}
	r := resolver{base: opts.Base, keys: p.keys(), baseKeys: opts.Base.keys()}
	named := 0
	for i, e := range entries {
		resolved[i].Configs = r.configsOf(e)
		err := e.Validate(p.settings.Schema.SkipScenarios...)
		r.errs = append(r.errs, diag.From(err)...)
		r.checkOptions(e, opts)
		named += len(resolved[i].Configs)
		if named > limit.Named {
			message := "the entries pass the limit of " + english.Number(limit.Named) + " named configs here"
			r.report(diag.NewError(e.Pos, diag.Limit, message, "plan fewer entries at once, or narrow their patterns"))
			return resolved, r.errs
		}
	}
	r.checkAppendOnlyIsAlone(entries)
	return resolved, r.errs
}

// A resolver matches the keys of entries against a project and its base.
type resolver struct {
	base           *Project // nil if there is none
	keys, baseKeys *keymatch.Set
	errs           diag.List
}

func (r *resolver) report(d diag.Diagnostic) { r.errs = append(r.errs, d) }

// configsOf returns the keys that an entry names, in order and each once.
func (r *resolver) configsOf(e changelog.Entry) []string {
	if e.Retired && r.base == nil {
		r.report(diag.NewError(e.Pos, diag.InvalidBase, "a retired entry needs the base revision", "set Options.Base"))
		return nil
	}
	var configs []string
	for i, pattern := range e.ConfigKeys {
		pos := e.Pos
		if i < len(e.KeyPos) {
			pos = e.KeyPos[i]
		}
		if e.Retired {
			configs = append(configs, r.matchRetired(pattern, pos)...)
		} else {
			configs = append(configs, r.match(pattern, pos)...)
		}
	}
	return inorder.Distinct(configs)
}

// match returns the project's keys that a pattern stands for.
func (r *resolver) match(pattern string, pos diag.Pos) []string {
	keys := r.keys.Star(pattern)
	if len(keys) > 0 || r.full() {
		return keys
	}
	unknown := r.keys.Unknown(pos, pattern)
	if len(r.baseKeys.Star(pattern)) > 0 {
		unknown.Hint = `this change deletes that config; name its successor, or give the entry "retired: true"`
	}
	r.report(unknown)
	return nil
}

// matchRetired returns the base's keys that a pattern of a retired entry stands for.
func (r *resolver) matchRetired(pattern string, pos diag.Pos) []string {
	keys := r.baseKeys.Star(pattern)
	switch {
	case r.full():
	case len(keys) == 0 && !r.base.knowsAllKeys():
		r.report(inBase(r.base.errs))
	case len(keys) == 0:
		unknown := r.baseKeys.Unknown(pos, pattern)
		unknown.Message = "the base revision has no config " + english.Quote(pattern) + " to retire"
		r.report(unknown)
	}
	for _, key := range keys {
		if len(r.keys.Star(key)) > 0 && !r.full() {
			message := english.Quote(key) + " is retired, but still exists"
			r.report(diag.NewError(pos, diag.InvalidValue, message, "delete that config, or leave it out of the entry"))
		}
	}
	return keys
}

// full reports whether further errors would go unreported, so that it is no use
// working out their hints.
func (r *resolver) full() bool { return len(r.errs) > limit.Errors }

// checkOptions refuses an entry that starts no evals, if the options ask for evals.
func (r *resolver) checkOptions(e changelog.Entry, opts Options) {
	field := fieldAgainstEvals(e)
	if field == "" {
		return
	}
	refuse := func(request string, cause error) {
		message := fmt.Sprintf("an entry with %s starts no evals, but the plan asks for %s", field, request)
		r.report(diag.NewError(e.Pos, diag.InvalidValue, message, "drop one of the two").WithCause(cause))
	}
	if opts.EvalsOnly {
		refuse("evals only", ErrEvalsOnly)
	}
	if opts.AllEvals {
		refuse("all evals", ErrAllEvals)
	}
}

func (r *resolver) checkAppendOnlyIsAlone(entries []changelog.Entry) {
	first := slices.IndexFunc(entries, isAppendOnly)
	hasOthers := slices.ContainsFunc(entries, func(e changelog.Entry) bool { return !e.AppendOnly })
	if first >= 0 && hasOthers {
		const message = "an append-only entry cannot share a plan with other entries"
		r.report(diag.NewError(entries[first].Pos, diag.NotAppendOnly, message, "move it to a change of its own"))
	}
}
