package project

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// Find returns the project in fsys. That is the root if it holds a project or
// any of masters, which are the paths or patterns that the caller names. Otherwise
// it is the only direct subfolder that holds one, or of several the one called
// preferred. If there is none, it is the root after all.
func Find(fsys fs.FS, masters []string, preferred string) Dir {
	isHere := func(pattern string) bool { return matchesAny(fsys, pattern) }
	if holdsProject(fsys) || slices.ContainsFunc(masters, isHere) {
		return at(fsys, ".")
	}
	if preferred != "" && isUnreadable(fsys, preferred) {
		return at(fsys, preferred) // It must not pass for empty.
	}
	var found []string
	entries, _ := fs.ReadDir(fsys, ".") // If this fails, reading the project says why.
	for _, entry := range entries {
		if entry.IsDir() && !isHidden(entry.Name()) && holdsProject(at(fsys, entry.Name()).FS) {
			found = append(found, entry.Name())
		}
	}
	switch {
	case len(found) == 1:
		return at(fsys, found[0])
	case slices.Contains(found, preferred):
		return at(fsys, preferred)
	}
	return at(fsys, ".")
}

// holdsProject reports whether a folder has settings, or masters in a default place.
func holdsProject(fsys fs.FS) bool {
	_, err := fs.Stat(fsys, Settings)
	return err == nil || len(visibleMatches(fsys, Masters(fsys))) > 0
}

// Around returns the folder of the project that someone means who works in the
// folder start of the repository at top, and names those masters, if any. All are
// paths in fsys.
//
// That is the nearest project at or above start. Failing that, it is the one that
// [Find] finds in a subfolder of start, or else of top, unless the named masters
// belong to another. If there is none, it is start.
func Around(fsys fs.FS, start, top string, masters []string) string {
	if dir := enclosing(fsys, start); dir != "" {
		return dir
	}
	if len(masters) > 0 && matchesAny(fsys, path.Join(start, defaultChangelog)) {
		return start
	}
	return cmp.Or(below(fsys, start, masters), below(fsys, top, masters), start)
}

// enclosing returns the nearest folder at or above start that has settings, or
// masters and a changelog. Failing that, it returns the nearest with masters, or "".
func enclosing(fsys fs.FS, start string) string {
	nearestWithMasters := ""
	for dir := start; ; dir = path.Dir(dir) {
		files := at(fsys, dir).FS
		hasMasters := path.Base(dir) != legacyFolder && matchesAny(files, Masters(files))
		if matchesAny(files, Settings) || hasMasters && matchesAny(files, defaultChangelog) {
			return dir
		}
		if hasMasters && nearestWithMasters == "" {
			nearestWithMasters = dir
		}
		if dir == "." {
			return nearestWithMasters
		}
	}
}

// below returns the direct subfolder of dir that holds the project and all of masters, or "".
func below(fsys fs.FS, dir string, masters []string) string {
	found := path.Join(dir, Find(at(fsys, dir).FS, nil, "").Path)
	isElsewhere := func(master string) bool { return !strings.HasPrefix(master, found+"/") }
	if found == dir || slices.ContainsFunc(masters, isElsewhere) {
		return ""
	}
	return found
}

// Follow returns the folder in which to look, in another revision, for the project
// that stands in dir of the known one. Both are whole repositories. The paths
// masters and changelog are those that the caller names, if any.
//
// That is dir itself, unless the other revision has no project there, and has one
// just above or beside it that the known revision lacks. The project has then moved.
func Follow(known, other fs.FS, dir string, masters []string, changelog string) string {
	here := at(other, dir)
	if dir == "." || holdsProject(here.FS) || Find(here.FS, masters, "").Path != "." {
		return dir
	}
	_, err := fs.Stat(other, path.Join(dir, here.Changelog(changelog)))
	if !errors.Is(err, fs.ErrNotExist) {
		return dir
	}
	parent := path.Dir(dir)
	there := path.Join(parent, Find(at(other, parent).FS, nil, "").Path)
	if holdsProject(at(other, there).FS) && !holdsProject(at(known, there).FS) {
		return there
	}
	return dir
}
