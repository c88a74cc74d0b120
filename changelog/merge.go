package changelog

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// ErrConflict is returned by [Merge] with a result that holds conflict markers.
var ErrConflict = errors.New("changelog: the two sides conflict")

// Merge merges two changelogs that grew from base, entry by entry.
//
// Old entries and comments keep their bytes, unless one side changed or removed
// them, and then that is carried over. The new entries of both sides are kept whole
// and with their comments, ours before theirs where they meet. One that both sides
// added is kept once.
//
// If the sides changed or commented on one entry in different ways, or cannot be
// cut into entries, the result shows both between conflict markers as git writes
// them, and the error is [ErrConflict].
func Merge(base, ours, theirs []byte) ([]byte, error) { return Merger{}.Merge(base, ours, theirs) }

// A Merger is [Merge] with options.
type Merger struct {
	// Landed are changelogs whose order stands, such as the default branch's.
	// Where new entries of the two sides meet, those that the first of these
	// holds come first, then those of the next, and only then ours before theirs.
	Landed [][]byte

	// MarkerSize is the length of conflict markers, if it is not git's usual 7.
	MarkerSize int
}

// Merge is like the function [Merge], and applies the Merger's options.
func (opts Merger) Merge(base, ours, theirs []byte) ([]byte, error) {
	switch {
	case bytes.Equal(base, theirs) || bytes.Equal(ours, theirs):
		return bytes.Clone(ours), nil
	case bytes.Equal(base, ours):
		return bytes.Clone(theirs), nil
	}
	m := &merger{writer: newWriter(ours, opts.MarkerSize), base: cut(base)}
	m.ours = newSide(ours, m.base)
	m.theirs = newSide(theirs, m.base)
	m.rankByLanded(opts.Landed)
	if !m.merge() {
		m.writer = newWriter(ours, opts.MarkerSize)
		m.writeFileConflict(ours, theirs)
	}
	if m.conflicted {
		return m.out, ErrConflict
	}
	return m.out, nil
}

// A side is one of the two changelogs that are merged.
type side struct {
	document
	header string // the new lines at the top that belong to the file, not to an entry
	blocks []*block
	kept   []*block // for each part of the base, what became of it, or nil if it was removed
}

func newSide(data []byte, base document) *side {
	s := &side{document: cut(data), kept: make([]*block, len(base.parts))}
	if !s.isCut || !base.isCut {
		return s
	}
	var loose []part
	s.blocks, loose = blocksOf(s.document, base)
	s.header = joinParts(loose)
	for _, b := range s.blocks {
		if b.old != none {
			s.kept[b.old] = b
		}
	}
	return s
}

// topLines returns the new comments and markers that the side starts with.
func (s *side) topLines() []part {
	if len(s.blocks) == 0 {
		return nil
	}
	return s.blocks[0].above
}

// takeHeader moves the header out of the first block. It reaches to the last blank
// line or document marker above that block's text, or takes all its lines if whole is set.
func (s *side) takeHeader(whole bool) {
	lines := s.topLines()
	if len(lines) == 0 {
		return
	}
	first := s.blocks[0]
	blankAfter := func(i int) *string {
		if i+1 < len(lines) {
			return &lines[i+1].blank
		}
		return &first.blank
	}
	for i, line := range slices.Backward(lines) {
		isComment := strings.HasPrefix(strings.TrimSpace(line.text), "#")
		if blank := blankAfter(i); whole || !isComment || *blank != "" {
			s.header = joinParts(lines[:i+1]) + *blank
			*blank = ""
			first.above = lines[i+1:]
			return
		}
	}
}

// newEntries returns the blocks of the entries that the side added.
func (s *side) newEntries() (blocks []*block, items []*yamldoc.Item) {
	for _, b := range s.blocks {
		if b.old == none {
			blocks = append(blocks, b)
			items = append(items, b.item)
		}
	}
	return blocks, items
}

