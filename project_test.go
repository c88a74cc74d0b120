package sweepplan_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// moved returns the files with part of each name replaced.
func moved(files testutil.Files, from, to string) testutil.Files {
	out := testutil.Files{}
	for name, text := range files {
		out[strings.Replace(name, from, to, 1)] = text
	}
	return out
}

func TestFilesAreFound(t *testing.T) {
	sample := testutil.Sample(t)
	const overlapping = "masters: [./bench/amd-master.yaml, bench/*-master.yaml]\nrunners: bench\\runners.yaml"
	tests := map[string]testutil.Files{
		"in the April place":           moved(sample, "configs/", ".github/configs/"),
		"configs wins over .github":    sample.With(".github/configs/old-master.yaml", "broken: ["),
		"beside an editor's leftovers": sample.With("configs/.#amd-master.yaml", "broken: ["),
		"by overlapping settings":      moved(sample, "configs/", "bench/").With(testutil.Settings, overlapping),
		"with empty settings":          sample.With(testutil.Settings, "# nothing yet\n"),
		"in the only subfolder":        sample.In("e2e"),
	}
	for name, files := range tests {
		t.Run(name, func(t *testing.T) {
			testutil.Same(t, "keys", open(t, files).Catalog().Keys(), open(t, sample).Catalog().Keys())
		})
	}
}

func TestOpenRefusals(t *testing.T) {
	sample := testutil.Sample(t)
	recipes := testutil.Recipes(t)
	tests := []struct {
		name      string
		fsys      fs.FS
		settings  sweepplan.Settings
		wantText  string
		wantCause error
	}{{
		name:      "outside a project, one error says it all",
		fsys:      testutil.Files{}.FS(),
		wantText:  "configs/*-master.yaml: no such file",
		wantCause: fs.ErrNotExist,
	}, {
		name:      "of two projects in subfolders, neither is taken",
		fsys:      sample.In("a").With("b/"+testutil.Settings, "").FS(),
		wantCause: fs.ErrNotExist,
	}, {
		name:      "the runners file is missing",
		fsys:      sample.Without(testutil.Runners).FS(),
		wantText:  "configs/runners.yaml: no such file",
		wantCause: fs.ErrNotExist,
	}, {
		name:      "so the recipe layout is not turned on",
		fsys:      recipes.Without(testutil.Runners).FS(),
		wantText:  "configs/runners.yaml: no such file",
		wantCause: fs.ErrNotExist,
	}, {
		name:      "the folder of the masters cannot be listed",
		fsys:      unreadableFile{sample.FS(), "configs"},
		wantText:  "configs: cannot read",
		wantCause: fs.ErrPermission,
	}, {
		name:      "one of the folders that a pattern matches cannot be listed",
		fsys:      unreadableFile{sample.With("more/b-master.yaml", "").FS(), "more"},
		settings:  sweepplan.Settings{Masters: []string{"*/*-master.yaml"}},
		wantText:  "more: cannot read",
		wantCause: fs.ErrPermission,
	}, {
		name:      "a recipe is missing",
		fsys:      recipes.Without(testutil.Disagg).FS(),
		wantCause: fs.ErrNotExist,
	}, {
		name:      "a master cannot be read",
		fsys:      unreadableFile{sample.FS(), testutil.AMD},
		wantCause: fs.ErrPermission,
	}, {
		name:      "the settings cannot be read",
		fsys:      unreadableFile{sample.FS(), testutil.Settings},
		wantCause: fs.ErrPermission,
	}, {
		name:     "one of the patterns matches nothing",
		fsys:     sample.With(testutil.Settings, "masters: [configs/*-master.yaml, more/*.yaml]").FS(),
		wantText: "more/*.yaml: no such file",
	}, {
		name:     "a master is named twice",
		fsys:     sample.FS(),
		settings: sweepplan.Settings{Masters: []string{testutil.AMD, testutil.AMD}},
		wantText: "given twice",
	}, {
		name:     "an absolute path is no path of an fs.FS",
		fsys:     os.DirFS("examples/project"),
		settings: sweepplan.Settings{Masters: []string{"/configs/amd-master.yaml"}},
		wantText: "absolute",
	}, {
		name:     "positions are from the root of the file system",
		fsys:     recipes.With(testutil.Disagg, "[").In("e2e").FS(),
		wantText: "e2e/" + testutil.Disagg + ":1:1",
	}, {
		name:     "suites would have no effect outside the recipe layout",
		fsys:     sample.With(testutil.Settings, recipes[testutil.Settings]).FS(),
		wantText: "suites need the recipe layout",
	}}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			project, err := sweepplan.OpenWith(test.fsys, test.settings)
			testutil.Same(t, "there is a project", project != nil, false)
			testutil.Same(t, fmt.Sprint("errors in ", err), len(testutil.Diagnostics(t, err)), 1)
			testutil.Contains(t, err.Error(), test.wantText)
			if test.wantCause != nil && !errors.Is(err, test.wantCause) {
				t.Errorf("got %v, want the cause %q", err, test.wantCause)
			}
		})
	}
}

