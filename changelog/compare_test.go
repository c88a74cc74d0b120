package changelog_test

import (
	"encoding/json"
	"fmt"
	"log"
	"slices"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

// entry is known by its name, which is its key, description and link at once.
func entry(name string) string {
	return fmt.Sprintf("- config-keys:\n    - %s\n  description:\n    - \"about %[1]s\"\n  pr-link: https://x/pull/%[1]s\n", name)
}

// file joins entries. One letter stands for the entry of that name.
func file(entries ...string) string {
	entries = slices.Clone(entries)
	for i, e := range entries {
		if len(e) == 1 {
			entries[i] = entry(e)
		}
	}
	return strings.Join(entries, "\n")
}

func relinked(name, link string) string {
	return strings.Replace(entry(name), "pull/"+name, "pull/"+link, 1)
}
func requoted(name string) string     { return strings.ReplaceAll(entry(name), `"`, "") }
func edited(name, word string) string { return strings.Replace(entry(name), "about", word, 1) }
func crlf(text string) string         { return strings.ReplaceAll(text, "\n", "\r\n") }

const broken = "- config-keys: [x\n  pr-link: XXX\n"

func compare(base, head string) changelog.Versions {
	return changelog.Versions{Name: "log", Base: []byte(base), Head: []byte(head)}
}

func forked(fork, base, head string) changelog.Versions {
	v := compare(base, head)
	v.Fork = append([]byte{}, fork...)
	return v
}

func describe(d changelog.Delta) string {
	var words []string
	for _, e := range d.Added {
		words = append(words, fmt.Sprintf("+%s@%d", e.ConfigKeys[0], e.Pos.Line))
	}
	for _, link := range d.Relinked {
		words = append(words, fmt.Sprint(link.URL, "@", link.Pos.Line))
	}
	for _, w := range d.Warnings {
		words = append(words, fmt.Sprint(w.Severity, "@", w.Line))
	}
	return strings.Join(words, " ")
}

func TestCompare(t *testing.T) {
	allowing := func(v changelog.Versions) changelog.Versions { v.AllowRemoved = true; return v }
	const asJSON = `[{"config-keys": ["a"], "description": ["about a"], "pr-link": "https://x/pull/a"}` + ",\n" + `{"config-keys": ["n"], "description": ["n"], "pr-link": "n"}]`
	for _, c := range []struct {
		name string
		v    changelog.Versions
		want string
	}{
		{"appended", compare(file("a"), file("a", "n")), "+n@7"},
		{"inserted and prepended", compare(file("a", "b"), file("m", "a", "n", "b")), "+m@1 +n@13"},
		{"the first changelog", compare("", file("n")), "+n@1"},
		{"an empty list", compare("[]\n", file("n")), "+n@1"},
		{"nothing", compare(file("a"), file("a")), ""},
		{"of equal entries the last is new", compare(file("a", "b"), file("a", "b", "a")), "+a@13"},
		{"moved", compare(file("a", "b"), file("b", "a")), ""},
		{"no final line break", compare(strings.TrimSpace(file("a")), strings.TrimSpace(file("a", "n"))), "+n@7"},
		{"comments, markers, CRLF and a BOM", compare(file("a"), "\ufeff"+crlf("---\n# top\n"+file("a", "# why\n"+entry("n"))+"...\n")), "+n@10"},
		{"requoted", compare(file("a"), file(requoted("a"), "n")), "+n@7"},
		{"a flag respelt and a default spelt out", compare(entry("a")+"  evals_only: yes\n", entry("a")+"  evals-only: true\n  all-evals: false\n"), ""},
		{"indented as a whole", compare(file("a"), "  "+strings.ReplaceAll(file("a", "n"), "\n", "\n  ")), "+n@7"},
		{"rewritten as JSON", compare(file("a"), asJSON), "+n@2"},
		{"a link corrected", compare(file(relinked("a", "XXX")), file("a")), "https://x/pull/a@5"},
		{"the same words in another pull request", compare(file("a"), file("a", relinked("a", "2"))), "+a@7"},
		{"broken history", compare(file(broken, "caf\xe9\n"), file(broken, "caf\xe9\n", "n")), "+n@6"},
		{"a link corrected in broken history", compare(file(broken), file(strings.Replace(broken, "XXX", "1", 1))), "1@1"},
		{"an alias of history", compare("- config-keys: &k [a]\n", "- config-keys: &k [a]\n- {config-keys: *k, description: [n], pr-link: n}\n"), "+a@2"},
		{"what the base gained is no removal", forked(file("a"), file("a", "b"), file("a", "n")), "+n@7"},
		{"what the base lost is not new", forked(file("a", "b"), file("a"), file("a", "b", "n")), "+n@13"},
		{"what both gained is not new", forked(file("a"), file("a", "m"), file("a", "m", "n")), "+n@13 note@7"},
		{"what both lost is no removal", forked(file("a", "b"), file("a"), file("a", "n")), "+n@7"},
		{"a lookalike in the base hides nothing", forked(file("a"), file("a", relinked("n", "1")), file("a", "n")), "+n@7"},
		{"there was no changelog at the fork", forked("", file("b"), file("n")), "+n@1"},
		{"an allowed removal", allowing(compare(file("a", "b"), file("b"))), "warning@1"},
		{"an allowed edit is new", allowing(compare(file("a"), file(edited("a", "on")))), "+a@1 warning@1"},
	} {
		t.Run(c.name, func(t *testing.T) {
			delta, err := changelog.Compare(c.v)
			testutil.NoError(t, err)
			testutil.Equal(t, "delta", describe(delta), c.want)
		})
	}
}

func TestEachMistakeGivesOneError(t *testing.T) {
	adding := func(text string) changelog.Versions { return compare(file("a"), file("a", text)) }
	var golden strings.Builder
	for _, c := range []struct {
		name string
		v    changelog.Versions
	}{
		{"removed", compare(file("a", "b", "c"), file("a", "c"))},
		{"a run removed from the end", compare(file("a", "b", "c"), file("a"))},
		{"edited", compare(file("a"), file(edited("a", "on")))},
		{"a flag that slid into the old entry", compare(file("a"), entry("a")+"  evals-only: true\n")},
		{"fused with the old entry", compare(file("a"), entry("a")+"  description: [second]\n")},
		{"two fields fused with it", compare(file("a"), entry("a")+"  description: [second]\n  pr-link: x\n")},
		{"conflict markers", adding("<<<<<<< a\n" + entry("m") + "=======\n" + entry("n") + ">>>>>>> b\n")},
		{"indented too far", adding("  " + entry("n"))},
		{"a misspelt flag", adding(entry("n") + "  eval-only: true\n")},
		{"both spellings", adding(entry("n") + "  evals-only: true\n  evals_only: false\n")},
		{"no link", adding("- {config-keys: [n], description: [n]}")},
		{"no keys", adding("- {config-keys: [], description: [n], pr-link: n}")},
		{"a description that is no list", adding("- {config-keys: [n], description: n, pr-link: n}")},
		{"an unquoted colon", adding(strings.Replace(entry("n"), `"about n"`, "Fix: it", 1))},
		{"an unquoted hash", adding(strings.Replace(entry("n"), `"about n"`, "#12 again", 1))},
		{"an unquoted star", adding(entry("*-b200"))},
		{"an empty item", adding("-\n")},
		{"append-only with evals", adding(entry("n") + "  append-only: true\n  all-evals: true\n")},
		{"no-evals with an eval filter", adding(entry("n") + "  no-evals: true\n  eval-min-prefill-ep: 2\n")},
		{"an unknown scenario", adding(entry("n") + "  scenario-type: [agentic]\n")},
		{"not a list", compare("", "config-keys: [n]\n")},
		{"an unreadable base", compare("\xff\xfe-\x00", file("a"))},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := changelog.Compare(c.v)
			errs := testutil.Diagnostics(t, err)
			testutil.Equal(t, fmt.Sprint("errors in ", err), len(errs), 1)
			fmt.Fprintf(&golden, "# %s [%s]\n%v\n", c.name, errs[0].Code, err)
		})
	}
	testutil.Golden(t, "changelog/errors", golden.String())
}

