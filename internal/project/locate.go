package project

import (
	"io/fs"
	"slices"
)

// Holds reports whether a folder has settings or, in a default place, masters.
func Holds(fsys fs.FS) bool {
	_, err := fs.Stat(fsys, Settings)
	names, _ := fs.Glob(fsys, Masters(fsys))
	return err == nil || slices.ContainsFunc(names, func(name string) bool { return !hidden(name) })
}

// Locate returns the folder of the project: the root if that holds one or any
// of masters, or else the only direct subfolder that does, or else the root after all. Of several,
// it takes the one called preferred.
func Locate(fsys fs.FS, masters []string, preferred string) string {
	if Holds(fsys) || slices.ContainsFunc(masters, func(pattern string) bool { return len(Glob(fsys, pattern)) > 0 }) {
		return "."
	}
	if preferred != "" && unreadable(fsys, preferred) {
		return preferred // it must not pass for empty
	}
	var found []string
	entries, _ := fs.ReadDir(fsys, ".") // reading the project says what is wrong
	for _, e := range entries {
		if sub, err := fs.Sub(fsys, e.Name()); err == nil && e.IsDir() && !hidden(e.Name()) && Holds(sub) {
			found = append(found, e.Name())
		}
	}
	switch {
	case len(found) == 1:
		return found[0]
	case slices.Contains(found, preferred):
		return preferred
	}
	return "."
}
