package sweepplan_test

import (
	"fmt"
	"log"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/matrix"
)

// editSample is the sample project, and the edits of it that these tests share.
type editSample struct {
	base     testutil.Files
	bumped   testutil.Files // heron has another image
	extended testutil.Files // wren has another point
	renamed  testutil.Files // wren is gone, and owl is new

	heron, wren, owl, pulls string
}

func newEditSample(t *testing.T) editSample {
	s := editSample{
		base:  testutil.Sample(t),
		heron: "heron-fp8-mi355x-sglang",
		wren:  "wren-fp4-mi355x-vllm",
		owl:   "owl-fp4-mi355x-vllm",
		pulls: "https://github.com/example/bench/pull/",
	}
	s.bumped = s.base.Replace(testutil.AMD, "v1.4", "v1.5")
	s.extended = s.base.Replace(testutil.AMD, "conc-start: 64, conc-end: 64", "conc-start: 64, conc-end: 128")
	s.renamed = s.base.Replace(testutil.AMD, s.wren, s.owl)
	return s
}

// An editCase is a call of AddEntry or AmendEntry.
type editCase struct {
	name       string
	base, head testutil.Files // The base is the sample unless it is given.
	fork       testutil.Files
	entry      changelog.Entry
	prNumber   int

	want         *changelog.Entry // the last new entry, or nil if nothing changes
	wantWarnings []diag.Code
	wantErr      diag.Code
}

func (test editCase) run(t *testing.T, call func(sweepplan.Change, changelog.Entry, int) (*sweepplan.Edit, error)) {
	change := sweepplan.Change{Base: testutil.Sample(t).FS(), Head: test.head.FS()}
	if test.base != nil {
		change.Base = test.base.FS()
	}
	if test.fork != nil {
		change.Fork = test.fork.FS()
	}
	edit, err := call(change, test.entry, test.prNumber)
	if test.wantErr != "" {
		if got := testutil.Diagnostics(t, err)[0].Code; got != test.wantErr || edit != nil {
			t.Fatalf("got %v and the error %q [%s], want only the code %s", edit, err, got, test.wantErr)
		}
		return
	}
	testutil.NoError(t, err)
	checkEditWarnings(t, edit, test.wantWarnings)
	if test.want == nil {
		if edit.Data != nil || edit.Plan != nil {
			t.Fatalf("got a plan or the text %q, want neither", edit.Data)
		}
		return
	}

	change.Head = test.head.With(edit.Name, string(edit.Data)).FS()
	plan, err := change.Plan(sweepplan.Options{})
	testutil.NoError(t, err)
	got := plan.Entries[len(plan.Entries)-1].Entry
	if diff := cmp.Diff(*test.want, got, cmpopts.IgnoreFields(got, "Pos", "KeyPos", "LinkPos")); diff != "" {
		t.Errorf("the last new entry (-want +got):\n%s", diff)
	}
	if diff := cmp.Diff(testutil.JSON(t, plan), testutil.JSON(t, edit.Plan)); diff != "" {
		t.Errorf("plan (-of the new text +of the edit):\n%s", diff)
	}
}

func checkEditWarnings(t *testing.T, edit *sweepplan.Edit, want []diag.Code) {
	t.Helper()
	var got []diag.Code
	for _, warning := range edit.Warnings {
		got = append(got, warning.Code)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("warnings (-want +got):\n%s\n%v", diff, edit.Warnings)
	}
}

