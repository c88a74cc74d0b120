package report

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/list"
	"github.com/sweepplan/sweepplan/internal/project"
	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// diagnosticsText gives each diagnostic with its source line, a caret and its hint.
func (r Printer) diagnosticsText(all diag.List) string {
	var p page
	sources := map[string][]string{}
	for i, d := range all {
		if i > 0 {
			p.line("")
		}
		if _, ok := sources[d.File]; !ok && d.Line > 0 {
			sources[d.File] = list.Map(yamldoc.RawLines(r.source(d.File)), yamldoc.TrimBreak)
		}
		place := diag.Pos{File: "sweepplan"}
		if d.File != "" {
			place = diag.Pos{File: r.path(d.File), Line: d.Line, Column: d.Column}
		}
		tint := map[diag.Severity]string{diag.Error: "1;31", diag.Warning: "1;33", diag.Note: "1;36"}[d.Severity]
		p.line("%s %s %s [%s]", r.paint("1", printable(place.String())+":"), r.paint(tint, string(d.Severity)+":"), printable(d.Message), d.Code)
		if lines := sources[d.File]; d.Line > 0 && d.Line <= len(lines) && lines[d.Line-1] != "" {
			text, caret := excerpt(lines[d.Line-1], d.Column)
			p.line("%6d | %s", d.Line, text)
			p.line("%6s | %s%s", "", strings.Repeat(" ", caret), r.paint(tint, "^"))
		}
		if d.Hint != "" {
			p.wrap("  hint: ", d.Hint)
		}
	}
	return p.text()
}

func (r Printer) source(name string) []byte {
	if r.Files == nil {
		return nil
	}
	// A pipe has been read already, and opening it again could wait for ever.
	if info, err := fs.Stat(r.Files, name); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	data, _ := project.ReadFile(r.Files, name)
	return data
}

// diagnosticsMarkdown lists the gravest first, so that those survive a cut.
func (r Printer) diagnosticsMarkdown(all diag.List, most int) string {
	var p page
	all = slices.Clone(all)
	gravity := map[diag.Severity]int{diag.Error: 2, diag.Warning: 1}
	slices.SortStableFunc(all, func(a, b diag.Diagnostic) int { return gravity[b.Severity] - gravity[a.Severity] })
	longest := r.most(1000)
	for _, d := range all[:min(most, len(all))] {
		place := ""
		if d.File != "" {
			place = " at " + code(fit(diag.Pos{File: r.path(d.File), Line: d.Line, Column: d.Column}.String(), longest))
		}
		p.line("- **%s** %s%s: %s", prose(string(d.Severity), longest), code(string(d.Code)), place, prose(d.Message, longest))
		if d.Hint != "" {
			p.line("  - Hint: %s", prose(d.Hint, longest))
		}
	}
	if len(all) > most {
		p.line("- and %s\n\n%s", english.Count(len(all)-most, "more finding"), cutNotice("sweepplan check"))
	}
	return p.text()
}

func tallyFindings(all diag.List) string {
	var counts []string
	for _, severity := range []diag.Severity{diag.Error, diag.Warning, diag.Note} {
		n := 0
		for _, d := range all {
			if d.Severity == severity {
				n++
			}
		}
		if n > 0 {
			counts = append(counts, english.Count(n, string(severity)))
		}
	}
	if len(counts) == 0 {
		return "No findings."
	}
	return strings.Join(counts, ", ") + "."
}

func (r Printer) paint(code, s string) string {
	if !r.Color {
		return s
	}
	return "\x1b[" + code + "m" + s + "\x1b[0m"
}

// excerpt returns the part of a line around a column, and the width before it.
func excerpt(line string, column int) (text string, caret int) {
	const room = screenWidth - len("123456 | ")
	runes := []rune(line)
	at := min(max(0, column-1), len(runes))
	before, after := string(runes[:at]), string(runes[at:min(len(runes), at+room+1)])
	if len(runes) > room && at > room*2/3 {
		before = "…" + string(runes[at-room/2:at])
	}
	before = printable(before)
	return before + fit(after, max(10, room-width(before))), width(before)
}

// annotations gives each diagnostic as a workflow command, which makes an annotation.
func (r Printer) annotations(all diag.List) string {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	var out strings.Builder
	for _, d := range all {
		command, place := cmp.Or(map[diag.Severity]string{diag.Warning: "warning", diag.Note: "notice"}[d.Severity], "error"), ""
		if d.File != "" {
			place = "file=" + property.Replace(printable(r.path(d.File))) + ","
		}
		if d.Line > 0 {
			place += fmt.Sprintf("line=%d,col=%d,", d.Line, d.Column)
		}
		text := strings.TrimSpace(printable(d.Message) + "\n" + printable(d.Hint))
		fmt.Fprintf(&out, "::%s %stitle=%s::%s\n", command, place, property.Replace(printable(string(d.Code))), data.Replace(text))
	}
	return out.String()
}
