package report

import (
	"strconv"
	"strings"
	"unicode"
)

// Room in bytes. GitHub takes 65,536 characters in a comment.
const (
	commentRoom  = 65_000
	findingsRoom = 15_000
	diffRoom     = 15_000
	planRoom     = commentRoom - findingsRoom - diffRoom
)

// fitted shortens the lists of a text only as far as it must.
func (p Printer) fitted(room int, write func(most int) string) string {
	for most := p.most(1024); ; most /= 2 {
		if text := write(most); len(text) <= room || p.Full || most == 1 {
			return text
		}
	}
}

// cutNotice names where the rest of a list is.
func cutNotice(command string) string {
	return "Lists are cut to fit. To see them whole, run `" + command + "` with `--format markdown --full`."
}

// A quoter shortens the parts of a text, and remembers whether it had to.
type quoter struct{ cut bool }

// upTo returns [code] for a text whose lists have at most that many items.
func (q *quoter) upTo(most int) func(string) string {
	return func(text string) string {
		short := fit(text, max(200, most))
		q.cut = q.cut || short != printable(text)
		return code(short)
	}
}

func (q *quoter) shorten(items []string, most int, noun string) []string {
	listed, cut := shorten(items, most, noun)
	q.cut = q.cut || cut
	return listed
}

func (q *quoter) section(p *page, s section) {
	q.cut = q.cut || s.cut
	p.line("\n### %s\n\n- %s", s.heading, strings.Join(s.sentences, "\n- "))
}

func (q *quoter) notice(p *page, command string) {
	if q.cut {
		p.line("\n%s", cutNotice(command))
	}
}

// prose keeps a sentence readable, and makes a code span of each quote or word in
// it that Markdown or GitHub might read as more than text.
func prose(s string, longest int) string {
	var words []string
	for s = strings.TrimSpace(fit(s, longest)); s != ""; s = strings.TrimLeft(s, " ") {
		word, _, _ := strings.Cut(s, " ")
		if quoted, err := strconv.QuotedPrefix(s); err == nil && s[0] == '"' {
			tail, _, _ := strings.Cut(s[len(quoted):], " ")
			word = quoted + tail
		}
		s = s[len(word):]
		core := strings.TrimRight(word, ",.:;?)")
		if strings.ContainsFunc(strings.TrimPrefix(core, "("), func(r rune) bool { return !isPlain(r) }) {
			word = span(core) + word[len(core):]
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func isPlain(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("-',×→", r)
}

// code makes text from a file a code span. Unlike backslashes, that also keeps
// GitHub from linking mentions, issue numbers and URLs.
func code(s string) string {
	return span(strings.TrimSpace(printable(s)))
}

func span(s string) string {
	fence := "`"
	for strings.Contains(s, fence) {
		fence += "`"
	}
	if fence != "`" || s == "" {
		s = " " + s + " "
	}
	return fence + s + fence
}

// cell fits a code span to a table, where a bar would end the cell even so.
func cell(s string) string {
	return strings.NewReplacer(`\|`, `\ \|`, "|", `\|`).Replace(s)
}
