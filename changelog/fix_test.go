package changelog_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

func TestFixAndTheStrictStyle(t *testing.T) {
	old := "# header\n" + entry("a") + entry("b") // History need not be strict.
	tests := []struct {
		name, base, head string
		want             string // empty if the head is strict already
		wantLine         int    // of the style error
	}{
		{
			name: "an unchanged file is strict",
			base: old,
			head: old,
		},
		{
			name: "appended entries are strict",
			base: old,
			head: file(old, "m", "p"),
		},
		{
			name: "the first entries are strict",
			base: "",
			head: file("m", "p"),
		},
		{
			name: "an empty line of the base parts it from the new entry",
			base: old + "\n",
			head: file(old, "m"),
		},
		{
			name: "the base may lack its final newline",
			base: strings.TrimSpace(old),
			head: file(old, "m"),
		},
		{
			name: "a corrected link alone is strict",
			base: old,
			head: replace(old, "pull/a", "pull/2 # was wrong"),
		},
		{
			name: "comments above, inside and below a new entry are strict",
			base: old,
			head: file(old, "# why\n"+commented("m", "# how")+"  # inside\n# after\n", "p"),
		},
		{
			name: "a repeated separator above each entry is strict",
			base: "# --\n" + entry("a"),
			head: file("# --\n"+entry("a"), "# --\n"+entry("m")),
		},
		{
			name: "a repeated separator below each entry is strict",
			base: entry("a") + "# --\n",
			head: file(entry("a")+"# --\n", entry("m")+"# --\n"),
		},
		{
			name: "new entries may have the CRLF of their base",
			base: bom + crlf(old),
			head: bom + crlf(file(old, "m")),
		},
		{
			name: "a block may keep the one line break that follows it",
			base: old,
			head: file(old, described("m", "|+\n      x\n")),
		},
		{
			name:     "a missing empty line is added",
			base:     old,
			head:     old + entry("m"),
			want:     file(old, "m"),
			wantLine: 12,
		},
		{
			name:     "a second empty line is removed",
			base:     old,
			head:     file(old, "m", "", "p"),
			want:     file(old, "m", "p"),
			wantLine: 19,
		},
		{
			name:     "a missing final newline is added",
			base:     old,
			head:     strings.TrimSpace(file(old, "m")),
			want:     file(old, "m"),
			wantLine: 17,
		},
		{
			name:     "a second final newline is removed",
			base:     old,
			head:     file(old, "m", ""),
			want:     file(old, "m"),
			wantLine: 18,
		},
		{
			name:     "an entry moves to the end with its comments",
			base:     old,
			head:     "# header\n# why\n" + entry("m") + "# after\n" + entry("a") + entry("b"),
			want:     file(old, "# why\n"+entry("m")+"# after\n"),
			wantLine: 2,
		},
		{
			name:     "a comment between two new entries stays above the second",
			base:     old,
			head:     old + entry("m") + "# why\n" + entry("p"),
			want:     file(old, "m", "# why\n"+entry("p")),
			wantLine: 12,
		},
		{
			name:     "a comment between empty lines joins the entry below",
			base:     old,
			head:     file(old, "m", "# why\n", "p"),
			want:     file(old, "m", "# why\n"+entry("p")),
			wantLine: 20,
		},
		{
			name:     "the base's last comment stays with the base",
			base:     old + "# end\n",
			head:     file(old, "m") + "# end\n",
			want:     file(old+"# end\n", "m"),
			wantLine: 12,
		},
		{
			name:     "a new entry's separator is told from that of the old one below",
			base:     "# --\n" + entry("a"),
			head:     file("# --\n"+entry("m"), "# --\n"+entry("a")),
			want:     file("# --\n"+entry("a"), "# --\n"+entry("m")),
			wantLine: 3,
		},
		{
			name:     "history gets its spacing back",
			base:     old,
			head:     file("# header", "a", "b", "m"),
			want:     file(old, "m"),
			wantLine: 7,
		},
		{
			name:     "history gets its order back",
			base:     old,
			head:     file("# header", "b", "a", "m"),
			want:     file(old, "m"),
			wantLine: 3,
		},
		{
			name:     "history gets its quotes back",
			base:     old,
			head:     file("# header", requoted("a")+entry("b"), "m"),
			want:     file(old, "m"),
			wantLine: 5,
		},
		{
			name:     "history gets its comments back",
			base:     commented("a", "# how"),
			head:     file("a", "m"),
			want:     file(commented("a", "# how"), "m"),
			wantLine: 1,
		},
		{
			name:     "a comment of history is not new where it was reformatted",
			base:     commented("a", "# how"),
			head:     file(commented("a", "  # how"), "m"),
			want:     file(commented("a", "# how"), "m"),
			wantLine: 1,
		},
		{
			name:     "new entries lose an indentation that the base lacks",
			base:     old,
			head:     indented(file(old, "# why\n"+entry("m"))),
			want:     file(old, "# why\n"+entry("m")),
			wantLine: 1,
		},
		{
			name:     "new entries get the indentation of the base",
			base:     indented(old),
			head:     file(old, "m"),
			want:     indented(file(old, "m")),
			wantLine: 1,
		},
		{
			name:     "CRLF gives way to the LF of the base",
			base:     old,
			head:     bom + crlf(file(old, "m")),
			want:     file(old, "m"),
			wantLine: 1,
		},
		{
			name:     "a new entry alone loses its CRLF",
			base:     old,
			head:     old + crlf("\n"+entry("m")),
			want:     file(old, "m"),
			wantLine: 12,
		},
		{
			name:     "LF gives way to the CRLF of the base",
			base:     crlf(old),
			head:     file(old, "m"),
			want:     crlf(file(old, "m")),
			wantLine: 1,
		},
		{
			name:     "a new document marker goes, but its comment stays",
			base:     "",
			head:     "--- # why\n" + entry("m"),
			want:     "# why\n" + entry("m"),
			wantLine: 1,
		},
		{
			name:     "a tab between words becomes a space",
			base:     old,
			head:     file(old, commented("m", "\t#\thow")),
			want:     file(old, commented("m", " # how")),
			wantLine: 13,
		},
		{
			name:     "so does one that wrapped text drops",
			base:     old,
			head:     file(old, described("m", "'a\t\n      b'\n")),
			want:     file(old, described("m", "'a \n      b'\n")),
			wantLine: 16,
		},
		{
			name:     "a tab in text becomes an escape, and the comment stays whole",
			base:     old,
			head:     file(old, described("m", "'a\t #b'  # see #12\n")),
			want:     file(old, described("m", `"a\t #b"  # see #12`+"\n")),
			wantLine: 16,
		},
		{
			name:     "a tab in a block becomes an escape, and only its comment is kept as one",
			base:     old,
			head:     file(old, described("m", "| # how\n      a\tb\n      # text\n")),
			want:     file(old, described("m", `"a\tb\n# text\n" # how`+"\n")),
			wantLine: 16,
		},
		{
			name:     "a block that keeps blank lines is quoted",
			base:     old,
			head:     file(old, described("m", "|+\n      x\n\n\n")),
			want:     file(old, described("m", `"x\n\n\n"`+"\n")),
			wantLine: 16,
		},
		{
			name:     "a block that would gain a line break is quoted, and no other",
			base:     old,
			head:     file(old, described("m", "|\n      x\n"), described("p", "|\n      y")),
			want:     file(old, described("m", "|\n      x\n"), described("p", `"y"`+"\n")),
			wantLine: 22,
		},
		{
			name:     "a line separator in text becomes an escape",
			base:     old,
			head:     file(old, described("m", "'a\u2028      b'\n")),
			want:     file(old, described("m", `"a\u2028b"`+"\n")),
			wantLine: 16,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			v := versions(test.base, test.head)
			fixed, warnings, err := changelog.Fix(v, nil)
			testutil.NoError(t, err)
			checkProblems(t, warnings)
			if test.want == "" {
				checkText(t, fixed, test.head)
			} else {
				checkText(t, fixed, test.want)
				styleErrs := diag.From(changelog.CheckStyle(v))
				checkProblems(t, styleErrs, problem{Code: diag.ChangelogStyle, Line: test.wantLine})
			}
			testutil.NoError(t, changelog.CheckStyle(versions(test.base, string(fixed))))
		})
	}
}

