package gitrev

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A tree is a folder of a revision, as a file system. Unless it is strict it
// takes paths that start with "..", as flags may give, as far as the repository
// reaches.
type tree struct {
	root   *node
	dir    string
	strict bool
}

var errOutside = errors.New("it is outside the git repository, so it has no base revision")

func (t tree) find(name string) (*node, error) {
	if t.strict && !fs.ValidPath(name) {
		return nil, fs.ErrInvalid
	}
	if path.IsAbs(name) || filepath.IsAbs(name) {
		return nil, errOutside
	}
	const mostLinks = 40
	parts, links := strings.Split(path.Join(t.dir, name), "/"), 0
	inLink := 0 // how many of parts come from a link's target
	stack := []*node{t.root}
	for len(parts) > 0 {
		part, at, linked := parts[0], stack[len(stack)-1], inLink > 0
		parts, inLink = parts[1:], max(0, inLink-1)
		switch {
		case part == "." || part == "":
			continue
		case part == ".." && len(stack) == 1:
			return nil, errOutside
		case part == "..":
			stack = stack[:len(stack)-1]
			continue
		}
		next, err := at.child(part)
		switch {
		case err != nil:
			return nil, err
		case next == nil && linked:
			return nil, errors.New("it is a symbolic link to nothing in the repository")
		case next == nil:
			return nil, fs.ErrNotExist
		case next.mode != linkMode:
			stack = append(stack, next)
			continue
		}
		target, err := next.bytes()
		if links++; err != nil || links > mostLinks || path.IsAbs(string(target)) {
			return nil, cmp.Or(err, errors.New("it is a symbolic link that leaves the repository, or never ends"))
		}
		more := strings.Split(string(target), "/")
		parts, inLink = append(more, parts...), inLink+len(more)
	}
	return stack[len(stack)-1], nil
}

// child returns nil if there is none. The node may be nil too.
func (n *node) child(name string) (*node, error) {
	if n == nil || !n.mode.IsDir() {
		return nil, nil
	}
	c, err := n.content()
	return c.children[name], err
}

func (t tree) Open(name string) (fs.File, error) {
	n, err := t.find(name)
	var c content
	if err == nil {
		c, err = n.content()
	}
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	f := &file{info: info{path.Base(name), n.mode, c.size}}
	if c.open != nil {
		f.data = c.open()
	}
	for _, name := range slices.Sorted(maps.Keys(c.children)) {
		f.entries = append(f.entries, entry{name, c.children[name]})
	}
	return f, nil
}
