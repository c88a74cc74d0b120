package keymatch

import (
	"index/suffixarray"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/internal/spell"
)

// A Set is the keys that patterns are matched against. It is cheap to make, and
// builds an index once it has had many patterns. It is not safe for concurrent use.
type Set struct {
	keys     []string
	has      func(key string) bool
	patterns int // how many it has matched

	spelling *spell.Index
	index    *suffixarray.Index // of the keys, each between two separators
	starts   []int              // the offset in index of each key's first separator
}

const separator = "\x00"

// NewSet returns the set of keys. The function has reports whether its argument is one of them.
func NewSet(keys []string, has func(key string) bool) *Set {
	return &Set{keys: keys, has: has}
}

// Star returns the keys that match a pattern in which only * is special.
func (s *Set) Star(pattern string) []string {
	switch {
	case strings.Contains(pattern, "*"):
		return filter(s.candidates(pattern, "*"), starMatcher(pattern))
	case s.has(pattern):
		return []string{pattern}
	}
	return nil
}

// Shell returns the keys that match a pattern as Python's fnmatch reads it. Text
// that is itself a key, or that has neither * nor ?, stands only for itself.
func (s *Set) Shell(pattern string) []string {
	switch {
	case s.has(pattern):
		return []string{pattern}
	case !strings.ContainsAny(pattern, "*?") || !strings.ContainsAny(pattern, "?["):
		return s.Star(pattern)
	}
	// What follows a bracket may be a set, so the index is asked only about the text before it.
	known := pattern
	if before, _, found := strings.Cut(pattern, "["); found {
		known = before + "*"
	}
	return filter(s.candidates(known, "*?"), shellMatcher(pattern))
}

// Resolve returns the keys that the patterns stand for under [Set.Shell], in order
// and each once, and an error for each pattern that matches none.
func (s *Set) Resolve(patterns []string) (resolved []string, errs diag.List) {
	for _, pattern := range patterns {
		matches := s.Shell(pattern)
		if len(matches) == 0 {
			errs = append(errs, s.Unknown(diag.Pos{}, pattern))
		}
		resolved = append(resolved, matches...)
	}
	return inorder.Distinct(resolved), errs
}

// candidates returns, in order, keys among which are all that match the pattern.
// For the first few patterns that is every key. Later it is the keys that hold
// the rarest of the pattern's pieces between wildcards.
func (s *Set) candidates(pattern, wildcards string) []string {
	const patternsWithoutIndex = 8
	s.patterns++
	if s.patterns <= patternsWithoutIndex {
		return s.keys
	}
	if s.index == nil {
		s.buildIndex()
	}
	isWildcard := func(r rune) bool { return strings.ContainsRune(wildcards, r) }
	pieces := strings.FieldsFunc(separator+pattern+separator, isWildcard)
	for limit := 8; limit < len(s.keys); limit *= 4 {
		for _, piece := range pieces {
			offsets := s.index.Lookup([]byte(piece), limit)
			if len(offsets) < limit {
				return s.keysAt(offsets)
			}
		}
	}
	return s.keys
}

func (s *Set) buildIndex() {
	var text []byte
	for _, key := range s.keys {
		s.starts = append(s.starts, len(text))
		text = append(text, separator+key+separator...)
	}
	s.index = suffixarray.New(text)
}

// keysAt returns the keys that lie at these offsets of the index, in order and each once.
func (s *Set) keysAt(offsets []int) []string {
	var numbers []int
	for _, offset := range offsets {
		next, _ := slices.BinarySearch(s.starts, offset+1)
		numbers = append(numbers, next-1)
	}
	slices.Sort(numbers)
	var keys []string
	for _, number := range slices.Compact(numbers) {
		keys = append(keys, s.keys[number])
	}
	return keys
}

func filter(keys []string, matches func(key string) bool) []string {
	var kept []string
	for _, key := range keys {
		if matches(key) {
			kept = append(kept, key)
		}
	}
	return kept
}

// Nearest returns the key that is spelt most like word, as [spell.Nearest] does.
func (s *Set) Nearest(word string) (key string, typo bool) {
	if s.spelling == nil {
		s.spelling = spell.NewIndex(s.keys)
	}
	return s.spelling.Nearest(word)
}

// Unknown returns the error for a pattern that matches no config key.
func (s *Set) Unknown(pos diag.Pos, pattern string) diag.Diagnostic {
	message := "unknown config " + english.Quote(pattern)
	if strings.Contains(pattern, "*") {
		message = "no config matches " + english.Quote(pattern)
	}
	hint := "add it to a master file"
	switch key, typo := s.Nearest(pattern); {
	case typo:
		hint = "did you mean " + english.Quote(key) + "?"
	case key != "":
		hint = "the nearest key is " + english.Quote(key)
	}
	return diag.NewError(pos, diag.UnknownConfig, message, hint)
}
