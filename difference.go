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
	Added   []RecipeDiff `json:"added"`
	Removed []RecipeDiff `json:"removed"`
	Changed []RecipeDiff `json:"changed"`
}

// A RecipeDiff is some points of one recipe. A point counts as changed if one
// is removed and one added at the same concurrency, kind and sequence length;
// the most alike are paired first.
type RecipeDiff struct {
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
