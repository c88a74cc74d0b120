package changelog

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/yamldoc"
	"github.com/sweepplan/sweepplan/matrix"
)

// Versions is a changelog before and after a change. A changelog that does not
// exist is empty.
type Versions struct {
	Name       string // for positions
	Base, Head []byte

	// Fork is the changelog where the two sides parted. It may be nil if the base
	// has not moved since; one that did not exist yet is empty, but not nil.
	// What the base gained or lost after the fork is not part of the change.
	Fork []byte

	// Ancestor is the changelog that the two sides of an unfinished merge grew
	// from, or nil. Only [Fix] reads it, to settle conflict markers in Head.
	Ancestor []byte

	// AllowRemoved makes removing or editing an old entry a warning instead of
	// an error. An edited entry is then new.
	AllowRemoved bool

	// SkipScenarios may stand in scenario-type too; see [matrix.Schema].
	SkipScenarios []matrix.Scenario
}

// A Delta is what a change does to a changelog. Positions are in the head.
type Delta struct {
	Added    []Entry // in file order
	Relinked []Link  // of old entries in which nothing else changed

	// Warnings name the edits and removals that were allowed, and the entries
	// that are not new because the base gained them too.
	Warnings diag.List
}

// A Link is the pr-link of an entry.
type Link struct {
	Pos diag.Pos
	URL string // empty if the field is absent or not text
}

// Compare finds the entries that the head holds more often than the base,
// wherever they stand; of equal ones, the last. Entries are matched as text,
// then by value, then without their pr-link, so reformatting adds nothing.
//
// The error lists every problem in the new entries, and every old entry that
// was removed or edited. The delta that comes with an error is incomplete, and
// serves only to find further problems.
func Compare(v Versions) (Delta, error) {
	v.Fork = v.forked()
	file := yamldoc.Open(v.Name, v.Head)
	head := file.Items()
	if file.Refused() {
		return Delta{}, file.Errors().Err()
	}
	fork, err := history(v.Name, v.Fork)
	if err != nil {
		return Delta{}, err
	}
	c := comparison{fork: fork, head: head, matching: match(fork, head, unmatched-1), inBase: map[*yamldoc.Item]bool{}}
	if !bytes.Equal(v.Fork, v.Base) {
		base, err := history(v.Name, v.Base)
		if err != nil {
			return Delta{}, err
		}
		c.discount(base)
	}

	var delta Delta
	readable := true
	for j, item := range head {
		switch l := c.likeness[j]; {
		case l <= sameValue:
		case c.inBase[item]:
			delta.Warnings = append(delta.Warnings, diag.NewNote(item.Pos, diag.AlreadyInBase,
				"the base has gained this same entry, so it is not planned again", "to run it once more, give it its own link or description"))
		case l == relinked:
			delta.Relinked = append(delta.Relinked, linkOf(item))
		case l == unmatched || v.AllowRemoved || c.inBase[fork[c.newer[j]]]:
			delta.Added = append(delta.Added, decode(item, v.SkipScenarios...))
			_, ok := item.Peek()
			readable = readable && ok
		}
	}
	errs := file.Errors()
	if !readable {
		return delta, errs.Err() // the old entry that seems lost may be the broken one
	}
	for _, d := range c.removals(v.Name) {
		if v.AllowRemoved {
			d.Severity, d.Hint = diag.Warning, "restore it unless this change is a revert"
			delta.Warnings = append(delta.Warnings, d)
		} else {
			errs = append(errs, d)
		}
	}
	return delta, errs.Err()
}

// linkOf reports nothing, as the rest of an old entry need not be valid.
func linkOf(item *yamldoc.Item) Link {
	link := Link{Pos: item.Pos}
	if v, ok := item.Peek(); ok {
		v.AllowUnderscores("pr-link")
		if field := v.Lookup("pr-link"); field.IsSet() && !field.IsList() && !field.IsMapping() {
			link = Link{field.Pos(), field.Text()}
		}
	} else if m := linkLine.FindStringSubmatch(item.Text); m != nil {
		link.URL = strings.Trim(m[1], `"'`)
	}
	return link
}

// history cuts an earlier version. If that cannot be done at all, every entry
// of the head would look new.
func history(name string, data []byte) ([]*yamldoc.Item, error) {
	f := yamldoc.Open(name, data)
	items := f.Items()
	if f.Refused() {
		cause := f.Errors()[0]
		return nil, diag.List{diag.NewError(diag.Pos{File: name}, cause.Code, "the changelog of the base revision cannot be read: "+cause.Message, "choose a base at which it can")}
	}
	return items, nil
}

type comparison struct {
	fork, head []*yamldoc.Item
	matching
	inBase map[*yamldoc.Item]bool // the base made the same change: added a head entry, or lost a fork entry
}

func (c *comparison) discount(base []*yamldoc.Item) {
	moved := match(c.fork, base, relinked)
	var added []*yamldoc.Item
	for i, item := range c.fork {
		c.inBase[item] = moved.older[i] < 0
	}
	for j, item := range c.head {
		if c.likeness[j] > relinked {
			added = append(added, item)
		}
	}
	// Links count here: two pull requests may say the same thing.
	for j, i := range match(unpaired(base, moved.newer), added, sameValue).newer {
		c.inBase[added[j]] = i >= 0
	}
}

func (c *comparison) removals(name string) (errs diag.List) {
	const hint = "restore it and add a new entry instead; for a revert, set AllowRemoved"
	next := 0 // the head entry that stands where a removed one did
	for i := 0; i < len(c.fork); i++ {
		item, j := c.fork[i], c.older[i]
		if j >= 0 {
			next = j + 1
		}
		if c.inBase[item] || j >= 0 && c.likeness[j] <= relinked {
			continue
		}
		if j >= 0 {
			errs = append(errs, diag.NewError(c.head[j].Pos, diag.RemovedEntry, "this old entry was edited; it was "+describe(item), hint))
			continue
		}
		first := i
		for i+1 < len(c.fork) && c.older[i+1] < 0 && !c.inBase[c.fork[i+1]] {
			i++
		}
		message := "an old entry was removed from here: " + describe(item)
		if i > first {
			message = fmt.Sprintf("%d old entries were removed from here, starting with %s", i-first+1, describe(item))
		}
		pos := diag.Pos{File: name, Line: 1, Column: 1}
		if next < len(c.head) {
			pos = c.head[next].Pos
		} else if next > 0 {
			pos = c.head[next-1].End()
		}
		errs = append(errs, diag.NewError(pos, diag.RemovedEntry, message, hint))
	}
	return errs
}

func describe(old *yamldoc.Item) string {
	where := fmt.Sprintf("line %d of the base", old.Pos.Line)
	if d := decode(old).Description; len(d) > 0 {
		return english.Quote(d[0]) + " at " + where
	}
	return "the one at " + where
}
