package changelog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// A rewrite changes single values in the text of one entry. All else stays as it
// was written, and every comment stays with its field.
//
// It does not understand every form of YAML, so its caller reads the result back.
type rewrite struct {
	text     string // with LF line ends, and none at its end
	tokens   []yamldoc.Token
	comments []yamldoc.Comment
	fields   []writtenField
	inBraces bool // the entry is written as {name: value, ...}

	changes   []replacement
	newFields []replacement // follow any change that is made at the same place
}

// A writtenField is a field of the entry as tokens.
type writtenField struct {
	key, colon yamldoc.Token
	value      []yamldoc.Token // empty if the value is left out
}

// end returns the offset just after the field's last token.
func (f writtenField) end() int {
	if len(f.value) == 0 {
		return f.colon.End
	}
	return f.value[len(f.value)-1].End
}

// indent returns the spaces that put a line under the field's key.
func (f writtenField) indent() string { return strings.Repeat(" ", f.key.Pos.Column-1) }

// A replacement puts text in place of a span of the entry.
type replacement struct {
	start, end int
	text       string
}

func newRewrite(item *yamldoc.Item) *rewrite {
	r := &rewrite{text: item.Text}
	r.tokens, r.comments = item.Tokens()
	r.findFields()
	return r
}

func isSyntax(t yamldoc.Token, text string) bool { return !t.IsScalar && t.Text == text }

// findFields groups the tokens by the entry's own keys.
func (r *rewrite) findFields() {
	depth := 0 // of the brackets that are open inside a value
	for i := 0; i < len(r.tokens); i++ {
		t := r.tokens[i]
		isKey := t.IsScalar && depth == 0 && i+1 < len(r.tokens) && isSyntax(r.tokens[i+1], ":")
		switch {
		case isKey && (r.inBraces || len(r.fields) == 0 || t.Pos.Column == r.fields[0].key.Pos.Column):
			r.fields = append(r.fields, writtenField{key: t, colon: r.tokens[i+1]})
			i++
			continue
		case len(r.fields) == 0:
			r.inBraces = r.inBraces || isSyntax(t, "{")
			continue
		case depth == 0 && (isSyntax(t, ",") || isSyntax(t, "}")):
			continue
		case isSyntax(t, "[") || isSyntax(t, "{"):
			depth++
		case isSyntax(t, "]") || isSyntax(t, "}"):
			depth--
		}
		last := &r.fields[len(r.fields)-1]
		last.value = append(last.value, t)
	}
}

func (r *rewrite) field(name string) (writtenField, bool) {
	for _, f := range r.fields {
		if fieldName(f.key.Text) == name {
			return f, true
		}
	}
	return writtenField{}, false
}

func (r *rewrite) replace(start, end int, text string) {
	r.changes = append(r.changes, replacement{start: start, end: end, text: text})
}

// commentsIn returns the comments that start in a span.
func (r *rewrite) commentsIn(start, end int) []yamldoc.Comment {
	byStart := func(c yamldoc.Comment, offset int) int { return cmp.Compare(c.Start, offset) }
	first, _ := slices.BinarySearchFunc(r.comments, start, byStart)
	last, _ := slices.BinarySearchFunc(r.comments, end, byStart)
	return r.comments[first:last]
}

// replaceScalar writes other text for a scalar. A comment after the | or > of a
// block then follows that text.
func (r *rewrite) replaceScalar(t yamldoc.Token, text string) {
	for _, comment := range r.commentsIn(t.Start, t.End) {
		text += " " + comment.Text
	}
	r.replace(t.Start, t.End, text)
}

// quoteScalars writes the chosen scalars in double quotes on one line, where their
// values do not depend on tabs, line ends or the lines around them.
func (r *rewrite) quoteScalars(chosen func(written, value string) bool) {
	for _, t := range r.tokens {
		if t.IsScalar && chosen(r.text[t.Start:t.End], t.Text) {
			r.replaceScalar(t, quote(t.Text))
		}
	}
}

// isBlock reports whether a scalar is written after | or >. The line breaks that
// follow such a scalar may be part of its value.
func isBlock(written, _ string) bool {
	return strings.HasPrefix(written, "|") || strings.HasPrefix(written, ">")
}

// setScalar gives a field a value of one line, which is written as it is given.
func (r *rewrite) setScalar(name, value string) {
	f, ok := r.field(name)
	switch {
	case !ok:
		r.addField(name + ": " + value)
	case len(f.value) > 0 && f.value[len(f.value)-1].IsScalar:
		r.replaceScalar(f.value[len(f.value)-1], value)
	default:
		r.replaceValue(f, value, false)
	}
}

