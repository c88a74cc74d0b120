// Package spell finds the name that a misspelt word was meant to be.
package spell

import (
	"math"
	"strings"

	"github.com/sweepplan/sweepplan/internal/english"
)

// Nearest returns the first name with the fewest edits from word, and whether
// it is near enough to be a typo. Case and "_" for "-" cost nothing.
func Nearest(word string, names []string) (name string, typo bool) {
	word = fold(word)
	fewest := math.MaxInt
	for _, candidate := range names {
		if edits := distance(word, fold(candidate)); edits < fewest {
			name = candidate
			fewest = edits
		}
	}
	return name, fewest <= max(1, len(word)/3)
}

// Hint returns the remedy for a word that is not among names. It lists the names
// if they are few and the word is no typo, and otherwise gives the nearest.
func Hint(word string, names []string) string {
	const maxListed = 16
	if len(names) == 0 {
		return "remove it"
	}
	name, typo := Nearest(word, names)
	if !typo && len(names) <= maxListed {
		return "use one of: " + strings.Join(names, ", ")
	}
	return Suggest(name, typo)
}

// Suggest words a result of [Nearest] as a remedy.
func Suggest(name string, typo bool) string {
	if typo {
		return "did you mean " + english.Quote(name) + "?"
	}
	return "the nearest is " + english.Quote(name)
}

// fold removes the differences that cost nothing.
func fold(s string) string {
	const longest = 100 // keeps the quadratic distance cheap on any input
	return strings.ReplaceAll(strings.ToLower(s[:min(len(s), longest)]), "_", "-")
}

// distance counts insertions, deletions, replacements and swaps of neighbours.
func distance(a, b string) int {
	// Cell j of the row for i is the distance between a[:i] and b[:j]. Only the last three rows are kept.
	width := len(b) + 1
	cells := make([]int, 3*width)
	rowFor := func(i int) []int { return cells[i%3*width:][:width] }
	row := rowFor(0)
	for j := range row {
		row[j] = j
	}
	for i := 1; i <= len(a); i++ {
		old := row
		row = rowFor(i)
		row[0] = i
		for j := 1; j <= len(b); j++ {
			replace := old[j-1]
			if a[i-1] != b[j-1] {
				replace++
			}
			row[j] = min(replace, old[j]+1, row[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], rowFor(i - 2)[j-2]+1)
			}
		}
	}
	return row[len(b)]
}
