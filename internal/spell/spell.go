// Package spell finds the name that a misspelt word was meant to be.
package spell

import (
	"strings"

	"github.com/sweepplan/sweepplan/internal/english"
)

// Nearest returns the first name with the fewest edits from word, and whether
// it is near enough to be a typo. Case and "_" for "-" cost nothing.
func Nearest(word string, names []string) (name string, typo bool) {
	word = fold(word)
	best := -1
	for _, candidate := range names {
		if d := distance(word, fold(candidate)); best < 0 || d < best {
			name, best = candidate, d
		}
	}
	return name, best >= 0 && best <= max(1, len(word)/3)
}

// Hint returns the remedy for a word that is not among names.
func Hint(word string, names []string) string {
	const mostListed = 16
	switch _, typo := Nearest(word, names); {
	case len(names) == 0:
		return "remove it"
	case !typo && len(names) <= mostListed:
		return "use one of: " + strings.Join(names, ", ")
	}
	return Closest(word, names)
}

// Closest is [Hint] that always names just one, which must exist.
func Closest(word string, names []string) string {
	name, typo := Nearest(word, names)
	if typo {
		return "did you mean " + english.Quote(name) + "?"
	}
	return "the nearest is " + english.Quote(name)
}

func fold(s string) string {
	const longest = 100 // keeps the quadratic distance cheap on any input
	return strings.ReplaceAll(strings.ToLower(s[:min(len(s), longest)]), "_", "-")
}

// distance counts insertions, deletions, replacements and swaps of neighbours.
func distance(a, b string) int {
	width := len(b) + 1
	cells := make([]int, 3*width)
	older, old, row := cells[:width], cells[width:2*width], cells[2*width:]
	for j := range row {
		row[j] = j
	}
	for i := 1; i <= len(a); i++ {
		older, old, row = old, row, older
		row[0] = i
		for j := 1; j <= len(b); j++ {
			replace := old[j-1]
			if a[i-1] != b[j-1] {
				replace++
			}
			row[j] = min(replace, old[j]+1, row[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
	}
	return row[len(b)]
}
