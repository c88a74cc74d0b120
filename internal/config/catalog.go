package config

import (
	"slices"

	"github.com/sweepplan/sweepplan/internal/keymatch"
	"github.com/sweepplan/sweepplan/internal/recipe"
)

// A Catalog is a project's configs, runners and recipes. It never changes, and is
// safe for use by several goroutines.
//
// The Catalog of package matrix is defined as this type, so that a pointer to one
// converts to a pointer to the other. Its fields must therefore stay unexported.
type Catalog struct {
	schema  Schema // with the layout that was found
	runners Runners
	recipes *recipe.Cache
	keys    []string
	configs map[string]Config
	masters map[string]master // those with no error, by name

	err       error
	broken    map[string]bool // the keys of the configs that have an error
	allBroken bool            // an error that is no one config's makes them all unusable
}

// Failed returns a catalog that has no configs, and whose [Catalog.Err] is err.
func Failed(err error) *Catalog { return &Catalog{err: err} }

// Err returns the error that [Load] returned with the catalog.
func (c *Catalog) Err() error { return c.err }

// Loaded reports whether the catalog comes from [Load], and so is neither nil nor the zero value.
func (c *Catalog) Loaded() bool { return c != nil && c.configs != nil }

// Schema returns the schema that the catalog was read with. Its Recipes is also
// true if the runners file turns that layout on.
func (c *Catalog) Schema() Schema { return c.schema }

// Runners returns what the runners file says.
func (c *Catalog) Runners() Runners { return c.runners }

// Recipes returns the files that srt-recipe and eval-srt-recipe name.
func (c *Catalog) Recipes() *recipe.Cache { return c.recipes }

// Keys returns a copy of the config keys, in the order of the files and of their text.
func (c *Catalog) Keys() []string { return slices.Clone(c.keys) }

// Config returns the config with that key, and whether there is one.
func (c *Catalog) Config(key string) (Config, bool) {
	config, found := c.configs[key]
	return config, found
}

// Has reports whether there is a config with that key.
func (c *Catalog) Has(key string) bool {
	_, found := c.configs[key]
	return found
}

// KeySet returns the config keys for one goroutine to match patterns against. A
// nil catalog has none.
func (c *Catalog) KeySet() *keymatch.Set {
	if c == nil {
		c = &Catalog{}
	}
	return keymatch.NewSet(c.keys, c.Has)
}

// WithoutErrors returns the configs that have no error, as a catalog that can be
// expanded, so that a checker can go on. No plan may be run from it, as it lacks
// the jobs of the other configs.
func (c *Catalog) WithoutErrors() *Catalog {
	if c.err == nil {
		return c
	}
	usable := &Catalog{schema: c.schema, runners: c.runners, recipes: c.recipes, configs: map[string]Config{}}
	for _, key := range c.keys {
		if !c.allBroken && !c.broken[key] {
			usable.keys = append(usable.keys, key)
			usable.configs[key] = c.configs[key]
		}
	}
	return usable
}
