package verify

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/jsonread"
	"github.com/sweepplan/sweepplan/internal/limit"
)

// A walker finds the JSON files of an attempt, and keeps it within its limits.
type walker struct {
	visit    func(name string, content io.Reader) error
	warnings diag.List

	files int // The files and folders that were seen.

	// These count the bytes that zip files have expanded to. Other files have a
	// count of their own, so that they cannot use up the room of required ones.
	expandedRequired int64
	expandedOther    int64
	skipped          int64 // What was expanded only to reach a later byte.
}

// An entry is a JSON or zip file, which lies in a folder or in a zip file.
type entry struct {
	name     string // Its path, in which a zip file counts as a folder.
	size     int64
	open     func() (io.ReadCloser, error)
	required bool // If it cannot be read, that is an error and not a warning.
	depth    int  // The number of zip files that it lies in.
}

func isZip(name string) bool  { return strings.EqualFold(path.Ext(name), ".zip") }
func isJSON(name string) bool { return strings.EqualFold(path.Ext(name), ".json") }

// isAggregate reports whether a file is known by its name to hold results.
func isAggregate(name string) bool {
	return isJSON(name) && strings.HasPrefix(path.Base(name), "agg_")
}

func fileEntry(fsys fs.FS, name string, info fs.FileInfo) entry {
	return entry{
		name:     name,
		size:     info.Size(),
		open:     func() (io.ReadCloser, error) { return fsys.Open(name) },
		required: isAggregate(name),
	}
}

// walk visits the named file, or the files in the named folder or zip file.
func (w *walker) walk(fsys fs.FS, name string) error {
	info, err := fs.Stat(fsys, name)
	if err != nil {
		return jsonread.Unreadable(name, err)
	}
	if info.IsDir() {
		return w.walkFolder(fsys, name)
	}
	e := fileEntry(fsys, name, info)
	e.required = true
	if isZip(name) || info.Mode().IsRegular() && startsAsZip(e) {
		return w.walkZip(e)
	}
	return w.visitJSON(e)
}

// walkFolder counts all names before it opens any file, which takes far longer.
func (w *walker) walkFolder(fsys fs.FS, folder string) error {
	var names []string
	err := fs.WalkDir(fsys, folder, func(name string, d fs.DirEntry, err error) error {
		if err != nil {
			return jsonread.Unreadable(name, err)
		}
		isLink := d.Type()&fs.ModeSymlink != 0
		if isLink || !d.IsDir() && (isJSON(name) || isZip(name)) {
			names = append(names, name)
		}
		if name == folder {
			return nil
		}
		return w.countFiles(folder, 1)
	})
	if err != nil {
		return err
	}
	for _, name := range names {
		if err := w.visitInFolder(fsys, name); err != nil {
			return err
		}
	}
	return nil
}

// visitInFolder takes a JSON or zip file, or a link of any name.
func (w *walker) visitInFolder(fsys fs.FS, name string) error {
	info, err := fs.Stat(fsys, name)
	if !isJSON(name) && !isZip(name) {
		if err == nil && info.IsDir() {
			const message = "a link to a folder is not followed, so its results count as missing"
			const hint = "give it as an attempt of its own, or copy it here"
			w.warnings = append(w.warnings, diag.NewWarning(diag.Pos{File: name}, diag.Unreadable, message, hint))
		}
		return nil
	}
	if err == nil && !info.Mode().IsRegular() {
		err = errors.New("it is not a regular file")
	}
	if err != nil {
		return w.failOrWarn(isAggregate(name), jsonread.Unreadable(name, err))
	}
	return w.visitEntry(fileEntry(fsys, name, info))
}

func (w *walker) visitEntry(e entry) error {
	if isZip(e.name) {
		return w.walkZip(e)
	}
	return w.visitJSON(e)
}

func (w *walker) visitJSON(e entry) error {
	if e.size > limit.JSONSize {
		return w.failOrWarn(e.required, limit.JSONTooLarge(e.name))
	}
	if err := w.countExpansion(e); err != nil {
		return w.failOrWarn(e.required, err)
	}
	content, err := e.open()
	if err != nil {
		return w.failOrWarn(e.required, jsonread.Unreadable(e.name, err))
	}
	defer content.Close()
	return w.failOrWarn(e.required, w.visit(e.name, content))
}

func (w *walker) countFiles(within string, n int) error {
	w.files += n
	if w.files > limit.ResultFiles {
		return tooMuch(within, "the results pass the limit of "+english.Number(limit.ResultFiles)+" files")
	}
	return nil
}

// errAttemptTooLarge is the cause of an error about an attempt as a whole, which
// passing over one file would not cure.
var errAttemptTooLarge = errors.New("the attempt is too large")

func tooMuch(name, message string) error {
	const hint = "give only the artifacts that hold results"
	return diag.List{diag.NewError(diag.Pos{File: name}, diag.Limit, message, hint).WithCause(errAttemptTooLarge)}
}

// failOrWarn returns the error of a required file. That of any other file becomes
// a warning, because such a file may well hold no result.
func (w *walker) failOrWarn(required bool, err error) error {
	if required || errors.Is(err, errAttemptTooLarge) {
		return err
	}
	for _, d := range diag.From(err) {
		d.Severity = diag.Warning
		d.Hint = "the file was passed over; if it holds a result, that point counts as missing"
		if path.Base(d.File) == receiptName {
			d.Hint = "the receipt was passed over, so the results beside it are matched by their fields alone"
		}
		w.warnings = append(w.warnings, d)
	}
	return nil
}
