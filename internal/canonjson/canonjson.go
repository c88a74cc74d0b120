// Package canonjson writes the canonical JSON that fingerprints and queue
// tokens are hashed from: sorted keys, no spaces, ASCII only, and numbers as
// Python writes them.
package canonjson

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/sweepplan/sweepplan/internal/parallel"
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
	Float  float64 // finite
	Bool   bool
	Raw    string // text that is canonical already
	Array  []Value
	Object []Member // with distinct keys; Append sorts it in place
)

// Null is the JSON null.
const Null = Raw("null")

// A Member is a key of an [Object] and its value.
type Member struct {
	Key   string
	Value Value
}

// Strings returns an array of strings.
func Strings[S ~string](values []S) Array {
	a := make(Array, len(values))
	for i, v := range values {
		a[i] = String(v)
	}
	return a
}

// Ints returns an array of integers.
func Ints(values []int) Array {
	a := make(Array, len(values))
	for i, v := range values {
		a[i] = Int(v)
	}
	return a
}

// Join returns the text of an array, given that of its items. It leaves room
// for a line break.
func Join(items [][]byte) []byte {
	size := len("[]\n")
	for _, item := range items {
		size += len(item) + 1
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

// MarshalEach returns the text of an array whose items it writes in parallel.
// An item with no text is left out.
func MarshalEach(n int, item func(i int) ([]byte, error)) ([]byte, error) {
	items, errs := make([][]byte, n), make([]error, n)
	parallel.For(n, func(i int) { items[i], errs[i] = item(i) })
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	return Join(slices.DeleteFunc(items, func(text []byte) bool { return text == nil })), nil
}

// Add adds a member.
func (o *Object) Add(key string, v Value) { *o = append(*o, Member{key, v}) }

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
	// Byte order of UTF-8 is code point order, which is how Python sorts.
	slices.SortFunc(o, func(a, b Member) int { return strings.Compare(a.Key, b.Key) })
	dst = append(dst, '{')
	for i, m := range o {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = append(String(m.Key).Append(dst), ':')
		dst = m.Value.Append(dst)
	}
	return append(dst, '}')
}

// Extend adds the members, in their order, to the text of an object.
func (o Object) Extend(text []byte) []byte {
	text = text[:len(text)-1]
	for _, m := range o {
		if len(text) > 1 {
			text = append(text, ',')
		}
		text = m.Value.Append(append(String(m.Key).Append(text), ':'))
	}
	return append(text, '}')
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
	const escaped, letters = "\"\\\b\f\n\r\t", `"\bfnrt`
	dst = append(dst, '"')
	plain := 0
	for plain < len(s) && isPlain(rune(s[plain])) {
		plain++
	}
	dst = append(dst, s[:plain]...)
	for _, r := range s[plain:] {
		if isPlain(r) {
			dst = append(dst, byte(r))
		} else if i := strings.IndexRune(escaped, r); i >= 0 {
			dst = append(dst, '\\', letters[i])
		} else {
			const hex = "0123456789abcdef"
			for _, u := range utf16.AppendRune(nil, r) {
				dst = append(dst, '\\', 'u', hex[u>>12], hex[u>>8&15], hex[u>>4&15], hex[u&15])
			}
		}
	}
	return append(dst, '"')
}

func isPlain(r rune) bool { return r >= ' ' && r <= '~' && r != '"' && r != '\\' }
