package limit

import (
	"fmt"

	"github.com/sweepplan/sweepplan/diag"
)

// CapErrors returns the list sorted, with at most [Errors] errors for each file.
// One more error says that there are others. Warnings and notes all stay.
func CapErrors(list diag.List) diag.List {
	capped := diag.List{}
	counts := map[string]int{}
	for _, d := range list.Sorted() {
		if d.Severity != diag.Error {
			capped = append(capped, d)
			continue
		}
		counts[d.File]++
		if counts[d.File] <= Errors {
			capped = append(capped, d)
		} else if counts[d.File] == Errors+1 {
			message := fmt.Sprintf("more than %d errors in this file", Errors)
			capped = append(capped, diag.NewError(d.Pos, diag.Limit, message, "fix these and run again"))
		}
	}
	return capped
}
