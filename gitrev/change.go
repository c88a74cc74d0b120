package gitrev

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/internal/disk"
)

// Options say which change to read. Head or WorkTree must be set.
type Options struct {
	// Base is the ref before the change. Empty means where the head left the
	// default branch of origin or upstream, or else a local main or master.
	Base string

	// Head is the ref after the change. It need not be checked out.
	Head string

	// WorkTree reads the head from the working tree, uncommitted edits and all, as
	// the command does. If Head is set too, only the changelog comes from there.
	WorkTree bool

	// Direct compares with Base itself, as "git diff" does. Otherwise what the base
	// did after the head left it is not part of the change.
	Direct bool

	// Settings are for [sweepplan.Change.Settings].
	Settings sweepplan.Settings
}

// A Change is a change between revisions. It can be read until its [Repo] is closed.
type Change struct {
	sweepplan.Change

	// BaseRef and HeadRef are the refs as they were given, or for an empty Base
	// the commit that was found.
	BaseRef, HeadRef string

	// Notes tell people of a comparison that may not be the one they meant.
	Notes []string
}

// Plan is [sweepplan.Change.Plan] that also labels the plan with the refs.
func (c Change) Plan(opts sweepplan.Options) (*sweepplan.Plan, error) {
	plan, err := c.Change.Plan(opts)
	if err == nil {
		plan.BaseRef, plan.HeadRef = c.BaseRef, c.HeadRef
	}
	return plan, err
}

// AddEntry is [sweepplan.Change.AddEntry] that also labels the plan with the refs.
func (c Change) AddEntry(e changelog.Entry, prNumber int) (*sweepplan.Edit, error) {
	edit, err := c.Change.AddEntry(e, prNumber)
	if err == nil && edit.Plan != nil {
		edit.Plan.BaseRef, edit.Plan.HeadRef = c.BaseRef, c.HeadRef
	}
	return edit, err
}

// Change returns the change to the project in the Repo's folder, or in its one
// subfolder. A project that the change moves by one level is followed.
//
// Configs are compared with the last commit of the base that they contain. In a
// pull-request run, which checks out the merge result, that is the base itself.
func (r *Repo) Change(opts Options) (Change, error) {
	heads, err := r.heads(opts)
	if err != nil {
		return Change{}, err
	}
	c := Change{BaseRef: opts.Base, HeadRef: opts.Head}
	c.Settings, c.Head = opts.Settings, tree{root: r.rootOf(heads[0]), dir: r.prefix}
	if opts.WorkTree {
		c.Head = disk.NewFolder(r.dir)
	}
	bases, err := r.bases(&c, heads)
	if err != nil {
		return Change{}, err
	}
	direct := opts.Direct && opts.Base != ""
	c.Base = r.project(r.rootOf(bases[0]), &c)
	if !direct {
		if err := r.findForks(&c, heads, bases, opts); err != nil {
			return Change{}, err
		}
	}
	if opts.WorkTree && opts.Head == "" {
		if id := r.ancestor(heads); id != "" {
			c.Ancestor = r.project(r.rootOf(id), &c)
		}
	}
	if opts.WorkTree && opts.Head != "" {
		c.Head = withChangelog(c.Head, r.project(r.rootOf(heads[0]), &c), opts.Settings)
	}
	return c, nil
}

// heads returns the commit that is named, or those that the working tree builds on.
func (r *Repo) heads(opts Options) ([]string, error) {
	switch {
	case r == nil || r.objects == nil:
		return nil, errNotOpened
	case opts.Head == "" && !opts.WorkTree:
		return nil, errors.New("gitrev: set Options.Head or Options.WorkTree")
	case opts.WorkTree && r.bare:
		return nil, errors.New("gitrev: the repository has no working tree")
	case opts.Head == "":
		return r.checkout()
	}
	id, err := r.commit(opts.Head)
	return []string{id}, err
}

func (r *Repo) bases(c *Change, heads []string) ([]string, error) {
	if c.BaseRef != "" {
		id, err := r.commit(c.BaseRef)
		return []string{id}, err
	}
	tips, err := r.baseTips()
	if err == nil && len(tips) == 0 {
		c.Notes = append(c.Notes, "there is no main or master branch, so only uncommitted edits count; gitrev.Options.Base names another base")
		return heads[:1], nil
	}
	return tips, err
}

func (r *Repo) findForks(c *Change, heads, bases []string, opts Options) error {
	files := func(heads []string) (fs.FS, []string, error) {
		forks, err := r.forks(heads, bases...)
		if err != nil {
			return nil, nil, err
		}
		root, err := r.merged(forks, bases[0])
		if err != nil {
			return nil, nil, err
		}
		return r.project(root, c), forks, nil
	}
	fork, forks, err := files(heads)
	if err != nil {
		return err
	}
	if c.Fork, c.ConfigBase = fork, fork; opts.Base == "" {
		c.Base, c.BaseRef, bases = fork, forks[0], forks
	} else if slices.Equal(forks, bases) {
		c.Base = fork // so that its files are read once
	}
	if !opts.WorkTree || opts.Head == "" {
		return nil
	}
	checkout, err := r.checkout()
	if err != nil || slices.Equal(checkout, heads) {
		return nil // with no commit checked out, the working tree builds on nothing else
	}
	if !slices.ContainsFunc(checkout, func(id string) bool { return r.contains(id, heads[0]) }) {
		c.Notes = append(c.Notes, fmt.Sprintf("configs are read from the working tree, which does not contain %q; check that out or merge it first", opts.Head))
	}
	c.ConfigBase, _, err = files(checkout)
	return err
}
