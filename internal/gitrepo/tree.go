package gitrepo

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Files returns the files of a commit. Unlike most file systems, it takes paths
// that start with "..", as far as the repository reaches.
func (r *Repo) Files(commit string) fs.FS { return tree{r, commit} }

type tree struct {
	repo   *Repo
	commit string
}

func (t tree) find(name string) (*object, error) {
	// Asking for a path outside would end the git process.
	inside, err := filepath.Rel(Top(t.repo.dir), filepath.Join(t.repo.dir, name))
	if filepath.IsAbs(name) || err == nil && !filepath.IsLocal(inside) {
		return nil, errors.New("it is outside the git repository, so it has no base revision")
	}
	o, err := t.repo.object(t.commit + ":./" + name)
	if o == nil && err == nil {
		err = fs.ErrNotExist
	}
	return o, err
}

func (t tree) Open(name string) (fs.File, error) {
	o, err := t.find(name)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return &file{Reader: bytes.NewReader(o.data), name: path.Base(name), dir: o.kind == "tree"}, nil
}

// ReadDir parses a tree object: a mode, a space, a name, a NUL and a raw hash
// for each entry.
func (t tree) ReadDir(name string) (entries []fs.DirEntry, err error) {
	o, err := t.find(name)
	if err == nil && o.kind != "tree" {
		err = errors.New("not a directory")
	}
	if err != nil {
		return nil, &fs.PathError{Op: "readdir", Path: name, Err: err}
	}
	for rest := string(o.data); rest != ""; {
		entry, after, _ := strings.Cut(rest, "\x00")
		mode, base, _ := strings.Cut(entry, " ")
		entries = append(entries, fs.FileInfoToDirEntry(&file{Reader: bytes.NewReader(nil), name: base, dir: mode == "40000"}))
		rest = after[min(len(o.id)/2, len(after)):]
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, nil
}

// A file is its own [fs.FileInfo].
type file struct {
	*bytes.Reader
	name string
	dir  bool
}

func (f *file) Stat() (fs.FileInfo, error) { return f, nil }
func (f *file) Close() error               { return nil }
func (f *file) Name() string               { return f.name }
func (f *file) ModTime() time.Time         { return time.Time{} }
func (f *file) IsDir() bool                { return f.dir }
func (f *file) Sys() any                   { return nil }

func (f *file) Mode() fs.FileMode {
	if f.dir {
		return fs.ModeDir | 0o555
	}
	return 0o444
}
