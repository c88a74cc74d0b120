package config

import (
	"io/fs"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/project"
	"github.com/sweepplan/sweepplan/internal/recipe"
	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// A recipeFolder is a config's srt-recipe-dir.
type recipeFolder struct {
	config string // the key
	field  yamldoc.Value
	root   string // the folder of all single-node or all multi-node recipes
	dir    string // below root; empty if the field is absent or wrong
}

// path returns the folder's path from the project's root.
func (f *recipeFolder) path() string { return f.root + "/" + f.dir }

// A recipeMention is a field that names a recipe. The recipes are read once all are known.
type recipeMention struct {
	folder   *recipeFolder
	file     string // below the folder
	selector string
	pos      diag.Pos
}

// path returns the file's path from the project's root.
func (m recipeMention) path() string { return m.folder.path() + "/" + m.file }

func (d *configDecoder) decodeRecipeFolder(config yamldoc.Fields) *recipeFolder {
	folder := &recipeFolder{
		config: d.config.Key,
		field:  d.ownFields.builtIn(config, "srt-recipe-dir"),
		root:   project.SingleNodeRecipes,
	}
	if d.config.MultiNode {
		folder.root = project.MultiNodeRecipes
	}
	if dir := folder.field.Name(); folder.field.IsSet() && checkPath(folder.field, dir) {
		folder.dir = dir
	}
	return folder
}

// checkPath reports whether name is a clean relative path. If not, that is an error at the field.
func checkPath(field yamldoc.Value, name string) bool {
	if fs.ValidPath(name) && name != "." && !strings.ContainsAny(name, `\:`) {
		return true
	}
	field.Invalid(english.Quote(name)+" is not a clean relative path",
		`write it with "/" between its parts, none of them empty, "." or ".."`)
	return false
}

func (d *configDecoder) decodeRecipes(f yamldoc.Fields, m mapping, item *Item) {
	if d.folder.field.IsSet() {
		f.Require("srt-recipe")
	}
	item.SRTRecipe = d.decodeRecipe(m.builtIn(f, "srt-recipe"), "srt-recipe", item)
	item.EvalSRTRecipe = d.decodeRecipe(m.builtIn(f, "eval-srt-recipe"), "eval-srt-recipe", item)
}

// decodeRecipe records a mention on the item, and returns the reference as rows
// have it. That is empty if the field is absent or wrong.
func (d *configDecoder) decodeRecipe(field yamldoc.Value, name string, item *Item) string {
	if !field.IsSet() {
		return ""
	}
	if !d.folder.field.IsSet() {
		refuse(field, name+" needs srt-recipe-dir on its config",
			"add the folder below "+d.folder.root+" that holds the file")
	}
	written := field.Name()
	file, selector := recipe.Split(written)
	switch {
	case selector == "" && file != written:
		field.Invalid("no selector follows the colon", "add one, or remove the colon")
	case recipe.IsPattern(selector) && d.config.MultiNode:
		field.Invalid("the selector "+english.Quote(selector)+" is a pattern, which only a single-node item may have",
			"name one variant")
	}
	if !checkPath(field, file) || field.Bad() || d.folder.dir == "" {
		return ""
	}
	mention := recipeMention{folder: d.folder, file: file, selector: selector, pos: field.Pos()}
	item.recipes = append(item.recipes, mention)
	return d.folder.path() + "/" + written
}
