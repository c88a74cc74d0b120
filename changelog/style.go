package changelog

import (
	"bytes"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

const separateLinksHint = "correct links in a pull request of their own"

// CheckStyle reports whether the head is in the strict style. That is so if it is
// unchanged from the fork, or else from the base, or if it is
//
//   - those bytes and then the new entries, each with any comments of its own
//     after exactly one empty line, with LF line ends, no tabs and one final newline; or
//   - those bytes with only pr-link lines changed.
//
// After a base with other line ends, the new entries may have those instead of LF.
//
// The error holds a [diag.List], and points at the first line that breaks the rule.
func CheckStyle(v Versions) error {
	v = v.sinceFork()
	if onlyLinksDiffer(v.Base, v.Head) {
		return nil
	}
	delta, err := Compare(v)
	if err != nil {
		return notBaseAndNewEntries(err)
	}
	want, err := v.inStrictStyle(delta)
	if err != nil {
		return notBaseAndNewEntries(err)
	}
	if len(delta.Added) > 0 && len(delta.Relinked) > 0 {
		const message = "a strict changelog cannot correct a link and add entries at once"
		return styleError(delta.Relinked[0].Pos, message, separateLinksHint)
	}

	const hint = "run sweepplan fix"
	added, keepsHistory := bytes.CutPrefix(v.Head, v.Base)
	if !keepsHistory {
		message := "the base's text has changed from here on; new entries go at the end, and history keeps its bytes"
		if bytes.HasPrefix(bytes.ReplaceAll(v.Head, []byte("\r\n"), []byte("\n")), v.Base) {
			message = "the base's LF line ends have become CRLF"
		}
		return styleError(v.line(firstDifference(v.Base, v.Head)), message, hint)
	}
	wantWithLF := withNewline(string(bytes.TrimPrefix(want, v.Base)), "\n")
	if bytes.Equal(v.Head, want) || string(added) == wantWithLF {
		return nil
	}
	return styleError(v.line(firstDifference(want, v.Head)),
		"a new entry comes after exactly one empty line, and has LF line ends, no tabs and one final newline", hint)
}

func (v Versions) line(number int) diag.Pos { return diag.Pos{File: v.Name, Line: number, Column: 1} }

func styleError(pos diag.Pos, message, hint string) error {
	return diag.List{diag.NewError(pos, diag.ChangelogStyle, message, hint)}
}

// firstDifference returns the number of the first line of head that other does not
// share, or of its last line.
func firstDifference(other, head []byte) int {
	otherLines := yamldoc.RawLines(other)
	headLines := yamldoc.RawLines(head)
	n := 0
	for n < len(otherLines) && n < len(headLines)-1 && otherLines[n] == headLines[n] {
		n++
	}
	return n + 1
}

// onlyLinksDiffer reports whether two texts are the same, but for what follows
// the key on pr-link lines.
func onlyLinksDiffer(base, head []byte) bool {
	baseLines := strings.SplitAfter(string(base), "\n")
	headLines := strings.SplitAfter(string(head), "\n")
	return slices.EqualFunc(baseLines, headLines, func(before, after string) bool {
		if before == after {
			return true
		}
		key, _, _ := strings.Cut(before, ":")
		isOneLine := len(yamldoc.RawLines([]byte(after))) == 1
		return isLinkKey(key) && strings.HasPrefix(after, key+":") && isOneLine && lineEnd(before) == lineEnd(after)
	})
}

// isLinkKey reports whether the text before a line's first colon is the key pr-link.
func isLinkKey(text string) bool { return fieldName(strings.TrimLeft(text, " -")) == "pr-link" }

// notBaseAndNewEntries restates the first error of a changelog as one of its style.
func notBaseAndNewEntries(err error) error {
	cause := diag.From(err)[0]
	return styleError(cause.Pos, "the changelog is not the base's and then new entries: "+cause.Message, cause.Hint)
}
