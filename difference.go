package sweepplan

import (
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/matrix"
)

// A Diff is how the points of two revisions differ.
type Diff struct {
	// Configs are those whose points differ: the head's in order, then deleted ones.
	Configs []ConfigDiff `json:"configs"`

	// AppendOnly reports whether append-only entries that named those configs
	// would be accepted. If not, Obstacles says why, unless nothing differs.
	AppendOnly bool      `json:"append-only"`
	Obstacles  diag.List `json:"obstacles"`

	// Inputs are the changed scripts, CONFIG_FILE recipes and watched files of the
	// points that both revisions have, sorted by file.
	Inputs []InputDiff `json:"inputs,omitempty"`

	// Evals is nil if the change neither gains nor loses an eval.
	Evals *EvalDiff `json:"evals,omitempty"`
}

// UnmarshalJSON reads what marshalling a Diff gives, and refuses JSON of any
// other shape. Rows lack what [matrix.Row.UnmarshalJSON] says.
func (d *Diff) UnmarshalJSON(data []byte) error {
	type fields Diff // without this method
	return readObject(data, (*fields)(d), "a diff", "configs", "append-only")
}

// A ConfigDiff is how the points of one config differ.
type ConfigDiff struct {
	Config  string       `json:"config"`
	InBase  bool         `json:"in-base"`
	InHead  bool         `json:"in-head"`
	Added   []SetupDiff `json:"added"`
	Removed []SetupDiff `json:"removed"`
	Changed []SetupDiff `json:"changed"`
}

// A SetupDiff is some points of one recipe. A point counts as changed if one
// is removed and one added at the same concurrency, kind and sequence length;
// the most alike are paired first.
type SetupDiff struct {
	// Row is the recipe's first row, and Pos its item: in the head, or for
	// removed points in the base.
	Row  matrix.Row `json:"row"`
	Pos  diag.Pos   `json:"pos"`
	Conc []int      `json:"conc"`

	Fields []FieldDiff `json:"fields,omitempty"` // of changed points

	// EditedFile is the recipe file of changed points, if its content changed too.
	EditedFile string `json:"edited-file,omitempty"`
}

// A FieldDiff is one field of a row's JSON that differs.
type FieldDiff struct {
	Name string `json:"name"` // such as "image" or "prefill.tp"
	Old  string `json:"old"`  // as JSON text; empty if the field is absent
	New  string `json:"new"`
}

// RecipeDiff is the former name of [SetupDiff].
type RecipeDiff = SetupDiff

// An InputDiff is a changed file that points of both revisions run with.
type InputDiff struct {
	File    string   `json:"file"`    // from the project's root
	Configs []string `json:"configs"` // those with such points, in the head's order
}

// An EvalDiff compares the evals that each revision plans for one entry that
// names the configs whose points differ. If the change alters how evals are
// selected, that entry names every config.
type EvalDiff struct {
	// Counts has an element for each scenario with an eval in either plan.
	Counts []EvalCount `json:"counts"`

	// Configs are those that gain or lose an eval: the head's in order, then
	// deleted ones. An eval that stays with a changed point is neither.
	Configs []ConfigEvalDiff `json:"configs"`
}

// An EvalCount is the number of eval jobs of one scenario in each revision.
type EvalCount struct {
	Scenario matrix.Scenario `json:"scenario"`
	Base     int             `json:"base"`
	Head     int             `json:"head"`
}

// A ConfigEvalDiff is the evals that one config gains and loses.
type ConfigEvalDiff struct {
	Config string       `json:"config"`
	Gained []SetupEvals `json:"gained"`
	Lost   []SetupEvals `json:"lost"`
}

// SetupEvals are eval jobs of one setup and suite, one for each element of Conc.
type SetupEvals struct {
	// Row is that of the first job, and Pos its item: in the head, or for lost
	// evals in the base.
	Row  matrix.Row `json:"row"`
	Pos  diag.Pos   `json:"pos"`
	Conc []int      `json:"conc"`

	Suite string `json:"suite,omitempty"` // empty for the standard eval
}