type merger struct {
	writer
	base         document
	ours, theirs *side

	rank    map[*yamldoc.Item]int // of new entries; where they meet, the lowest comes first
	twins   map[*block]*block     // their copy of each entry that both sides added, by ours
	waiting []newEntry            // met since the last old part, and not yet written

	entries      int  // how many have been written
	afterComment bool // the last line written is a new comment on the entry above it
}

type newEntry struct {
	*block
	side *side
}

// rankByLanded ranks the entries that a landed changelog holds below zero, where the others are.
func (m *merger) rankByLanded(landed [][]byte) {
	m.rank = map[*yamldoc.Item]int{}
	for n, data := range slices.Backward(landed) {
		landedItems := yamldoc.Open("", data).Items()
		for _, s := range []*side{m.ours, m.theirs} {
			for j, i := range match(landedItems, s.items, sameValue).newer {
				if i != none {
					m.rank[s.items[j]] = n - len(landed)
				}
			}
		}
	}
}

// merge follows our order, and reports whether the result is usable.
func (m *merger) merge() bool {
	if !m.base.isCut || !m.ours.isCut || !m.theirs.isCut || m.theirs.reorders() {
		return false
	}
	m.writeHeader()

	theirAdditions := m.theirAdditions()
	passed := 0 // the parts of the base whose place has been reached
	catchUp := func(upTo int) {
		for ; passed <= upTo; passed++ {
			for _, b := range theirAdditions[passed] {
				m.waiting = append(m.waiting, newEntry{block: b, side: m.theirs})
			}
			if passed < len(m.base.parts) && m.ours.kept[passed] == nil {
				m.writeOld(passed)
			}
		}
	}
	for _, b := range m.ours.blocks {
		if b.old == none {
			m.waiting = append(m.waiting, newEntry{block: b, side: m.ours})
			continue
		}
		catchUp(b.old)
		m.writeOld(b.old)
	}
	catchUp(len(m.base.parts))
	m.writeWaiting()
	m.writeBetween(m.base.trailer, m.ours.trailer, m.theirs.trailer)

	// Sides that indent differently would fuse their entries.
	result := yamldoc.Open("", m.out)
	return m.conflicted || len(result.Items()) == m.entries && len(result.Errors()) == 0
}

// reorders reports whether the side has the base's parts in another order.
func (s *side) reorders() bool {
	var order []int
	for _, b := range s.blocks {
		if b.old != none {
			order = append(order, b.old)
		}
	}
	return !slices.IsSorted(order)
}

// writeHeader writes the new lines at the top of the file. Comments that touch
// the first entry are that entry's, unless both sides start with them or they
// replace the comment that the base starts with.
func (m *merger) writeHeader() {
	isShared := sameLines(joinParts(m.ours.topLines()), joinParts(m.theirs.topLines()))
	baseHasHeader := len(m.base.parts) > 0 && m.base.parts[0].item == nil
	for _, s := range []*side{m.ours, m.theirs} {
		s.takeHeader(isShared || baseHasHeader && s.kept[0] == nil)
	}
	m.writeBetween("", m.ours.header, m.theirs.header)
}

// theirAdditions returns the new entries that only their side has, by the index of
// the base's part that they come before. It records the others as twins.
func (m *merger) theirAdditions() map[int][]*block {
	ourBlocks, ourItems := m.ours.newEntries()
	theirBlocks, theirItems := m.theirs.newEntries()
	m.twins = map[*block]*block{}
	hasTwin := map[*block]bool{}
	for j, i := range match(ourItems, theirItems, sameValue).newer {
		if i != none {
			m.twins[ourBlocks[i]] = theirBlocks[j]
			hasTwin[theirBlocks[j]] = true
		}
	}

	additions := map[int][]*block{}
	next := 0
	for _, b := range m.theirs.blocks {
		switch {
		case b.old != none:
			next = b.old + 1
		case !hasTwin[b]:
			additions[next] = append(additions[next], b)
		}
	}
	return additions
}

