package git

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strconv"

	"github.com/sweepplan/sweepplan/changelog"
)

// Merged returns the files of one or more forks as one revision, as git's own merge
// does, so that what landed through any of them is not new. Where the forks
// conflict, it takes what the commit later, which contains them, made of them.
func (r *Repo) Merged(forks []string, later string) (Tree, error) {
	root, err := r.mergeCommits(forks, later)
	return r.treeOf(root), err
}

func (r *Repo) mergeCommits(forks []string, later string) (*node, error) {
	root := r.rootNode(forks[0])
	for i, fork := range forks[1:] {
		older, err := r.mergeBases(fork, forks[:i+1])
		if err != nil {
			return nil, err
		}
		s := sides{ours: root, theirs: r.rootNode(fork), later: r.rootNode(later)}
		if len(older) > 0 {
			s.ancestor, err = r.mergeCommits(older, fork)
			if err != nil {
				return nil, err
			}
		}
		root = r.merge(s)
	}
	return root, nil
}

// sides are one path in each revision of a merge. A nil node is absent.
type sides struct {
	ancestor, ours, theirs *node
	later                  *node // It decides a conflict.
}

func isSame(a, b *node) bool {
	return a == b || a != nil && b != nil && a.id != "" && a.id == b.id
}

func (r *Repo) merge(s sides) *node {
	switch {
	case isSame(s.ours, s.theirs) || isSame(s.ancestor, s.theirs):
		return s.ours
	case isSame(s.ancestor, s.ours):
		return s.theirs
	case s.ours == nil || s.theirs == nil || s.ours.mode != s.theirs.mode:
		return s.later
	case s.ours.mode.IsDir():
		return lazyNode(folderMode, func() (content, error) { return r.mergeFolder(s) })
	}
	return lazyNode(s.ours.mode, func() (content, error) { return r.mergeFile(s) })
}

func (r *Repo) mergeFolder(s sides) (content, error) {
	ancestor, ancestorErr := s.ancestor.children()
	ours, oursErr := s.ours.children()
	theirs, theirsErr := s.theirs.children()
	later, laterErr := s.later.children()
	if err := cmp.Or(ancestorErr, oursErr, theirsErr, laterErr); err != nil {
		return content{}, err
	}
	children := map[string]*node{}
	for _, side := range []map[string]*node{ours, theirs} {
		for name := range side {
			versions := sides{ancestor: ancestor[name], ours: ours[name], theirs: theirs[name], later: later[name]}
			if child := r.merge(versions); child != nil {
				children[name] = child
			}
		}
	}
	return content{children: children}, nil
}

func (r *Repo) mergeFile(s sides) (content, error) {
	ancestor, ancestorErr := textOf(s.ancestor)
	ours, oursErr := textOf(s.ours)
	theirs, theirsErr := textOf(s.theirs)
	if err := cmp.Or(ancestorErr, oursErr, theirsErr); err != nil {
		return content{}, err
	}
	text, isClean, err := r.mergeLines(ancestor, ours, theirs)
	if err != nil || isClean {
		return fileContent(text), err
	}
	// Two entries at the end of a changelog conflict only as lines.
	if text, err := changelog.Merge(ancestor, ours, theirs); err == nil {
		return fileContent(text), nil
	}
	if s.later == nil || s.later.mode != s.ours.mode {
		return content{}, errors.New("the commits where the change left its base disagree on it; merge the base again")
	}
	return s.later.content()
}

// textOf returns no text for a node that is nil or a folder.
func textOf(n *node) ([]byte, error) {
	if n == nil || n.mode.IsDir() {
		return nil, nil
	}
	return n.bytes()
}

// mergeLines has git merge three texts, which it takes only as files.
func (r *Repo) mergeLines(ancestor, ours, theirs []byte) (merged []byte, isClean bool, err error) {
	dir, err := os.MkdirTemp("", "sweepplan-")
	if err != nil {
		return nil, false, err
	}
	defer os.RemoveAll(dir)
	args := []string{"merge-file", "--stdout"}
	for i, text := range [][]byte{ours, ancestor, theirs} {
		name := filepath.Join(dir, strconv.Itoa(i))
		if err := os.WriteFile(name, text, 0o600); err != nil {
			return nil, false, err
		}
		args = append(args, name)
	}
	merged, conflict := r.git.command(args...).Output()
	return merged, conflict == nil, r.git.ctx.Err()
}
