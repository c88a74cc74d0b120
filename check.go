package sweepplan

import (
	"slices"

	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/launcher"
	"github.com/sweepplan/sweepplan/internal/lint"
	"github.com/sweepplan/sweepplan/internal/list"
)

// CheckOptions say what [Change.Check] covers.
type CheckOptions struct {
	// Plan are the options that the change will be planned with.
	Plan Options

	// All covers every config, and the old entries too. Those cannot be edited,
	// so an error in one is a warning, and a retired config is no finding.
	All bool

	// PRNumber is the pull request that new entries must link to, if not zero.
	PRNumber int
}

// Check returns what is wrong or looks wrong with the change, in file order. It
// covers the new entries, and the configs that they name or whose points, script
// or recipe the change alters. Whatever would make [Change.Plan] fail is among the
// findings as an error, except that a change need not add an entry. An error in
// one config hides nothing about the others.
func (c Change) Check(opts CheckOptions) diag.List {
	l, err := c.load()
	if err != nil {
		return diag.From(err).Sorted()
	}
	in := lint.Input{
		Catalog:     l.head.sound().catalog,
		Files:       launcher.Open(l.at.Whole, l.at.Path),
		Recipes:     l.head.configs.Recipes(),
		Repository:  l.head.settings.Repository,
		PRNumber:    opts.PRNumber,
		MinEvalConc: l.head.policy.MinConc,
		Links:       l.delta.Relinked,
	}
	a := l.alterations(in.Files)
	findings := slices.Concat(l.warnings(), a.errs, l.checkStyle(), l.coverConfigs(&in, a, opts.All))
	if in.Altered = a.altered; len(l.base.errs) == 0 {
		in.Base = l.base.catalog
	} else if len(l.head.errs) == 0 && !slices.ContainsFunc(l.delta.Added, isAppendOnly) {
		d := inBase(l.base.errs)
		d.Severity, d.Hint = diag.Note, "a change to what cannot be read there goes unnoticed"
		findings = append(findings, d)
	}
	if plan, err := l.plan(opts.Plan); err == nil {
		in.Entries, in.Plan = lintEntries(plan), plan
		findings = append(findings, plan.Warnings...)
		l.tryAppending(in.Entries, a, opts.Plan)
	} else {
		var warnings diag.List
		in.Entries, warnings = l.planAroundErrors(opts.Plan)
		findings = slices.Concat(findings, diag.From(err), warnings)
	}
	if opts.All {
		findings = append(findings, l.coverHistory(&in)...)
	}
	return slices.DeleteFunc(append(findings, lint.Run(in)...), func(d diag.Diagnostic) bool {
		return d.Code == diag.NoFingerprint || d.Severity != diag.Error && slices.Contains(l.head.settings.Ignore, d.Code)
	}).Sorted()
}

func (l *changeState) checkStyle() diag.List {
	if l.head.settings.ChangelogStyle != StrictStyle || l.changelogErrs != nil {
		return nil
	}
	return diag.From(changelog.CheckStyle(l.versions))
}

// planAroundErrors plans the entries for those of their configs that have no
// error, so that the rules can still look at them.
func (l *changeState) planAroundErrors(opts Options) ([]lint.Entry, diag.List) {
	unplanned := list.Map(l.delta.Added, func(e changelog.Entry) lint.Entry { return lint.Entry{Entry: e} })
	entries, faults := l.head.resolve(l.delta.Added, opts)
	if l.changelogErrs != nil || faults != nil || slices.ContainsFunc(l.delta.Added, isAppendOnly) {
		return unplanned, nil
	}
	head, partial := l.head.sound(), make([]bool, len(entries))
	unusable := memo(func(key string) bool {
		_, ok := head.catalog.Config(key)
		_, err := head.rowsOf(key)
		return !ok || err != nil
	})
	for i, e := range entries {
		entries[i].Configs = slices.DeleteFunc(e.Configs, unusable)
		partial[i] = len(entries[i].Configs) < len(e.Configs)
	}
	opts.Fingerprinter = nil
	plan, err := head.plan(entries, opts)
	if err != nil {
		return unplanned, nil
	}
	planned := lintEntries(plan)
	for i := range planned {
		planned[i].Yielded = planned[i].Yielded || partial[i]
	}
	return planned, plan.Warnings
}

// tryAppending notes what plain entries would run as append-only, if the change
// only adds points and that would be accepted.
func (l *changeState) tryAppending(entries []lint.Entry, a alterations, opts Options) {
	isPlain := func(e changelog.Entry) bool {
		return asksForBenchmarks(e) && !e.AppendOnly && !e.NoEvals && e.EvalMinPrefillEP == 0
	}
	onlyGains := len(a.diffs) > 0 && len(a.edits) == 0
	for _, d := range a.diffs {
		onlyGains = onlyGains && d.InBase && len(d.Removed)+len(d.Changed) == 0
	}
	if !onlyGains || opts.EvalsOnly || opts.AllEvals || slices.ContainsFunc(l.delta.Added, func(e changelog.Entry) bool { return !isPlain(e) }) {
		return
	}
	appending := slices.Clone(l.delta.Added)
	for i := range appending {
		appending[i].AppendOnly = true
	}
	if plan, err := l.head.Plan(appending, Options{TrimConc: opts.TrimConc, Base: l.base}); err == nil {
		for i, e := range plan.Entries {
			entries[i].Appended = e.Jobs
		}
	}
}
