package yamldoc

import (
	"fmt"
	"slices"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
)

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

// resolveKeys settles repeated keys and applies "<<". Below the top, a run of
// repeats is one mistake: two mappings have run together.
func (f *File) resolveKeys(n *node, top bool, found *findings) {
	if n.hasPlainKeys() {
		return
	}
	own := make([]*node, 0, len(n.children))
	var merges []*node // keys and values in turn
	index := make(map[string]int, len(n.children)/2)
	run := 0 // how many keys in a row have been repeats
	for pair := range slices.Chunk(n.children, 2) {
		key := pair[0]
		value := pair[1]
		var earlier []*node
		if key.isMergeKey() {
			earlier = merges
		} else if i, ok := index[key.text]; ok && key.kind == scalar {
			earlier = own[i:]
		}
		run++
		if earlier == nil {
			run = 0
		}
		switch {
		case key.kind != scalar:
			found.add(diag.NewError(f.posOf(key), diag.Syntax, "a list or mapping cannot be a key", quoteIt))
		case key.isMergeKey() && (earlier == nil || f.foreign):
			merges = append(merges, key, value)
		case earlier == nil:
			index[key.text] = len(own)
			own = append(own, key, value)
		case f.foreign:
			if !value.equals(earlier[1]) {
				repeat := Repeat{Key: key.text, Pos: f.posOf(key), First: f.posOf(earlier[0])}
				found.repeats = append(found.repeats, repeat)
			}
			copy(earlier, pair)
		case run > 1 && !top:
			const guess = "the line that starts a new config or entry may be missing above"
			found.errs[len(found.errs)-1].Hint = fmt.Sprintf("%d keys in a row are repeated; %s", run, guess)
		default:
			message := fmt.Sprintf("%s is already defined at %s", english.Quote(key.text), f.posOf(earlier[0]))
			found.add(diag.NewError(f.posOf(key), diag.DuplicateKey, message, "remove or rename one of the two"))
		}
	}
	n.children = own
	if merges != nil {
		f.merge(n, merges, found)
	}
}

// merge gives n the keys that it lacks from the mapping, or list of mappings,
// after each "<<". In a list earlier mappings win. Keys come in PyYAML's order.
func (f *File) merge(n *node, merges []*node, found *findings) {
	var sources []*node
	for pair := range slices.Chunk(merges, 2) {
		if from := pair[1]; from.kind == list {
			sources = append(sources, from.children...)
			slices.Reverse(sources[len(sources)-len(from.children):])
		} else {
			sources = append(sources, from)
		}
	}
	var merged []*node
	index := map[string]int{}
	for _, source := range append(sources, n) {
		if source.kind != mapping {
			n.partial = true
			if !source.bad {
				const hint = "give it an alias of a mapping, or a list of them"
				found.add(diag.NewError(f.posOf(source), diag.Syntax, `"<<" can merge only mappings`, hint))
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
}
