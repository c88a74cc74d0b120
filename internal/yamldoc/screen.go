package yamldoc

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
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

// screen refuses what is wrong wherever it stands, even in quotes or a comment.
func (p *parser) screen() {
	text := p.src[p.offset:]
	for l := range lines(text) {
		if isConflictMarker(l.text) {
			p.failAt(p.offset+l.offset, conflictMarker, "keep the lines that you want and delete the conflict markers")
		}
	}
	for i, r := range text {
		switch {
		case r >= ' ' && r <= '~', r == '\n', r == '\t':
		case r == utf8.RuneError && !strings.HasPrefix(text[i:], "\ufffd"):
			p.failAt(p.offset+i, notUTF8, "save the file as UTF-8")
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
