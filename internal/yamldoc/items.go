package yamldoc

import (
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/problem"
)

// An Item is one element of a file that is a list. It is parsed only when
// asked, so an item that nobody reads may be broken.
type Item struct {
	// Text is the item's lines, without the blank lines and top-level comments
	// after them. It is empty in a list written with brackets, which cannot be cut.
	Text string
	// Pos is where the item starts.
	Pos diag.Pos

	file    *File
	earlier []*Item
	result  *parsed
}

// Items cuts the file at its top-level "- " lines.
func (f *File) Items() []*Item {
	first, ok := firstContent(f.text)
	if !ok {
		return nil
	}
	indent := -1
	for l := range lines(f.text) {
		if n := l.indent(); (indent < 0 || n < indent) && isItemStart(l.text[n:]) {
			indent = n
		}
	}
	if indent < 0 || first.opensFlow() {
		return f.uncutItems()
	}
	var items []*Item
	var start int
	for l := range lines(f.text) {
		n := l.indent()
		if l.number < first.number || l.isFiller() && (n <= indent || n == len(l.text)) {
			continue
		}
		if l.number == first.number || n == indent && isItemStart(l.text[n:]) {
			start = l.offset
			items = append(items, &Item{Pos: f.pos(l.number, n+1), file: f, earlier: items})
		}
		items[len(items)-1].Text = f.text[start:l.end()]
	}
	return items
}

func (f *File) uncutItems() []*Item {
	root := f.Root()
	var items []*Item
	for _, v := range root.List() {
		items = append(items, &Item{Pos: v.Pos(), file: f, result: &parsed{node: v.node}})
	}
	f.refused = f.refused || root.Bad()
	return items
}

// End returns the start of the item's last line.
func (it *Item) End() diag.Pos { return it.file.pos(it.Pos.Line+strings.Count(it.Text, "\n"), 1) }

// Value parses the item and reports its errors to the file.
func (it *Item) Value(name string) Value {
	it.parse()
	it.file.report(it.result.errs...)
	n := it.result.node
	if n == nil {
		n = &node{kind: broken, bad: true}
	}
	return Value{file: it.file, name: name, node: n, required: true}
}

// Peek parses the item without reporting. It returns false if it has errors.
func (it *Item) Peek() (Value, bool) {
	it.parse()
	return Value{file: it.file, node: it.result.node}, len(it.result.errs) == 0
}

func (it *Item) parse() {
	if it.result != nil {
		return
	}
	result := it.file.parse(section{it.Text + "\n", it.Pos.Line}, &anchors{outer: it.findAnchor})
	switch n := result.node; {
	case n == nil:
	case n.kind == list && len(n.children) == 1:
		result.node = n.children[0]
	default:
		result.node = nil
		result.errs = append(result.errs, problem.New(it.Pos, diag.Syntax, "expected an item of the list", `start each one with "- " at the same column`))
	}
	it.result = &result
}

// findAnchor parses just those earlier items that may define the anchor.
func (it *Item) findAnchor(name string) *node {
	for _, other := range slices.Backward(it.earlier) {
		if !strings.Contains(other.Text, "&"+name) {
			continue
		}
		if _, ok := other.Peek(); ok && other.result.anchors[name] != nil {
			return other.result.anchors[name]
		}
	}
	return nil
}
