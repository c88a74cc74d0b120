package disk

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/sweepplan/sweepplan/internal/project"
)

var (
	errNotRegular   = errors.New("it is not a regular file")
	errOwnerNotKept = errors.New("the file's owner cannot be kept")
)

// Replace writes the file at path whole, or else leaves it as it was.
//
// A file that exists keeps its owner and mode, and a link keeps its target. A new
// file obeys the umask. Once ctx is cancelled, nothing is replaced. No temporary
// file is left in any case.
//
// Unless within is empty, the file must lie in that folder after all links have
// been followed. Both paths are absolute, and within has no links.
func Replace(ctx context.Context, within, path string, data []byte) error {
	root, name, err := openTarget(within, path)
	if err != nil {
		return err
	}
	defer root.Close()

	old, err := root.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		old = nil
	case err != nil:
		return err
	case !old.Mode().IsRegular():
		return errNotRegular
	}

	temporary := filepath.Join(filepath.Dir(name), ".sweepplan-"+rand.Text())
	defer root.Remove(temporary)
	err = create(root, temporary, data, old)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, errOwnerNotKept):
		// The copy has shown that there is room for the data. Free that room first.
		if err := root.Remove(temporary); err != nil {
			return err
		}
		return overwrite(root, name, data)
	case err != nil:
		return err
	}
	return root.Rename(temporary, name)
}

// CreateLike writes a new file that is to take the place of old, with old's mode
// and, if this user may give a file away, its owner. If old is nil, the file obeys
// the umask.
func CreateLike(path string, data []byte, old fs.FileInfo) error {
	root, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer root.Close()
	err = create(root, filepath.Base(path), data, old)
	if errors.Is(err, errOwnerNotKept) {
		return nil
	}
	return err
}

// openTarget follows the links of path, and returns the folder that the write
// must stay in and the file's name there.
func openTarget(within, path string) (root *os.Root, name string, err error) {
	path = FollowLinks(path)
	if within == "" {
		within = filepath.Dir(path)
	}
	name, ok := Within(within, path)
	if !ok {
		return nil, "", project.ErrOutside
	}
	root, err = os.OpenRoot(within)
	return root, name, err
}

// create writes a new file with the owner and mode of old, which may be nil. It
// returns errOwnerNotKept only if all else has succeeded.
func create(root *os.Root, name string, data []byte, old fs.FileInfo) error {
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = 0o600 // nobody else may read it before it has the old file's mode
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	ownerKept := true
	if old != nil {
		ownerKept = copyOwner(file, old) == nil
		err = errors.Join(err, file.Chmod(old.Mode()))
	}
	err = errors.Join(err, file.Sync(), file.Close())
	if err == nil && !ownerKept {
		return errOwnerNotKept
	}
	return err
}

// overwrite writes into the file itself, which is the only way to keep an owner
// that this user cannot give a file to. If that fails, it puts the old text back.
func overwrite(root *os.Root, name string, data []byte) error {
	before, err := root.ReadFile(name)
	if err != nil {
		return err
	}
	file, err := root.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	write := func(text []byte) error {
		if _, err := file.WriteAt(text, 0); err != nil {
			return err
		}
		return errors.Join(file.Truncate(int64(len(text))), file.Sync())
	}
	if err := write(data); err != nil {
		return errors.Join(err, write(before), file.Close())
	}
	return file.Close()
}
