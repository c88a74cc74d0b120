// Package launcher finds the scripts and recipe files that a config's jobs run.
package launcher

import (
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/project"
	"github.com/sweepplan/sweepplan/internal/recipe"
	"github.com/sweepplan/sweepplan/matrix"
)

const scriptRoot = "benchmarks/single_node"

// Files are the launcher's files in one revision.
type Files struct {
	fsys    fs.FS
	dir     string // of the project
	finder  *project.Finder
	recipes *recipe.Cache // those that CONFIG_FILE names

	// HasScripts reports whether the project keeps its scripts itself.
	HasScripts func() bool
}

// Open reads nothing yet.
func Open(fsys fs.FS, dir string) *Files {
	f := &Files{fsys: fsys, dir: dir, finder: project.NewFinder(fsys, dir), recipes: recipe.NewCache(fsys, dir, nil)}
	f.HasScripts = sync.OnceValue(func() (found bool) {
		fs.WalkDir(fsys, f.Name(scriptRoot), func(name string, e fs.DirEntry, err error) error {
			if found = found || err == nil && !e.IsDir() && path.Ext(name) == ".sh"; found {
				return fs.SkipAll
			}
			return nil
		})
		return found
	})
	return f
}

// Name returns a path from the project's root as positions have it.
func (f *Files) Name(file string) string { return path.Join(f.dir, file) }

// Has reports whether a file or folder exists.
func (f *Files) Has(file string) bool { return f.finder.Has(file) }

// Hint names the nearest file beside one that is missing.
func (f *Files) Hint(file, otherwise string) string {
	if name, _ := f.finder.List(path.Dir(file)).Nearest(path.Base(file)); name != "" {
		return otherwise + "; the nearest is " + english.Quote(name)
	}
	return otherwise
}

// Read returns a file's bytes.
func (f *Files) Read(file string) ([]byte, error) { return project.ReadFile(f.fsys, f.Name(file)) }

// Recipes parses those of the files that it has not yet, and returns them all.
func (f *Files) Recipes(files ...string) *recipe.Cache {
	f.recipes.Load(files)
	return f.recipes
}

// Hardware returns a runner's label less "cluster:", up to the first "-" or "_".
func Hardware(runner string) string {
	label := strings.TrimPrefix(runner, "cluster:")
	return label[:strings.IndexAny(label+"-", "-_")]
}

// Script returns the script of a row, or if there is none the one to add. It is
// empty for a row that needs none.
func (f *Files) Script(row *matrix.Row) (file string, found bool) {
	if row.Kind.IsMultiNode() || row.SRTRecipe != "" || !f.HasScripts() {
		return "", false
	}
	dir := scriptRoot + "/agentic"
	if row.Kind.Scenario() == matrix.FixedSeqLen {
		if dir = scriptRoot + "/fixed_seq_len"; !f.Has(dir) {
			dir = scriptRoot
		}
	}
	stem, ending := row.ModelPrefix+"_"+row.Precision+"_"+Hardware(row.Runner), ".sh"
	if row.SpecDecoding == "mtp" {
		ending = "_mtp.sh"
	}
	names := f.finder.List(dir)
	own, shared := stem+"_"+row.Framework+ending, stem+ending
	if !names.Has(own) && names.Has(shared) && row.Framework != "trt" && row.Framework != "atom" {
		return dir + "/" + shared, true
	}
	return dir + "/" + own, names.Has(own)
}

// A Setting is one NAME=VALUE of a worker.
type Setting struct {
	Role   string
	Worker *matrix.Worker
	Value  string

	item  *matrix.Item
	index int
}

// Pos returns where the setting is written.
func (s Setting) Pos() diag.Pos {
	return s.item.FieldPos(s.Role, "additional-settings", strconv.Itoa(s.index))
}

// Settings returns an item's settings of that name: for each worker the last,
// which is the one that a shell keeps.
func Settings(it *matrix.Item, name string) (found []Setting) {
	for _, w := range it.Row.Workers() {
		for i, text := range slices.Backward(w.AdditionalSettings) {
			if key, value, ok := strings.Cut(text, "="); ok && key == name {
				found = append(found, Setting{w.Name, w.Worker, value, it, i})
				break
			}
		}
	}
	return found
}

// A ConfigFile is a setting that names a recipe of this project.
type ConfigFile struct {
	Setting
	File, Ref string // from the project's root; Ref has the selector too
}

// ConfigFiles leaves out the recipes that would lie in other repositories.
func ConfigFiles(it *matrix.Item) (found []ConfigFile) {
	for _, s := range Settings(it, "CONFIG_FILE") {
		ref := s.Value
		if rest, ok := strings.CutPrefix(ref, "recipes/"); ok {
			ref = project.MultiNodeRecipes + "/" + rest
		}
		if file, _ := recipe.Split(ref); strings.HasPrefix(file, project.MultiNodeRecipes+"/") && fs.ValidPath(file) {
			found = append(found, ConfigFile{s, file, ref})
		}
	}
	return found
}
