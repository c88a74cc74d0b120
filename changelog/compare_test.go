package changelog_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

func TestCompare(t *testing.T) {
	oneLine := "- {config-keys: [a], description: [d], pr-link: x}\n"
	const anchor = "- config-keys: &k [a]\n"
	const asJSON = `[{"config-keys": ["a"], "description": ["about a"], "pr-link": "https://x/pull/a"},
		{"config-keys": ["n"], "description": ["n"], "pr-link": "n"}]`
	tests := []struct {
		name         string
		versions     changelog.Versions
		wantAdded    []int          // the line of each new entry
		wantRelinked map[int]string // the corrected links, by line
		wantWarnings []problem
	}{
		{
			name:      "an appended entry is new",
			versions:  versions(file("a"), file("a", "n")),
			wantAdded: []int{7},
		},
		{
			name:      "a new entry may stand anywhere",
			versions:  versions(file("a", "b"), file("m", "a", "n", "b")),
			wantAdded: []int{1, 13},
		},
		{
			name:      "every entry of the first changelog is new",
			versions:  versions("", file("n")),
			wantAdded: []int{1},
		},
		{
			name:      "an empty list has no entries",
			versions:  versions("[]\n", file("n")),
			wantAdded: []int{1},
		},
		{
			name:     "an unchanged file adds nothing",
			versions: versions(file("a"), file("a")),
		},
		{
			name:      "of equal entries the last is new",
			versions:  versions(file("a", "b"), file("a", "b", "a")),
			wantAdded: []int{13},
		},
		{
			name:      "each copy in the base accounts for one in the head",
			versions:  versions(file("a", "a"), file("a", "a", "a")),
			wantAdded: []int{13},
		},
		{
			name:     "moving an entry adds nothing",
			versions: versions(file("a", "b"), file("b", "a")),
		},
		{
			name:      "the final line break may be missing",
			versions:  versions(strings.TrimSpace(file("a")), strings.TrimSpace(file("a", "n"))),
			wantAdded: []int{7},
		},
		{
			name:      "comments, markers, CRLF and a byte order mark change no entry",
			versions:  versions(file("a"), bom+crlf("---\n# top\n"+file("a", "# why\n"+entry("n"))+"...\n")),
			wantAdded: []int{10},
		},
		{
			name:      "quotes change no entry",
			versions:  versions(file("a"), file(requoted("a"), "n")),
			wantAdded: []int{7},
		},
		{
			name:     "the order of fields changes no entry",
			versions: versions("- {description: [d], pr-link: x}\n", "- {pr-link: x, description: [d]}\n"),
		},
		{
			name:     "a flag may be spelt in another way",
			versions: versions(entry("a")+"  evals_only: yes\n", entry("a")+"  evals-only: true\n"),
		},
		{
			name:     "a false flag and an empty field count as absent",
			versions: versions(entry("a"), entry("a")+"  retired: false\n  scenario-type:\n"),
		},
		{
			name:      "the list may be indented as a whole",
			versions:  versions(file("a"), indented(file("a", "n"))),
			wantAdded: []int{7},
		},
		{
			name:      "the list may be rewritten as JSON",
			versions:  versions(file("a"), asJSON),
			wantAdded: []int{2},
		},
		{
			name:         "a corrected link adds nothing",
			versions:     versions(relinked("a", "XXX"), file("a")),
			wantRelinked: map[int]string{5: "https://x/pull/a"},
		},
		{
			name:         "a link may be corrected into no text",
			versions:     versions("- {a: b, pr-link: x}\n", "- {a: b, pr-link: [x]}\n"),
			wantRelinked: map[int]string{1: ""},
		},
		{
			name:         "or into a mapping",
			versions:     versions("- {a: b, pr-link: x}\n", "- {a: b, pr-link: {x: y}}\n"),
			wantRelinked: map[int]string{1: ""},
		},
		{
			name:         "a link is corrected although the base gained an entry with the new one",
			versions:     forked(file("a"), file("a", relinked("a", "2")), relinked("a", "2")),
			wantRelinked: map[int]string{5: "https://x/pull/2"},
		},
		{
			name:      "history may be broken",
			versions:  versions(file(broken, "caf\xe9\n"), file(broken, "caf\xe9\n", "n")),
			wantAdded: []int{6},
		},
		{
			name:         "a link may be corrected in broken history",
			versions:     versions(broken, replace(broken, "XXX", `"1"`)),
			wantRelinked: map[int]string{1: "1"},
		},
		{
			name:      "a new entry may use an anchor of history",
			versions:  versions(anchor, anchor+"- {config-keys: *k, description: [n], pr-link: n}\n"),
			wantAdded: []int{2},
		},
		{
			name:      "what the base gained is no removal",
			versions:  forked(file("a"), file("a", "b"), file("a", "n")),
			wantAdded: []int{7},
		},
		{
			name:      "what the base lost is not new",
			versions:  forked(file("a", "b"), file("a"), file("a", "b", "n")),
			wantAdded: []int{13},
		},
		{
			name:         "what both sides gained is not new",
			versions:     forked(file("a"), file("a", "m"), file("a", requoted("m"), "n")),
			wantAdded:    []int{13},
			wantWarnings: []problem{{Code: diag.AlreadyInBase, Line: 7, Text: "not planned again"}},
		},
		{
			name:      "what both sides lost is no removal",
			versions:  forked(file("a", "b"), file("a"), file("a", "n")),
			wantAdded: []int{7},
		},
		{
			name:      "an edit of what the base lost is new",
			versions:  forked(file("a"), "", edited("a", "on")),
			wantAdded: []int{1},
		},
		{
			name:      "the changelog may have started after the fork",
			versions:  forked("", file("b"), file("n")),
			wantAdded: []int{1},
		},
		{
			name:         "an old entry under another link is new, with a note",
			versions:     versions(file("a"), file("a", relinked("a", "2"))),
			wantAdded:    []int{7},
			wantWarnings: []problem{{Code: diag.AlreadyInBase, Line: 7, Text: "differs only in its link"}},
		},
		{
			name:         "so is one that the base gained under another link",
			versions:     forked(file("a"), file("a", relinked("m", "1")), file("a", "m")),
			wantAdded:    []int{7},
			wantWarnings: []problem{{Code: diag.AlreadyInBase, Line: 7, Text: "differs only in its link"}},
		},
		{
			name:         "so is one that is written in another way",
			versions:     versions(requoted("a"), file(requoted("a"), relinked("a", "2"))),
			wantAdded:    []int{7},
			wantWarnings: []problem{{Code: diag.AlreadyInBase, Line: 7, Text: "differs only in its link"}},
		},
		{
			name:         "so is one that is written on one line",
			versions:     versions(oneLine, oneLine+replace(oneLine, "x", "y")),
			wantAdded:    []int{2},
			wantWarnings: []problem{{Code: diag.AlreadyInBase, Line: 2, Text: "differs only in its link"}},
		},
		{
			name:         "so is one that the base gained in another layout",
			versions:     forked("", oneLine, "- config-keys: [a]\n  description: [d]\n  pr-link: y\n"),
			wantAdded:    []int{1},
			wantWarnings: []problem{{Code: diag.AlreadyInBase, Line: 1, Text: "differs only in its link"}},
		},
		{
			name:      "the same words for other configs get no note",
			versions:  versions(file("a"), file("a", replace(relinked("a", "2"), "- a", "- b"))),
			wantAdded: []int{7},
		},
		{
			name:         "a removal that is allowed is a warning",
			versions:     allowingRemoval(versions(file("a", "b"), file("b"))),
			wantWarnings: []problem{{Code: diag.RemovedEntry, Line: 1, Text: "was removed"}},
		},
		{
			name:     "reformatting is no edit where edits are allowed",
			versions: allowingRemoval(versions(file("a"), requoted("a"))),
		},
		{
			name:         "an edit that is allowed is new",
			versions:     allowingRemoval(versions(file("a"), edited("a", "on"))),
			wantAdded:    []int{1},
			wantWarnings: []problem{{Code: diag.RemovedEntry, Line: 1, Text: "was edited"}},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			delta, err := changelog.Compare(test.versions)
			testutil.NoError(t, err)
			var added []int
			for _, e := range delta.Added {
				added = append(added, e.Pos.Line)
			}
			if diff := cmp.Diff(test.wantAdded, added); diff != "" {
				t.Errorf("lines of the new entries (-want +got):\n%s", diff)
			}
			links := map[int]string{}
			for _, link := range delta.Relinked {
				links[link.Pos.Line] = link.URL
			}
			if diff := cmp.Diff(test.wantRelinked, links, cmpopts.EquateEmpty()); diff != "" {
				t.Errorf("corrected links (-want +got):\n%s", diff)
			}
			checkProblems(t, delta.Warnings, test.wantWarnings...)
		})
	}
}

