package changelog

import (
	"bytes"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// A document is a changelog cut into parts, with every byte kept.
type document struct {
	items []*yamldoc.Item

	// isCut is false if an entry has no lines of its own, as in a list in brackets.
	// The fields below are then empty.
	isCut bool

	byteOrderMark string
	parts         []part
	trailer       string // the blank lines at the end
}

// A part is an entry, or one line between entries: a comment or a document marker.
type part struct {
	blank string        // the blank lines above it
	text  string        // its own lines, with their line breaks
	line  int           // where text starts
	item  *yamldoc.Item // nil unless it is an entry
}

func cut(data []byte) document {
	file := yamldoc.Open("", data)
	d := document{items: file.Items()}
	sharesLines := func(item *yamldoc.Item) bool { return item.Text == "" }
	if file.Refused() || slices.ContainsFunc(d.items, sharesLines) {
		return d
	}
	d.isCut = true
	d.byteOrderMark = string(data[:len(data)-len(bytes.TrimLeft(data, byteOrderMark))])

	lines := yamldoc.RawLines(data)
	items := d.items
	taken := 0 // the lines that belong to a part already
	for i := 0; i < len(lines); i++ {
		if strings.TrimSpace(lines[i]) == "" && (len(items) == 0 || items[0].Pos.Line != i+1) {
			continue
		}
		p := part{blank: strings.Join(lines[taken:i], ""), line: i + 1}
		end := i + 1
		if len(items) > 0 && items[0].Pos.Line == p.line {
			p.item = items[0]
			end = p.item.End().Line
			items = items[1:]
		}
		p.text = strings.Join(lines[i:end], "")
		d.parts = append(d.parts, p)
		taken = end
		i = end - 1
	}
	d.trailer = strings.Join(lines[taken:], "")
	return d
}

// bytes puts the document together again.
func (d document) bytes() []byte {
	return []byte(d.byteOrderMark + joinParts(d.parts) + d.trailer)
}

// indent returns the spaces before the list's dashes.
func (d document) indent() string {
	if len(d.items) == 0 {
		return ""
	}
	return strings.Repeat(" ", d.items[0].Pos.Column-1)
}

// entryParts returns the index among the parts of each entry.
func (d document) entryParts() []int {
	var indexes []int
	for i, p := range d.parts {
		if p.item != nil {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func joinParts(parts []part) string {
	var b strings.Builder
	for _, p := range parts {
		b.WriteString(p.blank)
		b.WriteString(p.text)
	}
	return b.String()
}

// comments returns those inside an entry, or the one on any other part's line.
func (p part) comments() []yamldoc.Comment {
	if p.item != nil {
		_, comments := p.item.Tokens()
		return comments
	}
	if at := strings.IndexByte(p.text, '#'); at >= 0 {
		return []yamldoc.Comment{{Line: p.line, Start: at, Text: yamldoc.TrimBreak(p.text[at:])}}
	}
	return nil
}

// missingComments returns those of wanted that have no counterpart in present.
func missingComments(wanted, present []yamldoc.Comment) []yamldoc.Comment {
	available := map[string]int{}
	for _, comment := range present {
		available[collapseSpace(comment.Text)]++
	}
	var missing []yamldoc.Comment
	for _, comment := range wanted {
		text := collapseSpace(comment.Text)
		if available[text] == 0 {
			missing = append(missing, comment)
		} else {
			available[text]--
		}
	}
	return missing
}
