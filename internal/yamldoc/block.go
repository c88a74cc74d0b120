package yamldoc

import "strings"

// readBlock reads text that starts with | or >.
func (p *parser) readBlock() (end int) {
	folded := p.src[p.offset] == '>'
	chomp, digit := p.blockHeader()
	body := min(p.lineEnd(p.offset)+1, len(p.src))
	indent := blockIndent(p.src[body:], max(1, int(p.parent)), digit)

	var text strings.Builder
	previous := "" // the last line that is not empty
	previousEnd := body
	end = body
	for l := range lines(p.src[body:]) {
		if n := l.indent(); n < indent && n < len(l.text) {
			break
		}
		if content := l.text[min(indent, len(l.text)):]; content != "" {
			gap := p.breaks(previousEnd, body+l.offset)
			if folded && previous != "" && !isSpace(previous[0]) && !isSpace(content[0]) {
				gap = fold(gap)
			}
			text.WriteString(gap)
			text.WriteString(content)
			previous = content
			previousEnd = body + l.end()
		}
		end = min(body+l.end()+1, len(p.src))
	}
	if chomp == '+' {
		text.WriteString(p.breaks(previousEnd, end))
	} else if chomp == 0 && previous != "" && previousEnd < end {
		text.WriteString(p.file.lineBreak(previousEnd))
	}
	p.tok.kind = blockText
	p.tok.text = text.String()
	return end
}

// blockHeader returns the + or - and the digit after | or >. Either may be 0.
func (p *parser) blockHeader() (chomp byte, digit int) {
	i := p.offset + 1
	for ; !isSpace(p.at(i)); i++ {
		switch c := p.src[i]; {
		case chomp == 0 && (c == '+' || c == '-'):
			chomp = c
		case digit == 0 && c >= '1' && c <= '9':
			digit = int(c - '0')
		default:
			p.failStart()
		}
	}
	if p.flow > 0 || !(line{text: p.src[i:p.lineEnd(i)]}).isFiller() {
		p.failStart()
	}
	return chomp, digit
}

// blockIndent returns the indentation of a block's lines: as the header's digit
// says, or else that of its first line of text.
func blockIndent(body string, least, digit int) int {
	if digit > 0 {
		return least - 1 + digit
	}
	for l := range lines(body) {
		least = max(least, l.indent())
		if l.indent() < len(l.text) {
			break
		}
	}
	return least
}
