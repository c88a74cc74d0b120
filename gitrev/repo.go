// Package gitrev reads the revisions of a git repository as file systems, and
// finds the change between two of them:
//
//	repo, err := gitrev.Open(ctx, ".")
//	...
//	defer repo.Close()
//	change, err := repo.Change(gitrev.Options{Base: "origin/main", Head: "topic"})
//	...
//	plan, err := change.Plan(sweepplan.Options{})
//
// Its file systems follow no link out of the repository, so a report on someone
// else's change quotes no other file of the machine. [os.DirFS] gives no such promise.
//
// It runs git, of version 2.24 or later, and is the only public package of this
// module that touches anything but its arguments. It changes no repository.
package gitrev

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/sweepplan/sweepplan/internal/disk"
	"github.com/sweepplan/sweepplan/internal/git"
)

// A Repo is a folder of a git repository. It and its file systems are safe for
// use by several goroutines.
type Repo struct {
	git *git.Repo
}

var (
	errNotOpened  = errors.New("gitrev: a Repo must come from Open")
	errNoWorkTree = errors.New("gitrev: the repository has no working tree")
)

// Open starts reading the repository around dir, which may be bare. Paths are
// taken from dir. The caller must call [Repo.Close]. Once it has, or ctx is done,
// whatever needs git fails.
//
// The GIT_DIR that git sets for a hook counts only if dir is in no repository of
// its own, or lies in GIT_WORK_TREE.
func Open(ctx context.Context, dir string) (*Repo, error) {
	if ctx == nil {
		return nil, errors.New("gitrev: the Context is nil")
	}
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	return &Repo{git: repo}, nil
}

func (r *Repo) isOpened() bool { return r != nil && r.git != nil }

// Close ends the git process.
func (r *Repo) Close() error {
	if !r.isOpened() {
		return errNotOpened
	}
	return r.git.Close()
}

// FS returns the files of the commit that ref names, from the Repo's folder.
// Links are followed as far as the commit reaches. Only what is truly absent is
// [fs.ErrNotExist]: a file in a submodule, or one that a partial clone lacks and
// cannot fetch, is another error.
func (r *Repo) FS(ref string) (fs.FS, error) {
	if !r.isOpened() {
		return nil, errNotOpened
	}
	id, err := r.git.Commit(ref)
	if err != nil {
		return nil, err
	}
	return validPaths{r.git.Tree(id).In(r.git.Prefix)}, nil
}

// WorkTree returns the files of the working tree, from the Repo's folder, as the
// command reads them. Unlike [os.DirFS], it has the files that git leaves off the
// disk, as in a sparse checkout. It follows no link out of the repository or into
// .git, and a link to nothing does not pass for an absent file.
func (r *Repo) WorkTree() (fs.FS, error) {
	if !r.isOpened() {
		return nil, errNotOpened
	}
	if r.git.Top == "" {
		return nil, errNoWorkTree
	}
	files, err := r.git.WorkTree(r.folder(r.git.Prefix))
	if err != nil {
		return nil, err
	}
	return validPaths{files}, nil
}

// folder returns a folder of the working tree on disk, given its path from the top.
func (r *Repo) folder(dir string) disk.Folder {
	return disk.NewFolder(r.git.Top, filepath.Join(r.git.Top, dir))
}
