package sweepplan

import (
	"slices"

	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/lint"
	"github.com/sweepplan/sweepplan/internal/list"
	"github.com/sweepplan/sweepplan/internal/problem"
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
// covers the new entries, and the configs that they name or that the change
// alters. Whatever would make [Change.Plan] fail is among the findings as an
// error, except that a change need not add an entry.
func (c Change) Check(opts CheckOptions) diag.List {
	l, err := c.load()
	if err != nil {
		return problem.From(err).Sorted()
	}
	in := lint.Input{
		Catalog:     l.head.catalog,
		Repository:  l.head.settings.Repository,
		PRNumber:    opts.PRNumber,
		MinEvalConc: l.head.policy.MinConc,
		Links:       l.delta.Relinked,
	}
	plan, err := l.plan(opts.Plan)
	findings := slices.Concat(problem.From(err), l.warnings())
	if err == nil {
		in.Entries, in.Plan = lintEntries(plan), plan
		findings = append(findings, slices.DeleteFunc(plan.Warnings, func(d diag.Diagnostic) bool { return d.Code == diag.NoFingerprint })...)
	} else {
		for _, e := range l.delta.Added {
			in.Entries = append(in.Entries, lint.Entry{Entry: e})
		}
	}
	if len(l.head.errs) == 0 {
		findings = append(findings, l.coverConfigs(&in, opts.All)...)
		if opts.All {
			findings = append(findings, l.coverHistory(&in)...)
		}
	}
	return slices.DeleteFunc(append(findings, lint.Run(in)...), func(d diag.Diagnostic) bool {
		return d.Severity != diag.Error && slices.Contains(l.head.settings.Ignore, d.Code)
	}).Sorted()
}

func lintEntries(plan *Plan) (entries []lint.Entry) {
	for _, e := range plan.Entries {
		entry := lint.Entry{Entry: e.Entry, Jobs: e.Jobs, Planned: true}
		entry.Yielded = slices.ContainsFunc(e.Omitted, func(o Omission) bool { return o.Cause == Taken || o.Cause == Trimmed })
		for _, v := range e.verdicts() {
			entry.Verdicts = append(entry.Verdicts, lint.Verdict{Config: v.row.Config, Reason: v.reason, TakenBy: v.takenBy()})
		}
		entries = append(entries, entry)
	}
	return entries
}

func (l *loaded) coverConfigs(in *lint.Input, all bool) (findings diag.List) {
	entries, _ := l.head.resolve(l.delta.Added, Options{}) // planning has reported its errors
	named, benchmarked := scopeOf(entries)
	var diffs []ConfigDiff
	if base := l.readBase(); len(base.errs) == 0 {
		diffs, findings = compare(l.head, base).diffConfigs()
	} else if !slices.ContainsFunc(l.delta.Added, isAppendOnly) {
		d := inBase(base.errs)
		d.Severity, d.Hint = diag.Note, "only the configs that new entries name were checked"
		findings = diag.List{d}
	}
	// An entry that cannot be read may well name the config.
	allNamesKnown := l.changelogErrs == nil && (in.Plan != nil || len(l.delta.Added) == 0)
	for _, key := range l.head.catalog.Keys() {
		i := slices.IndexFunc(diffs, func(d ConfigDiff) bool { return d.Config == key })
		if !all && !named[key] && i < 0 {
			continue
		}
		config := lint.Config{}
		config.Config, _ = l.head.catalog.Config(key)
		var err error
		config.Rows, err = l.head.rowsOf(key)
		if all {
			findings = append(findings, problem.From(err)...)
		}
		if i >= 0 && allNamesKnown {
			config.Unlisted = unlisted(diffs[i], benchmarked)
			config.Unlisted.Named = named[key]
		}
		in.Configs = append(in.Configs, config)
	}
	return findings
}

func unlisted(d ConfigDiff, benchmarked map[claim]bool) lint.Unlisted {
	count := func(recipes []RecipeDiff) (n int) {
		for _, r := range recipes {
			if !benchmarked[claim{config: d.Config, scenario: r.Row.Kind.Scenario()}] {
				n += len(r.Conc)
			}
		}
		return n
	}
	return lint.Unlisted{New: !d.InBase, Unmeasured: count(d.Added) + count(d.Changed), Removed: count(d.Removed)}
}

func (l *loaded) coverHistory(in *lint.Input) (findings diag.List) {
	history, err := changelog.Compare(changelog.Versions{Name: l.versions.Name, Head: l.versions.Head, SkipScenarios: l.versions.SkipScenarios})
	for _, d := range problem.From(err) {
		if !slices.Contains(l.changelogErrs, d) {
			d.Severity = diag.Warning
			findings = append(findings, d)
		}
	}
	keys, isNew := l.head.keys(), list.Set(list.Map(l.delta.Added, func(e changelog.Entry) diag.Pos { return e.Pos }))
	for _, e := range history.Added {
		if isNew[e.Pos] {
			continue
		}
		in.History = append(in.History, lint.OldEntry{Entry: e, Plan: func() lint.Entry {
			var configs []string
			for _, pattern := range e.ConfigKeys {
				configs = append(configs, keys.Star(pattern)...)
			}
			plan, err := l.head.plan([]PlannedEntry{{Entry: e, Configs: list.Distinct(configs)}}, Options{})
			if err != nil {
				return lint.Entry{Entry: e}
			}
			return lintEntries(plan)[0]
		}})
	}
	return findings
}
