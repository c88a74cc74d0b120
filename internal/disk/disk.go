// Package disk reads and replaces the files of a working tree, and stays inside it.
package disk

import (
	"os"
	"path/filepath"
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

// Resolve returns a path as it is seen from dir. It follows no link.
func Resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// Within returns the path from dir, with slashes, if it is dir or lies below it.
// It follows no link.
func Within(dir, path string) (relative string, ok bool) {
	relative, err := filepath.Rel(dir, path)
	if err != nil || !filepath.IsLocal(relative) {
		return "", false
	}
	return filepath.ToSlash(relative), true
}

// FollowLinks returns where an absolute path leads. Unlike [filepath.EvalSymlinks]
// it gives an answer for a file that is absent too, even at the end of a link.
func FollowLinks(path string) string {
	linksLeft := 40 // Links may form a loop.
	var follow func(path string) string
	follow = func(path string) string {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			return target
		}
		if path == filepath.Dir(path) {
			return path
		}
		parent := follow(filepath.Dir(path))
		path = filepath.Join(parent, filepath.Base(path))
		target, err := os.Readlink(path)
		if err != nil || linksLeft == 0 {
			return path
		}
		linksLeft--
		return follow(Resolve(parent, target))
	}
	return follow(path)
}

// Enter returns an absolute path such that it starts with dir, if it gets there
// by way of a link, as /tmp does to /private/tmp on macOS. It follows no link below dir.
func Enter(dir, path string) string {
	if _, ok := Within(dir, path); ok || path == filepath.Dir(path) {
		return path
	}
	parent := Enter(dir, filepath.Dir(path))
	if _, ok := Within(dir, parent); ok {
		return filepath.Join(parent, filepath.Base(path))
	}
	target := FollowLinks(path)
	if _, ok := Within(dir, target); ok {
		return target
	}
	return path
}
