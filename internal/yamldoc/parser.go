package yamldoc

import (
	"fmt"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/limit"
)

// A section is a run of whole lines that is parsed alone.
type section struct {
	start, end int // offsets in the file's text
	line       int // of start
}

// A parser builds the tree of one section.
type parser struct {
	parsed
	builder
	file    *File
	section section
	src     string                  // the file's text, up to the section's end
	outer   func(name string) *node // finds an anchor before the section; may be nil

	tok, last    token
	offset       int // just after tok
	line, column int32

	parent int32 // column of the innermost key or dash
	flow   int   // brackets open
	depth  int
}

// parsed is what came of a section.
type parsed struct {
	findings
	node     *node   // nil after a syntax error
	topPairs []*node // keys and values of an outermost mapping, as written
	anchors  map[string]*node
	unclosed bool // the text ended inside quotes or brackets
}

// findings are kept apart from the file's, as not every parse is reported.
type findings struct {
	errs    diag.List
	repeats []Repeat
}

func (found *findings) add(d diag.Diagnostic) {
	if len(found.errs) <= limit.Errors {
		found.errs = append(found.errs, d)
	}
}

func (f *File) parse(s section, outer func(name string) *node) (result parsed) {
	p := &parser{file: f, section: s, outer: outer, offset: s.start, line: int32(s.line), column: 1}
	defer func() {
		if r := recover(); r != nil && r != (bailout{}) {
			const hint = "the file may well be right; please report this, with the lines around this one"
			message := fmt.Sprintf("a bug of sweepplan stopped it from reading the YAML here: %v", r)
			p.add(diag.NewError(p.pos(p.tok), diag.Bug, message, hint))
		}
		result = p.parsed
	}()
	p.tok = token{line: p.line, column: 1}
	p.src = f.text[:s.end]
	p.screen()
	p.next()
	n := p.block(0, afterDash)
	if p.tok.kind != endOfText {
		p.failUnexpected()
	}
	p.node = n
	return
}

// A place is what a value follows, which settles where its collections may start.
type place int

const (
	afterDash     place = iota // on the same line
	afterKey                   // on a later line, and a list at the key's own column
	afterExplicit              // either: after "?" or the ":" that answers it
)

// valueAfter passes the indicator of a collection at column, and parses what follows.
func (p *parser) valueAfter(column int32, at place) *node {
	p.parent = column
	p.next()
	return p.block(column, at)
}

// block parses a value that belongs to the collection at column parent.
func (p *parser) block(parent int32, at place) *node {
	var above properties // those that end their line are not the first key's
	for !p.endsValue(parent, at) {
		start := p.tok
		props := p.properties()
		if !props.any() || !p.tok.first && p.tok.kind != endOfText {
			return p.apply(above, p.blockContent(start, props, start.first || at != afterKey))
		}
		above = p.join(above, props)
	}
	return p.apply(above, p.empty(p.last))
}

func (p *parser) endsValue(parent int32, at place) bool {
	t := &p.tok
	mayAlign := t.kind == '-' && at != afterDash || t.kind == blockText
	return t.kind == endOfText || t.first && (t.column < parent || t.column == parent && !mayAlign)
}

func (p *parser) blockContent(start token, props properties, mayNest bool) *node {
	if mayNest && start.kind == '-' {
		return p.blockList()
	}
	if mayNest && start.kind == '?' {
		return p.blockMapping(start, nil)
	}
	n := p.inline(props)
	if p.tok.kind != ':' || p.tok.first {
		return n
	}
	if !mayNest || p.tok.line != start.line {
		p.failColon(start)
	}
	return p.blockMapping(start, n)
}

func (p *parser) blockList() *node {
	n, base := p.open(list, p.tok)
	for {
		p.push(p.valueAfter(n.column, afterDash))
		if p.dedents(n.column) || p.tok.kind != '-' {
			return p.close(n, base)
		}
	}
}

// blockMapping takes the first key if that has been parsed.
func (p *parser) blockMapping(start token, key *node) *node {
	n, base := p.open(mapping, start)
	for ; ; key = nil {
		if key == nil && p.tok.kind == '?' {
			p.explicitPair(n.column)
		} else {
			if key == nil {
				key = p.blockKey()
			}
			p.push(key)
			p.push(p.valueAfter(n.column, afterKey))
		}
		if p.dedents(n.column) {
			return p.close(n, base)
		}
	}
}

