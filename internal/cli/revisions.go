package cli

import (
	"cmp"
	"fmt"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/gitrev"
	"github.com/sweepplan/sweepplan/internal/disk"
	"github.com/sweepplan/sweepplan/internal/project"
)

// change returns the change that the flags describe. Configs come from the
// working tree, unless opts says otherwise.
func (inv *invocation) change(w *workspace) (gitrev.Change, error) {
	return inv.changeWith(w, gitrev.Options{WorkTree: true})
}

func (inv *invocation) changeWith(w *workspace, opts gitrev.Options) (change gitrev.Change, err error) {
	if w.repo, err = gitrev.Open(inv.Context, w.root); err != nil {
		return change, err
	}
	opts.Base, opts.Head, opts.Settings = inv.baseRef, inv.headRef, w.overrides
	if change, err = w.repo.Change(opts); err != nil {
		return change, err
	}
	for _, note := range change.Notes {
		fmt.Fprintln(inv.Stderr, "sweepplan:", note)
	}
	change.AllowRemoved, change.AllowEmpty, w.files = inv.allowRemoved, inv.allowEmpty, change.Head
	return change, nil
}

// hasNoChange reports whether there are no revisions to compare, and the user
// named none.
func (inv *invocation) hasNoChange(w *workspace) bool {
	return inv.baseRef == "" && inv.headRef == "" && disk.Top(w.root) == ""
}

func (w *workspace) changelogName() (string, error) {
	settings, err := sweepplan.ReadSettings(w.files)
	return cmp.Or(w.overrides.Changelog, settings.Changelog, project.Changelog), err
}
