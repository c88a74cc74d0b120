package yamldoc

import (
	"iter"
	"strings"
)

// A line is one line of text, without its line break.
type line struct {
	text   string
	number int // from 1
	offset int
}

func lines(text string) iter.Seq[line] {
	return func(yield func(line) bool) {
		offset := 0
		for number := 1; offset < len(text); number++ {
			s := text[offset:]
			if n := strings.IndexByte(s, '\n'); n >= 0 {
				s = s[:n]
			}
			if !yield(line{text: s, number: number, offset: offset}) {
				return
			}
			offset += len(s) + 1
		}
	}
}

func (l line) end() int { return l.offset + len(l.text) }

// indent counts leading spaces.
func (l line) indent() (n int) {
	for n < len(l.text) && l.text[n] == ' ' {
		n++
	}
	return n
}

// isFiller reports whether l is blank or a comment.
func (l line) isFiller() bool {
	s := strings.TrimLeft(l.text, " \t")
	return s == "" || s[0] == '#'
}

func isItemStart(s string) bool {
	return s == "-" || strings.HasPrefix(s, "- ") || strings.HasPrefix(s, "-\t")
}

// firstContent returns the first line that is neither blank nor a comment.
func firstContent(text string) (line, bool) {
	for l := range lines(text) {
		if !l.isFiller() {
			return l, true
		}
	}
	return line{}, false
}

// opensFlow reports whether l starts with a bracket, as JSON does.
func (l line) opensFlow() bool {
	s := strings.TrimLeft(l.text, " \t")
	return strings.HasPrefix(s, "[") || strings.HasPrefix(s, "{")
}
