package project

import (
	"io/fs"
	"path"
	"strings"

	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/spell"
)

// A Finder looks paths up in the listings of their folders, and reads each listing once.
type Finder struct {
	fsys    fs.FS
	root    string
	folders map[string]*spell.Index
}

// NewFinder returns a finder for the paths below root.
func NewFinder(fsys fs.FS, root string) *Finder {
	return &Finder{fsys: fsys, root: root, folders: map[string]*spell.Index{}}
}

// List returns the names in a folder. A folder that cannot be read has none.
func (f *Finder) List(dir string) *spell.Index {
	if index, ok := f.folders[dir]; ok {
		return index
	}
	entries, _ := fs.ReadDir(f.fsys, path.Join(f.root, dir))
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	f.folders[dir] = spell.NewIndex(names)
	return f.folders[dir]
}

// Has reports whether a file or folder exists.
func (f *Finder) Has(name string) bool { return f.List(path.Dir(name)).Has(path.Base(name)) }

// Hint names the path below dir that is nearest to name, part by part. If there
// is no other such path than name itself, it returns otherwise.
func (f *Finder) Hint(dir, name, otherwise string) string {
	nearest := ""
	for part := range strings.SplitSeq(name, "/") {
		found, _ := f.List(path.Join(dir, nearest)).Nearest(part)
		if found == "" {
			break
		}
		nearest = path.Join(nearest, found)
	}
	if nearest == "" || nearest == name {
		return otherwise
	}
	return "the nearest is " + english.Quote(nearest)
}
