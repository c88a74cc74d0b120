package jobsplit

import (
	"cmp"
	"fmt"
	"slices"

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
	shape    string
}

func keyOf(row *matrix.Row, suite evalselect.Suite) resultKey {
	key := resultKey{
		model: row.Model, modelPrefix: row.ModelPrefix, runner: row.Runner, framework: row.Framework, precision: row.Precision,
		specDecoding: cmp.Or(row.SpecDecoding, "none"), disagg: row.Disagg, isl: row.SeqLen.ISL, osl: row.SeqLen.OSL, suite: suite,
	}
	if !row.Kind.IsMultiNode() {
		key.shape = fmt.Sprint(row.TP, max(1, row.EP), row.DPAttn)
	}
	for _, w := range row.Workers() {
		key.shape += fmt.Sprintln(w.NumWorker, w.TP, max(1, w.EP), w.DPAttn)
	}
	return key
}

// claimKeys leaves each key to one eval: first to the rows without offloading,
// then to the rest, each in order. It returns the row that holds each key.
func (d *draft) claimKeys() map[resultKey]*matrix.Row {
	holders := map[resultKey]*matrix.Row{}
	for _, offloading := range []bool{false, true} {
		for i := range d.lines {
			l := &d.lines[i]
			if !l.evaluated() || (l.row.KVOffloadBackend != matrix.Component{}) != offloading {
				continue
			}
			var claimed []int
			key := keyOf(l.row, l.suite)
			for _, key.conc = range l.evalConcs() {
				if holder := holders[key]; holder != nil {
					d.skips = append(d.skips, Skip{Row: l.row, Conc: []int{key.conc}, Reason: Collided, Suite: l.suite, By: holder})
				} else {
					holders[key], claimed = l.row, append(claimed, key.conc)
				}
			}
			if len(claimed) == 0 {
				l.eval = eval{}
			} else if l.at == 0 {
				l.conc = claimed
			}
		}
	}
	return holders
}

// OnePerKey applies [evalselect.Policy.OnePerKey] to the joined outcomes of
// several batches, whose evals may collide with each other's. It looks only at
// eval-only jobs. Every collision then names an eval that stayed.
func (o Outcome) OnePerKey() Outcome {
	d := draft{lines: make([]line, len(o.Jobs)), skips: slices.Clone(o.Skips)}
	for i := range o.Jobs {
		if job := &o.Jobs[i]; job.EvalOnly {
			d.lines[i] = line{row: &job.Row, conc: job.Row.Conc, eval: eval{job.EvalReason, job.Suite, job.EvalConc}}
		}
	}
	holders := d.claimKeys()
	for i, s := range d.skips {
		if s.Reason == Collided && s.Row != nil && len(s.Conc) > 0 {
			key := keyOf(s.Row, s.Suite)
			key.conc = s.Conc[0]
			d.skips[i].By = cmp.Or(holders[key], s.By)
		}
	}
	kept := make(Jobs, 0, len(o.Jobs))
	for i, job := range o.Jobs {
		if l := d.lines[i]; l.evaluated() {
			job.Row.Conc = l.conc
		} else if job.EvalOnly {
			continue
		}
		kept = append(kept, job)
	}
	return Outcome{kept, d.skips}
}
