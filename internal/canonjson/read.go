package canonjson

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/sweepplan/sweepplan/internal/limit"
)

var errTooDeep = fmt.Errorf("nesting passes the limit of %d levels", limit.Nesting)

// Read takes the next value from d. A number that is too large for a float, and
// nesting past [limit.Nesting], are errors.
func Read(d *jsontext.Decoder) (Value, error) {
	token, err := d.ReadToken()
	if err != nil {
		return nil, err
	}
	if d.StackDepth() > limit.Nesting {
		return nil, errTooDeep
	}
	switch token.Kind() {
	case '{':
		return readObject(d)
	case '[':
		return readArray(d)
	case '"':
		return String(token.String()), nil
	case '0':
		return parseNumber(token.String())
	case 't', 'f':
		return Bool(token.Bool()), nil
	}
	return Null, nil
}

// readObject reads what follows the opening brace.
func readObject(d *jsontext.Decoder) (Value, error) {
	var object Object
	for d.PeekKind() != '}' {
		token, err := d.ReadToken()
		if err != nil {
			return nil, err
		}
		key := token.String()
		value, err := Read(d)
		if err != nil {
			return nil, err
		}
		object.Add(key, value)
	}
	_, err := d.ReadToken()
	return object, err
}

// readArray reads what follows the opening bracket.
func readArray(d *jsontext.Decoder) (Value, error) {
	var array Array
	for d.PeekKind() != ']' {
		value, err := Read(d)
		if err != nil {
			return nil, err
		}
		array = append(array, value)
	}
	_, err := d.ReadToken()
	return array, err
}

// parseNumber keeps integers and floats apart, as Python does.
func parseNumber(text string) (Value, error) {
	if strings.ContainsAny(text, ".eE") {
		f, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return nil, fmt.Errorf("the number %.40s is out of range", text)
		}
		return Float(f), nil
	}
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return Raw(text), nil // An integer may have any number of digits.
	}
	return Int(n), nil
}

// Parse reads a text that holds exactly one value. It refuses anything that could
// not be written back whole, such as a repeated key.
func Parse(text []byte) (Value, error) { return decodeAll(text, Read) }

// decoders are used again, as making one costs more than reading a row with it.
var decoders = sync.Pool{New: func() any { return new(jsontext.Decoder) }}

// decodeAll calls read, which must take the one value that text holds.
func decodeAll[T any](text []byte, read func(*jsontext.Decoder) (T, error)) (T, error) {
	d := decoders.Get().(*jsontext.Decoder)
	defer decoders.Put(d)
	d.Reset(bytes.NewBuffer(text))
	var zero T
	result, err := read(d)
	if err != nil {
		return zero, err
	}
	if _, err := d.ReadToken(); !errors.Is(err, io.EOF) {
		return zero, errors.New("unexpected text after the JSON value")
	}
	return result, nil
}

// Canonical returns the canonical form of the one value in text, and refuses what
// [Parse] does. It builds no tree, so it needs little memory. The result may share
// memory with text.
func Canonical(text []byte) ([]byte, error) {
	if isPlainScalar(text) {
		return text, nil
	}
	return decodeAll(text, func(d *jsontext.Decoder) ([]byte, error) { return readCanonical(d, text) })
}

// Split returns the fields of the one object in text. Their values may share
// memory with it.
func Split(text []byte) (Fields, error) {
	return decodeAll(text, func(d *jsontext.Decoder) (Fields, error) {
		token, err := d.ReadToken()
		if err != nil {
			return nil, err
		}
		if token.Kind() != '{' {
			return nil, errors.New("it is not an object")
		}
		return readFields(d, text)
	})
}

// readCanonical takes the next value from d, which is a decoder of text.
func readCanonical(d *jsontext.Decoder, text []byte) ([]byte, error) {
	kind := d.PeekKind()
	if kind != '{' && kind != '[' {
		return readScalar(d, text)
	}
	if _, err := d.ReadToken(); err != nil {
		return nil, err
	}
	if d.StackDepth() > limit.Nesting {
		return nil, errTooDeep
	}
	if kind == '{' {
		fields, err := readFields(d, text)
		return fields.Append(nil), err
	}
	array := []byte("[")
	for d.PeekKind() != ']' {
		item, err := readCanonical(d, text)
		if err != nil {
			return nil, err
		}
		if len(array) > 1 {
			array = append(array, ',')
		}
		array = append(array, item...)
	}
	_, err := d.ReadToken()
	return append(array, ']'), err
}

// readFields reads what follows the opening brace.
func readFields(d *jsontext.Decoder, text []byte) (Fields, error) {
	const usualCount = 28 // An object inside another usually has fewer fields.
	fields := make(Fields, 0, usualCount/d.StackDepth())
	for d.PeekKind() != '}' {
		token, err := d.ReadToken()
		if err != nil {
			return nil, err
		}
		name := token.String()
		value, err := readCanonical(d, text)
		if err != nil {
			return nil, err
		}
		fields = append(fields, Field{Name: name, Value: value})
	}
	slices.SortFunc(fields, func(a, b Field) int { return strings.Compare(a.Name, b.Name) })
	_, err := d.ReadToken()
	return fields, err
}

func readScalar(d *jsontext.Decoder, text []byte) ([]byte, error) {
	raw, err := d.ReadValue()
	if err != nil {
		return nil, err
	}
	// The decoder's own slice is valid only until its next call.
	end := int(d.InputOffset())
	scalar := text[end-len(raw) : end : end]
	if isPlainScalar(scalar) {
		return scalar, nil
	}
	value, err := Parse(scalar)
	if err != nil {
		return nil, err
	}
	return value.Append(nil), nil
}

// isPlainScalar reports whether text is one of the usual values that are canonical
// as they stand: a literal, a count, or a string with no escape.
func isPlainScalar(text []byte) bool {
	switch string(text) {
	case "", `"`:
		return false
	case "true", "false", "null", "0":
		return true
	}
	last := len(text) - 1
	if text[0] == '"' && text[last] == '"' {
		return plainLength(text[1:last]) == last-1
	}
	return text[0] != '0' && !slices.ContainsFunc(text, func(c byte) bool { return c < '0' || c > '9' })
}
