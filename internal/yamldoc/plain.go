package yamldoc

import "strings"

// readPlain reads unquoted text, which may wrap: inside brackets onto any line,
// and otherwise onto one that is indented more than its key or dash.
func (p *parser) readPlain() (end int) {
	end = p.plainLineEnd(p.offset)
	var wrapped []byte
	for start := p.offset; ; {
		next, nextEnd := p.continuation(end)
		if next == nextEnd {
			p.tok.kind = plainText
			p.tok.text = p.src[start:end]
			if wrapped != nil {
				p.tok.text = string(wrapped) + p.tok.text
			}
			return end
		}
		wrapped = append(append(wrapped, p.src[start:end]...), fold(p.breaks(end, next))...)
		start = next
		end = nextEnd
	}
}

// continuation returns the span of the next line of text that has got as far
// as offset. It is empty if the text ends there.
func (p *parser) continuation(offset int) (start, end int) {
	start = p.skipSpace(offset)
	lastBreak := strings.LastIndexByte(p.src[offset:start], '\n')
	if lastBreak < 0 || start == len(p.src) || p.src[start] == '#' {
		return 0, 0
	}
	if indentation := p.src[offset+lastBreak+1 : start]; p.flow == 0 {
		if len(indentation) < int(p.parent) {
			return 0, 0
		}
		if strings.Contains(indentation, "\t") {
			p.failTab(start)
		}
	}
	return start, p.plainLineEnd(start)
}

// plainLineEnd returns where unquoted text ends on the line of start.
func (p *parser) plainLineEnd(start int) (end int) {
	end = start
	oneWord := true
	for i := start; i < len(p.src); i++ {
		switch p.src[i] {
		case ' ', '\t':
			oneWord = false
			continue
		case '\n':
			return end
		case '#':
			if i > end {
				return end
			}
		case ',', '[', ']', '{', '}':
			if p.flow > 0 {
				return end
			}
		case ':':
			if p.endsWord(i + 1) {
				return end
			}
			if !p.file.foreign && startsWithOddSpace(p.src[i+1:]) && p.mayBeKey(start, oneWord) {
				const message = "an invisible character other than a space follows the colon"
				p.failAt(i+1, message, "retype it as a plain space, or quote the text")
			}
		}
		end = i + 1
	}
	return end
}

// mayBeKey reports whether the text at start stands where a key could.
func (p *parser) mayBeKey(start int, oneWord bool) bool {
	return start > p.offset || p.tok.first || p.last.kind != ':' && oneWord
}

// breaks returns the line breaks between two offsets, as a value holds them.
func (p *parser) breaks(from, to int) string {
	var breaks []byte
	for i := from; i < to; i++ {
		if p.src[i] == '\n' {
			breaks = append(breaks, p.file.lineBreak(i)...)
		}
	}
	return string(breaks)
}

// fold turns one line feed into a space, and drops the first of several.
func fold(breaks string) string {
	if breaks == "\n" {
		return " "
	}
	return strings.TrimPrefix(breaks, "\n")
}
