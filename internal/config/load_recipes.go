package config

import (
	"cmp"
	"errors"
	"io/fs"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/project"
	"github.com/sweepplan/sweepplan/internal/recipe"
)

// loadRecipes reads the recipes that the configs name, and checks each mention.
func (c *Catalog) loadRecipes(src Source) diag.List {
	var mentions []recipeMention
	var names []string
	for _, key := range c.keys {
		items := c.configs[key].Items
		for i := range items {
			for _, m := range items[i].recipes {
				mentions = append(mentions, m)
				names = append(names, m.path())
			}
		}
	}
	c.recipes.Load(names)

	var errs diag.List
	finder := project.NewFinder(src.FS, cmp.Or(src.Dir, "."))
	reported := map[*recipe.File]bool{}
	for i, m := range mentions {
		file := c.recipes.File(names[i])
		switch {
		case errors.Is(file.ReadErr, recipe.ErrTooLarge):
			c.allBroken = true
			tooLarge := diag.NewError(m.pos, diag.Limit, file.ReadErr.Error(), "name fewer or smaller files")
			return append(errs, tooLarge.WithCause(file.ReadErr))
		case errors.Is(file.ReadErr, fs.ErrNotExist):
			errs = append(errs, missingRecipe(m, file, finder).WithCause(file.ReadErr))
		case file.OK():
			_, err := file.Select(m.selector)
			if err == nil {
				continue
			}
			errs = append(errs, diag.NewError(m.pos, diag.InvalidValue, err.Message, err.Hint))
		case !reported[file]:
			reported[file] = true
			errs = append(errs, unusableRecipe(m, file))
		}
		c.broken[m.folder.config] = true
	}
	return errs
}

// missingRecipe returns an error at srt-recipe-dir if the folder is missing, and
// otherwise at the field that names the file.
func missingRecipe(m recipeMention, file *recipe.File, finder *project.Finder) diag.Diagnostic {
	dir := m.folder.path()
	if !finder.Has(dir) {
		hint := finder.Hint(m.folder.root, m.folder.dir, "create it")
		return diag.NewError(m.folder.field.Pos(), diag.Unreadable, "no such file or folder: "+dir, hint)
	}
	hint := finder.Hint(dir, m.file, "add the recipe")
	return diag.NewError(m.pos, diag.Unreadable, "no such file: "+file.Name, hint)
}

// unusableRecipe returns the error for a file that cannot be read, or is not YAML.
func unusableRecipe(m recipeMention, file *recipe.File) diag.Diagnostic {
	if file.ReadErr == nil {
		return file.Errors[0] // the launcher's own tools report the rest
	}
	d := project.Unreadable(file.Name, file.ReadErr)[0]
	return diag.NewError(m.pos, d.Code, file.Name+": "+d.Message, d.Hint).WithCause(file.ReadErr)
}
