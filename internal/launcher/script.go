package launcher

import (
	"io/fs"
	"path"

	"github.com/sweepplan/sweepplan/matrix"
)

const (
	scriptRoot     = "benchmarks/single_node"
	fixedScripts   = scriptRoot + "/fixed_seq_len"
	agenticScripts = scriptRoot + "/agentic"
)

// Script returns the path of a row's script, and whether that file exists. The
// path is empty if the row needs no script, or if the project keeps none.
func (f *Files) Script(row *matrix.Row) (file string, exists bool) {
	if row.Kind.IsMultiNode() || row.SRTRecipe != "" || !f.hasScripts() {
		return "", false
	}
	dir := f.scriptFolder(row.Kind.Scenario())
	names := f.finder.List(dir)

	stem := row.ModelPrefix + "_" + row.Precision + "_" + row.Hardware()
	ending := ".sh"
	if row.SpecDecoding == "mtp" {
		ending = "_mtp.sh"
	}
	own := stem + "_" + row.Framework + ending
	shared := stem + ending
	mayShare := row.Framework != "trt" && row.Framework != "atom"
	if mayShare && !names.Has(own) && names.Has(shared) {
		return dir + "/" + shared, true
	}
	return dir + "/" + own, names.Has(own)
}

func (f *Files) scriptFolder(scenario matrix.Scenario) string {
	switch {
	case scenario != matrix.FixedSeqLen:
		return agenticScripts
	case f.Has(fixedScripts):
		return fixedScripts
	}
	return scriptRoot
}

// findScripts reports whether the project keeps any script itself.
func (f *Files) findScripts() bool {
	found := false
	fs.WalkDir(f.fsys, f.Name(scriptRoot), func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && path.Ext(name) == ".sh" {
			found = true
			return fs.SkipAll
		}
		return nil
	})
	return found
}