func (p *parser) blockKey() *node {
	start := p.tok
	if start.kind == '-' {
		p.failUnexpected()
	}
	key := p.inline(p.properties())
	if p.tok.kind != ':' || p.tok.line != start.line {
		p.fail(notAKey(p.pos(start)))
	}
	return key
}

// explicitPair parses "? key", and the ": value" below it if there is one.
func (p *parser) explicitPair(column int32) {
	start := p.tok
	p.push(p.valueAfter(column, afterExplicit))
	if !p.dedents(column) && p.tok.kind == ':' {
		p.push(p.valueAfter(column, afterExplicit))
	} else {
		p.push(p.empty(start))
	}
}

// dedents reports whether the collection at column has ended. If not, the next
// token must line up with it.
func (p *parser) dedents(column int32) bool {
	if p.tok.kind == endOfText || p.tok.first && p.tok.column < column {
		return true
	}
	if !p.tok.first || p.tok.column > column {
		p.failUnexpected()
	}
	return false
}

// inline parses a value that does not depend on indentation.
func (p *parser) inline(props properties) *node {
	var n *node
	switch t := &p.tok; t.kind {
	case plainText, quotedText, blockText:
		n = p.newNode(scalar, t, t.text)
		n.plain = t.kind == plainText
	case '*':
		n = p.alias(props)
	case '[':
		n = p.flowCollection(list, ']')
	case '{':
		n = p.flowCollection(mapping, '}')
	default:
		if !props.any() {
			p.failNoValue()
		}
		return p.apply(props, p.empty(p.last))
	}
	p.next()
	return p.apply(props, n)
}

func (p *parser) flowCollection(k kind, closer byte) *node {
	opener := p.tok
	n, base := p.open(k, opener)
	p.flow++
	p.next()
	for p.tok.kind != closer {
		if p.tok.kind == endOfText || p.tok.kind == '-' {
			p.failInFlow(opener, closer)
		}
		p.flowEntry(k)
		if p.tok.kind == ',' {
			p.next()
		} else if p.tok.kind != closer {
			p.failInFlow(opener, closer)
		}
	}
	p.flow--
	return p.close(n, base)
}

// flowEntry parses an item of a list, or a key and value of a mapping.
func (p *parser) flowEntry(in kind) {
	start := p.tok
	explicit := start.kind == '?'
	var key *node
	if explicit {
		key = p.flowValueAfter(start)
	} else {
		key = p.inline(p.properties())
	}
	if in == list && !explicit && p.tok.kind != ':' {
		p.push(key)
		return
	}
	var pair *node
	var base int
	if in == list {
		pair, base = p.open(mapping, start)
	}
	p.push(key)
	switch {
	case p.tok.kind != ':':
		p.push(p.empty(start))
	case p.tok.line != start.line && !explicit && !(in == mapping && p.tok.first):
		p.failColon(start)
	default:
		value := p.tok
		p.push(p.flowValueAfter(start))
		if p.tok.kind == ':' {
			p.failColon(value)
		}
	}
	if in == list {
		p.push(p.close(pair, base))
	}
}

// flowValueAfter passes the "?" or ":" of an entry, and parses what follows.
func (p *parser) flowValueAfter(entry token) *node {
	p.next()
	switch p.tok.kind {
	case ',', ':', ']', '}', endOfText:
		return p.empty(entry)
	}
	return p.inline(p.properties())
}

func (p *parser) empty(at token) *node {
	n := p.newNode(scalar, &at, "")
	n.plain = true
	return n
}

// open starts a collection, whose children are those pushed from base on.
func (p *parser) open(k kind, at token) (n *node, base int) {
	p.depth++
	if p.depth > limit.Nesting {
		message := fmt.Sprintf("nesting passes the limit of %d levels", limit.Nesting)
		p.fail(diag.NewError(p.pos(p.tok), diag.Limit, message, "flatten it, or close the brackets"))
	}
	return p.newNode(k, &at, ""), len(p.stack)
}

func (p *parser) close(n *node, base int) *node {
	p.depth--
	p.adopt(n, base)
	if n.kind == mapping {
		if p.depth == 0 {
			p.topPairs = n.children
		}
		p.file.resolveKeys(n, p.depth == 0, &p.findings)
	}
	return n
}
