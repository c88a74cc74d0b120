package testutil

import (
	"fmt"
	"strings"

	"pgregory.net/rapid"

	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// Row returns a plain row of that kind; a fixed one is 8k1k.
func Row(kind matrix.Kind, tp int, conc ...int) matrix.Row {
	row := matrix.Row{
		Kind: kind, Config: "heron", Image: "image:1", Model: "Heron", ModelPrefix: "heron",
		Precision: "fp8", Framework: "vllm", Runner: "cluster:east", Conc: conc,
	}
	if kind.Scenario() == matrix.FixedSeqLen {
		row.SeqLen = matrix.SeqLen{ISL: 8192, OSL: 1024}
	}
	if kind.IsMultiNode() {
		row.Prefill = matrix.Worker{NumWorker: 1, Parallelism: matrix.Parallelism{TP: tp}}
		row.Decode = row.Prefill
	} else {
		row.TP = tp
	}
	return row
}

func pick[V any](t *rapid.T, label string, values ...V) V {
	return rapid.SampledFrom(values).Draw(t, label)
}

func concs() *rapid.Generator[int] {
	return rapid.SampledFrom([]int{64, 4, 16, 1, 8, 24, 32, 128, 512})
}

// Rows generates sweeps. About a quarter each are empty, have one concurrency,
// have every row selected, or are anything. Values come from small sets, so that
// rows often share a group or repeat.
func Rows() *rapid.Generator[[]matrix.Row] {
	return rapid.Custom(func(t *rapid.T) []matrix.Row {
		shape := pick(t, "shape", "any", "one concurrency", "all selected", "empty")
		if shape == "empty" {
			return nil
		}
		only := concs().Draw(t, "only")
		rows := make([]matrix.Row, rapid.IntRange(1, 24).Draw(t, "rows"))
		for i := range rows {
			switch shape {
			case "all selected":
				rows[i] = Row(matrix.SingleNode, i+1, pick(t, "conc", 64, 128))
				rows[i].Model = fmt.Sprint("model", rows[i].Conc)
			case "one concurrency":
				rows[i] = drawRow(t, rapid.Just(only), 1)
			default:
				rows[i] = drawRow(t, concs(), 4)
			}
		}
		return rows
	})
}

// drawRow draws a row of any kind. A multi-node fixed one has up to maxConcs
// concurrencies. A value that is listed twice is drawn twice as often.
func drawRow(t *rapid.T, concs *rapid.Generator[int], maxConcs int) matrix.Row {
	kind := pick(t, "kind",
		matrix.SingleNode, matrix.SingleNode, matrix.MultiNode, matrix.SingleNodeAgentic, matrix.MultiNodeAgentic)
	if kind != matrix.MultiNode {
		maxConcs = 1
	}
	row := Row(kind, pick(t, "tp", 2, 4), rapid.SliceOfN(concs, 1, maxConcs).Draw(t, "concs")...)
	row.Precision = pick(t, "precision", "fp8", "fp8", "fp8", "fp4")
	row.SpecDecoding = pick(t, "spec", "none", "none", "none", "mtp")
	row.DPAttn = !kind.IsMultiNode() && pick(t, "dp-attn", false, false, false, true)
	row.ModelPrefix = pick(t, "prefix", "heron", "heron", "kimik3")
	if kind.Scenario() == matrix.FixedSeqLen {
		row.SeqLen.ISL = pick(t, "isl", 8192, 8192, 8192, 1024)
	} else {
		row.KVOffloadBackend.Name = pick(t, "backend", "", "", "native")
	}
	return row
}

// Policies generates eval policies.
func Policies() *rapid.Generator[evalselect.Policy] {
	return rapid.SampledFrom([]evalselect.Policy{
		evalselect.DefaultPolicy(),
		{},
		{MinConc: 64, SeqLens: []string{"1k1k", "8k1k"}},
	})
}

// AnyPolicies is [Policies] and that of the recipe layout.
func AnyPolicies() *rapid.Generator[evalselect.Policy] {
	return rapid.OneOf(rapid.Just(evalselect.RecipePolicy()), Policies())
}

// Table returns one short line for each job.
func Table(jobs jobsplit.Jobs) string {
	var b strings.Builder
	for _, j := range jobs {
		tp := fmt.Sprintf("tp%d", j.Row.TP)
		if j.Row.Kind.IsMultiNode() {
			tp = fmt.Sprintf("tp%d+%d", j.Row.Prefill.TP, j.Row.Decode.TP)
		}
		point := fmt.Sprintf("%s %s %s %v", j.Row.Config, j.Row.ExpName(), tp, j.Row.Conc)
		line := fmt.Sprintf("%-30s %s %s", j.Bucket, point, j.EvalReason)
		if j.EvalConc > 0 {
			line += fmt.Sprint(" at ", j.EvalConc)
		}
		if j.Suite.Framework != "" {
			line += " by " + j.Suite.Framework
		}
		if j.Suite.Framework != "" && j.EvalOnly {
			line += ", alone"
		}
		b.WriteString(strings.TrimSpace(line) + "\n")
	}
	return b.String()
}
