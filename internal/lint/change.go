package lint

import (
	"slices"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/config"
	"github.com/sweepplan/sweepplan/internal/launcher"
	"github.com/sweepplan/sweepplan/internal/pointdiff"
	"github.com/sweepplan/sweepplan/internal/recipe"
	"github.com/sweepplan/sweepplan/matrix"
	"github.com/sweepplan/sweepplan/rule"
)

// A Revision is one side of a change.
type Revision struct {
	Configs *config.Catalog // those with errors too
	Files   *launcher.Files

	HasErrors bool
	// KnowsAllKeys is false if a key may stand in a part that could not be read.
	KnowsAllKeys bool
}

// A revision has the configs without errors at hand, as most rules look only at those.
type revision struct {
	Revision
	valid *config.Catalog
}

// A Change is what an edit of a project does to its configs.
type Change struct {
	// Errors are those of the configs that can no longer be expanded.
	Errors diag.List

	head, base revision
	watches    []rule.Watch
	points     *pointdiff.Comparison
	inputs     *launcher.Comparison

	// These are by config key.
	diffs   map[string]pointdiff.Config
	edits   map[string][]itemEdit
	touched map[string]bool // something that a rule reads of it has changed
}

// An itemEdit is an edited input, and the place in an item that leads to it.
type itemEdit struct {
	launcher.Edit
	pos diag.Pos
}

// Compare compares the configs that have no error in either revision. It finds
// no difference if the base is too broken to tell which configs it has.
func Compare(head, base Revision, watches []rule.Watch) *Change {
	c := &Change{
		head:    revision{Revision: head, valid: head.Configs.WithoutErrors()},
		base:    revision{Revision: base, valid: base.Configs.WithoutErrors()},
		watches: watches,
		inputs:  launcher.Compare(head.Files, base.Files, watches),
		diffs:   map[string]pointdiff.Config{},
		edits:   map[string][]itemEdit{},
		touched: map[string]bool{},
	}
	c.points = pointdiff.Compare(c.head.valid, c.base.valid)
	if !base.KnowsAllKeys {
		return c
	}

	var keys []string
	for _, key := range c.head.valid.Keys() {
		if base.Configs.Has(key) && !c.base.valid.Has(key) {
			c.touched[key] = true // the change repairs it
		} else {
			keys = append(keys, key)
		}
	}
	diffs, errs := c.points.Configs(keys)
	c.Errors = errs
	for _, diff := range diffs {
		c.diffs[diff.Key] = diff
	}
	for _, key := range keys {
		c.edits[key] = c.editsOf(key)
		c.touched[key] = c.alters(key) || len(c.edits[key]) > 0 || c.editsOtherText(key)
	}
	return c
}

// editsOf returns the edits of a config's inputs, each at its first item.
func (c *Change) editsOf(key string) []itemEdit {
	type fileEffect struct {
		file   string
		effect launcher.Effect
	}
	var edits []itemEdit
	seen := map[fileEffect]bool{}
	for _, it := range itemsOf(c.head.valid, key) {
		for _, edit := range c.inputs.Edits(&it.Row) {
			id := fileEffect{file: edit.File, effect: edit.Effect}
			if seen[id] {
				continue
			}
			seen[id] = true
			pos := it.Pos
			if edit.Field != nil {
				pos = it.FieldPos(edit.Field...)
			}
			edits = append(edits, itemEdit{Edit: edit, pos: pos})
		}
	}
	return edits
}

// editsOtherText reports whether the change edits a skipped scenario of a config,
// or the text of a file that its srt-recipe or eval-srt-recipe fields name.
func (c *Change) editsOtherText(key string) bool {
	now, _ := c.head.valid.Config(key)
	old, _ := c.base.valid.Config(key)
	for _, block := range now.Skipped {
		if !now.SameIn(block.Scenario, old) {
			return true
		}
	}
	for i := range now.Items {
		if c.editsRecipeText(now.Items[i].SRTRecipe) || c.editsRecipeText(now.Items[i].EvalSRTRecipe) {
			return true
		}
	}
	return false
}

func (c *Change) editsRecipeText(ref string) bool {
	name, _ := recipe.Split(ref)
	now := c.head.valid.Recipes().File(name)
	old := c.base.valid.Recipes().File(name)
	if now == old {
		return false
	}
	return now == nil || old == nil || !now.SameText(old)
}

// alters reports whether the change alters a config's points or inputs.
func (c *Change) alters(key string) bool {
	_, differs := c.diffs[key]
	return differs || c.altersInput(key)
}

func (c *Change) altersInput(key string) bool {
	return slices.ContainsFunc(c.edits[key], func(e itemEdit) bool { return e.Effect == launcher.Alters })
}

// Altered returns, in the head's order, the configs whose points or inputs the
// change alters. New configs are among them.
func (c *Change) Altered() []string {
	return slices.DeleteFunc(c.head.valid.Keys(), func(key string) bool { return !c.alters(key) })
}

// Deleted returns, in the base's order, the configs that the head surely lacks.
func (c *Change) Deleted() []string {
	if !c.head.KnowsAllKeys {
		return nil
	}
	return slices.DeleteFunc(c.base.Configs.Keys(), func(key string) bool { return c.head.Configs.Has(key) })
}

// OnlyAddsPoints reports whether some old configs gain points, and no config of
// the head is altered in any other way.
func (c *Change) OnlyAddsPoints() bool {
	altered := c.Altered()
	for _, key := range altered {
		diff := c.diffs[key]
		if c.altersInput(key) || !diff.InBase || len(diff.Removed)+len(diff.Changed) > 0 {
			return false
		}
	}
	return len(altered) > 0
}

// An Item is one element of a search space, as it is written.
type Item struct {
	*config.Item

	// Row has all the item's concurrencies, and lacks the values that expansion
	// works out from the hardware.
	Row matrix.Row
}

func itemsOf(catalog *config.Catalog, key string) []Item {
	c, _ := catalog.Config(key)
	items := make([]Item, len(c.Items))
	for i, row := range (*matrix.Catalog)(catalog).ItemRows(key) {
		items[i] = Item{Item: &c.Items[i], Row: row}
	}
	return items
}
