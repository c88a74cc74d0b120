package changelog_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

// A typedEntry is an entry as someone might type it. Its key and each of its
// comments are unique, and it has no empty line.
type typedEntry struct {
	key      string
	text     string
	comments []string
}

// In these forms, KEY stands for the entry's key, and each @ for a comment that may be left out.
var entryForms = []string{
	"- config-keys:@\n    - KEY@\n  description:@\n    - \"a # b\"@\n    - it's@\n  pr-link: XXX@\n",
	"- config-keys: [KEY]@\n  description: ['a\t# b']@\n  pr_link: 'XXX'@\n  @\n",
	"- pr-link: XXX\n  config-keys:\n  - KEY\n @\n  description:\n  - |@\n    # text\n    a\tb\n",
	"- {config-keys: [KEY,@\n  ], description: [a#b],@\n  pr-link: XXX}@\n",
	"-@\n  description: [\"two\n    # lines\"]@\n  config-keys: [KEY]\n  pr-link:@\n    XXX@\n",
}

func drawEntry(t *rapid.T, key string) typedEntry {
	e := typedEntry{key: key}
	comment := func(before, after string) string {
		if rapid.IntRange(0, 2).Draw(t, "comment") > 0 {
			return ""
		}
		words := rapid.SampledFrom([]string{"why", "see #12", `"quoted" [it's]`, "pr-link: XXX"}).Draw(t, "words")
		text := fmt.Sprintf("# %s.%d %s.", strings.ToUpper(key), len(e.comments), words)
		e.comments = append(e.comments, text)
		return before + text + after
	}
	e.text = comment("", "\n")
	form := strings.ReplaceAll(rapid.SampledFrom(entryForms).Draw(t, "form"), "KEY", key)
	for line := range strings.Lines(form) {
		line = strings.Replace(line, "@", comment(" ", ""), strings.Count(line, "@"))
		if strings.TrimSpace(line) != "" {
			e.text += line
		}
	}
	e.text += comment("", "\n")
	e.comments = slices.DeleteFunc(e.comments, func(text string) bool { return !strings.Contains(e.text, text) })
	return e
}

// drawEntries returns entries whose keys start with the given word.
func drawEntries(t *rapid.T, word string, least int) []typedEntry {
	entries := make([]typedEntry, rapid.IntRange(least, 3).Draw(t, word))
	for i := range entries {
		entries[i] = drawEntry(t, fmt.Sprintf("%s%dkey", word, i))
	}
	return entries
}

// drawInsertions returns the old entries with the added ones anywhere among them.
func drawInsertions(t *rapid.T, old, added []typedEntry) []typedEntry {
	entries := slices.Clone(old)
	for _, e := range added {
		entries = slices.Insert(entries, rapid.IntRange(0, len(entries)).Draw(t, "place"), e)
	}
	return entries
}

// drawFile saves the entries with either kind of line end.
func drawFile(t *rapid.T, entries []typedEntry) string {
	var texts []string
	for _, e := range entries {
		texts = append(texts, e.text)
	}
	if rapid.Bool().Draw(t, "CRLF") {
		return crlf(file(texts...))
	}
	return file(texts...)
}

// checkKept checks that a changelog holds each entry once, with each of its comments
// whole, in order and not parted from it, and that its line ends are not mixed.
func checkKept(t *rapid.T, data []byte, entries []typedEntry) {
	text := strings.ReplaceAll(string(data), "\r\n", "\n")
	if string(data) != text && string(data) != crlf(text) {
		t.Fatalf("line ends are mixed in %q", data)
	}
	paragraphs := strings.Split(text, "\n\n")
	for _, e := range entries {
		if n := strings.Count(text, e.key); n != 1 {
			t.Fatalf("%s stands %d times in:\n%s", e.key, n, text)
		}
		own := slices.IndexFunc(paragraphs, func(p string) bool { return strings.Contains(p, e.key) })
		rest := paragraphs[own] + "\n"
		for _, comment := range e.comments {
			var found bool
			_, rest, found = strings.Cut(rest, comment+"\n")
			if !found || strings.Count(text, comment) != 1 {
				t.Fatalf("%q is not once with its entry in:\n%s", comment, text)
			}
		}
	}
}

// valuesByKey reads entries, and returns them by their first key.
func valuesByKey(t *rapid.T, texts ...string) map[string]changelog.Entry {
	values := map[string]changelog.Entry{}
	for _, text := range texts {
		entries, err := changelog.Parse("log", []byte(text))
		testutil.NoError(t, err)
		for _, e := range entries {
			values[e.ConfigKeys[0]] = e
		}
	}
	return values
}

func checkValues(t *rapid.T, data []byte, want map[string]changelog.Entry) {
	if diff := cmp.Diff(want, valuesByKey(t, string(data)), ignorePositions); diff != "" {
		t.Fatalf("entries (-want +got):\n%s\nin:\n%s", diff, data)
	}
}

