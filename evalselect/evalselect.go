// Package evalselect chooses the rows whose accuracy is evaluated, and gives a
// reason for every row, chosen or not.
//
// Rows compete in groups, within the one batch that is passed in:
//
//   - Single-node fixed rows group by model, runner, framework, precision,
//     sequence length, spec-decoding and dp-attn. Every row at the group's
//     highest or median concurrency is chosen. The median of n distinct sorted
//     values is the one at index n/2.
//   - Single-node agentic rows group by model, runner, framework and precision.
//     The first row with the highest concurrency is chosen, whatever the floor.
//   - Multi-node rows group by recipe. The first row with the highest
//     concurrency is chosen, and evaluated at that concurrency.
//
// A fixed row takes part only if the [Policy] names its sequence length. The
// policy also holds what differs in the recipe layout.
package evalselect

import (
	"cmp"
	"slices"

	"github.com/sweepplan/sweepplan/matrix"
)

// Select returns a decision for each row, in order. It takes the policy as it is,
// so check one that was built by hand with [Policy.Validate].
func Select(rows []matrix.Row, policy Policy) []Decision {
	decisions := make([]Decision, len(rows))
	groups := map[group][]int{}
	for i := range rows {
		switch row := &rows[i]; {
		case !policy.covers(row):
			decisions[i] = Decision{Reason: OtherSeqLen, By: -1}
		case highest(row) < 1 || highest(row) < policy.MinConc && row.Kind != matrix.SingleNodeAgentic:
			decisions[i] = Decision{Reason: BelowFloor, By: -1}
		default:
			g := policy.groupOf(row)
			groups[g] = append(groups[g], i)
		}
	}
	for _, members := range groups {
		decide(rows, members, decisions)
	}
	if policy.EveryDeployment {
		fallBack(rows, decisions)
	}
	return decisions
}

func decide(rows []matrix.Row, members []int, decisions []Decision) {
	concs := make([]int, len(members))
	for n, i := range members {
		concs[n] = highest(&rows[i])
	}
	top := slices.Max(concs)
	winner := members[slices.Index(concs, top)]
	distinct := sortedDistinct(concs)
	median := distinct[len(distinct)/2]

	for n, i := range members {
		row := &rows[i]
		d := Decision{Reason: Highest, Conc: slices.Clone(row.Conc), By: -1}
		switch {
		case i == winner && row.Kind.IsMultiNode():
			d.EvalConc = top
		case i == winner, row.Kind == matrix.SingleNode && concs[n] == top:
		case row.Kind == matrix.SingleNode && concs[n] == median:
			d.Reason = Median
		default:
			d = Decision{Reason: Outranked, By: winner}
		}
		decisions[i] = d
	}
}

// fallBack chooses a row of each multi-node agentic deployment that has none.
func fallBack(rows []matrix.Row, decisions []Decision) {
	deployments := map[group][]int{}
	for i := range rows {
		if row := &rows[i]; row.Kind == matrix.MultiNodeAgentic && highest(row) > 0 {
			deployments[deploymentOf(row)] = append(deployments[deploymentOf(row)], i)
		}
	}
	for _, members := range deployments {
		winner := slices.MaxFunc(members, func(a, b int) int { return highest(&rows[a]) - highest(&rows[b]) })
		if decisions[winner].Reason != BelowFloor {
			continue
		}
		for _, i := range members {
			decisions[i].By = winner
		}
		decisions[winner] = Decision{Reason: Fallback, Conc: slices.Clone(rows[winner].Conc), EvalConc: highest(&rows[winner]), By: -1}
	}
}

// SelectAll is [Select] that ignores the floor and chooses every row whose
// sequence length the policy covers. The multi-node rows of one recipe merge
// into the first, with their concurrencies sorted. A fixed one is evaluated at
// all of them and an agentic one at the highest.
func SelectAll(rows []matrix.Row, policy Policy) []Decision {
	decisions := make([]Decision, len(rows))
	firsts := map[group]int{}
	for i := range rows {
		row := &rows[i]
		if !policy.covers(row) {
			decisions[i] = Decision{Reason: OtherSeqLen, By: -1}
			continue
		}
		decisions[i] = Decision{Reason: All, Conc: slices.Clone(row.Conc), By: -1}
		if !row.Kind.IsMultiNode() {
			continue
		}
		g := policy.groupOf(row)
		if first, ok := firsts[g]; ok {
			decisions[first].Conc = append(decisions[first].Conc, row.Conc...)
			decisions[i] = Decision{Reason: Merged, By: first}
		} else {
			firsts[g] = i
		}
	}
	for _, i := range firsts {
		d := &decisions[i]
		d.Conc = sortedDistinct(d.Conc)
		if rows[i].Kind == matrix.MultiNodeAgentic && len(d.Conc) > 0 {
			d.EvalConc = slices.Max(d.Conc)
		}
	}
	return decisions
}

type group struct {
	kind                                matrix.Kind
	recipe                              string
	model, runner, framework, precision string
	isl, osl                            int
	specDecoding, image                 string
	dpAttn                              bool
}

func deploymentOf(row *matrix.Row) group {
	return group{kind: row.Kind, model: row.Model, runner: row.Runner, framework: row.Framework, precision: row.Precision}
}

func (p Policy) groupOf(row *matrix.Row) group {
	if row.Kind.IsMultiNode() {
		return group{kind: row.Kind, recipe: row.Fingerprint()}
	}
	g := deploymentOf(row)
	switch {
	case row.Kind == matrix.SingleNode:
		g.isl, g.osl = row.SeqLen.ISL, row.SeqLen.OSL
	case p.FineAgenticGroups:
		g.image = row.Image
	default:
		return g
	}
	g.specDecoding, g.dpAttn = cmp.Or(row.SpecDecoding, "none"), row.DPAttn
	return g
}

func highest(row *matrix.Row) int {
	if len(row.Conc) == 0 {
		return 0
	}
	return slices.Max(row.Conc)
}

func sortedDistinct(values []int) []int { return slices.Compact(slices.Sorted(slices.Values(values))) }
