package sweepplan_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/matrix"
)

func diffOf(t *testing.T, base, head testutil.Files) *sweepplan.Diff {
	t.Helper()
	diff, err := sweepplan.Change{Base: base.FS(), Head: head.FS()}.Diff()
	testutil.NoError(t, err)
	return diff
}

func TestDiffSaysWhetherAChangeIsAppendOnly(t *testing.T) {
	type config struct {
		Key            string
		InBase, InHead bool
	}
	type summary struct {
		Configs    []config
		AppendOnly bool
		Obstacles  int
	}
	sample := testutil.Sample(t)
	grown := sample.Replace(testutil.AMD, "[256, 24, 96]", "[256, 24, 96, 12]")
	withoutLast, _, _ := strings.Cut(sample[testutil.AMD], "# Never reaches")
	smaller := sample.With(testutil.AMD, withoutLast)
	tests := []struct {
		name       string
		base, head testutil.Files
		want       summary
	}{
		{name: "nothing differs", base: sample, head: sample},
		{name: "a point is added", base: sample, head: grown, want: summary{[]config{{single, true, true}}, true, 0}},
		{
			name: "a point is removed",
			base: grown,
			head: sample,
			want: summary{[]config{{single, true, true}}, false, 1},
		},
		{
			name: "a config is added",
			base: smaller,
			head: sample,
			want: summary{[]config{{belowFloor, false, true}}, false, 1},
		},
		{
			name: "a config is deleted",
			base: sample,
			head: smaller,
			want: summary{[]config{{belowFloor, true, false}}, false, 1},
		},
		{
			name: "a point is added, and another config is written otherwise",
			base: sample,
			head: grown.Replace(testutil.AMD, "conc-start: 64, conc-end: 64", "conc-list: [64]"),
			want: summary{[]config{{single, true, true}}, true, 0},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			d := diffOf(t, test.base, test.head)
			got := summary{AppendOnly: d.AppendOnly, Obstacles: len(d.Obstacles)}
			for _, c := range d.Configs {
				got.Configs = append(got.Configs, config{Key: c.Config, InBase: c.InBase, InHead: c.InHead})
			}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("Diff (-want +got):\n%s", diff)
			}
		})
	}
}

func TestWhatCannotBeCompared(t *testing.T) {
	sample := testutil.Sample(t)
	broken := sample.With(testutil.AMD, "a: [")
	endless := withTooManyPoints(sample)
	tests := []struct {
		name   string
		change sweepplan.Change
		want   diag.Code
	}{
		{name: "a head with an error", change: between(sample, broken), want: diag.Syntax},
		{name: "a base with an error", change: between(broken, sample), want: diag.InvalidBase},
		{name: "a config with too many points", change: between(sample, endless), want: diag.Limit},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := test.change.Diff()
			testutil.Same(t, "errors", testutil.Codes(diag.From(err)), []diag.Code{test.want})
		})
	}
}

func TestABaseMayHaveSuitesThatItsLayoutCannotUse(t *testing.T) {
	head := testutil.Recipes(t)
	base := testutil.Sample(t).With(testutil.Settings, head[testutil.Settings])
	_, err := between(base, head).Diff()
	testutil.NoError(t, err)
}

func TestDiffOfNoChangeHasNoOptionalField(t *testing.T) {
	got := testutil.JSON(t, diffOf(t, testutil.Sample(t), testutil.Sample(t)))
	if want := `{"configs":[],"append-only":false,"obstacles":[]}`; got != want {
		t.Errorf("JSON = %s, want %s", got, want)
	}
}

func TestDiffListsTheChangedInputsOfOldPoints(t *testing.T) {
	const (
		script = "benchmarks/single_node/wren_fp4_mi355x.sh"
		recipe = "benchmarks/multi_node/srt-slurm-recipes/a.yaml"
		launch = "a-launcher.sh"
	)
	base := testutil.Sample(t).With(script, "a\n").With(recipe, "name: a\n").With(launch, "a\n").
		With("benchmarks/single_node/other.sh", "").
		With(testutil.Settings, "watch: [{files: ["+launch+"], where: {model-prefix: wren}}]").
		Replace(testutil.NVIDIA, "additional-settings: []", "additional-settings: [CONFIG_FILE=recipes/a.yaml]")
	allEdited := base.With(script, "b").With(recipe, "name: b").With(launch, "b")
	all := []sweepplan.InputDiff{
		{File: launch, Configs: []string{onePoint, belowFloor}},
		{File: recipe, Configs: []string{multi}},
		{File: script, Configs: []string{onePoint}},
	}
	tests := []struct {
		name       string
		base, head testutil.Files
		want       []sweepplan.InputDiff
	}{
		{name: "they are sorted by file", base: base, head: allEdited, want: all},
		{name: "they are named from the project's root", base: base.In("sub"), head: allEdited.In("sub"), want: all},
		{name: "a deleted script is one", base: base, head: base.Without(script), want: all[2:]},
		{name: "a comment in a recipe is none", base: base, head: base.With(recipe, "name: a # why\n")},
		{name: "line ends make none", base: base, head: base.With(script, "a\r\n").With(launch, "a\r\n")},
		{
			name: "a config with no old point has none",
			base: base,
			head: base.With(script, "b").Replace(testutil.AMD, "tp: 1,", "tp: 2,"),
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if diff := cmp.Diff(test.want, diffOf(t, test.base, test.head).Inputs); diff != "" {
				t.Errorf("Inputs (-want +got):\n%s", diff)
			}
		})
	}
}

