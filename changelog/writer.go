package changelog

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

const byteOrderMark = "\ufeff"

// A writer puts a merged file together from runs of lines, in our side's style.
type writer struct {
	out        []byte
	newline    string
	midLine    bool // the last run had no final line break
	conflicted bool
	markerSize int
}

func newWriter(ours []byte, markerSize int) writer {
	const longest = 1 << 10
	w := writer{newline: "\n", markerSize: min(cmp.Or(max(0, markerSize), defaultMarkerSize), longest)}
	if bytes.HasPrefix(ours, []byte(byteOrderMark)) {
		w.out = []byte(byteOrderMark)
	}
	if first, _, _ := bytes.Cut(ours, []byte("\n")); bytes.HasSuffix(first, []byte("\r")) {
		w.newline = "\r\n"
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
	w.midLine = yamldoc.TrimBreak(lines) == lines
}

// adopt gives their lines our line breaks.
func (w *writer) adopt(lines string) string {
	return strings.ReplaceAll(yamldoc.Normalize([]byte(lines)), "\n", w.newline)
}

// same reports whether two runs differ at most in their line breaks.
func same(a, b string) bool {
	bare := func(s string) string { return strings.TrimSuffix(yamldoc.Normalize([]byte(s)), "\n") }
	return (a == "") == (b == "") && bare(a) == bare(b)
}

// pick returns the run of the side that changed it, and false if both did.
func (w *writer) pick(base, ours, theirs string) (string, bool) {
	if same(base, theirs) || same(ours, theirs) {
		return ours, true
	}
	return w.adopt(theirs), same(base, ours)
}

// filler merges the blank lines and comments between entries. A change to blank
// lines alone gives way to any other.
func (w *writer) filler(base, ours, theirs string) {
	lines, ok := w.pick(base, ours, theirs)
	switch b, o, t := words(base), words(ours), words(theirs); {
	case ok:
		w.write(lines)
	case t == b || t == o:
		w.write(ours)
	case o == b:
		w.write(w.adopt(theirs))
	default:
		w.conflict(ours, theirs)
	}
}

func words(s string) string { return strings.Join(strings.Fields(s), " ") }

func (w *writer) conflict(ours, theirs string) {
	w.conflicted = true
	w.write(strings.Repeat("<", w.markerSize) + " ours" + w.newline)
	w.write(ours)
	w.write(strings.Repeat("=", w.markerSize) + w.newline)
	w.write(theirs)
	w.write(strings.Repeat(">", w.markerSize) + " theirs" + w.newline)
}

// conflictInFile marks everything from the first line that differs to the last.
func (w *writer) conflictInFile(ours, theirs []byte) {
	o, t := yamldoc.RawLines(ours), yamldoc.RawLines(theirs)
	for len(o) > 0 && len(t) > 0 && o[0] == t[0] {
		w.write(o[0])
		o, t = o[1:], t[1:]
	}
	tail := 0
	for tail < min(len(o), len(t)) && o[len(o)-1-tail] == t[len(t)-1-tail] {
		tail++
	}
	w.conflict(strings.Join(o[:len(o)-tail], ""), strings.Join(t[:len(t)-tail], ""))
	w.write(strings.Join(o[len(o)-tail:], ""))
}
