package cli

import (
	"errors"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/gitrev"
	"github.com/sweepplan/sweepplan/internal/git"
	"github.com/sweepplan/sweepplan/internal/project"
)

// change returns the change that the flags describe. Its configs are those of the
// working tree, unless --head-ref names a commit that the checkout does not contain.
func (inv *invocation) change(w *workspace) (gitrev.Change, error) {
	return inv.changeWith(w, gitrev.Options{})
}

// changeWith completes opts from the flags. It says on stderr what is compared, if
// that is in doubt. From then on, w.files has the files of the change's head.
func (inv *invocation) changeWith(w *workspace, opts gitrev.Options) (gitrev.Change, error) {
	if w.repo == nil {
		repo, err := gitrev.Open(inv.Context, w.root)
		if err != nil {
			return gitrev.Change{}, err
		}
		w.repo = repo
	}
	opts.WorkTree = true
	opts.Base = inv.baseRef
	opts.Head = inv.headRef
	opts.Settings = w.overrides
	change, err := w.repo.Change(opts)
	if err != nil {
		return gitrev.Change{}, err
	}
	inv.tell(change.Warnings)
	change.AllowRemoved = inv.allowRemoved
	change.AllowEmpty = inv.allowEmpty
	w.head = change.Head
	return change, nil
}

// hasNoChange reports whether the project is in no repository, and the user named no revision.
func (inv *invocation) hasNoChange(w *workspace) bool {
	return inv.baseRef == "" && inv.headRef == "" && w.top == ""
}

// isBeforeFirstCommit reports whether reading a change failed only because nothing
// has been committed yet, and the user named no revision.
func (inv *invocation) isBeforeFirstCommit(err error) bool {
	return inv.baseRef == "" && inv.headRef == "" && errors.Is(err, git.ErrNoCommit)
}

// changelogName returns the name of the changelog, and any mistake in the settings file.
func (w *workspace) changelogName() (string, error) {
	dir := project.Find(w.files, w.overrides.Masters, "")
	_, err := sweepplan.ReadSettings(dir.FS)
	return dir.Name(dir.Changelog(w.overrides.Changelog)), err
}
