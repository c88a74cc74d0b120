package yamldoc

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	yamltoken "github.com/goccy/go-yaml/token"
)

var lineBreaks = regexp.MustCompile(`[ \t]*\n[ \t\n]*`)

// foldBreaks turns one line break into a space, and drops the first of several.
func foldBreaks(space string) string {
	if n := strings.Count(space, "\n"); n > 1 {
		return strings.Repeat("\n", n-1)
	}
	return " "
}

// readPlain reads unquoted text of the given size. The lexer lets through some
// characters that end such text.
func (p *parser) readPlain(size int) int {
	text := p.src[p.offset : p.offset+size]
	for i := range len(text) {
		at := p.offset + i
		switch c := text[i]; {
		case c == ':' && (at+1 == len(p.src) || isSpace(p.src[at+1])):
			p.failColon(at, p.tok)
		case c == ':' && startsWithOddSpace(text[i+1:]) && p.mayBeKey(text[:i]):
			p.failAt(at+1, "an invisible character other than a space follows the colon", "retype it as a plain space, or quote the text")
		case c == '#' && isSpace(text[i-1]), p.flow > 0 && strings.IndexByte("[]{}", c) >= 0:
			p.failAt(at, "unexpected "+string(c)+" in unquoted text", quoteIt)
		case c == '\n' && p.flow == 0 && tabIndented.MatchString(text[i+1:]):
			p.failTab(at + 1)
		}
	}
	if strings.Contains(text, "\n") {
		text = lineBreaks.ReplaceAllStringFunc(text, foldBreaks)
	}
	p.tok.kind, p.tok.text = plainText, text
	return size
}

// mayBeKey reports whether the text before a colon stands where a key could.
func (p *parser) mayBeKey(before string) bool {
	return strings.Contains(before, "\n") || p.tok.first || p.last.kind != ':' && !strings.Contains(before, " ")
}

func (p *parser) readQuoted() int {
	src := p.src[p.offset:]
	quote := src[0]
	var text strings.Builder
	for i := 1; i < len(src); {
		size := 1
		switch c := src[i]; {
		case c == '\'' && quote == c && strings.HasPrefix(src[i:], "''"):
			text.WriteByte(c)
			size = 2
		case c == quote:
			p.tok.kind, p.tok.text = quotedText, text.String()
			return i + 1
		case c == '\\' && quote == '"':
			var s string
			if s, size = unescape(src[i:]); size == 0 {
				p.failAt(p.offset+i, "invalid escape in double quotes", `write a backslash as \\, or use single quotes`)
			}
			text.WriteString(s)
		case isSpace(c):
			space := leadingSpace(src[i:])
			if size = len(space); strings.Contains(space, "\n") {
				space = foldBreaks(space)
			}
			text.WriteString(space)
		default:
			text.WriteByte(c)
		}
		i += size
	}
	p.unclosed = true
	p.failAt(p.offset, "this quote is never closed", "end the text with "+string(quote))
	return 0
}

func leadingSpace(s string) string { return s[:len(s)-len(strings.TrimLeft(s, " \t\n"))] }

// unescape decodes the escape that s starts with. Its size is 0 if it is invalid.
func unescape(s string) (text string, size int) {
	const letters = "0abt\tnvfre \"\\/N_LP"
	meanings := []rune("\x00\a\b\t\t\n\v\f\r\x1b \"\\/\u0085\u00a0\u2028\u2029")
	if len(s) < 2 {
		return "", 0
	}
	if i := strings.IndexByte(letters, s[1]); i >= 0 {
		return string(meanings[i]), 2
	}
	if s[1] == '\n' {
		space := leadingSpace(s[2:])
		return strings.Repeat("\n", strings.Count(space, "\n")), 2 + len(space)
	}
	r, size := hexEscape(s)
	if utf16.IsSurrogate(r) { // JSON writes a character above U+FFFF as two escapes
		low, more := hexEscape(s[size:])
		if r = utf16.DecodeRune(r, low); r == utf8.RuneError {
			return "", 0
		}
		size += more
	}
	if !utf8.ValidRune(r) {
		return "", 0
	}
	return string(r), size
}

func hexEscape(s string) (r rune, size int) {
	for i, prefix := range []string{`\x`, `\u`, `\U`} {
		if size := 2 + 2<<i; strings.HasPrefix(s, prefix) && len(s) >= size {
			if n, err := strconv.ParseUint(s[2:size], 16, 31); err == nil {
				return rune(n), size
			}
		}
	}
	return -1, 0
}

var blockHeader = regexp.MustCompile(`^([|>])(?:([+-])([1-9])?|([1-9])([+-])?)?(?:[ \t]+(?:#.*)?)?(?:\n|$)`)

// readBlock reads text that starts with | or >.
func (p *parser) readBlock() int {
	src := p.src[p.offset:]
	header := blockHeader.FindStringSubmatch(src)
	if header == nil || p.flow > 0 {
		p.failAt(p.offset, "a value cannot start with "+src[:1]+" here", quoteIt)
	}
	folded, chomp, body := header[1] == ">", header[2]+header[5], src[len(header[0]):]
	indent := blockIndent(body, max(1, p.parent), header[3]+header[4])

	var text strings.Builder
	size, breaks, previous := 0, 0, ""
	for l := range lines(body) {
		if l.indent() < indent && l.indent() < len(l.text) {
			break
		}
		if content := l.text[min(indent, len(l.text)):]; content != "" {
			gap := strings.Repeat("\n", breaks)
			if folded && previous != "" && !isSpace(previous[0]) && !isSpace(content[0]) {
				gap = foldBreaks(gap)
			}
			text.WriteString(gap + content)
			breaks, previous = 0, content
		}
		if size = l.end(); size < len(body) {
			breaks++
			size++
		}
	}
	if chomp == "+" {
		text.WriteString(strings.Repeat("\n", breaks))
	} else if chomp == "" && previous != "" && breaks > 0 {
		text.WriteByte('\n')
	}
	p.skipBlockContent(previous == "")
	p.tok.kind, p.tok.text = blockText, text.String()
	return len(header[0]) + size
}

// blockIndent returns the indentation of a block's lines: as the header's digit
// says, or else that of its first line of text.
func blockIndent(body string, least int, digit string) int {
	if digit != "" {
		return least - 1 + int(digit[0]-'0')
	}
	for l := range lines(body) {
		if least = max(least, l.indent()); l.indent() < len(l.text) {
			break
		}
	}
	return least
}

// skipBlockContent drops the token that the lexer makes of a block's lines.
// For an empty block it may make none.
func (p *parser) skipBlockContent(empty bool) {
	rest := p.tokens
	if t := p.pop(); t.Type != yamltoken.StringType || empty && strings.TrimSpace(t.Value) != "" {
		p.tokens = rest
	}
}
