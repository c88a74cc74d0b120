package limit_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/limit"
	_ "github.com/sweepplan/sweepplan/internal/testutil" // for the flag -update
)

func TestCap(t *testing.T) {
	type kind struct {
		File     string
		Severity diag.Severity
		Code     diag.Code
	}
	var (
		failure   = kind{File: "a", Severity: diag.Error}
		warning   = kind{File: "a", Severity: diag.Warning}
		note      = kind{File: "a", Severity: diag.Note}
		elsewhere = kind{File: "b", Severity: diag.Note}
	)
	more := func(severity diag.Severity) kind { return kind{File: "a", Severity: severity, Code: diag.Limit} }
	tests := []struct {
		name        string
		given, want map[kind]int
	}{
		{name: "500 fit", given: map[kind]int{note: 500, elsewhere: 1}, want: map[kind]int{note: 500, elsewhere: 1}},
		{name: "one more does not", given: map[kind]int{note: 501}, want: map[kind]int{note: 500, more(diag.Note): 1}},
		{
			name:  "the graver stay",
			given: map[kind]int{note: 9, warning: 600, failure: 2},
			want:  map[kind]int{failure: 2, warning: 498, more(diag.Warning): 1},
		},
		{
			name:  "an error that is left out still fails",
			given: map[kind]int{warning: 1, failure: 600},
			want:  map[kind]int{failure: 500, more(diag.Error): 1},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var findings diag.List
			for _, k := range []kind{note, warning, failure, elsewhere} {
				for range test.given[k] {
					pos := diag.Pos{File: k.File, Line: len(findings) + 1}
					findings = append(findings, diag.Diagnostic{Pos: pos, Severity: k.Severity})
				}
			}
			got := map[kind]int{}
			for _, d := range limit.Cap(findings) {
				got[kind{File: d.File, Severity: d.Severity, Code: d.Code}]++
			}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("Cap (-want +got):\n%s", diff)
			}
		})
	}
}

func TestCapSaysOnceThatThereAreMore(t *testing.T) {
	errs := diag.List{limit.TooManyErrors(diag.Pos{File: "a", Line: 1})} // from an earlier stage
	for line := range 2 * limit.Errors {
		errs = append(errs, diag.NewError(diag.Pos{File: "a", Line: line + 2}, diag.Syntax, "wrong", "fix it"))
	}
	got := map[diag.Code]int{}
	for _, d := range limit.Cap(limit.Cap(errs)) {
		got[d.Code]++
	}
	want := map[diag.Code]int{diag.Syntax: limit.Errors, diag.Limit: 1}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("errors by code (-want +got):\n%s", diff)
	}
}
