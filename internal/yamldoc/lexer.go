package yamldoc

import (
	"strings"
	"unicode/utf8"
)

// A token is an indicator, a name or a scalar.
type token struct {
	kind         byte // one of the constants below, or an indicator: - ? : , [ ] { } & * !
	first        bool // on its line
	line, column int32
	offset       int
	text         string
}

const (
	endOfText byte = iota
	plainText
	quotedText
	blockText
)

const quoteIt = "if this is text, put it in quotes"

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' }

func isFlowMark(c byte) bool { return c == ',' || c == '[' || c == ']' || c == '{' || c == '}' }

// at returns the byte at offset. The end of the text counts as a line break.
func (p *parser) at(offset int) byte {
	if offset < len(p.src) {
		return p.src[offset]
	}
	return '\n'
}

// endsWord reports whether the byte at offset parts what is before it from what follows.
func (p *parser) endsWord(offset int) bool {
	c := p.at(offset)
	return isSpace(c) || p.flow > 0 && isFlowMark(c)
}

// next moves to the next token. Where a token ends depends on the open brackets
// and the innermost key or dash, so the parser must have updated those.
func (p *parser) next() {
	p.last = p.tok
	first, tabbed := p.skipFiller()
	p.tok = token{offset: p.offset, line: p.line, column: p.column, first: first}
	if p.offset == len(p.src) {
		return
	}
	if first && tabbed && p.flow == 0 {
		p.failTab(p.offset)
	}
	if first && !p.file.foreign && startsWithOddSpace(p.src[p.offset:]) {
		p.fail(oddIndent.at(p.posAt(p.offset)))
	}
	p.advance(p.read())
	if p.file.onToken != nil {
		p.file.onToken(p.tok, p.offset)
	}
}

// skipFiller passes spaces and comments. It reports whether nothing else is
// before the next token on its line, and whether it passed a tab on that line.
func (p *parser) skipFiller() (first, tabbed bool) {
	first = p.column == 1
	for ; p.offset < len(p.src); p.offset++ {
		switch p.src[p.offset] {
		case ' ':
			p.column++
		case '\t':
			p.column++
			tabbed = true
		case '\n':
			p.line = p.line + 1
			p.column = 1
			first = true
			tabbed = false
		case '#':
			p.offset = p.lineEnd(p.offset) - 1
		default:
			return first, tabbed
		}
	}
	return first, tabbed
}

func (p *parser) skipSpace(offset int) int {
	for offset < len(p.src) && isSpace(p.src[offset]) {
		offset++
	}
	return offset
}

func (p *parser) lineEnd(offset int) int {
	if n := strings.IndexByte(p.src[offset:], '\n'); n >= 0 {
		return offset + n
	}
	return len(p.src)
}

func (p *parser) advance(to int) {
	line := p.line
	column := p.column
	for _, c := range []byte(p.src[p.offset:to]) {
		if c == '\n' {
			line = line + 1
			column = 1
		} else if utf8.RuneStart(c) {
			column++
		}
	}
	p.offset = to
	p.line = line
	p.column = column
}

// read fills in p.tok and returns the offset of its end.
func (p *parser) read() (end int) {
	switch c := p.src[p.offset]; c {
	case '-', '?', ':':
		if !p.isIndicator(c) {
			break
		}
		fallthrough
	case ',', '[', ']', '{', '}':
		p.tok.kind = c
		return p.offset + 1
	case '&', '*':
		return p.readName()
	case '!':
		return p.readTag()
	case '"', '\'':
		return p.readQuoted()
	case '|', '>':
		return p.readBlock()
	case '%', '@', '`':
		if p.column == 1 && strings.HasPrefix(p.src[p.offset:], "```") {
			p.fail(codeFence.at(p.posAt(p.offset)))
		}
		p.failStart()
	}
	return p.readPlain()
}

// isIndicator tells a dash, question mark or colon from the start of text.
func (p *parser) isIndicator(c byte) bool {
	if p.flow == 0 || c == '-' {
		return isSpace(p.at(p.offset + 1))
	}
	afterKey := strings.IndexByte("[{,:", p.last.kind) < 0 // as in JSON's "a":1
	return c == '?' || afterKey || p.endsWord(p.offset+1)
}

// leadingName returns the characters that an anchor's name may have, from the start of s.
func leadingName(s string) string {
	for i := range len(s) {
		c := s[i]
		isLetter := c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z'
		if !isLetter && !isDigit(c) && c != '-' && c != '_' {
			return s[:i]
		}
	}
	return s
}

func (p *parser) readName() (end int) {
	name := leadingName(p.src[p.offset+1:])
	end = p.offset + 1 + len(name)
	if name == "" && p.endsWord(end) {
		p.failStart()
	}
	// PyYAML ends the name of &a:b at the colon, and YAML 1.2 does not.
	unclear := p.src[p.offset] == '&' && p.at(end) == ':' && !p.file.foreign
	if name == "" || unclear || strings.IndexByte(" \t\n?:,]}", p.at(end)) < 0 {
		const rule = ` starts an anchor or alias, whose name may have only letters, digits, "-" and "_"`
		p.failAt(p.offset, p.src[p.offset:p.offset+1]+rule, quoteIt)
	}
	p.tok.kind = p.src[p.offset]
	p.tok.text = name
	return end
}

func (p *parser) readTag() (end int) {
	verbatim := p.at(p.offset+1) == '<' // may hold commas, up to its ">"
	for end = p.offset; !p.endsWord(end) || verbatim && p.at(end) == ','; end++ {
		verbatim = verbatim && p.src[end] != '>'
	}
	p.tok.kind = '!'
	p.tok.text = p.src[p.offset:end]
	return end
}
