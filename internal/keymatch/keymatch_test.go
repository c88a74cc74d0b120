package keymatch_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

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
		got, errs := set(keys).Resolve(strings.Fields(patterns))
		testutil.Equal(t, patterns, got, want)
		testutil.Equal(t, patterns+" fails", len(errs) > 0, want == "[]")
	}
}

func TestStarKnowsNoOtherWildcard(t *testing.T) {
	for pattern, want := range map[string]string{"*-*4": "[a-fp4]", "a-fp?": "[]", "e?*": "[e?]", "[a]*": "[]", "**d": "[c.d]"} {
		testutil.Equal(t, pattern, set(keys).Star(pattern), want)
	}
}

func set(keys []string) *keymatch.Set {
	return keymatch.NewSet(keys, func(key string) bool { return slices.Contains(keys, key) })
}

// A set that has had many patterns answers from its index, and must answer the same.
func TestTheIndexFindsWhatAScanFinds(t *testing.T) {
	testutil.Property(t, func(t *rapid.T) {
		keys := rapid.SliceOfNDistinct(rapid.StringMatching(`[ab-]{1,7}`), 40, 80, rapid.ID).Draw(t, "keys")
		used := set(keys)
		for _, pattern := range rapid.SliceOfN(rapid.StringMatching(`[ab*-]{1,8}`), 30, 30).Draw(t, "patterns") {
			testutil.Equal(t, pattern, used.Star(pattern), set(keys).Star(pattern))
		}
	})
}
