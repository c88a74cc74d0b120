package sweepplan

import (
	"errors"
	"io/fs"
	"slices"

	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/internal/launcher"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/internal/lint"
	"github.com/sweepplan/sweepplan/internal/project"
	"github.com/sweepplan/sweepplan/jobsplit"
)

// CheckOptions say what [Change.Check] covers.
type CheckOptions struct {
	// Plan are the options that the change will be planned with.
	Plan Options

	// All covers every config, and the old entries too. Those cannot be edited,
	// so an error in one is a warning, and they may name configs that are gone.
	All bool

	// PRNumber is the pull request that new entries must link to, if not zero.
	PRNumber int
}

// Check returns what is wrong or looks wrong with the project in fsys as it
// stands. It covers every config and changelog entry, as [CheckOptions.All] does.
func Check(fsys fs.FS) diag.List { return CheckWith(fsys, Settings{}, nil) }

// CheckWith is [Check] with settings from the caller, as for [OpenWith]. If
// binder is not nil, the rows that it refuses are among the findings.
func CheckWith(fsys fs.FS, overrides Settings, binder Binder) diag.List {
	if fsys == nil {
		return diag.From(errNoFS)
	}
	unchanged := Change{Base: fsys, Head: fsys, Settings: overrides}
	return unchanged.Check(CheckOptions{Plan: Options{Binder: binder}, All: true})
}

// Check returns what is wrong or looks wrong with the change, in file order. It
// covers the new entries, the configs that they name, and the configs whose
// points, script, recipe or watched files the change alters.
//
// Whatever would make [Change.Plan] fail is among the findings as an error,
// except that a change need not add an entry. An error in one config hides
// nothing about the others. If the binder of the options fails, the list holds
// just that, and [errors.Is] finds [ErrLauncher] in it.
func (c Change) Check(opts CheckOptions) diag.List {
	s, err := c.load()
	if err != nil {
		return diag.From(err).Sorted()
	}
	change := s.compare()
	coverage := change.Cover(s.delta.Added, opts.All)
	plan, planErrs := s.planAsFarAsPossible(opts.Plan, coverage.Rows())
	if errors.Is(planErrs, ErrLauncher) {
		return planErrs
	}
	findings := slices.Concat(planErrs, plan.Warnings, change.Errors, s.checkStyle(), s.checkBase())
	for _, config := range coverage.Configs {
		if opts.All {
			findings = append(findings, config.Errors...)
		}
		if !config.Named { // or else the plan has these warnings
			for _, block := range config.Skipped {
				findings = append(findings, skippedScenario(config.Key, block))
			}
		}
	}

	settings := s.head.settings
	in := &lint.Input{
		Change:             change,
		Coverage:           coverage,
		Entries:            lintEntries(plan),
		Links:              s.delta.Relinked,
		ChangelogHasErrors: len(s.changelogErrs) > 0,
		Repository:         settings.Repository,
		PRNumber:           opts.PRNumber,
		MinEvalConc:        s.head.policy.MinConc,
		Minutes:            settings.Minutes,
		Budget:             settings.Budget,
		Forbid:             settings.Forbid,
	}
	if len(planErrs) == 0 {
		in.Plan = plan
		s.planAsAppendOnly(in.Entries, change, opts.Plan)
	}
	if opts.All {
		history, warnings := s.history()
		in.History = history
		findings = append(findings, warnings...)
	}
	findings = append(findings, lint.Run(in)...)
	return limit.Cap(s.withoutIgnored(findings))
}

// compare finds what the change does to the configs.
func (s *changeState) compare() *lint.Change {
	base := s.readBase()
	return lint.Compare(s.head.revision(s.at), base.revision(s.baseAt), s.head.settings.Watch)
}

func (p *Project) revision(at project.Dir) lint.Revision {
	return lint.Revision{
		Configs:      p.configs,
		Files:        launcher.Open(at.Whole, at.Path),
		HasErrors:    len(p.errs) > 0,
		KnowsAllKeys: p.knowsAllKeys(),
	}
}

func (s *changeState) withoutIgnored(findings diag.List) diag.List {
	return slices.DeleteFunc(findings, func(d diag.Diagnostic) bool {
		return d.Severity != diag.Error && slices.Contains(s.head.settings.Ignore, d.Code)
	})
}

