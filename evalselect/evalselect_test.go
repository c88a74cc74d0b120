package evalselect_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/matrix"
)

// each returns one row for each concurrency, all of one setup.
func each(kind matrix.Kind, concs ...int) []matrix.Row {
	var rows []matrix.Row
	for _, conc := range concs {
		rows = append(rows, testutil.Row(kind, 4, conc))
	}
	return rows
}

// editFirst returns the rows with the first one edited.
func editFirst(rows []matrix.Row, edit func(*matrix.Row)) []matrix.Row {
	edit(&rows[0])
	return rows
}

func multi(tp int, concs ...int) matrix.Row { return testutil.Row(matrix.MultiNode, tp, concs...) }

func chosen(reason evalselect.Reason, concs ...int) evalselect.Decision {
	return evalselect.Decision{Reason: reason, Conc: concs, By: -1}
}

func chosenAt(reason evalselect.Reason, evalConc int, concs ...int) evalselect.Decision {
	return evalselect.Decision{Reason: reason, Conc: concs, EvalConc: evalConc, By: -1}
}

func outrankedBy(row int) evalselect.Decision {
	return evalselect.Decision{Reason: evalselect.Outranked, By: row}
}

var (
	belowFloor  = evalselect.Decision{Reason: evalselect.BelowFloor, By: -1}
	otherSeqLen = evalselect.Decision{Reason: evalselect.OtherSeqLen, By: -1}
)

func TestSelect(t *testing.T) {
	const highest, median = evalselect.Highest, evalselect.Median
	tests := []struct {
		name string
		rows []matrix.Row
		want []evalselect.Decision
	}{{
		name: "the median is the upper middle of what reaches the floor",
		rows: each(matrix.SingleNode, 15, 16, 32, 64, 128),
		want: []evalselect.Decision{
			belowFloor, outrankedBy(4), outrankedBy(4), chosen(median, 64), chosen(highest, 128),
		},
	}, {
		name: "repeats do not move the median, and are all chosen",
		rows: each(matrix.SingleNode, 16, 16, 32, 64, 64),
		want: []evalselect.Decision{
			outrankedBy(3), outrankedBy(3), chosen(median, 32), chosen(highest, 64), chosen(highest, 64),
		},
	}, {
		name: "of two, the highest is the median",
		rows: each(matrix.SingleNode, 64, 16),
		want: []evalselect.Decision{chosen(highest, 64), outrankedBy(0)},
	}, {
		name: "only 8k1k takes part",
		rows: editFirst(each(matrix.SingleNode, 64, 16), func(r *matrix.Row) { r.SeqLen.ISL = 1024 }),
		want: []evalselect.Decision{otherSeqLen, chosen(highest, 16)},
	}, {
		name: "multi-node rows compete by setup, and the first of the highest wins",
		rows: []matrix.Row{multi(4, 128, 8), multi(4, 512, 8), multi(4, 512), multi(8, 8, 4)},
		want: []evalselect.Decision{outrankedBy(1), chosenAt(highest, 512, 512, 8), outrankedBy(1), belowFloor},
	}, {
		name: "single-node agentic rows have no floor and one winner",
		rows: each(matrix.SingleNodeAgentic, 1, 2, 2),
		want: []evalselect.Decision{outrankedBy(1), chosen(highest, 2), outrankedBy(1)},
	}, {
		name: "multi-node agentic rows have the floor",
		rows: each(matrix.MultiNodeAgentic, 16, 4, 64),
		want: []evalselect.Decision{outrankedBy(2), belowFloor, chosenAt(highest, 64, 64)},
	}, {
		name: "a row with no concurrency is never chosen",
		rows: []matrix.Row{testutil.Row(matrix.SingleNodeAgentic, 4)},
		want: []evalselect.Decision{belowFloor},
	}, {
		name: "a single-node agentic row is chosen even at a concurrency of 1",
		rows: each(matrix.SingleNodeAgentic, 1),
		want: []evalselect.Decision{chosen(highest, 1)},
	}}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			testutil.Same(t, "decisions", evalselect.Select(test.rows, evalselect.DefaultPolicy()), test.want)
		})
	}
}

