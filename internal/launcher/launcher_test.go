package launcher_test

import (
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/sweepplan/sweepplan/internal/launcher"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/matrix"
	"github.com/sweepplan/sweepplan/rule"
)

type files = testutil.Files

const (
	scripts = "benchmarks/single_node/"
	fixed   = scripts + "fixed_seq_len/"
	shared  = fixed + "wren_fp8_b200.sh"
	own     = fixed + "wren_fp8_b200_vllm.sh"
	other   = fixed + "other.sh"
	recipes = "benchmarks/multi_node/srt-slurm-recipes/"
	recipe  = recipes + "trt/a.yaml"
)

// open puts the project in a subfolder, as every path must be from the project's root.
func open(f files) *launcher.Files { return launcher.Open(f.In("sub").FS(), "sub") }

func singleNode() matrix.Row {
	return matrix.Row{
		Kind:        matrix.SingleNode,
		ModelPrefix: "wren",
		Precision:   "fp8",
		Framework:   "vllm",
		Runner:      "cluster:b200-east",
	}
}

func multiNode(decodeSettings ...string) matrix.Row {
	row := singleNode()
	row.Kind = matrix.MultiNode
	row.Decode.AdditionalSettings = decodeSettings
	return row
}

func TestScript(t *testing.T) {
	type script struct {
		File   string
		Exists bool
	}
	tests := []struct {
		name  string
		files files
		edit  func(*matrix.Row)
		want  script
	}{
		{name: "the project keeps no scripts", files: files{fixed + "README.md": "", fixed + "a.sh/b": ""}},
		{name: "the shared script serves", files: files{shared: ""}, want: script{shared, true}},
		{name: "the framework's own goes first", files: files{shared: "", own: ""}, want: script{own, true}},
		{name: "with neither, the own is the one to add", files: files{other: ""}, want: script{own, false}},
		{
			name:  "trt needs its own",
			files: files{shared: ""},
			edit:  func(r *matrix.Row) { r.Framework = "trt" },
			want:  script{fixed + "wren_fp8_b200_trt.sh", false},
		},
		{
			name:  "atom needs its own",
			files: files{shared: ""},
			edit:  func(r *matrix.Row) { r.Framework = "atom" },
			want:  script{fixed + "wren_fp8_b200_atom.sh", false},
		},
		{
			name:  "mtp is part of the name",
			files: files{shared: "", fixed + "wren_fp8_b200_mtp.sh": ""},
			edit:  func(r *matrix.Row) { r.SpecDecoding = "mtp" },
			want:  script{fixed + "wren_fp8_b200_mtp.sh", true},
		},
		{
			name:  "a draft model is not",
			files: files{shared: ""},
			edit:  func(r *matrix.Row) { r.SpecDecoding = "draft_model" },
			want:  script{shared, true},
		},
		{
			name:  "fixed scripts may have no folder of their own",
			files: files{scripts + "wren_fp8_b200.sh": ""},
			want:  script{scripts + "wren_fp8_b200.sh", true},
		},
		{
			name:  "where they have one, a script beside it does not count",
			files: files{scripts + "wren_fp8_b200.sh": "", other: ""},
			want:  script{own, false},
		},
		{
			name:  "agentic scripts have their own folder",
			files: files{shared: ""},
			edit:  func(r *matrix.Row) { r.Kind = matrix.SingleNodeAgentic },
			want:  script{scripts + "agentic/wren_fp8_b200_vllm.sh", false},
		},
		{name: "a multi-node row needs none", files: files{shared: ""}, edit: func(r *matrix.Row) { *r = multiNode() }},
		{
			name:  "nor does one with srt-recipe",
			files: files{shared: ""},
			edit:  func(r *matrix.Row) { r.SRTRecipe = "a" },
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			row := singleNode()
			if test.edit != nil {
				test.edit(&row)
			}
			var got script
			got.File, got.Exists = open(test.files).Script(&row)
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("Script (-want +got):\n%s", diff)
			}
		})
	}
}

