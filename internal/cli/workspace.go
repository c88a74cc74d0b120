package cli

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/gitrev"
	"github.com/sweepplan/sweepplan/internal/disk"
	"github.com/sweepplan/sweepplan/internal/project"
)

// A workspace is the project around the working folder. The library names files
// from its root, and the user from the working folder.
type workspace struct {
	dir, root string // absolute
	files     fs.FS
	overrides sweepplan.Settings // with paths from the root
	typed     map[string]string  // absolute paths as the user gave them, by name
	repo      *gitrev.Repo       // nil until it is needed
}

func (inv *invocation) open() (*workspace, error) {
	dir, err := filepath.EvalSymlinks(disk.Resolve(inv.Dir, inv.chdir))
	if err == nil {
		_, err = os.ReadDir(dir)
	}
	if err != nil {
		return nil, diag.List{diag.NewError(diag.Pos{}, diag.Unreadable, "cannot enter the folder: "+err.Error(), "check the path")}
	}
	w := &workspace{dir: dir, root: findRoot(dir, inv.overrides.Masters), overrides: inv.overrides, typed: map[string]string{}}
	w.files = disk.NewFolder(w.root)
	w.overrides.Runners, w.overrides.Changelog = w.name(inv.overrides.Runners), w.name(inv.overrides.Changelog)
	w.overrides.Masters = nil
	for _, path := range inv.overrides.Masters {
		w.overrides.Masters = append(w.overrides.Masters, w.name(path))
	}
	inv.workspace = w
	return w, nil
}

func (w *workspace) close() {
	if w != nil && w.repo != nil {
		w.repo.Close()
	}
}

// findRoot looks upwards, no further than the repository. It takes the nearest
// folder with settings, or with masters and a changelog; else the nearest with
// masters; else a subfolder; else the start.
func findRoot(start string, masters []string) string {
	has := func(dir, pattern string) bool { return len(project.Glob(os.DirFS(dir), pattern)) > 0 }
	top, fallback := disk.Top(start), ""
	for dir := start; ; dir = filepath.Dir(dir) {
		masters := has(dir, project.Masters(os.DirFS(dir))) && filepath.Base(dir) != ".github"
		if has(dir, project.Settings) || masters && has(dir, project.Changelog) {
			return dir
		}
		if masters && fallback == "" {
			fallback = dir
		}
		if dir == top || dir == filepath.Dir(dir) {
			break
		}
	}
	if fallback != "" {
		return fallback
	}
	return cmp.Or(subfolder(start, start, masters), subfolder(cmp.Or(top, start), start, masters), start)
}

// subfolder returns the one folder in dir that holds a project, unless the user
// names masters of another.
func subfolder(dir, start string, masters []string) string {
	root := filepath.Join(dir, project.Locate(os.DirFS(dir), nil, ""))
	elsewhere := func(path string) bool {
		inside, err := filepath.Rel(root, disk.Resolve(start, path))
		return err != nil || !filepath.IsLocal(inside)
	}
	if root == dir || slices.ContainsFunc(masters, elsewhere) || len(masters) > 0 && len(project.Glob(os.DirFS(start), project.Changelog)) > 0 {
		return ""
	}
	return root
}

// name turns a path that the user typed into one from the root.
func (w *workspace) name(path string) string {
	if path == "" {
		return ""
	}
	name := disk.Resolve(w.dir, path)
	if relative, err := filepath.Rel(w.root, name); err == nil && filepath.IsLocal(relative) {
		name = relative
	} else if parent, err := filepath.EvalSymlinks(filepath.Dir(name)); err == nil {
		// The path may reach the project through a link, as the root does not.
		if relative, err := filepath.Rel(w.root, filepath.Join(parent, filepath.Base(name))); err == nil {
			name = relative
		}
	}
	name = filepath.ToSlash(name)
	if filepath.IsAbs(path) {
		w.typed[name] = path
	}
	return name
}

// display returns a path that opens the named file from the working folder.
func (w *workspace) display(name string) string {
	if w == nil || name == "" || name == stdinName {
		return name
	}
	if typed, ok := w.typed[name]; ok {
		return typed
	}
	for dir := path.Dir(name); len(w.typed) > 0 && dir != path.Dir(dir); dir = path.Dir(dir) {
		if typed, ok := w.typed[dir]; ok {
			return filepath.Join(typed, name[len(dir):])
		}
	}
	return w.from(w.dir, name)
}

// inRepository returns the path that GitHub knows the named file by.
func (w *workspace) inRepository(name string) string {
	return w.from(disk.Resolve(w.root, disk.Top(w.root)), name)
}

func (w *workspace) from(dir, name string) string {
	if relative, err := filepath.Rel(dir, disk.Resolve(w.root, name)); err == nil {
		return filepath.ToSlash(relative)
	}
	return name
}
