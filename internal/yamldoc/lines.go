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
		for number, offset := 1, 0; offset < len(text); number++ {
			s, _, _ := strings.Cut(text[offset:], "\n")
			if !yield(line{s, number, offset}) {
				return
			}
			offset += len(s) + 1
		}
	}
}

const byteOrderMark = "\ufeff"

// RawLines returns the lines that positions count, each with the line break
// that it has in data, and without a byte order mark.
func RawLines(data []byte) []string {
	text := strings.TrimLeft(string(data), byteOrderMark)
	raw := make([]string, 0, strings.Count(text, "\n")+1)
	start := 0
	for i := 0; i < len(text); i++ {
		if size := breakSize(text[i:]); size > 0 {
			raw = append(raw, text[start:i+size])
			start = i + size
			i = start - 1
		}
	}
	if start < len(text) {
		raw = append(raw, text[start:])
	}
	return raw
}

// breakSize returns the size of the line break that s starts with, or 0.
func breakSize(s string) int {
	switch c := s[0]; {
	case c > '\r' && c < 0xc2:
		return 0
	case strings.HasPrefix(s, "\r\n"), strings.HasPrefix(s, "\u0085"):
		return 2
	case c == '\n', c == '\r':
		return 1
	case strings.HasPrefix(s, "\u2028"), strings.HasPrefix(s, "\u2029"):
		return 3
	}
	return 0
}

func (l line) end() int { return l.offset + len(l.text) }

// indent counts leading spaces.
func (l line) indent() int { return len(l.text) - len(strings.TrimLeft(l.text, " ")) }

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
