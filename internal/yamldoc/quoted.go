package yamldoc

import (
	"errors"
	"io"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/goccy/go-yaml/scanner"
	yamltoken "github.com/goccy/go-yaml/token"
)

// readQuoted reads text in quotes. It gives the scanner one line at a time,
// because that drops escaped spaces and keeps tabs where it joins lines.
func (p *parser) readQuoted() (end int) {
	quote := p.src[p.offset]
	var wrapped []byte
	start := p.offset + 1 // of the line's text
	end = start           // of that text, less trailing spaces
	for i := start; i < len(p.src); {
		switch c := p.src[i]; {
		case c == quote && (c == '"' || p.at(i+1) != c):
			p.tok.kind = quotedText
			p.tok.text = string(wrapped) + unquote(quote, p.src[start:i])
			return i + 1
		case c == ' ' || c == '\t':
			i++
			continue
		case c == '\n':
			next := p.skipSpace(i)
			wrapped = append(wrapped, unquote(quote, p.src[start:end])...)
			wrapped = append(wrapped, fold(p.breaks(i, next))...)
			start = next
			i = next
		case c == quote:
			i += len("''")
		case c != '\\' || quote == '\'':
			i++
		case p.at(i+1) == '\n':
			next := p.skipSpace(i + 1)
			wrapped = append(wrapped, unquote(quote, p.src[start:i])...)
			wrapped = append(wrapped, p.breaks(i+2, next)...)
			start = next
			i = next
		default:
			size := escapeSize(p.src[i:])
			if size == 0 {
				p.failAt(i, "invalid escape in double quotes", `write a backslash as \\, or use single quotes`)
			}
			i += size
		}
		end = i
	}
	p.unclosed = true
	p.failAt(p.offset, "this quote is never closed", "end the text with "+string(quote))
	return 0
}

// unquote returns what one line of quoted text stands for.
func unquote(quote byte, text string) string {
	if quote == '"' && strings.Contains(text, "\t") { // the scanner loses its place at a tab
		text = strings.NewReplacer(`\\`, `\\`, "\\\t", `\t`, "\t", `\t`).Replace(text)
	}
	var s scanner.Scanner
	s.Init(string(quote) + text + string(quote))
	var tokens yamltoken.Tokens
	for {
		more, err := s.Scan()
		if errors.Is(err, io.EOF) {
			return tokens[0].Value
		}
		if err != nil {
			panic(err) // readQuoted has checked the text
		}
		tokens = append(tokens, more...)
	}
}

// escapeSize returns the size of the escape that s starts with, or 0 if it is
// invalid. The scanner takes any letter for a hexadecimal digit.
func escapeSize(s string) int {
	if strings.IndexByte("0abt\tnvfre \"\\/N_LP", s[1]) >= 0 {
		return 2
	}
	r, size := hexEscape(s)
	if utf8.ValidRune(r) {
		return size
	}
	// JSON writes a character above U+FFFF as two escapes.
	if low, more := hexEscape(s[size:]); s[1] == 'u' && more == size && utf16.DecodeRune(r, low) != utf8.RuneError {
		return size + more
	}
	return 0
}

func hexEscape(s string) (r rune, size int) {
	for i, prefix := range []string{`\x`, `\u`, `\U`} {
		if size := 2 + 2<<i; strings.HasPrefix(s, prefix) && len(s) >= size {
			if n, err := strconv.ParseUint(s[2:size], 16, 31); err == nil {
				return rune(n), size
			}
		}
	}
	return -1, 0
}
