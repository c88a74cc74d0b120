package matrix

import (
	"maps"
	"slices"

	"github.com/sweepplan/sweepplan/internal/config"
)

// A Catalog is a project's configs, runners and recipes. It comes from [Parse] or
// [Schema.Load], never changes, and is safe for use by several goroutines.
type Catalog config.Catalog

// files returns the catalog as its files have it. Other packages of this module
// reach positions and recipes by the same conversion.
func (c *Catalog) files() *config.Catalog { return (*config.Catalog)(c) }

// Keys returns the config keys, in the order of the files and of their text.
func (c *Catalog) Keys() []string { return c.files().Keys() }

// Labels returns the labels of the runners file, sorted.
func (c *Catalog) Labels() []string { return slices.Sorted(maps.Keys(c.files().Runners().Labels)) }

// Layout returns the layout that the schema or the runners file states.
func (c *Catalog) Layout() Layout {
	if c.files().Schema().Recipes {
		return RecipeLayout
	}
	return ""
}

// NodeSize returns the GPUs of a node of some runner or hardware: by its own
// record, or else the size that all records of its family agree on, or else 0. A
// family is a name less "cluster:", up to the first "-".
func (c *Catalog) NodeSize(name string) int { return c.files().Runners().NodeSize(name) }

// ItemRows returns one row for each search-space item of a config, or none for an
// unknown key. Each has all its item's concurrencies, and lacks the CPUDRAMGB and
// NodeCount that [Catalog.Expand] works out from other files. So these rows show
// what a config says, even one that cannot be expanded, but they are not for running.
func (c *Catalog) ItemRows(key string) []Row {
	cfg, _ := c.files().Config(key)
	rows := make([]Row, len(cfg.Items))
	for i := range cfg.Items {
		item := &cfg.Items[i]
		rows[i] = rowOf(&cfg, item).WithConc(concurrencies(item, defaultStep)...)
	}
	return rows
}
