// Package launcher finds the files that a row's jobs run with, and tells which
// of them a change edits.
//
// These inputs are the row's script, the recipes that its CONFIG_FILE settings
// name, and the files that the project's settings watch for it. Unless a comment
// says otherwise, a path is from the project's root.
package launcher

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/internal/project"
	"github.com/sweepplan/sweepplan/internal/recipe"
)

// Files are the launcher's files in one revision. Each file and folder is read
// when it is first needed. Files are not safe for use by several goroutines.
type Files struct {
	fsys    fs.FS
	dir     string // of the project in fsys
	finder  *project.Finder
	recipes *recipe.Cache // those that CONFIG_FILE names

	hasScripts func() bool
	texts      map[string]text
	matches    map[string][]string // by pattern
}

// Open returns the files of the project in dir. It reads nothing yet.
func Open(fsys fs.FS, dir string) *Files {
	f := &Files{
		fsys:    fsys,
		dir:     dir,
		finder:  project.NewFinder(fsys, dir),
		recipes: recipe.NewCache(fsys, dir, nil),
		texts:   map[string]text{},
		matches: map[string][]string{},
	}
	f.hasScripts = sync.OnceValue(f.findScripts)
	return f
}

// Name turns a path from the project's root into the name that positions have.
func (f *Files) Name(file string) string { return path.Join(f.dir, file) }

// Path is the inverse of [Files.Name].
func (f *Files) Path(name string) string { return strings.TrimPrefix(name, f.dir+"/") }

// Has reports whether a file or folder exists.
func (f *Files) Has(file string) bool {
	// Asking for the folder first saves looking for many folders below an absent one.
	dir := path.Dir(file)
	isTop := dir == path.Dir(dir)
	return (isTop || f.Has(dir)) && f.finder.Has(file)
}

// Hint adds to a remedy the name of the nearest file beside a missing one.
func (f *Files) Hint(missing, remedy string) string {
	nearest, _ := f.finder.List(path.Dir(missing)).Nearest(path.Base(missing))
	if nearest == "" {
		return remedy
	}
	return remedy + "; the nearest is " + english.Quote(nearest)
}

// Recipes parses those of the files that it has not parsed yet, and returns all
// recipes parsed so far.
func (f *Files) Recipes(files ...string) *recipe.Cache {
	f.recipes.Load(files)
	return f.recipes
}

// Matching returns the files that a path or a [path.Match] pattern stands for.
// It leaves out folders.
func (f *Files) Matching(pattern string) []string {
	files, known := f.matches[pattern]
	if known {
		return files
	}
	root, err := fs.Sub(f.fsys, f.dir)
	if err != nil {
		return nil
	}
	files, _ = fs.Glob(root, pattern) // a malformed pattern matches nothing
	if f.Has(pattern) && !slices.Contains(files, pattern) {
		files = append(files, pattern) // a name such as "a[1].sh" is a path too
	}
	files = slices.DeleteFunc(files, func(file string) bool {
		info, err := fs.Stat(root, file)
		return err == nil && info.IsDir()
	})
	f.matches[pattern] = files
	return files
}

// below returns the files in a folder and in its subfolders, less those in
// folders that cannot be read.
func (f *Files) below(dir string) []string {
	var files []string
	fs.WalkDir(f.fsys, f.Name(dir), func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, f.Path(name))
		}
		return nil
	})
	return files
}

// A text is what is kept of a file in order to compare it.
type text struct {
	digest [sha256.Size]byte // with CRLF read as LF; zero if there is no text
	errs   diag.List         // why a file that exists has no text
}

// ReadErrors says why a file that exists cannot be compared. It is nil if the
// file can be read.
func (f *Files) ReadErrors(file string) diag.List { return f.text(file).errs }

func (f *Files) text(file string) text {
	t, known := f.texts[file]
	if !known {
		t = f.read(file)
		f.texts[file] = t
	}
	return t
}

func (f *Files) read(file string) text {
	if file == "" || !f.Has(file) {
		return text{}
	}
	name := f.Name(file)
	data, err := project.ReadFile(f.fsys, name)
	if err != nil {
		return text{errs: project.Unreadable(name, err)}
	}
	if len(data) > limit.FileSize {
		message := fmt.Sprintf("the file passes the limit of %d MiB, so edits to it go unnoticed", limit.FileSize>>20)
		tooLarge := diag.NewError(diag.Pos{File: name}, diag.Limit, message, "split the file")
		return text{errs: diag.List{tooLarge}}
	}
	return text{digest: sha256.Sum256(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")))}
}