// writeWaiting writes the new entries that meet at one place.
func (m *merger) writeWaiting() {
	slices.SortStableFunc(m.waiting, func(a, b newEntry) int { return cmp.Compare(m.rank[a.item], m.rank[b.item]) })
	for _, entry := range m.waiting {
		m.writeNew(entry)
	}
	m.waiting = nil
}

func (m *merger) writeNew(entry newEntry) {
	// Of two copies, keep the one that has all the comments of the other.
	if twin := m.twins[entry.block]; twin != nil && len(missingComments(twin.allComments(), entry.allComments())) > 0 {
		if len(missingComments(entry.allComments(), twin.allComments())) > 0 {
			m.writeConflict(entry.lines(), twin.lines())
			return
		}
		entry = newEntry{block: twin, side: m.theirs}
	}

	lines := entry.lines()
	if entry.side == m.theirs {
		lines = m.adopt(lines)
	}
	// An entry that stood first has no blank line to part it from one above it.
	noLongerFirst := entry.item == entry.side.items[0] && m.entries > 0
	if !entry.startsBlank() && (noLongerFirst || m.afterComment) {
		m.write(m.newline)
	}
	m.write(lines)
	m.entries++
	m.afterComment = len(entry.below) > 0
}

// writeOld writes what the two sides made of a part of the base.
func (m *merger) writeOld(index int) {
	m.writeWaiting()
	base := m.base.parts[index]
	removed := &block{}
	ours := cmp.Or(m.ours.kept[index], removed)
	theirs := cmp.Or(m.theirs.kept[index], removed)

	hasNewComments := len(ours.above)+len(ours.below)+len(theirs.above)+len(theirs.below) > 0
	if hasNewComments && (ours == removed || theirs == removed) {
		m.writeConflict(ours.lines(), theirs.lines())
		return
	}

	// One side may have added a blank line above the part, and the other a comment.
	if base.blank == "" && len(ours.above)+len(theirs.above) > 0 {
		switch {
		case len(ours.above) == 0 && !theirs.startsBlank():
			m.write(ours.blank)
		case len(theirs.above) == 0 && !ours.startsBlank():
			m.write(m.adopt(theirs.blank))
		}
	}
	m.writeBetween(base.blank, ours.lead(), theirs.lead())
	text, ok := m.pick(base.text, ours.text, theirs.text)
	if !ok {
		text, ok = m.combine(base, ours, theirs)
	}
	if !ok {
		m.writeConflict(ours.text, theirs.text)
	} else if text != "" {
		m.write(text)
		m.afterComment = false
		if base.item != nil {
			m.entries++
		}
	}
	if len(ours.below)+len(theirs.below) > 0 {
		m.writeBetween("", joinParts(ours.below), joinParts(theirs.below))
		m.afterComment = true
	}
}

// combine merges a part that both sides changed, if one side only respaced a
// comment, or if one side reformatted an entry and the other only corrected its link.
func (m *merger) combine(base part, ours, theirs *block) (string, bool) {
	if base.item == nil {
		if theirs.text == "" {
			return "", true
		}
		return ours.text, true
	}
	if ours.item == nil || theirs.item == nil {
		return "", false
	}
	var reformatted string
	var corrected *block
	switch {
	case ours.likeness == sameValue && theirs.likeness == relinked:
		reformatted = ours.text
		corrected = theirs
	case ours.likeness == relinked && theirs.likeness == sameValue:
		reformatted = m.adopt(theirs.text)
		corrected = ours
	default:
		return "", false
	}
	from := linkOf(base.item).URL
	to := linkOf(corrected.item).URL
	onlyTheLinkChanged := sameLines(strings.Replace(base.text, from, to, 1), corrected.text)
	if !onlyTheLinkChanged || strings.Count(reformatted, from) != 1 {
		return "", false
	}
	return strings.Replace(reformatted, from, to, 1), true
}