func TestConfigFiles(t *testing.T) {
	found := func(index int, value, ref string) []launcher.ConfigFile {
		setting := launcher.Setting{Role: "decode", Index: index, Value: value}
		return []launcher.ConfigFile{{Setting: setting, File: recipe, Ref: ref}}
	}
	tests := []struct {
		name     string
		settings []string
		want     []launcher.ConfigFile
	}{
		{
			name:     "the path is short and has a selector",
			settings: []string{"CONFIG_FILE=recipes/trt/a.yaml:base"},
			want:     found(0, "recipes/trt/a.yaml:base", recipe+":base"),
		},
		{
			name:     "the last setting counts",
			settings: []string{"CONFIG_FILE=recipes/b.yaml", "CONFIG_FILE=" + recipe, "CONFIG_FILE"},
			want:     found(1, recipe, recipe),
		},
		{name: "another setting has a longer name", settings: []string{"EVAL_CONFIG_FILE=" + recipe}},
		{name: "the path is another repository's", settings: []string{"CONFIG_FILE=configs/a.yaml"}},
		{name: "the path leaves the folder", settings: []string{"CONFIG_FILE=recipes/../a.yaml"}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			row := multiNode(test.settings...)
			if diff := cmp.Diff(test.want, launcher.ConfigFiles(&row)); diff != "" {
				t.Errorf("ConfigFiles (-want +got):\n%s", diff)
			}
		})
	}
}

type editCase struct {
	name       string
	base, head files
	want       []launcher.Edit
}

func runEdits(t *testing.T, row matrix.Row, watches []rule.Watch, cases []editCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			got := launcher.Compare(open(c.head), open(c.base), watches).Edits(&row)
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Errorf("Edits (-want +got):\n%s", diff)
			}
		})
	}
}

func alters(file string) []launcher.Edit {
	return []launcher.Edit{{File: file, Effect: launcher.Alters}}
}

func TestEditsOfScripts(t *testing.T) {
	base := files{shared: "a\nb\n", other: ""}
	runEdits(t, singleNode(), nil, []editCase{
		{name: "another script is edited", base: base, head: base.With(other, "b")},
		{name: "only its line ends differ", base: base, head: base.With(shared, "a\r\nb\r\n")},
		{name: "it moves to another folder", base: files{scripts + "wren_fp8_b200.sh": "a\nb\n"}, head: base},
		{name: "it is missing in both", base: base.Without(shared), head: base.Without(shared)},
		{name: "it is edited", base: base, head: base.With(shared, "a\nc\n"), want: alters(shared)},
		{name: "an empty one is added", base: base.Without(shared), head: base.With(shared, ""), want: alters(shared)},
		{name: "an own script takes its place", base: base, head: base.With(own, "c"), want: alters(own)},
		{name: "even one with the same text", base: base, head: base.With(own, "a\nb\n"), want: alters(own)},
		{name: "it takes the place of an own script", base: base.With(own, "c"), head: base, want: alters(own)},
		{name: "all scripts are deleted", base: base, head: files{"README.md": ""}, want: alters(shared)},
		{
			name: "it alone is deleted",
			base: base,
			head: base.Without(shared),
			want: []launcher.Edit{{File: shared, Effect: launcher.Breaks}},
		},
	})
}

func TestEditsOfRecipes(t *testing.T) {
	base := files{recipe: "base: {a: 1}\noverride_x: {b: 1}\noverride_y: {c: 1}\n", recipes + "trt/b.yaml": ""}
	replacing := func(old, replacement string) files { return base.Replace(recipe, old, replacement) }
	with := func(effect launcher.Effect) []launcher.Edit {
		return []launcher.Edit{{File: recipe, Field: []string{"decode", "additional-settings", "1"}, Effect: effect}}
	}
	runEdits(t, multiNode("A=1", "CONFIG_FILE=recipes/trt/a.yaml:override_x"), nil, []editCase{
		{name: "only its line ends differ", base: base, head: replacing("\n", "\r\n")},
		{name: "it gains a comment", base: base, head: replacing("\n", " # why\n"), want: with(launcher.Harmless)},
		{name: "another variant is edited", base: base, head: replacing("c: 1", "c: 2"), want: with(launcher.Harmless)},
		{name: "its variant is edited", base: base, head: replacing("b: 1", "b: 2"), want: with(launcher.Alters)},
		{name: "the bundle's base is edited", base: base, head: replacing("a: 1", "a: 2"), want: with(launcher.Alters)},
		{name: "its variant is deleted", base: base, head: replacing("_x", "_z"), want: with(launcher.Alters)},
		{name: "its variant is added", base: replacing("_x", "_z"), head: base, want: with(launcher.Alters)},
		{name: "its folder is deleted", base: base, head: files{"README.md": ""}, want: with(launcher.Alters)},
		{name: "it is deleted", base: base, head: base.Without(recipe), want: with(launcher.Breaks)},
		{name: "it is no longer YAML", base: base, head: replacing("1}", "1"), want: with(launcher.Breaks)},
	})
}

