package matrix

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/internal/list"
	"github.com/sweepplan/sweepplan/internal/project"
	"github.com/sweepplan/sweepplan/internal/spell"
	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// A decoder turns YAML into configs. It reads on after an error, and leaves a
// rule between fields unchecked when one of them is already reported.
type decoder struct {
	vocabulary   // with the extra fields
	schema       Schema
	taken        map[string]bool
	scenarios    []string
	specDecoding []string
	rowExtras    []string
	workerExtras []string

	otherLayout diag.List           // at most one
	remedies    map[diag.Pos]string // for the unknown fields that a setting would admit
}

func newDecoder(s Schema) *decoder {
	d := &decoder{
		vocabulary:   vocabularyOf(s.Layout),
		schema:       s,
		taken:        taken(s.Layout),
		scenarios:    list.Strings(slices.Concat(Scenarios(), s.SkipScenarios)),
		specDecoding: append([]string{none, "mtp", "draft_model"}, s.SpecDecoding...),
		remedies:     map[diag.Pos]string{},
	}
	d.rowExtras = slices.DeleteFunc(slices.Clone(s.ExtraFields), func(name string) bool { return d.taken[name] })
	d.workerExtras = slices.DeleteFunc(slices.Clone(d.rowExtras), func(name string) bool { return slices.Contains(d.worker, name) })
	d.config = append(d.config, d.rowExtras...)
	for k, names := range d.item {
		d.item[k] = append(names, d.rowExtras...)
	}
	d.worker = append(d.worker, d.workerExtras...)
	return d
}

// fields is [yamldoc.Value.Fields] for a place that takes extra fields.
func (d *decoder) fields(v yamldoc.Value, names []string) yamldoc.Fields {
	f := v.Fields(names...)
	for _, p := range strangers(f, names) {
		switch {
		case p.Key == "offloading":
			d.refuseLayout(p, summerLayout, summerRemedy)
		case d.schema.Layout != RecipeLayout && slices.Contains([]string{"worker", "num-nodes", "srt-recipe", "srt-recipe-dir"}, p.Key):
			d.refuseLayout(p, "the recipe layout, which this project does not turn on", `add clusters to the runners file, or the line "layout: recipes" to `+project.Settings)
		case !d.taken[p.Key]:
			d.suggest(p, names, "extra-fields")
		}
	}
	return f
}

const (
	summerLayout = "a layout of May to mid-July 2026, which is not supported"
	summerRemedy = "plan these files with the Python planner of their own commit, or rebase onto a later one"
)

// strangers returns the fields of f that are not among names.
func strangers(f yamldoc.Fields, names []string) []yamldoc.Pair {
	if !f.HasErrors() || !f.IsMapping() {
		return nil
	}
	return slices.DeleteFunc(f.Pairs(), func(p yamldoc.Pair) bool { return slices.Contains(names, p.Key) })
}

func (d *decoder) refuseLayout(p yamldoc.Pair, which, hint string) {
	if d.otherLayout == nil && p.IsSet() {
		d.otherLayout = diag.List{diag.NewError(p.KeyPos(), diag.UnsupportedLayout, p.Key+" belongs to "+which, hint)}
	}
}

// suggest notes the setting that would admit a field, unless that is a typo.
func (d *decoder) suggest(p yamldoc.Pair, names []string, setting string) {
	if _, typo := spell.Nearest(p.Key, names); !typo && !strings.Contains(p.Key, ":") && len(d.remedies) <= limit.Errors {
		d.remedies[p.KeyPos()] = "; to admit it, list it under " + setting + " in " + project.Settings
	}
}

// finish returns the errors of all files as they are to be shown.
func (d *decoder) finish(errs diag.List) diag.List {
	if d.otherLayout != nil {
		return d.otherLayout // every other error may follow from it
	}
	for i := range errs {
		if errs[i].Code == diag.UnknownField {
			errs[i].Hint += d.remedies[errs[i].Pos]
		}
	}
	return errs
}

// recipeField returns a field of the recipe layout. In another, an extra field
// may have its name.
func (d *decoder) recipeField(f yamldoc.Fields, name string) yamldoc.Value {
	if d.schema.Layout != RecipeLayout {
		return yamldoc.Value{}
	}
	return f.Get(name)
}

// extraFields returns inherited with the extra fields of f laid over it.
func extraFields(f yamldoc.Fields, names []string, inherited map[string]json.RawMessage) map[string]json.RawMessage {
	extra := maps.Clone(inherited)
	for _, name := range names {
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