func TestCompareTellsAnEditFromARemoval(t *testing.T) {
	tests := []struct {
		name, base, head string
		want             []problem
	}{
		{
			name: "the description was edited",
			base: file("a"),
			head: edited("a", "on"),
			want: []problem{{Code: diag.RemovedEntry, Line: 1, Text: "was edited"}},
		},
		{
			name: "the keys were edited",
			base: file("a"),
			head: replace(entry("a"), "- a", "- b"),
			want: []problem{{Code: diag.RemovedEntry, Line: 1, Text: "was edited"}},
		},
		{
			name: "a flag was added and the link corrected",
			base: file("a"),
			head: relinked("a", "2") + "  no-evals: true\n",
			want: []problem{{Code: diag.RemovedEntry, Line: 1, Text: "was edited"}},
		},
		{
			name: "a flag was turned off",
			base: entry("a") + "  no-evals: true\n",
			head: entry("a") + "  no-evals: false\n",
			want: []problem{{Code: diag.RemovedEntry, Line: 1, Text: "was edited"}},
		},
		{
			name: "a flag that is no boolean was edited",
			base: entry("a") + "  no-evals: some\n",
			head: entry("a") + "  no-evals: more\n",
			want: []problem{{Code: diag.RemovedEntry, Line: 1, Text: "was edited"}},
		},
		{
			name: "flags that are a list and a mapping were edited",
			base: entry("a") + "  no-evals: [x]\n  retired: {x: 1}\n",
			head: entry("a") + "  no-evals: [y]\n  retired: {y: 1}\n",
			want: []problem{{Code: diag.RemovedEntry, Line: 1, Text: "was edited"}},
		},
		{
			name: "only the keys are left",
			base: file("a"),
			head: replace(relinked("a", "2"), "about", "on"),
			want: []problem{{Code: diag.RemovedEntry, Line: 1, Text: "was removed"}},
		},
		{
			name: "only the description is left",
			base: file("a"),
			head: replace(relinked("a", "2"), "- a", "- b"),
			want: []problem{{Code: diag.RemovedEntry, Line: 1, Text: "was removed"}},
		},
		{
			name: "only the link is left",
			base: file("a"),
			head: replace(edited("a", "on"), "- a", "- b"),
			want: []problem{{Code: diag.RemovedEntry, Line: 1, Text: "was removed"}},
		},
		{
			name: "one of two equal entries was removed",
			base: file("a", "a"),
			head: file("a"),
			want: []problem{{Code: diag.RemovedEntry, Line: 5, Text: "at line 7"}},
		},
		{
			name: "a broken entry was removed",
			base: file(broken, "a"),
			head: file("a"),
			want: []problem{{Code: diag.RemovedEntry, Line: 1, Text: "the one at line 1"}},
		},
		{
			name: "one broken entry in brackets was replaced by another",
			base: "[1]\n",
			head: "[2]\n",
			want: []problem{
				{Code: diag.InvalidValue, Line: 1, Text: "must be a mapping"},
				{Code: diag.RemovedEntry, Line: 1, Text: "was removed"},
			},
		},
		{
			name: "everything was removed",
			base: file("a", "b"),
			head: "",
			want: []problem{{Code: diag.RemovedEntry, Line: 1, Text: "2 old entries"}},
		},
		{
			name: "two runs were removed",
			base: file("a", "b", "c", "d", "e"),
			head: file("b", "e"),
			want: []problem{
				{Code: diag.RemovedEntry, Line: 1, Text: "about a"},
				{Code: diag.RemovedEntry, Line: 7, Text: "2 old entries"},
			},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := changelog.Compare(versions(test.base, test.head))
			checkProblems(t, testutil.Diagnostics(t, err), test.want...)
		})
	}
}

