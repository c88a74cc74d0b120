package changelog_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/matrix"
)

func item(name string) string {
	return "- config-keys: [" + name + "]\n  description: [about " + name + "]\n  pr-link: https://x/a/b/pull/1\n"
}

func spaced(items ...string) string { return strings.Join(items, "\n") }

func versions(base, head string) changelog.Versions {
	return changelog.Versions{Name: "log", Base: []byte(base), Head: []byte(head)}
}

func TestFixAndTheStrictStyle(t *testing.T) {
	a, b, n, m := item("a"), item("b"), item("n"), item("m")
	old := "# header\n" + a + b // history need not be strict
	relinked := strings.Replace(old, "pull/1", "pull/2", 1)
	indent := func(s string) string { return strings.TrimSuffix("  "+strings.ReplaceAll(s, "\n", "\n  "), "  ") }
	crlf := func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") }
	for _, c := range []struct {
		name, base, head, want string
		line                   int // of the style error, or 0 if the head is strict
	}{
		{"unchanged", old, old, old, 0},
		{"appended", old, spaced(old, n, m), spaced(old, n, m), 0},
		{"the first entries", "", spaced(n, m), spaced(n, m), 0},
		{"after an empty line of the base", old + "\n", spaced(old, n), spaced(old, n), 0},
		{"after a base with no final newline", old[:len(old)-1], spaced(old, n), spaced(old, n), 0},
		{"a link alone", old, relinked, relinked, 0},
		{"with comments", old, spaced(old, "# why\n"+n+"  # inside\n# after\n"), spaced(old, "# why\n"+n+"  # inside\n# after\n"), 0},
		{"the base's last comment is its own", old + "# end\n", spaced(old, n) + "# end\n", spaced(old+"# end\n", n), 8},
		{"no empty line", old, old + n, spaced(old, n), 8},
		{"two empty lines", old, spaced(old, n, "", m), spaced(old, n, m), 13},
		{"no final newline", old, spaced(old, n[:len(n)-1]), spaced(old, n), 11},
		{"two final newlines", old, spaced(old, n, ""), spaced(old, n), 12},
		{"at the top, with a comment", old, "# header\n# why\n" + n + a + b, spaced(old, "# why\n"+n), 2},
		{"history respaced", old, spaced("# header", a, b, n), spaced(old, n), 5},
		{"history reformatted", old, strings.Replace(spaced(old, n), "[a]", "['a']", 1), spaced(old, n), 2},
		{"all indented", old, indent(spaced(old, n)), spaced(old, n), 1},
		{"an indented base", indent(old), spaced(old, n), indent(old) + "\n" + indent(n), 1},
		{"saved on Windows", old, "\ufeff" + crlf(spaced(old, n)), spaced(old, n), 1},
		{"a base from Windows", "\ufeff" + crlf(old), "\ufeff" + crlf(spaced(old, n)), "\ufeff" + spaced(crlf(old), n), 8},
		{"a tab between words", old, spaced(old, strings.Replace(n, ": [n", ":\t[n", 1)), spaced(old, n), 9},
		{"a tab in text", old, spaced(old, strings.Replace(n, "[about n]", "['a\tb'] # why", 1)),
			spaced(old, "# why\n- config-keys:\n    - \"n\"\n  description:\n    - \"a\\tb\"\n  pr-link: https://x/a/b/pull/1\n"), 9},
	} {
		t.Run(c.name, func(t *testing.T) {
			fixed, warnings, err := changelog.Fix(versions(c.base, c.head), nil)
			testutil.NoError(t, err)
			testutil.Equal(t, "fixed", fmt.Sprintf("%q", fixed), fmt.Sprintf("%q", c.want))
			testutil.Equal(t, "warnings", len(warnings), 0)
			testutil.NoError(t, changelog.CheckStyle(versions(c.base, c.want)))
			if err := changelog.CheckStyle(versions(c.base, c.head)); c.line == 0 {
				testutil.NoError(t, err)
			} else {
				testutil.Equal(t, "line of "+fmt.Sprint(err), testutil.Diagnostics(t, err)[0].Line, c.line)
			}
		})
	}

	fixed, warnings, err := changelog.Fix(versions(old, n+relinked), nil)
	testutil.NoError(t, err)
	testutil.Equal(t, "a link beside a new entry", string(fixed), spaced(relinked, n))
	testutil.Contains(t, warnings.Error(), "log:4:", "pull request of their own")
	testutil.Contains(t, fmt.Sprint(changelog.CheckStyle(versions(old, string(fixed)))), "cannot correct a link and add entries")
}

