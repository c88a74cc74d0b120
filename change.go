package sweepplan

import (
	"errors"
	"io/fs"
	"slices"

	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/internal/project"
	"github.com/sweepplan/sweepplan/matrix"
)

// A Change is a project's files before and after an edit, such as a pull request.
type Change struct {
	// Base and Head are both required. A file that Base lacks counts as empty.
	// The project is found in each as [Open] finds it.
	Base, Head fs.FS

	// Fork is the revision where the two sides parted, if Base has moved since.
	// Only its changelog is read; see [changelog.Versions].
	Fork fs.FS

	// ConfigBase is the revision whose configs are compared with Head's. Nil means
	// Base. If Base has commits that Head lacks, set this to Fork. Otherwise the
	// change seems to revert what they did to the configs.
	ConfigBase fs.FS

	// Conflict, if it is set, returns the versions of a file of Head that git could
	// not merge, or nil if it had no conflict. [Change.Fix] calls it for the changelog.
	Conflict func(name string) (*changelog.Conflict, error)

	// Settings replace those of the settings file, as for [OpenWith].
	Settings Settings

	// AllowRemoved makes removing or editing an old entry a warning, for reverts.
	AllowRemoved bool

	// AllowEmpty gives a change with no new entry an empty plan, and not an error.
	AllowEmpty bool
}

// Plan returns the jobs that the change's new changelog entries start. The
// error lists every problem in the head's configs and the new entries.
//
// A change that does not add an entry, correct a link, or remove an entry under
// AllowRemoved is an error, unless AllowEmpty is set: it was probably compared
// with the wrong base.
func (c Change) Plan(opts Options) (*Plan, error) {
	s, err := c.load()
	if err != nil {
		return nil, err
	}
	if len(s.changelogErrs) == 0 && !s.editsChangelog() && !c.AllowEmpty {
		pos := diag.Pos{File: s.versions.Name}
		const hint = "add one that names the configs to run, or compare with another base"
		s.changelogErrs = diag.List{diag.NewError(pos, diag.NoNewEntry, "the change adds no changelog entry", hint)}
	}
	plan, err := s.plan(opts)
	if err != nil {
		return nil, err
	}
	plan.noteIfNoEntries()
	return plan, nil
}

// Explain is [Project.Explain] for the head, except that a config which the
// change's new entries name is explained as those entries will run it.
func (c Change) Explain(keys []string, opts Options) ([]Explanation, error) {
	s, err := c.load()
	if err != nil {
		return nil, err
	}
	if err := opts.validate(); err != nil {
		return nil, err
	}
	entries, errs := s.resolveNewEntries(opts)
	if len(errs) > 0 {
		return nil, errs
	}
	return s.head.explain(keys, entries, s.withBase(s.delta.Added, opts))
}

// A changeState is a change whose head and changelog have been read, errors and all.
type changeState struct {
	Change

	head   *Project
	at     project.Dir // of the head
	base   *Project    // nil until readBase is called
	baseAt project.Dir

	versions        changelog.Versions
	delta           changelog.Delta
	changelogErrs   diag.List
	noBaseChangelog bool
}

// open reads the head's configs. It fails only if they cannot even be found.
func (c Change) open() (*changeState, error) {
	if c.Base == nil || c.Head == nil {
		return nil, errors.New("sweepplan: a Change needs both Base and Head")
	}
	at := project.Find(c.Head, c.Settings.Masters, "")
	settings, err := settingsOf(at, c.Settings)
	if err != nil {
		return nil, err
	}
	return &changeState{Change: c, at: at, head: readProject(at, settings, nil)}, nil
}

// load is open that also finds the new changelog entries.
func (c Change) load() (*changeState, error) {
	s, err := c.open()
	if err != nil {
		return nil, err
	}
	s.versions = changelog.Versions{
		Name:          s.at.Name(s.head.settings.Changelog),
		AllowRemoved:  c.AllowRemoved,
		SkipScenarios: s.head.settings.Schema.SkipScenarios,
	}
	if err := s.readEarlierChangelogs(); err != nil {
		s.changelogErrs = project.Unreadable(s.versions.Name, err)
		s.changelogErrs[0].Message = "in the base revision: " + s.changelogErrs[0].Message
		return s, nil
	}
	head, err := project.ReadFile(s.at, s.head.settings.Changelog)
	if err != nil {
		s.changelogErrs = project.Unreadable(s.versions.Name, err)
		return s, nil
	}
	s.compareChangelog(head)
	return s, nil
}

