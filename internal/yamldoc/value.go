package yamldoc

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
)

// A Value is a value in a file, or the absence of one.
//
// Its methods never fail. One that meets the wrong type reports an error to
// the file and returns zero; on a value that is absent or already reported it
// just returns zero. So a decoder reads straight through, and one mistake
// gives one error.
type Value struct {
	file     *File
	name     string // what messages call it
	node     *node
	key      *node // nil unless it is the value of a mapping
	quoted   bool  // name is the user's text, which messages put in quotes
	item     bool  // of the list that name stands for
	required bool  // as items are, and the values of the user's own keys
}

// IsSet reports whether v is present and not null.
func (v Value) IsSet() bool { return v.node != nil && !v.node.isNull() }

// IsNull reports whether v is present and null.
func (v Value) IsNull() bool { return v.node != nil && v.node.isNull() }

// Same reports whether two values are written alike, apart from positions,
// comments and layout.
func (v Value) Same(other Value) bool { return v.node.same(other.node) }

// Bad reports whether an error about v has been reported.
func (v Value) Bad() bool { return v.node != nil && v.node.bad }

// HasErrors reports whether v, or a key or value directly inside it, is bad.
func (v Value) HasErrors() bool {
	if v.node == nil {
		return false
	}
	isBad := func(n *node) bool { return n.bad }
	return v.node.bad || v.node.partial || slices.ContainsFunc(v.node.children, isBad)
}

// IsMapping reports whether v is a mapping.
func (v Value) IsMapping() bool { return v.node != nil && v.node.kind == mapping }

// IsList reports whether v is a list.
func (v Value) IsList() bool { return v.node != nil && v.node.kind == list }

// Named returns v with another name in messages.
func (v Value) Named(name string) Value {
	v.name = name
	v.quoted = false
	v.item = false
	return v
}

// Pos returns where v starts.
func (v Value) Pos() diag.Pos { return v.posOf(v.node) }

// KeyPos returns where v's key starts, or v itself if it has none.
func (v Value) KeyPos() diag.Pos {
	if v.key == nil {
		return v.Pos()
	}
	return v.posOf(v.key)
}

func (v Value) posOf(n *node) diag.Pos {
	if n == nil {
		return diag.Pos{}
	}
	return v.file.posOf(n)
}

func (v Value) label() string {
	name := v.name
	if v.quoted {
		name = english.Quote(name)
	}
	if v.item {
		return "an item of " + name
	}
	return name
}

// Invalid reports that v is wrong, unless it is absent or already reported.
func (v Value) Invalid(message, hint string) { v.Report(v.Pos(), diag.InvalidValue, message, hint) }

// Report is [Value.Invalid] with a place and code of the caller's choice.
func (v Value) Report(pos diag.Pos, code diag.Code, message, hint string) {
	if v.node != nil && !v.node.bad {
		v.node.bad = true
		v.file.report(diag.NewError(pos, code, message, hint))
	}
}

// is reports whether v is of kind k, and an error if it should be but is not.
// Null stands for absent, unless v is required.
func (v Value) is(k kind, want, hint string) bool {
	n := v.node
	switch {
	case n == nil || n.bad || n.isNull() && !v.required:
		return false
	case n.kind == k && !n.isNull():
		return true
	}
	got := "empty"
	switch {
	case n.kind == list:
		got = "a list"
	case n.kind == mapping:
		got = "a mapping"
	case !n.isNull():
		got = english.Quote(n.text)
	}
	v.Invalid(fmt.Sprintf("%s must be %s, not %s", v.label(), want, got), hint)
	return false
}

// List returns the items of a list.
func (v Value) List() []Value {
	if !v.is(list, "a list", `write each item on its own line after "- ", or as [a, b]`) {
		return nil
	}
	items := make([]Value, len(v.node.children))
	for i, n := range v.node.children {
		items[i] = Value{file: v.file, name: v.name, quoted: v.quoted, node: n, item: true, required: true}
	}
	return items
}

// NonEmptyList is [Value.List] for a list that must have an item.
func (v Value) NonEmptyList() []Value {
	items := v.List()
	if len(items) == 0 && v.IsSet() {
		v.Invalid(v.label()+" must not be empty", "add an item")
	}
	return items
}

// A Pair is a key of a mapping and its value.
type Pair struct {
	Key string
	Value
}

const mappingHint = `write its fields as "name: value"`

// Pairs returns the keys and values of a mapping whose keys are the user's own.
func (v Value) Pairs() []Pair {
	if !v.is(mapping, "a mapping", mappingHint) {
		return nil
	}
	pairs := make([]Pair, 0, len(v.node.children)/2)
	for pair := range slices.Chunk(v.node.children, 2) {
		key := pair[0]
		value := Value{file: v.file, name: key.text, quoted: true, key: key, node: pair[1], required: true}
		pairs = append(pairs, Pair{Key: key.text, Value: value})
	}
	return pairs
}

// Lookup returns the value of a key if v is a mapping with no error. It reports nothing.
func (v Value) Lookup(key string) Value {
	if v.IsMapping() && !v.Bad() {
		children := v.node.children
		for i := 0; i < len(children); i += 2 {
			if children[i].text == key {
				return Value{file: v.file, name: key, key: children[i], node: children[i+1]}
			}
		}
	}
	return Value{}
}

// At follows a path of keys and list indexes from v. It reports nothing, and
// returns an absent value if the path leads nowhere.
func (v Value) At(path ...string) Value {
	for _, step := range path {
		if !v.IsList() {
			v = v.Lookup(step)
			continue
		}
		index, err := strconv.Atoi(step)
		if err != nil || index < 0 || index >= len(v.node.children) {
			return Value{}
		}
		v = Value{file: v.file, name: v.name, node: v.node.children[index], item: true, required: true}
	}
	return v
}