func TestAppendKeepsEveryEntryAndComment(t *testing.T) {
	testutil.Property(t, func(t *rapid.T) {
		old := drawEntries(t, "old", 0)
		text := drawFile(t, old)
		got, err := changelog.Append("log", []byte(text), entryM)
		testutil.NoError(t, err)
		checkText(t, got[:len(text)], text)
		checkKept(t, got, old)
		checkValues(t, got, valuesByKey(t, text, entry("m")))
	})
}

func TestFixKeepsEveryEntryAndComment(t *testing.T) {
	testutil.Property(t, func(t *rapid.T) {
		old := drawEntries(t, "old", 0)
		added := drawEntries(t, "new", 1)
		base := drawFile(t, old)
		head := drawFile(t, drawInsertions(t, old, added))
		got, _, err := changelog.Fix(versions(base, head), func(string) string { return "filled" })
		testutil.NoError(t, err)

		checkKept(t, got, slices.Concat(old, added))
		want := valuesByKey(t, head)
		for _, e := range added {
			filled := want[e.key]
			filled.PRLink = "filled"
			want[e.key] = filled
		}
		checkValues(t, got, want)
		testutil.NoError(t, changelog.CheckStyle(versions(base, string(got))))
	})
}

func TestAmendKeepsEveryEntryAndComment(t *testing.T) {
	testutil.Property(t, func(t *rapid.T) {
		old := drawEntries(t, "old", 0)
		entries := drawInsertions(t, old, drawEntries(t, "new", 1))
		head := drawFile(t, entries)
		changes := changelog.Entry{
			ConfigKeys:  []string{anyText.Draw(t, "key")},
			Description: rapid.SliceOfN(anyText, 1, 2).Draw(t, "description"),
			PRLink:      anyText.Draw(t, "link"),
			NoEvals:     rapid.Bool().Draw(t, "no-evals"),
		}
		got, err := changelog.Amend(versions(drawFile(t, old), head), changes)
		testutil.NoError(t, err)

		checkKept(t, got, entries)
		last := ""
		for _, e := range entries {
			if strings.HasPrefix(e.key, "new") {
				last = e.key
			}
		}
		want := valuesByKey(t, head)
		changes.ConfigKeys = []string{last, changes.ConfigKeys[0]}
		want[last] = changes
		checkValues(t, got, want)
	})
}

func TestMergeKeepsEveryEntryAndComment(t *testing.T) {
	testutil.Property(t, func(t *rapid.T) {
		old := drawEntries(t, "old", 0)
		shared := drawEntries(t, "shared", 0)
		ourOwn := drawEntries(t, "our", 0)
		theirOwn := drawEntries(t, "their", 0)
		ours := drawFile(t, drawInsertions(t, old, slices.Concat(shared, ourOwn)))
		theirs := drawFile(t, drawInsertions(t, old, slices.Concat(shared, theirOwn)))
		got, err := changelog.Merge([]byte(drawFile(t, old)), []byte(ours), []byte(theirs))
		testutil.NoError(t, err)

		checkKept(t, got, slices.Concat(old, shared, ourOwn, theirOwn))
		checkValues(t, got, valuesByKey(t, ours, theirs))
		place := func(e typedEntry) int { return strings.Index(string(got), e.key) }
		if !slices.IsSortedFunc(old, func(a, b typedEntry) int { return place(a) - place(b) }) {
			t.Fatalf("history is out of order in:\n%s", got)
		}
	})
}

// Here the comments stand anywhere between the entries, so a call may refuse.
func TestStrayCommentsAreKeptOrTheCallRefuses(t *testing.T) {
	testutil.Property(t, func(t *rapid.T) {
		scatter := func(pieces []string, word string) (all, added []string) {
			all = slices.Clone(pieces)
			for i := range rapid.IntRange(0, 5).Draw(t, word) {
				name := fmt.Sprint(word, i)
				piece := rapid.SampledFrom([]string{"\n", "# " + name + "\n", entry(name)}).Draw(t, "piece")
				all = slices.Insert(all, rapid.IntRange(0, len(all)).Draw(t, "place"), piece)
				added = append(added, piece)
			}
			return all, added
		}
		checkHolds := func(got []byte, pieces []string) {
			for _, piece := range pieces {
				if piece != "\n" && strings.Count(string(got), piece) != 1 {
					t.Fatalf("%q does not stand once in:\n%s", piece, got)
				}
			}
		}
		join := func(pieces []string) []byte { return []byte(strings.Join(pieces, "")) }
		base, _ := scatter(nil, "old")
		ours, _ := scatter(base, "our")
		theirs, theirOwn := scatter(base, "their")

		fixed, _, err := changelog.Fix(changelog.Versions{Base: join(base), Head: join(ours)}, nil)
		if err == nil {
			checkHolds(fixed, ours)
		}
		merged, err := changelog.Merge(join(base), join(ours), join(theirs))
		if err != nil && !errors.Is(err, changelog.ErrConflict) {
			t.Fatal(err)
		}
		checkHolds(merged, slices.Concat(ours, theirOwn))
	})
}
