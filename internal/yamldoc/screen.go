package yamldoc

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/limit"
)

// A fileMistake is made once for a whole file, as saving it in the wrong encoding
// is. So it is reported once, however many lines show it.
type fileMistake struct {
	code    diag.Code
	message string
	hint    string
}

func (m *fileMistake) Error() string { return m.message }

// at returns the diagnostic for the mistake, of which it is the cause.
func (m *fileMistake) at(pos diag.Pos) diag.Diagnostic {
	return diag.NewError(pos, m.code, m.message, m.hint).WithCause(m)
}

var (
	notUTF8 = &fileMistake{
		code:    diag.Syntax,
		message: "the text is not UTF-8",
		hint:    "save the file as UTF-8",
	}
	conflictMarker = &fileMistake{
		code:    diag.Syntax,
		message: "unresolved merge conflict",
		hint:    "keep the lines that you want and delete the conflict markers",
	}
	tabIndent = &fileMistake{
		code:    diag.Syntax,
		message: "a tab is used for indentation",
		hint:    "indent with spaces",
	}
	oddIndent = &fileMistake{
		code:    diag.Syntax,
		message: "an invisible character other than a space is used for indentation",
		hint:    "retype the indentation with plain spaces",
	}
	codeFence = &fileMistake{
		code:    diag.Syntax,
		message: "a Markdown code fence is not YAML",
		hint:    "delete the lines with the backticks",
	}
	aliasesTooLarge = &fileMistake{
		code:    diag.Limit,
		message: fmt.Sprintf("aliases expand to more than the limit of %d MiB", limit.AliasSize>>20),
		hint:    "use fewer aliases inside anchors",
	}
)

// screen refuses what is wrong wherever it stands, even in quotes or a comment.
func (p *parser) screen() {
	text := p.src[p.offset:]
	for l := range lines(text) {
		if isConflictMarker(l.text) {
			p.fail(conflictMarker.at(p.posAt(p.offset + l.offset)))
		}
	}
	for i, r := range text {
		switch {
		case r >= ' ' && r <= '~', r == '\n', r == '\t':
		case r == utf8.RuneError && !strings.HasPrefix(text[i:], "\ufffd"):
			p.fail(notUTF8.at(p.posAt(p.offset + i)))
		case unicode.IsControl(r) || r == 0xfffe || r == 0xffff:
			p.failAt(p.offset+i, fmt.Sprintf("control character %U is not allowed", r), "delete it")
		}
	}
}

func isConflictMarker(s string) bool {
	const size = 7
	if len(s) < size || s[0] != '<' && s[0] != '=' && s[0] != '>' && s[0] != '|' {
		return false
	}
	return strings.Count(s[:size], s[:1]) == size && (len(s) == size || s[size] == ' ')
}

// startsWithOddSpace spots what text pasted from a web page or joined from two
// files brings: a no-break space, a byte order mark and the like.
func startsWithOddSpace(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return r >= utf8.RuneSelf && (unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b')
}
