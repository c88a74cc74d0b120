package diag_test

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"testing"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

func errorAt(file string, line, column int) diag.Diagnostic {
	return diag.NewError(diag.Pos{File: file, Line: line, Column: column}, diag.Syntax, "wrong", "mend it")
}

var (
	pos     = diag.Pos{File: "a", Line: 2, Column: 3}
	warning = diag.NewWarning(pos, diag.Syntax, "odd", "mend it")
	note    = diag.NewNote(pos, diag.Syntax, "odd", "")
)

func TestString(t *testing.T) {
	tests := []struct {
		name       string
		diagnostic diag.Diagnostic
		want       string
	}{
		{name: "an error has its place and hint", diagnostic: errorAt("a", 1, 2), want: "a:1:2: wrong (mend it)"},
		{name: "a whole file has no line", diagnostic: errorAt("a", 0, 0), want: "a: wrong (mend it)"},
		{name: "there may be no file", diagnostic: errorAt("", 0, 0), want: "wrong (mend it)"},
		{name: "a warning says that it is one", diagnostic: warning, want: "a:2:3: warning: odd (mend it)"},
		{name: "there may be no hint", diagnostic: note, want: "a:2:3: note: odd"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			testutil.Same(t, "text", test.diagnostic.String(), test.want)
		})
	}
}

func TestErr(t *testing.T) {
	caused := errorAt("a", 1, 1).WithCause(diag.List{note}) // A list cannot be the key of a map.
	tests := []struct {
		name string
		list diag.List
		want error
	}{
		{name: "an empty list is no error"},
		{name: "warnings and notes are no error", list: diag.List{warning, note}},
		{
			name: "the order is by file, line and column",
			list: diag.List{errorAt("b", 1, 1), errorAt("a", 10, 1), warning, errorAt("a", 2, 1)},
			want: diag.List{errorAt("a", 2, 1), warning, errorAt("a", 10, 1), errorAt("b", 1, 1)},
		},
		{
			name: "a repeat goes, whatever its cause",
			list: diag.List{caused, errorAt("a", 1, 1)},
			want: diag.List{caused},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			before := slices.Clone(test.list)
			testutil.Same(t, "error", test.list.Err(), test.want)
			testutil.Same(t, "the list afterwards", test.list, before)
		})
	}
}

func TestFrom(t *testing.T) {
	other := errors.New("no room")
	tests := []struct {
		name string
		err  error
		want diag.List
	}{
		{name: "no error gives no list"},
		{name: "a wrapped list is found", err: fmt.Errorf("reading: %w", diag.List{note}), want: diag.List{note}},
		{
			name: "any other error is kept as a cause",
			err:  other,
			want: diag.List{{Severity: diag.Error, Code: diag.InvalidValue, Message: "no room", Cause: other}},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			testutil.Same(t, "list", diag.From(test.err), test.want)
		})
	}
}

func TestAListIsAnErrorWithCauses(t *testing.T) {
	list := diag.List{note, warning.WithCause(fs.ErrPermission)}
	testutil.Same(t, "text", list.Error(), "a:2:3: note: odd\na:2:3: warning: odd (mend it)")
	testutil.Same(t, "causes", list.Unwrap(), []error{fs.ErrPermission})
}

func TestJSONIsFlat(t *testing.T) {
	const want = `{"file":"a","line":2,"column":3,"severity":"note","code":"syntax","message":"odd","hint":""}`
	testutil.Same(t, "JSON", testutil.JSON(t, note.WithCause(fs.ErrPermission)), want)
}
