package sweepplan

import (
	"cmp"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/matrix"
)

// A verdict is what became of the eval of one point. Explanations and warnings
// read these, and never work a reason out again.
type verdict struct {
	row    *matrix.Row
	conc   int
	suite  string // empty for the standard eval
	reason evalselect.Reason
	by     *matrix.Row // whose eval stands in its place, if another row's does
}

// takenBy returns the other config whose row was chosen instead, if any.
func (v verdict) takenBy() string {
	if v.by == nil || v.by.Config == v.row.Config {
		return ""
	}
	return v.by.Config
}

// An item is one item of one config. Through an alias, one place in a file can
// be several.
type item struct {
	config string
	pos    diag.Pos
	recipe string
}

func itemOf(row *matrix.Row) item {
	recipe := *row
	recipe.RequirePower = false // the row of an eval has lost it
	return item{row.Config, row.Pos, recipe.Fingerprint()}
}

// A place is a point of an item.
type place struct {
	item
	conc int
}

// verdicts puts the entry's evals and skips point by point.
func (e *PlannedEntry) verdicts() (all []verdict) {
	for i := range e.Jobs {
		if job := &e.Jobs[i]; job.Bucket.IsEval() {
			for _, conc := range job.Concurrencies() {
				all = append(all, verdict{row: &job.Row, conc: conc, suite: job.Suite.Name, reason: job.EvalReason})
			}
		}
	}
	var merged []verdict
	for _, s := range e.skips {
		for _, conc := range s.Conc {
			if v := (verdict{s.Row, conc, s.Suite.Name, s.Reason, s.By}); s.Reason == evalselect.Merged {
				merged = append(merged, v)
			} else {
				all = append(all, v)
			}
		}
	}
	return append(all, follow(merged, all)...)
}

// follow gives each merged point the fate that it has in the row it merged into.
func follow(merged, others []verdict) []verdict {
	if len(merged) == 0 {
		return nil
	}
	fates, items := map[place]verdict{}, memo(itemOf)
	for _, v := range others {
		if v.suite == "" {
			fates[place{items(v.row), v.conc}] = v
		}
	}
	for i, v := range merged {
		fate := fates[place{items(v.by), v.conc}]
		merged[i].reason, merged[i].by = fate.reason, cmp.Or(fate.by, v.by)
	}
	return merged
}
