package changelog

import (
	"strings"

	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// settle returns the head with the two sides of its conflict markers merged entry
// by entry. If that cannot be done, the markers stay, and are an error.
func (v Versions) settle() []byte {
	sides, ok := sidesOf(v.Head)
	if !ok || v.Ancestor == nil { // an entry that one side removed would pass for the other's new one
		return v.Head
	}
	merged, err := Merger{Landed: [][]byte{v.Base}}.Merge(v.Ancestor, sides[0], sides[1])
	if err != nil {
		return v.Head
	}
	return merged
}

// sidesOf returns the two texts that a file with conflict markers stands for.
func sidesOf(data []byte) (sides [2][]byte, ok bool) {
	const both, ours, ancestor, theirs = 0, 1, 2, 3
	in := both
	for _, line := range yamldoc.RawLines(data) {
		switch marker := func(c string) bool { return strings.HasPrefix(line, strings.Repeat(c, defaultMarkerSize)) }; {
		case in == both && marker("<"):
			in, ok = ours, true
		case in == ours && marker("|"):
			in = ancestor
		case (in == ours || in == ancestor) && marker("="):
			in = theirs
		case in == theirs && marker(">"):
			in = both
		default:
			if in == both || in == ours {
				sides[0] = append(sides[0], line...)
			}
			if in == both || in == theirs {
				sides[1] = append(sides[1], line...)
			}
		}
	}
	return sides, ok && in == both
}
