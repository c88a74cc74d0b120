package recipe

import (
	"io/fs"
	"path"
)

// Everything in this file goes once its last user reads package config instead.

// Open lets the cache stand for its project's folder.
func (c *Cache) Open(name string) (fs.File, error) { return c.fsys.Open(path.Join(c.dir, name)) }

// Sound is OK.
func (f *File) Sound() bool { return f.OK() }
