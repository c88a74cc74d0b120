package changelog

import (
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// settle removes conflict markers, if one side has all of the base's entries and
// the other only adds to it. Otherwise it returns head, whose markers are an error.
func settle(base, head []byte) []byte {
	sides, ok := sidesOf(head)
	if !ok {
		return head
	}
	b := cut(base)
	for i, side := range sides {
		whole, other := cut(side), cut(sides[1-i])
		if !whole.whole || !other.whole || slices.Contains(match(b.items, whole.items, relinked).older, -1) {
			continue
		}
		m := match(whole.items, other.items, sameValue)
		fillers, settled := other.fillers(), side
		for j, partner := range m.newer {
			if partner < 0 {
				settled = join(settled, strings.TrimLeft(fillers[j], "\r\n")+other.bodies[j])
			}
		}
		// An entry that the other side changed in place would pass for a new one.
		edits := match(unpaired(whole.items, m.older), unpaired(other.items, m.newer), unmatched-1)
		if slices.Max(append(edits.newer, -1)) >= 0 || commentNotIn(string(settled), string(sides[1-i])) >= 0 {
			return head
		}
		return settled
	}
	return head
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
