package verify

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/sweepplan/sweepplan/internal/list"
)

// A gap is a missing point, and its index in [Report.Gaps].
type gap struct {
	*point
	index int
}

// addUnexpected lists the results by value, so that the order of files does not
// count, and pairs each with the missing point that it is nearest to.
func (r *Report) addUnexpected(results []*result, missing []gap) {
	slices.SortFunc(results, func(a, b *result) int {
		order := cmp.Or(cmp.Compare(a.kind, b.kind), slices.Compare(a.values[:], b.values[:]), len(a.conc)-len(b.conc),
			cmp.Compare(a.conc, b.conc), cmp.Compare(a.suite, b.suite), cmp.Compare(a.fingerprint, b.fingerprint))
		if order != 0 {
			return order
		}
		return cmp.Compare(a.digest(), b.digest())
	})
	r.Counts.Unexpected = len(results)
	r.Unexpected = list.Map(results, func(result *result) Unexpected {
		return Unexpected{result.kind, result.file(), result.fields(), -1, []Difference{}}
	})

	// A near miss shares the concurrency, or else the runner and model.
	type neighbourhood struct {
		kind Kind
		text string
	}
	hw, prefix := fieldIndex()["hw"], fieldIndex()[prefixField]
	around := func(s scope, v *values) [2]neighbourhood {
		return [...]neighbourhood{{s.kind, s.conc}, {s.kind, v[hw] + "\n" + v[prefix]}}
	}
	// In the order of the results, the point that one is nearest to tends to be first.
	slices.SortStableFunc(missing, func(a, b gap) int { return slices.Compare(a.values[:], b.values[:]) })
	near, paired := map[neighbourhood][]gap{}, make([]bool, len(r.Gaps))
	for _, g := range missing {
		for _, n := range around(g.scope, g.values) {
			near[n] = append(near[n], g)
		}
	}
	const mostDifferences, mostTried = 3, 256 // the latter keeps it linear
	for allowed := 1; allowed <= mostDifferences; allowed++ {
		for side := range 2 {
			for i, result := range results {
				n, u := around(result.scope, &result.values)[side], &r.Unexpected[i]
				gaps := near[n]
				for j := 0; u.Near < 0 && j < min(len(gaps), mostTried); j++ {
					if g := gaps[j]; !paired[g.index] && result.isWithin(allowed, g.point) {
						u.Near, u.Differences, paired[g.index] = g.index, slices.Collect(result.differences(g.point)), true
						copy(gaps[1:], gaps[:j])
						near[n] = gaps[1:]
					}
				}
			}
		}
	}
}

func (r *result) isWithin(allowed int, p *point) bool {
	for range r.differences(p) {
		if allowed--; allowed < 0 {
			return false
		}
	}
	return true
}

const concField, suiteField, fingerprintField = "conc", "eval_suite", "recipe_fingerprint"

func (r *result) differences(p *point) iter.Seq[Difference] {
	return func(yield func(Difference) bool) {
		agrees := func(d Difference) bool { return d.Planned == d.Found || yield(d) }
		for i, found := range &r.values {
			if (r.stated & p.counted).has(i) && found != p.values[i] && !yield(Difference{fields()[i].name, p.values[i], found}) {
				return
			}
		}
		_ = agrees(Difference{concField, p.conc, r.conc}) && agrees(Difference{suiteField, p.suite, r.suite}) &&
			(p.fingerprint == "" || r.fingerprint == "" || agrees(Difference{fingerprintField, p.fingerprint, r.fingerprint}))
	}
}

func (r *result) fields() map[string]string {
	stated := map[string]string{concField: r.conc, suiteField: r.records[0].suite, fingerprintField: r.fingerprint}
	maps.DeleteFunc(stated, func(_, value string) bool { return value == "" })
	for i, f := range fields() {
		if r.stated.has(i) {
			stated[f.name] = r.values[i]
		}
	}
	return stated
}
