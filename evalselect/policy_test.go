package evalselect_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/matrix"
)

// Two rows in one group give one eval, and in two groups they give two.
func TestWhatSetsAGroupApart(t *testing.T) {
	edits := map[string]func(*matrix.Row){
		"model":      func(r *matrix.Row) { r.Model = "other" },
		"runner":     func(r *matrix.Row) { r.Runner = "other" },
		"framework":  func(r *matrix.Row) { r.Framework = "other" },
		"precision":  func(r *matrix.Row) { r.Precision = "other" },
		"eval-group": func(r *matrix.Row) { r.Binding.EvalGroup = "other" },
		"spec":       func(r *matrix.Row) { r.SpecDecoding = "mtp" },
		"image":      func(r *matrix.Row) { r.Image = "other" },
		"node-count": func(r *matrix.Row) { r.Binding.NodeCount = 9 },
		"dp-attn": func(r *matrix.Row) {
			r.DPAttn = true
			r.Prefill.DPAttn = true
		},
		"tp": func(r *matrix.Row) {
			r.TP = 2
			r.Prefill.TP = 2
		},
	}
	deploymentAnd := func(more ...string) []string {
		return append([]string{"eval-group", "framework", "model", "precision", "runner"}, more...)
	}
	tests := []struct {
		name   string
		rows   []matrix.Row
		policy evalselect.Policy
		want   []string
	}{{
		name:   "single-node fixed rows",
		rows:   each(matrix.SingleNode, 32, 64),
		policy: evalselect.DefaultPolicy(),
		want:   deploymentAnd("dp-attn", "spec"),
	}, {
		name:   "single-node agentic rows",
		rows:   each(matrix.SingleNodeAgentic, 2, 4),
		policy: evalselect.DefaultPolicy(),
		want:   deploymentAnd(),
	}, {
		name:   "single-node agentic rows in the recipe layout",
		rows:   each(matrix.SingleNodeAgentic, 2, 4),
		policy: evalselect.RecipePolicy(),
		want:   deploymentAnd("dp-attn", "image", "spec"),
	}, {
		name:   "multi-node rows differ by their whole setup",
		rows:   each(matrix.MultiNode, 32, 64),
		policy: evalselect.DefaultPolicy(),
		want:   deploymentAnd("dp-attn", "image", "spec", "tp"),
	}, {
		name:   "each deployment below the floor has a fallback",
		rows:   each(matrix.MultiNodeAgentic, 2, 4),
		policy: evalselect.RecipePolicy(),
		want:   deploymentAnd(),
	}, {
		name:   "a deployment that reaches the floor has none",
		rows:   each(matrix.MultiNodeAgentic, 2, 16),
		policy: evalselect.RecipePolicy(),
		want:   deploymentAnd(),
	}, {
		name:   "the default policy has no fallbacks",
		rows:   each(matrix.MultiNodeAgentic, 2, 4),
		policy: evalselect.DefaultPolicy(),
	}, {
		name:   "fixed rows have no fallbacks",
		rows:   each(matrix.MultiNode, 2, 4),
		policy: evalselect.RecipePolicy(),
	}}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var got []string
			for _, name := range slices.Sorted(maps.Keys(edits)) {
				rows := editFirst(slices.Clone(test.rows), edits[name])
				if evalselect.Select(rows, test.policy)[0].Reason.Chosen() {
					got = append(got, name)
				}
			}
			testutil.Same(t, "edits that give the lower row an eval", got, slices.Sorted(slices.Values(test.want)))
		})
	}
}

func TestFallbacks(t *testing.T) {
	row := func(tp int, concs ...int) matrix.Row { return testutil.Row(matrix.MultiNodeAgentic, tp, concs...) }
	passedOver := evalselect.Decision{Reason: evalselect.BelowFloor, By: 1}
	tests := []struct {
		name string
		rows []matrix.Row
		want []evalselect.Decision
	}{{
		name: "the first of the highest rows is chosen",
		rows: []matrix.Row{row(1, 2), row(2, 8), row(4, 8)},
		want: []evalselect.Decision{passedOver, chosenAt(evalselect.Fallback, 8, 8), passedOver},
	}, {
		name: "a concurrency of 1 is enough",
		rows: []matrix.Row{row(1, 1)},
		want: []evalselect.Decision{chosenAt(evalselect.Fallback, 1, 1)},
	}, {
		name: "a row with no concurrency is never chosen",
		rows: []matrix.Row{row(1)},
		want: []evalselect.Decision{belowFloor},
	}}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			testutil.Same(t, "decisions", evalselect.Select(test.rows, evalselect.RecipePolicy()), test.want)
		})
	}
}

func TestValidate(t *testing.T) {
	schema := matrix.Schema{SeqLens: []matrix.SeqLen{{ISL: 1024, OSL: 8192, Name: "1k8k"}}}
	lengths := func(names ...string) evalselect.Policy { return evalselect.Policy{SeqLens: names} }
	suite := func(s evalselect.Suite) evalselect.Policy {
		return evalselect.Policy{Suites: map[string]evalselect.Suite{"wren": s}}
	}
	tests := []struct {
		name    string
		policy  evalselect.Policy
		wantErr string
	}{
		{name: "the zero policy is valid"},
		{name: "the recipe layout's is valid", policy: evalselect.RecipePolicy()},
		{name: "a length may be the schema's, or have no name", policy: lengths("1k8k", "2048_512")},
		{name: "a misspelt length", policy: lengths("8K1K"), wantErr: `"8K1K"; did you mean "8k1k"?`},
		{name: "a built-in length by its numbers", policy: lengths("8192_1024"), wantErr: `"8192_1024"`},
		{name: "the schema's length by its numbers", policy: lengths("1024_8192"), wantErr: `"1024_8192"`},
		{name: "a negative floor", policy: evalselect.Policy{MinConc: -1}, wantErr: "Policy.MinConc"},
		{name: "a suite with no name", policy: suite(evalselect.Suite{Framework: "x"}), wantErr: `Suites["wren"]`},
		{name: "a suite with no framework", policy: suite(evalselect.Suite{Name: "x"}), wantErr: `Suites["wren"]`},
		{
			name:    "a standard eval with a name",
			policy:  evalselect.Policy{Standard: evalselect.Suite{Name: "x"}},
			wantErr: "Policy.Standard",
		},
		{name: "a length may share one number with the schema's", policy: lengths("1024_512", "512_8192")},
		{name: "numbers are written plainly", policy: lengths("02048_512"), wantErr: `"02048_512"`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			err := test.policy.Validate(schema)
			if test.wantErr == "" {
				testutil.NoError(t, err)
				return
			}
			testutil.Contains(t, fmt.Sprint(err), test.wantErr)
		})
	}
}
