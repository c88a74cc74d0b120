package sweepplan

import (
	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/list"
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
}

// A Cause is the reason for an [Omission].
type Cause string

// The causes.
const (
	Filtered    Cause = "filtered"     // a filter of the selection or entry excludes it
	Taken       Cause = "taken"        // an earlier entry runs it
	Trimmed     Cause = "trimmed"      // [Options.TrimConc] keeps a lower concurrency of its recipe
	InBase      Cause = "in-base"      // the entry is append-only, and the base has it
	NotSelected Cause = "not-selected" // no point of the config is selected for an eval; see [Project.Explain]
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
		if s.Reason == evalselect.Merged {
			selected[key] = true
		} else if onlyEvals || s.Reason != evalselect.OtherSeqLen {
			configs, points[key] = append(configs, key), points[key]+len(s.Conc)
		}
	}
	for _, key := range list.Distinct(configs) {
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