func TestFixSettlesAConflictByItsAncestor(t *testing.T) {
	a, mine, main := item("a"), item("mine"), item("main")
	relinked := func(entry, n string) string { return strings.Replace(entry, "pull/1", "pull/"+n, 1) }
	for _, c := range []struct{ name, ancestor, branch, base, want string }{
		{"both appended", a, spaced(a, mine), spaced(a, main), spaced(a, main, mine)},
		{"the same but for the link", a, spaced(a, relinked(main, "2")), spaced(a, main), spaced(a, main, relinked(main, "2"))},
		{"the base reverted an entry", spaced(a, main), spaced(a, main, mine), a, spaced(a, mine)},
		{"the base corrected a link", a, spaced(a, mine), relinked(a, "2"), spaced(relinked(a, "2"), mine)},
		{"both corrected it", a, relinked(a, "3"), relinked(a, "2"), ""},
	} {
		for _, sides := range [][2]string{{c.branch, c.base}, {c.base, c.branch}} {
			v := versions(c.base, "<<<<<<< HEAD\n"+sides[0]+"=======\n"+sides[1]+">>>>>>> main\n")
			_, _, err := changelog.Fix(v, nil)
			testutil.Contains(t, fmt.Sprint(err), "unresolved merge conflict")
			v.Ancestor = []byte(c.ancestor)
			fixed, _, err := changelog.Fix(v, nil)
			testutil.Equal(t, c.name, fmt.Sprint(string(fixed), err != nil), fmt.Sprint(c.want, c.want == ""))
			testutil.Contains(t, fmt.Sprint(changelog.CheckStyle(v)), "unresolved merge conflict")
		}
	}
}

func TestFixRelinks(t *testing.T) {
	old := strings.Replace(item("a"), "pull/1", "pull/7", 1)
	head := spaced(old, item("a"), strings.Replace(item("b"), "link: ", "link: >-\n    ", 1))
	fixed, warnings, err := changelog.Fix(versions(old, head), func(string) string { return "https://x/a/b/pull/8" })
	testutil.NoError(t, err)
	testutil.Equal(t, "fixed", string(fixed), strings.ReplaceAll(head, "pull/1", "pull/8"))
	testutil.Equal(t, "warnings", len(warnings), 1)
	testutil.Contains(t, warnings.Error(), `differs only in its link from "about a" at line 1`)
}

func TestTheStrictStyleNamesConvertedLineEnds(t *testing.T) {
	err := changelog.CheckStyle(versions(item("a"), strings.ReplaceAll(item("a"), "\n", "\r\n")))
	testutil.Contains(t, testutil.Diagnostics(t, err)[0].Hint, "text eol=lf")
}

func TestFixLosesNothing(t *testing.T) {
	a, b, n := item("a"), item("b"), item("n")
	for want, head := range map[string]string{
		"was removed":          spaced(a, n),
		"was edited":           spaced(a+"  evals-only: true\n", b, n),
		"log:4:1: a new comme": spaced(a, "# why", b, n),
		"log:1:1: a new comme": spaced(strings.Replace(a, "]\n", "] # why\n", 1), b, n),
		"log:8:1: a new comme": spaced(a, b) + "# why\n",
		"lacks description":    spaced(a, b, "- config-keys: [n]\n  pr-link: x\n"),
		"would read different": spaced("- config-keys: [n]\n  pr-link: x\n  description:\n  - |+\n    x\n\n", a, b),
	} {
		fixed, _, err := changelog.Fix(versions(spaced(a, b), head), nil)
		testutil.Contains(t, fmt.Sprint(err), want)
		testutil.Equal(t, "text", fixed == nil, true)
		testutil.Equal(t, "code", testutil.Diagnostics(t, changelog.CheckStyle(versions(spaced(a, b), head)))[0].Code, diag.ChangelogStyle)
	}
}

