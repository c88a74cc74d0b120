package git

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/internal/disk"
)

// A Tree is a folder of a revision, as a file system. It takes paths that start
// with "..", as flags may give them, and follows links, both as far as the
// repository reaches.
type Tree struct {
	root *node
	dir  string
	top  string // An absolute link to a path below it stays in the repository.
}

// Tree returns the files of a commit, from the top of the repository.
func (r *Repo) Tree(commit string) Tree { return r.treeOf(r.rootNode(commit)) }

func (r *Repo) treeOf(root *node) Tree { return Tree{root: root, dir: ".", top: r.Top} }

func (r *Repo) rootNode(commit string) *node { return r.objectNode(commit+"^{tree}", gitFolder) }

// In returns the same revision as it is seen from dir, which is a path from the top.
func (t Tree) In(dir string) Tree {
	t.dir = dir
	return t
}

// Open implements [fs.FS].
func (t Tree) Open(name string) (fs.File, error) {
	n, err := t.find(name)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	c, err := n.content()
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	f := &file{info: fileInfo{name: path.Base(name), mode: n.mode, size: c.size}}
	if c.open != nil {
		f.data = c.open()
	}
	for _, child := range slices.Sorted(maps.Keys(c.children)) {
		f.entries = append(f.entries, dirEntry{name: child, node: c.children[child]})
	}
	return f, nil
}

var (
	errOutside = errors.New("it is outside the git repository, so no revision has it")
	errLoop    = errors.New("it is a symbolic link that never ends")
)

// A step is one part of a path that is being followed.
type step struct {
	name     string
	fromLink bool
}

func stepsOf(name string, fromLink bool) []step {
	var steps []step
	for part := range strings.SplitSeq(name, "/") {
		if part != "" && part != "." {
			steps = append(steps, step{name: part, fromLink: fromLink})
		}
	}
	return steps
}

func isAbsolute(name string) bool { return path.IsAbs(name) || filepath.IsAbs(name) }

// find follows a path to its node, which is never a link.
func (t Tree) find(name string) (*node, error) {
	if isAbsolute(name) {
		return nil, errOutside
	}
	linksLeft := 40
	steps := stepsOf(path.Join(t.dir, name), false)
	trail := []*node{t.root} // These lead from the root to the present folder.
	for len(steps) > 0 {
		next := steps[0]
		steps = steps[1:]
		if next.name == ".." {
			if len(trail) == 1 {
				return nil, errOutside
			}
			trail = trail[:len(trail)-1]
			continue
		}
		children, err := trail[len(trail)-1].children()
		child := children[next.name]
		switch {
		case err != nil:
			return nil, err
		case child == nil && next.fromLink:
			return nil, disk.ErrDangling
		case child == nil:
			return nil, fs.ErrNotExist
		case child.mode != linkMode:
			trail = append(trail, child)
			continue
		case linksLeft == 0:
			return nil, errLoop
		}
		linksLeft--
		target, isFromTop, err := t.readLink(child)
		if err != nil {
			return nil, err
		}
		if isFromTop {
			trail = trail[:1]
		}
		steps = append(stepsOf(target, true), steps...)
	}
	return trail[len(trail)-1], nil
}

// readLink returns where a link points. An absolute target becomes one from the top.
func (t Tree) readLink(link *node) (target string, isFromTop bool, err error) {
	text, err := link.bytes()
	if err != nil || !isAbsolute(string(text)) {
		return string(text), false, err
	}
	target, ok := disk.Within(t.top, disk.Enter(t.top, string(text)))
	if !ok {
		return "", false, errOutside
	}
	return target, true, nil
}
