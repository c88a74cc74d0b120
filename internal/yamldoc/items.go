package yamldoc

import (
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
)

// An Item is one element of a file that is a list. It is parsed only when
// asked, so an item that nobody reads may be broken.
type Item struct {
	// Text is the item's lines, without the blank lines and top-level comments
	// after them. It is empty in a list that cannot be cut, such as one written
	// with brackets.
	Text string
	// Pos is where the item starts.
	Pos diag.Pos

	list    *itemList
	section section // up to the next item, as a block scalar may keep blank lines
	result  *parsed
}

// An itemList is what the items of a file share.
type itemList struct {
	file     *File
	items    []*Item
	indexed  int                // how many items have their anchors in definers
	definers map[string][]*Item // by anchor, in file order
}

// Items cuts the file at its top-level "- " lines.
func (f *File) Items() []*Item {
	first, ok := firstContent(f.text)
	if !ok {
		return nil
	}
	list := &itemList{file: f, definers: map[string][]*Item{}}
	indent := itemIndent(f.text)
	if indent < 0 || first.opensFlow() {
		return list.uncut(f.Root())
	}
	list.cut(first, indent)
	if list.mayBeMiscut() {
		if whole := f.parseWhole(); whole.node != nil {
			f.accept(whole.findings)
			return list.uncut(Value{file: f, name: "the file", node: whole.node})
		}
	}
	return slices.Clone(list.items)
}

// itemIndent returns the least indentation of a "- " line, or -1.
func itemIndent(text string) int {
	least := -1
	for l := range lines(text) {
		if n := l.indent(); (least < 0 || n < least) && isItemStart(l.text[n:]) {
			least = n
			if n == 0 {
				break
			}
		}
	}
	return least
}

func (list *itemList) cut(first line, indent int) {
	f := list.file
	var items slab[Item]
	var last *Item
	for l := range lines(f.text) {
		n := l.indent()
		if l.number < first.number || n == len(l.text) || n <= indent && l.isFiller() {
			continue
		}
		if last == nil || n == indent && isItemStart(l.text[n:]) {
			if last != nil {
				last.section.end = l.offset
			}
			last = &items.take(1)[0]
			last.Pos = f.pos(l.number, n+1)
			last.list = list
			last.section = section{start: l.offset, end: len(f.text), line: l.number}
			list.items = append(list.items, last)
		}
		last.Text = f.text[last.section.start:l.end()]
	}
}

// mayBeMiscut reports whether the list has an anchor or tag of its own, or a
// cut went through quotes or brackets. To parse little, it trusts the cut
// between two items that start with the same key or bracket.
func (list *itemList) mayBeMiscut() bool {
	if c := list.items[0].Text[list.items[0].Pos.Column-1]; c == '&' || c == '!' {
		return true
	}
	for i, next := range list.items[1:] {
		it := list.items[i]
		opening := it.Text[:strings.IndexAny(it.Text, ":[{")+1]
		if (opening == "" || !strings.HasPrefix(next.Text, opening)) && it.parse().unclosed {
			return true
		}
	}
	return false
}

func (list *itemList) uncut(root Value) (items []*Item) {
	for _, v := range root.List() {
		items = append(items, &Item{Pos: v.Pos(), list: list, result: &parsed{node: v.node}})
	}
	list.file.refused = root.Bad()
	return items
}

// End returns the start of the item's last line.
func (it *Item) End() diag.Pos {
	return it.list.file.pos(it.Pos.Line+strings.Count(it.Text, "\n"), 1)
}

// Value parses the item and reports its errors to the file.
func (it *Item) Value(name string) Value {
	result := it.parse()
	it.list.file.report(result.errs...)
	n := result.node
	if n == nil {
		n = &node{kind: broken, bad: true}
	}
	return Value{file: it.list.file, name: name, node: n, required: true}
}

// Peek parses the item without reporting. It returns false if it has errors.
func (it *Item) Peek() (Value, bool) {
	result := it.parse()
	return Value{file: it.list.file, node: result.node}, len(result.errs) == 0
}

func (it *Item) parse() *parsed {
	if it.result != nil {
		return it.result
	}
	result := it.list.file.parse(it.section, it.findAnchor)
	switch n := result.node; {
	case n == nil:
	case n.kind == list && len(n.children) == 1:
		result.node = n.children[0]
	default:
		result.node = nil
		const hint = `start each one with "- " at the same column`
		result.add(diag.NewError(it.Pos, diag.Syntax, "expected an item of the list", hint))
	}
	it.result = &result
	return it.result
}

// findAnchor looks in the earlier items. Those that may define an anchor are
// parsed once each and in order, so a chain of aliases does not recurse.
func (it *Item) findAnchor(name string) *node {
	list := it.list
	for list.items[list.indexed].Pos.Line < it.Pos.Line {
		if other := list.items[list.indexed]; strings.Contains(other.Text, "&") && len(other.parse().errs) == 0 {
			for name := range other.result.anchors {
				list.definers[name] = append(list.definers[name], other)
			}
		}
		list.indexed++
	}
	definers := list.definers[name]
	compareLine := func(other *Item, line int) int { return other.Pos.Line - line }
	earlier, _ := slices.BinarySearchFunc(definers, it.Pos.Line, compareLine)
	if earlier == 0 {
		return nil
	}
	return definers[earlier-1].result.anchors[name]
}
