package jsonread

import (
	"bytes"
	"errors"
	"io"
	"unicode/utf8"

	"golang.org/x/text/transform"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/limit"
)

// A sizeLimiter fails once more than [limit.JSONSize] bytes have been read.
type sizeLimiter struct {
	r    io.Reader
	size int64
}

func (l *sizeLimiter) Read(p []byte) (int, error) {
	n, err := l.r.Read(p)
	l.size += int64(n)
	if l.size > limit.JSONSize {
		return 0, errTooLarge
	}
	return n, err
}

// A scanner is a [transform.Transformer] that does the two things that jsontext
// has no option for. It stops at [limit.Nesting], and it can replace Python's
// words for numbers that are not finite. It never changes the length of the text.
type scanner struct {
	transform.NopResetter
	replaceNonFinite bool

	depth    int
	inString bool
	escaped  bool // The previous byte was a backslash that starts an escape.
}

// nonFinite holds Python's words, each with a replacement of the same length.
var nonFinite = []struct{ word, replacement []byte }{
	{word: []byte(`NaN`), replacement: []byte(`"" `)},
	{word: []byte(`Infinity`), replacement: []byte(`""      `)},
	{word: []byte(`-Infinity`), replacement: []byte(`""       `)},
}

func (s *scanner) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	n := copy(dst, src)
	isLast := atEOF && n == len(src)
	for i := range n {
		c := dst[i]
		switch {
		case s.escaped:
			s.escaped = false
		case s.inString:
			s.escaped = c == '\\'
			s.inString = c != '"'
		case c == '"':
			s.inString = true
		case c == '[' || c == '{':
			s.depth++
			if s.depth > limit.Nesting {
				return i, i, errTooDeep
			}
		case c == ']' || c == '}':
			s.depth--
		case s.replaceNonFinite && (c == 'N' || c == 'I' || c == '-'):
			if !isLast && mayBeCutShort(dst[i:n]) {
				return i, i, transform.ErrShortSrc
			}
			s.inString = replaceNonFinite(dst[i:n])
		}
	}
	if n < len(src) {
		return n, n, transform.ErrShortDst
	}
	return n, n, nil
}

// mayBeCutShort reports whether more text is needed to tell if it is one of the words.
func mayBeCutShort(text []byte) bool {
	return len(text) < len("-Infinity")
}

// replaceNonFinite overwrites the word that text starts with, and reports whether there was one.
func replaceNonFinite(text []byte) bool {
	for _, number := range nonFinite {
		if bytes.HasPrefix(text, number.word) {
			copy(text, number.replacement)
			return true
		}
	}
	return false
}

// windowSize is how far behind the latest byte a position is still exact.
const windowSize = 64 << 10

// A window keeps the latest bytes that were read through it, so that an offset
// among them can be turned into a line and column without reading twice.
type window struct {
	r      io.Reader
	isFull func() bool // It reports whether the decoder holds too much.
	err    error       // The failure of r, if there was one.

	kept   bytes.Buffer
	offset int64    // The offset of the first byte of kept.
	pos    diag.Pos // The position of that byte.
}

func (w *window) Read(p []byte) (int, error) {
	if w.isFull() {
		return 0, errValueTooLarge
	}
	w.advance(w.end() - windowSize)
	n, err := w.r.Read(p)
	w.kept.Write(p[:n])
	if err != nil && !errors.Is(err, io.EOF) {
		w.err = err
	}
	return n, err
}

// end returns the number of bytes that have been read.
func (w *window) end() int64 {
	return w.offset + int64(w.kept.Len())
}

// advance forgets the bytes before offset, and returns its position. For an offset
// that is already forgotten, it returns the earliest position that is known.
func (w *window) advance(offset int64) diag.Pos {
	if offset <= w.offset {
		return w.pos
	}
	passed := w.kept.Next(int(min(offset, w.end()) - w.offset))
	w.offset += int64(len(passed))

	lastBreak := bytes.LastIndexByte(passed, '\n')
	if lastBreak >= 0 {
		w.pos.Line += bytes.Count(passed, []byte{'\n'})
		w.pos.Column = 1
	}
	for _, b := range passed[lastBreak+1:] {
		if utf8.RuneStart(b) {
			w.pos.Column++
		}
	}
	return w.pos
}
