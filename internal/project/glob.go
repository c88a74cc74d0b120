package project

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// Glob returns the files that a path or pattern stands for, sorted. Like a
// shell's, its wildcards skip the hidden files that editors leave.
//
// A path that cannot be read is returned as it is, and so is a folder that may not
// be listed. That way it does not pass for absent, and reading it says what is wrong.
func Glob(fsys fs.FS, pattern string) []string {
	if _, err := fs.Stat(fsys, pattern); err == nil {
		return []string{pattern}
	}
	if fixed := FixedPart(pattern); isUnreadable(fsys, fixed) {
		return []string{fixed}
	}
	folders := listingRecorder{FS: fsys}
	names := visibleMatches(&folders, pattern)
	return append(names, folders.denied...)
}

// A listingRecorder notes the folders that may not be listed, which [fs.Glob] passes over.
type listingRecorder struct {
	fs.FS
	denied []string
}

func (r *listingRecorder) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(r.FS, name)
	if errors.Is(err, fs.ErrPermission) {
		r.denied = append(r.denied, name)
	}
	return entries, err
}

func (r *listingRecorder) Stat(name string) (fs.FileInfo, error) { return fs.Stat(r.FS, name) }

// NearMisses returns the files that patterns would match, but for ending in .yml.
func NearMisses(fsys fs.FS, patterns []string) []string {
	var names []string
	for _, pattern := range patterns {
		if stem, ok := strings.CutSuffix(pattern, ".yaml"); ok {
			names = append(names, visibleMatches(fsys, stem+".yml")...)
		}
	}
	return names
}

// FixedPart returns the folder before a pattern's first wildcard, or all of a
// path that has none.
func FixedPart(pattern string) string {
	for strings.ContainsAny(pattern, "*?[") {
		pattern = path.Dir(pattern)
	}
	return pattern
}

func matchesAny(fsys fs.FS, pattern string) bool { return len(Glob(fsys, pattern)) > 0 }

func visibleMatches(fsys fs.FS, pattern string) []string {
	names, _ := fs.Glob(fsys, pattern) // A malformed pattern matches nothing.
	if isHidden(pattern) {
		return names
	}
	return slices.DeleteFunc(names, isHidden)
}

// isUnreadable reports whether a path fails for another reason than that it is absent.
func isUnreadable(fsys fs.FS, name string) bool {
	_, err := fs.Stat(fsys, name)
	return err != nil && !errors.Is(err, fs.ErrNotExist)
}

func isHidden(name string) bool { return strings.HasPrefix(path.Base(name), ".") }
