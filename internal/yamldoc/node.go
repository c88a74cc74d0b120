package yamldoc

import (
	"fmt"
	"slices"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/problem"
)

type kind uint8

const (
	scalar kind = iota
	list
	mapping
	broken // could not be parsed
)

type node struct {
	kind         kind
	plain        bool // unquoted, so it may be null, a number or a bool
	bad          bool // an error about it has been reported
	partial      bool // a mapping that may have lost keys to a reported error
	line, column int
	size         int // with aliases expanded; see limit.AliasSize
	text         string
	children     []*node // items, or keys and values in turn
}

func (n *node) isNull() bool {
	if n.kind != scalar || !n.plain {
		return false
	}
	switch n.text {
	case "", "~", "null", "Null", "NULL":
		return true
	}
	return false
}

func (n *node) isMergeKey() bool { return n.plain && n.text == "<<" }

// hasPlainKeys is the quick way through for a small mapping with nothing to resolve.
func (n *node) hasPlainKeys() bool {
	const small = 16
	for i := 0; i < len(n.children); i += 2 {
		key := n.children[i]
		if i >= 2*small || key.kind != scalar || key.isMergeKey() {
			return false
		}
		for j := 0; j < i; j += 2 {
			if n.children[j].text == key.text {
				return false
			}
		}
	}
	return true
}

// resolveKeys refuses repeated keys and applies a "<<" key. Below the top, a
// run of repeats is one mistake: two mappings have run together.
func (f *File) resolveKeys(n *node, top bool) (errs diag.List) {
	if n.hasPlainKeys() {
		return nil
	}
	own := make([]*node, 0, len(n.children))
	var merge *node
	first := map[string]*node{}
	repeats := 0
	for pair := range slices.Chunk(n.children, 2) {
		key, value := pair[0], pair[1]
		pos, earlier := f.pos(key.line, key.column), first[key.text]
		if repeats++; earlier == nil || key.kind != scalar {
			repeats = 0
		}
		switch {
		case key.kind != scalar:
			errs = append(errs, problem.New(pos, diag.Syntax, "a key must be text", quoteIt))
		case repeats > 1 && !top:
			errs[len(errs)-1].Hint = fmt.Sprintf("%d keys in a row are repeated; the line that starts a new config or entry may be missing above", repeats)
		case earlier != nil:
			message := fmt.Sprintf("%s is already defined at %s", problem.Quote(key.text), f.pos(earlier.line, earlier.column))
			errs = append(errs, problem.New(pos, diag.DuplicateKey, message, "remove or rename one of the two"))
		case key.isMergeKey():
			first[key.text], merge = key, value
		default:
			first[key.text] = key
			own = append(own, key, value)
		}
	}
	n.children = own
	if merge != nil {
		errs = append(errs, f.merge(n, merge)...)
	}
	return errs
}

// merge gives n the keys that it lacks from the mapping, or list of mappings,
// in from. Earlier mappings win, and keys come in PyYAML's order.
func (f *File) merge(n, from *node) (errs diag.List) {
	sources := []*node{from}
	if from.kind == list {
		sources = slices.Clone(from.children)
		slices.Reverse(sources)
	}
	var merged []*node
	index := map[string]int{}
	for _, source := range append(sources, n) {
		if source.kind != mapping {
			n.partial = true
			if !source.bad {
				errs = append(errs, problem.New(f.pos(source.line, source.column), diag.Syntax, `"<<" can merge only mappings`, "give it an alias of a mapping, or a list of them"))
			}
			continue
		}
		for pair := range slices.Chunk(source.children, 2) {
			if i, ok := index[pair[0].text]; ok {
				copy(merged[i:], pair)
			} else {
				index[pair[0].text] = len(merged)
				merged = append(merged, pair...)
			}
		}
	}
	n.children = merged
	return errs
}
