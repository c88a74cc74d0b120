package config_test

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/config"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/internal/recipe"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

const (
	amd     = testutil.AMD
	nvidia  = testutil.NVIDIA
	runners = testutil.Runners
)

func source(schema config.Schema, files testutil.Files) config.Source {
	src := config.Source{
		Schema:  schema,
		Runners: config.File{Name: runners, Data: []byte(files[runners])},
		FS:      files.FS(),
	}
	for _, name := range []string{amd, nvidia} {
		if text, found := files[name]; found {
			src.Masters = append(src.Masters, config.File{Name: name, Data: []byte(text)})
		}
	}
	return src
}

func mustLoad(t *testing.T, schema config.Schema, files testutil.Files) *config.Catalog {
	t.Helper()
	catalog, err := config.Load(source(schema, files))
	testutil.NoError(t, err)
	return catalog
}

// A problem is the kind and place of a diagnostic.
type problem struct {
	Code diag.Code
	File string
	Line int
}

func problemsOf(list diag.List) []problem {
	var problems []problem
	for _, d := range list {
		problems = append(problems, problem{Code: d.Code, File: d.File, Line: d.Line})
	}
	return problems
}

func TestErrorsOfWholeFiles(t *testing.T) {
	sample := testutil.Sample(t)
	tests := []struct {
		name  string
		files testutil.Files
		want  []problem
	}{
		{
			name: "all errors come at once, in file order",
			files: sample.
				Replace(runners, "gpus-per-node: 8", "gpus-per-node: x").
				Replace(nvidia, "precision", "precison").
				Replace(amd, "tp: 8, conc-start: 4", "tp: 0, conc-start: 400"),
			want: []problem{
				{Code: diag.InvalidValue, File: amd, Line: 15},
				{Code: diag.InvalidValue, File: amd, Line: 15},
				{Code: diag.UnknownField, File: nvidia, Line: 6},
				{Code: diag.InvalidValue, File: runners, Line: 10},
			},
		},
		{
			name:  "an unsupported layout hides the errors that may follow from it",
			files: sample.Replace(nvidia, "kv-offloading: none", "offloading: none").Replace(amd, "tp: 8", "tp: x"),
			want:  []problem{{Code: diag.UnsupportedLayout, File: nvidia, Line: 56}},
		},
		{
			name:  "a broken runners file with clusters still turns the recipe layout on",
			files: testutil.Recipes(t).With(runners, "clusters: [\n"),
			want:  []problem{{Code: diag.Syntax, File: runners, Line: 1}},
		},
		{
			name:  "a master needs a config",
			files: sample.With(amd, "{}"),
			want:  []problem{{Code: diag.MissingField, File: amd, Line: 1}},
		},
		{
			name:  "a runners file needs a label",
			files: sample.With(runners, "~"),
			want:  []problem{{Code: diag.MissingField, File: runners, Line: 1}},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := config.Load(source(config.Schema{}, test.files))
			if diff := cmp.Diff(test.want, problemsOf(testutil.Diagnostics(t, err))); diff != "" {
				t.Errorf("errors (-want +got):\n%s\n%v", diff, err)
			}
		})
	}
}

func TestAMasterMayBeGivenOnlyOnce(t *testing.T) {
	src := source(config.Schema{}, testutil.Sample(t))
	src.Masters = slices.Insert(src.Masters, 0, src.Masters[0])
	catalog, err := config.Load(src)
	testutil.Same(t, "the next master is read", catalog.Has("heron-fp4-gb200-dynamo-trt"), true)
	want := []problem{{Code: diag.DuplicateKey, File: amd}}
	if diff := cmp.Diff(want, problemsOf(testutil.Diagnostics(t, err))); diff != "" {
		t.Errorf("errors (-want +got):\n%s", diff)
	}
}

