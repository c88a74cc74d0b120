package yamldoc

import (
	"cmp"
	"slices"

	"github.com/sweepplan/sweepplan/diag"
)

// OpenForeign is [Open] for a file that belongs to another program. A repeated
// key is no error: the last wins, as in PyYAML, and every "<<" is merged.
func OpenForeign(name string, data []byte) *File {
	f := Open(name, data)
	f.foreign = true
	return f
}

// A Repeat is a key that replaces the value of an earlier one with another.
type Repeat struct {
	Key        string
	Pos, First diag.Pos // of the later key, and of the one that it overrides
}

// Repeats returns those that [File.Root] found in a foreign file, in file order.
func (f *File) Repeats() []Repeat {
	return slices.SortedFunc(slices.Values(f.repeats), func(a, b Repeat) int {
		return cmp.Or(a.Pos.Line-b.Pos.Line, a.Pos.Column-b.Pos.Column)
	})
}

// equals reports whether two values mean the same, however they are written.
func (n *node) equals(other *node) bool {
	switch {
	case n.kind != other.kind || len(n.children) != len(other.children):
		return false
	case n.kind == scalar:
		return n.resolve() == other.resolve()
	case n.kind == list:
		return slices.EqualFunc(n.children, other.children, (*node).equals)
	}
	values := map[string]*node{}
	for pair := range slices.Chunk(other.children, 2) {
		values[pair[0].text] = pair[1]
	}
	for pair := range slices.Chunk(n.children, 2) {
		if value := values[pair[0].text]; value == nil || !value.equals(pair[1]) {
			return false
		}
	}
	return true
}
