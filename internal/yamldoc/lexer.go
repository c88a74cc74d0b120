package yamldoc

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml/scanner"
	yamltoken "github.com/goccy/go-yaml/token"
)

// A token is one of the lexer's tokens, found again in the source.
type token struct {
	kind         byte // one of the constants below, or an indicator: - : , [ ] { } & * !
	text         string
	offset       int
	line, column int
	first        bool // on its line
}

const (
	endOfText byte = iota
	plainText
	quotedText
	blockText
)

// tokenize runs the lexer over a copy of src in which the characters that it
// mishandles are replaced, byte for byte, by harmless ones.
func tokenize(src string) (masked string, tokens yamltoken.Tokens) {
	b := []byte(src)
	var previous byte // the last character that is not a space
	for i, c := range b {
		switch {
		case c == '\t':
			b[i] = ' '
		case c == '<': // it takes "<<:" for a merge key even inside text
			b[i] = '_'
		case c == ':' && i+1 < len(b) && !isSpace(b[i+1]) && strings.IndexByte(",[]{}", b[i+1]) < 0 && strings.IndexByte(`"']}`, previous) < 0:
			b[i] = '_' // it splits "cluster:east" inside braces
		}
		if !isSpace(c) {
			previous = c
		}
	}
	masked = string(b)
	var s scanner.Scanner
	s.Init(masked + "\n")
	tokens, _ = s.Scan() // an error also ends the tokens with an invalid one
	return masked, tokens
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' }

// next moves to the next token. The lexer's own positions drift, so each token
// is matched against the source, which also proves that no text was skipped.
func (p *parser) next() {
	p.last = p.tok
	p.skipFiller()
	p.tok = token{offset: p.offset, line: p.line, column: p.column, first: p.line > p.lastLine}
	lexed := p.pop()
	if p.offset == len(p.src) {
		return
	}
	if p.tok.first && p.flow == 0 && strings.Contains(p.src[p.offset-p.column+1:p.offset], "\t") {
		p.failTab(p.offset)
	}
	size := p.read(lexed)
	p.advance(p.offset + size)
	p.lastLine = p.line
	if p.src[p.offset-1] == '\n' {
		p.lastLine--
	}
}

func (p *parser) pop() *yamltoken.Token {
	for len(p.tokens) > 0 {
		t := p.tokens[0]
		if p.tokens = p.tokens[1:]; t.Type != yamltoken.CommentType {
			return t
		}
	}
	return &yamltoken.Token{Type: yamltoken.InvalidType}
}

func (p *parser) skipFiller() {
	i := p.offset
	for i < len(p.src) && (isSpace(p.src[i]) || p.src[i] == '#') {
		if p.src[i] == '#' {
			i = p.lineEnd(i)
		} else {
			i++
		}
	}
	p.advance(i)
}

func (p *parser) lineEnd(offset int) int {
	if n := strings.IndexByte(p.src[offset:], '\n'); n >= 0 {
		return offset + n
	}
	return len(p.src)
}

func (p *parser) advance(to int) {
	for ; p.offset < to; p.offset++ {
		if c := p.src[p.offset]; c == '\n' {
			p.line, p.column = p.line+1, 1
		} else if utf8.RuneStart(c) {
			p.column++
		}
	}
}

const quoteIt = "if this is text, put it in quotes"

var anchorName = regexp.MustCompile(`^[\w-]+`)

// read fills in p.tok from the lexer's token and returns its size in the source.
func (p *parser) read(lexed *yamltoken.Token) int {
	rest := p.src[p.offset:]
	c := rest[0]
	switch lexed.Type {
	case yamltoken.SequenceEntryType, yamltoken.MappingValueType, yamltoken.CollectEntryType,
		yamltoken.SequenceStartType, yamltoken.SequenceEndType, yamltoken.MappingStartType, yamltoken.MappingEndType:
		if lexed.Value == rest[:1] {
			p.tok.kind = c
			return 1
		}
	case yamltoken.AnchorType, yamltoken.AliasType:
		if name := anchorName.FindString(rest[1:]); name != "" && lexed.Value == rest[:1] && p.pop().Value == name {
			p.tok.kind, p.tok.text = c, name
			return 1 + len(name)
		}
	case yamltoken.TagType:
		if strings.HasPrefix(rest, lexed.Value) {
			p.tok.kind, p.tok.text = c, lexed.Value
			return len(lexed.Value)
		}
	case yamltoken.LiteralType, yamltoken.FoldedType:
		if c == '|' || c == '>' {
			return p.readBlock()
		}
	case yamltoken.SingleQuoteType, yamltoken.DoubleQuoteType:
		if c == '"' || c == '\'' {
			return p.readQuoted()
		}
	case yamltoken.InvalidType:
		if c == '"' || c == '\'' {
			p.readQuoted() // fails with a more exact reason, if it knows one
		}
	default:
		if size := p.matchPlain(p.offset, lexed); size > 0 && (c != '?' || p.flow == 0) {
			return p.readPlain(size + p.matchWrapped(p.offset+size))
		}
	}
	r, _ := utf8.DecodeRuneInString(rest)
	p.failAt(p.offset, "a value cannot start with "+string(r)+" here", quoteIt)
	return 0
}

// matchPlain returns the size of t at offset, or 0 if it is not unquoted text.
func (p *parser) matchPlain(offset int, t *yamltoken.Token) int {
	if t.Indicator != yamltoken.NotIndicator || t.Type == yamltoken.InvalidType ||
		t.Type == yamltoken.DocumentHeaderType || t.Type == yamltoken.DocumentEndType {
		return 0
	}
	return matchIgnoringSpace(p.masked[offset:], t.Value)
}

// matchWrapped takes the rest of unquoted text that is wrapped inside brackets,
// which the lexer cuts at a line with less indentation.
func (p *parser) matchWrapped(offset int) (size int) {
	for p.flow > 0 && len(p.tokens) > 0 {
		more := p.matchPlain(offset+size, p.tokens[0])
		if more == 0 {
			break
		}
		size += more
		p.tokens = p.tokens[1:]
	}
	return size
}

// matchIgnoringSpace returns how much of src spells value, or 0 if it does not.
func matchIgnoringSpace(src, value string) int {
	n := 0
	for i := range len(value) {
		if isSpace(value[i]) {
			continue
		}
		for n < len(src) && isSpace(src[n]) {
			n++
		}
		if n == len(src) || src[n] != value[i] {
			return 0
		}
		n++
	}
	return n
}
