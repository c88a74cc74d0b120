package changelog

import (
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// A Conflict is a changelog that git could not merge. Git keeps its three versions
// in the index, as the stages 1, 2 and 3.
type Conflict struct {
	Ancestor, Ours, Theirs []byte

	// Marked is the text with conflict markers that git wrote, or nil if that is
	// not known. It shows whether the file has been edited since.
	Marked []byte
}

// resolveConflict returns the head with its conflict merged entry by entry. If that
// cannot be done, or would lose an edit that was made since, the markers stay.
//
// The markers alone do not give the two sides back. Git merges lines, so it may have
// put a line of one side's entry outside the markers, where it reads as part of both.
func (v Versions) resolveConflict() []byte {
	if v.Conflict == nil {
		return v.Head
	}
	_, _, hasMarkers := conflictSides(v.Head)
	if !hasMarkers {
		return v.Head
	}
	merger := Merger{Landed: [][]byte{v.fork()}}
	merged, err := merger.Merge(v.Conflict.Ancestor, v.Conflict.Ours, v.Conflict.Theirs)
	if err != nil {
		return v.Head
	}
	if yamldoc.Normalize(v.Head) == yamldoc.Normalize(v.Conflict.Marked) {
		return merged
	}

	// The file may have been edited since, and git's versions lack those edits.
	edited, ok := merger.mergeMarked(v.Conflict.Ancestor, v.Head)
	if !ok {
		return v.Head
	}
	if sameButForEmptyLines(edited, merged) {
		return edited
	}

	// The difference is the user's own only if the same markers gave the right result
	// before the edits. Git labels them anew if it marks the file again, maybe elsewhere.
	if !slices.Equal(openingMarkers(v.Head), openingMarkers(v.Conflict.Marked)) {
		return v.Head
	}
	unedited, ok := merger.mergeMarked(v.Conflict.Ancestor, v.Conflict.Marked)
	if !ok || !sameButForEmptyLines(unedited, merged) {
		return v.Head
	}
	return edited
}

// isMarker reports whether a line is the conflict marker that is made of that sign.
func isMarker(line, sign string) bool {
	return strings.HasPrefix(line, strings.Repeat(sign, defaultMarkerSize))
}

// openingMarkers returns the lines that start a conflict, with their labels.
func openingMarkers(data []byte) []string {
	lines := strings.Split(yamldoc.Normalize(data), "\n")
	return slices.DeleteFunc(lines, func(line string) bool { return !isMarker(line, "<") })
}

// mergeMarked merges the two sides of a text with conflict markers, if it can.
func (opts Merger) mergeMarked(ancestor, marked []byte) ([]byte, bool) {
	ours, theirs, ok := conflictSides(marked)
	if !ok {
		return nil, false
	}
	merged, err := opts.Merge(ancestor, ours, theirs)
	if err != nil {
		return nil, false
	}
	return merged, true
}

// sameButForEmptyLines compares two texts, whatever their line ends.
func sameButForEmptyLines(a, b []byte) bool {
	lines := func(data []byte) []string {
		return strings.FieldsFunc(yamldoc.Normalize(data), func(r rune) bool { return r == '\n' })
	}
	return slices.Equal(lines(a), lines(b))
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
		switch {
		case section == inBoth && isMarker(line, "<"):
			section = inOurs
			ok = true
		case section == inOurs && isMarker(line, "|"):
			section = inAncestor
		case (section == inOurs || section == inAncestor) && isMarker(line, "="):
			section = inTheirs
		case section == inTheirs && isMarker(line, ">"):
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
