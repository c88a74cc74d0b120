package sweepplan

import (
	"slices"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/config"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// An Omission is a part of a config that was asked for and is not run, or is
// run by another entry. What a mode never runs, such as benchmarks under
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

func collisionOf(p jobsplit.PointResult) Collision {
	return Collision{Item: p.Row.Pos, Conc: p.Conc, Suite: p.Suite.Name, KeptConfig: p.By.Config, KeptItem: p.By.Pos}
}

// A Cause is the reason for an [Omission].
type Cause string

// The causes.
const (
	Filtered    Cause = "filtered"     // a filter of the selection or entry excludes it
	Taken       Cause = "taken"        // an earlier entry runs it
	Trimmed     Cause = "trimmed"      // trimming keeps a lower concurrency of its setup
	InBase      Cause = "in-base"      // the entry is append-only, and the base has it
	NotSelected Cause = "not-selected" // no point of the config is selected for an eval; see [Project.Explain]
	Collided    Cause = "collided"     // another eval has its key in the results database
	Skipped     Cause = "skipped"      // [matrix.Schema.SkipScenarios] lists the scenario
)

// omit adds o to the list, or only its points if the last omission is otherwise the same.
func omit(list []Omission, o Omission) []Omission {
	if len(list) > 0 {
		last := &list[len(list)-1]
		joined := o
		joined.Points = last.Points
		if joined == *last {
			last.Points += o.Points
			return list
		}
	}
	return append(list, o)
}

// droppedPoints lists the points that had a job and lost it.
func droppedPoints(points []jobsplit.PointResult) []Omission {
	var omitted []Omission
	for _, p := range points {
		if p.Merged {
			continue // the row that it was merged into accounts for it
		}
		o := Omission{Config: p.Row.Config, Evals: p.Eval, Points: 1}
		switch p.Reason {
		case jobsplit.Trimmed:
			o.Cause = Trimmed
		case jobsplit.Collided:
			o.Cause = Collided
			o.Collision = new(collisionOf(p))
		case jobsplit.LowPrefillEP:
			o.Cause = Filtered
			o.Filter = "eval-min-prefill-ep"
		default:
			continue
		}
		omitted = omit(omitted, o)
	}
	return omitted
}

// unselectedConfigs lists the configs of which no point is selected for an eval.
// Points of a length that is never evaluated count only if evals are all that runs.
func unselectedConfigs(points []jobsplit.PointResult, onlyEvals bool) []Omission {
	var configs []string
	passedOver := map[string]int{}
	selected := map[string]bool{}
	for _, p := range points {
		key := p.Row.Config
		lostToSelection := p.Reason == evalselect.Outranked || p.Reason == evalselect.BelowFloor
		switch {
		case !p.Eval, p.Reason == evalselect.OtherSeqLen && !onlyEvals:
		case p.Reason == evalselect.OtherSeqLen, lostToSelection && !p.Merged:
			configs = append(configs, key)
			passedOver[key]++
		default:
			selected[key] = true
		}
	}
	var omitted []Omission
	for _, key := range inorder.Distinct(configs) {
		if !selected[key] {
			omitted = append(omitted, Omission{Config: key, Cause: NotSelected, Evals: true, Points: passedOver[key]})
		}
	}
	return omitted
}

// skippedScenarios returns an omission and a warning for each scenario of a config
// that the settings skip. If wanted is not empty, only its scenarios count.
func (p *Project) skippedScenarios(key string, wanted []matrix.Scenario, mode jobsplit.Mode) ([]Omission, diag.List) {
	var omitted []Omission
	var warnings diag.List
	cfg, _ := p.configs.Config(key)
	for _, block := range cfg.Skipped {
		scenario := matrix.Scenario(block.Scenario)
		if len(wanted) > 0 && !slices.Contains(wanted, scenario) {
			continue
		}
		omitted = append(omitted, Omission{Config: key, Cause: Skipped, Scenario: scenario, Evals: !mode.Benchmarks()})
		warnings = append(warnings, skippedScenario(key, block))
	}
	return omitted, warnings
}

// onlySkippedHint explains a sweep or an entry that has no job for that reason.
const onlySkippedHint = "it covers only scenarios that skip-scenarios lists; start their jobs by other means"

func skippedScenario(key string, block config.Block) diag.Diagnostic {
	scenario := english.Quote(block.Scenario)
	message := "no job is planned for " + scenario + " of " + english.Quote(key) + ", as skip-scenarios lists it"
	return diag.NewWarning(block.Pos, diag.SkippedScenario, message, "start its jobs by other means")
}
