package evalselect_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/matrix"
)

// Two rows in one group give one eval, and in two groups two.
func TestWhatSetsAGroupApart(t *testing.T) {
	edits := map[string]func(*matrix.Row){
		"model":     func(r *matrix.Row) { r.Model = "other" },
		"runner":    func(r *matrix.Row) { r.Runner = "other" },
		"framework": func(r *matrix.Row) { r.Framework = "other" },
		"precision": func(r *matrix.Row) { r.Precision = "other" },
		"spec":      func(r *matrix.Row) { r.SpecDecoding = "mtp" },
		"dp-attn":   func(r *matrix.Row) { r.DPAttn, r.Prefill.DPAttn = true, true },
		"image":     func(r *matrix.Row) { r.Image = "other" },
		"tp":        func(r *matrix.Row) { r.TP, r.Prefill.TP = 2, 2 },
	}
	const deployment = "framework model precision runner"
	for _, c := range []struct {
		kind   matrix.Kind
		policy evalselect.Policy
		concs  [2]int
		want   string
	}{
		{matrix.SingleNode, evalselect.DefaultPolicy(), [2]int{32, 64}, "dp-attn " + deployment + " spec"},
		{matrix.SingleNodeAgentic, evalselect.DefaultPolicy(), [2]int{2, 4}, deployment},
		{matrix.SingleNodeAgentic, evalselect.RecipePolicy(), [2]int{2, 4}, "dp-attn framework image model precision runner spec"},
		{matrix.MultiNode, evalselect.DefaultPolicy(), [2]int{32, 64}, "dp-attn framework image model precision runner spec tp"},
		{matrix.MultiNodeAgentic, evalselect.RecipePolicy(), [2]int{2, 4}, deployment}, // below the floor
		{matrix.MultiNodeAgentic, evalselect.RecipePolicy(), [2]int{2, 16}, deployment},
		{matrix.MultiNodeAgentic, evalselect.DefaultPolicy(), [2]int{2, 4}, ""},
		{matrix.MultiNode, evalselect.RecipePolicy(), [2]int{2, 4}, ""},
	} {
		var apart []string
		for _, name := range slices.Sorted(maps.Keys(edits)) {
			rows := []matrix.Row{testutil.Row(c.kind, 4, c.concs[0]), testutil.Row(c.kind, 4, c.concs[1])}
			edits[name](&rows[0])
			if evalselect.Select(rows, c.policy)[0].Reason.Chosen() {
				apart = append(apart, name)
			}
		}
		testutil.Equal(t, fmt.Sprint(c.kind, " at ", c.concs), strings.Join(apart, " "), c.want)
	}
}

func TestTheFallbackIsTheFirstHighest(t *testing.T) {
	row := func(tp, conc int) matrix.Row { return testutil.Row(matrix.MultiNodeAgentic, tp, conc) }
	decisions := evalselect.Select([]matrix.Row{row(1, 2), row(2, 8), row(4, 8)}, evalselect.RecipePolicy())
	testutil.Equal(t, "decisions", decisions, []evalselect.Decision{
		{Reason: evalselect.BelowFloor, By: 1}, {Reason: evalselect.Fallback, Conc: []int{8}, EvalConc: 8, By: -1}, {Reason: evalselect.BelowFloor, By: 1},
	})
}

func TestValidate(t *testing.T) {
	schema := matrix.Schema{SeqLens: []matrix.SeqLen{{ISL: 1024, OSL: 8192, Name: "1k8k"}}}
	for _, p := range []evalselect.Policy{{}, evalselect.RecipePolicy(), {SeqLens: []string{"1k8k", "2048_512"}}} {
		testutil.NoError(t, p.Validate(schema))
	}
	for want, p := range map[string]evalselect.Policy{
		`"8K1K"; did you mean "8k1k"?`: {SeqLens: []string{"8K1K"}},
		`"8192_1024"`:                  {SeqLens: []string{"8192_1024"}},
		`"1024_8192"`:                  {SeqLens: []string{"1024_8192"}},
		"Policy.MinConc":               {MinConc: -1},
		`Policy.Suites["wren"]`:        {Suites: map[string]evalselect.Suite{"wren": {Framework: "x"}}},
		"Policy.Standard":              {Standard: evalselect.Suite{Name: "x"}},
	} {
		testutil.Contains(t, fmt.Sprint(p.Validate(schema)), want)
	}
}
