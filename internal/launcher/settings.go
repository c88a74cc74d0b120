package launcher

import (
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/sweepplan/sweepplan/internal/project"
	"github.com/sweepplan/sweepplan/internal/recipe"
	"github.com/sweepplan/sweepplan/matrix"
)

// A Setting is one NAME=VALUE among a worker's additional settings.
type Setting struct {
	Role  string // "prefill" or "decode"
	Index int    // in the worker's list
	Value string
}

// Field returns the path to the setting within its item.
func (s Setting) Field() []string {
	return []string{s.Role, "additional-settings", strconv.Itoa(s.Index)}
}

// Lookup returns a worker's last setting of that name, which is the one that a
// shell keeps.
func Lookup(worker matrix.Role, name string) (Setting, bool) {
	for i, text := range slices.Backward(worker.AdditionalSettings) {
		key, value, ok := strings.Cut(text, "=")
		if ok && key == name {
			return Setting{Role: worker.Name, Index: i, Value: value}, true
		}
	}
	return Setting{}, false
}

// A ConfigFile is a CONFIG_FILE setting that names a recipe of this project.
type ConfigFile struct {
	Setting
	File string
	Ref  string // File, then any ":selector"
}

// ConfigFiles returns the CONFIG_FILE settings of a row's workers, less those
// that name recipes of other repositories.
func ConfigFiles(row *matrix.Row) []ConfigFile {
	var found []ConfigFile
	for _, worker := range row.Workers() {
		setting, ok := Lookup(worker, "CONFIG_FILE")
		if !ok {
			continue
		}
		ref := setting.Value
		if rest, ok := strings.CutPrefix(ref, "recipes/"); ok {
			ref = project.MultiNodeRecipes + "/" + rest
		}
		file, _ := recipe.Split(ref)
		if strings.HasPrefix(file, project.MultiNodeRecipes+"/") && fs.ValidPath(file) {
			found = append(found, ConfigFile{Setting: setting, File: file, Ref: ref})
		}
	}
	return found
}