func TestAddEntry(t *testing.T) {
	s := newEditSample(t)
	const script = "benchmarks/single_node/fixed_seq_len/wren_fp4_mi355x.sh"
	tune := []string{"Tune"}
	plain := changelog.Entry{Description: tune}
	linked := func(link string, keys ...string) *changelog.Entry {
		return &changelog.Entry{ConfigKeys: keys, Description: tune, PRLink: link}
	}
	unlogged := s.base.Without(testutil.Changelog)
	agenticOnly := *linked("x", s.heron)
	agenticOnly.Scenarios = []matrix.Scenario{"agentic-coding"}

	tests := []editCase{
		{
			name:  "the entry names the configs whose points or script the change alters",
			base:  s.base.With(script, "a"),
			head:  s.bumped.With(script, "b"),
			entry: plain,
			want:  linked(s.pulls+"XXX", s.heron, s.wren),
		},
		{
			name:     "it leaves out those that a new entry names",
			base:     s.base.With(script, "a"),
			head:     s.bumped.With(script, "b").Adding(testutil.Entry("wren-fp4-*", "Tune Wren")),
			entry:    plain,
			prNumber: 7,
			want:     linked(s.pulls+"7", s.heron),
		},
		{name: "nothing is added if nothing is altered", head: s.base, entry: plain},
		{
			name:     "keys and a link that are given stand",
			head:     s.bumped,
			entry:    *linked("soon", "wren-fp4-*"),
			prNumber: 7,
			want:     linked("soon", "wren-fp4-*"),
		},
		{
			name:     "the link goes to the repository of the settings",
			head:     s.bumped.With(testutil.Settings, "repository: a/b"),
			entry:    plain,
			prNumber: 7,
			want:     linked("https://github.com/a/b/pull/7", s.heron),
		},
		{
			name:  "a link in a comment does not count as the last link",
			head:  s.bumped.Adding("# pr-link: https://x/a/b/pull/1\n"),
			entry: plain,
			want:  linked(s.pulls+"XXX", s.heron),
		},
		{
			name:         "the first entry starts the changelog",
			base:         unlogged,
			head:         unlogged,
			entry:        *linked("", s.heron),
			want:         linked("XXX", s.heron),
			wantWarnings: []diag.Code{diag.NoBaseChangelog},
		},
		{
			name:  "a retired entry names the configs that the change deletes",
			head:  s.renamed,
			entry: changelog.Entry{Description: tune, Retired: true},
			want: &changelog.Entry{
				ConfigKeys:  []string{s.wren},
				Description: tune,
				PRLink:      s.pulls + "XXX",
				Retired:     true,
			},
		},
		{
			name:  "configs are retired only once",
			head:  s.renamed.Adding(testutil.Entry("wren-fp4-*", "Drop Wren", "retired: true")),
			entry: changelog.Entry{Description: tune, Retired: true},
		},
		{
			name:         "an entry that could be append-only gets a note",
			head:         s.extended,
			entry:        plain,
			want:         linked(s.pulls+"XXX", s.wren),
			wantWarnings: []diag.Code{diag.CouldAppend},
		},
		{
			name:         "an entry that starts no job gets a warning",
			head:         s.bumped,
			entry:        agenticOnly,
			want:         &agenticOnly,
			wantWarnings: []diag.Code{diag.NoJobs},
		},
		{
			name:    "an entry that the base has gained is refused",
			base:    s.base.Adding(testutil.Entry(s.wren, "Tune")),
			fork:    s.base,
			head:    s.base.Adding(testutil.Entry(s.heron, "Tune Heron")),
			entry:   *linked(s.pulls+"10", s.wren),
			wantErr: diag.AlreadyInBase,
		},
		{name: "an unknown key is refused", head: s.base, entry: *linked("", "owl"), wantErr: diag.UnknownConfig},
		{
			name:    "so is one in an earlier new entry",
			head:    s.bumped.Adding(testutil.Entry("owl", "Tune")),
			entry:   plain,
			wantErr: diag.UnknownConfig,
		},
		{
			name:  "a launcher is not missed",
			base:  testutil.Sized(t),
			head:  testutil.Sized(t),
			entry: *linked("x", "wren-*"),
			want:  linked("x", "wren-*"),
		},
		{name: "a description is needed", head: s.bumped, wantErr: diag.InvalidValue},
		{
			name:    "fields that rule each other out are refused even with nothing to add",
			head:    s.base,
			entry:   changelog.Entry{Description: tune, NoEvals: true, EvalsOnly: true},
			wantErr: diag.InvalidValue,
		},
		{
			name:    "an entry that could not be planned is refused",
			head:    s.bumped,
			entry:   changelog.Entry{Description: tune, AppendOnly: true},
			wantErr: diag.NotAppendOnly,
		},
		{name: "a broken head is refused", head: s.base.With(testutil.AMD, "a: ["), entry: plain, wantErr: diag.Syntax},
		{
			name:    "a broken base hides what is altered",
			base:    s.base.With(testutil.AMD, "a: ["),
			head:    s.base,
			entry:   plain,
			wantErr: diag.InvalidBase,
		},
		{
			name:     "a number needs a repository",
			base:     unlogged,
			head:     unlogged,
			entry:    *linked("", s.heron),
			prNumber: 7,
			wantErr:  diag.InvalidValue,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) { test.run(t, sweepplan.Change.AddEntry) })
	}
}

