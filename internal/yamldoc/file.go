// Package yamldoc is the one reader of YAML. It reads a file as PyYAML does,
// keeps the position of every value, and collects errors instead of stopping
// at the first.
//
// Of goccy/go-yaml it uses only the scanner, to decode quoted text. The structure
// is found here, because that scanner cuts wrapped text and block scalars wrongly,
// its positions drift, and the library's parser is quadratic in sibling keys.
package yamldoc

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/limit"
)

// A File is a YAML file being read, with the errors found in it so far.
type File struct {
	name       string
	text       string         // with LF for every line break, and spaces for document markers
	separators map[int]string // U+2028 or U+2029, by the offset of the LF that stands for it
	refused    bool           // nothing in it can be read
	foreign    bool           // see OpenForeign
	errs       diag.List
	repeats    []Repeat
	aliasSize  int

	// onToken, if it is not nil, is told each token and the offset of its end.
	onToken func(t token, end int)
}

// Open prepares a file for [File.Root] or [File.Items].
func Open(name string, data []byte) *File {
	f := &File{name: name}
	if len(data) > limit.FileSize {
		message := fmt.Sprintf("the file is larger than the limit of %d MiB", limit.FileSize>>20)
		return f.refuse(diag.Limit, message, "split it")
	}
	start := string(data[:min(len(data), 2)])
	if start == "\xff\xfe" || start == "\xfe\xff" || strings.Contains(start, "\x00") {
		return f.refuse(diag.Syntax, notUTF8.message, "it looks like UTF-16; save it as UTF-8")
	}
	f.text, f.separators = replaceSeparators(Normalize(data))
	if len(f.text) > limit.Marks && marks(f.text) > limit.Marks {
		message := "the file passes the limit of " + english.Number(limit.Marks) + " punctuation marks and line breaks"
		return f.refuse(diag.Limit, message, "split it")
	}
	f.removeMarkers()
	return f
}

// marks counts the characters at which a value may start.
func marks(text string) int {
	n := strings.Count(text, "- ") + (strings.Count(text, `"`)+strings.Count(text, "'"))/2
	for _, c := range ",:[]{}&*!?\n" {
		n += strings.Count(text, string(c))
	}
	return n
}

func (f *File) refuse(code diag.Code, message, hint string) *File {
	f.report(diag.NewError(f.pos(1, 1), code, message, hint))
	f.text = ""
	f.refused = true
	return f
}

// Refused reports whether the file is so wrong that none of it was read.
func (f *File) Refused() bool { return f.refused }

func (f *File) pos(line, column int) diag.Pos {
	return diag.Pos{File: f.name, Line: line, Column: column}
}

// lineBreak returns what the LF at offset is inside a value.
func (f *File) lineBreak(offset int) string { return cmp.Or(f.separators[offset], "\n") }

func (f *File) posOf(n *node) diag.Pos { return f.pos(int(n.line), int(n.column)) }

func (f *File) accept(found findings) {
	f.report(found.errs...)
	f.repeats = append(f.repeats, found.repeats...)
}

// Errors returns what has been found so far.
func (f *File) Errors() diag.List { return f.errs }

// Full reports whether further errors would go unreported, so that reading on is no use.
func (f *File) Full() bool { return len(f.errs) > limit.Errors }

func (f *File) report(errs ...diag.Diagnostic) {
	for _, d := range errs {
		if f.Full() || f.repeatsMistake(d) {
			continue
		}
		if len(f.errs) == limit.Errors {
			d = limit.TooManyErrors(d.Pos)
		}
		f.errs = append(f.errs, d)
	}
}

// repeatsMistake reports whether d is about a [fileMistake] that has been reported.
func (f *File) repeatsMistake(d diag.Diagnostic) bool {
	mistake, ok := d.Cause.(*fileMistake)
	return ok && errors.Is(f.errs, mistake)
}
