package changelog

import (
	"bytes"
	"strings"

	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

const byteOrderMark = "\ufeff"

// newlineOf returns the line end that most lines of a file have, or LF if it has none.
func newlineOf(data []byte) string {
	crlf := bytes.Count(data, []byte("\r\n"))
	lf := bytes.Count(data, []byte("\n")) - crlf
	cr := bytes.Count(data, []byte("\r")) - crlf
	switch max(lf, crlf, cr) {
	case lf:
		return "\n"
	case crlf:
		return "\r\n"
	}
	return "\r"
}

// withNewline returns text with that line end for each of its own.
func withNewline(text, newline string) string {
	return strings.ReplaceAll(yamldoc.Normalize([]byte(text)), "\n", newline)
}

// lineEnd returns the line break that text ends in, if any.
func lineEnd(text string) string { return text[len(yamldoc.TrimBreak(text)):] }

// reindent replaces one indentation of the lines by another.
func reindent(text, from, to string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) != "" {
			line = to + strings.TrimPrefix(line, from)
		}
		b.WriteString(line)
	}
	return b.String()
}

// collapseSpace returns the words of text, with one space between them.
func collapseSpace(text string) string { return strings.Join(strings.Fields(text), " ") }

// appendAfterEmptyLine returns data followed by lines, which get the line ends of
// data. Unless data is empty, an empty line stands between the two.
func appendAfterEmptyLine(data []byte, lines string) []byte {
	text := yamldoc.Normalize(data)
	switch {
	case text == "" || strings.HasSuffix(text, "\n\n"):
	case strings.HasSuffix(text, "\n"):
		lines = "\n" + lines
	default:
		lines = "\n\n" + lines
	}
	return append(bytes.Clone(data), withNewline(lines, newlineOf(data))...)
}
