package yamldoc

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/problem"
)

// bailout unwinds the parser after a syntax error.
type bailout struct{}

func (p *parser) fail(d diag.Diagnostic) {
	p.errs = append(p.errs, d)
	panic(bailout{})
}

func (p *parser) abort(pos diag.Pos, code diag.Code, message, hint string) {
	p.fail(problem.New(pos, code, message, hint))
}

func (p *parser) failAt(offset int, message, hint string) {
	p.abort(p.posAt(offset), diag.Syntax, message, hint)
}

func (p *parser) lineStart(offset int) int { return strings.LastIndexByte(p.src[:offset], '\n') + 1 }

func (p *parser) posAt(offset int) diag.Pos {
	line := p.firstLine + strings.Count(p.src[:offset], "\n")
	return p.file.pos(line, 1+utf8.RuneCountInString(p.src[p.lineStart(offset):offset]))
}

var tabIndented = regexp.MustCompile(`^ *\t[ \t]*[^ \t\n]`)

// failTab reports the tab that indents the line of offset.
func (p *parser) failTab(offset int) {
	start := p.lineStart(offset)
	p.failAt(start+strings.IndexByte(p.src[start:], '\t'), tabIndent, "indent with spaces")
}

// failColon reports a colon that follows unquoted text. If that text began on
// an earlier line, the colon most likely belongs to a key.
func (p *parser) failColon(offset int, text token) {
	switch laterLine := p.posAt(offset).Line > text.line; {
	case p.flow > 0 && laterLine:
		p.failAt(offset, `unexpected ":" inside brackets`, "add the missing comma or closing bracket before it")
	case p.flow > 0:
		p.failAt(offset, `unexpected ":" inside brackets`, "add the missing comma before the field, or quote the text")
	case laterLine:
		p.failAt(offset, fmt.Sprintf(`unexpected ":" in text that began on line %d`, text.line),
			fmt.Sprintf("give this line and line %d the same indentation, end the key there with a colon, or quote the text", text.line))
	}
	p.failAt(offset, `unquoted text cannot contain ": "`, "quote the whole text")
}

func (p *parser) failUnexpected() {
	switch {
	case p.last.kind == quotedText && p.last.line < p.tok.line && !p.tok.first:
		p.failAt(p.last.offset, "this quote runs on into the lines below", "close it on its own line")
	case p.tok.first:
		p.failAt(p.tok.offset, "this line does not line up with the lines above", "indent it like the other keys or items of its level")
	case p.last.kind == quotedText:
		p.failAt(p.tok.offset, "unexpected text after the closing quote", `quote the whole text, and write a quote inside it as \" or ''`)
	}
	p.failAt(p.tok.offset, "unexpected text after the value", "if the whole value is text, put it in quotes")
}

func notAKey(pos diag.Pos) diag.Diagnostic {
	return problem.New(pos, diag.Syntax, `expected "key: value" here`, "put a colon and a space after the key")
}