func TestMisuseIsAnError(t *testing.T) {
	errOf := func(_ any, err error) error { return err }
	sample := testutil.Sample(t)
	project := open(t, sample)
	change := fromSample(t, sample.Adding(entry(single)))
	var nilProject *sweepplan.Project
	zero := &sweepplan.Project{}
	zeroBase := sweepplan.Options{Base: zero}
	both := sweepplan.Options{Binder: &fakeLauncher{}, Fingerprinter: &fakeFingerprinter{}}
	keys := []string{single}
	const notOpened = "must come from"
	tests := []struct {
		name string
		err  error
		want string
	}{
		{"Open with no file system", errOf(sweepplan.Open(nil)), "is nil"},
		{"ReadSettings with no file system", errOf(sweepplan.ReadSettings(nil)), "is nil"},
		{"invalid settings", errOf(sweepplan.OpenWith(sample.FS(), sweepplan.Settings{MinEvalConc: -1})), "-1"},
		{"a sweep of a nil project", errOf(nilProject.Sweep(matrix.Selection{}, jobsplit.Default)), notOpened},
		{"a plan of a zero project", errOf(zero.Plan(naming(single), sweepplan.Options{})), notOpened},
		{"an explanation of a zero project", errOf(zero.Explain(keys, sweepplan.Options{})), notOpened},
		{"the catalog of a nil project", errOf(nilProject.Catalog().Expand(matrix.Selection{})), notOpened},
		{"a zero base of a plan", errOf(project.Plan(naming(single), zeroBase)), notOpened},
		{"a zero base of a change's plan", errOf(change.Plan(zeroBase)), notOpened},
		{"a zero base of a change's explanation", errOf(change.Explain(keys, zeroBase)), notOpened},
		{"a zero base of a check", change.Check(sweepplan.CheckOptions{Plan: zeroBase}), notOpened},
		{"a Binder and a Fingerprinter", errOf(project.Explain(keys, both)), "cannot have both"},
		{"a sweep with no mode", errOf(project.Sweep(matrix.Selection{}, 0)), "invalid mode"},
		{"a change with no base", errOf(sweepplan.Change{Head: sample.FS()}.Plan(zeroBase)), "both Base and Head"},
		{"an explanation with no change", errOf(sweepplan.Change{}.Explain(keys, zeroBase)), "both Base and Head"},
		{"a check with no change", sweepplan.Change{}.Check(sweepplan.CheckOptions{}), "both Base and Head"},
		{"a diff with no change", errOf(sweepplan.Change{}.Diff()), "both Base and Head"},
		{"a fix with no change", errOf(sweepplan.Change{}.Fix(0)), "both Base and Head"},
		{"a change with no head", errOf(sweepplan.Change{Base: sample.FS()}.Plan(zeroBase)), "both Base and Head"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) { testutil.Contains(t, fmt.Sprint(test.err), test.want) })
	}
}

func TestAProjectCanBeShared(t *testing.T) {
	project := open(t, testutil.Sample(t))
	plans := make([]*sweepplan.Plan, 8)
	errs := make([]error, len(plans))
	var wg sync.WaitGroup
	for i := range plans {
		wg.Go(func() { plans[i], errs[i] = project.Plan(naming("*"), sweepplan.Options{TrimConc: true}) })
	}
	wg.Wait()
	testutil.NoError(t, errors.Join(errs...))
	for _, plan := range plans[1:] {
		testutil.Same(t, "plan", testutil.JSON(t, plan), testutil.JSON(t, plans[0]))
	}
}

