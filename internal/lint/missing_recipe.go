package lint

import (
	"path"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/launcher"
	"github.com/sweepplan/sweepplan/internal/project"
)

// missingRecipe finds the CONFIG_FILE recipes that do not exist or cannot be read.
func missingRecipe(in *Input) diag.List {
	files := in.head.Files
	return eachItem(in, func(it *Item, report reporter) {
		for _, use := range launcher.ConfigFiles(&it.Row) {
			dir := path.Dir(use.File)
			file := files.Recipes().File(use.File)
			switch {
			case !files.Has(dir):
				// The recipe is one of another repository.
			case !files.Has(use.File):
				message := "there is no recipe " + english.Quote(path.Base(use.File)) + " in " + files.Name(dir)
				hint := files.Hint(use.File, "add it, or correct the name")
				report(use.File, warning(it.FieldPos(use.Field()...), message, hint))
			case file.ReadErr != nil:
				report(use.File, asWarning(project.Unreadable(file.Name, file.ReadErr)[0]))
			case !file.OK():
				report(use.File, asWarning(file.Errors[0]))
			}
		}
	})
}
