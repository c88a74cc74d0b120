package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/internal/project"
)

// A Folder is a folder of a repository as a file system. Unlike [os.DirFS] it
// takes absolute paths and those with "..", as flags may give them.
//
// Anyone may propose a link or a path for a project, and what is read may be
// quoted in public. So a Folder opens nothing outside the repository and none of
// git's own files, but for what [Folder.Allowing] names. Such a file fails with
// [project.ErrOutside], whether or not it exists.
type Folder struct {
	dir     string
	top     string   // It is empty if any file may be opened.
	allowed []string // These are absolute, and may be folders.
}

// An outsideError is [project.ErrOutside] with a more exact reason.
type outsideError string

func (e outsideError) Error() string { return string(e) }
func (e outsideError) Unwrap() error { return project.ErrOutside }

const (
	errGitFile     = outsideError("it is one of git's own files")
	errLinkOutside = outsideError("a link puts it outside the repository")
)

// ErrDangling says that a link leads to no file. It is not [fs.ErrNotExist], so that
// an optional file, such as the settings, does not pass for absent.
var ErrDangling = errors.New("it is a symbolic link to nothing in the repository")

// NewFolder returns the folder dir of the repository at top. Both are absolute
// paths that have no links.
func NewFolder(top, dir string) Folder { return Folder{dir: dir, top: top} }

// Anywhere returns a folder that opens any file. It is for paths that come from
// the user alone, and from no project.
func Anywhere(dir string) Folder { return Folder{dir: dir} }

// Allowing returns a folder that also opens these paths or patterns, and whatever
// is below them, where they point outside the repository. A link inside the
// repository still cannot lead out of it.
func (f Folder) Allowing(names ...string) Folder {
	f.allowed = slices.Clone(f.allowed)
	for _, name := range names {
		path := Resolve(f.dir, project.FixedPart(name))
		if _, err := f.fromTop(path); err != nil {
			f.allowed = append(f.allowed, path)
		}
	}
	return f
}

// fromTop returns a path from the top of the repository, or why it has none.
func (f Folder) fromTop(path string) (string, error) {
	name, ok := Within(f.top, path)
	if !ok {
		return "", project.ErrOutside
	}
	for part := range strings.SplitSeq(name, "/") {
		if strings.EqualFold(part, ".git") {
			return "", errGitFile
		}
	}
	return name, nil
}

// IsAllowed reports whether a name lies outside the repository and is opened nonetheless.
func (f Folder) IsAllowed(name string) bool {
	if f.top == "" {
		return true
	}
	path := Resolve(f.dir, name)
	_, isBelowTop := Within(f.top, path)
	return slices.ContainsFunc(f.allowed, func(allowed string) bool {
		// To allow a folder above the repository allows nothing inside it.
		_, allowedIsBelowTop := Within(f.top, allowed)
		_, covers := Within(allowed, path)
		return covers && allowedIsBelowTop == isBelowTop
	})
}

// Target returns where a name leads, as a path from the top of the repository
// that has no links. The file need not exist.
func (f Folder) Target(name string) (string, error) {
	path := Resolve(f.dir, name)
	if _, err := f.fromTop(path); err != nil {
		return "", err
	}
	target, err := f.fromTop(FollowLinks(path))
	if err != nil {
		return "", errLinkOutside
	}
	return target, nil
}

// Path returns the absolute path at which to write the named file, or an error if
// the folder would not open it.
func (f Folder) Path(name string) (string, error) {
	if f.IsAllowed(name) {
		return Resolve(f.dir, name), nil
	}
	target, err := f.Target(name)
	if err != nil {
		return "", pathError("open", name, err)
	}
	return filepath.Join(f.top, target), nil
}

// Open implements [fs.FS].
func (f Folder) Open(name string) (fs.File, error) {
	file, err := access(f, name, os.Open, (*os.Root).Open)
	if err != nil {
		return nil, pathError("open", name, err)
	}
	return file, nil
}

// Stat implements [fs.StatFS]. It does not open the file, which for a pipe could
// wait for ever or lose what the pipe holds.
func (f Folder) Stat(name string) (fs.FileInfo, error) {
	info, err := access(f, name, os.Stat, (*os.Root).Stat)
	if err != nil {
		return nil, pathError("stat", name, err)
	}
	return info, nil
}

// access calls outside for a name that is allowed there, and inside for any other.
// Links are followed first, because an [os.Root] follows no absolute one.
func access[T any](
	f Folder, name string, outside func(string) (T, error), inside func(*os.Root, string) (T, error),
) (T, error) {
	if f.IsAllowed(name) {
		return outside(Resolve(f.dir, name))
	}
	var none T
	target, err := f.Target(name)
	if err != nil {
		return none, err
	}
	root, err := os.OpenRoot(f.top)
	if err != nil {
		return none, err
	}
	defer root.Close()
	result, err := inside(root, filepath.FromSlash(target))
	if errors.Is(err, fs.ErrNotExist) && isLink(Resolve(f.dir, name)) {
		return none, ErrDangling
	}
	return result, err
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

// pathError names the file as the caller did.
func pathError(op, name string, err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return &fs.PathError{Op: op, Path: name, Err: err}
}
