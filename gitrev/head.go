package gitrev

import (
	"errors"
	"io/fs"
	"slices"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/internal/git"
	"github.com/sweepplan/sweepplan/internal/project"
)

// A head is the side of a change after the edit.
type head struct {
	commits  []string // This is the commit that is named, or else the checkout.
	checkout []string // The configs build on these. It is nil unless they are the working tree's.

	files    fs.FS  // These are the files, from the project's folder.
	whole    fs.FS  // These are the same files, from the top of the repository.
	dir      string // This is the project's folder in whole.
	settings sweepplan.Settings
}

// projectIn returns the head's project in another revision, where it may stand elsewhere.
func (h head) projectIn(revision git.Tree) git.Tree { return revision.In(h.dirIn(revision)) }

func (h head) dirIn(revision git.Tree) string {
	return project.Follow(h.whole, revision, h.dir, h.settings.Masters, h.settings.Changelog)
}

// changelogIn returns the path of the changelog in the head's files or another revision's.
func (h head) changelogIn(files fs.FS) string {
	own := project.Find(h.files, h.settings.Masters, "")
	return project.Find(files, h.settings.Masters, own.Path).Name(own.Changelog(h.settings.Changelog))
}

// namedFiles returns the paths and patterns that the caller gives.
func (h head) namedFiles() []string {
	names := append([]string{h.settings.Runners, h.settings.Changelog}, h.settings.Masters...)
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

func (r *Repo) readHead(opts Options) (head, error) {
	h := head{dir: r.git.Prefix, settings: opts.Settings}
	if opts.Head == "" {
		return r.readWorkTree(h)
	}
	id, err := r.git.Commit(opts.Head)
	if err != nil {
		return head{}, err
	}
	h.commits = []string{id}
	commit := r.git.Tree(id)
	if !opts.WorkTree || r.git.Top == "" {
		h.whole = commit
		h.files = commit.In(h.dir)
		return h, nil
	}

	checkout, err := r.git.Checkout()
	if err != nil && !errors.Is(err, git.ErrNoCommit) {
		return head{}, err
	}
	isCheckedOut, err := r.git.Contains(checkout, id)
	if err != nil {
		return head{}, err
	}
	h, err = r.withWorkTree(h)
	if err != nil {
		return head{}, err
	}
	if !isCheckedOut || opts.Committed {
		return r.withCommit(h, commit)
	}
	h.checkout = checkout
	committed := h.projectIn(commit)
	h.files = withFile(h.files, h.changelogIn(h.files), committed, h.changelogIn(committed))
	return h, nil
}

// readWorkTree returns a head that is the working tree alone. Its changelog has
// the line ends that git would store, so that it can be compared with the base's.
func (r *Repo) readWorkTree(h head) (head, error) {
	checkout, err := r.git.Checkout()
	if err != nil {
		return head{}, err
	}
	h.commits = checkout
	h.checkout = checkout
	h, err = r.withWorkTree(h)
	if err != nil {
		return head{}, err
	}
	name := h.changelogIn(h.files)
	h.files = withFile(h.files, name, r.git.AsStored(h.files, r.folder(h.dir)), name)
	return h, nil
}

// withWorkTree returns the head with the files of the working tree.
func (r *Repo) withWorkTree(h head) (head, error) {
	files, err := r.git.WorkTree(r.folder(h.dir).Allowing(h.namedFiles()...))
	if err != nil {
		return head{}, err
	}
	h.files = files
	h.whole, err = r.git.WorkTree(r.folder("."))
	return h, err
}

// withCommit returns the head with the files of a commit that is not checked out.
// Of the working tree's it keeps those that the caller names and git does not track.
func (r *Repo) withCommit(h head, commit git.Tree) (head, error) {
	onDisk := r.folder(h.dir).Allowing(h.namedFiles()...)
	commit, err := r.git.WithUntracked(commit, onDisk, h.namedFiles())
	if err != nil {
		return head{}, err
	}
	h.dir = h.dirIn(commit)
	h.whole = commit
	inCommit := commit.In(h.dir)
	h.files = composite(func(name string) (fs.FS, string) {
		if onDisk.IsAllowed(name) {
			return onDisk, name
		}
		return inCommit, name
	})
	return h, nil
}