func TestCheckStyle(t *testing.T) {
	tests := []struct {
		name     string
		versions changelog.Versions
		want     []problem
	}{
		{
			name:     "LF is strict after a base with CRLF too",
			versions: versions(crlf(file("a")), crlf(file("a"))+file("", "m")),
		},
		{
			name:     "the head follows the fork, not a base that has moved",
			versions: forked(file("a"), file("a", "b"), file("a", "m")),
		},
		{
			name:     "converted line ends are named",
			versions: versions(file("a"), crlf(file("a"))),
			want:     []problem{{Code: diag.ChangelogStyle, Line: 1, Text: "have become CRLF"}},
		},
		{
			name:     "a link's line keeps its line end",
			versions: versions(file("a"), replace(file("a"), "pull/a", "pull/2\r")),
			want:     []problem{{Code: diag.ChangelogStyle, Line: 5, Text: "text has changed"}},
		},
		{
			name:     "a link's line keeps its key",
			versions: versions(file("a"), replace(relinked("a", "2"), "pr-link", "pr_link")),
			want:     []problem{{Code: diag.ChangelogStyle, Line: 5, Text: "text has changed"}},
		},
		{
			name:     "the empty lines that end the base are history too",
			versions: versions(file("a")+"\n\n", file("a", "m")),
			want:     []problem{{Code: diag.ChangelogStyle, Line: 7, Text: "text has changed"}},
		},
		{
			name:     "a link is not corrected beside a new entry",
			versions: versions(file("a"), file(relinked("a", "2"), "m")),
			want:     []problem{{Code: diag.ChangelogStyle, Line: 5, Text: "correct a link and add entries"}},
		},
		{
			name:     "nor is one lengthened at the very end of the base",
			versions: versions(strings.TrimSpace(relinked("a", "1")), file(relinked("a", "12"), "m")),
			want:     []problem{{Code: diag.ChangelogStyle, Line: 5, Text: "correct a link and add entries"}},
		},
		{
			name:     "a carriage return hides no field on a link's line",
			versions: versions(file("a"), relinked("a", "2\r  no-evals: true")),
			want:     []problem{{Code: diag.ChangelogStyle, Line: 1, Text: "was edited"}},
		},
		{
			name:     "a list in brackets is not strict",
			versions: versions("[]\n", "[{config-keys: [m], description: [m], pr-link: m}]\n"),
			want:     []problem{{Code: diag.ChangelogStyle, Line: 1, Text: "in brackets"}},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			checkProblems(t, diag.From(changelog.CheckStyle(test.versions)), test.want...)
		})
	}
}

