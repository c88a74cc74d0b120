package changelog_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

func conflict(ours, theirs string) string {
	return "<<<<<<< ours\n" + ours + "=======\n" + theirs + ">>>>>>> theirs\n"
}

func TestMerge(t *testing.T) {
	const odd = "-   config-keys: [ a ]  \n    # keep\tthis\n"
	const separators = "# a\u2028# b\u0085"
	tests := []struct{ name, base, ours, theirs, want string }{
		{
			name:   "both sides append",
			base:   file("a"),
			ours:   file("a", "m"),
			theirs: file("a", "n"),
			want:   file("a", "m", "n"),
		},
		{
			name:   "both sides respace a comment",
			base:   file("# c", "a"),
			ours:   file("# c ", "a"),
			theirs: file("# c  ", "a"),
			want:   file("# c ", "a"),
		},
		{
			name:   "both sides prepend",
			base:   file("a"),
			ours:   file("m", "a"),
			theirs: file("n", "a"),
			want:   file("m", "n", "a"),
		},
		{
			name:   "each side inserts elsewhere",
			base:   file("a", "b"),
			ours:   file("a", "b", "m"),
			theirs: file("a", "n", "b"),
			want:   file("a", "n", "b", "m"),
		},
		{
			name:   "both sides start the file",
			base:   "",
			ours:   file("m"),
			theirs: file("n"),
			want:   file("m", "n"),
		},
		{
			name:   "both sides replace an empty list",
			base:   "[]\n",
			ours:   file("m"),
			theirs: file("n"),
			want:   file("m", "n"),
		},
		{
			name:   "only they change anything",
			base:   file("a", "b"),
			ours:   file("a", "b"),
			theirs: file("b", "a"),
			want:   file("b", "a"),
		},
		{
			name:   "only we change anything",
			base:   "[1]\n",
			ours:   "[2]\n",
			theirs: "[1]\n",
			want:   "[2]\n",
		},
		{
			name:   "both sides make the same change",
			base:   "[1]\n",
			ours:   "[2]\n",
			theirs: "[2]\n",
			want:   "[2]\n",
		},
		{
			name:   "an entry that both add is kept once",
			base:   file("a"),
			ours:   file("a", "m"),
			theirs: file("a", requoted("m"), "n"),
			want:   file("a", "m", "n"),
		},
		{
			name:   "entries that differ in their link are both kept",
			base:   file("a"),
			ours:   file("a", "m"),
			theirs: file("a", relinked("m", "2")),
			want:   file("a", "m", relinked("m", "2")),
		},
		{
			name:   "odd and broken history keeps its bytes",
			base:   file(odd, broken),
			ours:   file(odd, broken, "m"),
			theirs: file(odd, broken, "n"),
			want:   file(odd, broken, "m", "n"),
		},
		{
			name:   "so does a first line that holds only a no-break space",
			base:   file("\u00a0", "a"),
			ours:   file("\u00a0", "a", "m"),
			theirs: file("\u00a0", "a", "n"),
			want:   file("\u00a0", "a", "m", "n"),
		},
		{
			name:   "the final line break may be missing",
			base:   strings.TrimSpace(file("a")),
			ours:   strings.TrimSpace(file("a", "m")),
			theirs: strings.TrimSpace(file("a", "n")),
			want:   strings.TrimSpace(file("a", "m", "n")),
		},
		{
			name:   "lines are counted as the reader counts them",
			base:   separators + file("a"),
			ours:   separators + file("a", "m"),
			theirs: separators + file("a", "n"),
			want:   separators + file("a", "m", "n"),
		},
		{
			name:   "the end marker stays last",
			base:   file("a") + "...\n",
			ours:   file("a", "m") + "...\n",
			theirs: file("a", "n") + "...\n",
			want:   file("a", "m", "n") + "...\n",
		},
		{
			name:   "our CRLF and byte order mark win",
			base:   file("a", "b"),
			ours:   bom + crlf(file("a", "b", "m")),
			theirs: file("# why\n"+relinked("a", "1"), "b", "n"),
			want:   bom + crlf(file("# why\n"+relinked("a", "1"), "b", "m", "n")),
		},
		{
			name:   "our LF wins",
			base:   file("a"),
			ours:   file("a", "m"),
			theirs: bom + crlf(file("a", "n")),
			want:   file("a", "m", "n"),
		},
		{
			name:   "each side corrects a link",
			base:   file("a", "b"),
			ours:   file(relinked("a", "1"), "b", "m"),
			theirs: file("a", relinked("b", "2")),
			want:   file(relinked("a", "1"), relinked("b", "2"), "m"),
		},
		{
			name:   "they correct the link of an entry that we reformat",
			base:   file("a"),
			ours:   requoted("a"),
			theirs: relinked("a", "1"),
			want:   replace(requoted("a"), "pull/a", "pull/1"),
		},
		{
			name:   "we correct the link of an entry that they reformat",
			base:   file("a"),
			ours:   relinked("a", "1"),
			theirs: crlf(requoted("a")),
			want:   replace(requoted("a"), "pull/a", "pull/1"),
		},
		{
			name:   "they revert an entry",
			base:   file("a", "b"),
			ours:   file("a", "b", "m"),
			theirs: file("a"),
			want:   file("a", "m"),
		},
		{
			name:   "we revert an entry",
			base:   file("a", "b"),
			ours:   file("a"),
			theirs: file("a", "b", "n"),
			want:   file("a", "n"),
		},
		{
			name:   "they edit an entry",
			base:   file("a", "b"),
			ours:   file("a", "b", "m"),
			theirs: file(edited("a", "on"), "b"),
			want:   file(edited("a", "on"), "b", "m"),
		},
		{
			name:   "we reorder",
			base:   file("c", "a", "b"),
			ours:   file("c", "b", "a"),
			theirs: file("c", "n", "a", "b"),
			want:   file("c", "n", "b", "a"),
		},
		{
			name:   "of two changes to spacing, ours wins",
			base:   file("a", "b"),
			ours:   entry("a") + entry("b"),
			theirs: file("a", "", "b"),
			want:   entry("a") + entry("b"),
		},
		{
			name:   "a comment above a new entry stays there",
			base:   file("a"),
			ours:   file("a", "# mine\n"+entry("m")),
			theirs: file("a", "# yours\n"+entry("n")),
			want:   file("a", "# mine\n"+entry("m"), "# yours\n"+entry("n")),
		},
		{
			name:   "a comment below a new entry stays there",
			base:   file("a"),
			ours:   file("a", "m") + "# mine\n",
			theirs: file("a", "n") + "# yours\n",
			want:   file("a", entry("m")+"# mine\n", entry("n")+"# yours\n"),
		},
		{
			name:   "it is kept apart from an entry that has no empty line",
			base:   file("a"),
			ours:   file("a", "m") + "# mine\n",
			theirs: entry("a") + entry("n"),
			want:   file("a", entry("m")+"# mine\n", "n"),
		},
		{
			name:   "an entry that follows no comment gains no empty line",
			base:   file("a"),
			ours:   entry("a") + entry("m"),
			theirs: entry("a") + entry("n"),
			want:   entry("a") + entry("m") + entry("n"),
		},
		{
			name:   "a comment below an old entry stays there",
			base:   file("a"),
			ours:   file("a", "m"),
			theirs: entry("a") + "# yours\n",
			want:   file(entry("a")+"# yours\n", "m"),
		},
		{
			name:   "it too is kept apart from an entry that has no empty line",
			base:   file("a"),
			ours:   entry("a") + entry("m"),
			theirs: entry("a") + "# yours\n",
			want:   file(entry("a")+"# yours\n", "m"),
		},
		{
			name:   "a comment above an old entry stays there",
			base:   file("a", "b"),
			ours:   file("a", "m", "b"),
			theirs: file("a", "# yours\n"+entry("b")),
			want:   file("a", "m", "# yours\n"+entry("b")),
		},
		{
			name:   "their comment wins over our spacing",
			base:   file("a", "b"),
			ours:   entry("a") + entry("b"),
			theirs: file("a", "# yours\n"+entry("b")),
			want:   file("a", "# yours\n"+entry("b")),
		},
		{
			name:   "an empty line that both add is written once",
			base:   entry("a") + entry("b"),
			ours:   file("a", "b"),
			theirs: file("a", "# yours\n"+entry("b")),
			want:   file("a", "# yours\n"+entry("b")),
		},
		{
			name:   "so it is where the comment is ours",
			base:   entry("a") + entry("b"),
			ours:   file("a", "# mine\n"+entry("b")),
			theirs: file("a", "b"),
			want:   file("a", "# mine\n"+entry("b")),
		},
		{
			name:   "our comment keeps the empty lines around it",
			base:   entry("a") + entry("b"),
			ours:   file("a", "# mine\n", "b"),
			theirs: entry("a") + file("b", "n"),
			want:   file("a", "# mine\n", "b", "n"),
		},
		{
			name:   "a comment that both add is kept with our spacing",
			base:   file("a"),
			ours:   entry("a") + "# why\n",
			theirs: entry("a") + "#  why\n",
			want:   entry("a") + "# why\n",
		},
		{
			name:   "an old comment that both sides append after is kept once",
			base:   file("a", "# end\n"),
			ours:   file("a", "# end\n", "m"),
			theirs: file("a", "# end\n", "n"),
			want:   file("a", "# end\n", "m", "n"),
		},
		{
			name:   "an old comment that both sides insert before is kept once",
			base:   file("a") + "# end\n",
			ours:   file("a", "m") + "# end\n",
			theirs: file("a", "n") + "# end\n",
			want:   file("a", "m", "n") + "# end\n",
		},
		{
			name:   "an old comment that one side removes goes",
			base:   file("a", "# end\n"),
			ours:   file("a", "# end\n", "m"),
			theirs: file("a"),
			want:   file("a", "m"),
		},
		{
			name:   "it goes although the other side respaced it",
			base:   file("a", "# end\n"),
			ours:   file("a", "#  end\n", "m"),
			theirs: file("a"),
			want:   file("a", "m"),
		},
		{
			name:   "an edited header stays at the top",
			base:   "# top\n" + file("a"),
			ours:   "# top\n" + file("m", "a"),
			theirs: "# new top\n" + file("a"),
			want:   "# new top\n" + file("m", "a"),
		},
		{
			name:   "a new header stays at the top",
			base:   file("a"),
			ours:   file("m", "a"),
			theirs: file("# top\n", "# why\n"+entry("a")),
			want:   file("# top\n", "m", "# why\n"+entry("a")),
		},
		{
			name:   "our comment on the first entry stays apart from the entry that they prepend",
			base:   file("a"),
			ours:   "# why\n" + entry("a"),
			theirs: file("n", "a"),
			want:   file("n", "# why\n"+entry("a")),
		},
		{
			name:   "a new start marker stays at the top",
			base:   file("a"),
			ours:   file("m", "a"),
			theirs: "---\n" + file("a"),
			want:   "---\n" + file("m", "a"),
		},
		{
			name:   "a header that both sides add is kept once",
			base:   "",
			ours:   "# top\n" + file("m"),
			theirs: "# top\n" + file("n"),
			want:   "# top\n" + file("m", "n"),
		},
		{
			name:   "a header may be all that a side has",
			base:   "",
			ours:   file("m"),
			theirs: "# top\n",
			want:   "# top\n" + file("m"),
		},
		{
			name:   "comments on the first entries of the file stay with them",
			base:   "",
			ours:   "# mine\n" + file("m"),
			theirs: "# yours\n" + file("n"),
			want:   file("# mine\n"+entry("m"), "# yours\n"+entry("n")),
		},
		{
			name:   "an entry that both add keeps their comments",
			base:   file("a"),
			ours:   file("a", "m"),
			theirs: file("a", "# yours\n"+commented("m", "# how")),
			want:   file("a", "# yours\n"+commented("m", "# how")),
		},
		{
			name:   "an entry that both add keeps our comments",
			base:   file("a"),
			ours:   file("a", commented("m", "# how")),
			theirs: file("a", "m"),
			want:   file("a", commented("m", "# how")),
		},
		{
			name:   "a corrected link conflicts with their removal",
			base:   file("a", "b"),
			ours:   file("a", relinked("b", "1")),
			theirs: file("a"),
			want:   entry("a") + conflict(relinked("b", "1"), ""),
		},
		{
			name:   "a link that stands twice in a reformatted entry conflicts",
			base:   file("a"),
			ours:   commented("a", "# https://x/pull/a"),
			theirs: relinked("a", "1"),
			want:   conflict(commented("a", "# https://x/pull/a"), relinked("a", "1")),
		},
		{
			name:   "two ways to reformat an entry conflict",
			base:   file("a"),
			ours:   requoted("a"),
			theirs: commented("a", "# why"),
			want:   conflict(requoted("a"), commented("a", "# why")),
		},
		{
			name:   "if their side is in brackets, the lines that differ conflict",
			base:   "# c\n",
			ours:   "# c\n" + entry("m"),
			theirs: "# c\n[{}]\n",
			want:   "# c\n" + conflict(entry("m"), "[{}]\n"),
		},
		{
			name:   "one side may be the start of the other",
			base:   "[x]\n",
			ours:   "[a]\n#\n#\n",
			theirs: "[a]\n#\n",
			want:   "[a]\n#\n" + conflict("#\n", ""),
		},
		{
			name:   "two links for one entry conflict",
			base:   file("a"),
			ours:   file(relinked("a", "1"), "m"),
			theirs: file(relinked("a", "2"), "n"),
			want:   file(conflict(relinked("a", "1"), relinked("a", "2")), "m", "n"),
		},
		{
			name:   "two edits of one entry conflict, with our line ends",
			base:   file("a"),
			ours:   crlf(edited("a", "on")),
			theirs: edited("a", "of"),
			want:   crlf(conflict(edited("a", "on"), edited("a", "of"))),
		},
		{
			name:   "a removal conflicts with a corrected link",
			base:   file("a", "b"),
			ours:   file("a"),
			theirs: file("a", relinked("b", "1")),
			want:   entry("a") + conflict("", relinked("b", "1")),
		},
		{
			name:   "a removal conflicts with a reformatted entry",
			base:   file("a", "b"),
			ours:   file("a", requoted("b")),
			theirs: file("a"),
			want:   entry("a") + conflict(requoted("b"), ""),
		},
		{
			name:   "a removal conflicts with a new comment",
			base:   file("a", "b"),
			ours:   file("a", "b") + "# mine\n",
			theirs: file("a"),
			want:   entry("a") + conflict(file("", "b")+"# mine\n", ""),
		},
		{
			name:   "our removal conflicts with their comment",
			base:   file("a", "b"),
			ours:   file("a"),
			theirs: file("a", "b") + "# yours\n",
			want:   entry("a") + conflict("", file("", "b")+"# yours\n"),
		},
		{
			name:   "and with their comment above the entry",
			base:   file("a", "b"),
			ours:   file("a"),
			theirs: file("a", "# yours\n"+entry("b")),
			want:   entry("a") + conflict("", "\n# yours\n"+entry("b")),
		},
		{
			name:   "their removal conflicts with our comment above the entry",
			base:   file("a", "b"),
			ours:   file("a", "# mine\n"+entry("b")),
			theirs: file("a"),
			want:   entry("a") + conflict("\n# mine\n"+entry("b"), ""),
		},
		{
			name:   "an end marker conflicts with an entry that would follow it",
			base:   file("a"),
			ours:   entry("a") + "...\n",
			theirs: file("a", "n"),
			want:   entry("a") + conflict("...\n", file("", "n")),
		},
		{
			name:   "a link that was empty is not filled into a reformatted entry",
			base:   "- {a: b, pr-link: ''}\n",
			ours:   "- {a: 'b', pr-link: ''}\n",
			theirs: "- {a: b, pr-link: x}\n",
			want:   conflict("- {a: 'b', pr-link: ''}\n", "- {a: b, pr-link: x}\n"),
		},
		{
			name:   "a reformatted entry conflicts with a link that comes with a comment",
			base:   file("a"),
			ours:   requoted("a"),
			theirs: relinked("a", "1 # why"),
			want:   conflict(requoted("a"), relinked("a", "1 # why")),
		},
		{
			name:   "two comments on one old entry conflict",
			base:   file("a"),
			ours:   entry("a") + "# mine\n",
			theirs: entry("a") + "# yours\n",
			want:   entry("a") + conflict("# mine\n", "# yours\n"),
		},
		{
			name:   "two comments on one new entry conflict",
			base:   "",
			ours:   commented("m", "# mine"),
			theirs: commented("m", "# yours"),
			want:   conflict(commented("m", "# mine"), commented("m", "# yours")),
		},
		{
			name:   "the files conflict if they reorder",
			base:   "- a\n- b\n- c\n- d\n",
			ours:   "- a\n- b\n- m\n- c\n- d\n",
			theirs: crlf("- a\n- c\n- b\n- d\n"),
			want:   "- a\n" + conflict("- b\n- m\n- c\n", "- c\n- b\n") + "- d\n",
		},
		{
			name:   "the files conflict if they indent everything",
			base:   file("a"),
			ours:   file("a", "m"),
			theirs: indented(file("a", "n")),
			want:   conflict(file("a", "m"), indented(file("a", "n"))),
		},
		{
			name:   "lists in brackets conflict",
			base:   "[1]\n",
			ours:   "[1, 2]\n",
			theirs: "[1, 3]",
			want:   conflict("[1, 2]\n", "[1, 3]\n"),
		},
		{
			name:   "so do two rewrites of a base in brackets",
			base:   "[a]\n",
			ours:   "- a\n- m\n",
			theirs: "- a\n- n\n",
			want:   "- a\n" + conflict("- m\n", "- n\n"),
		},
		{
			name:   "so does our side in brackets",
			base:   "- a\n",
			ours:   "[a, m]\n",
			theirs: "- a\n- n\n",
			want:   conflict("[a, m]\n", "- a\n- n\n"),
		},
		{
			name:   "a line that both ends share is written once",
			base:   "[\n1]\n",
			ours:   "[\n1,\n2]\n",
			theirs: "[\n1,\n1,\n2]\n",
			want:   "[\n1,\n" + conflict("", "1,\n") + "2]\n",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got, err := changelog.Merge([]byte(test.base), []byte(test.ours), []byte(test.theirs))
			checkText(t, got, test.want)
			if want := strings.Contains(test.want, "<<<<<<<"); errors.Is(err, changelog.ErrConflict) != want {
				t.Errorf("got error %v, want a conflict: %t", err, want)
			}
		})
	}
}

func TestMergerPutsWhatHasLandedFirst(t *testing.T) {
	base := file("a")
	topic := file("a", "t")
	main := file("a", "m") + "# about m\n"
	tests := []struct {
		name, ours, theirs string
		landed             []string
		want               string
	}{
		{
			name:   "main is merged into the branch",
			ours:   topic,
			theirs: main,
			landed: []string{main},
			want:   file(main, "t"),
		},
		{
			name:   "the branch is merged into main",
			ours:   main,
			theirs: topic,
			landed: []string{main},
			want:   file(main, "t"),
		},
		{
			name:   "the first landed changelog counts most",
			ours:   topic,
			theirs: main,
			landed: []string{main, topic},
			want:   file(main, "t"),
		},
		{
			name:   "the last landed changelog counts too",
			ours:   topic,
			theirs: main,
			landed: []string{base, main},
			want:   file(main, "t"),
		},
		{
			name:   "neither entry has landed",
			ours:   topic,
			theirs: main,
			landed: []string{base},
			want:   file("a", "t", "m") + "# about m\n",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var merger changelog.Merger
			for _, text := range test.landed {
				merger.Landed = append(merger.Landed, []byte(text))
			}
			got, err := merger.Merge([]byte(base), []byte(test.ours), []byte(test.theirs))
			testutil.NoError(t, err)
			checkText(t, got, test.want)
		})
	}
}

func TestMarkerSize(t *testing.T) {
	tests := []struct {
		name       string
		size, want int
	}{
		{name: "zero means git's usual size", size: 0, want: 7},
		{name: "so does a negative size", size: -1, want: 7},
		{name: "the least size is kept", size: 1, want: 1},
		{name: "a huge size is cut", size: 1 << 30, want: 1024},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got, _ := changelog.Merger{MarkerSize: test.size}.Merge([]byte("[1]\n"), []byte("[2]\n"), []byte("[3]\n"))
			marker := func(sign string) string { return strings.Repeat(sign, test.want) }
			checkText(t, got, marker("<")+" ours\n[2]\n"+marker("=")+"\n[3]\n"+marker(">")+" theirs\n")
		})
	}
}