func TestSelectAll(t *testing.T) {
	const all = evalselect.All
	merged := evalselect.Decision{Reason: evalselect.Merged, By: 0}
	tests := []struct {
		name string
		rows []matrix.Row
		want []evalselect.Decision
	}{{
		name: "single-node rows are all chosen, below the floor too",
		rows: each(matrix.SingleNode, 1, 64, 64),
		want: []evalselect.Decision{chosen(all, 1), chosen(all, 64), chosen(all, 64)},
	}, {
		name: "only 8k1k takes part",
		rows: editFirst([]matrix.Row{multi(4, 64)}, func(r *matrix.Row) { r.SeqLen.ISL = 1024 }),
		want: []evalselect.Decision{otherSeqLen},
	}, {
		name: "the multi-node rows of a setup merge into the first",
		rows: []matrix.Row{multi(4, 128, 8), multi(4, 512, 8), multi(8, 8, 4)},
		want: []evalselect.Decision{chosen(all, 8, 128, 512), merged, chosen(all, 4, 8)},
	}, {
		name: "merged agentic rows are evaluated at the highest",
		rows: each(matrix.MultiNodeAgentic, 16, 4, 64),
		want: []evalselect.Decision{chosenAt(all, 64, 4, 16, 64), merged, merged},
	}, {
		name: "rows of different eval groups still merge",
		rows: editFirst(each(matrix.MultiNodeAgentic, 4, 8), func(r *matrix.Row) { r.Binding.EvalGroup = "small" }),
		want: []evalselect.Decision{chosenAt(all, 8, 4, 8), merged},
	}, {
		name: "an agentic row alone is evaluated at its one concurrency",
		rows: each(matrix.MultiNodeAgentic, 1),
		want: []evalselect.Decision{chosenAt(all, 1, 1)},
	}, {
		name: "an agentic row with no concurrency has none to be evaluated at",
		rows: []matrix.Row{testutil.Row(matrix.MultiNodeAgentic, 4)},
		want: []evalselect.Decision{chosen(all)},
	}, {
		name: "a row of another length does not stop later ones",
		rows: editFirst(each(matrix.SingleNode, 8, 16), func(r *matrix.Row) { r.SeqLen.ISL = 1024 }),
		want: []evalselect.Decision{otherSeqLen, chosen(all, 16)},
	}}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			testutil.Same(t, "decisions", evalselect.SelectAll(test.rows, evalselect.DefaultPolicy()), test.want)
		})
	}
}

// wanted works the rule out for one row at a time, the slow and obvious way.
func wanted(rows []matrix.Row, i int, policy evalselect.Policy) bool {
	eligible := func(r matrix.Row) bool {
		agentic := r.Kind.Scenario() == matrix.AgenticCoding
		routed := agentic || r.SeqLen.ISL == 8192 || slices.Contains(policy.SeqLens, "1k1k")
		return routed && (r.Kind == matrix.SingleNodeAgentic || slices.Max(r.Conc) >= policy.MinConc)
	}
	group := func(r matrix.Row) string {
		switch r.Kind {
		case matrix.SingleNode:
			return fmt.Sprint(r.Kind, r.Model, r.Precision, r.SeqLen, r.SpecDecoding, r.DPAttn)
		case matrix.SingleNodeAgentic:
			return fmt.Sprint(r.Kind, r.Model, r.Precision)
		}
		return fmt.Sprint(r.Prefill, r.Kind, r.Precision, r.SeqLen, r.SpecDecoding, r.ModelPrefix, r.KVOffloadBackend)
	}
	if !eligible(rows[i]) {
		return false
	}
	own := slices.Max(rows[i].Conc)
	lower := map[int]bool{}
	higher := map[int]bool{}
	first := true
	for j, r := range rows {
		conc := slices.Max(r.Conc)
		switch {
		case !eligible(r) || group(r) != group(rows[i]):
		case conc < own:
			lower[conc] = true
		case conc > own:
			higher[conc] = true
		case j < i:
			first = false
		}
	}
	if rows[i].Kind == matrix.SingleNode {
		return len(higher) == 0 || len(lower) == (len(lower)+1+len(higher))/2
	}
	return len(higher) == 0 && first
}

func TestEachGroupHasItsHighestAndMedianAndNothingElse(t *testing.T) {
	testutil.Property(t, func(t *rapid.T) {
		rows := testutil.Rows().Draw(t, "rows")
		policy := testutil.Policies().Draw(t, "policy")
		decisions := evalselect.Select(rows, policy)
		testutil.Same(t, "decisions", len(decisions), len(rows))
		for i, d := range decisions {
			testutil.Same(t, fmt.Sprint("row ", i, " is chosen"), d.Reason.Chosen(), wanted(rows, i, policy))
			if d.Reason == "" || d.Reason == evalselect.Outranked && !decisions[d.By].Reason.Chosen() {
				t.Fatalf("row %d has no valid reason: %+v", i, d)
			}
		}
	})
}

func ExampleSelect() {
	length := matrix.SeqLen{ISL: 8192, OSL: 1024}
	var rows []matrix.Row
	for _, conc := range []int{8, 16, 32, 64} {
		rows = append(rows, matrix.Row{Kind: matrix.SingleNode, SeqLen: length, Conc: []int{conc}})
	}
	for i, decision := range evalselect.Select(rows, evalselect.DefaultPolicy()) {
		fmt.Println(rows[i].Conc, decision.Reason)
	}
	// Output:
	// [8] below-floor
	// [16] outranked
	// [32] median
	// [64] highest
}

func TestWithoutAFloorAConcurrencyOfOneIsChosen(t *testing.T) {
	got := evalselect.Select(each(matrix.SingleNode, 1), evalselect.Policy{})
	testutil.Same(t, "decisions", got, []evalselect.Decision{chosen(evalselect.Highest, 1)})
}