func TestFixRefusesWhenSomethingWouldBeLost(t *testing.T) {
	tests := []struct {
		name, head string
		want       problem
	}{
		{
			name: "an old entry was removed",
			head: file("a", "m"),
			want: problem{Code: diag.RemovedEntry, Line: 7, Text: "was removed"},
		},
		{
			name: "an old entry was edited",
			head: file(edited("a", "on"), "b"),
			want: problem{Code: diag.RemovedEntry, Line: 1, Text: "was edited"},
		},
		{
			name: "a new entry is not valid",
			head: file("a", "b", "- {config-keys: [m], pr-link: x}\n"),
			want: problem{Code: diag.MissingField, Line: 13, Text: "lacks description"},
		},
		{
			name: "a new comment stands above an old entry",
			head: file("a", "# why", "b", "m"),
			want: problem{Code: diag.ChangelogStyle, Line: 7, Text: "new comment"},
		},
		{
			name: "it does so below a new entry",
			head: file("a", "m", "# why", "b"),
			want: problem{Code: diag.ChangelogStyle, Line: 13, Text: "new comment"},
		},
		{
			name: "a new comment stands below an old entry",
			head: file("a", entry("b")+"# why\n", "m"),
			want: problem{Code: diag.ChangelogStyle, Line: 12, Text: "new comment"},
		},
		{
			name: "a new comment stands inside an old entry",
			head: file("a", commented("b", "# why"), "m"),
			want: problem{Code: diag.ChangelogStyle, Line: 7, Text: "new comment"},
		},
		{
			name: "a new comment is all that is new",
			head: file("a", "b", "# why\n"),
			want: problem{Code: diag.ChangelogStyle, Line: 13, Text: "new comment"},
		},
		{
			name: "a corrected link has moved to another line",
			head: file("a", replace(relinked("b", "2"), "link: ", "link:\n    ")),
			want: problem{Code: diag.ChangelogStyle, Line: 7, Text: "line of its own"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			v := allowingRemoval(versions(file("a", "b"), test.head))
			fixed, _, err := changelog.Fix(v, nil)
			checkRefusal(t, fixed, err, test.want)
			test.want.Code = diag.ChangelogStyle
			checkProblems(t, diag.From(changelog.CheckStyle(v)), test.want)
		})
	}
}

