// Package canonjson writes the canonical JSON that fingerprints and queue
// tokens are hashed from: sorted keys, no spaces, ASCII only, and numbers as
// Python writes them. It reads JSON with package jsontext.
package canonjson

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
)

// A Value is a JSON value.
type Value interface {
	// Append appends the canonical form to dst.
	Append(dst []byte) []byte
}

// The kinds of [Value].
type (
	String string
	Int    int64
	Float  float64 // It must be finite.
	Bool   bool
	Raw    string // It holds text that is canonical already.
	Array  []Value
	Object []Member // Its keys must be distinct. Append sorts it in place.
)

// Null is the JSON null.
const Null = Raw("null")

// A Member is a key of an [Object] and its value.
type Member struct {
	Key   string
	Value Value
}

// Join returns the text of an array, given that of its items. It leaves room
// for a line break.
func Join(items [][]byte) []byte {
	size := len("[]\n")
	for _, item := range items {
		size += len(item) + len(",")
	}
	text := append(make([]byte, 0, size), '[')
	for i, item := range items {
		if i > 0 {
			text = append(text, ',')
		}
		text = append(text, item...)
	}
	return append(text, ']')
}

// Add adds a member.
func (o *Object) Add(key string, value Value) {
	*o = append(*o, Member{Key: key, Value: value})
}

// Get returns the value of key, or nil.
func (o Object) Get(key string) Value {
	for _, m := range o {
		if m.Key == key {
			return m.Value
		}
	}
	return nil
}

func (o Object) Append(dst []byte) []byte {
	// The byte order of UTF-8 is the order of code points, which is how Python sorts.
	slices.SortFunc(o, func(a, b Member) int { return strings.Compare(a.Key, b.Key) })
	dst = append(dst, '{')
	for i, m := range o {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = String(m.Key).Append(dst)
		dst = append(dst, ':')
		dst = m.Value.Append(dst)
	}
	return append(dst, '}')
}

func (a Array) Append(dst []byte) []byte {
	dst = append(dst, '[')
	for i, v := range a {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = v.Append(dst)
	}
	return append(dst, ']')
}

func (r Raw) Append(dst []byte) []byte  { return append(dst, r...) }
func (b Bool) Append(dst []byte) []byte { return strconv.AppendBool(dst, bool(b)) }
func (i Int) Append(dst []byte) []byte  { return strconv.AppendInt(dst, int64(i), 10) }

func (f Float) Append(dst []byte) []byte {
	x := float64(f)
	if size := math.Abs(x); size != 0 && (size < 1e-4 || size >= 1e16) {
		return strconv.AppendFloat(dst, x, 'e', -1, 64)
	}
	dst = strconv.AppendFloat(dst, x, 'f', -1, 64)
	if x == math.Trunc(x) {
		dst = append(dst, ".0"...)
	}
	return dst
}

func (s String) Append(dst []byte) []byte {
	// Most strings need no escape, so the plain start is copied in one step.
	plain := plainLength(s)
	dst = append(dst, '"')
	dst = append(dst, s[:plain]...)
	for _, r := range s[plain:] {
		dst = appendRune(dst, r)
	}
	return append(dst, '"')
}

func appendRune(dst []byte, r rune) []byte {
	// Each of these characters is written as a backslash and the letter below it.
	const (
		characters = "\"\\\b\f\n\r\t"
		letters    = `"\bfnrt`
	)
	if !needsEscape(r) {
		return append(dst, byte(r))
	}
	if i := strings.IndexRune(characters, r); i >= 0 {
		return append(dst, '\\', letters[i])
	}
	for _, unit := range utf16.AppendRune(nil, r) {
		dst = fmt.Appendf(dst, `\u%04x`, unit)
	}
	return dst
}

// plainLength returns how many bytes at the start of text need no escape.
func plainLength[T ~string | []byte](text T) int {
	for i := range len(text) {
		if needsEscape(rune(text[i])) {
			return i
		}
	}
	return len(text)
}

func needsEscape(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }
