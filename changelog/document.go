package changelog

import (
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// A document is a changelog cut into runs of whole lines, with every byte kept.
type document struct {
	items             []*yamldoc.Item
	leads, bodies     []string // for each item: the blank lines and comments above it, and its own lines
	preamble, trailer string
	whole             bool // every entry has lines of its own
}

func cut(data []byte) document {
	f := yamldoc.Open("", data)
	d := document{items: f.Items()}
	d.whole = !f.Refused() && !slices.ContainsFunc(d.items, func(item *yamldoc.Item) bool { return item.Text == "" })
	if !d.whole {
		return d
	}
	lines, done := yamldoc.RawLines(data), 0
	take := func(upTo int) string {
		text := strings.Join(lines[done:upTo], "")
		done = upTo
		return text
	}
	if len(d.items) == 0 {
		d.preamble = take(len(lines))
		return d
	}
	d.preamble = take(d.items[0].Pos.Line - 1)
	for _, item := range d.items {
		d.leads = append(d.leads, take(item.Pos.Line-1))
		d.bodies = append(d.bodies, take(item.End().Line))
	}
	d.trailer = take(len(lines))
	return d
}

// indent returns the spaces before the list's dashes.
func (d document) indent() string {
	if len(d.items) == 0 {
		return ""
	}
	return strings.Repeat(" ", d.items[0].Pos.Column-1)
}

// fillers returns the lines before each entry, and then those after the last.
func (d document) fillers() []string {
	all := append(slices.Clone(d.leads), d.trailer)
	all[0] = d.preamble + all[0]
	return all
}
