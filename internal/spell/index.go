package spell

import (
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/internal/list"
)

// An Index is [Nearest] for many words among many names. It is not safe for
// concurrent use.
type Index struct {
	names              []string
	known              map[string]bool
	scans              int
	forwards, reversed []entry // sorted, once scans are used up
}

type entry struct {
	text  string
	index int
}

// NewIndex returns an index of names, which must not change afterwards.
func NewIndex(names []string) *Index { return &Index{names: names, known: list.Set(names)} }

// Names returns the names, in the order given.
func (x *Index) Names() []string { return x.names }

// Has reports whether word is a name.
func (x *Index) Has(word string) bool { return x.known[word] }

// Nearest compares the first few words with every name. To stay linear, it then
// compares only the names that start or end most like the word.
func (x *Index) Nearest(word string) (name string, typo bool) {
	const fullScans, reach = 16, 12
	if x.known[word] {
		return word, true
	}
	if x.scans++; x.scans <= fullScans || len(x.names) <= 4*reach {
		return Nearest(word, x.names)
	}
	if x.forwards == nil {
		x.forwards, x.reversed = x.sorted(fold), x.sorted(reverse)
	}
	var near []int
	gather := func(entries []entry, text string) {
		at, _ := slices.BinarySearchFunc(entries, text, func(e entry, text string) int { return strings.Compare(e.text, text) })
		for _, e := range entries[max(0, at-reach):min(len(entries), at+reach)] {
			near = append(near, e.index)
		}
	}
	gather(x.forwards, fold(word))
	gather(x.reversed, reverse(word))
	slices.Sort(near)
	return Nearest(word, list.Map(slices.Compact(near), func(i int) string { return x.names[i] }))
}

func (x *Index) sorted(spelling func(string) string) []entry {
	entries := make([]entry, len(x.names))
	for i, name := range x.names {
		entries[i] = entry{spelling(name), i}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return strings.Compare(a.text, b.text) })
	return entries
}

func reverse(s string) string {
	b := []byte(fold(s))
	slices.Reverse(b)
	return string(b)
}
