package matrix

import (
	"cmp"
	"strconv"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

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

// FieldPos returns where a field's value is written, or else the item. A path
// may go through lists, as in ("decode", "additional-settings", "0").
func (it Item) FieldPos(path ...string) diag.Pos {
	if len(path) > 0 && path[0] == "prefill" && it.Row.NodeCount > 0 {
		path = append([]string{"worker"}, path[1:]...) // which stands for it
	}
	return cmp.Or(posAt(it.source, path), it.Row.Pos)
}

// FieldPos returns where the value of one of the config's own fields is written,
// or else its key.
func (c Config) FieldPos(name string) diag.Pos { return cmp.Or(c.source.Lookup(name).Pos(), c.Pos) }

func posAt(v yamldoc.Value, path []string) diag.Pos {
	for _, step := range path {
		if i, err := strconv.Atoi(step); err == nil && v.IsList() && i >= 0 && i < len(v.List()) {
			v = v.List()[i]
		} else {
			v = v.Lookup(step)
		}
	}
	return v.Pos()
}
