package changelog_test

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

func conflict(ours, theirs string) string {
	return "<<<<<<< ours\n" + ours + "=======\n" + theirs + ">>>>>>> theirs\n"
}

func TestMerge(t *testing.T) {
	const odd = "-   config-keys: [ a ]  \n    # keep\tthis\n"
	indented := func(text string) string { return regexp.MustCompile(`(?m)^(.)`).ReplaceAllString(text, "  $1") }
	for _, c := range []struct{ name, base, ours, theirs, want string }{
		{"both append", file("a"), file("a", "m"), file("a", "n"), file("a", "m", "n")},
		{"both prepend", file("a"), file("m", "a"), file("n", "a"), file("m", "n", "a")},
		{"each inserts elsewhere", file("a", "b"), file("a", "b", "m"), file("a", "n", "b"), file("a", "n", "b", "m")},
		{"both start the file", "", file("m"), file("n"), file("m", "n")},
		{"both replace an empty list", "[]\n", file("m"), file("n"), file("m", "n")},
		{"both add the same", file("a"), file("a", "m"), file("a", requoted("m"), "n"), file("a", "m", "n")},
		{"lookalikes of two pull requests", file("a"), file("a", "m"), file("a", relinked("m", "2")), file("a", "m", relinked("m", "2"))},
		{"odd and broken history keeps its bytes", file(odd, broken), file(odd, broken, "m"), file(odd, broken, "n"), file(odd, broken, "m", "n")},
		{"no final line break", strings.TrimSpace(file("a")), strings.TrimSpace(file("a", "m")), strings.TrimSpace(file("a", "n")), strings.TrimSpace(file("a", "m", "n"))},
		{"comments travel with their entries", "# top\n" + file("a"), "# top\n" + file("a", "# mine\n"+entry("m")), "# new top\n" + file("a", "# yours\n"+entry("n")), "# new top\n" + file("a", "# mine\n"+entry("m"), "# yours\n"+entry("n"))},
		{"the end marker stays last", file("a") + "...\n", file("a", "m") + "...\n", file("a", "n") + "...\n", file("a", "m", "n") + "...\n"},
		{"our line ends win", file("a"), "\ufeff" + crlf(file("a", "m")), file("a", "n"), "\ufeff" + crlf(file("a", "m", "n"))},
		{"link fixes of both sides", file("a", "b"), file(relinked("a", "1"), "b", "m"), file("a", relinked("b", "2")), file(relinked("a", "1"), relinked("b", "2"), "m")},
		{"a link fix in a reformatted entry", file("a"), file(requoted("a")), file(relinked("a", "1")), strings.ReplaceAll(relinked("a", "1"), `"`, "")},
		{"a revert", file("a", "b"), file("a", "b", "m"), file("a"), file("a", "m")},
		{"an edit", file("a", "b"), file("a", "b", "m"), file(edited("a", "on"), "b"), file(edited("a", "on"), "b", "m")},

		{"two links for one entry", file("a"), file(relinked("a", "1"), "m"), file(relinked("a", "2"), "n"), file(conflict(relinked("a", "1"), relinked("a", "2")), "m", "n")},
		{"two edits of one entry", file("a"), edited("a", "on"), edited("a", "of"), conflict(edited("a", "on"), edited("a", "of"))},
		{"removed here and relinked there", file("a", "b"), file("a"), file("a", relinked("b", "1")), entry("a") + conflict("", relinked("b", "1"))},
		{"they reorder", file("a", "b"), file("a", "b", "m"), file("b", "a"), "- config-keys:\n" + conflict(file("a", "b", "m")[15:], file("b", "a")[15:])},
		{"they indent it all", file("a"), file("a", "m"), indented(file("a", "n")), conflict(file("a", "m"), indented(file("a", "n")))},
		{"brackets cannot be cut", "[1]\n", "[1, 2]\n", "[1, 3]\n", conflict("[1, 2]\n", "[1, 3]\n")},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, err := changelog.Merge([]byte(c.base), []byte(c.ours), []byte(c.theirs))
			testutil.Equal(t, "result", string(got), c.want)
			testutil.Equal(t, "conflict", errors.Is(err, changelog.ErrConflict), strings.Contains(c.want, "<<<<<<<"))
		})
	}
}

func TestMergeKeepsHistoryAndEachNewEntryOnce(t *testing.T) {
	testutil.Property(t, func(t *rapid.T) {
		var base, want []string
		ours, theirs := []string{}, []string{}
		for i := range rapid.IntRange(0, 5).Draw(t, "old entries") {
			name := fmt.Sprint("old", i)
			o, th, fixed := entry(name), entry(name), relinked(name, "9")
			base = append(base, o)
			switch rapid.IntRange(0, 4).Draw(t, "who fixes its link") {
			case 1:
				o = fixed
			case 2:
				th = fixed
			case 3:
				o, th = fixed, fixed
			default:
				fixed = o
			}
			ours, theirs, want = append(ours, o), append(theirs, th), append(want, fixed)
		}
		history := slices.Clone(want)
		for i := range rapid.IntRange(0, 6).Draw(t, "new entries") {
			e := entry(fmt.Sprint("new", i))
			want = append(want, e)
			for _, side := range rapid.SampledFrom([][]*[]string{{&ours}, {&theirs}, {&ours, &theirs}}).Draw(t, "sides") {
				*side = slices.Insert(*side, rapid.IntRange(0, len(*side)).Draw(t, "place"), e)
			}
		}

		merged, err := changelog.Merge([]byte(file(base...)), []byte(file(ours...)), []byte(file(theirs...)))
		testutil.NoError(t, err)
		rest := string(merged)
		for _, e := range want {
			testutil.Equal(t, "copies of "+e, strings.Count(rest, e), 1)
			rest = strings.Replace(rest, e, "", 1)
		}
		testutil.Equal(t, "anything else", strings.TrimSpace(rest), "")
		inOrder := slices.IsSortedFunc(history, func(a, b string) int { return bytes.Index(merged, []byte(a)) - bytes.Index(merged, []byte(b)) })
		testutil.Equal(t, "history is in order", inOrder, true)
	})
}
