package yamldoc

import (
	"fmt"
	"strings"

	yamltoken "github.com/goccy/go-yaml/token"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/internal/problem"
)

// A parser builds the tree of one section.
type parser struct {
	parsed
	file      *File
	src       string
	masked    string // src as the lexer saw it
	firstLine int
	defined   *anchors

	tokens               yamltoken.Tokens // not yet read
	tok, last            token
	offset, line, column int // just after tok
	lastLine             int // on which tok ends

	parent int // column of the innermost key or dash
	flow   int // brackets open
	depth  int
}

// parsed is what came of a section.
type parsed struct {
	node     *node   // nil after a syntax error
	topPairs []*node // keys and values of an outermost mapping, as written
	anchors  map[string]*node
	findings
	unclosed bool // the text ended inside quotes or brackets
}

// findings are kept apart from the file's until the section's turn comes.
type findings struct {
	errs    diag.List
	repeats []Repeat
}

func (found *findings) add(d diag.Diagnostic) { found.errs = append(found.errs, d) }

func (f *File) parse(s section, defined *anchors) (result parsed) {
	p := &parser{file: f, src: s.text, firstLine: s.line, line: s.line, column: 1, defined: defined}
	defer func() {
		if r := recover(); r != nil && r != (bailout{}) {
			p.errs = append(p.errs, problem.New(f.pos(p.line, p.column), diag.Syntax, "cannot read the YAML from here on", "check its quotes, brackets and indentation"))
		}
		result = p.parsed
		result.anchors = defined.own
	}()
	p.screen()
	p.masked, p.tokens = tokenize(p.src)
	p.last = token{line: s.line, column: 1}
	p.tok = p.last
	p.next()
	n := p.block(0, false)
	if p.tok.kind != endOfText {
		p.failUnexpected()
	}
	p.node = n
	return
}

// block parses the value after a key or dash that stands at column parent.
func (p *parser) block(parent int, afterKey bool) *node {
	start := p.tok
	// A list may stand at the same column as its key.
	if start.kind == endOfText || start.first && (start.column < parent || start.column == parent && !(afterKey && start.kind == '-')) {
		return p.newScalar(p.last, "", true)
	}
	mayNest := start.first || !afterKey
	props := p.properties()
	switch {
	case props.any() && (p.tok.first || p.tok.kind == endOfText):
		p.enter()
		defer p.leave()
		return p.apply(props, p.block(parent, afterKey))
	case p.tok.kind == '-' && mayNest && !props.any():
		return p.blockList()
	}
	n := p.apply(props, p.inline())
	if p.tok.kind != ':' || p.tok.first {
		return n
	}
	if !mayNest || p.tok.line != start.line {
		p.failColon(p.tok.offset, start)
	}
	return p.blockMapping(n, start)
}

func (p *parser) blockList() *node {
	n := p.open(list, p.tok)
	for {
		p.parent = n.column
		p.next()
		n.children = append(n.children, p.block(n.column, false))
		if p.dedents(n.column) || p.tok.kind != '-' {
			return p.close(n)
		}
	}
}

func (p *parser) blockMapping(key *node, start token) *node {
	n := p.open(mapping, start)
	for {
		p.parent = n.column
		p.next()
		n.children = append(n.children, key, p.block(n.column, true))
		if p.dedents(n.column) {
			return p.close(n)
		}
		start = p.tok
		if start.kind == '-' {
			p.failUnexpected()
		}
		key = p.apply(p.properties(), p.inline())
		if p.tok.kind != ':' || p.tok.line != start.line {
			p.fail(notAKey(p.file.pos(start.line, start.column)))
		}
	}
}

// dedents reports whether the collection at column has ended. If not, the next
// token must line up with it.
func (p *parser) dedents(column int) bool {
	if p.tok.kind == endOfText || p.tok.first && p.tok.column < column {
		return true
	}
	if !p.tok.first || p.tok.column > column {
		p.failUnexpected()
	}
	return false
}

// inline parses a value that does not depend on indentation.
func (p *parser) inline() *node {
	t := p.tok
	var n *node
	switch t.kind {
	case plainText, quotedText, blockText:
		n = p.newScalar(t, t.text, t.kind == plainText)
	case '*':
		n = p.alias(t)
	case '[':
		n = p.flowCollection(list, ']')
	case '{':
		n = p.flowCollection(mapping, '}')
	default:
		p.failAt(t.offset, "expected a value here", quoteIt)
	}
	p.next()
	return n
}

func (p *parser) flowCollection(k kind, closer byte) *node {
	opener := p.tok
	n := p.open(k, opener)
	p.flow++
	p.next()
	for p.tok.kind != closer {
		if p.tok.kind == endOfText || p.tok.kind == '-' {
			p.failInFlow(opener, closer)
		}
		n.children = append(n.children, p.flowEntry(k)...)
		if p.tok.kind == ',' {
			p.next()
		} else if p.tok.kind != closer {
			p.failInFlow(opener, closer)
		}
	}
	p.flow--
	return p.close(n)
}

// flowEntry parses an item of a list, or a key and value of a mapping.
func (p *parser) flowEntry(in kind) []*node {
	start := p.tok
	key := p.apply(p.properties(), p.inline())
	if in == list && p.tok.kind != ':' {
		return []*node{key}
	}
	value := p.newScalar(start, "", true)
	if p.tok.kind == ':' {
		if p.tok.line != start.line {
			p.failColon(p.tok.offset, start)
		}
		p.next()
		props := p.properties()
		if strings.IndexByte(",]}", p.tok.kind) < 0 && p.tok.kind != endOfText {
			value = p.inline()
		}
		value = p.apply(props, value)
	}
	if in == mapping {
		return []*node{key, value}
	}
	pair := p.open(mapping, start)
	pair.children = []*node{key, value}
	return []*node{p.close(pair)}
}

func (p *parser) failInFlow(opener token, closer byte) {
	hint := fmt.Sprintf("put a comma between items and %c after the last", closer)
	if p.unclosed = p.tok.kind == endOfText; p.unclosed || p.tok.kind == '-' {
		p.failAt(opener.offset, fmt.Sprintf("this %c is never closed", opener.kind), hint)
	}
	p.failAt(p.tok.offset, fmt.Sprintf("expected a comma, or %c to close the %c of line %d", closer, opener.kind, opener.line), hint)
}

func (p *parser) newScalar(at token, text string, plain bool) *node {
	return &node{kind: scalar, text: text, plain: plain, line: at.line, column: at.column, size: limit.ValueSize + len(text)}
}

func (p *parser) enter() {
	if p.depth++; p.depth > limit.Nesting {
		p.failTooDeep(p.file.pos(p.tok.line, p.tok.column))
	}
}

func (p *parser) leave() { p.depth-- }

func (p *parser) open(k kind, at token) *node {
	p.enter()
	return &node{kind: k, line: at.line, column: at.column, size: limit.ValueSize}
}

func (p *parser) close(n *node) *node {
	p.leave()
	for _, child := range n.children {
		n.size += child.size
	}
	if n.kind == mapping {
		if p.depth == 0 {
			p.topPairs = n.children
		}
		p.file.resolveKeys(n, p.depth == 0, &p.findings)
	}
	return n
}
