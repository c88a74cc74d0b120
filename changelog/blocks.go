package changelog

import (
	"slices"

	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// A block is what [Fix] and [Merge] keep together: an entry or an old comment,
// with the new comments that belong to it.
type block struct {
	part
	above, below []part

	old      int      // the index of the base's part that this one continues, or none
	likeness likeness // of an entry to that part
}

// lead returns the lines above the block's own text.
func (b *block) lead() string { return joinParts(b.above) + b.blank }

// startsBlank reports whether the block's first line is blank.
func (b *block) startsBlank() bool {
	if len(b.above) > 0 {
		return b.above[0].blank != ""
	}
	return b.blank != ""
}

// lines returns all of the block's lines.
func (b *block) lines() string { return b.lead() + b.text + joinParts(b.below) }

// allComments returns the comments above, inside and below the block's own text.
func (b *block) allComments() []yamldoc.Comment {
	return commentsOf(slices.Concat(b.above, []part{b.part}, b.below))
}

func commentsOf(parts []part) []yamldoc.Comment {
	var comments []yamldoc.Comment
	for _, p := range parts {
		comments = append(comments, p.comments()...)
	}
	return comments
}

// blocksOf groups the parts of a document that grew from base. If it has no entry
// and no old comment, there is no block, and its parts are returned as they are.
func blocksOf(d, base document) (blocks []*block, loose []part) {
	old := slices.Repeat([]int{none}, len(d.parts))
	likenesses := make([]likeness, len(d.parts))
	entries := match(base.items, d.items, loosestMatch)
	baseEntries := base.entryParts()
	for j, index := range d.entryParts() {
		likenesses[index] = entries.likeness[j]
		if i := entries.newer[j]; i != none {
			old[index] = baseEntries[i]
		}
	}
	findOldComments(d.parts, base.parts, old)

	for index, p := range d.parts {
		if p.item == nil && old[index] == none {
			loose = append(loose, p)
			continue
		}
		next := &block{part: p, above: loose, old: old[index], likeness: likenesses[index]}
		if len(blocks) > 0 {
			previous := blocks[len(blocks)-1]
			n := countBelow(loose, p, previous.old == none && next.old != none)
			previous.below = loose[:n]
			next.above = loose[n:]
		}
		blocks = append(blocks, next)
		loose = nil
	}
	if len(blocks) == 0 {
		return nil, loose
	}
	blocks[len(blocks)-1].below = loose
	return blocks, nil
}

// countBelow returns how many of the comments between two parts belong to the
// upper one: those that follow it with no blank line. Comments that touch both
// parts belong to the lower one, unless preferUpper is set.
func countBelow(comments []part, lower part, preferUpper bool) int {
	if n := slices.IndexFunc(comments, func(p part) bool { return p.blank != "" }); n >= 0 {
		return n
	}
	if lower.blank != "" || preferUpper {
		return len(comments)
	}
	return 0
}

// findOldComments takes the index in base of each old entry among parts, and adds
// that of each old comment. A comment is old if the base has the same text in the
// same place, so that a line which is often repeated is not taken for its twin.
func findOldComments(parts, base []part, old []int) {
	kept := slices.Repeat([]int{none}, len(base))
	for _, i := range old {
		if i != none {
			kept[i] = i
		}
	}
	places := commentPlaces(parts, old)
	basePlaces := commentPlaces(base, kept)

	type key struct {
		text  string
		entry int
	}
	// Comments are paired by the entry that they belong to. Those that are left are
	// paired by the next old entry, and at last by the previous one.
	byOwner := func(p place) int { return p.owner }
	byNext := func(p place) int { return p.next }
	byPrevious := func(p place) int { return p.previous }
	for _, beside := range []func(place) int{byOwner, byNext, byPrevious} {
		waiting := map[key][]int{}
		for i, p := range base {
			if p.item == nil && kept[i] == none && beside(basePlaces[i]) != none {
				k := key{text: collapseSpace(p.text), entry: beside(basePlaces[i])}
				waiting[k] = append(waiting[k], i)
			}
		}
		for j, p := range parts {
			if p.item != nil || old[j] != none {
				continue
			}
			k := key{text: collapseSpace(p.text), entry: beside(places[j])}
			if candidates := waiting[k]; len(candidates) > 0 {
				old[j] = candidates[0]
				kept[old[j]] = old[j]
				waiting[k] = candidates[1:]
			}
		}
	}
}

// A place says where a comment stands among the entries that both a document and
// its base have. Each field is the index of such an entry among the base's parts.
type place struct {
	owner          int // the entry that the comment belongs to, or none if that is new or removed
	previous, next int // the nearest on each side, or edgeOfFile
}

const edgeOfFile = -2

// commentPlaces returns the place of each part that is no entry. Shared holds the
// index in the base of each entry that both documents have, and none for the others.
func commentPlaces(parts []part, shared []int) []place {
	places := make([]place, len(parts))
	next := edgeOfFile
	for i, p := range slices.Backward(parts) {
		places[i].next = next
		if p.item != nil && shared[i] != none {
			next = shared[i]
		}
	}

	previous := edgeOfFile
	upper := none // the last entry so far, among parts
	for i, p := range parts {
		places[i].previous = previous
		if p.item == nil {
			places[i].owner = none
			if upper != none {
				places[i].owner = shared[upper]
			}
			continue
		}
		firstAbove := upper + 1
		if upper != none {
			firstAbove += countBelow(parts[upper+1:i], p, false)
		}
		for j := firstAbove; j < i; j++ {
			places[j].owner = shared[i]
		}
		upper = i
		if shared[i] != none {
			previous = shared[i]
		}
	}
	return places
}
