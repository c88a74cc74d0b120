package matrix_test

import (
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/matrix"
)

// An itemAt is the place of a search-space item in the sample project.
type itemAt struct {
	file string
	line int
}

var (
	singleRange  = itemAt{file: amd, line: 15}    // 4, 8, 16, 32, 48
	singleList   = itemAt{file: amd, line: 21}    // 256, 24, 96
	singlePoint  = itemAt{file: amd, line: 37}    // from 64 to 64
	multiRange   = itemAt{file: nvidia, line: 16} // 6, 12, 24, 48, 96, 100
	agenticRange = itemAt{file: nvidia, line: 57} // 4, 8, 12
)

func TestConcurrencies(t *testing.T) {
	type sel = matrix.Selection
	tests := []struct {
		name string
		item itemAt
		sel  sel
		want []int
	}{
		{name: "a range ends on its end", item: singleRange, want: []int{4, 8, 16, 32, 48}},
		{name: "a range may have one value", item: singlePoint, want: []int{64}},
		{name: "a list keeps its order", item: singleList, want: []int{256, 24, 96}},
		{name: "the step multiplies", item: singleRange, sel: sel{Step: 3}, want: []int{4, 12, 36, 48}},
		{name: "an end that a step reaches comes once", item: agenticRange, sel: sel{Step: 3}, want: []int{4, 12}},
		{name: "a step may land just below the end", item: singleRange, sel: sel{Step: 11}, want: []int{4, 44, 48}},
		{name: "a huge step does not overflow", item: singleRange, sel: sel{Step: math.MaxInt}, want: []int{4, 48}},

		{
			name: "the least moves a single-node range",
			item: singleRange,
			sel:  sel{MinConc: 5},
			want: []int{5, 10, 20, 40, 48},
		},
		{
			name: "a moved range keeps the step",
			item: singleRange,
			sel:  sel{MinConc: 5, Step: 3},
			want: []int{5, 15, 45, 48},
		},
		{
			name: "a least below the start moves nothing",
			item: singleRange,
			sel:  sel{MinConc: 1},
			want: []int{4, 8, 16, 32, 48},
		},
		{name: "a least at the end keeps the end", item: singleRange, sel: sel{MinConc: 48}, want: []int{48}},
		{name: "a least above the end drops the range", item: singleRange, sel: sel{MinConc: 49}},
		{
			name: "a list keeps a value equal to the least",
			item: singleList,
			sel:  sel{MinConc: 96},
			want: []int{256, 96},
		},
		{name: "a negative least drops a fixed item", item: multiRange, sel: sel{MinConc: -1}},
		{name: "but not an agentic one", item: agenticRange, sel: sel{MinConc: -1}, want: []int{4, 8, 12}},

		{
			name: "the greatest ends a single-node range",
			item: singleRange,
			sel:  sel{MaxConc: 20},
			want: []int{4, 8, 16, 20},
		},
		{name: "a cut range keeps the step", item: singleRange, sel: sel{MaxConc: 20, Step: 3}, want: []int{4, 12, 20}},
		{name: "a greatest above the end adds nothing", item: singlePoint, sel: sel{MaxConc: 100}, want: []int{64}},
		{name: "a range above the greatest runs there", item: singleRange, sel: sel{MaxConc: 1}, want: []int{1}},
		{name: "so does a list", item: singleList, sel: sel{MaxConc: 23}, want: []int{23}},
		{name: "so does a multi-node item", item: multiRange, sel: sel{MaxConc: 5}, want: []int{5}},
		{name: "an agentic item gains no point", item: agenticRange, sel: sel{MaxConc: 3}},
		{
			name: "a list keeps a value equal to the greatest",
			item: singleList,
			sel:  sel{MaxConc: 96},
			want: []int{24, 96},
		},
		{name: "a negative greatest drops a fixed item", item: singleRange, sel: sel{MaxConc: -1}},
		{name: "and an agentic one", item: agenticRange, sel: sel{MaxConc: -1}},

		{
			name: "both bounds move a range",
			item: singleRange,
			sel:  sel{MinConc: 5, MaxConc: 30},
			want: []int{5, 10, 20, 30},
		},
		{name: "the bounds may be equal", item: singleRange, sel: sel{MinConc: 7, MaxConc: 7}, want: []int{7}},
		{
			name: "the greatest revives nothing that the least dropped",
			item: singleRange,
			sel:  sel{MinConc: 49, MaxConc: 50},
		},
		{
			name: "a list with nothing between the bounds runs at the greatest",
			item: singleList,
			sel:  sel{MinConc: 25, MaxConc: 30},
			want: []int{30},
		},
		{
			name: "a multi-node range is filtered, not moved",
			item: multiRange,
			sel:  sel{MinConc: 7, MaxConc: 50},
			want: []int{12, 24, 48},
		},
		{name: "so is an agentic range", item: agenticRange, sel: sel{MinConc: 5, MaxConc: 11}, want: []int{8}},

		{
			name: "listed concurrencies keep the item's order",
			item: singleList,
			sel:  sel{Concs: []int{96, 256, 7}},
			want: []int{256, 96},
		},
		{name: "an empty list keeps none", item: singleList, sel: sel{Concs: []int{}}},
		{
			name: "the list applies after the bounds",
			item: singleRange,
			sel:  sel{MinConc: 5, Concs: []int{8, 10}},
			want: []int{10},
		},

		{name: "max-tp drops a single-node item above it", item: singleRange, sel: sel{MaxTP: 7}},
		{name: "it keeps one that equals it", item: singlePoint, sel: sel{MaxTP: 1}, want: []int{64}},
		{name: "a negative max-tp drops them all", item: singlePoint, sel: sel{MaxTP: -1}},
		{name: "so does a negative max-ep", item: singlePoint, sel: sel{MaxEP: -1}},
		{name: "both leave other items", item: agenticRange, sel: sel{MaxTP: 1, MaxEP: -1}, want: []int{4, 8, 12}},
		{
			name: "sequence lengths leave agentic items",
			item: agenticRange,
			sel:  sel{SeqLens: []string{"1k1k"}},
			want: []int{4, 8, 12},
		},
	}
	sample := testutil.Sample(t)
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var got []int
			for _, row := range mustTrace(t, sample, test.sel).Rows {
				if row.Pos.File == test.item.file && row.Pos.Line == test.item.line {
					got = append(got, row.Conc...)
				}
			}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("concurrencies (-want +got):\n%s", diff)
			}
		})
	}
}