func TestFixWarns(t *testing.T) {
	tests := []struct {
		name        string
		versions    changelog.Versions
		want        string
		wantWarning problem
	}{
		{
			name:        "a corrected link is kept beside a new entry, with its comment",
			versions:    versions(crlf(file("a")), file("m", relinked("a", "2 # was wrong"))),
			want:        crlf(file(relinked("a", "2 # was wrong"), "m")),
			wantWarning: problem{Code: diag.ChangelogStyle, Line: 5, Text: "corrected link is kept"},
		},
		{
			name:        "a new entry repeats an old one",
			versions:    versions(file("a"), entry("a")+relinked("a", "2")),
			want:        file("a", relinked("a", "2")),
			wantWarning: problem{Code: diag.AlreadyInBase, Line: 7, Text: `from "about a" at line 1`},
		},
		{
			name:        "a new entry repeats one that the base has gained",
			versions:    forked(file("a"), file("a", "b"), file("a", relinked("b", "2"))),
			want:        file("a", relinked("b", "2")),
			wantWarning: problem{Code: diag.AlreadyInBase, Line: 7, Text: `from "about b" at line 7`},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			fixed, warnings, err := changelog.Fix(test.versions, nil)
			testutil.NoError(t, err)
			checkText(t, fixed, test.want)
			checkProblems(t, warnings, test.wantWarning)
			if !warnings.Has(diag.Warning) {
				t.Errorf("got only a note, want a warning: %v", warnings)
			}
		})
	}
}

func TestFixRefusesWhatItCannotRewrite(t *testing.T) {
	const inBraces = "{config-keys: [m], description: [a], pr-link: old}"
	tests := []struct {
		name, base, head string
		want             problem
	}{
		{
			name: "the head is a list in brackets",
			head: "[" + inBraces + "]\n",
			want: problem{Code: diag.ChangelogStyle, Line: 1, Text: "in brackets"},
		},
		{
			name: "the base is a list in brackets",
			base: "[" + inBraces + "]\n",
			head: file("- "+inBraces, "n"),
			want: problem{Code: diag.ChangelogStyle, Line: 1, Text: "in brackets"},
		},
		{
			name: "a new link is a list",
			head: "- " + replace(inBraces, "old", "[old]"),
			want: problem{Code: diag.InvalidValue, Line: 1, Text: "not a list"},
		},
		{
			name: "a new link is a mapping",
			head: "- " + replace(inBraces, "old", "{old: 1}"),
			want: problem{Code: diag.InvalidValue, Line: 1, Text: "not a mapping"},
		},
		{
			name: "a new entry has no link",
			head: "- " + replace(inBraces, ", pr-link: old", ""),
			want: problem{Code: diag.MissingField, Line: 1, Text: "lacks pr-link"},
		},
		{
			name: "the empty link of a later entry is no second error",
			head: file("- "+replace(inBraces, ", pr-link: old", ""), "- "+replace(inBraces, "old", "")),
			want: problem{Code: diag.MissingField, Line: 1, Text: "lacks pr-link"},
		},
		{
			name: "a new entry is not YAML",
			head: "- [a\n",
			want: problem{Code: diag.Syntax, Line: 1, Text: "never closed"},
		},
		{
			name: "the link that was corrected had no line of its own",
			base: replace(entry("a"), "link: ", "link:\n    "),
			head: relinked("a", "2"),
			want: problem{Code: diag.ChangelogStyle, Line: 1, Text: "line of its own"},
		},
		{
			name: "a new entry needs an anchor that the base lacks",
			base: file("a"),
			head: file(commented("a", "&k"), "- "+replace(inBraces, "[m]", "*k")),
			want: problem{Code: diag.ChangelogStyle, Line: 1, Text: "would read differently"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			fixed, _, err := changelog.Fix(versions(test.base, test.head), func(string) string { return "new" })
			checkRefusal(t, fixed, err, test.want)
		})
	}
}