func TestAnyTextIsAppendedAsTyped(t *testing.T) {
	text := rapid.OneOf(rapid.StringN(1, 20, -1), rapid.SampledFrom([]string{"yes", "Null", "1.10", "*-b200", "a: b", "a:", "a #b", " a ", "~", "<<", "2026-01-01", "a\u2028b\ufeff\t\r\n"}))
	testutil.Property(t, func(t *rapid.T) {
		base := rapid.SampledFrom([]string{"", "# only\n", item("a"), strings.TrimSpace(item("a")), "  - broken: [\n"}).Draw(t, "base")
		e := changelog.Entry{ConfigKeys: rapid.SliceOfN(text, 1, 2).Draw(t, "keys"), Description: rapid.SliceOfN(text, 1, 2).Draw(t, "description"), PRLink: text.Draw(t, "link")}
		if rapid.Bool().Draw(t, "fields") {
			e.EvalsOnly, e.EvalMinPrefillEP, e.Scenarios = true, 2, matrix.Scenarios()
		}
		head, err := changelog.Append("log", []byte(base), e)
		testutil.NoError(t, err)
		delta, err := changelog.Compare(versions(base, string(head)))
		testutil.NoError(t, err)
		testutil.Equal(t, "entries", testutil.JSON(t, delta.Added), testutil.JSON(t, []changelog.Entry{e}))
		testutil.NoError(t, changelog.CheckStyle(versions(base, string(head))))
	})
	for _, base := range []string{"[]\n", item("a") + "...\n"} {
		_, err := changelog.Append("log", []byte(base), changelog.Entry{ConfigKeys: []string{"a"}, Description: []string{"b"}})
		testutil.Contains(t, fmt.Sprint(err), "cannot be appended")
	}
}

func TestMergerPutsWhatHasLandedFirst(t *testing.T) {
	base, mine, main := item("a"), spaced(item("a"), item("mine")), spaced(item("a"), item("main"))
	merge := func(ours, theirs string, landed ...[]byte) string {
		merged, err := changelog.Merger{Landed: landed}.Merge([]byte(base), []byte(ours), []byte(theirs))
		testutil.NoError(t, err)
		return string(merged)
	}
	want := spaced(main, item("mine"))
	testutil.Equal(t, "into the branch", merge(mine, main, []byte(main)), want)
	testutil.Equal(t, "into main", merge(main, mine, []byte(main)), want)
	testutil.Equal(t, "the remote's before the local main's", merge(mine, main, []byte(main), []byte(mine)), want)
	testutil.Equal(t, "with nothing landed", merge(mine, main, []byte(base)), spaced(mine, item("main")))

	relinked := func(n string) []byte { return []byte(strings.Replace(base, "pull/1", "pull/"+n, 1)) }
	merged, _ := changelog.Merger{MarkerSize: 9}.Merge([]byte(base), relinked("2"), relinked("3"))
	testutil.Contains(t, "\n"+string(merged), "\n<<<<<<<<< ours\n", "\n=========\n", "\n>>>>>>>>> theirs\n")
}

func TestMergeCountsLinesAsTheReaderDoes(t *testing.T) {
	base := "# a\u2028# b\u0085" + item("a")
	merged, err := changelog.Merge([]byte(base), []byte(spaced(base, item("b"))), []byte(spaced(base, item("c"))))
	testutil.NoError(t, err)
	testutil.Equal(t, "merged", string(merged), spaced(base, item("b"), item("c")))
}
