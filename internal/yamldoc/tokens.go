package yamldoc

import (
	"strings"

	"github.com/sweepplan/sweepplan/diag"
)

// A Token is a scalar, or a piece of syntax such as a dash, a bracket or an alias.
type Token struct {
	Pos        diag.Pos
	Start, End int // offsets in the item's Text
	IsScalar   bool
	Text       string // the value of a scalar, or the syntax as it is written
}

// A Comment is a "#" and the rest of its line.
type Comment struct {
	Line  int
	Start int // offset in the item's Text
	Text  string
}

// Tokens returns the item's tokens and comments, each in order, so that its Text
// can be edited in place. It returns none for an item with a syntax error or no Text.
//
// Comments stand between tokens, except for one after the | or > of a block,
// which is inside that scalar's span.
func (it *Item) Tokens() (tokens []Token, comments []Comment) {
	if it.Text == "" {
		return nil, nil
	}
	done := 0           // how far the text has been searched for comments
	line := it.Pos.Line // the line of that offset
	findComments := func(from, to int) {
		line += strings.Count(it.Text[done:from], "\n")
		for text := range strings.Lines(it.Text[from:to]) {
			if at := strings.IndexByte(text, '#'); at >= 0 {
				comment := Comment{Line: line, Start: from + at, Text: strings.TrimSuffix(text[at:], "\n")}
				comments = append(comments, comment)
			}
			from += len(text)
			line += strings.Count(text, "\n")
		}
		done = to
	}

	searchFrom := 0
	file := *it.list.file // a copy, so that only this parse is watched
	file.onToken = func(t token, end int) {
		start := t.offset - it.section.start
		written := strings.TrimRight(file.text[t.offset:end], " \t\n") // a block takes the blank lines after it
		findComments(searchFrom, start)
		if t.kind == blockText {
			header, _, _ := strings.Cut(written, "\n")
			findComments(start, start+len(header))
		}
		pos := file.pos(int(t.line), int(t.column))
		found := Token{Pos: pos, Start: start, End: start + len(written), Text: written}
		if t.kind == plainText || t.kind == quotedText || t.kind == blockText {
			found.IsScalar = true
			found.Text = t.text
		}
		tokens = append(tokens, found)
		searchFrom = found.End
	}
	if file.parse(it.section, it.findAnchor).node == nil {
		return nil, nil
	}
	findComments(searchFrom, len(it.Text))
	return tokens, comments
}