func TestEachMistakeGivesOneError(t *testing.T) {
	adding := func(text string) changelog.Versions { return versions(file("a"), file("a", text)) }
	var golden strings.Builder
	for _, c := range []struct {
		name string
		v    changelog.Versions
	}{
		{"removed", versions(file("a", "b", "c"), file("a", "c"))},
		{"a run removed from the end", versions(file("a", "b", "c"), file("a"))},
		{"edited", versions(file("a"), file(edited("a", "on")))},
		{"a flag that slid into the old entry", versions(file("a"), entry("a")+"  evals-only: true\n")},
		{"fused with the old entry", versions(file("a"), entry("a")+"  description: [second]\n")},
		{"two fields fused with it", versions(file("a"), entry("a")+"  description: [second]\n  pr-link: x\n")},
		{"conflict markers", adding("<<<<<<< a\n" + entry("m") + "=======\n" + entry("n") + ">>>>>>> b\n")},
		{"indented too far", adding("  " + entry("n"))},
		{"a misspelt flag", adding(entry("n") + "  eval-only: true\n")},
		{"both spellings", adding(entry("n") + "  evals-only: true\n  evals_only: false\n")},
		{"no link", adding("- {config-keys: [n], description: [n]}")},
		{"no keys", adding("- {config-keys: [], description: [n], pr-link: n}")},
		{"a description that is no list", adding("- {config-keys: [n], description: n, pr-link: n}")},
		{"an unquoted colon", adding(replace(entry("n"), `"about n"`, "Fix: it"))},
		{"an unquoted hash", adding(replace(entry("n"), `"about n"`, "#12 again"))},
		{"an unquoted star", adding(entry("*-b200"))},
		{"an empty item", adding("-\n")},
		{"append-only with evals", adding(entry("n") + "  append-only: true\n  all-evals: true\n")},
		{"no-evals with an eval filter", adding(entry("n") + "  no-evals: true\n  eval-min-prefill-ep: 2\n")},
		{"an unknown scenario", adding(entry("n") + "  scenario-type: [agentic]\n")},
		{"a scenario that may be skipped", adding(entry("n") + "  scenario-type: [video]\n")},
		{"retired with a scenario", adding(entry("n") + "  retired: true\n  scenario-type: [agentic-coding]\n")},
		{"not a list", versions("", "config-keys: [n]\n")},
		{"an unreadable base", versions("\xff\xfe-\x00", file("a"))},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := changelog.Compare(c.v)
			errs := testutil.Diagnostics(t, err)
			if len(errs) != 1 {
				t.Fatalf("got %d errors, want 1:\n%v", len(errs), err)
			}
			fmt.Fprintf(&golden, "# %s [%s]\n%v\n", c.name, errs[0].Code, err)
		})
	}
	testutil.Golden(t, "changelog/errors", golden.String())
}

