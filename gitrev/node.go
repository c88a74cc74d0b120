package gitrev

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"strings"
	"sync"

	"github.com/sweepplan/sweepplan/internal/limit"
)

// A node is a file, folder or link of a revision. Its content is read on demand.
//
// Trees are walked here, not by git, which says "missing" both of a path that is
// absent and of one whose content it does not have.
type node struct {
	id      string // empty for what a merge of forks made
	mode    fs.FileMode
	content func() (content, error)
}

type content struct {
	children map[string]*node // of a folder
	size     int64
	open     func() io.Reader
}

func fileContent(data []byte) content {
	return content{size: int64(len(data)), open: func() io.Reader { return bytes.NewReader(data) }}
}

func (n *node) bytes() ([]byte, error) {
	c, err := n.content()
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(c.open(), limit.FileSize+1))
}

const (
	folderMode = fs.ModeDir | 0o555
	fileMode   = 0o444
	linkMode   = fs.ModeSymlink | 0o444
)

func (r *Repo) rootOf(commit string) *node { return r.node(commit+"^{tree}", "40000") }

// node takes a mode as a tree object has it.
func (r *Repo) node(id, mode string) *node {
	n := &node{id: id, mode: fileMode}
	switch mode {
	case "40000", "160000":
		n.mode = folderMode
	case "120000":
		n.mode = linkMode
	}
	n.content = sync.OnceValues(func() (content, error) {
		if mode == "160000" {
			return content{}, errors.New("it lies in a submodule; work from inside that, where its history is")
		}
		o, err := r.object(id)
		switch {
		case err != nil:
			return content{}, err
		case o == nil:
			return content{}, errors.New("this clone lacks its content, as a partial clone may; fetch it")
		case o.kind == "tree" && int64(len(o.data)) < o.size:
			return content{}, errors.New("the folder has too many files")
		case o.kind == "tree":
			return content{children: r.children(o)}, nil
		case int64(len(o.data)) < o.size:
			return content{size: o.size, open: func() io.Reader { return io.MultiReader(bytes.NewReader(o.data), &remainder{git: r.git, of: o}) }}, nil
		}
		return fileContent(o.data), nil
	})
	return n
}

// children parses a tree object: a mode, a space, a name, a NUL and a raw hash
// for each entry.
func (r *Repo) children(o *object) map[string]*node {
	children := map[string]*node{}
	for rest := o.data; len(rest) > 0; {
		entry, after, _ := bytes.Cut(rest, []byte{0})
		mode, name, _ := strings.Cut(string(entry), " ")
		size := min(len(o.id)/2, len(after))
		children[name], rest = r.node(hex.EncodeToString(after[:size]), mode), after[size:]
	}
	return children
}

// A remainder is the part of a large file that is read only if someone gets that far.
type remainder struct {
	git  git
	of   *object
	rest *strings.Reader
}

func (r *remainder) Read(p []byte) (int, error) {
	if r.rest == nil {
		whole, _, err := r.git.ask("cat-file", "blob", r.of.id)
		if int64(len(whole)) != r.of.size {
			return 0, cmp.Or(err, io.ErrUnexpectedEOF)
		}
		r.rest = strings.NewReader(whole[len(r.of.data):])
	}
	return r.rest.Read(p)
}
