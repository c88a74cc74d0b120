package matrix

import (
	"errors"
	"io/fs"
	"iter"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/project"
	"github.com/sweepplan/sweepplan/internal/recipe"
)

// loadRecipes reads the recipes that the configs name, and checks each mention.
func (c *Catalog) loadRecipes(cache *recipe.Cache) (errs diag.List) {
	var names []string
	for _, key := range c.keys {
		for u := range c.configs[key].recipeUses() {
			name, _ := recipe.Split(u.ref())
			names = append(names, name)
		}
	}
	cache.Load(names)

	finder, reported := cache.Finder(), map[*recipe.File]bool{}
	for _, key := range c.keys {
		for u := range c.configs[key].recipeUses() {
			name, selector := recipe.Split(u.ref())
			file := cache.File(name)
			switch {
			case errors.Is(file.ReadErr, recipe.ErrTooLarge):
				c.allBroken = true
				return append(errs, diag.NewError(u.pos, diag.Limit, file.ReadErr.Error(), "name fewer or smaller files"))
			case errors.Is(file.ReadErr, fs.ErrNotExist):
				errs = append(errs, missingRecipe(u, file, finder))
			case file.Sound():
				variant, err := file.Select(selector)
				if err == nil {
					c.variants[u.ref()] = variant
					continue
				}
				errs = append(errs, diag.NewError(u.pos, diag.InvalidValue, err.Message, err.Hint))
			case reported[file]:
			case file.ReadErr != nil:
				d := project.Unreadable(file.Name, file.ReadErr)[0]
				errs = append(errs, diag.NewError(u.pos, d.Code, file.Name+": "+d.Message, d.Hint))
			default:
				errs = append(errs, file.Errors[0]) // its owner has better tools for the rest
			}
			reported[file], c.broken[key] = true, true
		}
	}
	return errs
}

func missingRecipe(u recipeUse, file *recipe.File, finder *project.Finder) diag.Diagnostic {
	dir := u.folder.root + "/" + u.folder.dir
	if !finder.Has(dir) {
		return diag.NewError(u.folder.field.Pos(), diag.Unreadable, "no such file or folder: "+dir, finder.Hint(u.folder.root, u.folder.dir, "create it")).WithCause(file.ReadErr)
	}
	name, _ := recipe.Split(u.name)
	return diag.NewError(u.pos, diag.Unreadable, "no such file: "+file.Name, finder.Hint(dir, name, "add the recipe")).WithCause(file.ReadErr)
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
