package changelog

import (
	"bytes"
	"strings"

	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// The length of conflict markers.
const (
	defaultMarkerSize = 7
	maxMarkerSize     = 1024
)

// A writer puts a merged file together from runs of lines, with our side's line ends.
type writer struct {
	out        []byte
	newline    string
	markerSize int
	midLine    bool // the last run had no final line break
	conflicted bool
}

func newWriter(ours []byte, markerSize int) writer {
	w := writer{newline: newlineOf(ours), markerSize: defaultMarkerSize}
	if markerSize > 0 {
		w.markerSize = min(markerSize, maxMarkerSize)
	}
	if bytes.HasPrefix(ours, []byte(byteOrderMark)) {
		w.out = []byte(byteOrderMark)
	}
	return w
}

func (w *writer) write(lines string) {
	if lines == "" {
		return
	}
	if w.midLine {
		w.out = append(w.out, w.newline...)
	}
	w.out = append(w.out, lines...)
	w.midLine = lineEnd(lines) == ""
}

// adopt gives lines of their side our line ends.
func (w *writer) adopt(lines string) string { return withNewline(lines, w.newline) }

// sameLines reports whether two runs of lines differ at most in their line ends.
func sameLines(a, b string) bool {
	if a == "" || b == "" {
		return a == b
	}
	bare := func(lines string) string { return strings.TrimSuffix(withNewline(lines, "\n"), "\n") }
	return a == b || bare(a) == bare(b)
}

// pick returns the lines of the side that changed them, and false if both did.
func (w *writer) pick(base, ours, theirs string) (string, bool) {
	if sameLines(base, theirs) || sameLines(ours, theirs) {
		return ours, true
	}
	return w.adopt(theirs), sameLines(base, ours)
}

// writeBetween merges blank lines and comments. A side that changed only the
// spacing gives way to the other.
func (w *writer) writeBetween(base, ours, theirs string) {
	lines, ok := w.pick(base, ours, theirs)
	switch {
	case ok:
		w.write(lines)
	case collapseSpace(theirs) == collapseSpace(base) || collapseSpace(theirs) == collapseSpace(ours):
		w.write(ours)
	case collapseSpace(ours) == collapseSpace(base):
		w.write(w.adopt(theirs))
	default:
		w.writeConflict(ours, theirs)
	}
}

func (w *writer) writeConflict(ours, theirs string) {
	w.conflicted = true
	w.write(strings.Repeat("<", w.markerSize) + " ours" + w.newline)
	w.write(ours)
	w.write(strings.Repeat("=", w.markerSize) + w.newline)
	w.write(w.adopt(theirs))
	w.write(strings.Repeat(">", w.markerSize) + " theirs" + w.newline)
}

// writeFileConflict marks everything from the first line that differs to the last.
func (w *writer) writeFileConflict(ours, theirs []byte) {
	ourLines := yamldoc.RawLines(ours)
	theirLines := yamldoc.RawLines(theirs)
	shorter := min(len(ourLines), len(theirLines))
	start := 0
	for start < shorter && sameLines(ourLines[start], theirLines[start]) {
		start++
	}
	ourEnd := len(ourLines)
	theirEnd := len(theirLines)
	for ourEnd > start && theirEnd > start && sameLines(ourLines[ourEnd-1], theirLines[theirEnd-1]) {
		ourEnd--
		theirEnd--
	}
	w.write(strings.Join(ourLines[:start], ""))
	w.writeConflict(strings.Join(ourLines[start:ourEnd], ""), strings.Join(theirLines[start:theirEnd], ""))
	w.write(strings.Join(ourLines[ourEnd:], ""))
}