func TestTheEvalPolicyOfAProject(t *testing.T) {
	recipes := testutil.Recipes(t)
	withSuites := func(suites map[string]evalselect.Suite) evalselect.Policy {
		policy := evalselect.RecipePolicy()
		policy.Suites = suites
		return policy
	}
	small := testutil.Project{{Key: "a", Fixed: []testutil.Item{{TP: 2, Conc: []int{4}}}}}.Files(testutil.Block)
	tests := []struct {
		name      string
		files     testutil.Files
		overrides sweepplan.Settings
		want      evalselect.Policy
	}{
		{name: "with no settings", files: small, want: evalselect.DefaultPolicy()},
		{
			name:      "the caller's settings replace the file's field by field",
			files:     small.With(testutil.Settings, "evals: { seq-lens: [1k1k], min-conc: 48 }"),
			overrides: sweepplan.Settings{MinEvalConc: 2},
			want:      evalselect.Policy{MinConc: 2, SeqLens: []string{"1k1k"}},
		},
		{name: "with clusters", files: recipes.Without(testutil.Settings), want: evalselect.RecipePolicy()},
		{
			name:  "with the layout stated",
			files: small.With(testutil.Settings, "layout: recipes"),
			want:  evalselect.RecipePolicy(),
		},
		{
			name:  "with suites of its own",
			files: recipes,
			want:  withSuites(map[string]evalselect.Suite{"wren": {Framework: "wren-vendor", Name: "wren_tool_calls"}}),
		},
		{
			name:      "the caller's suites replace the file's",
			files:     recipes,
			overrides: sweepplan.Settings{EvalSuites: map[string]evalselect.Suite{"owl": {Framework: "a", Name: "b"}}},
			want:      withSuites(map[string]evalselect.Suite{"owl": {Framework: "a", Name: "b"}}),
		},
		{name: "with no suites", files: recipes.With(testutil.Settings, "evals: {suites: {}}"), want: withSuites(nil)},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			project, err := sweepplan.OpenWith(test.files.FS(), test.overrides)
			testutil.NoError(t, err)
			copied := project.EvalPolicy()
			clear(copied.SeqLens)
			clear(copied.Suites)
			testutil.Same(t, "policy", project.EvalPolicy(), test.want)
		})
	}
}

func TestANilProjectHasNoEvalPolicy(t *testing.T) {
	var project *sweepplan.Project
	testutil.Same(t, "policy", project.EvalPolicy(), evalselect.Policy{})
}

func TestAForkNeedsOnlySettings(t *testing.T) {
	const settings = `
changelog: log.yaml
repository: fork/bench
seq-lens: { 1k8k: [1024, 8192] }
evals: { seq-lens: [1k8k], min-conc: 48 }
spec-decoding: [dspark]
extra-fields: [hicache-ratio]
ignore: [unknown-runner]
`
	base := testutil.Sample(t)
	head := moved(base.Adding(entry(single)), testutil.Changelog, "log.yaml").With(testutil.Settings, settings).
		Replace(testutil.AMD, "osl: 1024", "osl: 8192").
		Replace(testutil.AMD, "runner: mi355x", "runner: mi400").
		Replace(testutil.AMD, "tp: 8,", "tp: 8, spec-decoding: dspark, hicache-ratio: 2.0,")
	change := between(moved(base, testutil.Changelog, "log.yaml"), head)

	plan, err := change.Plan(sweepplan.Options{})
	testutil.NoError(t, err)
	testutil.Contains(t, testutil.JSON(t, plan), `"1k8k":[`, `"hicache-ratio":2.0`)
	evals := plan.Jobs.Evals()
	testutil.Same(t, "evals", len(evals), 1)
	testutil.Same(t, "the eval's concurrency", evals[0].Row.Conc, []int{48})
	testutil.Same(t, "findings", testutil.Codes(change.Check(sweepplan.CheckOptions{})), []diag.Code{diag.PRLink})

	change.Settings, err = sweepplan.ReadSettings(head.FS())
	testutil.NoError(t, err)
	change.Head = head.Without(testutil.Settings).FS()
	same, err := change.Plan(sweepplan.Options{})
	testutil.NoError(t, err)
	testutil.Same(t, "the plan with the settings as a Go value", testutil.JSON(t, same), testutil.JSON(t, plan))
}
