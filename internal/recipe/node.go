// Package recipe reads the launcher's recipe files. They are other people's
// YAML, so it reads only what it is asked for and accepts the rest.
//
// A file with a top-level "base" is a bundle. Its variants are that base alone,
// or with an "override_NAME" block merged over it, or with one column of the
// lists in a "zip_override_NAME" block.
package recipe

import (
	"bytes"
	"crypto/sha256"
	"iter"
	"math"
	"slices"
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

func present(v yamldoc.Value) bool { return v.IsSet() || v.IsNull() }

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

func (n Node) child(under, over yamldoc.Value) Node {
	if n.zipped && over.IsList() {
		n.zipped = false
		switch items := over.List(); {
		case len(items) == 1:
			over = items[0]
		case n.column < len(items):
			over = items[n.column]
		default:
			over = yamldoc.Value{}
		}
	}
	if present(over) && !over.IsMapping() || over.IsMapping() && !under.IsMapping() {
		under = yamldoc.Value{} // replaced, or by null deleted
	}
	n.under, n.over = under, over
	return n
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
		i, ok = canonjson.Int(parsed), err == nil
	}
	return int(i), ok && i >= 0 && i <= math.MaxInt32
}

// IsPositive reports whether n is a number above 0, of any size, quoted or not.
func (n Node) IsPositive() bool {
	i, _ := n.top().Scalar().(canonjson.Int)
	f, _ := strconv.ParseFloat(strings.ReplaceAll(n.Text(), "_", ""), 64)
	return i > 0 || f > 0
}

// digest is equal for equal values, however they are written.
func (n Node) digest() [sha256.Size]byte {
	var text []byte
	switch v := n.top(); {
	case v.IsMapping():
		var members [][sha256.Size]byte
		for key, child := range n.Pairs() {
			value := child.digest()
			members = append(members, sha256.Sum256(append(value[:], key...)))
		}
		slices.SortFunc(members, func(a, b [sha256.Size]byte) int { return bytes.Compare(a[:], b[:]) })
		text = []byte{'{'}
		for _, m := range members {
			text = append(text, m[:]...)
		}
	case v.IsList():
		text = []byte{'['}
		for _, item := range n.List() {
			value := item.digest()
			text = append(text, value[:]...)
		}
	case v.IsSet():
		text = v.Scalar().Append(nil)
	}
	return sha256.Sum256(text)
}
