package sweepplan

import (
	"github.com/sweepplan/sweepplan/internal/recipe"
	"github.com/sweepplan/sweepplan/matrix"
)

// A comparison is a project and an earlier revision of it.
type comparison struct {
	head, base *Project
	edited     func(srtRecipe string) bool
}

func compare(head, base *Project) *comparison {
	return &comparison{head, base, memo(func(ref string) bool { return head.configs.Recipes().Differs(ref, base.configs.Recipes()) })}
}

// editedRecipe returns the name of the row's recipe file if what the row takes
// from it has changed, and otherwise "".
func (c *comparison) editedRecipe(row *matrix.Row) string {
	if row.SRTRecipe == "" || !c.edited(row.SRTRecipe) {
		return ""
	}
	file, _ := recipe.Split(row.SRTRecipe)
	return c.head.configs.Recipes().File(file).Name
}

// retyped reports whether the bytes of a recipe's file have changed at all.
func (c *comparison) retyped(ref string) bool {
	name, _ := recipe.Split(ref)
	now, old := c.head.configs.Recipes().File(name), c.base.configs.Recipes().File(name)
	return now != old && (now == nil || old == nil || !now.SameText(old))
}

// editedRecipeIn is editedRecipe for the first such item of a config's scenario.
func (c *comparison) editedRecipeIn(config matrix.Config, s matrix.Scenario) string {
	if c.head.catalog.Layout() != matrix.RecipeLayout {
		return ""
	}
	for _, it := range config.Items() {
		if file := c.editedRecipe(&it.Row); file != "" && it.Row.Kind.Scenario() == s {
			return file
		}
	}
	return ""
}

// A point is a recipe at one concurrency.
type point struct {
	recipe string
	conc   int
}

// shared returns the points of one revision's rows that the other revision's
// could have too, which those of an edited recipe file cannot.
func (c *comparison) shared(rows []matrix.Row) map[point]bool {
	points := map[point]bool{}
	for i := range rows {
		if row := &rows[i]; c.editedRecipe(row) == "" {
			recipe := row.Fingerprint()
			for _, conc := range row.Conc {
				points[point{recipe, conc}] = true
			}
		}
	}
	return points
}

// memo returns a function that calls f once for each argument.
func memo[K comparable, V any](f func(K) V) func(K) V {
	known := map[K]V{}
	return func(k K) V {
		v, ok := known[k]
		if !ok {
			v = f(k)
			known[k] = v
		}
		return v
	}
}
