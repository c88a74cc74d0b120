package git

import (
	"errors"
	"io"
	"io/fs"
	"time"
)

// A file is an open file or folder, as package fs asks for one.
type file struct {
	info    fs.FileInfo
	data    io.Reader     // It is nil for a folder.
	entries []fs.DirEntry // These have not been read yet.
}

func (f *file) Stat() (fs.FileInfo, error) { return f.info, nil }
func (f *file) Close() error               { return nil }

func (f *file) Read(p []byte) (int, error) {
	if f.data == nil {
		return 0, &fs.PathError{Op: "read", Path: f.info.Name(), Err: errors.New("is a directory")}
	}
	return f.data.Read(p)
}

func (f *file) ReadDir(n int) ([]fs.DirEntry, error) {
	switch {
	case f.data != nil:
		return nil, &fs.PathError{Op: "readdir", Path: f.info.Name(), Err: errors.New("not a directory")}
	case n > 0 && len(f.entries) == 0:
		return nil, io.EOF
	case n <= 0 || n > len(f.entries):
		n = len(f.entries)
	}
	read := f.entries[:n:n]
	f.entries = f.entries[n:]
	return read, nil
}

// A dirEntry is a node in the listing of a folder.
type dirEntry struct {
	name string
	node *node
}

func (e dirEntry) Name() string      { return e.name }
func (e dirEntry) IsDir() bool       { return e.node.mode.IsDir() }
func (e dirEntry) Type() fs.FileMode { return e.node.mode.Type() }

func (e dirEntry) Info() (fs.FileInfo, error) {
	if e.IsDir() {
		return fileInfo{name: e.name, mode: e.node.mode}, nil
	}
	c, err := e.node.content()
	return fileInfo{name: e.name, mode: e.node.mode, size: c.size}, err
}

type fileInfo struct {
	name string
	mode fs.FileMode
	size int64
}

func (i fileInfo) Name() string       { return i.name }
func (i fileInfo) Size() int64        { return i.size }
func (i fileInfo) Mode() fs.FileMode  { return i.mode }
func (i fileInfo) ModTime() time.Time { return time.Time{} }
func (i fileInfo) IsDir() bool        { return i.mode.IsDir() }
func (i fileInfo) Sys() any           { return nil }
