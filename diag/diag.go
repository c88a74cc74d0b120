// Package diag describes what is wrong with a file, and where.
//
// Every function in this module that refuses a file returns an error from
// which [errors.As] gets a [List]:
//
//	var problems diag.List
//	if errors.As(err, &problems) {
//		for _, p := range problems { ... }
//	}
//
// Codes are stable. Messages and hints are for people and may change.
package diag

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"
)

// A Pos is a place in a file. Lines and columns count from 1, and a column
// counts characters, not bytes. A zero Line stands for the whole file, and the
// zero Pos for no file at all.
type Pos struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

// String returns "file:line:column", or the file alone if there is no line.
func (p Pos) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// A Severity says how much a diagnostic matters.
type Severity string

// The severities, gravest first.
const (
	Error   Severity = "error"   // nothing can be planned
	Warning Severity = "warning" // the plan is valid, but probably not what was meant
	Note    Severity = "note"    // worth knowing
)

// A Diagnostic is one problem. It marshals to a flat JSON object of file,
// line, column, severity, code, message and hint.
type Diagnostic struct {
	Pos
	Severity Severity `json:"severity"`
	Code     Code     `json:"code"`
	Message  string   `json:"message"` // what is wrong
	Hint     string   `json:"hint"`    // what to do about it
}

// String returns "file:line:column: message (hint)". A severity other than
// [Error] is named before the message.
func (d Diagnostic) String() string {
	s := d.Message
	if d.Severity != Error {
		s = string(d.Severity) + ": " + s
	}
	if d.File != "" {
		s = d.Pos.String() + ": " + s
	}
	if d.Hint != "" {
		s += " (" + d.Hint + ")"
	}
	return s
}

// A List is the diagnostics of one run.
type List []Diagnostic

// Error returns one line for each diagnostic.
func (l List) Error() string {
	lines := make([]string, len(l))
	for i, d := range l {
		lines[i] = d.String()
	}
	return strings.Join(lines, "\n")
}

// Is makes [errors.Is] find [fs.ErrNotExist] in a list that reports a missing file.
func (l List) Is(target error) bool {
	return target == fs.ErrNotExist && slices.ContainsFunc(l, func(d Diagnostic) bool {
		return d.Code == Unreadable && strings.HasPrefix(d.Message, "no such file")
	})
}

// Has reports whether l holds a diagnostic of that severity.
func (l List) Has(s Severity) bool {
	return slices.ContainsFunc(l, func(d Diagnostic) bool { return d.Severity == s })
}

// Sorted returns a copy of l without repeats, ordered by file, line and
// column. The copy is never nil.
func (l List) Sorted() List {
	sorted := make(List, 0, len(l))
	seen := make(map[Diagnostic]bool, len(l))
	for _, d := range l {
		if !seen[d] {
			seen[d] = true
			sorted = append(sorted, d)
		}
	}
	slices.SortStableFunc(sorted, func(a, b Diagnostic) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	return sorted
}

// Err returns l, sorted, if it holds an [Error], and nil otherwise.
func (l List) Err() error {
	if !l.Has(Error) {
		return nil
	}
	return l.Sorted()
}
