package yamldoc

import (
	"cmp"

	"github.com/sweepplan/sweepplan/internal/limit"
)

// properties are the anchor and tag before a value.
type properties struct {
	anchor *node // stands in for the value until that is whole; its text is the name
	tag    *token
}

func (props properties) any() bool { return props != properties{} }

// properties reads them to the end of the line, or beyond it inside brackets.
func (p *parser) properties() (props properties) {
	for (p.tok.kind == '&' || p.tok.kind == '!') && (!props.any() || !p.tok.first || p.flow > 0) {
		if t := p.tok; t.kind == '!' {
			props = p.join(props, properties{tag: &t})
		} else {
			standIn := &node{kind: unfinished, text: t.text}
			if p.anchors == nil {
				p.anchors = map[string]*node{}
			}
			p.anchors[t.text] = standIn
			props = p.join(props, properties{anchor: standIn})
		}
		p.next()
	}
	return props
}

func (p *parser) join(a, b properties) properties {
	if a.anchor != nil && b.anchor != nil || a.tag != nil && b.tag != nil {
		p.failAt(p.tok.offset, "a value can have only one anchor and one tag", quoteIt)
	}
	return properties{anchor: cmp.Or(a.anchor, b.anchor), tag: cmp.Or(a.tag, b.tag)}
}

func (p *parser) apply(props properties, n *node) *node {
	if props.tag != nil {
		p.applyTag(props.tag, n)
	}
	// The name may have been given again inside the value, and the later holds.
	if a := props.anchor; a != nil && p.anchors[a.text] == a {
		p.anchors[a.text] = n
	}
	return n
}

// alias returns a value that shares the anchor's children. Nothing is copied,
// but whoever walks the tree pays for each use, so uses are on a budget.
func (p *parser) alias(props properties) *node {
	t := &p.tok
	target := p.anchors[t.text]
	if target == nil && p.outer != nil {
		target = p.outer(t.text)
	}
	switch {
	case target == nil:
		message := "*" + t.text + " is an alias, and no anchor &" + t.text + " comes before it"
		p.failAt(t.offset, message, "if this is text or a pattern, put it in quotes")
	case props.any():
		p.failAt(t.offset, "an alias cannot have an anchor or a tag", quoteIt)
	case target.kind == unfinished:
		message := "*" + t.text + " is an alias of a value that holds it"
		p.failAt(t.offset, message, "a value cannot contain itself; move the anchor")
	}
	p.file.aliasSize += int(target.size)
	if p.file.aliasSize > limit.AliasSize {
		p.file.aliasSize = limit.AliasSize
		p.fail(aliasesTooLarge.at(p.pos(*t)))
	}
	n := p.newNode(target.kind, t, "")
	*n = *target
	n.line = t.line
	n.column = t.column
	return n
}