func TestDiffShowsEvalsGainedAndLost(t *testing.T) {
	type evals struct {
		Config string
		Conc   []int
		Suite  string
	}
	type summary struct {
		Counts       []sweepplan.EvalCount
		Gained, Lost []evals
	}
	fixed := func(base, head int) []sweepplan.EvalCount {
		return []sweepplan.EvalCount{{Scenario: matrix.FixedSeqLen, Base: base, Head: head}}
	}
	sample := testutil.Sample(t)
	recipes := testutil.Recipes(t)
	_, wrenConfigs, _ := strings.Cut(sample[testutil.AMD], "selected for an eval.")
	onlyWren := sample.Without(testutil.NVIDIA).With(testutil.AMD, wrenConfigs)
	longWren := onlyWren.Replace(testutil.AMD, "isl: 8192", "isl: 9000")
	const withSuite = "wren-fp4-gb200-dynamo-vllm-agentic"
	tests := []struct {
		name       string
		base, head testutil.Files
		want       *summary
	}{
		{
			name: "an eval stays with its changed point",
			base: sample,
			head: sample.Replace(testutil.AMD, "v1.4", "v1.5"),
		},
		{
			name: "it does so in a row that requires power",
			base: recipes,
			head: recipes.Replace(testutil.NVIDIA, "trt:0.9", "trt:1.0"),
		},
		{
			name: "it does so if the recipe changes",
			base: recipes,
			head: recipes.With(testutil.Fixed, recipes[testutil.Fixed]+"a: 1\n"),
		},
		{
			name: "a point below the floor is added",
			base: sample,
			head: sample.Replace(testutil.AMD, "[256, 24, 96]", "[256, 24, 96, 2]"),
		},
		{
			name: "a higher point takes the eval",
			base: sample,
			head: sample.Replace(testutil.NVIDIA, "[4, 64]", "[4, 64, 128]"),
			want: &summary{
				Counts: fixed(2, 2),
				Gained: []evals{{Config: multi, Conc: []int{128}}},
				Lost:   []evals{{Config: multi, Conc: []int{64}}},
			},
		},
		{
			name: "a repeated point is evaluated twice",
			base: sample,
			head: sample.Replace(testutil.AMD, "conc-start: 64, conc-end: 64", "conc-list: [64, 64, 1]"),
			want: &summary{Counts: fixed(1, 2), Gained: []evals{{Config: onePoint, Conc: []int{64}}}},
		},
		{
			name: "the floor is lowered, which alters no point",
			base: onlyWren,
			head: onlyWren.With(testutil.Settings, "evals: {min-conc: 2}"),
			want: &summary{Counts: fixed(1, 3), Gained: []evals{{Config: belowFloor, Conc: []int{4, 8}}}},
		},
		{
			name: "the floor is raised",
			base: onlyWren,
			head: onlyWren.With(testutil.Settings, "evals: {min-conc: 128}"),
			want: &summary{Counts: fixed(1, 0), Lost: []evals{{Config: onePoint, Conc: []int{64}}}},
		},
		{
			name: "the name of the evaluated length passes to another, which alters no point",
			base: longWren.With(testutil.Settings, "{seq-lens: {long: [9000, 1024]}, evals: {seq-lens: [long]}}"),
			head: longWren.With(testutil.Settings, "{seq-lens: {long: [9001, 1024]}, evals: {seq-lens: [long]}}"),
			want: &summary{Counts: fixed(1, 0), Lost: []evals{{Config: onePoint, Conc: []int{64}}}},
		},
		{
			name: "a suite evaluates a new point",
			base: recipes,
			head: recipes.Replace(testutil.NVIDIA, "[4, 16, 64]", "[2, 4, 16, 64]"),
			want: &summary{
				Counts: []sweepplan.EvalCount{{Scenario: matrix.AgenticCoding, Base: 4, Head: 5}},
				Gained: []evals{{Config: withSuite, Conc: []int{2}, Suite: "wren_tool_calls"}},
			},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var got *summary
			if d := diffOf(t, test.base, test.head).Evals; d != nil {
				got = &summary{Counts: d.Counts}
				for _, c := range d.Configs {
					for _, e := range c.Gained {
						got.Gained = append(got.Gained, evals{Config: c.Config, Conc: e.Conc, Suite: e.Suite})
					}
					for _, e := range c.Lost {
						got.Lost = append(got.Lost, evals{Config: c.Config, Conc: e.Conc, Suite: e.Suite})
					}
				}
			}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("Evals (-want +got):\n%s", diff)
			}
		})
	}
}

func TestDiffCountsEvalsAsAPlanDoes(t *testing.T) {
	evalsOf := func(t *testing.T, files testutil.Files) int {
		project, err := sweepplan.Open(files.FS())
		testutil.NoError(t, err)
		plan, err := project.Plan([]changelog.Entry{{ConfigKeys: []string{"*"}}}, sweepplan.Options{})
		testutil.NoError(t, err)
		return len(plan.Jobs.Evals())
	}
	projects := map[string]testutil.Files{
		"the plain layout":  testutil.Sample(t),
		"the recipe layout": testutil.Recipes(t),
		"sized configs":     testutil.Sized(t),
	}
	for name, base := range projects {
		t.Run(name, func(t *testing.T) {
			head := base.With(testutil.Settings, "evals: {min-conc: 128}")
			want := sweepplan.EvalCount{Base: evalsOf(t, base), Head: evalsOf(t, head)}
			var got sweepplan.EvalCount
			for _, count := range diffOf(t, base, head).Evals.Counts {
				got.Base += count.Base
				got.Head += count.Head
			}
			if got != want {
				t.Errorf("evals = %+v, want %+v", got, want)
			}
		})
	}
}
