package jobsplit

import (
	"cmp"

	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/matrix"
)

// A resultKey is all that the results database knows of an eval.
type resultKey struct {
	model, modelPrefix, runner, framework, precision, specDecoding string

	disagg   bool
	isl, osl int
	suite    evalselect.Suite
	conc     int

	singleNode, prefill, decode workerKey
}

// A workerKey is what the results database knows of a worker, or of the one
// server of a single-node row.
type workerKey struct {
	replicas, tp, ep int
	dpAttn           bool
}

func resultKeyOf(row *matrix.Row, suite evalselect.Suite, conc int) resultKey {
	key := resultKey{
		model:        row.Model,
		modelPrefix:  row.ModelPrefix,
		runner:       row.Runner,
		framework:    row.Framework,
		precision:    row.Precision,
		specDecoding: cmp.Or(row.SpecDecoding, "none"),
		disagg:       row.Disagg,
		isl:          row.SeqLen.ISL,
		osl:          row.SeqLen.OSL,
		suite:        suite,
		conc:         conc,
	}
	if row.Kind.IsMultiNode() {
		key.prefill = workerKeyOf(row.Prefill.NumWorker, row.Prefill.Parallelism)
		key.decode = workerKeyOf(row.Decode.NumWorker, row.Decode.Parallelism)
	} else {
		key.singleNode = workerKeyOf(1, row.Parallelism)
	}
	return key
}

func workerKeyOf(replicas int, p matrix.Parallelism) workerKey {
	return workerKey{replicas: replicas, tp: p.TP, ep: max(1, p.EP), dpAttn: p.DPAttn}
}

// dropCollisions leaves each key of the results database to one eval. The rows
// without offloading claim keys first and then the rest, each in order.
func (d *draft) dropCollisions() {
	holders := map[resultKey]*matrix.Row{}
	for _, offloading := range []bool{false, true} {
		for i := range d.lines {
			l := &d.lines[i]
			offloads := l.row.KVOffloadBackend != matrix.Component{}
			if l.evaluated() && offloads == offloading {
				d.claimKeys(l, holders)
			}
		}
	}
}

// claimKeys cuts a line's eval to the concurrencies whose keys are still free,
// and makes its row their holder.
func (d *draft) claimKeys(l *line, holders map[resultKey]*matrix.Row) {
	var claimed []int
	for _, conc := range l.evalConcs() {
		key := resultKeyOf(l.row, l.eval.suite, conc)
		holder, taken := holders[key]
		if taken {
			d.record(l, PointResult{Eval: true, Suite: l.eval.suite, Reason: Collided, By: holder}, conc)
			continue
		}
		holders[key] = l.row
		claimed = append(claimed, conc)
	}
	if len(claimed) == 0 {
		l.eval = eval{}
	} else if l.eval.conc == 0 {
		l.conc = claimed
	}
}
