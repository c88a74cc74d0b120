package changelog

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// ErrConflict is returned by [Merge] with a result that holds conflict markers.
var ErrConflict = errors.New("changelog: the two sides conflict")

// Merge merges two changelogs that grew from base, entry by entry.
//
// Old entries keep their bytes, unless one side changed or removed them, and
// then that is carried over. The new entries of both sides are kept whole, ours
// before theirs where they meet, and one that both added is kept once.
//
// If the sides changed one entry in different ways, or cannot be cut into
// entries, the result shows both between conflict markers as git writes them,
// and the error is [ErrConflict].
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

const defaultMarkerSize = 7

// Merge is the function [Merge], under the options.
func (opts Merger) Merge(base, ours, theirs []byte) ([]byte, error) {
	switch {
	case bytes.Equal(base, theirs) || bytes.Equal(ours, theirs):
		return bytes.Clone(ours), nil
	case bytes.Equal(base, ours):
		return bytes.Clone(theirs), nil
	}
	b, o, t := cut(base), cut(ours), cut(theirs)
	m := &merger{writer: newWriter(ours, opts.MarkerSize), base: b, ours: o, theirs: t, rank: map[*yamldoc.Item]int{}}
	for n, data := range slices.Backward(opts.Landed) {
		landed := cut(data).items
		for _, side := range []document{o, t} {
			for j, i := range match(landed, side.items, sameValue).newer {
				if i >= 0 {
					m.rank[side.items[j]] = n - len(opts.Landed)
				}
			}
		}
	}
	if !b.whole || !o.whole || !t.whole || !m.merge() {
		m.writer = newWriter(ours, opts.MarkerSize)
		m.conflictInFile(ours, theirs)
	}
	if m.conflicted {
		return m.out, ErrConflict
	}
	return m.out, nil
}

type merger struct {
	writer
	base, ours, theirs document
	toOurs, toTheirs   matching
	entries            int                   // written
	rank               map[*yamldoc.Item]int // of new entries; the lowest comes first
	waiting            []newEntry            // for their order to be settled
}

type newEntry struct {
	side  *document
	index int
}

// merge follows our order, and reports whether the result can stand.
func (m *merger) merge() bool {
	m.toOurs = match(m.base.items, m.ours.items, unmatched-1)
	m.toTheirs = match(m.base.items, m.theirs.items, unmatched-1)
	kept := slices.DeleteFunc(slices.Clone(m.toTheirs.newer), func(i int) bool { return i < 0 })
	if !slices.IsSorted(kept) {
		return false // their new order would be lost
	}
	pending := m.theirAdditions()

	m.filler(m.base.preamble, m.ours.preamble, m.theirs.preamble)
	passed := 0
	catchUp := func(upTo int) { // writes what only they have before that base entry
		for ; passed <= upTo; passed++ {
			for _, j := range pending[passed] {
				m.waiting = append(m.waiting, newEntry{&m.theirs, j})
			}
			if passed < len(m.base.items) && m.toOurs.older[passed] < 0 {
				m.old(passed)
			}
		}
	}
	for j, i := range m.toOurs.newer {
		if i < 0 {
			m.waiting = append(m.waiting, newEntry{&m.ours, j})
			continue
		}
		catchUp(i)
		m.old(i)
	}
	catchUp(len(m.base.items))
	m.flush()
	m.filler(m.base.trailer, m.ours.trailer, m.theirs.trailer)

	// Sides that indent differently would fuse their entries.
	result := yamldoc.Open("", m.out)
	return m.conflicted || len(result.Items()) == m.entries && len(result.Errors()) == 0
}

// theirAdditions returns the new entries that only they have, by the index of
// the base entry that they come before.
func (m *merger) theirAdditions() map[int][]int {
	twins := match(unpaired(m.ours.items, m.toOurs.newer), unpaired(m.theirs.items, m.toTheirs.newer), sameValue).newer
	pending, before := map[int][]int{}, 0
	for j, i := range m.toTheirs.newer {
		if i >= 0 {
			before = i + 1
			continue
		}
		if twins[0] < 0 {
			pending[before] = append(pending[before], j)
		}
		twins = twins[1:]
	}
	return pending
}

func (m *merger) flush() {
	slices.SortStableFunc(m.waiting, func(a, b newEntry) int { return m.rank[a.side.items[a.index]] - m.rank[b.side.items[b.index]] })
	for _, e := range m.waiting {
		m.added(e.side, e.index)
	}
	m.waiting = nil
}

func (m *merger) added(d *document, j int) {
	lead := d.leads[j]
	if j == 0 && m.entries > 0 {
		lead = m.newline // it stood first, and no longer does
	}
	if d == &m.theirs {
		m.write(m.adopt(lead + d.bodies[j]))
	} else {
		m.write(lead + d.bodies[j])
	}
	m.entries++
}

// old writes what the two sides made of base entry i.
func (m *merger) old(i int) {
	m.flush()
	side := func(d *document, j int) (lead, body string) {
		if j < 0 {
			return "", ""
		}
		return d.leads[j], d.bodies[j]
	}
	o, t := m.toOurs.older[i], m.toTheirs.older[i]
	ourLead, ourBody := side(&m.ours, o)
	theirLead, theirBody := side(&m.theirs, t)
	m.filler(m.base.leads[i], ourLead, theirLead)

	body, ok := m.pick(m.base.bodies[i], ourBody, theirBody)
	if !ok && o >= 0 && t >= 0 {
		body, ok = m.carryLink(i, o, t)
	}
	if !ok {
		m.conflict(ourBody, theirBody)
	} else if body != "" {
		m.write(body)
		m.entries++
	}
}

// carryLink settles an entry that one side reformatted and the other relinked.
func (m *merger) carryLink(i, o, t int) (string, bool) {
	reformatted, fixed := m.ours.bodies[o], m.adopt(m.theirs.bodies[t])
	fixedItem := m.theirs.items[t]
	switch ours, theirs := m.toOurs.likeness[o], m.toTheirs.likeness[t]; {
	case ours == relinked && theirs == sameValue:
		reformatted, fixed, fixedItem = fixed, reformatted, m.ours.items[o]
	case ours != sameValue || theirs != relinked:
		return "", false
	}
	from, to := decode(m.base.items[i]).PRLink, decode(fixedItem).PRLink
	onlyLink := same(strings.Replace(m.base.bodies[i], from, to, 1), fixed)
	return strings.Replace(reformatted, from, to, 1), onlyLink && from != "" && strings.Count(reformatted, from) == 1
}
