package sweepplan

import (
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// An Omission is a part of a config that was asked for and is not run, or not
// run on this entry's account. What a mode never runs, such as benchmarks under
// evals-only, was not asked for.
type Omission struct {
	Config string `json:"config"`
	Cause  Cause  `json:"cause"`
	Evals  bool   `json:"evals"` // evals were left out, not benchmarks

	// What was left out is a whole Scenario, or else a number of Points.
	Scenario matrix.Scenario `json:"scenario,omitempty"`
	Points   int             `json:"points,omitempty"`

	Filter string `json:"filter,omitempty"` // if Filtered: the flag or entry field, such as "max-tp"
	By     int    `json:"by"`               // if Taken: the index in [Plan.Entries] of the entry that runs it

	Collision *Collision `json:"collision,omitempty"` // if Collided
}

// A Collision is an eval that is dropped because the results database would file
// it under the same key as another.
type Collision struct {
	Item  diag.Pos `json:"item"`
	Conc  int      `json:"conc"`
	Suite string   `json:"suite"` // empty for the standard eval

	// The eval that stays, at the same concurrency.
	KeptConfig string   `json:"kept-config"`
	KeptItem   diag.Pos `json:"kept-item"`
}

func collisionOf(s jobsplit.Skip) Collision {
	return Collision{s.Row.Pos, s.Conc[0], s.Suite.Name, s.By.Config, s.By.Pos}
}

// A Cause is the reason for an [Omission].
type Cause string

// The causes.
const (
	Filtered    Cause = "filtered"     // a filter of the selection or entry excludes it
	Taken       Cause = "taken"        // an earlier entry runs it
	Trimmed     Cause = "trimmed"      // trimming keeps a lower concurrency of its recipe
	InBase      Cause = "in-base"      // the entry is append-only, and the base has it
	NotSelected Cause = "not-selected" // no point of the config is selected for an eval; see [Project.Explain]
	Collided    Cause = "collided"     // another eval has its key in the results database
	Skipped     Cause = "skipped"      // [matrix.Schema.SkipScenarios] lists the scenario
)

// omit adds o to list, or its points to the last omission if that is the same.
func omit(list []Omission, o Omission) []Omission {
	if n := len(list); n > 0 {
		last := list[n-1]
		if last.Points = o.Points; last == o {
			list[n-1].Points += o.Points
			return list
		}
	}
	return append(list, o)
}

// omitSkip adds s to list if it is a job that was selected and then cut.
func omitSkip(list []Omission, s jobsplit.Skip) []Omission {
	o := Omission{Config: s.Row.Config, Evals: !s.Benchmark, Points: len(s.Conc)}
	switch s.Reason {
	case jobsplit.Trimmed:
		o.Cause = Trimmed
	case jobsplit.Collided:
		collision := collisionOf(s)
		o.Cause, o.Collision = Collided, &collision
	default:
		return list
	}
	return omit(list, o)
}

func skippedScenario(key string, b matrix.Block) diag.Diagnostic {
	return diag.NewWarning(b.Pos, diag.SkippedScenario, "no job is planned for "+english.Quote(string(b.Scenario))+" of "+english.Quote(key)+", as skip-scenarios lists it",
		"start its jobs by other means")
}

// unselected lists the configs of which no point is selected. Rows of a length
// that is never evaluated count only where evals are all that runs.
func unselected(outcome jobsplit.Outcome, onlyEvals bool) (omitted []Omission) {
	var configs []string
	selected, points := map[string]bool{}, map[string]int{}
	for i := range outcome.Jobs {
		selected[outcome.Jobs[i].Row.Config] = true
	}
	for _, s := range outcome.Skips {
		key := s.Row.Config
		if s.Reason == evalselect.Merged || s.Reason == jobsplit.Collided {
			selected[key] = true
		} else if onlyEvals || s.Reason != evalselect.OtherSeqLen {
			configs, points[key] = append(configs, key), points[key]+len(s.Conc)
		}
	}
	for _, key := range inorder.Distinct(configs) {
		if !selected[key] {
			omitted = append(omitted, Omission{Config: key, Cause: NotSelected, Evals: true, Points: points[key]})
		}
	}
	return omitted
}

// Reasons why a plan does not evaluate a point, besides those of [evalselect].
const (
	NotRequested evalselect.Reason = "not-requested"  // no entry asks for evals of its scenario
	LowPrefillEP evalselect.Reason = "low-prefill-ep" // the entry's eval-min-prefill-ep drops it
)
