package sweepplan_test

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
)

// The tests of the single rules are in internal/lint.

type findingKind struct {
	Severity diag.Severity
	Code     diag.Code
}

func checkKinds(t *testing.T, findings diag.List, want []findingKind) {
	t.Helper()
	var got []findingKind
	for _, d := range findings {
		got = append(got, findingKind{Severity: d.Severity, Code: d.Code})
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("findings (-want +got):\n%s\n%v", diff, findings)
	}
}

func TestChangeCheck(t *testing.T) {
	sample := testutil.Sample(t).Replace(testutil.NVIDIA, "[512, 32]", "[512]").Replace(testutil.Changelog, "XXX", "2")
	adding := func(files testutil.Files, key string, fields ...string) testutil.Files {
		return files.Adding(testutil.Entry(key, "Tune it", fields...))
	}
	broken := sample.Replace(testutil.AMD, "tp: 8", "tp: 0")
	tooWide := sample.Replace(testutil.NVIDIA, "tp: 2, pp: 2", "tp: 3, pp: 2").
		Replace(testutil.Runners, "node: 8", "node: 4") // too small for the item's share of DRAM
	grown := sample.Replace(testutil.AMD, "[256, 24, 96]", "[256, 24, 96, 12]")
	strict := sample.With(testutil.Settings, "changelog-style: strict")
	skipping := sample.With(testutil.Settings, "skip-scenarios: [video]").
		Replace(testutil.AMD, "  scenarios:\n", "  scenarios:\n    video: [{ frames: 1 }]\n")
	badHistory := sample.Adding("- [broken\n")
	recipes := testutil.Recipes(t)
	all := sweepplan.CheckOptions{All: true}

	tests := []struct {
		name         string
		base, head   testutil.Files
		allowRemoved bool
		opts         sweepplan.CheckOptions
		want         []findingKind
	}{
		{name: "a change needs no entry", base: sample, head: sample},
		{
			name: "a file's name nearly fits",
			base: sample,
			head: sample.With("configs/intel-master.yml", ""),
			want: []findingKind{{diag.Warning, diag.IgnoredFile}},
		},
		{
			name: "the settings move the changelog",
			base: sample,
			head: sample.Without(testutil.Changelog).With("log.yaml", sample[testutil.Changelog]).
				With(testutil.Settings, "changelog: log.yaml"),
		},
		{
			name: "the changelog is the first",
			base: sample.Without(testutil.Changelog),
			head: adding(sample.With(testutil.Changelog, ""), single),
			want: []findingKind{{diag.Note, diag.NoBaseChangelog}},
		},
		{
			name: "old entries are removed",
			base: sample,
			head: sample.With(testutil.Changelog, ""),
			want: []findingKind{{diag.Error, diag.RemovedEntry}},
		},
		{
			name:         "that is allowed",
			base:         sample,
			head:         sample.With(testutil.Changelog, ""),
			allowRemoved: true,
			want:         []findingKind{{diag.Warning, diag.RemovedEntry}},
		},
		{
			name: "an entry with an error is not also against the strict style",
			base: strict,
			head: adding(strict, single, "colour: red"),
			want: []findingKind{{diag.Error, diag.UnknownField}},
		},
		{name: "the strict style is kept", base: strict, head: adding(strict, single)},
		{
			name: "the strict style is broken",
			base: strict,
			head: adding(strict.With(testutil.Changelog, strict[testutil.Changelog]+"\n"), single),
			want: []findingKind{{diag.Error, diag.ChangelogStyle}},
		},
		{
			name: "an unnamed config can no longer be expanded",
			base: sample,
			head: sample.Replace(testutil.NVIDIA, "tp: 2, pp: 2", "tp: 8, pp: 2"),
			want: []findingKind{{diag.Error, diag.InvalidValue}},
		},
		{name: "one that never could be is not covered", base: tooWide, head: tooWide},
		{
			name: "all covers it",
			base: tooWide,
			head: tooWide,
			opts: all,
			want: []findingKind{{diag.Error, diag.InvalidValue}},
		},
		{
			name: "the change repairs the base",
			base: broken,
			head: sample,
			want: []findingKind{{diag.Note, diag.InvalidBase}},
		},
		{
			name: "the repaired config is covered",
			base: broken,
			head: sample.Replace(testutil.AMD, ":v1.4-rocm", ""),
			want: []findingKind{{diag.Note, diag.InvalidBase}, {diag.Warning, diag.UntaggedImage}},
		},
		{
			name: "an append-only entry needs a valid base",
			base: broken,
			head: adding(sample, single, "append-only: true"),
			want: []findingKind{{diag.Error, diag.InvalidBase}},
		},
		{
			name: "an append-only entry that is refused is not also empty",
			base: sample,
			head: adding(sample, single, "append-only: true"),
			want: []findingKind{{diag.Error, diag.NotAppendOnly}},
		},
		{
			name: "a plain entry for added points could append them",
			base: sample,
			head: adding(grown, single),
			want: []findingKind{{diag.Note, diag.CouldAppend}},
		},
		{
			name: "not in a plan of evals only",
			base: sample,
			head: adding(grown, single),
			opts: sweepplan.CheckOptions{Plan: sweepplan.Options{EvalsOnly: true}},
		},
		{
			name: "nor in one of all evals",
			base: sample,
			head: adding(grown, single),
			opts: sweepplan.CheckOptions{Plan: sweepplan.Options{AllEvals: true}},
		},
		{name: "a skipped scenario is left alone", base: skipping, head: skipping},
		{
			name: "a skipped scenario is edited",
			base: skipping,
			head: skipping.Replace(testutil.AMD, "frames: 1", "frames: 2"),
			want: []findingKind{{diag.Warning, diag.SkippedScenario}},
		},
		{
			name: "an entry leaves it out",
			base: skipping,
			head: adding(skipping, single, "scenario-type: [fixed-seq-len]"),
		},
		{name: "a missing launcher is no finding", base: recipes, head: adding(recipes, single)},
		{name: "history is not read", base: badHistory, head: badHistory},
		{
			name: "all reads it, and tells its errors from a new entry's",
			base: badHistory,
			head: adding(badHistory, single, "colour: red"),
			opts: all,
			want: []findingKind{{diag.Warning, diag.Syntax}, {diag.Error, diag.UnknownField}},
		},
		{
			name: "the settings ignore a warning, but never an error",
			base: sample,
			head: sample.With(testutil.Settings, "ignore: [duplicate-key, unlisted-change]").
				Replace(testutil.AMD, "v1.4", "v1.5").
				Replace(testutil.NVIDIA, "  disagg: true\n", "  disagg: true\n  disagg: true\n"),
			want: []findingKind{{diag.Error, diag.DuplicateKey}},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			change := sweepplan.Change{Base: test.base.FS(), Head: test.head.FS(), AllowRemoved: test.allowRemoved}
			checkKinds(t, change.Check(test.opts), test.want)
		})
	}
}

