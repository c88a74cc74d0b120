package yamldoc

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/limit"
)

// Messages of mistakes that are reported once for a file.
const (
	notUTF8         = "the text is not UTF-8"
	conflictMarker  = "unresolved merge conflict"
	tabIndent       = "a tab is used for indentation"
	oddIndent       = "an invisible character other than a space is used for indentation"
	codeFence       = "a Markdown code fence is not YAML"
	aliasesTooLarge = "aliases expand to more than the limit of 16 MiB"
)

var conflictLine = regexp.MustCompile(`^(<{7}|={7}|>{7}|\|{7})( |$)`)

// screen refuses text that the lexer must not see.
func (p *parser) screen() {
	for l := range lines(p.src) {
		if l.text != "" && strings.IndexByte("<=>|", l.text[0]) >= 0 && conflictLine.MatchString(l.text) {
			p.failAt(l.offset, conflictMarker, "keep the lines that you want and delete the conflict markers")
		}
		if strings.HasPrefix(l.text, "```") {
			p.failAt(l.offset, codeFence, "delete the lines with the backticks")
		}
		if n := l.indent(); startsWithOddSpace(l.text[n:]) {
			p.failAt(l.offset+n, oddIndent, "retype the indentation with plain spaces")
		}
	}
	// Brackets are counted even in quotes, hence the slack. The exact limit is
	// the parser's; this only spares the lexer a flood of tokens.
	const flood = 10 * limit.Nesting
	brackets, dashes := 0, 0
	for i, r := range p.src {
		switch {
		case r == '[' || r == '{':
			brackets++
		case r == ']' || r == '}':
			brackets = max(0, brackets-1)
		case r == '-' && strings.HasPrefix(p.src[i:], "- "):
			dashes++
		case r == '\n':
			dashes = 0
		case r >= ' ' && r <= '~', r == '\t', r == '\u0085':
		case r == utf8.RuneError && !strings.HasPrefix(p.src[i:], "\ufffd"):
			p.failAt(i, notUTF8, "save the file as UTF-8")
		case unicode.IsControl(r) || r == 0xfffe || r == 0xffff:
			p.failAt(i, fmt.Sprintf("control character %U is not allowed", r), "delete it")
		}
		if brackets > flood || dashes > flood {
			p.failTooDeep(p.posAt(i))
		}
	}
}

func (p *parser) failTooDeep(pos diag.Pos) {
	p.abort(pos, diag.Limit, fmt.Sprintf("nesting passes the limit of %d levels", limit.Nesting), "flatten it, or close the brackets")
}

// startsWithOddSpace spots what text pasted from a web page or joined from two
// files brings: a no-break space, a byte order mark and the like.
func startsWithOddSpace(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return r >= utf8.RuneSelf && (unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b')
}
