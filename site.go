package sweepplan

import (
	"io/fs"
	"path"

	"github.com/sweepplan/sweepplan/internal/layout"
)

// A site is where a project stands in a file system. It reads from the project's
// root, and names files for positions from the file system's.
type site struct {
	fs.FS
	whole fs.FS
	dir   string
}

// locate prefers the folder of that name if several hold a project.
func locate(fsys fs.FS, overrides Settings, preferred string) site {
	dir := layout.Locate(fsys, overrides.Masters, preferred)
	sub, err := fs.Sub(fsys, dir)
	if err != nil {
		return site{fsys, fsys, "."}
	}
	return site{sub, fsys, dir}
}

func (at site) name(file string) string {
	if at.dir == "." {
		return file
	}
	return path.Join(at.dir, file)
}
