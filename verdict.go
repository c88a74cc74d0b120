package sweepplan

import (
	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/matrix"
)

// A verdict is what eval selection made of one point. The planner keeps them,
// so that explanations and warnings never work a reason out again.
type verdict struct {
	row *matrix.Row
	ExplainedPoint
}

// record turns the decisions about a batch's rows into verdicts on its points.
func (e *PlannedEntry) record(rows []matrix.Row, decisions []evalselect.Decision) {
	for i := range rows {
		row, d := &rows[i], decisions[i]
		var takenBy string
		if d.By >= 0 && rows[d.By].Config != row.Config {
			takenBy = rows[d.By].Config
		}
		if d.Reason == evalselect.Merged {
			d = decisions[d.By] // its points are evaluated in that row's job
		}
		for _, conc := range row.Conc {
			reason := d.Reason
			switch {
			case !reason.Chosen():
			case d.EvalConc != 0 && conc != d.EvalConc:
				reason = evalselect.Outranked
			case e.drops(row):
				reason = LowPrefillEP
			}
			e.verdicts = append(e.verdicts, verdict{row, ExplainedPoint{Conc: conc, Evaluated: reason.Chosen(), Reason: reason, TakenBy: takenBy}})
		}
	}
}
