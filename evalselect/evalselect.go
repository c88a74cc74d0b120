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
// A fixed row takes part only if the [Policy] names its sequence length.
package evalselect

import (
	"cmp"
	"slices"

	"github.com/sweepplan/sweepplan/matrix"
)

// A Policy says which rows may be chosen. The zero value is the plain rule:
// 8k1k, with no floor.
type Policy struct {
	// MinConc is the floor: lower concurrencies are not evaluated.
	MinConc int
	// SeqLens names the sequence lengths that are evaluated. Empty means 8k1k.
	SeqLens []string
}

// DefaultPolicy returns the policy of a project with no settings: 8k1k, with a
// floor of 16.
func DefaultPolicy() Policy { return Policy{MinConc: 16, SeqLens: []string{"8k1k"}} }

func (p Policy) covers(row *matrix.Row) bool {
	switch {
	case row.Kind.Scenario() == matrix.AgenticCoding:
		return true
	case len(p.SeqLens) == 0:
		return row.SeqLen.String() == "8k1k"
	}
	return slices.Contains(p.SeqLens, row.SeqLen.String())
}

// A Reason says why a row is evaluated, or why not.
type Reason string

// Reasons for choosing a row.
const (
	Highest Reason = "highest" // it has its group's highest concurrency, which may be the median too
	Median  Reason = "median"  // it has its group's median concurrency
	All     Reason = "all"     // [SelectAll] chose it
)

// Reasons for passing a row over.
const (
	OtherSeqLen Reason = "other-seq-len" // the policy does not name its sequence length
	BelowFloor  Reason = "below-floor"   // it has no concurrency at or above the floor
	Outranked   Reason = "outranked"     // other rows of its group were chosen
	Merged      Reason = "merged"        // [SelectAll] merged it into an earlier row
)

// Chosen reports whether r is a reason for choosing a row.
func (r Reason) Chosen() bool { return r == Highest || r == Median || r == All }

// A Decision is what became of one row.
type Decision struct {
	Reason Reason

	// Conc is the concurrencies of a chosen row's eval job: the row's own, and
	// those of any rows merged into it.
	Conc []int

	// EvalConc is the one of Conc that a chosen multi-node row is evaluated at.
	// It is zero if all of Conc are.
	EvalConc int

	// By is the index of the row that was chosen instead, if Reason is
	// [Outranked] or [Merged], and otherwise -1.
	By int
}

// Select returns a decision for each row, in order.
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
			g := groupOf(row)
			groups[g] = append(groups[g], i)
		}
	}
	for _, members := range groups {
		decide(rows, members, decisions)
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
		g := groupOf(row)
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
	specDecoding                        string
	dpAttn                              bool
}

func groupOf(row *matrix.Row) group {
	if row.Kind.IsMultiNode() {
		return group{kind: row.Kind, recipe: row.Fingerprint()}
	}
	g := group{kind: row.Kind, model: row.Model, runner: row.Runner, framework: row.Framework, precision: row.Precision}
	if row.Kind == matrix.SingleNode {
		g.isl, g.osl = row.SeqLen.ISL, row.SeqLen.OSL
		g.specDecoding, g.dpAttn = cmp.Or(row.SpecDecoding, "none"), row.DPAttn
	}
	return g
}

func highest(row *matrix.Row) int {
	if len(row.Conc) == 0 {
		return 0
	}
	return slices.Max(row.Conc)
}

func sortedDistinct(values []int) []int { return slices.Compact(slices.Sorted(slices.Values(values))) }
