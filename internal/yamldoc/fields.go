package yamldoc

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/spell"
)

// Fields is a mapping with a fixed set of keys.
type Fields struct {
	Value
	misspelt []string // fields that an unknown key was meant to be
}

// Fields reports every key of v that is not among names.
func (v Value) Fields(names ...string) Fields {
	f := Fields{Value: v}
	if !v.is(mapping, "a mapping", mappingHint) {
		return f
	}
	for i := 0; i < len(v.node.children) && !v.file.Full(); i += 2 {
		key := v.node.children[i]
		if slices.Contains(names, key.text) {
			continue
		}
		word, _, lacksSpace := strings.Cut(key.text, ":")
		hint := spell.Hint(word, names)
		if name, typo := spell.Nearest(word, names); typo {
			f.misspelt = append(f.misspelt, name)
		}
		if lacksSpace {
			hint = "put a space after the colon"
		}
		message := fmt.Sprintf("unknown field %s in %s", english.Quote(key.text), v.label())
		Value{file: v.file, node: key}.Report(v.posOf(key), diag.UnknownField, message, hint)
	}
	return f
}

// AllowUnderscores respells each key of v that is one of names with "_" for "-".
func (v Value) AllowUnderscores(names ...string) {
	if !v.IsMapping() {
		return
	}
	for i := 0; i < len(v.node.children); i += 2 {
		key := v.node.children[i]
		name := strings.ReplaceAll(key.text, "_", "-")
		if name == key.text || !slices.Contains(names, name) {
			continue
		}
		if twin := v.Lookup(name); twin.node != nil {
			message := fmt.Sprintf("%s is also defined at %s", english.Quote(name), twin.KeyPos())
			Value{file: v.file, node: key}.Report(v.posOf(key), diag.DuplicateKey, message, "remove one of the two")
			continue
		}
		key.text = name
	}
}

// Get returns a field. One that was misspelt is set and bad, so that it is not
// reported as missing too.
func (f Fields) Get(name string) Value {
	v := f.Lookup(name)
	if v.node == nil && slices.Contains(f.misspelt, name) {
		v = Value{file: f.file, name: name, node: &node{kind: broken, bad: true}}
	}
	return v
}

// Require reports, in one error, those of names that are absent or null.
func (f Fields) Require(names ...string) {
	var missing []string
	for _, name := range names {
		switch v := f.Get(name); {
		case v.node == nil:
			missing = append(missing, name)
		case !v.IsSet():
			v.Report(v.KeyPos(), diag.MissingField, name+" has no value", "give it one")
		}
	}
	if len(missing) > 0 {
		f.Missing(strings.Join(missing, ", "), "add what is missing")
	}
}

// Missing reports that the mapping lacks what, unless an earlier error may be why.
func (f Fields) Missing(what, hint string) {
	if f.IsMapping() && !f.node.bad && !f.node.partial {
		f.file.report(diag.NewError(f.KeyPos(), diag.MissingField, f.label()+" lacks "+what, hint))
	}
}