func TestAmendEntry(t *testing.T) {
	s := newEditSample(t)
	forWren := testutil.Entry(s.wren, "Tune")
	wrenWith := func(change func(*changelog.Entry)) *changelog.Entry {
		e := &changelog.Entry{ConfigKeys: []string{s.wren}, Description: []string{"Tune"}, PRLink: s.pulls + "10"}
		change(e)
		return e
	}
	bothGone := s.renamed.Replace(testutil.AMD, s.heron, "stork-fp8-mi355x-sglang")

	tests := []editCase{
		{
			name: "the entry gains the configs altered since",
			head: s.bumped.Adding(forWren),
			want: wrenWith(func(e *changelog.Entry) { e.ConfigKeys = []string{s.wren, s.heron} }),
		},
		{
			name:  "it gains the keys that are given instead",
			head:  s.bumped.Adding(forWren),
			entry: changelog.Entry{ConfigKeys: []string{"heron-fp8-mi355x-*"}},
			want:  wrenWith(func(e *changelog.Entry) { e.ConfigKeys = []string{s.wren, "heron-fp8-mi355x-*"} }),
		},
		{
			name: "a retired entry gains the configs deleted since",
			head: bothGone.Adding(testutil.Entry(s.wren, "Tune", "retired: true")),
			want: wrenWith(func(e *changelog.Entry) {
				e.ConfigKeys = []string{s.wren, s.heron}
				e.Retired = true
			}),
		},
		{
			name:  "an entry for a deleted config can be made a retired one",
			head:  s.renamed.Adding(forWren),
			entry: changelog.Entry{Retired: true},
			want:  wrenWith(func(e *changelog.Entry) { e.Retired = true }),
		},
		{
			name:  "append-only can be set",
			head:  s.extended.Adding(forWren),
			entry: changelog.Entry{AppendOnly: true},
			want:  wrenWith(func(e *changelog.Entry) { e.AppendOnly = true }),
		},
		{
			name:     "a number gives the link",
			head:     s.base.Adding(forWren),
			prNumber: 7,
			want:     wrenWith(func(e *changelog.Entry) { e.PRLink = s.pulls + "7" }),
		},
		{
			name:     "a link that is given wins over the number",
			head:     s.base.Adding(forWren),
			entry:    changelog.Entry{PRLink: "soon"},
			prNumber: 7,
			want:     wrenWith(func(e *changelog.Entry) { e.PRLink = "soon" }),
		},
		{name: "an entry that has it all is left alone", head: s.extended.Adding(forWren)},
		{name: "a new entry is needed", head: s.bumped, wantErr: diag.NoNewEntry},
		{
			name:    "an unknown key is refused",
			head:    s.base.Adding(forWren),
			entry:   changelog.Entry{ConfigKeys: []string{"owl"}},
			wantErr: diag.UnknownConfig,
		},
		{
			name:    "an entry that could not be planned is refused",
			head:    s.bumped.Adding(forWren),
			entry:   changelog.Entry{AppendOnly: true},
			wantErr: diag.NotAppendOnly,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) { test.run(t, sweepplan.Change.AmendEntry) })
	}
}

