package verify

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strconv"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/internal/project"
)

// A walk finds the JSON files of an attempt, and keeps it within its limits.
type walk struct {
	// visit is nil on a first pass that only counts, so that too much is refused
	// before any of it is read.
	visit func(f found) diag.List

	files, expanded int64
	warnings        diag.List
}

// found is a file, in a folder or a zip file.
type found struct {
	fsys        fs.FS
	name, shown string
	vital       bool // if it cannot be read, that is an error
}

func hasExtension(name, extension string) bool { return strings.EqualFold(path.Ext(name), extension) }

func (w *walk) argument(fsys fs.FS, name string) diag.List {
	f := found{fsys, name, name, true}
	switch info, err := fs.Stat(fsys, name); {
	case err != nil:
		return unreadable(name, err)
	case info.IsDir():
		return w.folder(fsys, name)
	case hasExtension(name, ".zip") || info.Mode().IsRegular() && startsAsZip(f):
		return w.zip(f, info.Size(), 1)
	default:
		return w.json(f, info.Size())
	}
}

func startsAsZip(f found) bool {
	start, _ := project.ReadUpTo(f.fsys, f.name, 1)
	return string(start) == "PK"
}

// folder counts all names before it looks at any file, which takes far longer.
func (w *walk) folder(fsys fs.FS, dir string) (errs diag.List) {
	var names []string
	fs.WalkDir(fsys, dir, func(name string, e fs.DirEntry, err error) error {
		if errs = w.count(dir); err != nil {
			errs = unreadable(name, err)
		} else if !e.IsDir() && isWanted(name) || e.Type()&fs.ModeSymlink != 0 {
			names = append(names, name)
		}
		return errs.Err()
	})
	for i := 0; errs == nil && i < len(names); i++ {
		errs = w.inFolder(found{fsys, names[i], names[i], isVital(names[i])})
	}
	return errs
}

// inFolder takes a wanted file, or a link of any name.
func (w *walk) inFolder(f found) diag.List {
	switch info, err := fs.Stat(f.fsys, f.name); {
	case isWanted(f.name) && err == nil && info.Mode().IsRegular():
		return w.file(f, info.Size(), 0)
	case isWanted(f.name):
		return w.excuse(f, unreadable(f.name, cmp.Or(err, errors.New("it is not a regular file"))))
	case err == nil && info.IsDir():
		w.warnings = append(w.warnings, diag.NewWarning(diag.Pos{File: f.name}, diag.Unreadable,
			"a link to a folder is not followed, so its results count as missing", "give it as an argument of its own, or copy it here"))
	}
	return nil
}

func isWanted(name string) bool { return hasExtension(name, ".json") || hasExtension(name, ".zip") }

func isVital(name string) bool {
	return hasExtension(name, ".json") && strings.HasPrefix(path.Base(name), "agg_")
}

// file takes one that lies in that many zip files.
func (w *walk) file(f found, size int64, depth int) diag.List {
	if hasExtension(f.shown, ".zip") {
		return w.zip(f, size, depth+1)
	}
	return w.json(f, size)
}

func (w *walk) json(f found, size int64) diag.List {
	switch {
	case size > limit.JSONSize:
		return limit.JSONTooLarge(f.shown)
	case w.visit == nil:
		return nil
	}
	return w.excuse(f, w.visit(f))
}

func (w *walk) zip(f found, size int64, depth int) diag.List {
	if depth > limit.ZipNesting {
		return tooMuch(f.shown, "zip files lie inside each other past the limit of "+strconv.Itoa(limit.ZipNesting))
	}
	file, err := f.fsys.Open(f.name)
	if err != nil {
		return w.excuse(f, unreadable(f.shown, err))
	}
	defer file.Close()
	at, ok := file.(io.ReaderAt)
	if !ok && size > limit.ResultsSize {
		return tooMuch(f.shown, "the zip file is too large to hold in memory")
	}
	if !ok {
		data, _ := io.ReadAll(io.LimitReader(file, size)) // what is cut short is no zip file
		at, size = bytes.NewReader(data), int64(len(data))
	}
	archive, err := zip.NewReader(at, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // nothing is unpacked, so any name will do
		errs := unreadable(f.shown, err)
		errs[0].Hint = "it may be cut short; download it again"
		return w.excuse(f, errs)
	}
	for _, entry := range archive.File {
		name := strings.ReplaceAll(entry.Name, `\`, "/")
		if errs := w.count(f.shown); errs != nil {
			return errs
		}
		if !isWanted(name) {
			continue
		}
		size := int64(min(entry.UncompressedSize64, limit.ResultsSize+1))
		if w.expanded += size; w.expanded > limit.ResultsSize {
			return tooMuch(f.shown, fmt.Sprintf("the zip files expand past the limit of %d MiB", limit.ResultsSize>>20))
		}
		if errs := w.file(found{zipped{entry}, ".", f.shown + "/" + name, isVital(name)}, size, depth); errs != nil {
			return errs
		}
	}
	return nil
}

// zipped is one entry of a zip file, under any name. The file system of a
// zip.Reader would hide entries whose names repeat.
type zipped struct{ entry *zip.File }

func (z zipped) Open(string) (fs.File, error) {
	r, err := z.entry.Open()
	return zippedFile{r, z.entry}, err
}

type zippedFile struct {
	io.ReadCloser
	entry *zip.File
}

func (f zippedFile) Stat() (fs.FileInfo, error) { return f.entry.FileInfo(), nil }

func (w *walk) count(within string) diag.List {
	if w.files++; w.files > limit.ResultFiles {
		return tooMuch(within, "the results pass the limit of "+english.Number(limit.ResultFiles)+" files")
	}
	return nil
}

func tooMuch(name, message string) diag.List {
	return diag.List{diag.NewError(diag.Pos{File: name}, diag.Limit, message, "give only the artifacts that hold results")}
}

// excuse makes a warning of what is wrong with a file that may hold no result.
func (w *walk) excuse(f found, errs diag.List) diag.List {
	if errs == nil || f.vital || errs[0].Code == diag.Limit {
		return errs
	}
	d := errs[0]
	d.Severity, d.Hint = diag.Warning, "the file was passed over; if it holds a result, that point counts as missing"
	w.warnings = append(w.warnings, d)
	return nil
}
