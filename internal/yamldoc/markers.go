package yamldoc

import (
	"strings"

	"github.com/sweepplan/sweepplan/diag"
)

// marker returns the "---" or "..." that l starts with, and the spaces after it.
func (l line) marker() string {
	s := l.text
	startsSo := strings.HasPrefix(s, "---") || strings.HasPrefix(s, "...")
	if startsSo && (len(s) == 3 || isSpace(s[3])) {
		return s[:len(s)-len(strings.TrimLeft(s[3:], " \t"))]
	}
	return ""
}

// removeMarkers leaves the document alone in the text, and at its own
// positions, so that it can be cut into pieces that each parse alone.
func (f *File) removeMarkers() {
	var blanks []line // directives and markers
	var started, second bool
	end := -1 // offset of the first "..."
	for l := range lines(f.text) {
		mark := l.marker()
		if mark == "" && (started && end < 0 || l.isFiller()) {
			continue
		}
		if !started && l.text[0] == '%' {
			blanks = append(blanks, l)
			continue
		}
		starts := strings.HasPrefix(mark, "-")
		if !started {
			blanks = f.directives(blanks, starts)
		}
		ends := mark != "" && !starts && (line{text: l.text[len(mark):]}).isFiller()
		if !second && !ends && (started || mark != "" && !starts) {
			second = true
			const hint = `a file holds one document; remove the "---" or "..." line`
			f.report(diag.NewError(f.pos(l.number, 1), diag.Syntax, "a second YAML document starts here", hint))
		}
		if ends && end < 0 {
			end = l.offset
		}
		if mark != "" {
			blanks = append(blanks, line{text: mark, offset: l.offset})
		}
		started = true
	}
	if started && len(blanks) > 0 {
		text := []byte(f.text)
		for _, l := range blanks {
			copy(text[l.offset:], strings.Repeat(" ", len(l.text)))
		}
		f.text = string(text)
	}
	if end >= 0 && !second { // spaces in its place could join a block scalar
		f.text = f.text[:end]
	}
}

// directives returns those of the leading "%" lines that are directives. With
// no "---" after them, only %YAML is taken for one.
func (f *File) directives(leading []line, marked bool) (directives []line) {
	for _, l := range leading {
		name := leadingName(l.text[1:])
		if name == "TAG" && marked {
			if words := strings.Fields(l.text); len(words) > 1 && words[1] == "!!" {
				const message = `a %TAG directive that redefines "!!" is not supported`
				f.report(diag.NewError(f.pos(l.number, 1), diag.Syntax, message, "remove it, and the tags that use it"))
			}
		}
		if marked || name == "YAML" {
			directives = append(directives, l)
		}
	}
	return directives
}
