package jsonread_test

import (
	"errors"
	"io"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/jsonread"
	"github.com/sweepplan/sweepplan/internal/limit"
)

func skip(d *jsonread.Decoder) error { return d.SkipValue() }

func TestReadAccepts(t *testing.T) {
	deepest := strings.Repeat("[", limit.Nesting) + strings.Repeat("]", limit.Nesting)
	siblings := "[" + strings.Repeat("{},", limit.Nesting) + "[]]"
	brackets := `"\"` + strings.Repeat("[", limit.Nesting+1) + `"`
	tests := []struct {
		name    string
		dialect jsonread.Dialect
		text    string
		want    string
	}{
		{name: "UTF-8 with a byte order mark", text: "\ufeff[\"é\"]\r\n", want: `["é"]`},
		{name: "little-endian UTF-16", text: "\xff\xfe[\x001\x00]\x00", want: `[1]`},
		{name: "big-endian UTF-16", text: "\xfe\xff\x00[\x001\x00]", want: `[1]`},
		{name: "nesting at the limit", text: deepest, want: deepest},
		{name: "siblings do not add to the nesting", text: siblings, want: siblings},
		{name: "brackets in a string do not nest", text: brackets, want: brackets},
		{
			name:    "Python's numbers that are not finite become empty strings",
			dialect: jsonread.Python,
			text:    `[NaN,-1,Infinity,"NaN\\",-Infinity,-2]`,
			want:    `["" ,-1,""      ,"NaN\\",""       ,-2]`,
		},
		{name: "Python's keys may repeat", dialect: jsonread.Python, text: `{"a":1,"a":2}`, want: `{"a":1,"a":2}`},
		{name: "Python writes half a surrogate pair", dialect: jsonread.Python, text: `"\ud800"`, want: `"\ud800"`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			whole := strings.NewReader(test.text)
			byteByByte := iotest.OneByteReader(strings.NewReader(test.text))
			for _, r := range []io.Reader{whole, byteByByte} {
				var got string
				err := jsonread.Read("a.json", r, test.dialect, func(d *jsonread.Decoder) error {
					value, err := d.ReadValue()
					got = string(value)
					return err
				})
				if err != nil || got != test.want {
					t.Errorf("got %s, %v; want %s", got, err, test.want)
				}
			}
		})
	}
}

func TestReadRefuses(t *testing.T) {
	type problem struct {
		Code         diag.Code
		Line, Column int
	}
	tests := []struct {
		name    string
		dialect jsonread.Dialect
		text    string
		want    problem
		mention string
	}{
		{name: "an empty file", want: problem{diag.Syntax, 1, 1}, mention: "empty"},
		{name: "a file that is cut short", text: "[1,\n 2", want: problem{diag.Syntax, 2, 3}, mention: "cut short"},
		{name: "columns count characters", text: "[\n\"é\", x]", want: problem{diag.Syntax, 2, 6}, mention: "'x'"},
		{name: "a second value", text: "{}\n {}", want: problem{diag.Syntax, 2, 2}, mention: "one JSON value"},
		{name: "text after the value", text: "{} x", want: problem{diag.Syntax, 1, 4}, mention: "'x'"},
		{
			name:    "a fault after a first line that is empty",
			text:    "\n x",
			want:    problem{diag.Syntax, 2, 2},
			mention: "'x'",
		},
		{name: "a repeated key", text: `{"a":1,"a":2}`, want: problem{diag.Syntax, 1, 8}, mention: `"a" is repeated`},
		{name: "NaN in strict JSON", text: `[NaN]`, want: problem{diag.Syntax, 1, 2}, mention: "'N'"},
		{name: "UTF-16 with no mark", text: "[\x00]\x00", want: problem{diag.Syntax, 1, 2}, mention: "UTF-16"},
		{
			name:    "a fault far into the file",
			text:    "[" + strings.Repeat("1,\n", 100_000) + " x]",
			want:    problem{diag.Syntax, 100_001, 2},
			mention: "'x'",
		},
		{
			name:    "a fault after NaN keeps its column",
			dialect: jsonread.Python,
			text:    `[NaN, Nil]`,
			want:    problem{diag.Syntax, 1, 7},
			mention: "'N'",
		},
		{
			name:    "nesting past the limit",
			text:    strings.Repeat("[", limit.Nesting+1),
			want:    problem{diag.Limit, 1, limit.Nesting + 1},
			mention: "100 levels",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			list := diag.From(jsonread.Read("a.json", strings.NewReader(test.text), test.dialect, skip))
			if len(list) != 1 {
				t.Fatalf("got %v, want one problem", list)
			}
			got := problem{Code: list[0].Code, Line: list[0].Line, Column: list[0].Column}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
			if !strings.Contains(list.Error(), test.mention) {
				t.Errorf("%q does not mention %q", list, test.mention)
			}
		})
	}
}

func TestAHugeStringIsALimit(t *testing.T) {
	text := `"` + strings.Repeat("x", 9<<20) + `"`
	list := diag.From(jsonread.Read("a.json", strings.NewReader(text), jsonread.Python, skip))
	if len(list) != 1 || list[0].Code != diag.Limit || !strings.Contains(list[0].Message, "limit of 8 MiB") {
		t.Errorf("got %v, want the limit of 8 MiB", list)
	}
}

