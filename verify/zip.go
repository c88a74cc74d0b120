package verify

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/jsonread"
	"github.com/sweepplan/sweepplan/internal/limit"
)

// startsAsZip reports whether a file starts as a zip file does, and JSON never does.
func startsAsZip(e entry) bool {
	content, err := e.open()
	if err != nil {
		return false
	}
	defer content.Close()
	var start [2]byte
	_, err = io.ReadFull(content, start[:])
	return err == nil && string(start[:]) == "PK"
}

func (w *walker) walkZip(e entry) error {
	if e.depth == limit.ZipNesting {
		return tooMuch(e.name, fmt.Sprintf("zip files lie inside each other past the limit of %d", limit.ZipNesting))
	}
	if err := w.countExpansion(e); err != nil {
		return w.failOrWarn(e.required, err)
	}
	content, err := e.open()
	if err != nil {
		return w.failOrWarn(e.required, jsonread.Unreadable(e.name, err))
	}
	stream := &rewinder{entry: e, content: content, skipped: &w.skipped}
	defer stream.Close()
	readerAt, ok := content.(io.ReaderAt)
	if !ok {
		readerAt = stream
	}

	archive, err := zip.NewReader(readerAt, e.size)
	switch {
	case errors.Is(err, errAttemptTooLarge):
		return err
	case err != nil && !errors.Is(err, zip.ErrInsecurePath): // Nothing is unpacked, so any name will do.
		return w.failOrWarn(e.required, jsonread.Unreadable(e.name, err))
	}
	if err := w.countFiles(e.name, len(archive.File)); err != nil {
		return err
	}
	// The archive's fs.FS is not used, because it hides entries whose names repeat.
	for _, file := range archive.File {
		name := e.name + "/" + strings.ReplaceAll(file.Name, `\`, "/")
		if !isJSON(name) && !isZip(name) {
			continue
		}
		inner := entry{
			name:     name,
			size:     int64(min(file.UncompressedSize64, math.MaxInt64)),
			open:     file.Open,
			required: isAggregate(name),
			depth:    e.depth + 1,
		}
		if err := w.visitEntry(inner); err != nil {
			return err
		}
	}
	return nil
}

// countExpansion returns an error if a zipped file is too large to expand as well.
func (w *walker) countExpansion(e entry) error {
	if e.depth == 0 {
		return nil
	}
	expanded := &w.expandedOther
	if e.required {
		expanded = &w.expandedRequired
	}
	if e.size > limit.ResultsSize-*expanded {
		message := fmt.Sprintf("the zip files expand past the limit of %d MiB", limit.ResultsSize>>20)
		return diag.List{diag.NewError(diag.Pos{File: e.name}, diag.Limit, message, "unpack them first")}
	}
	*expanded += e.size
	return nil
}

// maxSkipped bounds the work of all rewinders of an attempt. A zip file whose
// entries lie in the order of its directory is passed through about four times.
const maxSkipped = 8 * limit.ResultsSize

// A rewinder is an [io.ReaderAt] over a file that can only be read from its start,
// such as a zip file inside another. It goes back by opening the file again, which
// keeps a large one out of memory.
type rewinder struct {
	entry   entry
	content io.ReadCloser
	offset  int64  // Where content stands.
	skipped *int64 // The attempt's count of bytes that were read only to get past them.
}

func (r *rewinder) ReadAt(p []byte, offset int64) (int, error) {
	if offset < r.offset {
		content, err := r.entry.open()
		if err != nil {
			return 0, err
		}
		r.content.Close()
		r.content = content
		r.offset = 0
	}
	if *r.skipped > maxSkipped {
		return 0, tooMuch(r.entry.name, "the zip files inside zip files pass the limit on the work of reading them")
	}
	skipped, err := io.CopyN(io.Discard, r.content, offset-r.offset)
	r.offset += skipped
	*r.skipped += skipped
	if err != nil {
		return 0, err
	}
	n, err := io.ReadFull(r.content, p)
	r.offset += int64(n)
	return n, err
}

func (r *rewinder) Close() error {
	return r.content.Close()
}
