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
//   - Multi-node rows group by setup, which is the row less its concurrency. The
//     first row with the highest concurrency is chosen, and evaluated at that
//     concurrency.
//
// Rows that differ in [matrix.Binding.EvalGroup] are never in one group. A fixed
// row takes part only if the [Policy] names its sequence length.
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
		row := &rows[i]
		switch {
		case !policy.covers(row):
			decisions[i] = Decision{Reason: OtherSeqLen, By: -1}
		case highestConc(row) < policy.floorOf(row):
			decisions[i] = Decision{Reason: BelowFloor, By: -1}
		default:
			g := policy.groupOf(row)
			groups[g] = append(groups[g], i)
		}
	}
	for _, members := range groups {
		decideGroup(rows, members, decisions)
	}
	if policy.EveryDeployment {
		chooseFallbacks(rows, decisions)
	}
	return decisions
}

// decideGroup fills in the decisions of one group, whose members are indexes of rows.
func decideGroup(rows []matrix.Row, members []int, decisions []Decision) {
	concs := make([]int, len(members))
	for n, i := range members {
		concs[n] = highestConc(&rows[i])
	}
	distinct := sortedDistinct(concs)
	highest := distinct[len(distinct)-1]
	median := distinct[len(distinct)/2]
	winner := members[slices.Index(concs, highest)]

	for n, i := range members {
		row := &rows[i]
		switch {
		case i == winner, row.Kind == matrix.SingleNode && concs[n] == highest:
			decisions[i] = choose(row, Highest)
		case row.Kind == matrix.SingleNode && concs[n] == median:
			decisions[i] = choose(row, Median)
		default:
			decisions[i] = Decision{Reason: Outranked, By: winner}
		}
	}
}

// choose returns the decision to evaluate a row at its highest concurrency.
func choose(row *matrix.Row, reason Reason) Decision {
	decision := Decision{Reason: reason, Conc: slices.Clone(row.Conc), By: -1}
	if row.Kind.IsMultiNode() {
		decision.EvalConc = highestConc(row)
	}
	return decision
}

// chooseFallbacks chooses one row of each multi-node agentic deployment that
// stays below the floor.
func chooseFallbacks(rows []matrix.Row, decisions []Decision) {
	deployments := map[group][]int{}
	for i := range rows {
		row := &rows[i]
		if row.Kind == matrix.MultiNodeAgentic && highestConc(row) > 0 {
			deployment := deploymentOf(row)
			deployments[deployment] = append(deployments[deployment], i)
		}
	}
	for _, members := range deployments {
		winner := slices.MaxFunc(members, func(a, b int) int {
			return cmp.Compare(highestConc(&rows[a]), highestConc(&rows[b]))
		})
		if decisions[winner].Reason != BelowFloor {
			continue
		}
		for _, i := range members {
			decisions[i].By = winner
		}
		decisions[winner] = choose(&rows[winner], Fallback)
	}
}

// SelectAll is [Select] that ignores the floor and chooses every row whose
// sequence length the policy covers. The multi-node rows of one setup merge
// into the first, whatever their eval groups, with their concurrencies sorted.
// A fixed one is evaluated at all of them and an agentic one at the highest.
func SelectAll(rows []matrix.Row, policy Policy) []Decision {
	decisions := make([]Decision, len(rows))
	firstOfSetup := map[string]int{}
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
		setup := row.Fingerprint()
		first, seen := firstOfSetup[setup]
		if !seen {
			firstOfSetup[setup] = i
			continue
		}
		decisions[first].Conc = append(decisions[first].Conc, row.Conc...)
		decisions[i] = Decision{Reason: Merged, By: first}
	}
	for _, i := range firstOfSetup {
		merged := &decisions[i]
		merged.Conc = sortedDistinct(merged.Conc)
		if rows[i].Kind == matrix.MultiNodeAgentic && len(merged.Conc) > 0 {
			merged.EvalConc = slices.Max(merged.Conc)
		}
	}
	return decisions
}

// A group is what rows must agree in to compete for an eval. The fields that do
// not count for a kind of row stay zero.
type group struct {
	kind      matrix.Kind
	evalGroup string

	setup string // the fingerprint of a multi-node row

	model, runner, framework, precision string
	isl, osl                            int
	specDecoding, image                 string
	dpAttn                              bool
}

func deploymentOf(row *matrix.Row) group {
	return group{
		kind:      row.Kind,
		evalGroup: row.Binding.EvalGroup,
		model:     row.Model,
		runner:    row.Runner,
		framework: row.Framework,
		precision: row.Precision,
	}
}

func (p Policy) groupOf(row *matrix.Row) group {
	g := deploymentOf(row)
	switch {
	case row.Kind.IsMultiNode():
		g.setup = row.Fingerprint()
	case row.Kind == matrix.SingleNode:
		g.isl = row.SeqLen.ISL
		g.osl = row.SeqLen.OSL
		g.specDecoding = cmp.Or(row.SpecDecoding, "none")
		g.dpAttn = row.DPAttn
	case p.FineAgenticGroups:
		g.image = row.Image
		g.specDecoding = cmp.Or(row.SpecDecoding, "none")
		g.dpAttn = row.DPAttn
	}
	return g
}

// highestConc returns 0 for a row with no concurrency.
func highestConc(row *matrix.Row) int {
	if len(row.Conc) == 0 {
		return 0
	}
	return slices.Max(row.Conc)
}

func sortedDistinct(values []int) []int {
	return slices.Compact(slices.Sorted(slices.Values(values)))
}
