package sweepplan

import (
	"cmp"
	"maps"
	"slices"

	"github.com/sweepplan/sweepplan/matrix"
)

// A surplus is the concurrencies of a recipe that the other revision lacks.
type surplus struct {
	row      matrix.Row
	concs    []int
	unpaired map[int]bool // of concs
	fields   map[string]string
}

func (c *comparison) surplusOf(rows, others []matrix.Row) (all []*surplus) {
	known, byRecipe := c.shared(others), map[string]*surplus{}
	for _, row := range rows {
		recipe := row.Fingerprint()
		for _, conc := range row.Conc {
			if known[point{recipe, conc}] {
				continue
			}
			known[point{recipe, conc}] = true
			if byRecipe[recipe] == nil {
				byRecipe[recipe] = &surplus{row: row, unpaired: map[int]bool{}, fields: row.Fields()}
				all = append(all, byRecipe[recipe])
			}
			byRecipe[recipe].concs = append(byRecipe[recipe].concs, conc)
			byRecipe[recipe].unpaired[conc] = true
		}
	}
	return all
}

func diffFields(old, now map[string]string) (diffs []FieldDiff) {
	both := maps.Clone(old)
	maps.Copy(both, now)
	for name := range both {
		if old[name] != now[name] {
			diffs = append(diffs, FieldDiff{name, old[name], now[name]})
		}
	}
	slices.SortFunc(diffs, func(a, b FieldDiff) int { return cmp.Compare(a.Name, b.Name) })
	return diffs
}

func (c *comparison) diffRows(oldRows, rows []matrix.Row) ConfigDiff {
	removed, added := c.surplusOf(oldRows, rows), c.surplusOf(rows, oldRows)
	d := ConfigDiff{Changed: []RecipeDiff{}}
	for _, pair := range candidates(removed, added) {
		changed := RecipeDiff{Row: pair.now.row, Pos: pair.now.row.Pos, Fields: pair.fields, EditedFile: c.editedRecipe(&pair.now.row)}
		for _, conc := range pair.now.concs {
			if pair.now.unpaired[conc] && pair.old.unpaired[conc] {
				pair.now.unpaired[conc], pair.old.unpaired[conc] = false, false
				changed.Conc = append(changed.Conc, conc)
			}
		}
		if len(changed.Conc) > 0 {
			d.Changed = append(d.Changed, changed)
		}
	}
	slices.SortStableFunc(d.Changed, func(a, b RecipeDiff) int { return cmp.Compare(a.Pos.Line, b.Pos.Line) })
	d.Removed, d.Added = unpaired(removed), unpaired(added)
	return d
}

// A candidate is a removed recipe that may have become an added one.
type candidate struct {
	old, now *surplus
	fields   []FieldDiff
}

// candidates returns the most alike first.
func candidates(removed, added []*surplus) (all []candidate) {
	const reach = 64 // recipes further apart in a config are not compared, to stay linear
	for i, old := range removed {
		for _, now := range added[min(max(0, i-reach), len(added)):min(i+reach, len(added))] {
			alike := old.row.Kind == now.row.Kind && old.row.SeqLen.ISL == now.row.SeqLen.ISL && old.row.SeqLen.OSL == now.row.SeqLen.OSL
			if alike && slices.ContainsFunc(now.concs, func(conc int) bool { return old.unpaired[conc] }) {
				all = append(all, candidate{old, now, diffFields(old.fields, now.fields)})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(len(a.fields), len(b.fields)) })
	return all
}

func unpaired(all []*surplus) []RecipeDiff {
	diffs := []RecipeDiff{}
	for _, s := range all {
		if concs := slices.DeleteFunc(s.concs, func(conc int) bool { return !s.unpaired[conc] }); len(concs) > 0 {
			diffs = append(diffs, RecipeDiff{Row: s.row, Pos: s.row.Pos, Conc: concs})
		}
	}
	return diffs
}
