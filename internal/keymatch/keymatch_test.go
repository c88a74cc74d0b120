package keymatch_test

import (
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan/internal/keymatch"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

var keys = []string{"a-fp8", "a-fp4", "b/fp8", "c.d", "e?", "ef"}

func TestResolveFollowsFnmatch(t *testing.T) {
	for patterns, want := range map[string]string{
		"*8":            "[a-fp8 b/fp8]", // a slash is an ordinary character
		"a-fp?":         "[a-fp8 a-fp4]",
		"a-fp[48]*":     "[a-fp8 a-fp4]",
		"a-fp[!4]*":     "[a-fp8]",
		"[b-c]*":        "[b/fp8 c.d]",
		"c.d a-* a-fp4": "[c.d a-fp8 a-fp4]",
		"e?":            "[e?]",
		"a-fp[48]":      "[]", // a set counts only beside * or ?
		"a-fp[*":        "[]",
	} {
		got, errs := keymatch.Resolve(strings.Fields(patterns), keys)
		testutil.Equal(t, patterns, got, want)
		testutil.Equal(t, patterns+" fails", len(errs) > 0, want == "[]")
	}
}

func TestStarKnowsNoOtherWildcard(t *testing.T) {
	for pattern, want := range map[string]string{"*-*4": "[a-fp4]", "a-fp?": "[]", "e?*": "[e?]", "[a]*": "[]", "**d": "[c.d]"} {
		testutil.Equal(t, pattern, keymatch.Star(pattern, keys), want)
	}
}