func TestErrorsKeepTheirCause(t *testing.T) {
	own := errors.New("the caller's own")
	fail := func(*jsonread.Decoder) error { return own }
	tests := []struct {
		name string
		err  error
		want error
	}{
		{
			name: "a missing file",
			err:  jsonread.ReadFile(fstest.MapFS{}, "a.json", jsonread.Strict, skip),
			want: fs.ErrNotExist,
		},
		{
			name: "a reader that fails",
			err:  jsonread.Read("a.json", iotest.ErrReader(fs.ErrPermission), jsonread.Strict, skip),
			want: fs.ErrPermission,
		},
		{
			name: "an error of the callback",
			err:  jsonread.Read("", strings.NewReader("1"), jsonread.Strict, fail),
			want: own,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if !errors.Is(test.err, test.want) {
				t.Errorf("got %v, want %v", test.err, test.want)
			}
		})
	}
}

func TestUnreadable(t *testing.T) {
	const damaged = "it may be damaged; download or write it again"
	tests := []struct {
		name, file string
		cause      error
		want       string
	}{
		{
			name:  "the file is absent",
			file:  "a.json",
			cause: fs.ErrNotExist,
			want:  "a.json: no such file or folder (check the path, and that it was downloaded)",
		},
		{
			name:  "it is locked, and its path is given once",
			file:  "a.json",
			cause: &fs.PathError{Op: "open", Path: "a.json", Err: fs.ErrPermission},
			want:  "a.json: cannot read the file: permission denied (check the path and its permissions)",
		},
		{
			name:  "the path is refused for its form",
			file:  "../a.json",
			cause: fs.ErrInvalid,
			want: "../a.json: the path is not valid in an fs.FS " +
				`(give it relative to the root of the file system, with "/" and without "..")`,
		},
		{
			name:  "such a path may fail for another reason",
			file:  "../a.json",
			cause: fs.ErrClosed,
			want:  "../a.json: cannot read the file: file already closed (" + damaged + ")",
		},
		{
			name:  "a valid path is not blamed",
			file:  "a.json",
			cause: fs.ErrInvalid,
			want:  "a.json: cannot read the file: invalid argument (" + damaged + ")",
		},
		{
			name:  "nor is that of a reader with no name",
			cause: fs.ErrInvalid,
			want:  "cannot read the file: invalid argument (" + damaged + ")",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := jsonread.Unreadable(test.file, test.cause).Error(); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

// claimingSize is a file system whose files say that they have that many bytes.
type claimingSize struct {
	files fs.FS
	size  int64
}

func (c claimingSize) Open(name string) (fs.File, error) {
	file, err := c.files.Open(name)
	return sizedFile{File: file, size: c.size}, err
}

// A sizedFile is its own [fs.FileInfo], of which only Size may be called.
type sizedFile struct {
	fs.File
	fs.FileInfo
	size int64
}

func (f sizedFile) Stat() (fs.FileInfo, error) { return f, nil }
func (f sizedFile) Size() int64                { return f.size }

func TestAFileIsRefusedByItsSize(t *testing.T) {
	tests := []struct {
		name string
		size int64
		want diag.List
	}{
		{name: "it may reach the limit", size: limit.JSONSize},
		{name: "a byte more is too much", size: limit.JSONSize + 1, want: limit.JSONTooLarge("a.json")},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			fsys := claimingSize{files: fstest.MapFS{"a.json": {Data: []byte("[]")}}, size: test.size}
			got := diag.From(jsonread.ReadFile(fsys, "a.json", jsonread.Strict, skip))
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestArraysAndObjectsGiveThePositionsOfTheirValues(t *testing.T) {
	got := map[string][]string{}
	text := strings.NewReader("{\"a\": [1,\n  {}], \"b\": [],\n\"c\": 3}")
	err := jsonread.Read("a.json", text, jsonread.Strict, func(d *jsonread.Decoder) error {
		return d.Object(func(key string) error {
			return d.Array(func() error {
				got[key] = append(got[key], d.Pos().String())
				return d.SkipValue()
			})
		})
	})
	if diff := cmp.Diff(map[string][]string{"a": {"a.json:1:8", "a.json:2:3"}}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	const want = "a.json:3:6: this value must be an array"
	if err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestAnObjectOfArraysIsReadToItsEnd(t *testing.T) {
	tests := []struct {
		name, text string
		wantValues int
		wantErr    string // how the error starts, if there is one
	}{
		{name: "both are closed", text: `{"a": [1, 2], "b": [3]}`, wantValues: 3},
		{name: "the array is cut short", text: `{"a": [1`, wantValues: 1, wantErr: "a.json:1:9: unexpected end"},
		{name: "the object is cut short", text: `{"a": [1]`, wantValues: 1, wantErr: "a.json:1:10: unexpected end"},
		{name: "an array is no object", text: `[]`, wantErr: "a.json:1:1: this value must be an object"},
		{name: "a fault is not taken for another type", text: `x`, wantErr: "a.json:1:1: invalid character"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			values := 0
			text := strings.NewReader(test.text)
			err := jsonread.Read("a.json", text, jsonread.Strict, func(d *jsonread.Decoder) error {
				count := func() error {
					values++
					return d.SkipValue()
				}
				return d.Object(func(string) error { return d.Array(count) })
			})
			if values != test.wantValues {
				t.Errorf("got %d values, want %d", values, test.wantValues)
			}
			got := diag.From(err).Error()
			if (got == "") != (test.wantErr == "") || !strings.HasPrefix(got, test.wantErr) {
				t.Errorf("got the error %q, want %q", got, test.wantErr)
			}
		})
	}
}
