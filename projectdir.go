package sweepplan

import (
	"io/fs"
	"path"

	"github.com/sweepplan/sweepplan/internal/project"
)

// A projectDir is where a project stands in a file system. It reads from the project's
// root, and names files for positions from the file system's.
type projectDir struct {
	fs.FS
	whole fs.FS
	dir   string
}

// locate prefers the folder of that name if several hold a project.
func locate(fsys fs.FS, overrides Settings, preferred string) projectDir {
	dir := project.Locate(fsys, overrides.Masters, preferred)
	sub, err := fs.Sub(fsys, dir)
	if err != nil {
		return projectDir{fsys, fsys, "."}
	}
	return projectDir{sub, fsys, dir}
}

func (at projectDir) name(file string) string {
	if at.dir == "." {
		return file
	}
	return path.Join(at.dir, file)
}