func TestFixFillsInPlaceholders(t *testing.T) {
	s := newEditSample(t)
	const other = "https://github.com/a/b/"
	tests := []struct {
		name, link   string
		want         string // empty if the link stays
		wantWarnings []diag.Code
	}{
		{name: "XXX after a repository", link: other + "pull/XXX", want: other + "pull/7"},
		{name: "any other word there", link: other + "pull/<number>", want: other + "pull/7"},
		{name: "no number there", link: other + "pull/", want: other + "pull/7"},
		{name: "the number 0", link: other + "pull/0", want: other + "pull/7"},
		{name: "a template", link: "https://github.com/OWNER/NAME/pull/NUMBER", want: s.pulls + "7"},
		{name: "XXX after something else", link: other + "issues/XXX", want: s.pulls + "7"},
		{name: "a word", link: "TBD", want: s.pulls + "7"},
		{name: "nothing at all", link: "", want: s.pulls + "7"},
		{name: "a page of the pull request stays", link: other + "pull/7/files"},
		{name: "another pull request stays", link: other + "pull/70", wantWarnings: []diag.Code{diag.PRLink}},
		{name: "an issue stays", link: other + "issues/7", wantWarnings: []diag.Code{diag.PRLink}},
	}
	// Neither a broken master nor the placeholder in history matters.
	withLink := func(link string) testutil.Files {
		text := strings.TrimSpace("- config-keys: [a]\n  description: [b]\n  pr-link: "+link) + "\n"
		return s.base.Adding(text).With(testutil.AMD, "a: [")
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			edit, err := sweepplan.Change{Base: s.base.FS(), Head: withLink(test.link).FS()}.Fix(7)
			testutil.NoError(t, err)
			want := ""
			if test.want != "" {
				want = withLink(test.want)[testutil.Changelog]
			}
			if diff := cmp.Diff(want, string(edit.Data)); diff != "" {
				t.Errorf("changelog (-want +got):\n%s", diff)
			}
			checkEditWarnings(t, edit, test.wantWarnings)
		})
	}

	t.Run("with no number, a placeholder stays", func(t *testing.T) {
		edit, err := sweepplan.Change{Base: s.base.FS(), Head: withLink("TBD").FS()}.Fix(0)
		testutil.NoError(t, err)
		if edit.Data != nil {
			t.Errorf("got the text %q, want none", edit.Data)
		}
	})
	t.Run("a placeholder needs a repository", func(t *testing.T) {
		head := s.base.With(testutil.Changelog, "- {config-keys: [a], description: [b], pr-link: TBD}\n")
		_, err := sweepplan.Change{Base: s.base.Without(testutil.Changelog).FS(), Head: head.FS()}.Fix(7)
		testutil.Contains(t, fmt.Sprint(err), "repository is not known")
	})
	t.Run("a number cannot be negative", func(t *testing.T) {
		_, err := sweepplan.Change{Base: s.base.FS(), Head: s.base.FS()}.Fix(-1)
		testutil.Contains(t, fmt.Sprint(err), "cannot be negative")
	})
}

func ExampleChange_AmendEntry() {
	base := fstest.MapFS{}
	head := fstest.MapFS{}
	for _, name := range []string{"configs/amd-master.yaml", "configs/runners.yaml"} {
		data, err := os.ReadFile("examples/project/" + name)
		if err != nil {
			log.Fatal(err)
		}
		base[name] = &fstest.MapFile{Data: data}
		head[name] = &fstest.MapFile{Data: []byte(strings.Replace(string(data), "v1.4", "v1.5", 1))}
	}
	head["perf-changelog.yaml"] = &fstest.MapFile{Data: []byte(`- config-keys: [wren-*] # both precisions
  description: [Rerun Wren]
  pr-link: https://github.com/example/bench/pull/XXX
`)}

	change := sweepplan.Change{Base: base, Head: head}
	edit, err := change.AmendEntry(changelog.Entry{Description: []string{"Rerun Wren, and bump Heron"}}, 12)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s", edit.Data)
	// Output:
	// - config-keys: [wren-*, heron-fp8-mi355x-sglang] # both precisions
	//   description: ["Rerun Wren, and bump Heron"]
	//   pr-link: https://github.com/example/bench/pull/12
}