// setLink gives the entry another link, in the quotes that the old one has.
func (r *rewrite) setLink(link string) {
	written := formatScalar(link)
	if f, ok := r.field("pr-link"); ok && written == link {
		if last := r.text[f.end()-1 : f.end()]; last == `"` || last == `'` {
			written = last + link + last
		}
	}
	r.setScalar("pr-link", written)
}

// setList gives a field other items, in brackets if the old ones were.
func (r *rewrite) setList(name string, items []string) {
	inBrackets := "[" + strings.Join(items, ", ") + "]"
	f, ok := r.field(name)
	switch {
	case !ok:
		r.addField(name + ": " + inBrackets)
	case len(f.value) > 0 && isSyntax(f.value[0], "-"):
		indent := strings.Repeat(" ", f.value[0].Pos.Column-1)
		r.replaceValue(f, indent+"- "+strings.Join(items, "\n"+indent+"- "), true)
	default:
		r.replaceValue(f, inBrackets, false)
	}
}

// extendList adds items to a field that holds the old ones.
func (r *rewrite) extendList(name string, old, added []string) {
	f, _ := r.field(name)
	start := slices.IndexFunc(f.value, func(t yamldoc.Token) bool { return isSyntax(t, "-") || isSyntax(t, "[") })
	switch {
	case start == none: // The list is an alias, or comes from a merged mapping.
		r.setList(name, slices.Concat(old, added))
	case isSyntax(f.value[start], "-"):
		dash := "\n" + strings.Repeat(" ", f.value[start].Pos.Column-1) + "- "
		restOfLine, _, _ := strings.Cut(r.text[f.end():], "\n")
		end := f.end() + len(restOfLine)
		r.replace(end, end, dash+strings.Join(added, dash))
	default:
		last := f.value[len(f.value)-2] // The closing bracket follows it.
		if isSyntax(last, ",") {
			last = f.value[len(f.value)-3]
		}
		r.replace(last.End, last.End, ", "+strings.Join(added, ", "))
	}
}

// replaceValue writes another value for a field. The comments inside the old value
// come before the new one. If hasOwnLines is set, the value is indented already.
func (r *rewrite) replaceValue(f writtenField, value string, hasOwnLines bool) {
	indent := f.indent() + "  "
	comments := r.commentsIn(f.colon.End, f.end())
	var text string
	for _, comment := range comments {
		if comment.Line == f.colon.Pos.Line {
			text += " " + comment.Text
		} else {
			text += "\n" + indent + comment.Text
		}
	}
	switch {
	case hasOwnLines:
		text += "\n" + value
	case len(comments) > 0:
		text += "\n" + indent + value
	default:
		text += " " + value
	}
	r.replace(f.colon.End, f.end(), text)
}

// addField writes "name: value" after the other fields.
func (r *rewrite) addField(field string) {
	if len(r.fields) == 0 {
		return
	}
	last := r.fields[len(r.fields)-1]
	if r.inBraces {
		r.newFields = append(r.newFields, replacement{start: last.end(), end: last.end(), text: ", " + field})
		return
	}
	if n := len(last.value); n > 0 && isBlock(r.text[last.value[n-1].Start:], "") {
		// The blank lines that the block may keep would no longer follow it.
		r.replaceScalar(last.value[n-1], quote(last.value[n-1].Text))
	}
	end := len(r.text)
	r.newFields = append(r.newFields, replacement{start: end, end: end, text: "\n" + last.indent() + field})
}

// result returns the changed text. Of changes that overlap, the one that starts
// first is made, or else the one that was asked for first.
func (r *rewrite) result() string {
	// The text has LF in place of these line breaks, but a value keeps them.
	r.quoteScalars(func(written, value string) bool {
		return strings.Contains(written, "\n") && strings.ContainsAny(value, "\u2028\u2029")
	})
	changes := slices.Concat(r.changes, r.newFields)
	slices.SortStableFunc(changes, func(a, b replacement) int { return cmp.Compare(a.start, b.start) })
	var b strings.Builder
	done := 0
	for _, change := range changes {
		if change.start >= done {
			b.WriteString(r.text[done:change.start])
			b.WriteString(change.text)
			done = change.end
		}
	}
	b.WriteString(r.text[done:])
	return b.String()
}

// applyTo puts the result in place of the text of the entry's part.
func (r *rewrite) applyTo(p *part, newline string) {
	p.text = withNewline(r.result(), newline) + lineEnd(p.text)
}
