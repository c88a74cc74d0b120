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
// It runs git, of version 2.24 or later, and is the only public package of this
// module that touches anything but its arguments. It changes no repository.
package gitrev

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"sync"
)

// A Repo is a folder of a git repository. It and its file systems are safe for
// use by several goroutines.
type Repo struct {
	git    git
	dir    string // absolute, with no links
	prefix string // of dir in a commit; "." at the top
	bare   bool

	mu      sync.Mutex
	objects *objectReader
}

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
	dir, err := realPath(dir)
	if err != nil {
		return nil, fmt.Errorf("gitrev: %w", err)
	}
	g, top := findGit(ctx, dir)
	r := &Repo{git: g, dir: dir, prefix: ".", bare: top == ""}
	if prefix, err := filepath.Rel(top, dir); err == nil {
		r.prefix = filepath.ToSlash(prefix)
	}
	if r.objects, err = startReader(g); err != nil {
		return nil, err
	}
	// Any answer shows that this is a repository.
	if _, err := r.lookUp("HEAD"); err != nil {
		return nil, err
	}
	return r, nil
}

// Close ends the git process.
func (r *Repo) Close() error {
	if r == nil || r.objects == nil {
		return errNotOpened
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.objects.close()
}

var errNotOpened = errors.New("gitrev: a Repo must come from Open")

// FS returns the files of the commit that ref names, from the Repo's folder.
// Links are followed as far as the commit reaches. Only what is truly absent is
// [fs.ErrNotExist]: a file in a submodule, or one that a partial clone lacks and
// cannot fetch, is another error.
func (r *Repo) FS(ref string) (fs.FS, error) {
	id, err := r.commit(ref)
	if err != nil {
		return nil, err
	}
	return tree{root: r.rootOf(id), dir: r.prefix, strict: true}, nil
}

// object returns nil if there is no such object.
func (r *Repo) object(name string) (*object, error) {
	if r == nil || r.objects == nil {
		return nil, errNotOpened
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.objects.read(name)
}
