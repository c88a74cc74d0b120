package report

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/sweepplan/sweepplan/internal/english"
)

// The bytes that each part of a comment may take. GitHub takes 65,536 characters.
const (
	commentRoom  = 65_000
	findingsRoom = 15_000
	diffRoom     = 15_000
	planRoom     = commentRoom - findingsRoom - diffRoom
)

// fitted returns the text that write gives for the longest lists that fit the room.
func (p Printer) fitted(room int, write func(limit int) string) string {
	limit := p.listLimit(1024)
	for {
		text := write(limit)
		if len(text) <= room || p.Full || limit == 1 {
			return text
		}
		limit /= 2
	}
}

// A quoteFunc makes text from a file safe to show, in the format at hand.
type quoteFunc = func(text string) string

// A quoter shortens the parts of a Markdown text, and remembers whether it had to.
type quoter struct {
	cut bool
}

// upTo returns a function that makes code spans, for a text whose lists have at
// most limit items.
func (q *quoter) upTo(limit int) quoteFunc {
	return func(text string) string {
		short := fit(text, max(200, limit))
		q.cut = q.cut || short != printable(text)
		return code(short)
	}
}

func (q *quoter) shorten(items []string, limit int, noun string) []string {
	listed, cut := shorten(items, limit, noun)
	q.cut = q.cut || cut
	return listed
}

// numbers lists concurrencies, which are short enough to allow more than limit.
func (q *quoter) numbers(values []int, limit int) string {
	shown := min(len(values), max(32, limit))
	if shown == len(values) {
		return english.Ints(values)
	}
	q.cut = true
	return english.Ints(values[:shown]) + " and " + english.Number(len(values)-shown) + " more"
}

func (q *quoter) section(p *page, s section) {
	q.cut = q.cut || s.cut
	p.line("\n### %s\n\n- %s", s.heading, strings.Join(s.sentences, "\n- "))
}

// notice says which command shows the rest, if anything was cut.
func (q *quoter) notice(p *page, command string) {
	if q.cut {
		p.line("\nLists are cut to fit. To see them whole, run `%s` with `--format markdown --full`.", command)
	}
}

// fold hides what write writes behind a title, which must hold no text from a file.
func (p *page) fold(title string, write func()) {
	p.line("\n<details><summary>%s</summary>", title)
	write()
	p.line("\n</details>")
}

// tableRow writes a row of a table. Text from a file must have passed through [cell].
func (p *page) tableRow(cells ...string) {
	p.line("| %s |", strings.Join(cells, " | "))
}

// prose keeps a sentence readable, and makes a code span of each quote or word in
// it that Markdown or GitHub might read as more than text.
func prose(sentence string, maxWidth int) string {
	var words []string
	rest := strings.TrimSpace(fit(sentence, maxWidth))
	for rest != "" {
		word := firstWord(rest)
		rest = strings.TrimLeft(rest[len(word):], " ")
		core := strings.TrimRight(word, ",.:;?)")
		if strings.ContainsFunc(strings.TrimPrefix(core, "("), mayBeMarkup) && !number.MatchString(core) {
			word = span(core) + word[len(core):]
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

var number = regexp.MustCompile(`^\(?[0-9,]+\.[0-9]+$`)

// firstWord returns text up to its first space. A quote counts as one word.
func firstWord(text string) string {
	quoted, err := strconv.QuotedPrefix(text)
	if err != nil || text[0] != '"' {
		quoted = ""
	}
	tail, _, _ := strings.Cut(text[len(quoted):], " ")
	return quoted + tail
}

func mayBeMarkup(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-',×→", r)
}

// code makes text from a file a code span. Unlike backslashes, that also keeps
// GitHub from linking mentions, issue numbers and URLs.
func code(text string) string {
	return span(strings.TrimSpace(printable(text)))
}

func span(text string) string {
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if fence != "`" || text == "" {
		text = " " + text + " "
	}
	return fence + text + fence
}

// cell fits a code span to a table, where a bar would end the cell even inside it.
func cell(span string) string { return cellEscaper.Replace(span) }

var cellEscaper = strings.NewReplacer(`\|`, `\ \|`, "|", `\|`)