// readEarlierChangelogs reads those of the base and the fork. One that is absent is empty.
func (s *changeState) readEarlierChangelogs() error {
	var err error
	s.versions.Base, err = s.readEarlierChangelog(s.Base)
	s.noBaseChangelog = errors.Is(err, fs.ErrNotExist)
	if err != nil && !s.noBaseChangelog {
		return err
	}
	if s.Fork == nil {
		return nil
	}
	s.versions.Fork, err = s.readEarlierChangelog(s.Fork)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// readEarlierChangelog looks where the head has it and then, in case the change
// moves it, where that revision's own settings say. Its text is never nil.
func (s *changeState) readEarlierChangelog(fsys fs.FS) ([]byte, error) {
	at := project.Find(fsys, s.Settings.Masters, s.at.Path)
	data, err := project.ReadFile(at, s.head.settings.Changelog)
	if errors.Is(err, fs.ErrNotExist) {
		own, settingsErr := settingsOf(at, s.Settings)
		if settingsErr != nil {
			reason := diag.From(settingsErr)[0].Message
			return nil, errors.New("it is elsewhere or absent, and the settings cannot be read: " + reason)
		}
		data, err = project.ReadFile(at, own.Changelog)
	}
	if data == nil {
		data = []byte{}
	}
	return data, err
}

// compareChangelog takes a text for the head's changelog, and finds what is new in it.
func (s *changeState) compareChangelog(head []byte) {
	s.versions.Head = head
	delta, err := changelog.Compare(s.versions)
	s.delta = delta
	s.changelogErrs = diag.From(err)
	if s.noBaseChangelog && len(delta.Added) > 0 {
		s.delta.Warnings = append(s.delta.Warnings, diag.NewNote(diag.Pos{File: s.versions.Name}, diag.NoBaseChangelog,
			"the base has no changelog, so every entry here is new",
			"if the changelog has only moved, compare with a base that has it here"))
	}
}

// editsChangelog reports whether the change adds an entry, corrects a link, or
// removes an entry that it may remove.
func (s *changeState) editsChangelog() bool {
	return len(s.delta.Added) > 0 || len(s.delta.Relinked) > 0 || hasCode(s.delta.Warnings, diag.RemovedEntry)
}

// readBase reads the base's configs, once. It follows the base's own settings, or
// the head's if the base cannot be read without them.
func (s *changeState) readBase() *Project {
	if s.base != nil {
		return s.base
	}
	configs := s.ConfigBase
	if configs == nil {
		configs = s.Base
	}
	s.baseAt = project.Find(configs, s.Settings.Masters, s.at.Path)
	if own, err := settingsOf(s.baseAt, s.Settings); err == nil {
		s.base = readProject(s.baseAt, own, s.head)
	}
	if s.base == nil || len(s.base.errs) > 0 || len(s.base.catalog.Keys()) == 0 {
		s.base = readProject(s.baseAt, s.head.settings, s.head)
	}
	return s.base
}

// withBase returns the options with a Base, if the entries need one.
func (s *changeState) withBase(entries []changelog.Entry, opts Options) Options {
	needsBase := func(e changelog.Entry) bool { return e.AppendOnly || e.Retired }
	if opts.Base == nil && slices.ContainsFunc(entries, needsBase) {
		opts.Base = s.readBase()
	}
	return opts
}

// resolve is [Project.resolve] for the head. It reads the base only if that is needed.
func (s *changeState) resolve(entries []changelog.Entry, opts Options) ([]PlannedEntry, diag.List) {
	opts = s.withBase(entries, opts)
	resolved, errs := s.head.resolve(entries, opts)
	if opts.Base == nil && hasCode(errs, diag.UnknownConfig) {
		opts.Base = s.readBase() // to tell a key that the change deletes from a misspelt one
		return s.head.resolve(entries, opts)
	}
	return resolved, errs
}

// resolveNewEntries also returns the errors of the head's configs and changelog,
// but no error that merely follows from another.
func (s *changeState) resolveNewEntries(opts Options) ([]PlannedEntry, diag.List) {
	entries, errs := s.resolve(s.delta.Added, opts)
	reported := map[diag.Pos]bool{}
	for _, d := range s.changelogErrs {
		reported[d.Pos] = true
	}
	knowsAllKeys := s.head.knowsAllKeys()
	errs = slices.DeleteFunc(errs, func(d diag.Diagnostic) bool {
		if d.Code == diag.UnknownConfig {
			return !knowsAllKeys || reported[d.Pos]
		}
		return len(s.changelogErrs) > 0
	})
	return entries, limit.Cap(slices.Concat(s.head.errs, s.changelogErrs, errs))
}

// plan plans the new entries, or fails with every error that it finds.
func (s *changeState) plan(opts Options) (*Plan, error) {
	if err := opts.validate(); err != nil {
		return nil, err
	}
	entries, errs := s.resolveNewEntries(opts)
	if len(errs) > 0 {
		return nil, errs
	}
	plan, err := s.head.plan(entries, s.withBase(s.delta.Added, opts))
	if err != nil {
		return nil, err
	}
	plan.Warnings = append(plan.Warnings, s.delta.Warnings...).Sorted()
	return plan, nil
}

// planAsFarAsPossible plans the new entries for those of their configs that have no
// error. It returns every error beside a plan that is never nil, and that is not to
// be run if there are any.
//
// The binder is asked about all rows of the covered configs, which include those that
// the entries name. The plan does not warn of a missing binder.
func (s *changeState) planAsFarAsPossible(opts Options, covered []*matrix.Row) (*Plan, diag.List) {
	if err := opts.validate(); err != nil {
		return s.head.planWithoutJobs(nil), diag.From(err)
	}
	entries, errs := s.resolveNewEntries(opts)
	opts = s.withBase(s.delta.Added, opts)
	pl := &planner{project: s.head.withoutBrokenConfigs(), opts: opts, entries: entries, errs: errs}
	if len(errs) == 0 || s.entriesAreReliable(opts) {
		pl.addEntries()
	} else {
		pl.giveUp(nil)
	}
	if opts.Binder != nil {
		refused, err := bind(opts.Binder, append(covered, pl.rows()...))
		if err != nil {
			return s.head.planWithoutJobs(nil), diag.From(err)
		}
		pl.leaveOut(refused)
	}
	plan, err := pl.finish()
	if err != nil {
		pl.giveUp(diag.From(err))
		plan = s.head.planWithoutJobs(entries)
	}
	plan.Warnings = append(plan.Warnings, s.delta.Warnings...).Sorted()
	return plan, limit.Cap(pl.errs)
}

// entriesAreReliable reports whether the new entries can be planned for some of their
// configs, though the change has errors.
func (s *changeState) entriesAreReliable(opts Options) bool {
	// An append-only plan rests on every config, and not only on those that it names.
	if len(s.changelogErrs) > 0 || slices.ContainsFunc(s.delta.Added, isAppendOnly) {
		return false
	}
	_, errs := s.head.resolve(s.delta.Added, opts)
	return len(errs) == 0
}