func TestHistoryIsNotParsed(t *testing.T) {
	allocations := func(oldEntry string) float64 {
		base := strings.Repeat(oldEntry, 200)
		v := compare(base, base+entry("n"))
		return testing.AllocsPerRun(3, func() { changelog.Compare(v) })
	}
	small, large := allocations("- {}\n"), allocations("- ["+strings.Repeat("a, ", 100)+"]\n")
	if large > small*1.5 {
		t.Errorf("%v allocations with long old entries and %v with short ones, want about the same", large, small)
	}
}

func TestParseReadsEveryField(t *testing.T) {
	entries, err := changelog.Parse("log", []byte(entry("a")+"  all_evals: on\n  eval-min-prefill-ep: 4\n  scenario-type: [agentic-coding]\n"+entry("b")+"  no-evals: true\n"))
	testutil.NoError(t, err)
	got, err := json.Marshal(entries)
	testutil.NoError(t, err)
	testutil.Equal(t, "JSON", string(got), `[`+
		`{"config-keys":["a"],"description":["about a"],"pr-link":"https://x/pull/a","evals-only":false,"all-evals":true,"append-only":false,"eval-min-prefill-ep":4,"scenario-type":["agentic-coding"]},`+
		`{"config-keys":["b"],"description":["about b"],"pr-link":"https://x/pull/b","evals-only":false,"all-evals":false,"append-only":false,"no-evals":true}]`)
}

func FuzzCompare(f *testing.F) {
	f.Add(file("a", "b"), file("a", "n", requoted("b")))
	f.Add(file(broken, "a"), crlf("---\n"+file(broken, relinked("a", "1"))))
	f.Add("[{config-keys: &k [a]}]", "- &e {description: [d]}\n- <<: *e\n  pr_link: |\n    x\n")
	f.Fuzz(func(t *testing.T, base, head string) {
		delta, err := changelog.Compare(compare(base, head))
		if err != nil {
			for _, d := range testutil.Diagnostics(t, err) {
				testutil.Equal(t, "stands for a panic", strings.Contains(d.Message, "from here on"), false)
			}
			delta.Added = nil
		}
		for _, e := range delta.Added {
			testutil.NoError(t, e.Validate())
		}
		if same, err := changelog.Compare(compare(head, head)); err == nil {
			testutil.Equal(t, "a changelog compared with itself", describe(same), "")
		}
		const added = "- only on their side"
		if merged, _ := changelog.Merge([]byte(base), []byte(head), []byte(base+"\n"+added+"\n")); !strings.Contains(base+head, "only on") {
			testutil.Contains(t, string(merged), added)
		}
	})
}

func ExampleCompare() {
	base := "- {config-keys: [wren-*], description: [Add Wren], pr-link: XXX}\n"
	head := "- {config-keys: [heron-*], description: [Tune Heron], pr-link: XXX}\n" + base
	delta, err := changelog.Compare(changelog.Versions{Name: "perf-changelog.yaml", Base: []byte(base), Head: []byte(head)})
	if err != nil {
		log.Fatal(err)
	}
	for _, entry := range delta.Added {
		fmt.Println(entry.Pos, entry.ConfigKeys)
	}
	// Output: perf-changelog.yaml:1:1 [heron-*]
}
