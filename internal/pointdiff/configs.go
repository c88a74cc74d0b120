package pointdiff

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/matrix"
)

// A Config is how the points of one config differ.
type Config struct {
	Key            string
	InBase, InHead bool

	// A point counts as changed if one is removed and one added at the same
	// concurrency, kind and sequence length. The most alike are paired first.
	Added, Removed, Changed []Setup
}

// A Setup is some points of one setup.
type Setup struct {
	Row  matrix.Row // the first: in the head, or for removed points in the base
	Conc []int

	// These are set for changed points only.
	OldRow     matrix.Row
	Fields     []Field
	EditedFile string // the recipe file, if its content changed too
}

// A Field is one field of a row's JSON that differs. Its values are JSON text,
// and empty where the field is absent.
type Field struct {
	Name, Old, New string
}

// Count returns the number of points.
func Count(setups []Setup) int {
	n := 0
	for _, s := range setups {
		n += len(s.Conc)
	}
	return n
}

// Configs compares the configs with these keys, and returns those whose points
// differ. The errors are those of the configs that the change leaves unable to
// be expanded.
func (c *Comparison) Configs(keys []string) ([]Config, diag.List) {
	var diffs []Config
	var errs diag.List
	sameRunners := c.head.Schema().Recipes == c.base.Schema().Recipes &&
		reflect.DeepEqual(c.head.Runners(), c.base.Runners())
	for _, key := range keys {
		rewritten := c.Rewritten(key)
		sameSources := !rewritten && !c.hasEditedRecipe(key)
		if sameSources && sameRunners {
			continue // most configs end here, before the cost of expanding them
		}
		// A config that cannot be expanded has never run, and so has no points.
		oldRows, oldErr := Rows(c.base, key)
		rows, err := Rows(c.head, key)
		if err != nil {
			if oldErr == nil || rewritten {
				errs = append(errs, diag.From(err)...)
			}
			continue
		}
		if sameSources && slices.EqualFunc(oldRows, rows, sameHardwareValues) {
			continue // that is much cheaper to tell than whether the fingerprints are the same
		}
		diff := c.diffRows(oldRows, rows)
		if len(diff.Added)+len(diff.Removed)+len(diff.Changed) == 0 {
			continue
		}
		diff.Key = key
		diff.InBase = c.base.Has(key)
		diff.InHead = c.head.Has(key)
		diffs = append(diffs, diff)
	}
	return diffs, errs
}

func (c *Comparison) hasEditedRecipe(key string) bool {
	now, _ := c.head.Config(key)
	return slices.ContainsFunc(matrix.Scenarios(), func(s matrix.Scenario) bool {
		return c.firstEditedFile(now, string(s)) != ""
	})
}

// sameHardwareValues reports whether two rows agree in what they take from the runners file.
func sameHardwareValues(a, b matrix.Row) bool {
	return a.CPUDRAMGB == b.CPUDRAMGB && a.NodeCount == b.NodeCount
}

func (c *Comparison) diffRows(oldRows, rows []matrix.Row) Config {
	removed := c.unshared(oldRows, rows)
	added := c.unshared(rows, oldRows)

	var changed []Setup
	for _, pair := range likelyPairs(removed, added) {
		concs := pair.take()
		if len(concs) == 0 {
			continue
		}
		changed = append(changed, Setup{
			Row:        pair.added.row,
			Conc:       concs,
			OldRow:     pair.removed.row,
			Fields:     pair.fields,
			EditedFile: c.editedFile(pair.added.row.SRTRecipe),
		})
	}
	slices.SortStableFunc(changed, func(a, b Setup) int { return cmp.Compare(a.Row.Pos.Line, b.Row.Pos.Line) })
	return Config{Added: leftUnpaired(added), Removed: leftUnpaired(removed), Changed: changed}
}

// unsharedPoints are the points of one setup that the other revision lacks.
type unsharedPoints struct {
	row      matrix.Row
	fields   map[string]string // of row
	concs    []int
	unpaired map[int]bool // those of concs that do not count as changed so far
}

// unshared returns the points of rows that others do not share, each once.
func (c *Comparison) unshared(rows, others []matrix.Row) []*unsharedPoints {
	var setups []*unsharedPoints
	bySetup := map[string]*unsharedPoints{}
	seen := c.shareable(others)
	for _, row := range rows {
		for _, p := range PointsOf(&row) {
			if seen[p] {
				continue
			}
			seen[p] = true
			setup := bySetup[p.Setup]
			if setup == nil {
				setup = &unsharedPoints{row: row, fields: row.Fields(), unpaired: map[int]bool{}}
				bySetup[p.Setup] = setup
				setups = append(setups, setup)
			}
			setup.concs = append(setup.concs, p.Conc)
			setup.unpaired[p.Conc] = true
		}
	}
	return setups
}

// A pair is a removed setup that may have become an added one.
type pair struct {
	removed, added *unsharedPoints
	fields         []Field
}

// pairingWindow is how many setups apart the two of a pair may stand. Comparing
// every setup with every other would take quadratic time.
const pairingWindow = 64

// likelyPairs returns the pairs with the fewest differing fields first.
func likelyPairs(removed, added []*unsharedPoints) []pair {
	var pairs []pair
	for i, old := range removed {
		for j := max(0, i-pairingWindow); j < min(i+pairingWindow, len(added)); j++ {
			now := added[j]
			sharesConc := slices.ContainsFunc(now.concs, func(conc int) bool { return old.unpaired[conc] })
			if sharesConc && sameWorkload(&old.row, &now.row) {
				pairs = append(pairs, pair{removed: old, added: now, fields: diffFields(old.fields, now.fields)})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(len(a.fields), len(b.fields)) })
	return pairs
}

func sameWorkload(a, b *matrix.Row) bool {
	return a.Kind == b.Kind && a.SeqLen.ISL == b.SeqLen.ISL && a.SeqLen.OSL == b.SeqLen.OSL
}

// take returns the concurrencies that are unpaired on both sides, and marks them
// as paired.
func (p pair) take() []int {
	var concs []int
	for _, conc := range p.added.concs {
		if p.added.unpaired[conc] && p.removed.unpaired[conc] {
			delete(p.added.unpaired, conc)
			delete(p.removed.unpaired, conc)
			concs = append(concs, conc)
		}
	}
	return concs
}

// diffFields returns the fields that differ, sorted by name.
func diffFields(old, now map[string]string) []Field {
	both := maps.Clone(old)
	maps.Copy(both, now)
	var fields []Field
	for name := range both {
		if old[name] != now[name] {
			fields = append(fields, Field{Name: name, Old: old[name], New: now[name]})
		}
	}
	slices.SortFunc(fields, func(a, b Field) int { return cmp.Compare(a.Name, b.Name) })
	return fields
}

func leftUnpaired(all []*unsharedPoints) []Setup {
	var setups []Setup
	for _, s := range all {
		concs := slices.DeleteFunc(s.concs, func(conc int) bool { return !s.unpaired[conc] })
		if len(concs) > 0 {
			setups = append(setups, Setup{Row: s.row, Conc: concs})
		}
	}
	return setups
}
