package lint

import (
	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/config"
	"github.com/sweepplan/sweepplan/internal/pointdiff"
	"github.com/sweepplan/sweepplan/matrix"
)

// Coverage is the configs that a check looks at.
type Coverage struct {
	Configs []*Config // in the head's order; none has an error in its text

	// hasUnknownKey means that a new entry has a key or pattern that matches no
	// config. It may have been meant for any.
	hasUnknownKey bool
}

// A Config is a covered config.
type Config struct {
	config.Config
	Items []Item
	Named bool // by a new entry

	// Rows are all its rows, unless Errors says why it cannot be expanded.
	Rows   []matrix.Row
	Errors diag.List
}

// Cover returns the configs that the new entries name or the change touches, or
// with all every config.
func (c *Change) Cover(entries []changelog.Entry, all bool) Coverage {
	var coverage Coverage
	named := map[string]bool{}
	keys := c.head.Configs.KeySet()
	for _, e := range entries {
		if e.Retired {
			continue // it names configs of the base
		}
		for _, pattern := range e.ConfigKeys {
			matches := keys.Star(pattern)
			if len(matches) == 0 {
				coverage.hasUnknownKey = true
			}
			for _, key := range matches {
				named[key] = true
			}
		}
	}
	for _, key := range c.head.valid.Keys() {
		if !all && !named[key] && !c.touched[key] {
			continue
		}
		written, _ := c.head.valid.Config(key)
		rows, err := pointdiff.Rows(c.head.valid, key)
		coverage.Configs = append(coverage.Configs, &Config{
			Config: written,
			Items:  itemsOf(c.head.valid, key),
			Named:  named[key],
			Rows:   rows,
			Errors: diag.From(err),
		})
	}
	return coverage
}

// Rows returns the rows of the covered configs, in place.
func (c Coverage) Rows() []*matrix.Row {
	var rows []*matrix.Row
	for _, covered := range c.Configs {
		for i := range covered.Rows {
			rows = append(rows, &covered.Rows[i])
		}
	}
	return rows
}
