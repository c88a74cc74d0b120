package cli

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/gitrev"
	"github.com/sweepplan/sweepplan/internal/disk"
	"github.com/sweepplan/sweepplan/internal/git"
	"github.com/sweepplan/sweepplan/internal/project"
)

// A workspace is the project around the working folder. The library knows a file
// by its name, which is a path from the project's root. The user knows it by a
// path from the working folder.
type workspace struct {
	ctx context.Context

	// These are absolute, and have no links.
	dir  string // This is the working folder.
	root string // This is the project's folder.
	top  string // This is the top of the repository, or "" outside one.

	// files reads any file by its name. It chooses among the three that follow.
	files    fs.FS
	folder   disk.Folder // It has the files outside the repository that the user names.
	workTree fs.FS       // It has the other files that the user names.
	head     fs.FS       // It has the project's own files, which may be a commit's.

	overrides sweepplan.Settings // These are the flags' settings, with names for paths.
	typed     map[string]string  // It has the paths that the user gave, by name.
	isOwn     map[string]bool    // It has the names that were given for other files than the project's.

	repo     *gitrev.Repo // It is nil until a change is read.
	plumbing *git.Repo    // It is nil until it is needed.
}

// open finds the project. Main closes the workspace.
func (inv *invocation) open() (*workspace, error) {
	dir, err := enterFolder(disk.Resolve(inv.Dir, inv.chdir))
	if err != nil {
		return nil, err
	}
	w := &workspace{
		ctx:   inv.Context,
		dir:   dir,
		root:  dir,
		top:   disk.Top(dir),
		typed: map[string]string{},
		isOwn: map[string]bool{},
	}
	inv.workspace = w
	root, err := w.findRoot(inv.overrides.Masters)
	if err != nil {
		return nil, err
	}
	w.root = root
	w.folder = disk.NewFolder(w.boundary(), w.root)

	// What someone types into a form is no more to be trusted than a pull request.
	nameOf := w.allow
	if inv.argsEnv != "" {
		nameOf = w.nameOf
	}
	w.overrides = inv.overrides
	w.overrides.Runners = nameOf(inv.overrides.Runners)
	w.overrides.Changelog = nameOf(inv.overrides.Changelog)
	w.overrides.Masters = nil
	for _, path := range inv.overrides.Masters {
		w.overrides.Masters = append(w.overrides.Masters, nameOf(path))
	}

	w.workTree, err = w.withSkippedFiles(w.folder)
	if err != nil {
		return nil, err
	}
	w.head = w.workTree
	w.files = workspaceFiles{w}
	return w, nil
}

// enterFolder returns the absolute path of a folder, with no links, if it can be read.
func enterFolder(path string) (string, error) {
	refuse := func(err error) error {
		d := diag.NewError(diag.Pos{}, diag.Unreadable, "cannot enter the folder: "+err.Error(), "check the path")
		return diag.List{d.WithCause(err)}
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return "", refuse(err)
	}
	if _, err := os.ReadDir(path); err != nil {
		return "", refuse(err)
	}
	return disk.FollowLinks(path), nil
}

func (w *workspace) close() {
	if w == nil {
		return
	}
	// Whatever git failed at has been reported by the read that failed.
	if w.repo != nil {
		w.repo.Close()
	}
	if w.plumbing != nil {
		w.plumbing.Close()
	}
}

// boundary returns the folder that no file of the project may leave.
func (w *workspace) boundary() string { return cmp.Or(w.top, w.root) }

// findRoot looks no further than the repository. The masters are paths as they were typed.
func (w *workspace) findRoot(masters []string) (string, error) {
	base := filepath.VolumeName(w.dir) + string(filepath.Separator)
	var files fs.FS = disk.Anywhere(base)
	if w.top != "" {
		base = w.top
		folder := disk.NewFolder(w.top, w.top)
		if _, err := folder.Target(w.dir); err != nil {
			return w.top, nil // The working folder is inside .git.
		}
		var err error
		files, err = w.withSkippedFiles(folder)
		if err != nil {
			return "", err
		}
	}
	var names []string
	for _, path := range masters {
		names = append(names, pathFrom(base, disk.Enter(cmp.Or(w.top, w.dir), disk.Resolve(w.dir, path))))
	}
	root := project.Around(files, pathFrom(base, w.dir), pathFrom(base, cmp.Or(w.top, w.dir)), names)
	return filepath.Join(base, root), nil
}

// withSkippedFiles adds to a folder what git leaves off the disk, as in a sparse
// checkout. The usual checkout is read without git.
func (w *workspace) withSkippedFiles(folder disk.Folder) (fs.FS, error) {
	if !git.MaySkipFiles(w.top) {
		return folder, nil
	}
	repo, err := w.git()
	if err != nil {
		return nil, err
	}
	return repo.WorkTree(folder)
}

// git opens the repository for what gitrev does not offer.
func (w *workspace) git() (*git.Repo, error) {
	if w.plumbing != nil {
		return w.plumbing, nil
	}
	repo, err := git.Open(w.ctx, w.dir)
	w.plumbing = repo
	return repo, err
}

// workspaceFiles is the file system of [workspace.files].
type workspaceFiles struct {
	w *workspace
}

func (f workspaceFiles) sourceOf(name string) fs.FS {
	switch {
	case f.w.folder.IsAllowed(name):
		return f.w.folder
	case f.w.isOwn[name]:
		return f.w.workTree
	}
	return f.w.head
}

func (f workspaceFiles) Open(name string) (fs.File, error) { return f.sourceOf(name).Open(name) }

func (f workspaceFiles) Stat(name string) (fs.FileInfo, error) {
	return fs.Stat(f.sourceOf(name), name)
}
