package matrix

import (
	"slices"

	"github.com/sweepplan/sweepplan/internal/config"
)

// defaultStep is the factor from one concurrency of a range to the next.
const defaultStep = 2

// concurrencies returns those of an item, with no filter applied. The caller must not change them.
func concurrencies(item *config.Item, step int) []int {
	if item.ConcList != nil {
		return item.ConcList
	}
	return series(item.ConcStart, item.ConcEnd, step)
}

// series multiplies start by step again and again, and ends on end even if that is no multiple.
func series(start, end, step int) []int {
	var values []int
	for conc := start; conc < end; conc *= step {
		values = append(values, conc)
		if conc > end/step {
			break // before the product can overflow
		}
	}
	return append(values, end)
}

// A concFilter returns what is to run in place of an item's concurrencies.
type concFilter func(sel *Selection, kind Kind, item *config.Item, values []int) []int

// concFilters are in the order that they apply, each under the name of its [Effect].
var concFilters = []struct {
	name  string
	apply concFilter
}{
	{name: "min-conc", apply: applyMinConc},
	{name: "max-conc", apply: applyMaxConc},
	{name: "conc", apply: applyConcs},
}

// isMovableRange reports whether a bound moves the ends of the item's range,
// instead of filtering the values that the range gives.
func isMovableRange(kind Kind, item *config.Item) bool {
	return kind == SingleNode && item.ConcList == nil
}

func applyMinConc(sel *Selection, kind Kind, item *config.Item, values []int) []int {
	switch {
	case sel.MinConc == 0:
		return values
	case sel.MinConc < 0 && kind.Scenario() == FixedSeqLen:
		return nil
	case isMovableRange(kind, item) && sel.MinConc <= item.ConcEnd:
		return series(max(item.ConcStart, sel.MinConc), item.ConcEnd, sel.step())
	}
	return keep(values, func(conc int) bool { return conc >= sel.MinConc })
}

func applyMaxConc(sel *Selection, kind Kind, item *config.Item, values []int) []int {
	switch {
	case sel.MaxConc == 0 || len(values) == 0:
		return values
	case sel.MaxConc < 0:
		return nil
	case kind.Scenario() == FixedSeqLen && slices.Min(values) > sel.MaxConc:
		return []int{sel.MaxConc}
	case isMovableRange(kind, item):
		return series(values[0], min(item.ConcEnd, sel.MaxConc), sel.step())
	}
	return keep(values, func(conc int) bool { return conc <= sel.MaxConc })
}

func applyConcs(sel *Selection, _ Kind, _ *config.Item, values []int) []int {
	if sel.Concs == nil {
		return values
	}
	return keep(values, func(conc int) bool { return slices.Contains(sel.Concs, conc) })
}

// keep returns a copy of values with only those that are wanted.
func keep(values []int, wanted func(int) bool) []int {
	return slices.DeleteFunc(slices.Clone(values), func(conc int) bool { return !wanted(conc) })
}

// without returns the values that are not among others.
func without(values, others []int) []int {
	if slices.Equal(values, others) {
		return nil
	}
	sorted := slices.Sorted(slices.Values(others))
	return keep(values, func(conc int) bool {
		_, found := slices.BinarySearch(sorted, conc)
		return !found
	})
}
