package config

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/internal/project"
	"github.com/sweepplan/sweepplan/internal/schema"
	"github.com/sweepplan/sweepplan/internal/spell"
	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// A decoder turns master files into configs. It reads on after an error, and leaves
// a rule between fields unchecked when one of those fields is already reported.
type decoder struct {
	schema Schema

	// A sized config has a vocabulary of its own. Each is made when it is first needed.
	plainVocabulary func() *vocabulary
	sizedVocabulary func() *vocabulary

	layoutError diag.List           // for the first field of a layout that is not read
	betterHints map[diag.Pos]string // for unknown fields of the current file
}

func newDecoder(s Schema) *decoder {
	return &decoder{
		schema:          s,
		plainVocabulary: sync.OnceValue(func() *vocabulary { return newVocabulary(newTables(s, false)) }),
		sizedVocabulary: sync.OnceValue(func() *vocabulary { return newVocabulary(newTables(s, true)) }),
		betterHints:     map[diag.Pos]string{},
	}
}

// A vocabulary is the tables of fields, in the form that the decoder asks for.
type vocabulary struct {
	ownFields, scenarios     mapping // ownFields are those directly on a config
	fixedBlock, agenticBlock mapping
	items                    map[itemKind]mapping
	worker, aggregatedWorker mapping

	specDecoding []string
	taken        map[string]bool // the names that cannot be extra fields
}

func newVocabulary(t *tables) *vocabulary {
	extensible := func(own schema.Fields) mapping {
		m := newMapping(own)
		m.extras = t.extras(own).Names()
		m.names = append(m.names, m.extras...)
		return m
	}
	v := &vocabulary{
		ownFields:        extensible(t.config()),
		scenarios:        newMapping(t.scenarios()),
		fixedBlock:       newMapping(t.fixedBlock()),
		agenticBlock:     newMapping(t.agenticBlock()),
		items:            map[itemKind]mapping{},
		worker:           extensible(t.worker()),
		aggregatedWorker: extensible(t.aggregatedWorker()),
		specDecoding:     t.specDecoding(),
		taken:            t.taken,
	}
	for _, kind := range itemKinds {
		v.items[kind] = extensible(t.item(kind))
	}
	return v
}

// A mapping is the names that one place of a file accepts.
type mapping struct {
	names    []string
	required []string
	extras   []string // those of names that are the project's extra fields
}

func newMapping(table schema.Fields) mapping {
	return mapping{names: table.Names(), required: table.Required()}
}

// open reports the unknown and the missing fields of v.
func (m mapping) open(v yamldoc.Value) yamldoc.Fields {
	f := v.Fields(m.names...)
	f.Require(m.required...)
	return f
}

// unknown returns the fields of f that the mapping does not accept.
func (m mapping) unknown(f yamldoc.Fields) []yamldoc.Pair {
	if !f.HasErrors() || !f.IsMapping() {
		return nil
	}
	return slices.DeleteFunc(f.Pairs(), func(p yamldoc.Pair) bool { return slices.Contains(m.names, p.Key) })
}

// builtIn returns a field that only some layouts or configs have. Where the name
// is unknown or an extra field, the value is absent.
func (m mapping) builtIn(f yamldoc.Fields, name string) yamldoc.Value {
	if !slices.Contains(m.names, name) || slices.Contains(m.extras, name) {
		return yamldoc.Value{}
	}
	return f.Get(name)
}

// extraFields returns inherited with the extra fields of f laid over it. It is nil if there are none.
func (m mapping) extraFields(f yamldoc.Fields, inherited map[string]json.RawMessage) map[string]json.RawMessage {
	extra := maps.Clone(inherited)
	for _, name := range m.extras {
		v := f.Get(name)
		if !v.IsSet() {
			continue
		}
		if extra == nil {
			extra = map[string]json.RawMessage{}
		}
		extra[name] = v.JSON().Append(nil)
	}
	return extra
}

// recipeLayoutNames are the fields that show a file to be in the recipe layout.
var recipeLayoutNames = []string{"worker", "num-nodes", "srt-recipe", "srt-recipe-dir"}

// openWithExtras is [mapping.open] for a config, an item or a worker, where an
// unknown field may be of another layout, or one that the settings could admit.
func (d *configDecoder) openWithExtras(m mapping, v yamldoc.Value) yamldoc.Fields {
	f := m.open(v)
	for _, p := range m.unknown(f) {
		switch {
		case p.Key == "offloading":
			d.refuseSummerLayout(p)
		case slices.Contains(recipeLayoutNames, p.Key) && !d.schema.Recipes:
			d.refuseLayout(p, "the recipe layout, which this project does not turn on",
				`add clusters to the runners file, or the line "layout: recipes" to `+project.Settings)
		case p.Key == "gpus-per-worker" && d.schema.allowsSizing():
			d.setHint(p, "move it to each single-node item or worker")
		case p.Key == "cpu-power" && d.config.Sized:
			d.setHint(p, "it goes on a fixed-seq-len item or a multi-node item; move it there, or remove it")
		case p.Key == "cpu-power" && d.schema.allowsSizing():
			d.setHint(p, "it is a field of sized configs, whose items or workers have gpus-per-worker; "+
				"to admit it here, list it under extra-fields in "+project.Settings)
		case !d.taken[p.Key]:
			d.suggestSetting(p, m, "extra-fields")
		}
	}
	return f
}

func (d *decoder) refuseSummerLayout(p yamldoc.Pair) {
	d.refuseLayout(p, "a layout of May to mid-July 2026, which is not supported",
		"plan these files with the Python planner of their own commit, or rebase onto a later one")
}

func (d *decoder) refuseLayout(p yamldoc.Pair, layout, hint string) {
	if d.layoutError == nil && p.IsSet() {
		d.layoutError = diag.List{diag.NewError(p.KeyPos(), diag.UnsupportedLayout, p.Key+" belongs to "+layout, hint)}
	}
}

// suggestSetting names the setting that would admit an unknown field, unless the field is a typo.
func (d *decoder) suggestSetting(p yamldoc.Pair, m mapping, setting string) {
	lacksSpace := strings.Contains(p.Key, ":") // as in {tp:8}
	if lacksSpace || len(d.betterHints) > limit.Errors {
		return
	}
	if _, typo := spell.Nearest(p.Key, m.names); !typo {
		d.setHint(p, spell.Hint(p.Key, m.names)+"; to admit it, list it under "+setting+" in "+project.Settings)
	}
}

// setHint gives the hint for the error that package yamldoc reports about an unknown field.
func (d *decoder) setHint(p yamldoc.Pair, hint string) { d.betterHints[p.KeyPos()] = hint }

// withBetterHints returns the errors of a file with the hints that were set for it.
func (d *decoder) withBetterHints(errs diag.List) diag.List {
	for i, e := range errs {
		if hint, found := d.betterHints[e.Pos]; found && e.Code == diag.UnknownField {
			errs[i].Hint = hint
		}
	}
	clear(d.betterHints)
	return errs
}

// count reads a whole number of at least 1. It is 0 if v is absent or wrong.
func count(v yamldoc.Value) int { return v.Int(1) }

// refuse reports a field that must not be there, if it is.
func refuse(v yamldoc.Value, message, hint string) {
	if v.IsSet() {
		v.Report(v.KeyPos(), diag.InvalidValue, message, hint)
	}
}
