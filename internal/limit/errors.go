package limit

import (
	"fmt"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
)

// SweepTooLarge returns the error for a sweep or plan that passes [Points] or
// [RowsSize] at pos.
func SweepTooLarge(pos diag.Pos) error {
	points := english.Number(Points)
	message := fmt.Sprintf("the sweep passes the limit of %s points or %d MiB of rows here", points, RowsSize>>20)
	return diag.List{diag.NewError(pos, diag.Limit, message, "select fewer configs, runners or concurrencies")}
}

// JSONTooLarge returns the error for a file of jobs or results that passes [JSONSize].
func JSONTooLarge(name string) diag.List {
	message := fmt.Sprintf("the JSON is larger than the limit of %d MiB", JSONSize>>20)
	return diag.List{diag.NewError(diag.Pos{File: name}, diag.Limit, message, "split it, or leave it out")}
}
