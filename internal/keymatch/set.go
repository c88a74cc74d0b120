package keymatch

import (
	"index/suffixarray"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/internal/list"
	"github.com/sweepplan/sweepplan/internal/spell"
)

// A Set is the keys that patterns are matched against. It is cheap to make, and
// builds an index once it has had many patterns. It is not safe for concurrent use.
type Set struct {
	keys  []string
	has   func(key string) bool
	scans int

	spelling *spell.Index
	pieces   *suffixarray.Index // of the keys, each between two separators
	starts   []int              // of each key's first separator there
}

const separator = "\x00"

// NewSet returns the set of keys, which has recognises.
func NewSet(keys []string, has func(key string) bool) *Set { return &Set{keys: keys, has: has} }

// Star returns the keys that match a pattern in which only * is special.
func (s *Set) Star(pattern string) []string {
	switch {
	case strings.Contains(pattern, "*"):
		return filter(s.candidates(pattern), compile(pattern, false))
	case s.has(pattern):
		return []string{pattern}
	}
	return nil
}

// Resolve returns the keys that the patterns stand for, in order and each once.
// Text with * or ? that is not itself a key is matched as Python's fnmatch does.
func (s *Set) Resolve(patterns []string) (resolved []string, errs diag.List) {
	for _, pattern := range patterns {
		var matches []string
		if s.has(pattern) {
			matches = []string{pattern}
		} else if strings.ContainsAny(pattern, "*?") && strings.ContainsAny(pattern, "?[") {
			matches = filter(s.keys, compile(pattern, true))
		} else {
			matches = s.Star(pattern)
		}
		if len(matches) == 0 {
			errs = append(errs, s.Unknown(diag.Pos{}, pattern))
		}
		resolved = append(resolved, matches...)
	}
	return inorder.Distinct(resolved), errs
}

// candidates returns, in order, the keys that hold the rarest of the pattern's
// pieces between stars.
func (s *Set) candidates(pattern string) []string {
	const fullScans = 8
	if s.scans++; s.scans <= fullScans {
		return s.keys
	}
	if s.pieces == nil {
		var text []byte
		for _, key := range s.keys {
			s.starts, text = append(s.starts, len(text)), append(text, separator+key+separator...)
		}
		s.pieces = suffixarray.New(text)
	}
	pieces := strings.FieldsFunc(separator+pattern+separator, func(r rune) bool { return r == '*' })
	for most := 8; most < len(s.keys); most *= 4 {
		for _, piece := range pieces {
			if offsets := s.pieces.Lookup([]byte(piece), most); len(offsets) < most {
				return s.keysAt(offsets)
			}
		}
	}
	return s.keys
}

func (s *Set) keysAt(offsets []int) []string {
	indexes := list.Map(offsets, func(offset int) int {
		next, _ := slices.BinarySearch(s.starts, offset+1)
		return next - 1
	})
	slices.Sort(indexes)
	return list.Map(slices.Compact(indexes), func(i int) string { return s.keys[i] })
}

func filter(keys []string, atoms []atom) (matches []string) {
	var runes []rune
	for _, key := range keys {
		runes = runes[:0]
		for _, r := range key {
			runes = append(runes, r)
		}
		if match(atoms, runes) {
			matches = append(matches, key)
		}
	}
	return matches
}

// Unknown returns the error for a pattern that matches no key.
func (s *Set) Unknown(pos diag.Pos, pattern string) diag.Diagnostic {
	message := "unknown config " + english.Quote(pattern)
	if strings.Contains(pattern, "*") {
		message = "no config matches " + english.Quote(pattern)
	}
	if s.spelling == nil {
		s.spelling = spell.NewIndex(s.keys)
	}
	hint := "add it to a master file"
	if name, typo := s.spelling.Nearest(pattern); typo {
		hint = "did you mean " + english.Quote(name) + "?"
	} else if name != "" {
		hint = "the nearest key is " + english.Quote(name)
	}
	return diag.NewError(pos, diag.UnknownConfig, message, hint)
}
