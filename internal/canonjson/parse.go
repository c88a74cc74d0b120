package canonjson

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/internal/list"
)

// An Error is a fault in JSON text.
type Error struct {
	Line, Column int
	Message      string
}

func (e *Error) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Message)
}

// Unread is the text of a valid array or object, which [Skim] has passed over.
type Unread string

// Append is for completeness; a caller that writes a value parses it whole.
func (u Unread) Append(dst []byte) []byte {
	v, _ := (&parser{text: string(u), levels: limit.Nesting, loose: true}).document()
	return v.Append(dst)
}

// Parse reads one JSON value. It returns an [*Error] for anything that it
// could not write back whole, such as a repeated key.
func Parse(data []byte) (Value, error) { return ParseText(string(data)) }

// ParseText is [Parse] for text, of which the value's strings are parts.
func ParseText(text string) (Value, error) {
	return (&parser{text: text, levels: limit.Nesting}).document()
}

// Skim is [ParseText] that leaves what is inside the outermost value [Unread].
func Skim(text string) (Value, error) { return (&parser{text: text, levels: 1}).document() }

// SkimLoosely is [Skim] for what Python wrote and will not be written back. It
// takes NaN and Infinity as [Raw], half a surrogate pair as U+FFFD, and repeated
// keys as they come.
func SkimLoosely(text string) (Value, error) {
	return (&parser{text: text, levels: 1, loose: true}).document()
}

type parser struct {
	text    string
	at      int
	levels  int // of arrays and objects to build
	loose   bool
	err     *Error
	members []Member // of the objects that are open
}

func (p *parser) document() (Value, error) {
	p.text = strings.TrimPrefix(p.text, "\ufeff")
	if !utf8.ValidString(p.text) {
		p.fail("the text is not UTF-8")
	}
	v := p.value(0)
	if p.peek(); p.at < len(p.text) {
		p.fail("unexpected text after top-level value")
	}
	if p.err != nil {
		return Null, p.err
	}
	return v, nil
}

// fail records the first fault, and moves to the end so that every loop stops.
func (p *parser) fail(message string) {
	if p.err == nil {
		before := p.text[:p.at]
		line := before[strings.LastIndexByte(before, '\n')+1:]
		p.err = &Error{strings.Count(before, "\n") + 1, utf8.RuneCountInString(line) + 1, message}
	}
	p.at = len(p.text)
}

func (p *parser) unexpected() {
	if r, size := utf8.DecodeRuneInString(p.text[p.at:]); size > 0 {
		p.fail(fmt.Sprintf("invalid character %q in JSON", r))
	}
	p.fail("unexpected end of JSON input")
}

// peek skips white space, and returns the next byte, or 0 at the end.
func (p *parser) peek() byte {
	for ; p.at < len(p.text); p.at++ {
		if c := p.text[p.at]; c > ' ' || c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			return c
		}
	}
	return 0
}

func (p *parser) take(c byte) bool {
	if p.peek() != c {
		return false
	}
	p.at++
	return true
}

// value returns nil for one that is too deep to be built.
func (p *parser) value(depth int) Value {
	build := depth <= p.levels
	switch c := p.peek(); {
	case c == '"':
		if s := p.string(build); build {
			return String(s)
		}
		return nil
	case c != '[' && c != '{':
		return p.word(build)
	case depth == limit.Nesting:
		p.fail(fmt.Sprintf("nesting passes the limit of %d levels", limit.Nesting))
		return nil
	}
	start := p.at
	var v Value
	if p.take('[') {
		v = p.array(depth + 1)
	} else if p.take('{') {
		v = p.object(depth + 1)
	}
	if depth == p.levels {
		return Unread(p.text[start:p.at])
	}
	return v
}

// more reports whether another item follows, and takes the comma or closer.
func (p *parser) more(first bool, closer byte) bool {
	if p.take(closer) {
		return false
	}
	if !first && !p.take(',') {
		p.unexpected()
	}
	return p.err == nil
}

func (p *parser) array(depth int) Value {
	var a Array
	for first := true; p.more(first, ']'); first = false {
		if v := p.value(depth); depth <= p.levels {
			a = append(a, v)
		}
	}
	return a
}

func (p *parser) object(depth int) Value {
	const small = 32 // objects larger than this get a set of their keys
	var seen map[string]bool
	start := len(p.members)
	for first := true; p.more(first, '}'); first = false {
		if p.peek() != '"' {
			p.unexpected()
			break
		}
		key := p.string(depth <= p.levels)
		if earlier := Object(p.members[start:]); !p.loose && depth <= p.levels {
			if len(earlier) == small {
				seen = list.Set(list.Map(earlier, func(m Member) string { return m.Key }))
			}
			if seen[key] || seen == nil && earlier.Get(key) != nil {
				p.at--
				p.fail(fmt.Sprintf("key %q is repeated", key))
			} else if seen != nil {
				seen[key] = true
			}
		}
		if !p.take(':') {
			p.unexpected()
		}
		if v := p.value(depth); depth <= p.levels {
			p.members = append(p.members, Member{key, v})
		}
	}
	o := append(Object(nil), p.members[start:]...)
	p.members = p.members[:start]
	return o
}

// SkimAs is [Skim] for a value that must be an [Object] or an [Array].
func SkimAs[T Object | Array](text string) (T, error) {
	v, err := Skim(text)
	container, ok := v.(T)
	if err == nil && !ok {
		err = errors.New("it is not an array")
		if _, wantsObject := any(container).(Object); wantsObject {
			err = errors.New("it is not an object")
		}
	}
	return container, err
}

// Text returns a value as JSON, without parsing one that is [Unread].
func Text(v Value) string {
	if u, ok := v.(Unread); ok {
		return string(u)
	}
	return string(v.Append(nil))
}