func TestEditsOfWatchedFiles(t *testing.T) {
	watches := []rule.Watch{
		{Files: []string{"amd.sh"}, Match: rule.Match{Where: rule.Patterns{rule.Hardware: {"mi*"}}}},
		{Files: []string{"runners/*.sh", "env[1].txt"}},
	}
	const launch = "runners/launch.sh"
	base := files{launch: "a\n"}
	runEdits(t, singleNode(), watches, []editCase{
		{name: "only its line ends differ", base: base, head: base.With(launch, "a\r\n")},
		{name: "the rule is for other rows", base: base, head: base.With("amd.sh", "")},
		{name: "a pattern does not reach into folders", base: base, head: base.With("runners/old.sh/a.sh", "")},
		{name: "it is edited", base: base, head: base.With(launch, "b\n"), want: alters(launch)},
		{name: "one is added", base: base, head: base.With("runners/b.sh", ""), want: alters("runners/b.sh")},
		{
			name: "a rule for other rows hides no later one",
			base: base,
			head: base.With("amd.sh", "").With(launch, "b"),
			want: alters(launch),
		},
		{name: "it is deleted", base: base, head: files{"README.md": ""}, want: alters(launch)},
		{
			name: "its path looks like a pattern",
			base: base,
			head: base.With("env[1].txt", ""),
			want: alters("env[1].txt"),
		},
	})
}

func TestALinkThatLeadsNowhereStillMatches(t *testing.T) {
	fsys := fstest.MapFS{"runners/a.sh": {Mode: fs.ModeSymlink, Data: []byte("gone.sh")}}
	testutil.Same(t, "files", launcher.Open(fsys, ".").Matching("runners/*"), []string{"runners/a.sh"})
}

func TestChangedLeavesOutHarmlessEdits(t *testing.T) {
	base := files{shared: "a", recipe: "a: 1\n"}
	head := files{shared: "b", recipe: "a: 1 # why\n"}
	rows := []matrix.Row{singleNode(), multiNode("CONFIG_FILE=" + recipe), singleNode()}
	testutil.Same(t, "files", launcher.Compare(open(head), open(base), nil).Changed(rows), []string{shared})
}

func TestFolderDiffers(t *testing.T) {
	base := files{"old/deep/a.yaml": "a", "b.yaml": "b"}
	tests := []struct {
		name string
		head files
		want bool
	}{
		{name: "a file outside it is edited", head: base.With("b.yaml", "c")},
		{name: "a file in a subfolder is edited", head: base.With("old/deep/a.yaml", "c"), want: true},
		{name: "a file is added", head: base.With("old/c.yaml", ""), want: true},
		{name: "the folder is deleted", head: base.Without("old/deep/a.yaml"), want: true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got := launcher.Compare(open(test.head), open(base), nil).FolderDiffers("old")
			testutil.Same(t, "FolderDiffers", got, test.want)
		})
	}
}

func TestReadErrors(t *testing.T) {
	tests := []struct {
		name  string
		files files
		want  string
	}{
		{name: "a file that is absent has none", files: files{"b.sh": ""}},
		{name: "a file may reach the limit", files: files{"a.sh": strings.Repeat("#", limit.FileSize)}},
		{
			name:  "a byte more is too much",
			files: files{"a.sh": strings.Repeat("#", limit.FileSize+1)},
			want:  "sub/a.sh: the file passes the limit of 8 MiB, so edits to it go unnoticed (split the file)",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			testutil.Same(t, "errors", open(test.files).ReadErrors("a.sh").Error(), test.want)
		})
	}
}

func TestLookupWantsANameWithAValue(t *testing.T) {
	row := multiNode("A", "AB=1")
	_, found := launcher.Lookup(row.Workers()[1], "A")
	testutil.Same(t, "found", found, false)
}
