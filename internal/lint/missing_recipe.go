package lint

import (
	"path"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/launcher"
	"github.com/sweepplan/sweepplan/internal/project"
	"github.com/sweepplan/sweepplan/matrix"
)

func missingRecipe(in Input) diag.List {
	return eachItem(in, func(it *matrix.Item, report reporter) {
		for _, use := range launcher.ConfigFiles(it) {
			switch file := in.Files.Recipes().File(use.File); {
			case !in.Files.Has(use.File):
				// Where the folder is absent too, the recipe is another repository's.
				if in.Files.Has(path.Dir(use.File)) {
					report(use.File, warning(use.Pos(), "there is no recipe "+english.Quote(path.Base(use.File))+" in "+in.Files.Name(path.Dir(use.File)),
						in.Files.Hint(use.File, "add it, or correct the name")))
				}
			case file.ReadErr != nil:
				report(use.File, unreadable(project.Unreadable(file.Name, file.ReadErr)[0]))
			case !file.Sound():
				report(use.File, unreadable(file.Errors[0]))
			}
		}
	})
}
