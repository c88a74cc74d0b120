package report_test

import (
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/report"
)

func TestADiagnosticShowsItsLine(t *testing.T) {
	digits := strings.Repeat("0123456789", 20)
	tests := []struct {
		name   string
		file   string
		line   int
		column int
		source string // as it is shown, or "" for none
		caret  int    // the columns before it
	}{
		{name: "the first line", file: "a: 1\nb: 2\n", line: 1, column: 4, source: "a: 1", caret: 3},
		{name: "a last line with no break", file: "a: 1\r\nb: 2", line: 2, column: 1, source: "b: 2"},
		{name: "no column", file: "a: 1", line: 1, source: "a: 1"},
		{name: "a column past the end", file: "a: 1", line: 1, column: 9, source: "a: 1", caret: 4},
		{name: "wide letters", file: "预填: 1", line: 1, column: 5, source: "预填: 1", caret: 6},
		{name: "no line", file: "a: 1"},
		{name: "a line past the end", file: "a: 1", line: 2, column: 1},
		{name: "a line that just fits", file: digits[:71], line: 1, column: 71, source: digits[:71], caret: 70},
		{name: "early in a long line", file: digits, line: 1, column: 48, source: digits[:70] + "…", caret: 47},
		{name: "late in it", file: digits, line: 1, column: 49, source: "…" + digits[13:82] + "…", caret: 36},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			printer := report.Printer{Files: testutil.Files{"a.yaml": test.file}.FS()}
			pos := diag.Pos{File: "a.yaml", Line: test.line, Column: test.column}
			text := printed(t, printer.Diagnostics, diag.List{diag.NewError(pos, diag.Syntax, "wrong", "")})

			var got, want []string
			for _, line := range strings.Split(strings.TrimSuffix(text, "\n"), "\n")[1:] {
				_, shown, _ := strings.Cut(line, " | ")
				got = append(got, shown)
			}
			if test.source != "" {
				want = []string{test.source, strings.Repeat(" ", test.caret) + "^"}
			}
			testutil.Same(t, "the lines under the message", got, want)
		})
	}
}

func TestDiagnosticsInEachFormat(t *testing.T) {
	list := diag.List{
		diag.NewError(diag.Pos{File: "a.yaml", Line: 1, Column: 2}, diag.Syntax, "it is broken", "mend it"),
		diag.NewNote(diag.Pos{}, diag.FirstUse, `'a b' is new, as "c d" was`, ""),
	}
	tests := []struct {
		name    string
		printer report.Printer
		want    []string
	}{{
		name: "text",
		want: []string{
			"a.yaml:1:2: error: it is broken [syntax]",
			"  hint: mend it",
			"",
			`sweepplan: note: 'a b' is new, as "c d" was [first-use]`,
		},
	}, {
		name:    "colours and the reader's names of files",
		printer: report.Printer{Color: true, Path: strings.ToUpper},
		want: []string{
			"\x1b[1mA.YAML:1:2:\x1b[0m \x1b[1;31merror:\x1b[0m it is broken [syntax]",
			"  hint: mend it",
			"",
			"\x1b[1msweepplan:\x1b[0m \x1b[1;36mnote:\x1b[0m 'a b' is new, as \"c d\" was [first-use]",
		},
	}, {
		name:    "Markdown",
		printer: markdownPrinter,
		want: []string{
			"- **error** `syntax` at `a.yaml:1:2`: it is broken",
			"  - Hint: mend it",
			"- **note** `first-use`: 'a b' is new, as `\"c d\"` was",
		},
	}, {
		name:    "annotations",
		printer: report.Printer{Format: report.Annotations},
		want: []string{
			"::error file=a.yaml,line=1,col=2,title=syntax::it is broken%0Amend it",
			`::notice title=first-use::'a b' is new, as "c d" was`,
		},
	}}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			want := strings.Join(test.want, "\n") + "\n"
			testutil.Same(t, "the text", printed(t, test.printer.Diagnostics, list), want)
			testutil.Same(t, "the text of none", printed(t, test.printer.Diagnostics, nil), "")
		})
	}
}

func TestAPipeIsNotReadAgainForItsLine(t *testing.T) {
	printer := report.Printer{Files: fstest.MapFS{"pipe": {Data: []byte("a: 1"), Mode: fs.ModeNamedPipe}}}
	list := diag.List{diag.NewError(diag.Pos{File: "pipe", Line: 1, Column: 1}, diag.Syntax, "wrong", "")}
	testutil.Same(t, "the text", printed(t, printer.Diagnostics, list), "pipe:1:1: error: wrong [syntax]\n")
}
