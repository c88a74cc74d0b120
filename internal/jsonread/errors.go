package jsonread

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/limit"
)

// The readers below a decoder stop it with these errors.
var (
	errTooLarge      = errors.New("the JSON is too large")
	errTooDeep       = fmt.Errorf("nesting passes the limit of %d levels", limit.Nesting)
	errValueTooLarge = fmt.Errorf("one value is larger than the limit of %d MiB", MaxValueSize>>20)
)

// Unreadable returns the error for a file or folder that cannot be read.
func Unreadable(name string, cause error) diag.List {
	reason := cause
	if pathErr, ok := errors.AsType[*fs.PathError](cause); ok {
		reason = pathErr.Err
	}
	message := "cannot read the file: " + reason.Error()
	hint := "it may be damaged; download or write it again"
	switch {
	case name != "" && !fs.ValidPath(name) && errors.Is(cause, fs.ErrInvalid):
		message = "the path is not valid in an fs.FS"
		hint = `give it relative to the root of the file system, with "/" and without ".."`
	case errors.Is(cause, fs.ErrNotExist):
		message = "no such file or folder"
		hint = "check the path, and that it was downloaded"
	case errors.Is(cause, fs.ErrPermission):
		hint = "check the path and its permissions"
	}
	return diag.List{diag.NewError(diag.Pos{File: name}, diag.Unreadable, message, hint).WithCause(cause)}
}

// explain turns an error of the decoder, or of the readers below it, into a
// diagnostic. It returns any other error as it is.
func (d *Decoder) explain(err error) error {
	if _, ok := errors.AsType[diag.List](err); ok {
		return err
	}
	name := d.text.pos.File
	syntaxErr, isSyntax := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.Is(err, errTooLarge):
		return limit.JSONTooLarge(name)
	case errors.Is(err, errTooDeep):
		return d.errorAtEnd(diag.Limit, errTooDeep.Error(), "check that this is the right file", err)
	case errors.Is(err, errValueTooLarge):
		return d.errorAtEnd(diag.Limit, errValueTooLarge.Error(), "leave that value out", err)
	case d.text.err != nil && errors.Is(err, d.text.err):
		return Unreadable(name, d.text.err)
	case errors.Is(err, io.EOF):
		return d.errorAtEnd(diag.Syntax, "there is no JSON, as the input is empty", "check the step that wrote it", err)
	case errors.Is(err, io.ErrUnexpectedEOF):
		const hint = "it may be cut short; download it again, or rerun the step that wrote it"
		return d.errorAtEnd(diag.Syntax, "unexpected end of JSON input", hint, err)
	case isSyntax:
		return d.syntaxError(syntaxErr)
	}
	return err
}

// errorAtEnd returns an error at the end of what has been read.
func (d *Decoder) errorAtEnd(code diag.Code, message, hint string, cause error) diag.List {
	pos := d.text.advance(d.text.end())
	return diag.List{diag.NewError(pos, code, message, hint).WithCause(cause)}
}

func (d *Decoder) syntaxError(err *jsontext.SyntacticError) diag.List {
	pos := d.text.advance(err.ByteOffset)
	message := err.Err.Error()
	hint := "check that the file holds only JSON, as it was written"
	switch {
	case errors.Is(err, jsontext.ErrDuplicateName):
		message = fmt.Sprintf("key %s is repeated", english.Quote(err.JSONPointer.LastToken()))
		hint = "keep one of the two"
	case bytes.HasPrefix(d.text.kept.Bytes(), []byte{0}):
		hint = "it may be UTF-16 without a byte order mark; save it as UTF-8"
	}
	return diag.List{diag.NewError(pos, diag.Syntax, message, hint).WithCause(err)}
}
