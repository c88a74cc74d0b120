package changelog

import (
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// repeatedEntries returns a note for each new entry that differs from an entry of
// the base only in its link. That happens to a branch which was built on another,
// once the other has been merged with its link filled in.
func (c *comparison) repeatedEntries(added []*yamldoc.Item) diag.List {
	if len(added) == 0 {
		return nil
	}
	twins := map[string]*yamldoc.Item{}
	for _, old := range c.gained {
		twins[identity(old, relinked)] = old
	}
	// History is long, so of the other entries only those that share a line are parsed.
	longestLines := map[string]bool{}
	for _, item := range added {
		longestLines[longestLine(item)] = true
	}
	for _, old := range c.base {
		// If a new entry has no line to search for, as in braces, all of them are.
		if longestLines[""] || hasAnyLine(old, longestLines) {
			twins[identity(old, relinked)] = old
		}
	}
	delete(twins, "")

	var notes diag.List
	for _, item := range added {
		old := twins[identity(item, relinked)]
		if old == nil || linkOf(old).URL == linkOf(item).URL {
			continue
		}
		message := "this new entry differs only in its link from " + describeOld(old) + ", and runs its jobs again"
		hint := "keep it if they are meant to run again; remove it if it came from a branch that has been merged"
		notes = append(notes, diag.NewNote(item.Pos, diag.AlreadyInBase, message, hint))
	}
	return notes
}

// longestLine returns the longest line of an entry that does not hold its link,
// in the form of bareLine. It returns "" if there is none.
func longestLine(item *yamldoc.Item) string {
	link := linkOf(item).URL
	longest := ""
	for line := range strings.Lines(item.Text) {
		if bare := bareLine(line); len(bare) > len(longest) && !strings.Contains(line, link) {
			longest = bare
		}
	}
	return longest
}

func hasAnyLine(item *yamldoc.Item, wanted map[string]bool) bool {
	for line := range strings.Lines(item.Text) {
		if wanted[bareLine(line)] {
			return true
		}
	}
	return false
}

// bareLine returns a line without indentation, dash, outer quotes and comment.
func bareLine(line string) string {
	line, _, _ = strings.Cut(line, "#")
	return strings.Trim(line, " -\"'\n")
}
