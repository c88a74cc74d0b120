package disk

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"
)

// copyOwner does nothing, as a file on Windows takes its permissions from its folder.
func copyOwner(*os.File, fs.FileInfo) error { return nil }

// tryLock locks an empty file that stands for the folder among the user's
// temporary files, or returns errLocked. Windows cannot lock a folder itself.
func tryLock(dir string) (io.Closer, error) {
	name := fmt.Sprintf("sweepplan-%x.lock", sha256.Sum256([]byte(strings.ToLower(dir))))
	file, err := os.OpenFile(filepath.Join(os.TempDir(), name), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	const flags = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	err = windows.LockFileEx(windows.Handle(file.Fd()), flags, 0, 1, 0, new(windows.Overlapped))
	if err == nil {
		return file, nil
	}
	file.Close()
	if errors.Is(err, windows.ERROR_LOCK_VIOLATION) {
		return nil, errLocked
	}
	return nil, &fs.PathError{Op: "lock", Path: dir, Err: err}
}
