package matrix

import (
	"maps"
	"slices"

	"github.com/sweepplan/sweepplan/internal/recipe"
)

// A Catalog is a project's configs and runners. It never changes, and is safe
// for use by several goroutines.
type Catalog struct {
	runners
	schema      Schema // with the layout that was found
	keys        []string
	configs     map[string]Config
	familySizes map[string]int
	variants    map[string]recipe.Variant // by Row.SRTRecipe
	masters     map[string]master         // those with no error, by name
	broken      map[string]bool           // the configs with an error
	allBroken   bool                      // by an error that is no one config's
	err         error
}

// Sound returns the configs that have no error, as a catalog that can be
// expanded, so that a checker can go on. A plan must not be made from it, as it
// lacks the jobs of the others.
func (c *Catalog) Sound() *Catalog {
	sound := *c
	sound.err, sound.keys, sound.configs = nil, nil, map[string]Config{}
	for _, key := range c.keys {
		if !c.allBroken && !c.broken[key] {
			sound.keys, sound.configs[key] = append(sound.keys, key), c.configs[key]
		}
	}
	return &sound
}

// Keys returns the config keys, in the order of the files and of their text.
func (c *Catalog) Keys() []string { return slices.Clone(c.keys) }

// Config returns the config with that key, and whether there is one.
func (c *Catalog) Config(key string) (Config, bool) {
	config, ok := c.configs[key]
	return config, ok
}

// Layout returns the layout that the schema or the runners file states.
func (c *Catalog) Layout() Layout { return c.schema.Layout }

// Labels returns the labels of the runners file, sorted.
func (c *Catalog) Labels() []string { return slices.Sorted(maps.Keys(c.labels)) }

// GPUsPerNode returns the size of a label's nodes, or 0 if the label has no
// hardware record.
func (c *Catalog) GPUsPerNode(label string) int { return c.hardware[label].gpusPerNode }
