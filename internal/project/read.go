package project

import (
	"bytes"
	"errors"
	"io"
	"io/fs"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/limit"
)

var (
	// ErrOutside says that a file lies outside the repository, or among git's own
	// files, and so is not opened.
	ErrOutside = errors.New("it is outside the repository")

	// ErrPathForm is among the causes of a failure to read a path that does not
	// have the form of [fs.ValidPath].
	ErrPathForm = errors.New(`an fs.FS takes no path that is absolute or has a "." or ".." in it`)
)

// ReadFile reads a file of a project. It stops just past the size limit, so that
// the YAML reader can refuse a file of any size cheaply.
func ReadFile(fsys fs.FS, name string) ([]byte, error) { return ReadUpTo(fsys, name, limit.FileSize) }

// ReadUpTo reads at most maxSize bytes and one more, which shows that a file is larger.
func ReadUpTo(fsys fs.FS, name string, maxSize int64) ([]byte, error) {
	f, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	var expected int64
	if info, err := f.Stat(); err == nil {
		expected = max(0, min(info.Size(), maxSize+1))
	}
	text := bytes.NewBuffer(make([]byte, 0, expected+bytes.MinRead))
	_, err = text.ReadFrom(io.LimitReader(f, maxSize+1))
	return text.Bytes(), err
}

// Unreadable returns the diagnostic for a file that could not be read. It keeps
// err as its cause.
func Unreadable(name string, err error) diag.List {
	const pathFormHint = "give a path from the root of the fs.FS, or use an fs.FS that starts at a higher folder"
	reason := err
	opened := name
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		reason = pathErr.Err
		opened = pathErr.Path
	}
	message := "cannot read the file: " + reason.Error()
	hint := "check the path and its permissions"
	switch {
	case errors.Is(err, ErrOutside):
		hint = "keep the file, and whatever a link to it points to, inside the repository"
	case errors.Is(err, fs.ErrInvalid) && !fs.ValidPath(opened):
		message = "cannot read the file: " + ErrPathForm.Error()
		hint = pathFormHint
		err = errors.Join(err, ErrPathForm)
	case errors.Is(err, fs.ErrNotExist) && !fs.ValidPath(name):
		// Some file systems say this of any such path, whether or not the file exists.
		message = "no such file"
		hint = ErrPathForm.Error() + "; " + pathFormHint
		err = errors.Join(err, ErrPathForm)
	case errors.Is(err, fs.ErrNotExist):
		message = "no such file"
		hint = "check the path and the working folder; " + Settings + " can name other files"
	}
	return diag.List{diag.NewError(diag.Pos{File: name}, diag.Unreadable, message, hint).WithCause(err)}
}
