package limit

import (
	"errors"
	"fmt"

	"github.com/sweepplan/sweepplan/diag"
)

var errTooMany = errors.New("a file has more problems than are reported")

// TooManyErrors returns the error that stands for all those of a file after the
// first [Errors].
func TooManyErrors(pos diag.Pos) diag.Diagnostic {
	message := fmt.Sprintf("more than %d errors in this file", Errors)
	return diag.NewError(pos, diag.Limit, message, "fix these and run again").WithCause(errTooMany)
}

// Cap returns the list sorted and without repeats. It keeps at most [Errors]
// diagnostics of each file, errors before warnings and warnings before notes. If a
// file has more, one further diagnostic says so. A list may be capped many times.
func Cap(list diag.List) diag.List {
	list = list.Sorted()
	var kept diag.List
	counts := map[string]int{}
	saysMore := map[string]bool{}
	for _, severity := range []diag.Severity{diag.Error, diag.Warning, diag.Note} {
		for _, d := range list {
			switch {
			case d.Severity != severity:
			case counts[d.File] < Errors && !errors.Is(d.Cause, errTooMany):
				counts[d.File]++
				kept = append(kept, d)
			case !saysMore[d.File]:
				saysMore[d.File] = true
				kept = append(kept, inPlaceOf(d))
			}
		}
	}
	return kept.Sorted()
}

// inPlaceOf returns what is reported for the first diagnostic that is left out.
func inPlaceOf(first diag.Diagnostic) diag.Diagnostic {
	d := TooManyErrors(first.Pos)
	if first.Severity != diag.Error {
		d.Severity = first.Severity
		d.Message = fmt.Sprintf("more than %d findings in this file", Errors)
	}
	return d
}
