// Package disk reads and replaces the files of a working tree.
package disk

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/sweepplan/sweepplan/internal/project"
)

// Top returns the nearest folder at or above dir that holds .git, or "".
func Top(dir string) string {
	for {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
		dir = filepath.Dir(dir)
	}
}

// Resolve returns a path, as seen from dir.
func Resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// A Folder is like [os.DirFS], but takes any path that a flag may give. Recipes
// and scripts are named by configs, which anyone may propose, so it opens none
// that a link puts outside the repository.
type Folder struct{ dir, top string }

// NewFolder returns the folder at an absolute path that has no links.
func NewFolder(dir string) Folder { return Folder{dir, cmp.Or(Top(dir), dir)} }

// Anywhere is [NewFolder] for files that only the user names, and no config.
func Anywhere(dir string) Folder { return Folder{dir: dir} }

func (f Folder) path(op, name string) (string, error) {
	path := Resolve(f.dir, name)
	if f.top == "" || !project.IsLauncherFile(name) {
		return path, nil
	}
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", err
	}
	if inside, err := filepath.Rel(f.top, path); err != nil || !filepath.IsLocal(inside) {
		return "", &fs.PathError{Op: op, Path: name, Err: errors.New("a link puts it outside the repository")}
	}
	return path, nil
}

func (f Folder) Open(name string) (fs.File, error) {
	path, err := f.path("open", name)
	if err != nil {
		return nil, err
	}
	return os.Open(path)
}

func (f Folder) Stat(name string) (fs.FileInfo, error) {
	path, err := f.path("stat", name)
	if err != nil {
		return nil, err
	}
	return os.Stat(path)
}
