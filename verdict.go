package sweepplan

import (
	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/matrix"
)

type verdict struct {
	row     *matrix.Row
	reason  evalselect.Reason
	takenBy func() string
}

func (e *PlannedEntry) verdicts() (all []verdict) {
	for _, p := range e.points {
		if p.Eval {
			all = append(all, verdict{row: p.Row, reason: p.Reason, takenBy: p.TakenBy})
		}
	}
	return all
}
