package changelog

import (
	"iter"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// repeatedEntries returns a note for each new entry that differs from an entry of
// the base only in its link. That happens to a branch which was built on another,
// once the other has been merged with its link filled in.
func repeatedEntries(base, added []*yamldoc.Item) diag.List {
	if len(added) == 0 {
		return nil
	}
	// History is long, so only the entries that share a telling word are parsed.
	telling := map[string]bool{}
	for _, item := range added {
		telling[longestWord(item)] = true
	}
	twins := map[string]*yamldoc.Item{}
	for _, old := range base {
		if telling[""] || old.Text == "" || hasAnyWord(old.Text, telling) {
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
		hint := "remove it if it came from a branch that has since been merged"
		notes = append(notes, diag.NewNote(item.Pos, diag.AlreadyInBase, message, hint))
	}
	return notes
}

// longestWord returns the longest word of an entry's description that the entry
// spells without an escape, or "".
func longestWord(item *yamldoc.Item) string {
	written := map[string]bool{}
	for word := range words(item.Text) {
		written[word] = true
	}
	value, _ := item.Peek()
	description := value.Lookup("description")
	if !description.IsList() {
		return ""
	}
	longest := ""
	for _, line := range description.List() {
		for word := range words(line.Text()) {
			if written[word] && len(word) > len(longest) {
				longest = word
			}
		}
	}
	return longest
}

func hasAnyWord(text string, wanted map[string]bool) bool {
	for word := range words(text) {
		if wanted[word] {
			return true
		}
	}
	return false
}

// words yields the runs of ASCII letters in text.
func words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := 0
		for i := 0; i <= len(text); i++ {
			if i < len(text) && isLetter(text[i]) {
				continue
			}
			if i > start && !yield(text[start:i]) {
				return
			}
			start = i + 1
		}
	}
}

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }
