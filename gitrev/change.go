package gitrev

import (
	"errors"
	"slices"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
)

// Options say which change to read. Head or WorkTree must be set.
type Options struct {
	// Base is the ref before the change. If it is empty, the base is the default
	// branch of origin or upstream, whichever the head left later. Failing those,
	// it is that of another remote, or else a local main or master.
	// [Change.Warnings] says so if the choice is in doubt.
	Base string

	// Head is the ref after the change. It need not be checked out.
	Head string

	// WorkTree reads the head from the working tree, uncommitted edits and all, as
	// [Repo.WorkTree] does. A file that Settings name may lie outside the repository.
	//
	// If Head is set too, the changelog is Head's. The other files are the working
	// tree's if the checkout contains Head, as the merge result of a pull request
	// does. Otherwise they are Head's, but for files that Settings name and git
	// does not track. A bare repository has only Head's.
	WorkTree bool

	// Committed, with Head and WorkTree, reads Head's files even if the checkout
	// contains it, so that only the untracked files of Settings come from disk.
	Committed bool

	// Direct compares with Base itself, as "git diff" does. Otherwise what the base
	// did after the head left it is not part of the change.
	Direct bool

	// Settings are for [sweepplan.Change.Settings].
	Settings sweepplan.Settings
}

// A Change is a change between revisions. It can be read until its [Repo] is closed.
type Change struct {
	sweepplan.Change

	// BaseRef and HeadRef are the refs as they were given. For an empty Base,
	// BaseRef is the commit where the head left the default branch.
	BaseRef, HeadRef string

	// FromWorkTree reports whether the configs are those of the working tree. If
	// they are not, a launcher that reads the working tree would answer for others.
	FromWorkTree bool

	// Warnings say what was compared, if that may not be what the caller meant.
	// Plan, Check, AddEntry, AmendEntry and Fix add them to their results.
	Warnings diag.List
}

// Change returns the change to the project in the Repo's folder, or in its one
// subfolder. A project that the change moves by one level is followed.
//
// Configs are compared with the last commit of the base that they contain. In a
// pull-request run, which checks out the merge result, that is the base itself.
func (r *Repo) Change(opts Options) (Change, error) {
	switch {
	case !r.isOpened():
		return Change{}, errNotOpened
	case opts.Head == "" && !opts.WorkTree:
		return Change{}, errors.New("gitrev: set Options.Head or Options.WorkTree")
	case opts.Head == "" && r.git.Top == "":
		return Change{}, errNoWorkTree
	}
	h, err := r.readHead(opts)
	if err != nil {
		return Change{}, err
	}
	b, err := r.findBase(opts.Base, h)
	if err != nil {
		return Change{}, err
	}
	c := Change{BaseRef: opts.Base, HeadRef: opts.Head, FromWorkTree: h.checkout != nil, Warnings: b.warnings}
	c.Settings = opts.Settings
	c.Head = h.files
	c.Base = h.projectIn(r.git.Tree(b.tip))
	if opts.Head == "" {
		c.Conflict = r.conflictOf
	}
	if opts.Direct && opts.Base != "" {
		return c, nil
	}
	if err := r.addForks(&c, h, b); err != nil {
		return Change{}, err
	}
	return c, nil
}

// conflictOf implements [sweepplan.Change.Conflict] for the working tree.
func (r *Repo) conflictOf(name string) (*changelog.Conflict, error) {
	target, err := r.folder(r.git.Prefix).Target(name)
	if err != nil {
		return nil, nil // Git does not merge a file outside the repository.
	}
	return r.git.Conflict(target)
}

// addForks gives a change the revisions where its changelog and its configs left the base.
func (r *Repo) addForks(c *Change, h head, b base) error {
	forks := b.forks
	if forks == nil {
		var err error
		forks, err = r.git.Forks(h.commits, []string{b.tip})
		if err != nil {
			return err
		}
	}
	if c.BaseRef == "" {
		c.BaseRef = forks[0]
	}
	c.Fork = c.Base // Where the base has not moved, its files are read once.
	if !slices.Equal(forks, []string{b.tip}) {
		merged, err := r.git.Merged(forks, b.tip)
		if err != nil {
			return err
		}
		c.Fork = h.projectIn(merged)
	}
	if b.forksAreBase {
		c.Base = c.Fork
	}
	c.ConfigBase = c.Fork
	if h.checkout == nil || slices.Equal(h.checkout, h.commits) {
		return nil
	}
	// The checkout is ahead of the head, and may contain more of the base.
	configForks, err := r.git.Forks(h.checkout, append([]string{b.tip}, b.forks...))
	if err != nil {
		return err
	}
	merged, err := r.git.Merged(configForks, b.tip)
	c.ConfigBase = h.projectIn(merged)
	return err
}

// Plan is [sweepplan.Change.Plan] that also gives the plan the refs and Warnings.
func (c Change) Plan(opts sweepplan.Options) (*sweepplan.Plan, error) {
	plan, err := c.Change.Plan(opts)
	if err != nil {
		return nil, err
	}
	c.label(plan)
	return plan, nil
}

// Check is [sweepplan.Change.Check] with the Warnings among its findings.
func (c Change) Check(opts sweepplan.CheckOptions) diag.List {
	return slices.Concat(c.Warnings, c.Change.Check(opts)).Sorted()
}

// AddEntry is [sweepplan.Change.AddEntry] that also gives the edit the Warnings,
// and its plan the refs.
func (c Change) AddEntry(e changelog.Entry, prNumber int) (*sweepplan.Edit, error) {
	return c.labelEdit(c.Change.AddEntry(e, prNumber))
}

// AmendEntry is [sweepplan.Change.AmendEntry] that labels its result as [Change.AddEntry] does.
func (c Change) AmendEntry(changes changelog.Entry, prNumber int) (*sweepplan.Edit, error) {
	return c.labelEdit(c.Change.AmendEntry(changes, prNumber))
}

// Fix is [sweepplan.Change.Fix] that also gives the edit the Warnings.
func (c Change) Fix(prNumber int) (*sweepplan.Edit, error) {
	return c.labelEdit(c.Change.Fix(prNumber))
}

func (c Change) label(plan *sweepplan.Plan) {
	plan.BaseRef = c.BaseRef
	plan.HeadRef = c.HeadRef
	plan.Warnings = slices.Concat(c.Warnings, plan.Warnings).Sorted()
}

func (c Change) labelEdit(edit *sweepplan.Edit, err error) (*sweepplan.Edit, error) {
	if err != nil {
		return nil, err
	}
	edit.Warnings = slices.Concat(c.Warnings, edit.Warnings)
	if edit.Plan != nil {
		c.label(edit.Plan)
	}
	return edit, nil
}
