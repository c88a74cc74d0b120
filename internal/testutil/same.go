package testutil

import (
	"reflect"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/sweepplan/sweepplan/diag"
)

// Same stops the test, and shows the difference, if got is not want. A nil slice or
// map is the same as an empty one.
func Same[V any](t T, what string, got, want V) {
	t.Helper()
	allFields := cmp.Exporter(func(reflect.Type) bool { return true })
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), allFields); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

// Codes returns the code of each diagnostic.
func Codes(list diag.List) []diag.Code {
	var codes []diag.Code
	for _, d := range list {
		codes = append(codes, d.Code)
	}
	return codes
}
