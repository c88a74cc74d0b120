package git

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"maps"
	"strings"
	"sync"

	"github.com/sweepplan/sweepplan/internal/limit"
)

// A node is a file, folder or link of a revision. Its content is read on demand.
//
// Trees are walked here and not by git, which says "missing" both of a path that
// is absent and of one whose content it does not have.
type node struct {
	id      string // It is empty for a node that is not one of git's objects.
	mode    fs.FileMode
	content func() (content, error)
}

// The content of a folder is its children. That of a file or link is the rest.
type content struct {
	children map[string]*node
	size     int64
	open     func() io.Reader
}

const (
	folderMode = fs.ModeDir | 0o555
	fileMode   = 0o444
	linkMode   = fs.ModeSymlink | 0o444
)

// These are modes as git writes them.
const (
	gitFolder    = "40000"
	gitLink      = "120000"
	gitSubmodule = "160000"
)

func fileContent(data []byte) content {
	return content{size: int64(len(data)), open: func() io.Reader { return bytes.NewReader(data) }}
}

// lazyNode returns a node that calls read at most once.
func lazyNode(mode fs.FileMode, read func() (content, error)) *node {
	return &node{mode: mode, content: sync.OnceValues(read)}
}

// objectNode returns the node of an object, given its mode as git writes it.
func (r *Repo) objectNode(id, gitMode string) *node {
	mode := fs.FileMode(fileMode)
	switch gitMode {
	case gitFolder, gitSubmodule:
		mode = folderMode
	case gitLink:
		mode = linkMode
	}
	n := lazyNode(mode, func() (content, error) {
		if gitMode == gitSubmodule {
			return content{}, errors.New("it lies in a submodule; work from inside that, where its history is")
		}
		return r.readContent(id)
	})
	n.id = id
	return n
}

func (r *Repo) readContent(id string) (content, error) {
	o, err := r.object(id)
	switch {
	case err != nil:
		return content{}, err
	case o == nil:
		return content{}, errors.New("this clone lacks its content, as a partial clone may; fetch it")
	case o.kind == "tree" && o.isCut():
		return content{}, errors.New("the folder has too many files")
	case o.kind == "tree":
		return content{children: r.parseTree(o)}, nil
	case o.isCut():
		open := func() io.Reader { return io.MultiReader(bytes.NewReader(o.data), &remainder{git: r.git, of: o}) }
		return content{size: o.size, open: open}, nil
	}
	return fileContent(o.data), nil
}

// parseTree reads a tree object. Each entry is a mode, a space, a name, a NUL and a raw hash.
func (r *Repo) parseTree(o *object) map[string]*node {
	children := map[string]*node{}
	for rest := o.data; len(rest) > 0; {
		modeAndName, after, _ := bytes.Cut(rest, []byte{0})
		mode, name, _ := strings.Cut(string(modeAndName), " ")
		hashSize := min(len(o.id)/2, len(after))
		children[name] = r.objectNode(hex.EncodeToString(after[:hashSize]), mode)
		rest = after[hashSize:]
	}
	return children
}

// bytes returns the text of a file or link, cut just past the size limit.
func (n *node) bytes() ([]byte, error) {
	c, err := n.content()
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(c.open(), limit.FileSize+1))
}

// children returns none if the node is nil or no folder.
func (n *node) children() (map[string]*node, error) {
	if n == nil || !n.mode.IsDir() {
		return nil, nil
	}
	c, err := n.content()
	return c.children, err
}

// withFiles returns a folder that has the files of n, which may be nil, and these
// by their paths below it. They replace what n has there.
func (n *node) withFiles(files map[string]*node) *node {
	return lazyNode(folderMode, func() (content, error) {
		own, err := n.children()
		if err != nil {
			return content{}, err
		}
		children := map[string]*node{}
		maps.Copy(children, own)
		byFolder := map[string]map[string]*node{}
		for name, file := range files {
			folder, rest, isDeeper := strings.Cut(name, "/")
			if !isDeeper {
				children[name] = file
				continue
			}
			if byFolder[folder] == nil {
				byFolder[folder] = map[string]*node{}
			}
			byFolder[folder][rest] = file
		}
		for folder, below := range byFolder {
			children[folder] = own[folder].withFiles(below)
		}
		return content{children: children}, nil
	})
}

// A remainder is the part of a large file that is read only if someone gets that far.
type remainder struct {
	git  runner
	of   *object
	rest *strings.Reader
}

func (r *remainder) Read(p []byte) (int, error) {
	if r.rest == nil {
		whole, err := r.git.output("cat-file", "blob", r.of.id)
		if int64(len(whole)) != r.of.size {
			return 0, cmp.Or(err, io.ErrUnexpectedEOF)
		}
		r.rest = strings.NewReader(whole[len(r.of.data):])
	}
	return r.rest.Read(p)
}
