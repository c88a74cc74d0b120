// Package project knows where a project keeps its files, and reads them. The
// library, gitrev and the command all go by it, so that they agree.
//
// [Find] looks for a project in a file system, [Around] near a working
// folder, and [Follow] in another revision. A [Dir] then gives the paths of its files.
package project

import (
	"io/fs"
	"path"
	"strings"

	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// These are the default paths of files, from the project's folder.
const (
	Settings = ".sweepplan.yaml"
	Policy   = "configs/ci-priority.yaml"

	SingleNodeRecipes = "benchmarks/single_node/srt-slurm-recipes"
	MultiNodeRecipes  = "benchmarks/multi_node/srt-slurm-recipes"

	defaultChangelog = "perf-changelog.yaml"
	defaultMasters   = "configs/*-master.yaml"
	defaultRunners   = "configs/runners.yaml"
)

// legacyFolder is where older projects keep the folder configs.
const legacyFolder = ".github"

// A Dir is the folder of a project in a file system. As an [fs.FS] it takes
// paths from that folder.
type Dir struct {
	fs.FS

	// Whole is the file system that the project was found in.
	Whole fs.FS

	// Path is the project's folder in Whole, or "." for its root.
	Path string
}

// at returns the folder of that path, whether or not it holds a project.
func at(fsys fs.FS, dir string) Dir {
	sub, err := fs.Sub(fsys, dir)
	if err != nil {
		return Dir{FS: fsys, Whole: fsys, Path: "."}
	}
	return Dir{FS: sub, Whole: fsys, Path: dir}
}

// Name returns the path in Whole of a file of the project. Positions name files so.
func (d Dir) Name(file string) string {
	if d.Path == "." || path.IsAbs(file) {
		return file
	}
	return d.Path + "/" + file
}

// Changelog returns the path of the changelog from the project's folder. That is
// named if it is not empty, or else what the settings file says, or else the default.
// It reports no mistake in the settings file; opening the project does.
func (d Dir) Changelog(named string) string {
	if named != "" {
		return named
	}
	data, err := ReadFile(d.FS, Settings)
	if err != nil {
		return defaultChangelog
	}
	for _, setting := range yamldoc.Open(Settings, data).Root().Pairs() {
		if setting.Key != "changelog" {
			continue
		}
		if name := setting.Name(); name != "" && fs.ValidPath(Clean(name)) {
			return Clean(name)
		}
	}
	return defaultChangelog
}

// Masters returns the default pattern of the master files of the project in fsys.
func Masters(fsys fs.FS) string { return currentOrLegacy(fsys, defaultMasters) }

// Runners returns the default path of the runners file of the project in fsys.
func Runners(fsys fs.FS) string { return currentOrLegacy(fsys, defaultRunners) }

func currentOrLegacy(fsys fs.FS, pattern string) string {
	legacy := path.Join(legacyFolder, pattern)
	if !matchesAny(fsys, pattern) && matchesAny(fsys, legacy) {
		return legacy
	}
	return pattern
}

// Clean returns a path as an [fs.FS] takes it, however it was typed.
func Clean(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }
