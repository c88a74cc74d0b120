package matrix

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/list"
	"github.com/sweepplan/sweepplan/internal/problem"
	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// A decoder turns YAML into configs. It reads on after an error, and leaves a
// rule between fields unchecked when one of them is already reported.
type decoder struct {
	schema       Schema
	scenarios    []string
	specDecoding []string
	configFields []string
	itemFields   map[Kind][]string
	laterLayout  diag.List // at most one
}

func newDecoder(s Schema) *decoder {
	d := &decoder{
		schema:       s,
		scenarios:    list.Strings(Scenarios()),
		specDecoding: append([]string{none, "mtp", "draft_model"}, s.SpecDecoding...),
		configFields: append(configFields(), s.ExtraFields...),
		itemFields:   map[Kind][]string{},
	}
	for k := SingleNode; k.valid(); k++ {
		d.itemFields[k] = append(itemFields(k), s.ExtraFields...)
	}
	return d
}

// fields is [yamldoc.Value.Fields] that also notices the later layout.
func (d *decoder) fields(v yamldoc.Value, names ...string) yamldoc.Fields {
	for _, name := range []string{"worker", "num-nodes", "srt-recipe", "srt-recipe-dir", "clusters"} {
		if field := v.Lookup(name); d.laterLayout == nil && field.IsSet() && !slices.Contains(names, name) {
			d.laterLayout = diag.List{problem.New(field.KeyPos(), diag.UnsupportedLayout,
				name+" belongs to a later layout of the Python planner, which is not supported",
				"plan these files with that planner, or remove the fields of its later layout")}
		}
	}
	return v.Fields(names...)
}

// extra returns inherited with the extra fields of f laid over it.
func (d *decoder) extra(f yamldoc.Fields, inherited map[string]json.RawMessage) map[string]json.RawMessage {
	extra := maps.Clone(inherited)
	for _, name := range d.schema.ExtraFields {
		if v := f.Get(name); v.IsSet() {
			if extra == nil {
				extra = map[string]json.RawMessage{}
			}
			extra[name] = v.JSON().Append(nil)
		}
	}
	return extra
}

func count(v yamldoc.Value) int { return v.Int(1) }

// refuse reports a field that must not be there.
func refuse(v yamldoc.Value, message, hint string) {
	if v.IsSet() {
		v.Report(v.KeyPos(), diag.InvalidValue, message, hint)
	}
}
