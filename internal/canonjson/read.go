package canonjson

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/sweepplan/sweepplan/internal/limit"
)

// Read takes the next value from d. A number that is too large for a float, and
// nesting past [limit.Nesting], are errors.
func Read(d *jsontext.Decoder) (Value, error) {
	token, err := d.ReadToken()
	if err != nil {
		return nil, err
	}
	if d.StackDepth() > limit.Nesting {
		return nil, fmt.Errorf("nesting passes the limit of %d levels", limit.Nesting)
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

// parse reads a text that holds exactly one value. It refuses anything that could
// not be written back whole, such as a repeated key.
func parse(text []byte) (Value, error) {
	d := jsontext.NewDecoder(bytes.NewBuffer(text))
	value, err := Read(d)
	if err != nil {
		return nil, err
	}
	return value, expectEnd(d)
}

func expectEnd(d *jsontext.Decoder) error {
	if _, err := d.ReadToken(); !errors.Is(err, io.EOF) {
		return errors.New("unexpected text after the JSON value")
	}
	return nil
}

// Canonical returns the canonical form of the one value in text. The result may
// be text itself.
func Canonical(text []byte) ([]byte, error) {
	if isPlainScalar(text) {
		return text, nil
	}
	value, err := parse(text)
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
		return !bytes.ContainsFunc(text[1:last], needsEscape)
	}
	return text[0] != '0' && len(bytes.TrimLeft(text, "0123456789")) == 0
}

// Split returns the fields of the one object in text, in the order of the text.
// Their values may share memory with it.
func Split(text []byte) (Fields, error) {
	d := jsontext.NewDecoder(bytes.NewBuffer(text))
	token, err := d.ReadToken()
	if err != nil {
		return nil, err
	}
	if token.Kind() != '{' {
		return nil, errors.New("it is not an object")
	}
	fields := make(Fields, 0, bytes.Count(text[:min(len(text), 2048)], []byte(`":`)))
	for {
		token, err := d.ReadToken()
		if err != nil {
			return nil, err
		}
		if token.Kind() == '}' {
			return fields, expectEnd(d)
		}
		name := token.String()
		raw, err := d.ReadValue()
		if err != nil {
			return nil, err
		}
		// The decoder's own slice is valid only until its next call.
		end := int(d.InputOffset())
		value, err := Canonical(text[end-len(raw) : end : end])
		if err != nil {
			return nil, err
		}
		fields.Add(name, value)
	}
}
