package changelog

import (
	"bytes"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// CheckStyle reports whether the head is in the strict style. That is so if it is
// unchanged from the fork, or else from the base, or if it is
//
//   - those bytes and then the new entries, each with any comments of its own
//     after exactly one empty line, with LF line ends, no tabs and one final newline; or
//   - those bytes with only pr-link lines changed.
//
// The error holds a [diag.List], and points at the first line that breaks the rule.
func CheckStyle(v Versions) error {
	base := v.forked()
	if bytes.Equal(base, v.Head) || onlyLinksDiffer(base, v.Head) {
		return nil
	}
	v.Ancestor = nil // markers are not strict, even if they could be settled
	want, warnings, err := Fix(v, nil)
	const fixIt = "run sweepplan fix"
	switch line := firstDifference(base, v.Head); {
	case err != nil:
		d := diag.From(err)[0]
		return styleError(d.Pos, "the changelog is not the base's and then new entries: "+d.Message, d.Hint)
	case len(warnings) > 0:
		return styleError(warnings[0].Pos, "a strict changelog cannot correct a link and add entries at once", warnings[0].Hint)
	case bytes.Equal(want, v.Head):
		return nil
	case !bytes.HasPrefix(v.Head, base) && bytes.HasPrefix(bytes.ReplaceAll(v.Head, []byte("\r\n"), []byte("\n")), base):
		return styleError(v.line(line), "the base's LF line ends have become CRLF", fixIt+`; if git converts them, give the file "text eol=lf" in .gitattributes`)
	case !bytes.HasPrefix(v.Head, base):
		return styleError(v.line(line), "the base's text has changed from here on; new entries go at the end, and history keeps its bytes", fixIt)
	}
	return styleError(v.line(firstDifference(want, v.Head)), "a new entry comes after exactly one empty line, and has LF line ends, no tabs and one final newline", fixIt)
}

// forked returns the text that the head grew from.
func (v Versions) forked() []byte {
	if v.Fork == nil {
		return v.Base
	}
	return v.Fork
}

func (v Versions) line(number int) diag.Pos { return diag.Pos{File: v.Name, Line: number, Column: 1} }

func styleError(pos diag.Pos, message, hint string) error {
	return diag.List{diag.NewError(pos, diag.ChangelogStyle, message, hint)}
}

// firstDifference returns the number of a line of head.
func firstDifference(other, head []byte) int {
	a, b := yamldoc.RawLines(other), yamldoc.RawLines(head)
	n := 0
	for n < len(a) && n < len(b)-1 && a[n] == b[n] {
		n++
	}
	return n + 1
}

// onlyLinksDiffer allows each link's line nothing but another text after its key.
func onlyLinksDiffer(base, head []byte) bool {
	frame := func(line string) (key, end string, ok bool) {
		key, _, ok = strings.Cut(line, ":")
		name := strings.TrimLeft(key, " -")
		return key, line[len(yamldoc.TrimBreak(line)):], ok && (name == "pr-link" || name == "pr_link")
	}
	return slices.EqualFunc(strings.SplitAfter(string(base), "\n"), strings.SplitAfter(string(head), "\n"), func(old, now string) bool {
		oldKey, oldEnd, isLink := frame(old)
		key, end, _ := frame(now)
		return old == now || isLink && key == oldKey && end == oldEnd
	})
}