func TestHistoryIsNotParsed(t *testing.T) {
	allocations := func(oldEntry string) float64 {
		base := strings.Repeat(oldEntry, 200)
		v := versions(base, base+entry("n"))
		return testing.AllocsPerRun(3, func() { changelog.Compare(v) })
	}
	short := allocations("- {}\n")
	long := allocations("- [" + strings.Repeat("a, ", 100) + "]\n")
	if long > short*1.5 {
		t.Errorf("%v allocations with long old entries and %v with short ones, want about the same", long, short)
	}
}

func FuzzChangelogs(f *testing.F) {
	f.Add(file("a", "b"), file("a", "# why\n"+entry("n"), requoted("b")))
	f.Add(file(broken, "a"), crlf("---\n"+file(broken, relinked("a", "1"))))
	f.Add("[{config-keys: &k [a]}]", "- &e {description: [d]}\n- <<: *e\n  pr_link: |\n    x\n")
	f.Add("", "- {config-keys: [a,], description: [d], pr-link: } # why\n"+described("b", "|+ # how\n      x\n\n"))
	f.Fuzz(func(t *testing.T, base, head string) {
		v := versions(base, head)
		delta, err := changelog.Compare(v)
		for _, d := range diag.From(err) {
			if d.Code == diag.Bug {
				t.Fatal(d)
			}
		}
		if err == nil {
			for _, e := range delta.Added {
				testutil.NoError(t, e.Validate())
			}
		}
		if same, _ := changelog.Compare(versions(head, head)); len(same.Added) > 0 {
			t.Errorf("compared with itself, a changelog adds %v", same.Added)
		}

		// The edits may refuse any of this, but must not panic.
		changelog.Fix(v, func(string) string { return "filled" })
		changelog.Amend(v, changelog.Entry{ConfigKeys: []string{"k"}, Description: []string{"d"}, NoEvals: true})

		const added = "- only on their side"
		merged, _ := changelog.Merge([]byte(base), []byte(head), []byte(base+"\n"+added+"\n"))
		if !strings.Contains(base+head, "only on") {
			testutil.Contains(t, string(merged), added)
		}
	})
}
