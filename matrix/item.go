package matrix

import "github.com/sweepplan/sweepplan/internal/yamldoc"

// An Item is one element of a search space, as it is written.
type Item struct {
	// Row has all the item's concurrencies, and lacks what expansion works out
	// from the hardware. So it serves to look at, not to run.
	Row Row

	source yamldoc.Value
}

// Items returns the config's items, in the order of their rows.
func (c Config) Items() (items []Item) {
	for _, b := range c.blocks {
		for i := range b.items {
			it := &b.items[i]
			items = append(items, Item{it.row.WithConc(it.concs(0)...), it.source})
		}
	}
	return items
}
