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

	// Conflict is the merge that left conflict markers in Head, or nil. Only [Fix]
	// reads it.
	Conflict *Conflict

	// AllowRemoved makes removing or editing an old entry a warning instead of
	// an error. An edited entry is then new.
	AllowRemoved bool

	// SkipScenarios are those that the project skips, which an entry may name too.
	SkipScenarios []matrix.Scenario
}

// fork returns the text that the head grew from.
func (v Versions) fork() []byte {
	if v.Fork == nil {
		return v.Base
	}
	return v.Fork
}

// A Delta is what a change does to a changelog. Positions are in the head.
type Delta struct {
	Added    []Entry // in file order
	Relinked []Link  // of old entries in which nothing else changed

	// Warnings name the edits and removals that were allowed, the entries that are
	// not new because the base gained them too, and the new entries that repeat
	// one of the base under another link.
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
	c, err := newComparison(v)
	if err != nil {
		return Delta{}, err
	}

	var delta Delta
	var added []*yamldoc.Item
	readable := true
	for j, item := range c.head {
		likeness := c.likeness[j]
		switch {
		case likeness <= sameValue:
		case c.doneInBase[item]:
			delta.Warnings = append(delta.Warnings, diag.NewNote(item.Pos, diag.AlreadyInBase,
				"the base has gained this same entry, so it is not planned again",
				"to run it once more, give it its own link or description"))
		case likeness == relinked:
			delta.Relinked = append(delta.Relinked, linkOf(item))
		case likeness == unmatched || v.AllowRemoved || c.doneInBase[c.fork[c.newer[j]]]:
			delta.Added = append(delta.Added, decode(item, v.SkipScenarios))
			added = append(added, item)
			_, ok := item.Peek()
			readable = readable && ok
		}
	}
	errs := c.file.Errors()
	if !readable {
		return delta, errs.Err() // An old entry that seems lost may be the broken one.
	}
	delta.Warnings = append(delta.Warnings, c.repeatedEntries(added)...)
	for _, removal := range c.removals(v.Name) {
		if v.AllowRemoved {
			removal.Severity = diag.Warning
			removal.Hint = "restore it unless this change is a revert"
			delta.Warnings = append(delta.Warnings, removal)
		} else {
			errs = append(errs, removal)
		}
	}
	return delta, errs.Err()
}

// A comparison holds the entries of each version.
type comparison struct {
	file             *yamldoc.File // of the head
	base, fork, head []*yamldoc.Item
	matching         // of the fork with the head

	// gained holds the entries that the base added after the fork.
	gained []*yamldoc.Item

	// doneInBase holds the entries of the head that the base added too, and the
	// entries of the fork that the base removed.
	doneInBase map[*yamldoc.Item]bool
}

func newComparison(v Versions) (*comparison, error) {
	c := &comparison{file: yamldoc.Open(v.Name, v.Head), doneInBase: map[*yamldoc.Item]bool{}}
	c.head = c.file.Items()
	if c.file.Refused() {
		return nil, c.file.Errors().Err()
	}
	var err error
	c.fork, err = earlierItems(v.Name, v.fork())
	if err != nil {
		return nil, err
	}
	c.matching = match(c.fork, c.head, loosestMatch)
	if bytes.Equal(v.fork(), v.Base) {
		c.base = c.fork
		return c, nil
	}
	c.base, err = earlierItems(v.Name, v.Base)
	if err != nil {
		return nil, err
	}
	c.findWhatTheBaseDid()
	return c, nil
}

// earlierItems cuts an earlier version into entries. It fails if that cannot be
// done at all, as every entry of the head would then look new.
func earlierItems(name string, data []byte) ([]*yamldoc.Item, error) {
	file := yamldoc.Open(name, data)
	items := file.Items()
	if file.Refused() {
		cause := file.Errors()[0]
		message := "the changelog of the base revision cannot be read: " + cause.Message
		return nil, diag.List{diag.NewError(diag.Pos{File: name}, cause.Code, message, "choose a base at which it can")}
	}
	return items, nil
}

func (c *comparison) findWhatTheBaseDid() {
	sinceFork := match(c.fork, c.base, relinked)
	for i, item := range c.fork {
		c.doneInBase[item] = sinceFork.older[i] == none
	}
	for j, item := range c.base {
		if sinceFork.newer[j] == none {
			c.gained = append(c.gained, item)
		}
	}
	var added []*yamldoc.Item
	for j, item := range c.head {
		if c.likeness[j] > relinked {
			added = append(added, item)
		}
	}
	// The links must agree too, because two pull requests may say the same thing.
	for j, i := range match(c.gained, added, sameValue).newer {
		c.doneInBase[added[j]] = i != none
	}
}

// removals returns an error for each old entry that was edited, and for each run
// of old entries that was removed.
func (c *comparison) removals(name string) diag.List {
	const hint = "restore it and add a new entry instead; for a revert, set AllowRemoved"
	isRemoved := func(i int) bool { return c.older[i] == none && !c.doneInBase[c.fork[i]] }

	var errs diag.List
	next := 0 // the entry of the head that stands where a removed one did
	for i := 0; i < len(c.fork); i++ {
		item := c.fork[i]
		if j := c.older[i]; j != none {
			next = j + 1
			if c.likeness[j] > relinked && !c.doneInBase[item] {
				message := "this old entry was edited; it was " + describeOld(item)
				errs = append(errs, diag.NewError(c.head[j].Pos, diag.RemovedEntry, message, hint))
			}
		}
		if !isRemoved(i) {
			continue
		}
		count := 1
		for i+1 < len(c.fork) && isRemoved(i+1) {
			i++
			count++
		}
		message := "an old entry was removed from here: " + describeOld(item)
		if count > 1 {
			message = fmt.Sprintf("%d old entries were removed from here, starting with %s", count, describeOld(item))
		}
		errs = append(errs, diag.NewError(c.startOf(next, name), diag.RemovedEntry, message, hint))
	}
	return errs
}

// startOf returns where an entry of the head starts. For the index after the last
// entry, it returns that entry's last line.
func (c *comparison) startOf(index int, name string) diag.Pos {
	switch {
	case index < len(c.head):
		return c.head[index].Pos
	case index > 0:
		return c.head[index-1].End()
	}
	return diag.Pos{File: name, Line: 1, Column: 1}
}

// describeOld names an entry of an earlier version, for a message.
func describeOld(item *yamldoc.Item) string {
	where := fmt.Sprintf("line %d of the base", item.Pos.Line)
	if description := decode(item, nil).Description; len(description) > 0 {
		return english.Quote(description[0]) + " at " + where
	}
	return "the one at " + where
}

// linkOf returns an entry's link. The rest of the entry need not be valid.
func linkOf(item *yamldoc.Item) Link {
	value, ok := item.Peek()
	if !ok {
		link := Link{Pos: item.Pos}
		if found := linkLine.FindStringSubmatch(item.Text); found != nil {
			link.URL = strings.Trim(found[1], `"'`)
		}
		return link
	}
	field := linkField(value)
	if !field.IsSet() || field.IsList() || field.IsMapping() {
		return Link{Pos: item.Pos}
	}
	return Link{Pos: field.Pos(), URL: field.Text()}
}

func linkField(entry yamldoc.Value) yamldoc.Value {
	entry.AllowUnderscores("pr-link")
	return entry.Lookup("pr-link")
}