func TestFixRelinksOnlyNewEntries(t *testing.T) {
	const start = "- config-keys: [m]\n  description: [&text old]\n  "
	tests := []struct{ name, link, want string }{
		{
			name: "a plain link stays plain",
			link: "pr-link: old # why\n",
			want: "pr-link: https://x/8 # why\n",
		},
		{
			name: "double quotes stay",
			link: `pr_link: "old"` + "\n",
			want: `pr_link: "https://x/8"` + "\n",
		},
		{
			name: "single quotes stay",
			link: "pr-link: ''\n",
			want: "pr-link: 'https://x/8'\n",
		},
		{
			name: "an empty link is filled in",
			link: "pr-link: # old\n",
			want: "pr-link: https://x/8 # old\n",
		},
		{
			name: "a comment that repeats the link stays",
			link: "pr-link: # old\n    old\n",
			want: "pr-link: # old\n    https://x/8\n",
		},
		{
			name: "a block gives way, but not its comment",
			link: "pr-link: >- # why\n    old\n",
			want: "pr-link: https://x/8 # why\n",
		},
		{
			name: "an alias gives way",
			link: "pr-link: *text\n",
			want: "pr-link: https://x/8\n",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			v := versions(file("a"), file("a", start+test.link))
			fixed, _, err := changelog.Fix(v, func(string) string { return "https://x/8" })
			testutil.NoError(t, err)
			checkText(t, fixed, file("a", start+test.want))
		})
	}
}

func TestFixResolvesAConflict(t *testing.T) {
	tests := []struct {
		name, ancestor, branch, base string
		want                         string // empty if the conflict stays
	}{
		{
			name:     "both sides appended",
			ancestor: file("a"),
			branch:   file("a", "m"),
			base:     file("a", "b"),
			want:     file("a", "b", "m"),
		},
		{
			name:     "both appended the same but for the link",
			ancestor: file("a"),
			branch:   file("a", relinked("b", "2")),
			base:     file("a", "b"),
			want:     file("a", "b", relinked("b", "2")),
		},
		{
			name:     "each side commented on its entry",
			ancestor: file("a"),
			branch:   file("a", "m") + "# mine\n",
			base:     file("a", "b") + "# main\n",
			want:     file("a", entry("b")+"# main\n", entry("m")+"# mine\n"),
		},
		{
			name:     "the base reverted an entry",
			ancestor: file("a", "b"),
			branch:   file("a", "b", "m"),
			base:     file("a"),
			want:     file("a", "m"),
		},
		{
			name:     "the base corrected a link",
			ancestor: file("a"),
			branch:   file("a", "m"),
			base:     relinked("a", "2"),
			want:     file(relinked("a", "2"), "m"),
		},
		{
			name:     "both sides corrected a link",
			ancestor: file("a"),
			branch:   relinked("a", "3"),
			base:     relinked("a", "2"),
		},
	}
	unresolved := problem{Code: diag.Syntax, Line: 1, Text: "unresolved merge conflict"}
	for _, test := range tests {
		heads := map[string]string{
			"merge":  conflict(test.branch, test.base),
			"rebase": conflict(test.base, test.branch),
			"diff3":  conflict(test.branch+"||||||| base\n"+entry("z"), test.base),
			"CRLF":   crlf(conflict(test.branch, test.base)),
		}
		for how, head := range heads {
			t.Run(test.name+"/"+how, func(t *testing.T) {
				v := versions(test.base, head)
				fixed, _, err := changelog.Fix(v, nil)
				checkRefusal(t, fixed, err, unresolved)

				v.Conflict = conflictOf(test.ancestor, test.branch, test.base)
				fixed, _, err = changelog.Fix(v, nil)
				if test.want == "" {
					checkRefusal(t, fixed, err, unresolved)
				} else {
					testutil.NoError(t, err)
					checkText(t, fixed, test.want)
				}
				if changelog.CheckStyle(v) == nil {
					t.Error("conflict markers pass for the strict style")
				}
			})
		}
	}
}

func TestFixResolvesOnlyWholeConflicts(t *testing.T) {
	inPart := file("a", conflict(entry("b"), entry("m")))
	tests := []struct {
		name, head string
		want       string // empty if the markers stay
	}{
		{name: "lines outside the markers belong to both sides", head: inPart, want: file("a", "b", "m")},
		{name: "a file with no markers is not merged", head: file("a", "m", "b"), want: file("a", "b", "m")},
		{name: "a marker may not be missing", head: replace(inPart, ">>>>>>> theirs\n", "")},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			v := versions(file("a", "b"), test.head)
			v.Conflict = conflictOf(file("a"), file("a", "b"), file("a", "m"))
			fixed, _, _ := changelog.Fix(v, nil)
			checkText(t, fixed, test.want)
		})
	}
}

func conflictOf(ancestor, ours, theirs string) *changelog.Conflict {
	return &changelog.Conflict{Ancestor: []byte(ancestor), Ours: []byte(ours), Theirs: []byte(theirs)}
}

