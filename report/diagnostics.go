package report

import (
	"cmp"
	"fmt"
	"io/fs"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/project"
	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// The codes of the terminal's colours.
const bold = "1"

var severityColors = map[diag.Severity]string{diag.Error: "1;31", diag.Warning: "1;33", diag.Note: "1;36"}

// diagnosticsText gives each diagnostic with its source line, a caret and its hint.
func (p Printer) diagnosticsText(all diag.List) string {
	var out page
	linesOf := map[string][]string{}
	for i, d := range all {
		if i > 0 {
			out.line("")
		}
		place := "sweepplan"
		if d.File != "" {
			place = printable(p.place(d.Pos))
		}
		color := severityColors[d.Severity]
		severity := p.paint(color, string(d.Severity)+":")
		out.line("%s %s %s [%s]", p.paint(bold, place+":"), severity, printable(d.Message), d.Code)

		if _, read := linesOf[d.File]; !read && d.Line > 0 {
			linesOf[d.File] = yamldoc.RawLines(p.source(d.File))
		}
		if line := lineAt(linesOf[d.File], d.Line); line != "" {
			text, caret := excerpt(line, d.Column)
			out.line("%6d | %s", d.Line, text)
			out.line("%6s | %s%s", "", strings.Repeat(" ", caret), p.paint(color, "^"))
		}
		if d.Hint != "" {
			out.wrap("  hint: ", d.Hint)
		}
	}
	return out.text()
}

// place returns a position with its file named as the reader knows it.
func (p Printer) place(pos diag.Pos) string {
	pos.File = p.path(pos.File)
	return pos.String()
}

// source returns a file's text, or nil if it cannot be read.
func (p Printer) source(name string) []byte {
	if p.Files == nil {
		return nil
	}
	// A pipe has been read already, and opening it again could wait for ever.
	info, err := fs.Stat(p.Files, name)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	data, _ := project.ReadFile(p.Files, name) // the diagnostic stands without its line
	return data
}

// lineAt returns the line with that number, or "" if there is none.
func lineAt(lines []string, number int) string {
	if number < 1 || number > len(lines) {
		return ""
	}
	return yamldoc.TrimBreak(lines[number-1])
}

func (p Printer) paint(color, text string) string {
	if !p.Color {
		return text
	}
	return "\x1b[" + color + "m" + text + "\x1b[0m"
}

// excerpt returns the part of a line around a column, and the width before that column.
func excerpt(line string, column int) (text string, caret int) {
	const room = screenWidth - len("123456 | ")
	runes := []rune(line)
	at := min(max(0, column-1), len(runes))
	before := string(runes[:at])
	if len(runes) > room && at > room*2/3 {
		before = "…" + string(runes[at-room/2:at])
	}
	before = printable(before)
	after := string(runes[at:min(len(runes), at+room+1)])
	return before + fit(after, max(10, room-width(before))), width(before)
}

// GitHub's escapes for the text of a workflow command, and for its properties.
// "##[" would start a command of GitHub's older form.
var (
	textEscaper     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", "##[", "## [")
	propertyEscaper = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

var annotationCommands = map[diag.Severity]string{diag.Warning: "warning", diag.Note: "notice"}

// annotations gives each diagnostic as a workflow command, which makes an annotation.
func (p Printer) annotations(all diag.List) string {
	var out strings.Builder
	for _, d := range all {
		var properties []string
		if d.File != "" {
			properties = append(properties, "file="+propertyEscaper.Replace(printable(p.path(d.File))))
		}
		if d.Line > 0 {
			properties = append(properties, fmt.Sprintf("line=%d,col=%d", d.Line, d.Column))
		}
		properties = append(properties, "title="+propertyEscaper.Replace(printable(string(d.Code))))
		command := cmp.Or(annotationCommands[d.Severity], "error")
		text := strings.TrimSpace(printable(d.Message) + "\n" + printable(d.Hint))
		fmt.Fprintf(&out, "::%s %s::%s\n", command, strings.Join(properties, ","), textEscaper.Replace(text))
	}
	return out.String()
}
