package keymatch_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/sweepplan/sweepplan/internal/keymatch"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

var keys = []string{"a-fp8", "a-fp4", "b/fp8", "c.d", "e?", "ef", `g\h`, "i[j]", "€"}

func newSet(keys []string) *keymatch.Set {
	return keymatch.NewSet(keys, func(key string) bool { return slices.Contains(keys, key) })
}

func TestShell(t *testing.T) {
	tests := []struct {
		name    string
		pattern string
		want    []string
	}{
		{name: "a star also matches a slash", pattern: "*8", want: []string{"a-fp8", "b/fp8"}},
		{name: "so does a question mark", pattern: "b?fp8", want: []string{"b/fp8"}},
		{name: "a question mark is one character, of any size", pattern: "?", want: []string{"€"}},
		{name: "a dot is no wildcard", pattern: "?.*", want: []string{"c.d"}},
		{name: "a set matches its members", pattern: "a-fp[48]*", want: []string{"a-fp8", "a-fp4"}},
		{name: "an exclamation mark negates a set", pattern: "a-fp[!4]*", want: []string{"a-fp8"}},
		{name: "a caret does not", pattern: "a-fp[^4]*", want: []string{"a-fp4"}},
		{name: "a range includes its ends", pattern: "[b-c]*", want: []string{"b/fp8", "c.d"}},
		{name: "three members are no range", pattern: "[axc]*", want: []string{"a-fp8", "a-fp4", "c.d"}},
		{name: "a reversed range is empty", pattern: "[c-b]*"},
		{name: "a dash at the end of a set is a member", pattern: "a[x-]fp*8", want: []string{"a-fp8"}},
		{name: "a bracket at the start of a set is a member", pattern: "*[]]", want: []string{"i[j]"}},
		{name: "so is one after the negation", pattern: "i*[!]]"},
		{name: "a bracket that is not closed is text", pattern: "i[*", want: []string{"i[j]"}},
		{name: "so is one at the very end", pattern: "*["},
		{name: "a backslash is text", pattern: `g\?`, want: []string{`g\h`}},
		{name: "a key stands only for itself", pattern: "e?", want: []string{"e?"}},
		{name: "a set counts only beside a wildcard", pattern: "a-fp[48]"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if diff := cmp.Diff(test.want, newSet(keys).Shell(test.pattern)); diff != "" {
				t.Errorf("Shell(%q) (-want +got):\n%s", test.pattern, diff)
			}
		})
	}
}

func TestStar(t *testing.T) {
	tests := []struct {
		name    string
		pattern string
		want    []string
	}{
		{name: "a key matches itself", pattern: "ef", want: []string{"ef"}},
		{name: "each star matches any text", pattern: "*-**4", want: []string{"a-fp4"}},
		{name: "a star also matches a slash", pattern: "b*", want: []string{"b/fp8"}},
		{name: "a slash matches itself", pattern: "*/*", want: []string{"b/fp8"}},
		{name: "a question mark is text", pattern: "e?*", want: []string{"e?"}},
		{name: "a bracket is text", pattern: "*[j]", want: []string{"i[j]"}},
		{name: "a backslash is text", pattern: `g\*`, want: []string{`g\h`}},
		{name: "text with no star must be a key", pattern: "a-fp?"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if diff := cmp.Diff(test.want, newSet(keys).Star(test.pattern)); diff != "" {
				t.Errorf("Star(%q) (-want +got):\n%s", test.pattern, diff)
			}
		})
	}
}

func TestResolveGivesEachKeyOnceAndAnErrorForEachIdlePattern(t *testing.T) {
	got, errs := newSet(keys).Resolve([]string{"c.d", "a-*", "a-fp4", "a-pf8", "zebra*"})
	if diff := cmp.Diff([]string{"c.d", "a-fp8", "a-fp4"}, got); diff != "" {
		t.Errorf("keys (-want +got):\n%s", diff)
	}
	want := `unknown config "a-pf8" (did you mean "a-fp8"?)` + "\n" +
		`no config matches "zebra*" (the nearest key is "e?")`
	if diff := cmp.Diff(want, errs.Error()); diff != "" {
		t.Errorf("errors (-want +got):\n%s", diff)
	}
}

// A set that has had many patterns answers from its index, and must answer the same.
func TestTheIndexFindsWhatAScanFinds(t *testing.T) {
	testutil.Property(t, func(t *rapid.T) {
		keys := rapid.SliceOfNDistinct(rapid.StringMatching(`[ab-]{1,7}`), 40, 80, rapid.ID).Draw(t, "keys")
		patterns := rapid.SliceOfN(rapid.StringMatching(`([ab*-]|[ab*?]|\[ab\]){1,6}`), 20, 20).Draw(t, "patterns")
		used := newSet(keys)
		for _, pattern := range patterns {
			if diff := cmp.Diff(newSet(keys).Shell(pattern), used.Shell(pattern)); diff != "" {
				t.Fatalf("Shell(%q) (-scan +index):\n%s", pattern, diff)
			}
		}
	})
}