func TestAFileHasALimitedNumberOfErrors(t *testing.T) {
	sample := testutil.Recipes(t)
	withItems := func(item string) testutil.Files {
		return sample.With(amd, sample[amd]+strings.Repeat("      - "+item+"\n", 2*limit.Errors))
	}
	tests := []struct {
		name  string
		files testutil.Files
	}{
		{name: "wrong values", files: withItems("{ tp: 0, conc-list: [1], srt-recipe: fixed.yaml }")},
		{name: "missing recipes", files: withItems("{ tp: 1, conc-list: [1], srt-recipe: none.yaml }")},
		{name: "wrong selectors", files: withItems("{ tp: 1, conc-list: [1], srt-recipe: fixed.yaml:base }")},
		{name: "unknown fields", files: withItems("{ tp: 1, conc-list: [1], srt-recipe: fixed.yaml, colour: red }")},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := config.Load(source(config.Schema{}, test.files))
			errs := testutil.Diagnostics(t, err)
			if last := errs[len(errs)-1]; len(errs) != limit.Errors+1 || last.Code != diag.Limit {
				t.Errorf("got %d errors, the last %v; want %d and one about the limit", len(errs), last, limit.Errors)
			}
		})
	}
}

// forbidden is a file system that refuses to open anything.
type forbidden struct{}

func (forbidden) Open(name string) (fs.File, error) {
	return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrPermission}
}

func TestErrorsKeepTheirCause(t *testing.T) {
	sample := testutil.Recipes(t)
	huge := sample.Without(nvidia)
	for i := range limit.RecipesSize/limit.FileSize + 1 {
		huge[fmt.Sprint(path.Dir(testutil.Fixed), "/", i)] = strings.Repeat("#", limit.FileSize)
		huge[amd] += fmt.Sprintf("      - { tp: 1, conc-list: [1], srt-recipe: '%d' }\n", i)
	}
	tests := []struct {
		name    string
		files   testutil.Files
		recipes fs.FS
		want    error
	}{
		{
			name:    "a recipe is missing",
			files:   sample,
			recipes: sample.Without(testutil.Bundle).FS(),
			want:    fs.ErrNotExist,
		},
		{name: "a recipe may not be read", files: sample, recipes: forbidden{}, want: fs.ErrPermission},
		{name: "the recipes together are too large", files: huge, recipes: huge.FS(), want: recipe.ErrTooLarge},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			src := source(config.Schema{}, test.files)
			src.FS = test.recipes
			if _, err := config.Load(src); !errors.Is(err, test.want) {
				t.Errorf("got %v, want an error that is %q", err, test.want)
			}
		})
	}
}

func TestWithoutErrors(t *testing.T) {
	sample := testutil.Sample(t).Without(nvidia)
	tests := []struct {
		name  string
		files testutil.Files
		want  []string
	}{
		{
			name:  "a config with an error goes, and the others stay",
			files: sample.Replace(amd, "tp: 8,", "tp: x,"),
			want:  []string{"wren-fp4-mi355x-vllm", "wren-bf16-mi355x-vllm"},
		},
		{
			name: "every user of a broken anchor goes",
			files: sample.
				Replace(amd, "- { tp: 1,", "- &a { tp: x,").
				Replace(amd, "- { tp: 4, pp: 2, dcp-size: 2,", "- { <<: *a,"),
			want: []string{"heron-fp8-mi355x-sglang"},
		},
		{
			name:  "a config with a missing recipe goes",
			files: testutil.Sized(t).Without(testutil.SizedBundle),
			want:  []string{"heron-fp4-gb200-dynamo-trt", "heron-fp4-gb200-vllm-agentic"},
		},
		{name: "broken runners leave none", files: sample.Replace(runners, "labels", "lables")},
		{name: "an unsupported layout leaves none", files: sample.Replace(amd, "tp: 8,", "tp: 8, offloading: cpu,")},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			catalog, err := config.Load(source(config.Schema{}, test.files))
			testutil.Diagnostics(t, err)
			usable := catalog.WithoutErrors()
			testutil.NoError(t, usable.Err())
			if diff := cmp.Diff(test.want, usable.Keys()); diff != "" {
				t.Errorf("keys (-want +got):\n%s", diff)
			}
		})
	}
}

