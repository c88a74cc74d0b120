package evalselect_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/matrix"
)

func each(kind matrix.Kind, concs ...int) (rows []matrix.Row) {
	for _, conc := range concs {
		rows = append(rows, testutil.Row(kind, 4, conc))
	}
	return rows
}

func changed(rows []matrix.Row, change func(*matrix.Row)) []matrix.Row {
	for i := range rows {
		change(&rows[i])
	}
	return rows
}

func describe(decisions []evalselect.Decision) string {
	var words []string
	for _, d := range decisions {
		word := string(d.Reason)
		if d.By >= 0 {
			word += fmt.Sprint(">", d.By)
		}
		if len(d.Conc) > 1 {
			word += fmt.Sprint(d.Conc)
		}
		if d.EvalConc > 0 {
			word += fmt.Sprint("@", d.EvalConc)
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func TestDecisions(t *testing.T) {
	short := func(r *matrix.Row) { r.SeqLen.ISL = 1024 }
	multi := func(tp int, concs ...int) matrix.Row { return testutil.Row(matrix.MultiNode, tp, concs...) }
	for _, c := range []struct {
		name          string
		rows          []matrix.Row
		selected, all string
	}{
		{"the median is the upper middle of what reaches the floor", each(matrix.SingleNode, 8, 16, 32, 64, 128),
			"below-floor outranked>4 outranked>4 median highest", "all all all all all"},
		{"repeats do not move the median, and are all chosen", each(matrix.SingleNode, 16, 16, 16, 32, 64, 64),
			"outranked>4 outranked>4 outranked>4 median highest highest", "all all all all all all"},
		{"of two, the highest is the median", each(matrix.SingleNode, 64, 16), "highest outranked>0", "all all"},
		{"dp-attn makes a group of its own", append(each(matrix.SingleNode, 64), changed(each(matrix.SingleNode, 16), func(r *matrix.Row) { r.DPAttn = true })...),
			"highest highest", "all all"},
		{"an image does not", append(each(matrix.SingleNode, 64), changed(each(matrix.SingleNode, 16), func(r *matrix.Row) { r.Image = "other" })...),
			"highest outranked>0", "all all"},
		{"only 8k1k takes part", changed([]matrix.Row{each(matrix.SingleNode, 64)[0], multi(4, 64)}, short),
			"other-seq-len other-seq-len", "other-seq-len other-seq-len"},
		{"multi-node rows compete by recipe", []matrix.Row{multi(4, 128, 8), multi(4, 512, 8), multi(4, 512), multi(8, 8, 4)},
			"outranked>1 highest[512 8]@512 outranked>1 below-floor", "all[8 128 512] merged>0 merged>0 all[4 8]"},
		{"single-node agentic rows have no floor and one winner", each(matrix.SingleNodeAgentic, 1, 2, 2),
			"outranked>1 highest outranked>1", "all all all"},
		{"multi-node agentic rows have the floor", each(matrix.MultiNodeAgentic, 16, 4, 64),
			"outranked>2 below-floor highest@64", "all[4 16 64]@64 merged>0 merged>0"},
	} {
		t.Run(c.name, func(t *testing.T) {
			testutil.Equal(t, "Select", describe(evalselect.Select(c.rows, evalselect.DefaultPolicy())), c.selected)
			testutil.Equal(t, "SelectAll", describe(evalselect.SelectAll(c.rows, evalselect.DefaultPolicy())), c.all)
		})
	}
}

// wanted works the rule out for one row at a time, the slow and obvious way.
func wanted(rows []matrix.Row, i int, policy evalselect.Policy) bool {
	eligible := func(r matrix.Row) bool {
		routed := r.Kind.Scenario() == matrix.AgenticCoding || r.SeqLen.ISL == 8192 || slices.Contains(policy.SeqLens, "1k1k")
		return routed && (r.Kind == matrix.SingleNodeAgentic || slices.Max(r.Conc) >= policy.MinConc)
	}
	group := func(r matrix.Row) string {
		switch r.Kind {
		case matrix.SingleNode:
			return fmt.Sprint(r.Kind, r.Model, r.Precision, r.SeqLen, r.SpecDecoding, r.DPAttn)
		case matrix.SingleNodeAgentic:
			return fmt.Sprint(r.Kind, r.Model, r.Precision)
		}
		return fmt.Sprint(r.WithConc().Prefill, r.Kind, r.Precision, r.SeqLen, r.SpecDecoding, r.ModelPrefix, r.KVOffloadBackend)
	}
	if !eligible(rows[i]) {
		return false
	}
	own := slices.Max(rows[i].Conc)
	lower, higher, first := map[int]bool{}, map[int]bool{}, true
	for j, r := range rows {
		switch conc := slices.Max(r.Conc); {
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
		rows, policy := testutil.Rows().Draw(t, "rows"), testutil.Policies().Draw(t, "policy")
		decisions := evalselect.Select(rows, policy)
		testutil.Equal(t, "decisions", len(decisions), len(rows))
		for i, d := range decisions {
			testutil.Equal(t, fmt.Sprint("row ", i, " is chosen"), d.Reason.Chosen(), wanted(rows, i, policy))
			if d.Reason == "" || d.Reason == evalselect.Outranked && !decisions[d.By].Reason.Chosen() {
				t.Fatalf("row %d has no sound reason: %+v", i, d)
			}
		}
	})
}

func ExampleSelect() {
	var rows []matrix.Row
	for _, conc := range []int{8, 16, 32, 64} {
		rows = append(rows, matrix.Row{Kind: matrix.SingleNode, SeqLen: matrix.SeqLen{ISL: 8192, OSL: 1024}, Conc: []int{conc}})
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
