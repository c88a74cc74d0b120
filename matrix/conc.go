package matrix

import (
	"cmp"
	"slices"
)

// concs returns the item's concurrencies with no filter applied.
func (it *item) concs(step int) []int {
	if len(it.list) > 0 {
		return it.list
	}
	return series(it.start, it.end, step)
}

// series multiplies from start, and ends on end even if that is no multiple.
func series(start, end, step int) []int {
	step = cmp.Or(step, 2)
	var values []int
	for c := start; c < end; c *= step {
		values = append(values, c)
		if c > end/step {
			break // before the product can overflow
		}
	}
	return append(values, end)
}

// bounded returns the item's concurrencies under the selection. Record is told
// how many each filter removes and adds.
func (it *item) bounded(sel *Selection, record func(filter string, removed, added int)) []int {
	values := it.concs(sel.Step)
	apply := func(filter string, next []int) {
		record(filter, countMissing(values, next), countMissing(next, values))
		values = next
	}
	keeping := func(keep func(int) bool) []int {
		return slices.DeleteFunc(slices.Clone(values), func(c int) bool { return !keep(c) })
	}
	fixed := it.row.Kind.Scenario() == FixedSeqLen
	movable := it.row.Kind == SingleNode && len(it.list) == 0

	switch least := sel.MinConc; {
	case least == 0:
	case least < 0 && fixed:
		apply("min-conc", nil)
	case movable && least <= it.end:
		apply("min-conc", series(max(it.start, least), it.end, sel.Step))
	default:
		apply("min-conc", keeping(func(c int) bool { return c >= least }))
	}
	switch most := sel.MaxConc; {
	case most == 0 || len(values) == 0:
	case most > 0 && fixed && slices.Min(values) > most:
		apply("max-conc", []int{most})
	case most > 0 && movable:
		apply("max-conc", series(values[0], min(it.end, most), sel.Step))
	default:
		apply("max-conc", keeping(func(c int) bool { return c <= most }))
	}
	if sel.Concs != nil {
		apply("conc", keeping(func(c int) bool { return slices.Contains(sel.Concs, c) }))
	}
	return values
}

// countMissing counts the values that are not among others.
func countMissing(values, others []int) (n int) {
	sorted := slices.Sorted(slices.Values(others))
	for _, v := range values {
		if _, found := slices.BinarySearch(sorted, v); !found {
			n++
		}
	}
	return n
}
