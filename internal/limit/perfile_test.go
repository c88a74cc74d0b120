package limit_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/limit"
	_ "github.com/sweepplan/sweepplan/internal/testutil" // for the flag -update
)

func TestErrorsPerFile(t *testing.T) {
	errorsIn := func(file string, n int) diag.List {
		var errs diag.List
		for line := range n {
			errs = append(errs, diag.NewError(diag.Pos{File: file, Line: line + 1}, diag.Syntax, "wrong", "fix it"))
		}
		return errs
	}
	tests := []struct {
		name string
		errs diag.List
		want map[diag.Code]int
	}{
		{
			name: "each file may reach the limit",
			errs: slices.Concat(errorsIn("a", limit.Errors), errorsIn("b", limit.Errors)),
			want: map[diag.Code]int{diag.Syntax: 2 * limit.Errors},
		},
		{
			name: "past the limit, the last error says so",
			errs: slices.Concat(errorsIn("a", limit.Errors+1), errorsIn("b", 1)),
			want: map[diag.Code]int{diag.Syntax: limit.Errors, diag.Limit: 1},
		},
		{
			name: "repeats do not count",
			errs: slices.Repeat(errorsIn("a", 2), limit.Errors),
			want: map[diag.Code]int{diag.Syntax: 2},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got := map[diag.Code]int{}
			for _, d := range limit.ErrorsPerFile(test.errs) {
				got[d.Code]++
			}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("errors by code (-want +got):\n%s", diff)
			}
		})
	}
}
