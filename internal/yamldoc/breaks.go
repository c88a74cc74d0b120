package yamldoc

import "strings"

const byteOrderMark = "\ufeff"

// RawLines returns the lines that positions count, each with the line break
// that it has in data, and without a byte order mark.
func RawLines(data []byte) []string {
	text := strings.TrimLeft(string(data), byteOrderMark)
	raw := make([]string, 0, strings.Count(text, "\n")+1)
	start := 0
	for i := 0; i < len(text); i++ {
		if size := breakSize(text[i:]); size > 0 {
			raw = append(raw, text[start:i+size])
			start = i + size
			i = start - 1
		}
	}
	if start < len(text) {
		raw = append(raw, text[start:])
	}
	return raw
}

// breakSize returns the size of the line break that s starts with, or 0.
func breakSize(s string) int {
	switch c := s[0]; {
	case c > '\r' && c < 0xc2:
		return 0
	case strings.HasPrefix(s, "\r\n"), strings.HasPrefix(s, "\u0085"):
		return 2
	case c == '\n', c == '\r':
		return 1
	case strings.HasPrefix(s, "\u2028"), strings.HasPrefix(s, "\u2029"):
		return 3
	}
	return 0
}

// Normalize returns data with no byte order mark, and LF for CRLF, CR and
// U+0085. That changes no value. U+2028 and U+2029 stay, as a value keeps them,
// but they too end a line: to find one by its number, use [RawLines].
func Normalize(data []byte) string {
	text := strings.TrimLeft(string(data), byteOrderMark)
	for _, lineBreak := range []string{"\r\n", "\r", "\u0085"} {
		text = strings.ReplaceAll(text, lineBreak, "\n")
	}
	return text
}

// replaceSeparators puts LF for U+2028 and U+2029, and returns them by its offset.
func replaceSeparators(text string) (string, map[int]string) {
	if !strings.Contains(text, "\u2028") && !strings.Contains(text, "\u2029") {
		return text, nil
	}
	replaced := make([]byte, 0, len(text))
	separators := map[int]string{}
	for i := 0; i < len(text); i++ {
		c := text[i]
		if size := breakSize(text[i:]); size == len("\u2028") {
			separators[len(replaced)] = text[i : i+size]
			c = '\n'
			i = i + size - 1
		}
		replaced = append(replaced, c)
	}
	return string(replaced), separators
}

// TrimBreak returns text without the line breaks that it ends in.
func TrimBreak(text string) string { return strings.TrimRight(text, "\r\n\u0085\u2028\u2029") }
