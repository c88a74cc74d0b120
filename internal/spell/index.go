package spell

import (
	"slices"
	"strings"
)

// An Index is [Nearest] for many words among many names. It is not safe for
// concurrent use.
type Index struct {
	names    []string
	known    map[string]bool
	searches int

	// The names sorted by their start and by their end. Both are made on first use.
	byStart, byEnd []entry
}

// An entry is a name, spelt as it is sorted, and its place among the names.
type entry struct {
	spelling string
	place    int
}

const (
	fullSearches = 16 // how many words are compared with every name
	neighbours   = 12 // how many names on each side of a later word are compared with it
)

// NewIndex returns an index of names, which must not change afterwards.
func NewIndex(names []string) *Index {
	known := make(map[string]bool, len(names))
	for _, name := range names {
		known[name] = true
	}
	return &Index{names: names, known: known}
}

// Has reports whether word is a name.
func (x *Index) Has(word string) bool { return x.known[word] }

// Nearest compares the first few words with every name. To stay linear, it
// compares later words only with the names that start or end most like them.
func (x *Index) Nearest(word string) (name string, typo bool) {
	if x.known[word] {
		return word, true
	}
	x.searches++
	if x.searches <= fullSearches || len(x.names) <= 4*neighbours {
		return Nearest(word, x.names)
	}
	if x.byStart == nil {
		x.byStart = x.sorted(fold)
		x.byEnd = x.sorted(reverse)
	}
	places := slices.Concat(placesAround(x.byStart, fold(word)), placesAround(x.byEnd, reverse(word)))
	slices.Sort(places)
	var candidates []string
	for _, place := range slices.Compact(places) {
		candidates = append(candidates, x.names[place])
	}
	return Nearest(word, candidates)
}

// placesAround returns the places of the names that are sorted next to a spelling.
func placesAround(entries []entry, spelling string) []int {
	at, _ := slices.BinarySearchFunc(entries, entry{spelling: spelling}, compareEntries)
	var places []int
	for _, e := range entries[max(0, at-neighbours):min(len(entries), at+neighbours)] {
		places = append(places, e.place)
	}
	return places
}

func (x *Index) sorted(spell func(string) string) []entry {
	entries := make([]entry, len(x.names))
	for i, name := range x.names {
		entries[i] = entry{spelling: spell(name), place: i}
	}
	slices.SortStableFunc(entries, compareEntries)
	return entries
}

func compareEntries(a, b entry) int { return strings.Compare(a.spelling, b.spelling) }

func reverse(s string) string {
	b := []byte(fold(s))
	slices.Reverse(b)
	return string(b)
}
