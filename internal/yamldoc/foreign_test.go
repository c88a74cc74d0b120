package yamldoc_test

import (
	"testing"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

func TestReadsAForeignFile(t *testing.T) {
	tests := []struct{ name, text, want string }{
		{name: "the last of two keys wins", text: "a: 1\nb: {x: 1, x: 2}\na: 2", want: `{"a":2,"b":{"x":2}}`},
		{name: "every merge key is merged", text: "{<<: {p: 1, q: 1}, <<: {q: 2}}", want: `{"p":1,"q":2}`},
		{name: "binary data is text", text: "!!binary 1234", want: `"1234"`},
		{name: "a no-break space is text", text: "\u00a0a: 1\nb:\u00a0c: 2", want: `{"b:\u00a0c":2,"\u00a0a":1}`},
		{name: "a colon ends an anchor", text: "a: &d:e", want: `{"a":":e"}`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			f := yamldoc.OpenForeign("f", []byte(test.text))
			testutil.Same(t, "value", string(f.Root().JSON().Append(nil)), test.want)
			testutil.NoError(t, f.Errors().Err())
		})
	}
}

func TestRepeatsComeInFileOrder(t *testing.T) {
	at := func(line, column int) diag.Pos { return diag.Pos{File: "f", Line: line, Column: column} }
	f := yamldoc.OpenForeign("f", []byte("a: 1\nb: {x: 1, x: {y: 1, y: 2}}\na: 2\n"))
	f.Root()
	testutil.Same(t, "repeats", f.Repeats(), []yamldoc.Repeat{
		{Key: "x", Pos: at(2, 11), First: at(2, 5)},
		{Key: "y", Pos: at(2, 21), First: at(2, 15)},
		{Key: "a", Pos: at(3, 1), First: at(1, 1)},
	})
}

func TestARepeatCountsOnlyIfItChangesTheValue(t *testing.T) {
	tests := []struct {
		name, first, second string
		want                int
	}{
		{name: "a number in another base", first: "[16]", second: "[0x10]"},
		{name: "keys in another order", first: "{x: 1, y: 2}", second: "{y: 2, x: 1}"},
		{name: "another item", first: "[1]", second: "[2]", want: 1},
		{name: "another value", first: "{x: 1}", second: "{x: 2}", want: 1},
		{name: "another key", first: "{x: 1}", second: "{y: 1}", want: 1},
		{name: "a key less", first: "{x: 1, y: 2}", second: "{x: 1}", want: 1},
		{name: "another kind", first: "[]", second: "{}", want: 1},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			f := yamldoc.OpenForeign("f", []byte("a: "+test.first+"\na: "+test.second))
			f.Root()
			testutil.Same(t, "number of repeats", len(f.Repeats()), test.want)
		})
	}
}
