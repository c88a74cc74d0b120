package yamldoc

import "slices"

type kind uint8

const (
	scalar kind = iota
	list
	mapping
	broken     // could not be parsed
	unfinished // is being parsed
)

type node struct {
	kind         kind
	plain        bool // unquoted, so it may be null, a number or a bool
	bad          bool // an error about it has been reported
	partial      bool // a mapping that may have lost keys to a reported error
	line, column int32
	size         int32 // with aliases expanded; see limit.AliasSize
	text         string
	children     []*node // items, or keys and values in turn
}

func (n *node) isNull() bool {
	if n.kind != scalar || !n.plain {
		return false
	}
	switch n.text {
	case "", "~", "null", "Null", "NULL":
		return true
	}
	return false
}

func (n *node) isMergeKey() bool { return n.plain && n.text == "<<" }

func (n *node) same(other *node) bool {
	if n == nil || other == nil {
		return n == other
	}
	return n.kind == other.kind && n.kind != broken && n.plain == other.plain && n.text == other.text &&
		slices.EqualFunc(n.children, other.children, (*node).same)
}
