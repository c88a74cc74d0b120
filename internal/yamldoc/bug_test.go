package yamldoc

import (
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan/diag"
)

func TestAPanicIsReportedAsOurBug(t *testing.T) {
	f := Open("f", []byte("a:\n  b: *x"))
	errs := f.parse(section{0, len(f.text), 1}, func(string) *node { panic("oops") }).errs
	if len(errs) != 1 || errs[0].Code != diag.Bug || !strings.Contains(errs.Error(), "f:2:6: a bug of sweepplan") {
		t.Errorf("got %v, want one error that owns the bug", errs)
	}
}
