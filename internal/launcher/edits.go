package launcher

import (
	"path"
	"slices"

	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/matrix"
	"github.com/sweepplan/sweepplan/rule"
)

// An Edit is an input of a row that was added or deleted, or whose text differs
// in more than its line ends.
type Edit struct {
	File   string
	Field  []string // the path within the item to the setting that names File, if any
	Effect Effect
}

// An Effect is what an edit means for the jobs of a row.
type Effect int

// The effects.
const (
	Harmless Effect = iota + 1 // only a recipe's comments, layout or other variants differ
	Alters                     // the jobs will run with something else
	Breaks                     // the jobs lack a file that they need, or it is no longer YAML
)

// A Comparison finds the edits between two revisions. It parses a recipe only
// if its text differs.
type Comparison struct {
	head, base *Files
	watches    []editedWatch
	effects    map[string]Effect // by ConfigFile.Ref
}

// An editedWatch is a watch rule, with those of its files that differ.
type editedWatch struct {
	match rule.Match
	files []string
}

// Compare returns the comparison of two revisions under the head's watch rules.
func Compare(head, base *Files, watches []rule.Watch) *Comparison {
	c := &Comparison{head: head, base: base, effects: map[string]Effect{}}
	for _, watch := range watches {
		var files []string
		for _, pattern := range watch.Files {
			files = append(files, c.Matching(pattern)...)
		}
		files = slices.DeleteFunc(files, func(file string) bool { return !c.differs(file) })
		if len(files) > 0 {
			c.watches = append(c.watches, editedWatch{match: watch.Match, files: files})
		}
	}
	return c
}

// Matching returns the files that a path or pattern stands for in either revision.
func (c *Comparison) Matching(pattern string) []string {
	return inorder.Distinct(slices.Concat(c.head.Matching(pattern), c.base.Matching(pattern)))
}

// FolderDiffers reports whether the change adds, deletes or edits a file below dir.
func (c *Comparison) FolderDiffers(dir string) bool {
	return slices.ContainsFunc(slices.Concat(c.head.below(dir), c.base.below(dir)), c.differs)
}

// Edits returns what the change does to the inputs of a row of the head.
func (c *Comparison) Edits(row *matrix.Row) []Edit {
	var edits []Edit
	if edit, ok := c.scriptEdit(row); ok {
		edits = append(edits, edit)
	}
	for _, use := range ConfigFiles(row) {
		if c.differs(use.File) {
			edits = append(edits, Edit{File: use.File, Field: use.Field(), Effect: c.recipeEffect(use)})
		}
	}
	for _, watch := range c.watches {
		if !watch.match.Matches(*row) {
			continue
		}
		for _, file := range watch.files {
			edits = append(edits, Edit{File: file, Effect: Alters})
		}
	}
	return edits
}

// Changed returns the inputs of the rows whose edits are not harmless, each once.
func (c *Comparison) Changed(rows []matrix.Row) []string {
	var files []string
	for i := range rows {
		for _, edit := range c.Edits(&rows[i]) {
			if edit.Effect != Harmless {
				files = append(files, edit.File)
			}
		}
	}
	return inorder.Distinct(files)
}

func (c *Comparison) differs(file string) bool {
	return c.head.text(file).digest != c.base.text(file).digest
}

// scriptEdit compares the scripts that a row runs in the two revisions. Those
// may be two files, as a framework's own script goes before the shared one. A script
// that only moves to another folder is no edit, but one of another name that takes
// its place is, even with the same text.
func (c *Comparison) scriptEdit(row *matrix.Row) (Edit, bool) {
	script, exists := c.head.Script(row)
	old, existed := c.base.Script(row)
	hasSameText := c.head.text(script).digest == c.base.text(old).digest
	isReplaced := exists && existed && path.Base(script) != path.Base(old)
	switch {
	case hasSameText && !isReplaced:
		return Edit{}, false
	case script != "" && !exists:
		return Edit{File: old, Effect: Breaks}, true
	case !c.differs(script):
		// The row's old script was deleted, and another or none takes its place.
		return Edit{File: old, Effect: Alters}, true
	}
	return Edit{File: script, Effect: Alters}, true
}

func (c *Comparison) recipeEffect(use ConfigFile) Effect {
	effect, known := c.effects[use.Ref]
	if !known {
		effect = c.compareRecipe(use)
		c.effects[use.Ref] = effect
	}
	return effect
}

// compareRecipe returns the effect of a recipe whose text differs.
func (c *Comparison) compareRecipe(use ConfigFile) Effect {
	if !c.head.Has(use.File) {
		if c.head.Has(path.Dir(use.File)) {
			return Breaks
		}
		return Alters // without its folder, the recipe is taken from another repository
	}
	now := c.head.Recipes(use.File)
	old := c.base.Recipes(use.File)
	if !now.File(use.File).OK() {
		return Breaks
	}
	// A selector that names no variant may be of a form that only the launcher
	// knows, and then any edit counts.
	_, exists := now.Variant(use.Ref)
	_, existed := old.Variant(use.Ref)
	if exists && existed && !now.Differs(use.Ref, old) {
		return Harmless
	}
	return Alters
}
