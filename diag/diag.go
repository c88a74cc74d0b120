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
	"errors"
	"fmt"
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

	// Cause is the error that led to the problem, such as the file system's, or
	// nil. [errors.Is] and [errors.As] find it through a [List].
	Cause error `json:"-"`
}

// NewError returns a diagnostic of severity [Error].
func NewError(pos Pos, code Code, message, hint string) Diagnostic {
	return Diagnostic{Pos: pos, Severity: Error, Code: code, Message: message, Hint: hint}
}

// NewWarning returns a diagnostic of severity [Warning].
func NewWarning(pos Pos, code Code, message, hint string) Diagnostic {
	return Diagnostic{Pos: pos, Severity: Warning, Code: code, Message: message, Hint: hint}
}

// NewNote returns a diagnostic of severity [Note].
func NewNote(pos Pos, code Code, message, hint string) Diagnostic {
	return Diagnostic{Pos: pos, Severity: Note, Code: code, Message: message, Hint: hint}
}

// WithCause returns d with its Cause set to err.
func (d Diagnostic) WithCause(err error) Diagnostic {
	d.Cause = err
	return d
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

// From returns the list that err holds, or nil if err is nil. Any other error
// becomes the cause of one diagnostic, so that collecting errors loses none.
func From(err error) List {
	if err == nil {
		return nil
	}
	list, ok := errors.AsType[List](err)
	if !ok {
		return List{NewError(Pos{}, InvalidValue, err.Error(), "").WithCause(err)}
	}
	return list
}

// Error returns one line for each diagnostic.
func (l List) Error() string {
	lines := make([]string, len(l))
	for i, d := range l {
		lines[i] = d.String()
	}
	return strings.Join(lines, "\n")
}

// Unwrap returns the causes of the diagnostics, so that [errors.Is] finds such
// errors as [io/fs.ErrNotExist] and [io/fs.ErrPermission] in a list.
func (l List) Unwrap() []error {
	var causes []error
	for _, d := range l {
		if d.Cause != nil {
			causes = append(causes, d.Cause)
		}
	}
	return causes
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
		key := d.WithCause(nil) // not every error can be a map key
		if !seen[key] {
			seen[key] = true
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
