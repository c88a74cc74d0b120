package changelog_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/matrix"
)

// entryM is what entry("m") reads as.
var entryM = changelog.Entry{ConfigKeys: []string{"m"}, Description: []string{"about m"}, PRLink: "https://x/pull/m"}

func TestAppend(t *testing.T) {
	cr := func(text string) string { return strings.ReplaceAll(text, "\n", "\r") }
	tests := []struct{ name, data, want string }{
		{
			name: "an empty file gets no empty line",
			data: "",
			want: file("m"),
		},
		{
			name: "neither does a byte order mark",
			data: bom,
			want: bom + file("m"),
		},
		{
			name: "an empty line is added",
			data: file("a"),
			want: file("a", "m"),
		},
		{
			name: "an empty line that is there is enough",
			data: file("a", ""),
			want: file("a", "m"),
		},
		{
			name: "a missing final newline is added",
			data: strings.TrimSpace(file("a")),
			want: file("a", "m"),
		},
		{
			name: "CRLF is continued",
			data: crlf(file("a")),
			want: crlf(file("a", "m")),
		},
		{
			name: "CR is continued",
			data: cr(file("a")),
			want: cr(file("a", "m")),
		},
		{
			name: "the line end of most lines is continued",
			data: "# top\r\n" + file("a"),
			want: "# top\r\n" + file("a", "m"),
		},
		{
			name: "the indentation is continued",
			data: indented(file("a")),
			want: indented(file("a", "m")),
		},
		{
			name: "history may be broken",
			data: broken,
			want: file(broken, "m"),
		},
		{
			name: "the file may hold the same entry",
			data: file("m"),
			want: file("m", "m"),
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got, err := changelog.Append("log", []byte(test.data), entryM)
			testutil.NoError(t, err)
			checkText(t, got, test.want)
		})
	}
}

func TestAppendRefuses(t *testing.T) {
	text := []string{"x"}
	tests := []struct {
		name, data string
		entry      changelog.Entry
		want       problem
	}{
		{
			name:  "a list in brackets",
			data:  "[]\n",
			entry: entryM,
			want:  problem{Code: diag.InvalidValue, Line: 0, Text: "cannot be appended"},
		},
		{
			name:  "a document that has ended",
			data:  file("a") + "...\n",
			entry: entryM,
			want:  problem{Code: diag.InvalidValue, Line: 0, Text: "cannot be appended"},
		},
		{
			name:  "an entry with no key",
			entry: changelog.Entry{Description: text},
			want:  problem{Code: diag.InvalidValue, Line: 0, Text: "needs a config key"},
		},
		{
			name:  "an entry with no description",
			entry: changelog.Entry{ConfigKeys: text},
			want:  problem{Code: diag.InvalidValue, Line: 0, Text: "and a description"},
		},
		{
			name:  "text that is not UTF-8",
			entry: changelog.Entry{ConfigKeys: text, Description: []string{"caf\xe9"}},
			want:  problem{Code: diag.InvalidValue, Line: 0, Text: "not UTF-8"},
		},
		{
			name:  "fields that rule each other out",
			entry: changelog.Entry{ConfigKeys: text, Description: text, NoEvals: true, Retired: true},
			want:  problem{Code: diag.InvalidValue, Line: 7, Text: "cannot be combined"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got, err := changelog.Append("log", []byte(test.data), test.entry)
			checkRefusal(t, got, err, test.want)
		})
	}
}

// anyText gives text that YAML could take for something else, among other text.
var anyText = rapid.OneOf(
	rapid.StringN(1, 20, -1),
	rapid.SampledFrom([]string{
		"yes", "Null", "1.10", "*-b200", "a: b", "a:", "a #b", "a, b]", " a ", "~", "<<", "2026-01-01",
		"a\u2028b\ufeff\t\r\n",
	}),
)

func TestAnyTextIsAppendedAsTyped(t *testing.T) {
	testutil.Property(t, func(t *rapid.T) {
		e := changelog.Entry{
			ConfigKeys:  rapid.SliceOfN(anyText, 1, 2).Draw(t, "keys"),
			Description: rapid.SliceOfN(anyText, 1, 2).Draw(t, "description"),
			PRLink:      anyText.Draw(t, "link"),
			Scenarios:   matrix.Scenarios(),
		}
		head, err := changelog.Append("log", []byte(file("a")), e)
		testutil.NoError(t, err)
		entries, err := changelog.Parse("log", head)
		testutil.NoError(t, err)
		if diff := cmp.Diff([]changelog.Entry{e}, entries[1:], ignorePositions); diff != "" {
			t.Fatalf("entry (-want +got):\n%s", diff)
		}
		testutil.NoError(t, changelog.CheckStyle(versions(file("a"), string(head))))
	})
}
