package yamldoc

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/sweepplan/sweepplan/diag"
)

// bailout unwinds the parser after a syntax error.
type bailout struct{}

func (p *parser) fail(d diag.Diagnostic) {
	p.add(d)
	panic(bailout{})
}

func (p *parser) failAt(offset int, message, hint string) {
	p.fail(diag.NewError(p.posAt(offset), diag.Syntax, message, hint))
}

func (p *parser) lineStart(offset int) int { return strings.LastIndexByte(p.src[:offset], '\n') + 1 }

func (p *parser) posAt(offset int) diag.Pos {
	line := p.section.line + strings.Count(p.src[p.section.start:offset], "\n")
	return p.file.pos(line, 1+utf8.RuneCountInString(p.src[p.lineStart(offset):offset]))
}

func (p *parser) pos(t token) diag.Pos { return p.file.pos(int(t.line), int(t.column)) }

// failStart reports the character at which a token should start.
func (p *parser) failStart() {
	p.failAt(p.offset, "a value cannot start with "+p.src[p.offset:p.offset+1]+" here", quoteIt)
}

func (p *parser) failNoValue() {
	switch t := p.tok; {
	case t.kind == ':':
		p.failAt(t.offset, "the key before this colon is empty", "write the key, or quote the text")
	case t.kind == '?' || p.flow == 0 && isFlowMark(t.kind):
		p.failAt(t.offset, "a value cannot start with "+string(t.kind)+" here", quoteIt)
	}
	p.failAt(p.tok.offset, "expected a value here", quoteIt)
}

func (p *parser) failInFlow(opener token, closer byte) {
	hint := fmt.Sprintf("put a comma between items and %c after the last", closer)
	p.unclosed = p.tok.kind == endOfText
	if p.unclosed || p.tok.kind == '-' {
		p.failAt(opener.offset, fmt.Sprintf("this %c is never closed", opener.kind), hint)
	}
	message := fmt.Sprintf("expected a comma, or %c to close the %c of line %d", closer, opener.kind, opener.line)
	p.failAt(p.tok.offset, message, hint)
}

// failTab reports the tab that indents the line of offset.
func (p *parser) failTab(offset int) {
	start := p.lineStart(offset)
	tab := start + strings.IndexByte(p.src[start:], '\t')
	p.fail(tabIndent.at(p.posAt(tab)))
}

// failColon reports a colon that follows unquoted text. If that text began on
// an earlier line, the colon most likely belongs to a key.
func (p *parser) failColon(text token) {
	offset := p.tok.offset
	switch laterLine := p.tok.line > text.line; {
	case p.flow > 0 && laterLine:
		const hint = "add the missing comma or closing bracket before it; a key cannot wrap over lines"
		p.failAt(offset, `unexpected ":" inside brackets`, hint)
	case p.flow > 0:
		p.failAt(offset, `unexpected ":" inside brackets`, "add the missing comma before the field, or quote the text")
	case laterLine:
		const otherRemedies = "end the key there with a colon, or quote the text"
		hint := fmt.Sprintf("give this line and line %d the same indentation, %s", text.line, otherRemedies)
		p.failAt(offset, fmt.Sprintf(`unexpected ":" in text that began on line %d`, text.line), hint)
	}
	p.failAt(offset, `unquoted text cannot contain ": "`, "quote the whole text")
}

func (p *parser) failUnexpected() {
	switch {
	case p.last.kind == quotedText && p.last.line < p.tok.line && !p.tok.first:
		p.failAt(p.last.offset, "this quote runs on into the lines below", "close it on its own line")
	case p.last.kind == blockText && p.last.text == "" && p.tok.kind == plainText && p.tok.column <= max(1, p.parent):
		p.failAt(p.tok.offset, "the text of a block is not indented", "indent every line after the | or >")
	case p.tok.first:
		const hint = "indent it like the other keys or items of its level"
		p.failAt(p.tok.offset, "this line does not line up with the lines above", hint)
	case p.last.kind == quotedText:
		const hint = `quote the whole text, and write a quote inside it as \" or ''`
		p.failAt(p.tok.offset, "unexpected text after the closing quote", hint)
	}
	p.failAt(p.tok.offset, "unexpected text after the value", "if the whole value is text, put it in quotes")
}

func notAKey(pos diag.Pos) diag.Diagnostic {
	return diag.NewError(pos, diag.Syntax, `expected "key: value" here`, "put a colon and a space after the key")
}
