package recipe

import (
	"iter"
	"math"
	"strconv"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/canonjson"
	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// A Node is a value of a recipe or variant. It merges the two layers of a
// variant as it is walked, so that nothing is copied and positions hold. The
// zero Node is absent.
type Node struct {
	under, over yamldoc.Value
	zipped      bool // a list in over stands for its element at column
	column      int
}

// present reports whether v is written at all, even as null.
func present(v yamldoc.Value) bool { return v.IsSet() || v.IsNull() }

// top returns the layer that decides what kind of value n is.
func (n Node) top() yamldoc.Value {
	if n.over.IsSet() {
		return n.over
	}
	return n.under
}

// IsSet reports whether n is present and not null.
func (n Node) IsSet() bool { return n.top().IsSet() }

// Pos returns where n's key starts, or n itself if it has none.
func (n Node) Pos() diag.Pos { return n.top().KeyPos() }

// Get follows a path of keys.
func (n Node) Get(path ...string) Node {
	for _, key := range path {
		n = n.child(n.under.Lookup(key), n.over.Lookup(key))
	}
	return n
}

// child returns the member of n whose two layers are under and over.
func (n Node) child(under, over yamldoc.Value) Node {
	child := Node{under: under, over: over, zipped: n.zipped, column: n.column}
	if n.zipped && over.IsList() {
		child.zipped = false
		child.over = elementAt(over.List(), n.column)
	}
	// Only two mappings merge. Any other value replaces the one below it, and null deletes it.
	if present(child.over) && !(child.over.IsMapping() && under.IsMapping()) {
		child.under = yamldoc.Value{}
	}
	return child
}

// elementAt returns what a list of a zip block gives for one column: its only
// element, the one at that index, or nothing if the list is too short.
func elementAt(elements []yamldoc.Value, column int) yamldoc.Value {
	switch {
	case len(elements) == 1:
		return elements[0]
	case column < len(elements):
		return elements[column]
	}
	return yamldoc.Value{}
}

// Pairs yields the keys and values of a mapping, and nothing for anything else.
func (n Node) Pairs() iter.Seq2[string, Node] {
	return func(yield func(string, Node) bool) {
		overrides := map[string]yamldoc.Value{}
		for _, p := range pairs(n.over) {
			overrides[p.Key] = p.Value
		}
		emit := func(key string, under yamldoc.Value) bool {
			child := n.child(under, overrides[key])
			delete(overrides, key)
			return !present(child.top()) || yield(key, child)
		}
		for _, p := range pairs(n.under) {
			if !emit(p.Key, p.Value) {
				return
			}
		}
		for _, p := range pairs(n.over) {
			if !emit(p.Key, yamldoc.Value{}) {
				return
			}
		}
	}
}

// pairs returns those of a mapping. For any other value it reports no error, as Value.Pairs would.
func pairs(v yamldoc.Value) []yamldoc.Pair {
	if !v.IsMapping() {
		return nil
	}
	return v.Pairs()
}

// List returns the items of a list, and nil for anything else.
func (n Node) List() []Node {
	if !n.top().IsList() {
		return nil
	}
	return yamldoc.Each(n.top().List(), func(v yamldoc.Value) Node { return Node{under: v} })
}

// Text returns a scalar as it is written, and "" for anything else.
func (n Node) Text() string {
	if v := n.top(); v.IsSet() && !v.IsList() && !v.IsMapping() {
		return v.Text()
	}
	return ""
}

// Is reports whether n is that boolean.
func (n Node) Is(b bool) bool { return n.top().Scalar() == canonjson.Bool(b) }

// Count returns a whole number from 0 to 2^31-1, quoted or not.
func (n Node) Count() (int, bool) {
	i, ok := n.top().Scalar().(canonjson.Int)
	if !ok {
		parsed, err := strconv.ParseInt(n.Text(), 10, 64)
		i = canonjson.Int(parsed)
		ok = err == nil
	}
	return int(i), ok && i >= 0 && i <= math.MaxInt32
}

// IsPositive reports whether n is a number above 0, of any size, quoted or not.
func (n Node) IsPositive() bool {
	i, _ := n.top().Scalar().(canonjson.Int)
	f, _ := strconv.ParseFloat(strings.ReplaceAll(n.Text(), "_", ""), 64)
	return i > 0 || f > 0
}
