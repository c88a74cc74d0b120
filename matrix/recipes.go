package matrix

import (
	"errors"
	"io/fs"
	"iter"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/layout"
	"github.com/sweepplan/sweepplan/internal/problem"
	"github.com/sweepplan/sweepplan/internal/recipe"
)

// loadRecipes reads the recipes that the configs name, and checks each mention.
func (c *Catalog) loadRecipes(shelf *recipe.Shelf) (errs diag.List) {
	var names []string
	for _, key := range c.keys {
		for u := range c.configs[key].recipeUses() {
			name, _ := recipe.Split(u.ref())
			names = append(names, name)
		}
	}
	shelf.Load(names)

	finder, reported := shelf.Finder(), map[*recipe.File]bool{}
	for _, key := range c.keys {
		for u := range c.configs[key].recipeUses() {
			name, selector := recipe.Split(u.ref())
			file := shelf.File(name)
			switch {
			case errors.Is(file.ReadErr, recipe.ErrTooLarge):
				c.allBroken = true
				return append(errs, problem.New(u.pos, diag.Limit, file.ReadErr.Error(), "name fewer or smaller files"))
			case errors.Is(file.ReadErr, fs.ErrNotExist):
				errs = append(errs, missingRecipe(u, file, finder))
			case file.Sound():
				variant, err := file.Select(selector)
				if err == nil {
					c.variants[u.ref()] = variant
					continue
				}
				errs = append(errs, problem.New(u.pos, diag.InvalidValue, err.Message, err.Hint))
			case reported[file]:
			case file.ReadErr != nil:
				d := layout.Unreadable(file.Name, file.ReadErr)[0]
				errs = append(errs, problem.New(u.pos, d.Code, file.Name+": "+d.Message, d.Hint))
			default:
				errs = append(errs, file.Errors[0]) // its owner has better tools for the rest
			}
			reported[file], c.broken[key] = true, true
		}
	}
	return errs
}

func missingRecipe(u recipeUse, file *recipe.File, finder *layout.Finder) diag.Diagnostic {
	dir := u.folder.root + "/" + u.folder.dir
	if !finder.Has(dir) {
		return problem.New(u.folder.field.Pos(), diag.Unreadable, "no such file or folder: "+dir, finder.Hint(u.folder.root, u.folder.dir, "create it"))
	}
	name, _ := recipe.Split(u.name)
	return problem.New(u.pos, diag.Unreadable, "no such file: "+file.Name, finder.Hint(dir, name, "add the recipe"))
}

func (c Config) recipeUses() iter.Seq[recipeUse] {
	return func(yield func(recipeUse) bool) {
		for _, b := range c.blocks {
			for i := range b.items {
				for _, u := range b.items[i].recipes {
					if !yield(u) {
						return
					}
				}
			}
		}
	}
}
