package recipe

import (
	"errors"
	"io/fs"
	"path"
	"strconv"

	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/internal/parallel"
	"github.com/sweepplan/sweepplan/internal/project"
)

// A Cache holds the recipe files of one revision, each parsed once. Once it is
// sealed, it is safe for use by several goroutines.
type Cache struct {
	fs.FS // nil once it is sealed

	dir   string // of the project in the FS
	like  *Cache
	files map[string]*File // by path from dir
	size  int
}

// NewCache returns a cache for the project in dir. A file with the same bytes on
// like, which may be nil, is not parsed again.
func NewCache(fsys fs.FS, dir string, like *Cache) *Cache {
	return &Cache{FS: fsys, dir: dir, like: like, files: map[string]*File{}}
}

// On returns a cache for the project at the root of fsys. If that is a cache
// already, its owner gets to see the files that are read through it.
func On(fsys fs.FS) *Cache {
	if s, ok := fsys.(*Cache); ok {
		return s
	}
	return NewCache(fsys, ".", nil)
}

// Seal lets go of the file system. Nothing can be loaded afterwards.
func (s *Cache) Seal() { s.FS, s.like = nil, nil }

// Load reads the files one by one, as a file system need not be safe for more,
// and parses them in parallel.
func (s *Cache) Load(names []string) {
	var unparsed []*File
	for _, name := range names {
		if s.files[name] != nil {
			continue
		}
		f := s.read(name)
		if twin := s.like.File(name); twin != nil && twin.Name == f.Name && twin.SameText(f) {
			f = twin
		} else if f.ReadErr == nil {
			unparsed = append(unparsed, f)
		}
		s.files[name] = f
	}
	parallel.For(len(unparsed), func(i int) { unparsed[i].parse() })
}

func (s *Cache) read(name string) *File {
	f := &File{Name: path.Join(s.dir, name)}
	switch {
	case s.FS == nil:
		f.ReadErr = errors.New("no file system was given to read recipes from")
	case s.size > limit.RecipesSize:
		f.ReadErr = ErrTooLarge
	default:
		f.data, f.ReadErr = project.ReadFile(s.FS, f.Name)
		if s.size += len(f.data); s.size > limit.RecipesSize {
			f.data, f.ReadErr = nil, ErrTooLarge
		}
	}
	return f
}

// ErrTooLarge is the ReadErr of each file past the limit.
var ErrTooLarge = errors.New("the recipes together pass the limit of " + strconv.Itoa(limit.RecipesSize>>20) + " MiB")

// File returns a file that was loaded, or nil.
func (s *Cache) File(name string) *File {
	if s == nil {
		return nil
	}
	return s.files[name]
}

// Variant returns what a reference names, if that was loaded and is sound.
func (s *Cache) Variant(ref string) (Variant, bool) {
	name, selector := Split(ref)
	if f := s.File(name); f != nil && f.Sound() {
		v, err := f.Select(selector)
		return v, err == nil
	}
	return Variant{}, false
}

// Differs reports whether a reference that both caches hold has another value
// on s. Comments, layout and other variants do not count.
func (s *Cache) Differs(ref string, earlier *Cache) bool {
	now, ok := s.Variant(ref)
	old, wasOK := earlier.Variant(ref)
	return ok && wasOK && now.differs(old)
}

// Finder returns a finder for the paths of the cache's project.
func (s *Cache) Finder() *project.Finder { return project.NewFinder(s.FS, s.dir) }