func TestCheckOfAProject(t *testing.T) {
	sample := testutil.Sample(t).FS()
	tests := []struct {
		name     string
		findings diag.List
		want     []findingKind
	}{
		{
			name:     "every config and entry is covered",
			findings: sweepplan.Check(sample),
			want:     []findingKind{{diag.Warning, diag.DuplicatePoint}, {diag.Warning, diag.PRLink}},
		},
		{
			name:     "the caller's settings count",
			findings: sweepplan.CheckWith(sample, sweepplan.Settings{Ignore: []diag.Code{diag.PRLink}}, nil),
			want:     []findingKind{{diag.Warning, diag.DuplicatePoint}},
		},
		{
			name:     "there is no file system",
			findings: sweepplan.Check(nil),
			want:     []findingKind{{diag.Error, diag.InvalidValue}},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) { checkKinds(t, test.findings, test.want) })
	}
}

// A refusingBinder refuses the rows of one config, and notes whose rows it gets in each call.
type refusingBinder struct {
	refused string
	err     error
	calls   [][]string
}

func (b *refusingBinder) Bind(rows jobsplit.Jobs) ([]sweepplan.Answer, error) {
	var configs []string
	answers := make([]sweepplan.Answer, len(rows))
	for i, job := range rows {
		configs = append(configs, job.Row.Config)
		if job.Row.Config == b.refused {
			answers[i].Error = "no such model"
		}
	}
	slices.Sort(configs)
	b.calls = append(b.calls, slices.Compact(configs))
	return answers, b.err
}

func TestCheckAsksTheBinderOnce(t *testing.T) {
	base := testutil.Sample(t)
	grown := base.Replace(testutil.AMD, "conc-end: 64", "conc-end: 128")
	asking := testutil.Entry(single+","+onePoint, "Rerun evals")
	tests := []struct {
		name        string
		head        testutil.Files
		binder      refusingBinder
		wantConfigs []string
		want        []findingKind
	}{
		{
			name:        "the entry is planned again as append-only",
			head:        grown.Adding(testutil.Entry(onePoint, "Add a point")),
			wantConfigs: []string{onePoint},
			want:        []findingKind{{diag.Note, diag.CouldAppend}},
		},
		{
			name:        "a covered config that no entry names is refused",
			head:        grown.Adding(testutil.Entry(single, "Tune it")),
			binder:      refusingBinder{refused: onePoint},
			wantConfigs: []string{single, onePoint},
			want:        []findingKind{{diag.Warning, diag.UnlistedChange}, {diag.Error, diag.Bind}},
		},
		{
			name:        "the check goes on with the entry's other configs",
			head:        base.Adding(asking),
			binder:      refusingBinder{refused: onePoint},
			wantConfigs: []string{single, onePoint},
			want:        []findingKind{{diag.Error, diag.Bind}, {diag.Warning, diag.MissingEvalsOnly}},
		},
		{
			name:        "the binder fails",
			head:        base.Adding(asking),
			binder:      refusingBinder{err: errors.New("it crashed")},
			wantConfigs: []string{single, onePoint},
			want:        []findingKind{{diag.Error, diag.Bind}},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			change := sweepplan.Change{Base: base.FS(), Head: test.head.FS()}
			findings := change.Check(sweepplan.CheckOptions{Plan: sweepplan.Options{Binder: &test.binder}})
			checkKinds(t, findings, test.want)
			if diff := cmp.Diff([][]string{test.wantConfigs}, test.binder.calls); diff != "" {
				t.Errorf("calls (-want +got):\n%s", diff)
			}
			if got := errors.Is(findings, sweepplan.ErrLauncher); got != (test.binder.err != nil) {
				t.Errorf("errors.Is(findings, ErrLauncher) = %t", got)
			}
		})
	}
}

func ExampleCheck() {
	for _, finding := range sweepplan.Check(os.DirFS("examples/project")) {
		fmt.Println(finding.Pos, finding.Code)
	}
	// Output:
	// configs/nvidia-master.yaml:27:9 duplicate-point
	// perf-changelog.yaml:11:12 pr-link
}

func ExampleCheckWith() {
	settings := sweepplan.Settings{Masters: []string{"configs/amd-master.yaml"}}
	for _, finding := range sweepplan.CheckWith(os.DirFS("examples/project"), settings, nil) {
		fmt.Println(finding.Pos, finding.Code)
	}
	// Output:
	// perf-changelog.yaml:11:12 pr-link
}
