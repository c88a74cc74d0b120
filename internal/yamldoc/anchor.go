package yamldoc

import (
	"regexp"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/internal/problem"
)

// anchors are the values that an alias may name.
type anchors struct {
	own   map[string]*node
	outer func(name string) *node // may be nil
}

func (a *anchors) define(name string, n *node) {
	if a.own == nil {
		a.own = map[string]*node{}
	}
	a.own[name] = n
}

func (a *anchors) find(name string) *node {
	if n := a.own[name]; n != nil || a.outer == nil {
		return n
	}
	return a.outer(name)
}

var anchorInText = regexp.MustCompile(`&([\w-]+)`)

// markBroken defines the anchors of text that failed to parse, so that their
// aliases do not repeat its error.
func (a *anchors) markBroken(text string) {
	for _, m := range anchorInText.FindAllStringSubmatch(text, -1) {
		if a.own[m[1]] == nil {
			a.define(m[1], &node{kind: broken, bad: true})
		}
	}
}

// properties are the anchor and tag before a value.
type properties struct{ anchor, tag string }

func (p properties) any() bool { return p != properties{} }

func (p *parser) properties() (props properties) {
	for !props.any() || !p.tok.first {
		switch t := p.tok; {
		case t.kind == '&' && props.anchor == "":
			props.anchor = t.text
		case t.kind == '!' && props.tag == "":
			switch t.text {
			case "!!str", "!!int", "!!float", "!!bool", "!!null", "!!seq", "!!map":
				props.tag = t.text
			default:
				p.failAt(t.offset, "tag "+problem.Quote(t.text)+" is not supported", quoteIt)
			}
		default:
			return props
		}
		p.next()
	}
	return props
}

func (p *parser) apply(props properties, n *node) *node {
	if props.tag != "" && n.kind == scalar {
		n.plain = props.tag != "!!str"
	}
	if props.anchor != "" {
		p.defined.define(props.anchor, n)
	}
	return n
}

// alias returns a value that shares the anchor's children. Nothing is copied,
// but whoever walks the tree pays for each use, so uses are on a budget.
func (p *parser) alias(t token) *node {
	target := p.defined.find(t.text)
	if target == nil {
		p.failAt(t.offset, "*"+t.text+" is an alias, and no anchor &"+t.text+" comes before it", "if this is text or a pattern, put it in quotes")
	}
	if p.file.aliasSize += target.size; p.file.aliasSize > limit.AliasSize {
		p.file.aliasSize = limit.AliasSize
		p.abort(p.posAt(t.offset), diag.Limit, aliasesTooLarge, "use fewer aliases inside anchors")
	}
	n := *target
	n.line, n.column = t.line, t.column
	return &n
}
