package recipe

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"runtime"
	"sync"

	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/internal/project"
)

// ErrTooLarge is the ReadErr of each file past the limit on all recipes together.
var ErrTooLarge = fmt.Errorf("the recipes together pass the limit of %d MiB", limit.RecipesSize>>20)

var errNoFS = errors.New("no file system was given to read recipes from")

// A Cache holds the recipe files of one revision, each parsed once. After
// [Cache.Seal] it is safe for use by several goroutines.
type Cache struct {
	fsys     fs.FS
	dir      string // of the project in fsys
	previous *Cache
	files    map[string]*File // by path from dir
	size     int              // of all the files, in bytes
}

// NewCache returns a cache for the project in dir. A file that has the same text
// in previous, which may be nil, is not parsed again.
func NewCache(fsys fs.FS, dir string, previous *Cache) *Cache {
	return &Cache{fsys: fsys, dir: dir, previous: previous, files: map[string]*File{}}
}

// Seal lets go of the file system. Nothing can be loaded afterwards.
func (c *Cache) Seal() {
	c.fsys = nil
	c.previous = nil
}

// Load reads the files that the cache does not hold yet. It reads them one by
// one, as a file system need not be safe for more, and parses them in parallel.
func (c *Cache) Load(names []string) {
	unparsed := make(chan *File, len(names))
	for _, name := range names {
		if c.files[name] != nil {
			continue
		}
		data, err := c.read(name)
		file := newFile(path.Join(c.dir, name), data, err)
		if old := c.previous.File(name); old != nil && old.Name == file.Name && old.SameText(file) {
			c.files[name] = old
			continue
		}
		c.files[name] = file
		if err == nil {
			unparsed <- file
		}
	}
	close(unparsed)

	var parsers sync.WaitGroup
	for range min(len(unparsed), runtime.GOMAXPROCS(0)) {
		parsers.Go(func() {
			for file := range unparsed {
				file.parse()
			}
		})
	}
	parsers.Wait()
}

func (c *Cache) read(name string) ([]byte, error) {
	if c.fsys == nil {
		return nil, errNoFS
	}
	if c.size > limit.RecipesSize {
		return nil, ErrTooLarge
	}
	data, err := project.ReadFile(c.fsys, path.Join(c.dir, name))
	c.size += len(data)
	if c.size > limit.RecipesSize {
		return nil, ErrTooLarge
	}
	return data, err
}

// File returns a file that was loaded, or nil. A nil cache holds none.
func (c *Cache) File(name string) *File {
	if c == nil {
		return nil
	}
	return c.files[name]
}

// Variant returns what a reference names. It reports false unless the file was
// loaded, is YAML, and has what the selector asks for.
func (c *Cache) Variant(ref string) (Variant, bool) {
	name, selector := Split(ref)
	file := c.File(name)
	if file == nil || !file.OK() {
		return Variant{}, false
	}
	variant, err := file.Select(selector)
	return variant, err == nil
}

// Differs reports whether a point that ran with a reference in the earlier cache
// would run otherwise now. It is false unless both caches hold the reference.
// Comments, layout and other variants do not count.
func (c *Cache) Differs(ref string, earlier *Cache) bool {
	now, exists := c.Variant(ref)
	old, existed := earlier.Variant(ref)
	return exists && existed && now.differs(old)
}
