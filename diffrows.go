package sweepplan

import (
	"cmp"
	"maps"
	"slices"

	"github.com/sweepplan/sweepplan/matrix"
)

// A surplus is the concurrencies of a recipe that the other revision lacks.
type surplus struct {
	row    matrix.Row
	concs  []int
	fields map[string]string
}

func surplusOf(rows, others []matrix.Row) (all []*surplus) {
	known, byRecipe := pointsOf(others), map[string]*surplus{}
	for _, row := range rows {
		recipe := row.Fingerprint()
		for _, conc := range row.Conc {
			if known[point{recipe, conc}] {
				continue
			}
			known[point{recipe, conc}] = true
			if byRecipe[recipe] == nil {
				byRecipe[recipe] = &surplus{row: row, fields: row.Fields()}
				all = append(all, byRecipe[recipe])
			}
			byRecipe[recipe].concs = append(byRecipe[recipe].concs, conc)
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

func diffRows(oldRows, rows []matrix.Row) ConfigDiff {
	removed, added := surplusOf(oldRows, rows), surplusOf(rows, oldRows)
	d := ConfigDiff{Changed: []RecipeDiff{}}
	for _, c := range candidates(removed, added) {
		var shared []int
		c.now.concs = slices.DeleteFunc(c.now.concs, func(conc int) bool {
			i := slices.Index(c.old.concs, conc)
			if i >= 0 {
				c.old.concs, shared = slices.Delete(c.old.concs, i, i+1), append(shared, conc)
			}
			return i >= 0
		})
		if len(shared) > 0 {
			d.Changed = append(d.Changed, RecipeDiff{c.now.row, c.now.row.Pos, shared, c.fields})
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
			if alike && slices.ContainsFunc(now.concs, func(conc int) bool { return slices.Contains(old.concs, conc) }) {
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
		if len(s.concs) > 0 {
			diffs = append(diffs, RecipeDiff{Row: s.row, Pos: s.row.Pos, Conc: s.concs})
		}
	}
	return diffs
}
