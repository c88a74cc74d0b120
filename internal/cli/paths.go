package cli

import (
	"os"
	"path"
	"path/filepath"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/disk"
	"github.com/sweepplan/sweepplan/internal/project"
)

// name returns the name of a file that the user gave on their own command line,
// such as a policy. From then on w.files reads it from disk, wherever it is.
func (w *workspace) name(typed string) string {
	name := w.allow(typed)
	w.isOwn[name] = true
	return name
}

// allow is nameOf for a path that may lie outside the repository. So may the target
// of a link, unless git tracks that link: anyone could then have proposed it.
func (w *workspace) allow(typed string) string {
	if typed == "" {
		return ""
	}
	name := w.nameOf(typed)
	if _, err := w.folder.Target(name); err != nil && w.passesUntrackedLinksOnly(name) {
		name = pathFrom(w.root, disk.FollowLinks(disk.Resolve(w.root, name)))
		w.typed[name] = typed
	}
	w.folder = w.folder.Allowing(name)
	return name
}

// passesUntrackedLinksOnly reports whether a name passes through a link in the
// repository, and through none that git tracks.
func (w *workspace) passesUntrackedLinksOnly(name string) bool {
	passesLink := false
	for file := disk.Resolve(w.root, name); ; file = filepath.Dir(file) {
		if fromTop, ok := disk.Within(w.boundary(), file); !ok || fromTop == "." {
			return passesLink
		}
		if _, err := os.Readlink(file); err != nil {
			continue
		}
		if w.mayBeTracked(filepath.Join(disk.FollowLinks(filepath.Dir(file)), filepath.Base(file))) {
			return false
		}
		passesLink = true
	}
}

// mayBeTracked reports whether git tracks the file at an absolute path, or cannot tell.
func (w *workspace) mayBeTracked(file string) bool {
	fromTop, ok := disk.Within(w.top, file)
	if !ok {
		return false
	}
	repo, err := w.git()
	if err != nil {
		return true
	}
	isTracked, err := repo.IsTracked(fromTop)
	return isTracked || err != nil
}

// nameOf turns a path from the working folder into a name. An empty one stays empty.
func (w *workspace) nameOf(typed string) string {
	if typed == "" {
		return ""
	}
	name := pathFrom(w.root, disk.Enter(w.boundary(), disk.Resolve(w.dir, typed)))
	if filepath.IsAbs(typed) {
		w.typed[name] = typed
	}
	return name
}

// pathToWrite returns the absolute path at which to write the named file. It
// refuses one that w.files would not read, as it leaves the repository.
func (w *workspace) pathToWrite(name string) (string, error) {
	file, err := w.folder.Path(name)
	if err != nil {
		d := diag.NewError(diag.Pos{File: name}, diag.Unwritable,
			"cannot write the file, because "+project.ErrOutside.Error(),
			"remove the link that leads there, or give the path that it points to")
		return "", diag.List{d.WithCause(err)}
	}
	return file, nil
}

// display returns a path that opens the named file from the working folder.
func (w *workspace) display(name string) string {
	if w == nil || name == "" || name == stdinName {
		return name
	}
	if typed, ok := w.typed[name]; ok {
		return typed
	}
	for dir := path.Dir(name); len(w.typed) > 0 && dir != path.Dir(dir); dir = path.Dir(dir) {
		if typed, ok := w.typed[dir]; ok {
			return filepath.Join(typed, name[len(dir):])
		}
	}
	return pathFrom(w.dir, disk.Resolve(w.root, name))
}

// inRepository returns the path that GitHub knows the named file by.
func (w *workspace) inRepository(name string) string {
	return pathFrom(w.boundary(), disk.Resolve(w.root, name))
}

// pathFrom returns the way from dir to an absolute path, with slashes. A path on
// another volume stays absolute.
func pathFrom(dir, file string) string {
	if relative, err := filepath.Rel(dir, file); err == nil {
		file = relative
	}
	return filepath.ToSlash(file)
}
