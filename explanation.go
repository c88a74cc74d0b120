package sweepplan

import (
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/matrix"
)

// An Explanation says what becomes of each point of one config.
type Explanation struct {
	Config string   `json:"config"`
	Pos    diag.Pos `json:"pos"`

	// Entries are the new changelog entries that name the config. If there are
	// none, the explanation is of what a plain entry would run.
	Entries []diag.Pos `json:"entries"`

	// MinEvalConc and EvalSeqLens are the policy that applied.
	MinEvalConc int      `json:"min-eval-conc"`
	EvalSeqLens []string `json:"eval-seq-lens"`

	Items []ExplainedItem `json:"items"`

	// Skipped are the config's scenarios that the settings skip.
	Skipped []matrix.Scenario `json:"skipped,omitempty"`
}

// UnmarshalJSON reads what marshalling an Explanation gives, and refuses JSON of
// any other shape. Rows lack what [matrix.Row.UnmarshalJSON] says.
func (x *Explanation) UnmarshalJSON(data []byte) error {
	type fields Explanation // without this method
	return readObject(data, (*fields)(x), "an explanation", "config", "entries", "items")
}

// An ExplainedItem is one item of a search space: a recipe, and its points.
type ExplainedItem struct {
	Pos    diag.Pos         `json:"pos"`
	Row    matrix.Row       `json:"row"`    // the item's first
	Points []ExplainedPoint `json:"points"` // each concurrency once

	Collisions []Collision `json:"collisions,omitempty"` // its evals that are dropped
}

// An ExplainedPoint is what becomes of a recipe at one concurrency.
type ExplainedPoint struct {
	Conc        int               `json:"conc"`
	Benchmarked bool              `json:"benchmarked"`
	Evaluated   bool              `json:"evaluated"`
	Reason      evalselect.Reason `json:"reason"` // why it is evaluated, or why not

	// Suite is the suite that evaluates the point, if any. Unless Reason is
	// [evalselect.InSuite], the standard eval runs too.
	Suite string `json:"suite,omitempty"`

	// TakenBy is the other config whose row was chosen instead, if any.
	TakenBy string `json:"taken-by,omitempty"`
}
