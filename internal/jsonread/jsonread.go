// Package jsonread reads one JSON document as a stream, within the limits on size
// and nesting, and reports what is wrong with it as a [diag.List] with a line and
// column. The text is UTF-8, or UTF-16 if a byte order mark says so.
package jsonread

import (
	"bytes"
	"errors"
	"io"
	"io/fs"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/limit"
)

// A Dialect says which JSON is accepted.
type Dialect int

const (
	// Strict accepts only JSON that can be written back whole. A repeated key is
	// an error, and so is text that is not valid Unicode.
	Strict Dialect = iota

	// Python accepts all that Python's json module writes, for files that are never
	// written back. NaN, Infinity and -Infinity are read as empty strings, so they
	// are present but are not numbers. Keys may repeat, and invalid Unicode is read
	// as U+FFFD.
	Python
)

// MaxValueSize is the most bytes of one token, or of a value that is read whole.
// It keeps the memory small when a file holds one huge string.
const MaxValueSize = 8 << 20

// A Decoder is a [jsontext.Decoder] that knows its place in a file.
type Decoder struct {
	*jsontext.Decoder
	text *window
}

// Read calls read with a decoder of r, from which it must take exactly one value.
// The name is used in positions, and may be empty.
//
// Faults in the text, limits that are passed and failures of r are returned as a
// [diag.List] that keeps the cause. Any other error of read is returned as it is.
func Read(name string, r io.Reader, dialect Dialect, read func(*Decoder) error) error {
	isPython := dialect == Python
	r = transform.NewReader(&sizeLimiter{r: r}, unicode.BOMOverride(transform.Nop))
	r = transform.NewReader(r, &scanner{replaceNonFinite: isPython})
	text := &window{r: r, pos: diag.Pos{File: name, Line: 1, Column: 1}}
	decoder := jsontext.NewDecoder(text, jsontext.AllowDuplicateNames(isPython), jsontext.AllowInvalidUTF8(isPython))
	text.isFull = func() bool { return len(decoder.UnreadBuffer()) > MaxValueSize }
	d := &Decoder{Decoder: decoder, text: text}
	if err := read(d); err != nil {
		return d.explain(err)
	}
	return d.expectEnd()
}

// ReadFile is [Read] for a file. One that is too large is refused unread.
func ReadFile(fsys fs.FS, name string, dialect Dialect, read func(*Decoder) error) error {
	file, err := fsys.Open(name)
	if err != nil {
		return Unreadable(name, err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return Unreadable(name, err)
	}
	if info.Size() > limit.JSONSize {
		return limit.JSONTooLarge(name)
	}
	return Read(name, file, dialect, read)
}

// Pos returns the position of the next token.
func (d *Decoder) Pos() diag.Pos {
	d.PeekKind() // This brings the start of the token into the buffer.
	unread := d.UnreadBuffer()
	separators := len(unread) - len(bytes.TrimLeft(unread, " \t\r\n,:"))
	return d.text.advance(d.InputOffset() + int64(separators))
}

// Array reads an array, and calls element for each of its elements, which must
// read or skip that value. A value that is not an array is an error.
func (d *Decoder) Array(element func() error) error {
	if err := d.open('[', "an array"); err != nil {
		return err
	}
	for d.PeekKind() != ']' {
		if d.PeekKind() == jsontext.KindInvalid {
			break // Reading the token gives the error.
		}
		if err := element(); err != nil {
			return err
		}
	}
	_, err := d.ReadToken()
	return err
}

// Object reads an object, and calls member with each of its keys, which must read
// or skip that key's value. A value that is not an object is an error.
func (d *Decoder) Object(member func(key string) error) error {
	if err := d.open('{', "an object"); err != nil {
		return err
	}
	for {
		token, err := d.ReadToken()
		if err != nil || token.Kind() == '}' {
			return err
		}
		if err := member(token.String()); err != nil {
			return err
		}
	}
}

// open reads the token that starts an array or object.
func (d *Decoder) open(kind jsontext.Kind, noun string) error {
	if d.PeekKind() == kind {
		_, err := d.ReadToken()
		return err
	}
	pos := d.Pos()
	if _, err := d.ReadToken(); err != nil {
		return err
	}
	return diag.List{diag.NewError(pos, diag.InvalidValue, "this value must be "+noun, "")}
}

// expectEnd returns an error unless only white space is left.
func (d *Decoder) expectEnd() error {
	pos := d.Pos()
	_, err := d.ReadToken()
	switch {
	case errors.Is(err, io.EOF):
		return nil
	case err != nil:
		return d.explain(err)
	}
	const hint = "a file holds one JSON value; put several in an array"
	return diag.List{diag.NewError(pos, diag.Syntax, "unexpected text after top-level value", hint)}
}
