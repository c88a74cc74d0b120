package verify

import (
	"cmp"
	"iter"
	"slices"
	"strings"
)

const (
	// maxDifferences is the most fields in which a near miss differs from its point.
	maxDifferences = 3

	// maxCandidates is the most points that a result is tried against in one round.
	// It keeps the search linear.
	maxCandidates = 256
)

// A missingPoint is a point with no result, which an unexpected result may be near to.
type missingPoint struct {
	*point
	gap    int // Its index in [Report.Gaps].
	paired bool
	sketch sketch
}

// A neighbourhood is a part of a description that a near miss shares with its point.
type neighbourhood struct {
	kind Kind
	text string
}

func sameFingerprint(d description) neighbourhood {
	if d.fingerprint == "" {
		return neighbourhood{}
	}
	return neighbourhood{kind: d.kind, text: d.conc + terminator + d.fingerprint}
}

func sameConc(d description) neighbourhood {
	return neighbourhood{kind: d.kind, text: d.conc}
}

var runnerAndModel = setOf(runnerField, prefixField)

func sameRunnerAndModel(d description) neighbourhood {
	return neighbourhood{kind: d.kind, text: d.values.only(runnerAndModel).text}
}

// pairNearMisses returns the missing point that each result is nearest to, if it is
// near to any. No point is given to two results, and the closest pairs are made first.
func pairNearMisses(results []*result, missing []*missingPoint) map[*result]*missingPoint {
	if len(results) == 0 {
		return nil
	}
	// In the order of the results, the point that one is nearest to tends to come first.
	missing = slices.Clone(missing)
	slices.SortStableFunc(missing, func(a, b *missingPoint) int { return cmp.Compare(a.values.text, b.values.text) })
	for _, p := range missing {
		p.sketch = sketchOf(p.values)
	}

	nearest := map[*result]*missingPoint{}
	pairWithin := func(allowed int, around func(description) neighbourhood) {
		if len(nearest) == len(results) {
			return
		}
		candidates := map[neighbourhood][]*missingPoint{}
		for _, p := range missing {
			n := around(p.description)
			if !p.paired && n != (neighbourhood{}) {
				candidates[n] = append(candidates[n], p)
			}
		}
		for _, r := range results {
			if nearest[r] != nil {
				continue
			}
			n := around(r.description)
			points := candidates[n]
			tried := points[:min(len(points), maxCandidates)]
			own := sketchOf(r.values)
			i := slices.IndexFunc(tried, func(p *missingPoint) bool {
				least := own.differences(&p.sketch, r.comparedFields(p.point))
				return least <= allowed && r.isWithin(allowed, p.point)
			})
			if i < 0 {
				continue
			}
			nearest[r] = points[i]
			points[i].paired = true
			copy(points[1:], points[:i]) // This drops the point, and moves only those that were tried.
			candidates[n] = points[1:]
		}
	}

	// A fingerprint names its point, however many labels are wrong.
	pairWithin(len(fields), sameFingerprint)
	for allowed := 1; allowed <= maxDifferences; allowed++ {
		pairWithin(allowed, sameConc)
		pairWithin(allowed, sameRunnerAndModel)
	}
	return nearest
}

// isWithin reports whether the result differs from the point in at most so many
// fields. A receipt of another job counts as one.
func (r *result) isWithin(allowed int, p *point) bool {
	count := 0
	if r.hasOtherReceipt(p) {
		count++
	}
	for range r.fieldDifferences(p) {
		count++
		if count > allowed {
			return false
		}
	}
	return true
}

func (r *result) hasOtherReceipt(p *point) bool {
	return len(r.receipts) > 0 && !slices.Contains(r.receipts, p.identity)
}

// differences returns all that keeps the result from fitting the point.
func (r *result) differences(p *point) []Difference {
	differences := slices.Collect(r.fieldDifferences(p))
	if r.hasOtherReceipt(p) {
		differences = append(differences, p.identity.differences(r.receipts[0])...)
	}
	return differences
}

// comparedFields returns the fields of the table in which a result must agree with a point.
func (r *result) comparedFields(p *point) fieldSet {
	compared := r.values.present & p.values.present
	if r.fingerprint != "" && r.fingerprint == p.fingerprint {
		compared &= labelFields
	}
	return compared
}

func (r *result) fieldDifferences(p *point) iter.Seq[Difference] {
	return func(yield func(Difference) bool) {
		compared := r.comparedFields(p)
		restPlanned := p.values.text
		restFound := r.values.text
		for i, f := range fields {
			d := Difference{Field: f.name}
			d.Planned, restPlanned, _ = strings.Cut(restPlanned, terminator)
			d.Found, restFound, _ = strings.Cut(restFound, terminator)
			if compared.has(i) && d.Planned != d.Found && !yield(d) {
				return
			}
		}

		others := []Difference{
			{Field: concField, Planned: p.conc, Found: r.conc},
			{Field: suiteField, Planned: p.suite, Found: r.suite},
		}
		if p.fingerprint != "" && r.fingerprint != "" {
			others = append(others, Difference{Field: fingerprintField, Planned: p.fingerprint, Found: r.fingerprint})
		}
		for _, d := range others {
			if d.Planned != d.Found && !yield(d) {
				return
			}
		}
	}
}
