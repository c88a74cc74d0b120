package matrix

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
	field     yamldoc.Value
	root, dir string // dir is empty if the field is absent or wrong
}

// A recipeUse is one mention of a recipe, to be looked up once all are known.
type recipeUse struct {
	folder recipeFolder
	name   string // as it is written
	pos    diag.Pos
}

func (u recipeUse) ref() string { return u.folder.root + "/" + u.folder.dir + "/" + u.name }

func (d *decoder) recipeFolder(config yamldoc.Fields, multi bool) recipeFolder {
	folder := recipeFolder{field: d.recipeField(config, "srt-recipe-dir"), root: project.SingleNodeRecipes}
	if multi {
		folder.root = project.MultiNodeRecipes
	}
	if dir := folder.field.Name(); checkPath(folder.field, dir) {
		folder.dir = dir
	}
	return folder
}

func checkPath(field yamldoc.Value, name string) bool {
	ok := fs.ValidPath(name) && name != "." && !strings.ContainsAny(name, `\:`)
	if !ok && field.IsSet() {
		field.Invalid(english.Quote(name)+" is not a clean relative path", `write it with "/" between its parts, none of them empty, "." or ".."`)
	}
	return ok
}

func (d *decoder) nameRecipes(f yamldoc.Fields, it *item, folder recipeFolder) {
	use := func(field string) string {
		v := d.recipeField(f, field)
		if !folder.field.IsSet() {
			refuse(v, field+" needs srt-recipe-dir on its config", "add the folder below "+folder.root+" that holds the file")
		}
		u := recipeUse{folder, v.Name(), v.Pos()}
		file, selector := recipe.Split(u.name)
		if selector == "" && file != u.name {
			v.Invalid("no selector follows the colon", "add one, or remove the colon")
		}
		if !checkPath(v, file) || v.Bad() || folder.dir == "" {
			return ""
		}
		it.recipes = append(it.recipes, u)
		return u.ref()
	}
	if folder.field.IsSet() {
		f.Require("srt-recipe")
	}
	it.row.SRTRecipe = use("srt-recipe")
	if it.row.Kind.IsMultiNode() {
		it.row.EvalSRTRecipe = use("eval-srt-recipe")
	}
}
