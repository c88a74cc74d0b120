package recipe

import (
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/spell"
)

// Split cuts a reference, FILE[:SELECTOR], in two.
func Split(ref string) (file, selector string) {
	file, selector, _ = strings.Cut(ref, ":")
	return file, selector
}

// IsPattern reports whether a selector has wildcards, and so may match several blocks.
func IsPattern(selector string) bool { return strings.ContainsAny(selector, "*?") }

// A Variant is what a selector takes from a file.
type Variant struct {
	// Node is absent where the launcher picks a variant for each point: in a bundle
	// with no selector, or among the matches of a pattern.
	Node

	file    *File
	block   string   // the name of the one block that was selected, if any
	choices []string // otherwise the blocks that the launcher picks among, besides the base
}

// A SelectorError is a selector that names no variant.
type SelectorError struct {
	Message string
	Hint    string
}

// Select returns the variant that a selector names, in a file that is [File.OK].
// The empty selector takes the whole file.
func (f *File) Select(selector string) (Variant, *SelectorError) {
	switch {
	case !f.IsBundle() && selector == "":
		return Variant{Node: Node{under: f.root}, file: f}, nil
	case !f.IsBundle():
		return Variant{}, &SelectorError{
			Message: f.quotedName() + ` has no top-level "base", so it takes no selector`,
			Hint:    "remove " + english.Quote(":"+selector),
		}
	case selector == "":
		return Variant{file: f, choices: f.overrides}, nil
	case IsPattern(selector):
		return f.selectMatches(selector)
	}
	return f.selectOne(selector)
}

func (f *File) selectMatches(pattern string) (Variant, *SelectorError) {
	f.overrideMutex.Lock()
	matches := f.overrideSet.Shell(pattern)
	f.overrideMutex.Unlock()
	if len(matches) > 0 {
		return Variant{file: f, choices: matches}, nil
	}
	hint := "add such a block, or remove the selector"
	if len(f.overrides) > 0 {
		nearest := f.nearestOverride(pattern)
		hint = "the nearest is " + english.Quote(nearest)
	}
	message := f.quotedName() + " has no override_ or zip_override_ block that matches " + english.Quote(pattern)
	return Variant{}, &SelectorError{Message: message, Hint: hint}
}

func (f *File) selectOne(selector string) (Variant, *SelectorError) {
	name, rest, indexed := strings.Cut(selector, "[")
	digits, closed := strings.CutSuffix(rest, "]")
	column, err := strconv.ParseUint(digits, 10, 31)
	b, found := f.blocks[name]

	var hint string
	switch {
	case !found:
		nearest := f.nearestOverride(name)
		candidates := []string{baseName}
		if nearest != "" {
			candidates = append(candidates, nearest)
		}
		hint = spell.Suggest(spell.Nearest(name, candidates))
	case !b.zipped && indexed:
		hint = "only a zip_override block takes an index; write " + english.Quote(name)
	case b.zipped && b.variants == 0:
		hint = "that block has no list to take an element of; add one, or make it an override_ block"
	case b.zipped && (!closed || err != nil || int(column) >= b.variants):
		hint = fmt.Sprintf("use %s[0] to %s[%d]", name, name, b.variants-1)
	default:
		node := Node{under: f.base, over: b.over, zipped: b.zipped, column: int(column)}
		return Variant{Node: node, file: f, block: name}, nil
	}
	message := f.quotedName() + " has no variant " + english.Quote(selector)
	return Variant{}, &SelectorError{Message: message, Hint: hint}
}

func (f *File) nearestOverride(word string) string {
	f.overrideMutex.Lock()
	defer f.overrideMutex.Unlock()
	name, _ := f.overrideSet.Nearest(word)
	return name
}

func (f *File) quotedName() string { return english.Quote(path.Base(f.Name)) }

// schema returns the variant's own field of that name, or else its bundle's.
func (v Variant) schema() Node {
	if own := v.Get("schema"); own.IsSet() {
		return own
	}
	return Node{under: v.file.schema}
}
