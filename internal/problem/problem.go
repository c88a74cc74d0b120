// Package problem builds diagnostics and words their messages.
package problem

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/limit"
)

// New returns an error. Every diagnostic has a remedy, so the hint is not optional.
func New(pos diag.Pos, code diag.Code, message, hint string) diag.Diagnostic {
	return diag.Diagnostic{Pos: pos, Severity: diag.Error, Code: code, Message: message, Hint: hint}
}

// Warning is [New] for a warning.
func Warning(pos diag.Pos, code diag.Code, message, hint string) diag.Diagnostic {
	return diag.Diagnostic{Pos: pos, Severity: diag.Warning, Code: code, Message: message, Hint: hint}
}

// Note is [New] for a note.
func Note(pos diag.Pos, code diag.Code, message, hint string) diag.Diagnostic {
	return diag.Diagnostic{Pos: pos, Severity: diag.Note, Code: code, Message: message, Hint: hint}
}

// From returns the diagnostics in err. Any other error becomes one, so that
// collecting errors as diagnostics never loses one.
func From(err error) diag.List {
	var list diag.List
	if err != nil && !errors.As(err, &list) {
		list = diag.List{New(diag.Pos{}, diag.InvalidValue, err.Error(), "")}
	}
	return list
}

// TooLarge returns the error for a sweep or plan that passes its limits at pos.
func TooLarge(pos diag.Pos) error {
	message := fmt.Sprintf("the sweep passes the limit of %s points or %d MiB of rows here", Number(limit.Points), limit.RowsSize>>20)
	return diag.List{New(pos, diag.Limit, message, "select fewer configs, runners or concurrencies")}
}

// JSONTooLarge returns the error for a file of jobs or results past its limit.
func JSONTooLarge(name string) diag.List {
	return diag.List{New(diag.Pos{File: name}, diag.Limit, fmt.Sprintf("the JSON is larger than the limit of %d MiB", limit.JSONSize>>20), "split it, or leave it out")}
}

// Quote quotes text from a file for a message, cut to a length that fits one.
func Quote(text string) string {
	const most = 80
	if cut := fmt.Sprintf("%.*s", most, text); len(cut) < len(text) {
		return strconv.Quote(cut) + "…"
	}
	return strconv.Quote(text)
}

// Number writes n with commas between thousands.
func Number(n int) string {
	s := strconv.Itoa(n)
	for i := len(s) - 3; i > 0 && s[i-1] != '-'; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}

// Count returns "1 job", "2 jobs" or "1,000 entries".
func Count(n int, noun string) string {
	if n != 1 {
		if stem, ok := strings.CutSuffix(noun, "ry"); ok {
			noun = stem + "rie"
		}
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Ints returns "4, 8, 16".
func Ints(values []int) string {
	words := make([]string, len(values))
	for i, v := range values {
		words[i] = strconv.Itoa(v)
	}
	return strings.Join(words, ", ")
}