func TestAPreviousCatalogIsReusedOnlyWhereNothingChanged(t *testing.T) {
	sample := testutil.Recipes(t)
	previous := mustLoad(t, config.Schema{}, sample)
	type reused struct{ Master, Recipe bool }
	tests := []struct {
		name   string
		schema config.Schema
		files  testutil.Files
		want   reused
	}{
		{name: "nothing changed", files: sample, want: reused{Master: true, Recipe: true}},
		{name: "the master changed", files: sample.Replace(amd, "tp: 8", "tp: 2"), want: reused{Recipe: true}},
		{
			name:   "another spec-decoding is allowed",
			schema: config.Schema{SpecDecoding: []string{"x"}},
			files:  sample,
			want:   reused{Recipe: true},
		},
		{
			name:   "a scenario is skipped",
			schema: config.Schema{SkipScenarios: []string{"x"}},
			files:  sample,
			want:   reused{Recipe: true},
		},
		{name: "the recipe changed", files: sample.Replace(testutil.Fixed, "0.9", "0.8"), want: reused{Master: true}},
		{
			name:   "the schema changed",
			schema: config.Schema{ExtraFields: []string{"owner"}},
			files:  sample,
			want:   reused{Recipe: true},
		},
		{
			name:   "a length gets a name",
			schema: config.Schema{SeqLens: []config.SeqLen{{ISL: 1, OSL: 1, Name: "tiny"}}},
			files:  sample,
			want:   reused{Recipe: true},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			src := source(test.schema, test.files)
			src.Previous = previous
			catalog, err := config.Load(src)
			testutil.NoError(t, err)
			now, _ := catalog.Config("heron-fp8-mi355x-sglang")
			old, _ := previous.Config("heron-fp8-mi355x-sglang")
			got := reused{
				Master: &now.Items[0] == &old.Items[0],
				Recipe: catalog.Recipes().File(testutil.Fixed) == previous.Recipes().File(testutil.Fixed),
			}
			if got != test.want {
				t.Errorf("got %+v, want %+v", got, test.want)
			}
		})
	}
}

func TestAMasterIsReadAgainInAnotherLayout(t *testing.T) {
	sample := testutil.Sample(t)
	src := source(config.Schema{Recipes: true}, sample)
	src.Previous = mustLoad(t, config.Schema{}, sample)
	catalog, err := config.Load(src)
	testutil.NoError(t, err)
	item := mustFind(t, catalog, "heron-fp4-gb200-dynamo-trt").Items[0]
	testutil.Same(t, "CountsNodes", item.CountsNodes, true)
}

func TestRecipesAreReadFromTheProjectsFolder(t *testing.T) {
	files := testutil.Recipes(t)
	src := source(config.Schema{}, files)
	src.FS = files.In("e2e").FS()
	src.Dir = "e2e"
	catalog, err := config.Load(src)
	testutil.NoError(t, err)
	const want = "e2e/" + testutil.Fixed
	if got := catalog.Recipes().File(testutil.Fixed).Name; got != want {
		t.Errorf("the recipe is named %q, want %q", got, want)
	}
}

func BenchmarkSelectorTypos(b *testing.B) {
	sample := testutil.Recipes(b).Without(nvidia)
	for _, size := range []int{200, 2000} {
		var master, bundle strings.Builder
		master.WriteString(strings.ReplaceAll(sample[amd], "fixed.yaml", "fixed.yaml:base"))
		bundle.WriteString("base: { a: 0 }\n")
		for i := range size {
			fmt.Fprintf(&master, "      - { tp: 1, conc-list: [1], srt-recipe: fixed.yaml:overide_%d }\n", i)
			fmt.Fprintf(&master, "      - { tp: 1, conc-list: [1], srt-recipe: fixed.yaml:overide_%d_* }\n", i)
			fmt.Fprintf(&bundle, "override_%d: { a: %d }\n", i, i)
		}
		src := source(config.Schema{}, sample.With(amd, master.String()).With(testutil.Fixed, bundle.String()))
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				_, err := config.Load(src)
				testutil.Diagnostics(b, err)
			}
		})
	}
}
