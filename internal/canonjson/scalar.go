package canonjson

import (
	"encoding/json"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// string reads the string that starts here. Unless it is wanted, it only checks it.
func (p *parser) string(wanted bool) string {
	start, escaped := p.at, false
	for i := start + 1; i < len(p.text); i++ {
		switch c := p.text[i]; {
		case c == '"':
			if p.at = i + 1; !escaped || !wanted {
				return p.text[start+1 : i]
			}
			var s string
			_ = json.Unmarshal([]byte(p.text[start:p.at]), &s) // it has just been checked
			return s
		case c == '\\':
			p.at, escaped = i, true
			i += p.escape() - 1
		case c < ' ':
			p.at = i
			p.unexpected()
		}
		if p.err != nil {
			break
		}
	}
	p.at = len(p.text)
	p.unexpected()
	return ""
}

// escape checks the escape that starts here, and returns its size.
func (p *parser) escape() int {
	rest := p.text[p.at:]
	if len(rest) > 1 && strings.IndexByte(`"\/bfnrt`, rest[1]) >= 0 {
		return 2
	}
	const size = len(`\uXXXX`)
	unit := func(s string) rune {
		if len(s) >= size && s[:2] == `\u` {
			if n, err := strconv.ParseUint(s[2:size], 16, 16); err == nil {
				return rune(n)
			}
		}
		return -1
	}
	switch first := unit(rest); {
	case first < 0:
		p.fail("invalid escape in a string")
	case !utf16.IsSurrogate(first) || p.loose:
	case utf16.DecodeRune(first, unit(rest[size:])) == utf8.RuneError:
		p.fail("half of a surrogate pair is not a character")
	default:
		return 2 * size
	}
	return size
}

// word reads a number or a literal. Unless it is wanted, it only checks it.
func (p *parser) word(wanted bool) Value {
	rest := p.text[p.at:]
	if size, whole := numberSize(rest); size > 0 {
		if p.at += size; !wanted {
			return nil
		}
		return p.number(rest[:size], whole)
	}
	for i, word := range [...]string{"true", "false", "null", "NaN", "Infinity", "-Infinity"} {
		if strings.HasPrefix(rest, word) && (i < 3 || p.loose) {
			if p.at += len(word); i < 2 {
				return Bool(i == 0)
			}
			return Raw(word)
		}
	}
	p.unexpected()
	return Null
}

// numberSize returns 0 if s does not start with a number.
func numberSize(s string) (size int, whole bool) {
	skip := func(chars string) bool {
		found := size < len(s) && (s[size] == chars[0] || s[size] == chars[len(chars)-1])
		if found {
			size++
		}
		return found
	}
	digits := func() bool {
		start := size
		for size < len(s) && s[size] >= '0' && s[size] <= '9' {
			size++
		}
		return size > start
	}
	if skip("-"); !skip("0") && !digits() {
		return 0, false
	}
	integer := size
	if skip(".") && !digits() {
		return 0, false
	}
	if skip("eE") {
		if skip("+-"); !digits() {
			return 0, false
		}
	}
	return size, size == integer
}

func (p *parser) number(text string, whole bool) Value {
	if whole {
		if n, err := strconv.ParseInt(text, 10, 64); err == nil {
			return Int(n)
		}
		return Raw(text) // an integer of any size
	}
	f, err := strconv.ParseFloat(text, 64)
	if err == nil {
		return Float(f)
	}
	if !p.loose {
		p.at--
		p.fail("the number is out of range")
	}
	return Raw(text)
}
