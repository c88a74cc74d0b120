package changelog

import (
	"strings"

	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// resolveConflict returns the head with the two sides of its conflict markers
// merged entry by entry. If that cannot be done, the markers stay.
func (v Versions) resolveConflict() []byte {
	// Without the ancestor, an entry that one side removed would pass for a new one of the other.
	if v.Ancestor == nil {
		return v.Head
	}
	ours, theirs, ok := conflictSides(v.Head)
	if !ok {
		return v.Head
	}
	merged, err := Merger{Landed: [][]byte{v.fork()}}.Merge(v.Ancestor, ours, theirs)
	if err != nil {
		return v.Head
	}
	return merged
}

// conflictSides returns the two texts that a file with conflict markers stands
// for. It returns false if the file has no markers, or if one is missing.
func conflictSides(data []byte) (ours, theirs []byte, ok bool) {
	const (
		inBoth = iota
		inOurs
		inAncestor
		inTheirs
	)
	section := inBoth
	for _, line := range yamldoc.RawLines(data) {
		isMarker := func(sign string) bool { return strings.HasPrefix(line, strings.Repeat(sign, defaultMarkerSize)) }
		switch {
		case section == inBoth && isMarker("<"):
			section = inOurs
			ok = true
		case section == inOurs && isMarker("|"):
			section = inAncestor
		case (section == inOurs || section == inAncestor) && isMarker("="):
			section = inTheirs
		case section == inTheirs && isMarker(">"):
			section = inBoth
		case section == inBoth:
			ours = append(ours, line...)
			theirs = append(theirs, line...)
		case section == inOurs:
			ours = append(ours, line...)
		case section == inTheirs:
			theirs = append(theirs, line...)
		}
	}
	return ours, theirs, ok && section == inBoth
}
