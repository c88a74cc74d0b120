package sweepplan

import (
	"errors"
	"io/fs"
	"slices"

	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/project"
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
	// Base. If Base has moved since the fork and Head lacks those commits, set it
	// to Fork, or what they did to the configs counts as undone by this change.
	ConfigBase fs.FS

	// Ancestor is the revision that the two sides of an unfinished merge grew from,
	// or nil. Only [Change.Fix] reads it, to settle conflict markers in the changelog.
	Ancestor fs.FS

	// Settings replace those of the settings file, as for [OpenWith].
	Settings Settings

	// AllowRemoved makes removing or editing an old entry a warning, for reverts.
	AllowRemoved bool

	// AllowEmpty gives a change with no new entry an empty plan, and not an error.
	AllowEmpty bool
}

// changeState is a change whose head and changelog have been read, errors and all.
type changeState struct {
	Change
	head, base      *Project // base is nil until it is needed
	baseAt          projectDir
	at              projectDir // of the head
	versions        changelog.Versions
	delta           changelog.Delta
	changelogErrs   diag.List
	noBaseChangelog bool
}

// open fails only if the other files cannot even be found.
func (c Change) open() (*changeState, error) {
	if c.Base == nil || c.Head == nil {
		return nil, errors.New("sweepplan: a Change needs both Base and Head")
	}
	at := locate(c.Head, c.Settings, "")
	settings, err := at.settings(c.Settings)
	if err != nil {
		return nil, err
	}
	return &changeState{Change: c, at: at, head: at.read(settings, nil)}, nil
}

func (c Change) load() (*changeState, error) {
	l, err := c.open()
	if err != nil {
		return nil, err
	}
	name := l.at.name(l.head.settings.Changelog)
	l.versions = changelog.Versions{Name: name, AllowRemoved: c.AllowRemoved, SkipScenarios: l.head.settings.Schema.SkipScenarios}
	v := &l.versions
	var baseErr, forkErr error
	v.Base, baseErr = l.readEarlierChangelog(c.Base)
	if c.Fork != nil {
		v.Fork, forkErr = l.readEarlierChangelog(c.Fork)
	}
	for _, err := range []error{baseErr, forkErr} {
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			l.changelogErrs = project.Unreadable(name, err)
			l.changelogErrs[0].Message = "in the base revision: " + l.changelogErrs[0].Message
			return l, nil
		}
	}
	l.noBaseChangelog = baseErr != nil
	if head, err := project.ReadFile(l.at, l.head.settings.Changelog); err != nil {
		l.changelogErrs = project.Unreadable(name, err)
	} else {
		l.compareChangelog(head)
	}
	return l, nil
}

// compareChangelog takes a text for the head's changelog, and finds what is new in it.
func (l *changeState) compareChangelog(head []byte) {
	l.versions.Head = head
	delta, err := changelog.Compare(l.versions)
	l.delta, l.changelogErrs = delta, diag.From(err)
	if l.noBaseChangelog && len(delta.Added) > 0 {
		l.delta.Warnings = append(l.delta.Warnings, diag.NewNote(diag.Pos{File: l.versions.Name}, diag.NoBaseChangelog,
			"the base has no changelog, so every entry here is new", "if the changelog has only moved, compare with a base that has it here"))
	}
}

// readEarlierChangelog looks where the head has it and then, in case the change
// moves it, where that revision's own settings say. Its text is never nil.
func (l *changeState) readEarlierChangelog(fsys fs.FS) ([]byte, error) {
	at := locate(fsys, l.Settings, l.at.dir)
	data, err := project.ReadFile(at, l.head.settings.Changelog)
	if errors.Is(err, fs.ErrNotExist) {
		own, settingsErr := at.settings(l.Settings)
		if settingsErr != nil {
			return nil, errors.New("the base revision has it elsewhere or not at all, and its settings cannot be read: " + diag.From(settingsErr)[0].Message)
		}
		data, err = project.ReadFile(at, own.Changelog)
	}
	return append([]byte{}, data...), err
}

func (l *changeState) warnings() diag.List { return slices.Concat(l.head.warnings, l.delta.Warnings) }

// readBase follows the base's own settings, or the head's if it needs them.
func (l *changeState) readBase() *Project {
	if l.base != nil {
		return l.base
	}
	configs := l.ConfigBase
	if configs == nil {
		configs = l.Base
	}
	at := locate(configs, l.Settings, l.at.dir)
	l.baseAt = at
	if own, err := at.settings(l.Settings); err == nil {
		l.base = at.read(own, l.head)
	}
	if l.base == nil || len(l.base.errs) > 0 || len(l.base.catalog.Keys()) == 0 {
		l.base = at.read(l.head.settings, l.head)
	}
	return l.base
}
