package gitrev

import (
	"io/fs"
)

// validPaths is a file system that takes only the paths of [fs.ValidPath].
type validPaths struct {
	files fs.FS
}

func (v validPaths) Open(name string) (fs.File, error) {
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	return v.files.Open(name)
}

// A composite is a file system that takes each file from one of several. It
// returns that one, and the file's name there.
type composite func(name string) (source fs.FS, nameThere string)

func (c composite) Open(name string) (fs.File, error) {
	source, nameThere := c(name)
	return source.Open(nameThere)
}

// Stat spares opening a file, which for a pipe would lose what it holds.
func (c composite) Stat(name string) (fs.FileInfo, error) {
	source, nameThere := c(name)
	return fs.Stat(source, nameThere)
}

// withFile returns files, with the one of that name taken from another file system.
func withFile(files fs.FS, name string, source fs.FS, nameThere string) fs.FS {
	return composite(func(opened string) (fs.FS, string) {
		if opened == name {
			return source, nameThere
		}
		return files, opened
	})
}