func (s *changeState) checkStyle() diag.List {
	if s.head.settings.ChangelogStyle != StrictStyle || len(s.changelogErrs) > 0 {
		return nil
	}
	return diag.From(changelog.CheckStyle(s.versions))
}

// checkBase notes that the base has errors, unless the head has some too, or an
// append-only entry makes that an error.
func (s *changeState) checkBase() diag.List {
	if len(s.base.errs) == 0 || len(s.head.errs) > 0 || slices.ContainsFunc(s.delta.Added, isAppendOnly) {
		return nil
	}
	d := inBase(s.base.errs)
	d.Severity = diag.Note
	d.Hint = "a change to what cannot be read there goes unnoticed"
	return diag.List{d}
}

func lintEntries(plan *Plan) []lint.Entry {
	entries := make([]lint.Entry, len(plan.Entries))
	for i, e := range plan.Entries {
		entries[i] = lint.Entry{
			Entry:      e.Entry,
			Configs:    e.Configs,
			Jobs:       e.Jobs,
			Points:     e.points,
			Incomplete: e.incomplete,
		}
	}
	return entries
}

// couldAppend returns a note for each entry of the change's plan that append-only
// would make cheaper.
func (s *changeState) couldAppend(change *lint.Change, plan *Plan) diag.List {
	entries := lintEntries(plan)
	s.planAsAppendOnly(entries, change, Options{})
	return s.withoutIgnored(lint.CouldAppend(entries))
}

// planAsAppendOnly sets IfAppended in each entry, if all are plain entries and
// the change would be accepted as append-only.
func (s *changeState) planAsAppendOnly(entries []lint.Entry, change *lint.Change, opts Options) {
	if opts.EvalsOnly || opts.AllEvals || !change.OnlyAddsPoints() {
		return
	}
	var appending []changelog.Entry
	for _, e := range entries {
		if e.AppendOnly || e.NoEvals {
			return
		}
		e.AppendOnly = true // planning refuses that on any other entry that is not plain
		appending = append(appending, e.Entry)
	}
	plan, err := s.head.Plan(appending, Options{TrimConc: opts.TrimConc, Base: s.base})
	if err != nil {
		return
	}
	for i, e := range plan.Entries {
		entries[i].IfAppended = e.Jobs
	}
}

// history returns the old entries of the changelog, and their errors as warnings.
func (s *changeState) history() ([]lint.OldEntry, diag.List) {
	// Compared with no base, every entry is read as if it were new.
	whole, err := changelog.Compare(changelog.Versions{
		Name:          s.versions.Name,
		Head:          s.versions.Head,
		SkipScenarios: s.versions.SkipScenarios,
	})
	inNewEntry := map[diag.Pos]bool{}
	for _, d := range s.changelogErrs {
		inNewEntry[d.Pos] = true
	}
	var warnings diag.List
	for _, d := range diag.From(err) {
		if !inNewEntry[d.Pos] {
			d.Severity = diag.Warning
			warnings = append(warnings, d)
		}
	}

	isNew := map[diag.Pos]bool{}
	for _, e := range s.delta.Added {
		isNew[e.Pos] = true
	}
	head := s.head.withoutBrokenConfigs()
	var history []lint.OldEntry
	for _, e := range whole.Added {
		if !isNew[e.Pos] {
			jobs := func() jobsplit.Jobs { return head.jobsOfOldEntry(e) }
			history = append(history, lint.OldEntry{Entry: e, Jobs: jobs})
		}
	}
	return history, warnings
}

// jobsOfOldEntry returns what an entry would start today, for those of its configs
// that still exist. It returns no jobs if the entry can no longer be planned.
func (p *Project) jobsOfOldEntry(e changelog.Entry) jobsplit.Jobs {
	keys := p.configs.KeySet()
	var existing []string
	for _, pattern := range e.ConfigKeys {
		existing = append(existing, keys.Star(pattern)...)
	}
	e.ConfigKeys = inorder.Distinct(existing)
	plan, err := p.Plan([]changelog.Entry{e}, Options{})
	if err != nil {
		return nil
	}
	return plan.Jobs
}
