package gitrev

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"sync"

	"github.com/sweepplan/sweepplan/changelog"
)

// merged returns the files of several forks as one revision, as git's own merge
// does, so that what landed through any of them is not new. Where the forks
// conflict, it takes what the commit settled made of them.
func (r *Repo) merged(forks []string, settled string) (*node, error) {
	root := r.rootOf(forks[0])
	for i, fork := range forks[1:] {
		var ancestor *node
		older, err := r.mergeBases(fork, forks[:i+1]...)
		if err == nil && len(older) > 0 {
			ancestor, err = r.merged(older, fork)
		}
		if err != nil {
			return nil, err
		}
		root = r.merge(sides{ancestor, root, r.rootOf(fork), r.rootOf(settled)})
	}
	return root, nil
}

// sides are one path in each revision of a merge. Nil is absent.
type sides struct{ ancestor, ours, theirs, settled *node }

func same(a, b *node) bool { return a == b || a != nil && b != nil && a.id != "" && a.id == b.id }

func (r *Repo) merge(s sides) *node {
	switch {
	case same(s.ours, s.theirs) || same(s.ancestor, s.theirs):
		return s.ours
	case same(s.ancestor, s.ours):
		return s.theirs
	case s.ours == nil || s.theirs == nil || s.ours.mode != s.theirs.mode:
		return s.settled
	}
	return &node{mode: s.ours.mode, content: sync.OnceValues(func() (content, error) {
		if s.ours.mode.IsDir() {
			return r.mergeFolder(s)
		}
		return r.mergeFile(s)
	})}
}

func (r *Repo) mergeFolder(s sides) (content, error) {
	var of [4]map[string]*node
	for i, n := range []*node{s.ancestor, s.ours, s.theirs, s.settled} {
		if n != nil {
			c, err := n.content()
			if err != nil {
				return content{}, err
			}
			of[i] = c.children
		}
	}
	children := map[string]*node{}
	for _, side := range of[1:3] {
		for name := range side {
			if child := r.merge(sides{of[0][name], of[1][name], of[2][name], of[3][name]}); child != nil {
				children[name] = child
			}
		}
	}
	return content{children: children}, nil
}

func (r *Repo) mergeFile(s sides) (content, error) {
	dir, err := os.MkdirTemp("", "sweepplan-")
	if err != nil {
		return content{}, err
	}
	defer os.RemoveAll(dir)
	var texts [3][]byte
	args := []string{"merge-file", "--stdout"}
	for i, n := range []*node{s.ours, s.ancestor, s.theirs} {
		if n != nil && !n.mode.IsDir() {
			texts[i], err = n.bytes()
		}
		args = append(args, filepath.Join(dir, strconv.Itoa(i)))
		if err := cmp.Or(err, os.WriteFile(args[len(args)-1], texts[i], 0o600)); err != nil {
			return content{}, err
		}
	}
	if text, err := r.git.command(args...).Output(); err == nil {
		return fileContent(text), nil
	}
	// Two entries at the end of a changelog conflict only as lines.
	if text, err := changelog.Merge(texts[1], texts[0], texts[2]); err == nil {
		return fileContent(text), nil
	}
	if s.settled == nil || s.settled.mode != s.ours.mode {
		return content{}, errors.New("the commits where the change left its base disagree on it; merge the base once more")
	}
	return s.settled.content()
}
