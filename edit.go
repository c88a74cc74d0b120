package sweepplan

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/launcher"
	"github.com/sweepplan/sweepplan/internal/project"
)

// An Edit is a new text for the changelog of a change's head. The caller writes it.
type Edit struct {
	Name string // of the file, in Head
	Data []byte // nil if there is nothing to change

	// Plan is what the change will run afterwards. Only [Change.AddEntry] sets it.
	Plan *Plan

	// Warnings are to be shown to whoever asked for the edit.
	Warnings diag.List
}

// AddEntry appends an entry to the changelog, as [changelog.Append] does. It fails
// if the change could then not be planned.
//
// Without ConfigKeys, the entry names the configs whose points, script or recipe
// the change alters and that no new entry names. If there are none, nothing is
// added. Without a PRLink, it links to that pull request of [Settings.Repository],
// or else of where the last link points; number 0 gives a link that ends in XXX.
func (c Change) AddEntry(e changelog.Entry, prNumber int) (*Edit, error) {
	l, err := c.loadForEdit(prNumber)
	if err != nil {
		return nil, err
	}
	if err := slices.Concat(l.head.errs, l.changelogErrs).Err(); err != nil {
		return nil, err
	}
	if len(e.ConfigKeys) == 0 {
		if e.ConfigKeys, err = l.unnamedAlterations(); err != nil {
			return nil, err
		}
	}
	// Faults of the entry itself come first, as they have no line yet.
	edit := &Edit{Name: l.versions.Name}
	if len(e.ConfigKeys) == 0 {
		e.ConfigKeys = []string{"*"} // its other fields can still be wrong
		if faults := l.head.validate(e); faults != nil {
			return nil, faults
		}
		return edit, nil
	}
	if _, faults := l.head.resolve([]changelog.Entry{e}, Options{Base: l.base}); faults != nil {
		return nil, faults
	}
	if e.PRLink == "" {
		if e.PRLink, err = l.link(placeholder, prNumber); err != nil {
			return nil, err
		}
	}
	if edit.Data, err = changelog.Append(l.versions.Name, l.versions.Head, e); err != nil {
		return nil, err
	}
	l.compareChangelog(edit.Data)
	if edit.Plan, err = l.plan(Options{}); err != nil {
		return nil, err
	}
	edit.Warnings = slices.DeleteFunc(slices.Clone(edit.Plan.Warnings), func(d diag.Diagnostic) bool { return d.Code == diag.NoFingerprint })
	if added := edit.Plan.Entries[len(edit.Plan.Entries)-1]; len(added.Jobs) == 0 {
		edit.Warnings = append(edit.Warnings, diag.NewWarning(diag.Pos{File: edit.Name}, diag.NoJobs, "the entry that was added starts no job", "sweepplan check says why"))
	}
	return edit, nil
}

// Fix puts the changelog in the strict style, as [changelog.Fix] does. Unless
// prNumber is 0, each new entry's link that ends in XXX gets that number. The
// configs need not be valid.
func (c Change) Fix(prNumber int) (*Edit, error) {
	l, err := c.loadForEdit(prNumber)
	if err != nil {
		return nil, err
	}
	if c.Ancestor != nil {
		if data, err := l.readEarlierChangelog(c.Ancestor); err == nil || errors.Is(err, fs.ErrNotExist) {
			l.versions.Ancestor = data
		}
	}
	var linkErr error
	data, warnings, err := changelog.Fix(l.versions, func(link string) string {
		if prNumber == 0 || !strings.HasSuffix(link, placeholder) {
			return link
		}
		filled, err := l.link(link, prNumber)
		linkErr = cmp.Or(linkErr, err)
		return cmp.Or(filled, link)
	})
	if err := cmp.Or(err, linkErr); err != nil {
		return nil, err
	}
	if bytes.Equal(data, l.versions.Head) {
		data = nil
	}
	return &Edit{Name: l.versions.Name, Data: data, Warnings: warnings}, nil
}

// loadForEdit fails on a changelog that cannot be read. One that is absent is empty.
func (c Change) loadForEdit(prNumber int) (*changeState, error) {
	if prNumber < 0 {
		return nil, errors.New("sweepplan: the number of a pull request cannot be negative")
	}
	l, err := c.load()
	if err != nil {
		return nil, err
	}
	if errors.Is(l.changelogErrs, fs.ErrNotExist) {
		l.compareChangelog(nil)
	}
	if slices.ContainsFunc(l.changelogErrs, func(d diag.Diagnostic) bool { return d.Code == diag.Unreadable }) {
		return nil, l.changelogErrs
	}
	return l, nil
}

func (l *changeState) unnamedAlterations() ([]string, error) {
	a := l.alterations(launcher.Open(l.at.Whole, l.at.Path))
	if len(l.base.errs) > 0 {
		d := inBase(l.base.errs)
		d.Hint = "name the keys of the configs to run, as the altered ones cannot be found"
		return nil, diag.List{d}
	}
	entries, faults := l.head.resolve(l.delta.Added, Options{Base: l.base})
	named, _ := scopeOf(entries)
	return slices.DeleteFunc(l.head.catalog.Keys(), func(key string) bool { return !a.altered[key] || named[key] }), append(a.errs, faults...).Err()
}

const placeholder = "XXX"

var pullsOf = regexp.MustCompile(`(?m)^[^#\n]*pr[-_]link["']?:\s*["']?(https://[^/\s]+/[^/\s]+/[^/\s]+/pull/)`)

// link makes the URL of a pull request from a link that ends in the placeholder.
// The changelog is searched as text, as its history may not parse.
func (l *changeState) link(link string, number int) (string, error) {
	pulls := strings.TrimSuffix(link, placeholder)
	switch found := pullsOf.FindAllSubmatch(l.versions.Head, -1); {
	case strings.HasSuffix(pulls, "/pull/"):
	case l.head.settings.Repository != "":
		pulls = "https://github.com/" + l.head.settings.Repository + "/pull/"
	case len(found) > 0:
		pulls = string(found[len(found)-1][1])
	case number != 0:
		return "", diag.List{diag.NewError(diag.Pos{File: l.versions.Name}, diag.InvalidValue,
			"no entry links to a pull request, so the repository is not known", `add "repository: owner/name" to `+project.Settings)}
	}
	if number == 0 {
		return pulls + placeholder, nil
	}
	return pulls + strconv.Itoa(number), nil
}
