package cli

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/internal/gitrepo"
	"github.com/sweepplan/sweepplan/internal/layout"
)

// commits are the ids of the two sides of a change.
type commits struct {
	base string
	head []string // the one named, or those that the working tree builds on
}

func (inv *invocation) resolveRefs(w *workspace) (c commits, err error) {
	if w.repo, err = gitrepo.Open(w.root); err != nil {
		return c, err
	}
	if inv.headRef == "" {
		c.head, err = w.repo.Checkout()
	} else {
		c.head = []string{""}
		c.head[0], err = w.repo.Commit(inv.headRef)
	}
	if err != nil {
		return c, err
	}
	if inv.baseRef != "" {
		c.base, err = w.repo.Commit(inv.baseRef)
		return c, err
	}
	if c.base, err = w.repo.DefaultBase(c.head); c.base == "" && err == nil {
		c.base = c.head[0]
		fmt.Fprintln(inv.Stderr, "sweepplan: there is no main or master branch, so only uncommitted edits count; --base-ref names another base")
	}
	return c, err
}

// change returns the change that the flags describe, and the id of its base.
//
// Configs come from the working tree, so they are compared with the last commit
// of the base that the working tree has. In a pull-request run, which checks out
// the merge result, that is the base itself.
func (inv *invocation) change(w *workspace) (change sweepplan.Change, base string, err error) {
	changelog, err := w.changelogName()
	if err != nil {
		return change, "", err
	}
	c, err := inv.resolveRefs(w)
	if err != nil {
		return change, "", err
	}
	fork, err := w.repo.Fork(c.head, c.base)
	if err != nil {
		return change, "", err
	}
	configBase := fork
	if checkout, err := w.repo.Checkout(); err == nil && !slices.Equal(checkout, c.head) {
		if configBase, err = w.repo.Fork(checkout, c.base); err != nil {
			return change, "", err
		}
		if !slices.ContainsFunc(checkout, func(id string) bool { return w.repo.Contains(id, c.head[0]) }) {
			fmt.Fprintf(inv.Stderr, "sweepplan: configs are read from the working tree, which does not contain %q; check that out or merge it first\n", inv.headRef)
		}
	}
	if inv.headRef != "" {
		w.files = overlay{w.files, changelog, w.repo.Files(c.head[0])}
	}
	return sweepplan.Change{
		Base:         overlay{w.repo.Files(configBase), changelog, w.repo.Files(c.base)},
		Fork:         w.repo.Files(fork),
		Head:         w.files,
		Settings:     w.overrides,
		AllowRemoved: inv.allowRemoved,
	}, c.base, nil
}

// hasNoChange reports whether there are no revisions to compare, and the user
// named none.
func (inv *invocation) hasNoChange(w *workspace) bool {
	return inv.baseRef == "" && inv.headRef == "" && gitrepo.Top(w.root) == ""
}

func (w *workspace) changelogName() (string, error) {
	settings, err := sweepplan.ReadSettings(w.files)
	return cmp.Or(w.overrides.Changelog, settings.Changelog, layout.Changelog), err
}

// An overlay is a file system with one file taken from another.
type overlay struct {
	rest fs.FS
	name string
	from fs.FS
}

func (o overlay) of(name string) fs.FS {
	if name == o.name {
		return o.from
	}
	return o.rest
}

func (o overlay) Open(name string) (fs.File, error)          { return o.of(name).Open(name) }
func (o overlay) Stat(name string) (fs.FileInfo, error)      { return fs.Stat(o.of(name), name) }
func (o overlay) ReadDir(name string) ([]fs.DirEntry, error) { return fs.ReadDir(o.rest, name) }
