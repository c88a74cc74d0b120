package limit

import (
	"fmt"

	"github.com/sweepplan/sweepplan/diag"
)

// ErrorsPerFile returns errs sorted and without repeats, with at most [Errors] for
// each file. Where a file has more, the last one that is kept says so.
func ErrorsPerFile(errs diag.List) diag.List {
	var kept diag.List
	counts := map[string]int{}
	for _, d := range errs.Sorted() {
		counts[d.File]++
		switch n := counts[d.File]; {
		case n <= Errors:
			kept = append(kept, d)
		case n == Errors+1:
			last := &kept[len(kept)-1] // of this file, as the list is sorted by file
			message := fmt.Sprintf("more than %d errors in this file", Errors)
			*last = diag.NewError(last.Pos, diag.Limit, message, "fix these and run again")
		}
	}
	return kept
}
