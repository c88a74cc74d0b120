package yamldoc

import "github.com/sweepplan/sweepplan/internal/limit"

// A builder makes nodes, taking their memory in batches.
type builder struct {
	nodes slab[node]
	slots slab[*node]
	stack []*node // children of the collections that are open
}

func (b *builder) newNode(k kind, at *token, text string) *node {
	n := &b.nodes.take(1)[0]
	n.kind = k
	n.text = text
	n.line = at.line
	n.column = at.column
	n.size = int32(limit.ValueSize + len(text))
	return n
}

func (b *builder) push(child *node) { b.stack = append(b.stack, child) }

// adopt moves the nodes pushed from base on into n.
func (b *builder) adopt(n *node, base int) {
	n.children = b.slots.take(len(b.stack) - base)
	for i, child := range b.stack[base:] {
		n.children[i] = child
		n.size += child.size
	}
	b.stack = b.stack[:base]
}

// A slab hands out parts of larger allocations. Those grow, so that a short text
// wastes little memory.
type slab[T any] struct {
	free  []T
	batch int
}

func (s *slab[T]) take(n int) []T {
	if n > len(s.free) {
		s.batch = min(s.batch+16, 256)
		s.free = make([]T, max(n, s.batch))
	}
	taken := s.free[:n:n]
	s.free = s.free[n:]
	return taken
}
