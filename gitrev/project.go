package gitrev

import (
	"cmp"
	"errors"
	"io/fs"
	"path"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/internal/project"
)

// project returns the Repo's folder in another revision than the head. If no
// project stood there, but one stood just above or beside it that the head no
// longer has, the change moved it, and its history must not count as new.
func (r *Repo) project(root *node, c *Change) fs.FS {
	here := tree{root: root, dir: r.prefix}
	if r.prefix == "." || project.Holds(here) || project.Locate(here, c.Settings.Masters, "") != "." {
		return here
	}
	if _, err := fs.Stat(here, cmp.Or(c.Settings.Changelog, project.Changelog)); !errors.Is(err, fs.ErrNotExist) {
		return here
	}
	above := path.Join("..", project.Locate(tree{root: root, dir: path.Dir(r.prefix)}, nil, ""))
	if there := (tree{root: root, dir: path.Join(r.prefix, above)}); project.Holds(there) && !project.Holds(moved{c.Head, above}) {
		return there
	}
	return here
}

// moved is [fs.Sub] for a folder that may lie above.
type moved struct {
	fs.FS
	dir string
}

func (m moved) Open(name string) (fs.File, error) { return m.FS.Open(path.Join(m.dir, name)) }

// withChangelog returns files with the changelog of another revision.
func withChangelog(files, from fs.FS, overrides sweepplan.Settings) fs.FS {
	dir := project.Locate(files, overrides.Masters, "")
	settings, _ := sweepplan.ReadSettings(files) // planning reports what is wrong with them
	name := cmp.Or(overrides.Changelog, settings.Changelog, project.Changelog)
	return overlay{files, path.Join(dir, name), from, path.Join(project.Locate(from, overrides.Masters, dir), name)}
}

// An overlay is a file system with one file taken from another.
type overlay struct {
	rest     fs.FS
	name     string
	from     fs.FS
	fromName string
}

func (o overlay) Open(name string) (fs.File, error) {
	if name == o.name {
		return o.from.Open(o.fromName)
	}
	return o.rest.Open(name)
}

// Stat spares opening a file, which for a pipe would lose what it holds.
func (o overlay) Stat(name string) (fs.FileInfo, error) {
	if name == o.name {
		return fs.Stat(o.from, o.fromName)
	}
	return fs.Stat(o.rest, name)
}
