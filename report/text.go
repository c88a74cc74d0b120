package report

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/sweepplan/sweepplan/internal/english"
)

const screenWidth = 80

const cutTextNotice = "Lists are cut to fit. --full has them whole."

// printable replaces what a terminal would obey instead of show. Each character
// stays one character, so columns hold.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r < ' ':
			return '␀' + r
		case unicode.IsGraphic(r):
			return r
		}
		return unicode.ReplacementChar
	}, s)
}

func runeWidth(r rune) int {
	switch {
	case unicode.Is(unicode.Mn, r):
		return 0
	case r < 0x1100:
		return 1
	case unicode.In(r, unicode.Han, unicode.Hangul, unicode.Hiragana, unicode.Katakana),
		r >= 0x3000 && r <= 0x303f, r >= 0xff01 && r <= 0xff60, r >= 0x1f300 && r <= 0x1faff:
		return 2
	}
	return 1
}

// width estimates the columns that s takes on a terminal.
func width(s string) (n int) {
	for _, r := range s {
		n += runeWidth(r)
	}
	return n
}

// fit makes s printable and cuts it to at most n columns.
func fit(s string, n int) string {
	s = printable(s)
	if width(s) <= n {
		return s
	}
	used := 0
	for i, r := range s {
		used += runeWidth(r)
		if used >= n {
			return s[:i] + "…"
		}
	}
	return s
}

func padRight(s string, n int) string { return s + strings.Repeat(" ", max(0, n-width(s))) }

// A page collects lines of text.
type page struct{ strings.Builder }

func (p *page) line(format string, args ...any) {
	p.WriteString(strings.TrimRight(fmt.Sprintf(format, args...), " ") + "\n")
}

// wrap writes text after a prefix, breaking between words to fit the screen.
func (p *page) wrap(prefix, text string) {
	margin := prefix
	var words []string
	used := width(prefix)
	for _, word := range strings.Fields(printable(text)) {
		if len(words) > 0 && used+width(word) > screenWidth {
			p.line("%s%s", margin, strings.Join(words, " "))
			margin = strings.Repeat(" ", width(prefix))
			words = nil
			used = width(prefix)
		}
		words = append(words, word)
		used += width(word) + len(" ")
	}
	p.line("%s%s", margin, strings.Join(words, " "))
}

// bullets writes a heading, and a list of sentences under it.
func (p *page) bullets(heading string, sentences []string) {
	p.line("%s", heading)
	for _, sentence := range sentences {
		p.wrap("  - ", sentence)
	}
}

var commandStart = regexp.MustCompile(`(?m)^(\pZ*:):`)

// text returns the page such that GitHub Actions finds no command in a log of it.
func (p *page) text() string {
	return strings.ReplaceAll(commandStart.ReplaceAllString(p.String(), "$1 :"), "##[", "## [")
}

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }

// shorten returns the first items, and then how many more there are.
func shorten(items []string, limit int, noun string) (listed []string, cut bool) {
	if len(items) <= limit+1 {
		return items, false
	}
	return append(items[:limit:limit], "and "+english.Count(len(items)-limit, noun)), true
}

// A section is a heading and the sentences under it.
type section struct {
	heading   string
	sentences []string
	cut       bool
}

// sections are those that have something to say.
type sections []section

func (all *sections) add(heading string, sentences []string, limit int, noun string) {
	if listed, cut := shorten(sentences, limit, noun); len(listed) > 0 {
		*all = append(*all, section{heading: heading, sentences: listed, cut: cut})
	}
}

// section writes one as text, and reports whether it was cut.
func (p *page) section(s section) bool {
	p.line("")
	p.bullets(s.heading, s.sentences)
	return s.cut
}
