package recipe

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/spell"
	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// A File is a recipe file that has been read, well or not.
type File struct {
	Name string // as positions have it

	// ReadErr is why there is no text, and Errors why the text is not YAML.
	ReadErr error
	Errors  diag.List

	// Repeats are the keys that hide an earlier one with another value.
	Repeats []yamldoc.Repeat

	data   []byte
	root   yamldoc.Value
	blocks map[string]block // of a bundle, by name
	names  []string         // of the blocks, in order
}

// A block is what a selector names, less any index.
type block struct {
	over    yamldoc.Value
	zipped  bool
	columns int // variants
}

const base = "base"

func (f *File) parse() {
	doc := yamldoc.OpenForeign(f.Name, f.data)
	f.root = doc.Root()
	f.Errors, f.Repeats = doc.Errors(), doc.Repeats()
	if !present(f.root.Lookup(base)) {
		return
	}
	f.blocks = map[string]block{}
	for _, p := range f.root.Pairs() {
		switch {
		case p.Key == base:
			f.blocks[p.Key] = block{columns: 1}
		case strings.HasPrefix(p.Key, "override_"):
			f.blocks[p.Key] = block{over: p.Value, columns: 1}
		case strings.HasPrefix(p.Key, "zip_override_"):
			f.blocks[p.Key] = block{over: p.Value, zipped: true, columns: longestList(p.Value)}
		default:
			continue
		}
		f.names = append(f.names, p.Key)
	}
}

func longestList(v yamldoc.Value) (n int) {
	if v.IsList() {
		return len(v.List())
	}
	for _, p := range pairs(v) {
		n = max(n, longestList(p.Value))
	}
	return n
}

// Sound reports whether the file was read and is YAML.
func (f *File) Sound() bool { return f.ReadErr == nil && len(f.Errors) == 0 }

// Split cuts a reference, FILE[:SELECTOR], in two.
func Split(ref string) (file, selector string) {
	file, selector, _ = strings.Cut(ref, ":")
	return file, selector
}

// A Variant is what a selector takes from a sound file.
type Variant struct {
	// Node is absent for a bundle with no selector, from which the launcher
	// picks a variant for each point.
	Node

	file   *File
	zipped bool
}

// A SelectorError is a selector that names no variant.
type SelectorError struct{ Message, Hint string }

// Select returns the variant that a selector names. The empty selector takes the
// whole file.
func (f *File) Select(selector string) (Variant, *SelectorError) {
	switch {
	case selector == "" && f.blocks == nil:
		return Variant{Node: Node{under: f.root}, file: f}, nil
	case selector == "":
		return Variant{file: f}, nil
	case f.blocks == nil:
		return Variant{}, &SelectorError{english.Quote(path.Base(f.Name)) + ` has no top-level "base", so it takes no selector`, "remove " + english.Quote(":"+selector)}
	}
	name, index, indexed := strings.Cut(selector, "[")
	b, ok := f.blocks[name]
	digits, closed := strings.CutSuffix(index, "]")
	column, err := strconv.ParseUint(digits, 10, 31)
	message := english.Quote(path.Base(f.Name)) + " has no variant " + english.Quote(selector)
	switch {
	case !ok:
		return Variant{}, &SelectorError{message, spell.Closest(name, f.names)}
	case !b.zipped && indexed:
		return Variant{}, &SelectorError{message, "only a zip_override block takes an index; write " + english.Quote(name)}
	case b.zipped && b.columns == 0:
		return Variant{}, &SelectorError{message, "that block has no list to take an element of; add one, or make it an override_ block"}
	case b.zipped && (!closed || err != nil || int(column) >= b.columns):
		return Variant{}, &SelectorError{message, fmt.Sprintf("use %s[0] to %[1]s[%d]", name, b.columns-1)}
	}
	return f.variant(b, int(column)), nil
}

func (f *File) variant(b block, column int) Variant {
	return Variant{Node{f.root.Lookup(base), b.over, b.zipped, column}, f, b.zipped}
}

// schema returns the variant's own, or else its bundle's.
func (v Variant) schema() Node {
	if own := v.Get("schema"); own.IsSet() {
		return own
	}
	return Node{under: v.file.root}.Get("schema")
}

// differs reports whether a point that ran with old would now run otherwise.
func (v Variant) differs(old Variant) bool {
	switch {
	case v.file.SameText(old.file):
		return false
	case v.schema().digest() != old.schema().digest():
		return true
	case v.IsSet() || old.IsSet():
		return v.digest() != old.digest()
	}
	// A bundle may gain variants, for new points. It must keep those that it had.
	for name, was := range old.file.blocks {
		now, kept := v.file.blocks[name], map[[sha256.Size]byte]bool{}
		for column := range now.columns {
			kept[v.file.variant(now, column).digest()] = true
		}
		for column := range was.columns {
			if !kept[old.file.variant(was, column).digest()] {
				return true
			}
		}
	}
	return false
}

// SameText reports whether both files were read, and have the same bytes.
func (f *File) SameText(other *File) bool {
	return f.ReadErr == nil && other.ReadErr == nil && bytes.Equal(f.data, other.data)
}