func TestFixMergesWhatGitMergedAndNotItsMarkers(t *testing.T) {
	// Git may put a line of one side outside the markers, as it does with this flag.
	const flag = "  evals-only: true\n"
	base := file("a", "b") + flag
	misleading := file("a", conflict(entry("m"), entry("b"))) + flag
	faithful := file("a", conflict(entry("m"), entry("b")+flag))
	resolved := file(base, "m")
	withEdit := func(text string) string { return replace(text, "about m", "more about m") }

	tests := []struct {
		name, marked, head string
		want               string // empty if the markers stay
	}{
		{name: "markers that mislead", marked: misleading, head: misleading, want: resolved},
		{name: "the same with other line ends", marked: misleading, head: crlf(misleading), want: resolved},
		{name: "an edit among them cannot be carried over", marked: misleading, head: withEdit(misleading)},
		{name: "nor can they be told from an edit without git's text", head: misleading},
		{name: "faithful markers need no such text", head: faithful, want: resolved},
		{name: "nor does an old one matter", marked: misleading, head: faithful, want: resolved},
		{name: "an edit among them is kept", marked: faithful, head: withEdit(faithful), want: withEdit(resolved)},
		{name: "git's later markers may mislead", marked: replace(faithful, "< ours", "< HEAD"), head: misleading},
		{name: "an edit is never dropped", head: withEdit(faithful)},
		{
			name:   "an edit that makes the sides conflict",
			marked: faithful,
			head:   conflict(file(relinked("a", "1"), "m"), file(relinked("a", "2"), "b")+flag),
		},
		{name: "an edit that breaks them", marked: faithful, head: replace(faithful, "- config-keys:\n    - m", "[")},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			v := versions(base, test.head)
			v.Conflict = conflictOf(file("a"), file("a", "m"), base)
			v.Conflict.Marked = []byte(test.marked)
			fixed, _, err := changelog.Fix(v, nil)
			checkText(t, fixed, test.want)
			if test.want == "" {
				testutil.Same(t, "code", testutil.Diagnostics(t, err)[0].Code, diag.Syntax)
			}
		})
	}
}

func TestFixKeepsAnEmptyLineThatWasAddedToAConflict(t *testing.T) {
	asMerged := described("m", "|\n      x\n      y\n")
	asEdited := described("m", "|\n      x\n\n      y\n")
	v := versions(file("a", "b"), file("a", conflict(asEdited, entry("b"))))
	v.Conflict = conflictOf(file("a"), file("a", asMerged), file("a", "b"))
	v.Conflict.Marked = []byte(file("a", conflict(asMerged, entry("b"))))
	fixed, _, err := changelog.Fix(v, nil)
	testutil.NoError(t, err)
	checkText(t, fixed, file("a", "b", asEdited))
}

func TestFixKeepsTheCommentsOfAnEntryWhoseLinkIsCorrected(t *testing.T) {
	const comment = "# why"
	tests := []struct {
		name, base, head string
		want             string // empty if Fix refuses
	}{
		{
			name: "a comment on another line stays",
			base: commented("a", comment),
			head: replace(commented("a", " "+comment), "pull/a", "pull/2"),
			want: replace(commented("a", comment), "pull/a", "pull/2"),
		},
		{
			name: "a comment that has left the link's line would be lost",
			base: relinked("a", "1 "+comment),
			head: commented("a", comment),
		},
		{
			name: "so would a second copy of a comment",
			base: commented("a", comment),
			head: replace(commented("a", comment), "description:", "description: "+comment),
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			fixed, _, _ := changelog.Fix(versions(test.base, test.head), nil)
			checkText(t, fixed, test.want)
		})
	}
}

// BenchmarkFix shows how the time grows with ten times the old and new entries.
func BenchmarkFix(b *testing.B) {
	for _, size := range []int{200, 2000} {
		var base, added strings.Builder
		for i := range size {
			fmt.Fprintf(&base, "# old\n%s\n", entry(fmt.Sprint("old", i)))
			if i%20 == 0 {
				fmt.Fprintf(&added, "# new\n%s", entry(fmt.Sprint("new", i)))
			}
		}
		v := versions(base.String(), added.String()+base.String())
		b.Run(fmt.Sprintf("%d entries", size), func(b *testing.B) {
			for b.Loop() {
				_, _, err := changelog.Fix(v, func(string) string { return "https://x/pull/5" })
				testutil.NoError(b, err)
			}
		})
	}
}
