// Package git reads a git repository: its commits as file systems, how they are
// related, and its working tree. It runs git, and changes no repository.
package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/sweepplan/sweepplan/internal/disk"
)

// A Repo is an open repository. It and its file systems are safe for use by
// several goroutines.
type Repo struct {
	// Top is the absolute path of the working tree. It is empty in a bare repository.
	Top string

	// Prefix is the folder that was opened, as a path from Top, or else ".".
	Prefix string

	git    runner
	gitDir string // It holds the state of this working tree, and is empty if there is none.

	mu      sync.Mutex
	objects *objectReader
}

// Open starts reading the repository around dir. The caller must call [Repo.Close].
// Once it has, or ctx is done, whatever needs git fails.
func Open(ctx context.Context, dir string) (*Repo, error) {
	dir, err := realPath(dir)
	if err != nil {
		return nil, fmt.Errorf("opening a git repository: %w", err)
	}
	r := locate(ctx, dir)
	// A sparse checkout may leave the whole folder off the disk.
	if _, err := os.Stat(dir); err != nil && !maySkipFiles(r.gitDir) {
		return nil, fmt.Errorf("opening a git repository: %w", err)
	}
	if prefix, ok := disk.Within(r.Top, dir); ok {
		r.Prefix = prefix
	}
	r.objects, err = startReader(r.git)
	if err != nil {
		return nil, err
	}
	// Any answer shows that this is a repository.
	if _, err := r.lookUp("HEAD"); err != nil {
		return nil, err
	}
	return r, nil
}

// locate finds the working tree around dir, and sets git up to run at its top.
//
// With GIT_DIR alone, as in a hook, git takes its own working folder for the top,
// and a relative GIT_DIR moves with that folder. So neither is left to git. The
// index that a hook is given may be another repository's, and is not used either.
func locate(ctx context.Context, dir string) *Repo {
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE"}, name)
	})
	env = append(env,
		"LC_ALL=C",                // Failures are told apart by git's messages.
		"GIT_OPTIONAL_LOCKS=0",    // Otherwise git status rewrites the index.
		"GIT_LITERAL_PATHSPECS=1", // A file's name is no pattern.
	)
	r := &Repo{Top: disk.Top(dir), Prefix: ".", git: runner{ctx: ctx, dir: dir, env: env}}
	r.gitDir = gitDirOf(r.Top)

	gitDir := os.Getenv("GIT_DIR")
	stated := os.Getenv("GIT_WORK_TREE")
	workTree, err := realPath(stated) // If none is stated, this is the process's own folder.
	_, isInside := disk.Within(workTree, dir)
	if gitDir != "" && err == nil && isInside && (stated != "" || r.Top == "") {
		r.Top = workTree
		r.gitDir, _ = filepath.Abs(gitDir) // It cannot fail where realPath has not.
		r.git.env = append(env, "GIT_DIR="+r.gitDir, "GIT_WORK_TREE="+workTree)
	}
	if r.Top != "" {
		r.git.dir = r.Top
	}
	return r
}

// gitDirOf returns the folder in which git keeps the state of the working tree at
// top. In a linked working tree or a submodule, .git is a file that names it.
func gitDirOf(top string) string {
	if top == "" {
		return ""
	}
	dotGit := filepath.Join(top, ".git")
	text, err := os.ReadFile(dotGit)
	if err != nil {
		return dotGit
	}
	return disk.Resolve(top, strings.TrimSpace(strings.TrimPrefix(string(text), "gitdir:")))
}

// realPath returns an absolute path that has no links. The folder need not exist.
func realPath(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	return disk.FollowLinks(dir), err
}

// Close ends the git process.
func (r *Repo) Close() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.objects.close()
}

// object returns nil if there is no such object.
func (r *Repo) object(name string) (*object, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.objects.read(name)
}
