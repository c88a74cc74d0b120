package canonjson

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/sweepplan/sweepplan/internal/limit"
)

// An Error is a fault in JSON text.
type Error struct {
	Line, Column int
	Message      string
}

func (e *Error) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Message)
}

// escape matches a surrogate pair, then captures half of one, then matches any other escape.
var escape = regexp.MustCompile(`(?i)\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)|\\.`)

// Parse reads one JSON value. It returns an [*Error] for anything that it
// could not write back whole, such as a repeated key.
func Parse(data []byte) (Value, error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	fail := func(offset int, message string) (Value, error) {
		before := data[:max(0, offset)]
		line := before[bytes.LastIndexByte(before, '\n')+1:]
		return nil, &Error{bytes.Count(before, []byte("\n")) + 1, utf8.RuneCount(line) + 1, message}
	}
	if !utf8.Valid(data) {
		return fail(0, "the text is not UTF-8")
	}
	if syntax := (*json.SyntaxError)(nil); errors.As(json.Unmarshal(data, new(json.RawMessage)), &syntax) {
		return fail(int(syntax.Offset)-1, syntax.Error())
	}
	for _, match := range escape.FindAllSubmatchIndex(data, -1) {
		if match[2] >= 0 {
			return fail(match[2], "half of a surrogate pair is not a character")
		}
	}
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.UseNumber()
	v, err := decode(dec, 0)
	if err != nil {
		return fail(int(dec.InputOffset())-1, err.Error())
	}
	return v, nil
}

func decode(dec *json.Decoder, depth int) (Value, error) {
	token, err := dec.Token()
	switch token := token.(type) {
	case string:
		return String(token), nil
	case bool:
		return Bool(token), nil
	case json.Number:
		return number(token)
	case json.Delim:
		if depth == limit.Nesting {
			return nil, fmt.Errorf("nesting passes the limit of %d levels", limit.Nesting)
		}
		if token == '[' {
			return decodeArray(dec, depth+1)
		}
		return decodeObject(dec, depth+1)
	}
	return Null, err
}

func decodeArray(dec *json.Decoder, depth int) (Value, error) {
	var a Array
	for dec.More() {
		v, err := decode(dec, depth)
		if err != nil {
			return nil, err
		}
		a = append(a, v)
	}
	_, err := dec.Token()
	return a, err
}

func decodeObject(dec *json.Decoder, depth int) (Value, error) {
	var o Object
	seen := map[string]bool{}
	for dec.More() {
		token, err := dec.Token()
		if err != nil {
			return nil, err
		}
		key, _ := token.(string)
		if seen[key] {
			return nil, fmt.Errorf("key %q is repeated", key)
		}
		seen[key] = true
		v, err := decode(dec, depth)
		if err != nil {
			return nil, err
		}
		o.Add(key, v)
	}
	_, err := dec.Token()
	return o, err
}

func number(n json.Number) (Value, error) {
	if n == "-0" {
		return Int(0), nil
	}
	if !strings.ContainsAny(string(n), ".eE") {
		return Raw(n), nil // an integer of any size
	}
	f, err := n.Float64()
	if err != nil {
		return nil, errors.New("the number is out of range")
	}
	return Float(f), nil
}
