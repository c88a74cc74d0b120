// Package project knows where a project keeps its files, and reads them.
package project

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/limit"
)

// Default places, from the project's root.
const (
	Settings  = ".sweepplan.yaml"
	Changelog = "perf-changelog.yaml"
	Policy    = "configs/ci-priority.yaml"

	SingleNodeRecipes = "benchmarks/single_node/srt-slurm-recipes"
	MultiNodeRecipes  = "benchmarks/multi_node/srt-slurm-recipes"

	masters = "configs/*-master.yaml"
	runners = "configs/runners.yaml"
	april   = ".github/"
)

// Masters returns the default pattern of the master files.
func Masters(fsys fs.FS) string { return firstPresent(fsys, masters, april+masters) }

// Runners returns the default path of the runners file.
func Runners(fsys fs.FS) string { return firstPresent(fsys, runners, april+runners) }

func firstPresent(fsys fs.FS, current, old string) string {
	if len(Glob(fsys, current)) == 0 && len(Glob(fsys, old)) > 0 {
		return old
	}
	return current
}

// Glob returns the files that a path or pattern stands for, sorted. Like a
// shell's, its wildcards skip the hidden files that editors leave.
func Glob(fsys fs.FS, pattern string) []string {
	if _, err := fs.Stat(fsys, pattern); err == nil || unreadable(fsys, pattern) {
		return []string{pattern} // if it cannot be read, reading it says why
	}
	names, _ := fs.Glob(fsys, pattern) // a malformed pattern matches nothing
	return slices.DeleteFunc(names, func(name string) bool { return hidden(name) && !hidden(pattern) })
}

// unreadable reports whether the part of a pattern before any wildcard fails for
// another reason than that it is absent.
func unreadable(fsys fs.FS, pattern string) bool {
	for strings.ContainsAny(pattern, "*?[") {
		pattern = path.Dir(pattern)
	}
	_, err := fs.Stat(fsys, pattern)
	return err != nil && !errors.Is(err, fs.ErrNotExist)
}

// IsLauncherFile reports whether a path is one of the recipes or scripts that a
// config can name.
func IsLauncherFile(name string) bool {
	return strings.Contains("/"+name, "/"+path.Dir(SingleNodeRecipes)+"/") || strings.Contains("/"+name, "/"+MultiNodeRecipes)
}

func hidden(name string) bool { return strings.HasPrefix(path.Base(name), ".") }

// NearMisses returns the files that patterns would match, but for ending in .yml.
func NearMisses(fsys fs.FS, patterns []string) (names []string) {
	for _, pattern := range patterns {
		if stem, ok := strings.CutSuffix(pattern, ".yaml"); ok {
			found, _ := fs.Glob(fsys, stem+".yml")
			names = append(names, slices.DeleteFunc(found, func(name string) bool { return hidden(name) && !hidden(pattern) })...)
		}
	}
	return names
}

// Clean returns a path as an [fs.FS] takes it, however it was typed.
func Clean(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }

// ReadFile stops just past the size limit, so that the YAML reader can refuse
// a file of any size cheaply.
func ReadFile(fsys fs.FS, name string) ([]byte, error) { return ReadUpTo(fsys, name, limit.FileSize) }

// ReadUpTo reads one byte more than most, if the file has that many.
func ReadUpTo(fsys fs.FS, name string, most int64) ([]byte, error) {
	f, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	var size int64
	if info, err := f.Stat(); err == nil {
		size = max(0, min(info.Size(), most+1))
	}
	text := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err = text.ReadFrom(io.LimitReader(f, most+1))
	return text.Bytes(), err
}

// Unreadable returns the error for a file that could not be read.
func Unreadable(name string, err error) diag.List {
	cause := err
	message, hint := "no such file", "check the path and the working folder; flags or "+Settings+" can name other files"
	if !errors.Is(err, fs.ErrNotExist) {
		if pathErr := (*fs.PathError)(nil); errors.As(err, &pathErr) {
			err = pathErr.Err
		}
		message, hint = "cannot read the file: "+err.Error(), "check the path and its permissions"
	}
	return diag.List{diag.NewError(diag.Pos{File: name}, diag.Unreadable, message, hint).WithCause(cause)}
}
