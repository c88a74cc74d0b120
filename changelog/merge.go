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
func Merge(base, ours, theirs []byte) ([]byte, error) {
	switch {
	case bytes.Equal(base, theirs) || bytes.Equal(ours, theirs):
		return bytes.Clone(ours), nil
	case bytes.Equal(base, ours):
		return bytes.Clone(theirs), nil
	}
	b, o, t := cut(base), cut(ours), cut(theirs)
	m := &merger{writer: newWriter(ours), base: b, ours: o, theirs: t}
	if !b.whole || !o.whole || !t.whole || !m.merge() {
		m.writer = newWriter(ours)
		m.conflictInFile(ours, theirs)
	}
	if m.conflicted {
		return m.out, ErrConflict
	}
	return m.out, nil
}

// A document is a changelog cut into runs of whole lines, with every byte kept.
type document struct {
	items             []*yamldoc.Item
	leads, bodies     []string // for each item: the blank lines and comments above it, and its own lines
	preamble, trailer string
	whole             bool // every entry has lines of its own
}

func cut(data []byte) document {
	f := yamldoc.Open("", data)
	d := document{items: f.Items()}
	d.whole = !f.Refused() && !slices.ContainsFunc(d.items, func(item *yamldoc.Item) bool { return item.Text == "" })
	if !d.whole {
		return d
	}
	lines, done := yamldoc.RawLines(data), 0
	take := func(upTo int) string {
		text := strings.Join(lines[done:upTo], "")
		done = upTo
		return text
	}
	if len(d.items) == 0 {
		d.preamble = take(len(lines))
		return d
	}
	d.preamble = take(d.items[0].Pos.Line - 1)
	for _, item := range d.items {
		d.leads = append(d.leads, take(item.Pos.Line-1))
		d.bodies = append(d.bodies, take(item.End().Line))
	}
	d.trailer = take(len(lines))
	return d
}

type merger struct {
	writer
	base, ours, theirs document
	toOurs, toTheirs   matching
	entries            int // written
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
				m.added(&m.theirs, j)
			}
			if passed < len(m.base.items) && m.toOurs.older[passed] < 0 {
				m.old(passed)
			}
		}
	}
	for j, i := range m.toOurs.newer {
		if i < 0 {
			m.added(&m.ours, j)
			continue
		}
		catchUp(i)
		m.old(i)
	}
	catchUp(len(m.base.items))
	m.filler(m.base.trailer, m.ours.trailer, m.theirs.trailer)

	// Sides that indent differently would fuse their entries.
	result := yamldoc.Open("", m.out)
	return m.conflicted || len(result.Items()) == m.entries && len(result.Errors()) == 0
}

// theirAdditions returns the new entries that only they have, by the index of
// the base entry that they come before.
func (m *merger) theirAdditions() map[int][]int {
	additions := func(d *document, to matching) (items []*yamldoc.Item) {
		for j, item := range d.items {
			if to.newer[j] < 0 {
				items = append(items, item)
			}
		}
		return items
	}
	twins := match(additions(&m.ours, m.toOurs), additions(&m.theirs, m.toTheirs), sameValue).newer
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
