package sweepplan_test

import (
	"fmt"
	"io/fs"
	"slices"
	"testing"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

// An unreadableFile is a file system in which one file cannot be opened.
type unreadableFile struct {
	fs.FS
	name string
}

func (u unreadableFile) Open(name string) (fs.File, error) {
	if name == u.name {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrPermission}
	}
	return u.FS.Open(name)
}

func TestWhichEntriesOfAChangeAreNew(t *testing.T) {
	const log, settings = testutil.Changelog, testutil.Settings
	sample := testutil.Sample(t)
	added := sample.Adding(entry(onePoint))
	emptyLog := sample.With(log, "")
	movedLog := func(files testutil.Files) testutil.Files {
		return files.Without(log).With("log.yaml", files[log]).With(settings, "changelog: log.yaml")
	}
	tests := []struct {
		name         string
		change       sweepplan.Change
		wantEntries  int
		wantWarnings []diag.Code
		wantErrors   []diag.Code
	}{{
		name:        "an added entry is new",
		change:      between(sample, added),
		wantEntries: 1,
	}, {
		name:       "no new entry is an error",
		change:     between(sample, sample),
		wantErrors: []diag.Code{diag.NoNewEntry},
	}, {
		name:         "unless that is allowed",
		change:       sweepplan.Change{Base: sample.FS(), Head: sample.FS(), AllowEmpty: true},
		wantWarnings: []diag.Code{diag.NoJobs},
	}, {
		name:       "a removed entry is an error, and the only one",
		change:     between(added, sample),
		wantErrors: []diag.Code{diag.RemovedEntry},
	}, {
		name:         "an allowed removal needs no new entry",
		change:       sweepplan.Change{Base: added.FS(), Head: sample.FS(), AllowRemoved: true},
		wantWarnings: []diag.Code{diag.RemovedEntry, diag.NoJobs},
	}, {
		name:         "a base with no changelog makes every entry new",
		change:       between(sample.Without(log), emptyLog.Adding(entry(onePoint))),
		wantEntries:  1,
		wantWarnings: []diag.Code{diag.NoBaseChangelog},
	}, {
		name:         "that is not worth a note if there is no entry",
		change:       sweepplan.Change{Base: sample.Without(log).FS(), Head: emptyLog.FS(), AllowEmpty: true},
		wantWarnings: []diag.Code{diag.NoJobs},
	}, {
		name:        "nor if the base has an empty changelog",
		change:      between(emptyLog, emptyLog.Adding(entry(onePoint))),
		wantEntries: 1,
	}, {
		name:        "a changelog that the change moves keeps its history",
		change:      between(sample, movedLog(added)),
		wantEntries: 1,
	}, {
		name:        "so does one that it moves back",
		change:      between(movedLog(sample), added),
		wantEntries: 1,
	}, {
		name:       "a base whose changelog cannot be found for its broken settings does not pass for empty",
		change:     between(movedLog(sample).With(settings, "["), added),
		wantErrors: []diag.Code{diag.Unreadable},
	}, {
		name:        "an entry that the base gained after the fork is not removed",
		change:      sweepplan.Change{Base: sample.Adding(entry(multi)).FS(), Fork: sample.FS(), Head: added.FS()},
		wantEntries: 1,
	}, {
		name: "nor if the fork had no changelog at all",
		change: sweepplan.Change{
			Base: sample.FS(),
			Fork: sample.Without(log).FS(),
			Head: emptyLog.Adding(entry(onePoint)).FS(),
		},
		wantEntries: 1,
	}, {
		name:       "the base's changelog cannot be read",
		change:     sweepplan.Change{Base: unreadableFile{sample.FS(), log}, Head: added.FS()},
		wantErrors: []diag.Code{diag.Unreadable},
	}, {
		name:       "the fork's changelog cannot be read",
		change:     sweepplan.Change{Base: sample.FS(), Fork: unreadableFile{sample.FS(), log}, Head: added.FS()},
		wantErrors: []diag.Code{diag.Unreadable},
	}, {
		name:       "the head has no changelog",
		change:     between(sample, sample.Without(log)),
		wantErrors: []diag.Code{diag.Unreadable},
	}}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			plan, err := test.change.Plan(sweepplan.Options{})
			testutil.Same(t, fmt.Sprint("errors in ", err), testutil.Codes(diag.From(err)), test.wantErrors)
			if err == nil {
				testutil.Same(t, "entries", len(plan.Entries), test.wantEntries)
				testutil.Same(t, "warnings", testutil.Codes(plan.Warnings), test.wantWarnings)
			}
		})
	}
}

func TestHowTheBaseOfAChangeIsRead(t *testing.T) {
	const settings = testutil.Settings
	sample := testutil.Sample(t)
	appendPoint := func(files testutil.Files) testutil.Files {
		grown := files.Replace(testutil.AMD, "[256, 24, 96]", "[256, 24, 96, 12]")
		return grown.Adding(entry(single, "append-only: true"))
	}
	retire := func(files testutil.Files) testutil.Files {
		return withoutBelowFloor(files).Adding(entry(belowFloor, "retired: true"))
	}
	movedBase := sample.Replace(testutil.NVIDIA, "trt:0.9", "trt:1.0")
	inBench := moved(sample, "configs/", "bench/")
	const benchSettings = "masters: [bench/*-master.yaml]\nrunners: bench/runners.yaml\n"
	extraField := sample.Replace(testutil.AMD, "tp: 1,", "tp: 1, ratio: 2,")
	noHardware := sample.Replace(testutil.Runners, "cluster:b200-east:\n", "cluster:b200-west:\n")
	tests := []struct {
		name   string
		change sweepplan.Change
		want   []diag.Code
	}{{
		name:   "what the base did after the fork counts as undone",
		change: sweepplan.Change{Base: movedBase.FS(), Fork: sample.FS(), Head: appendPoint(sample).FS()},
		want:   []diag.Code{diag.NotAppendOnly},
	}, {
		name:   "unless ConfigBase is the fork",
		change: sweepplan.Change{Base: movedBase.FS(), ConfigBase: sample.FS(), Head: appendPoint(sample).FS()},
	}, {
		name:   "the base follows its own settings",
		change: between(inBench.With(settings, benchSettings), appendPoint(sample)),
	}, {
		name:   "or the head's, if its own find no config",
		change: between(inBench, moved(appendPoint(sample), "configs/", "bench/").With(settings, benchSettings)),
	}, {
		name:   "or the head's, if its own refuse a field",
		change: between(extraField, appendPoint(extraField).With(settings, "extra-fields: [ratio]")),
	}, {
		name:   "or the head's, if its own are broken",
		change: between(sample.With(settings, "["), appendPoint(sample)),
	}, {
		name:   "a base with an error cannot be appended to",
		change: between(extraField, appendPoint(sample)),
		want:   []diag.Code{diag.InvalidBase},
	}, {
		name:   "nor can one whose config cannot be expanded",
		change: between(withTooManyPoints(sample), sample.Adding(entry(onePoint, "append-only: true"))),
		want:   []diag.Code{diag.InvalidBase},
	}, {
		name:   "a head whose config cannot be expanded has only that error",
		change: between(noHardware, noHardware.Adding(entry(bothKinds+","+single, "append-only: true"))),
		want:   []diag.Code{diag.InvalidValue},
	}, {
		name:   "a plain entry does not mind a base with an error",
		change: between(extraField, sample.Adding(entry(single))),
	}, {
		name:   "nor does a retired one",
		change: between(extraField, retire(sample)),
	}, {
		name:   "unless the base's keys cannot be read",
		change: between(sample.With(testutil.AMD, "["), retire(sample)),
		want:   []diag.Code{diag.InvalidBase},
	}}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := test.change.Plan(sweepplan.Options{})
			testutil.Same(t, fmt.Sprint("errors in ", err), testutil.Codes(diag.From(err)), test.want)
		})
	}
}

func TestAnErrorOfTheBaseHasItsLineOnlyInTheMessage(t *testing.T) {
	sample := testutil.Sample(t)
	tests := []struct {
		name        string
		base        fs.FS
		wantMessage string
		wantHint    string
	}{{
		name:        "an error in the first line",
		base:        sample.With(testutil.AMD, "\ta: 1").FS(),
		wantMessage: "the base revision cannot be compared with: line 1: a tab is used for indentation",
		wantHint:    "fix that in a change of its own, or choose another base",
	}, {
		name:        "an error of the whole file",
		base:        unreadableFile{FS: sample.FS(), name: testutil.AMD},
		wantMessage: "the base revision cannot be compared with: cannot read the file: permission denied",
		wantHint:    "make that file of the base readable, or choose another base",
	}}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := sweepplan.Change{Base: test.base, Head: sample.FS()}.Diff()
			errs := testutil.Diagnostics(t, err)
			testutil.Same(t, "errors", testutil.Codes(errs), []diag.Code{diag.InvalidBase})
			testutil.Same(t, "position", errs[0].Pos, diag.Pos{File: testutil.AMD})
			testutil.Same(t, "message", errs[0].Message, test.wantMessage)
			testutil.Same(t, "hint", errs[0].Hint, test.wantHint)
		})
	}
}

func TestAtMost500ErrorsForAFile(t *testing.T) {
	tests := []struct {
		name      string
		entries   []string
		wantCount int
		wantLast  diag.Code
	}{{
		name:      "500 unknown keys are all listed",
		entries:   slices.Repeat([]string{entry("owl")}, 500),
		wantCount: 500,
		wantLast:  diag.UnknownConfig,
	}, {
		name:      "more end in one error that says so",
		entries:   slices.Repeat([]string{entry("owl")}, 600),
		wantCount: 501,
		wantLast:  diag.Limit,
	}, {
		name:      "errors of different stages count together",
		entries:   slices.Repeat([]string{entry("owl", "colour: red")}, 300),
		wantCount: 501,
		wantLast:  diag.Limit,
	}}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := fromSample(t, testutil.Sample(t).Adding(test.entries...)).Plan(sweepplan.Options{})
			errs := testutil.Diagnostics(t, err)
			testutil.Same(t, "errors", len(errs), test.wantCount)
			testutil.Same(t, "the last", errs[len(errs)-1].Code, test.wantLast)
		})
	}
}

func TestAProjectInASubfolder(t *testing.T) {
	sample := testutil.Recipes(t)
	head := sample.Adding(entry(single))
	want, err := between(sample, head).Plan(sweepplan.Options{})
	testutil.NoError(t, err)
	tests := map[string]sweepplan.Change{
		"it stays there": between(sample.In("e2e"), head.In("e2e").With("docs/x.md", "")),
		"it moves in":    between(sample, head.In("e2e")),
		"it moves out":   between(sample.In("e2e"), head),
	}
	for name, change := range tests {
		t.Run(name, func(t *testing.T) {
			plan, err := change.Plan(sweepplan.Options{})
			testutil.NoError(t, err)
			testutil.Same(t, "plan", testutil.JSON(t, plan), testutil.JSON(t, want))
		})
	}
}

func TestAnEditOfARecipe(t *testing.T) {
	const zip = "base: { a: 1, b: { c: '2' } }\noverride_x: { a: 2 }\nzip_override_y: { conc: [4, 8], d: [5] }\n"
	base := testutil.Recipes(t).With(testutil.Fixed, zip)
	// Items name the first bundle with no selector, and the second with one.
	whole := func(old, edited string) testutil.Files { return base.Replace(testutil.Fixed, old, edited) }
	variant := func(old, edited string) testutil.Files { return base.Replace(testutil.Bundle, old, edited) }
	tests := []struct {
		name        string
		head        testutil.Files
		wantChanged int // points
	}{
		{"a comment", base.With(testutil.Disagg, "# why\n"+base[testutil.Disagg]), 0},
		{"order and spelling", whole("{ a: 1, b: { c: '2' } }", `{ b: { c: "2" }, a: 0x1 }`), 0},
		{"text for a number", whole("'2'", "2"), 10},
		{"a plain file", base.With(testutil.Disagg, base[testutil.Disagg]+"name: x\n"), 3},
		{"the variant in use", variant("override_2p1d:\n", "override_2p1d:\n  name: x\n"), 3},
		{"the base under three variants", variant("base:\n", "base:\n  name: x\n"), 6},
		{"what a variant deletes", variant("{ node: dedicated }", "{ node: dedicated, x: 1 }"), 4},
		{"another column", variant("[1, 2]", "[9, 2]"), 0},
		{"its own column", variant("[1, 2]", "[1, 9]"), 1},
		{"a new variant", base.With(testutil.Fixed, zip+"override_z: { a: 3 }\n"), 0},
		{"a zip block that grows", whole("[4, 8]", "[4, 6, 8]"), 0},
		{"a zip block that shrinks", whole("[4, 8]", "[4]"), 10},
		{"a zip block's only element", whole("[5]", "[6]"), 10},
		{"a bundle's schema", base.With(testutil.Fixed, "schema: 2\n"+zip), 10},
		{"a lost variant", whole("override_x: { a: 2 }\n", ""), 10},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			diff, err := between(base, test.head).Diff()
			testutil.NoError(t, err)
			var changed int
			var file string
			for _, config := range diff.Configs {
				for _, setup := range config.Changed {
					changed += len(setup.Conc)
					file = setup.EditedFile
				}
			}
			testutil.Same(t, "changed points", changed, test.wantChanged)

			findings := between(base, test.head).Check(sweepplan.CheckOptions{})
			grown := test.head.Replace(testutil.AMD, "[32, 128]", "[32, 128, 256]")
			_, err = between(base, grown.Adding(entry(single, "append-only: true"))).Plan(sweepplan.Options{})
			if test.wantChanged == 0 {
				testutil.Same(t, "findings", testutil.Codes(findings), nil)
				testutil.NoError(t, err)
				return
			}
			testutil.Contains(t, findings.Error(), file)
			testutil.Contains(t, fmt.Sprint(err), file)
		})
	}
}

func TestANodeSizeChangesThePointsThatAreCountedByIt(t *testing.T) {
	base := testutil.Recipes(t)
	diff, err := between(base, base.Replace(testutil.Runners, "gpus-per-node: 4", "gpus-per-node: 8")).Diff()
	testutil.NoError(t, err)
	testutil.Same(t, "configs", len(diff.Configs), 1)
	changed := diff.Configs[0].Changed
	testutil.Same(t, "setups", len(changed), 1)
	testutil.Same(t, "concurrencies", changed[0].Conc, []int{256})
	testutil.Same(t, "fields", changed[0].Fields, []sweepplan.FieldDiff{{Name: "node-count", Old: "5", New: "4"}})
}

func TestACallersBaseIsUsedInPlaceOfTheChanges(t *testing.T) {
	sample := testutil.Sample(t)
	head := withoutBelowFloor(sample)
	// The change's own base lacks the config too, so only the caller's knows the key.
	opts := sweepplan.Options{Base: open(t, sample)}
	_, err := between(head, head.Adding(entry(belowFloor, "retired: true"))).Plan(opts)
	testutil.NoError(t, err)
	_, err = between(head, head.Adding(entry(belowFloor))).Plan(opts)
	testutil.Contains(t, fmt.Sprint(err), "this change deletes that config")
}

func TestEntriesArePlannedAroundErrors(t *testing.T) {
	sample := testutil.Sample(t)
	noHardware := sample.Replace(testutil.Runners, "cluster:b200-east:\n", "cluster:b200-west:\n")
	// Only planning finds that this entry starts no job.
	empty := entry(belowFloor, "evals-only: true")
	tests := []struct {
		name string
		head testutil.Files
		want []diag.Code
	}{{
		name: "an entry is planned beside a config that cannot be read",
		head: sample.Replace(testutil.NVIDIA, "conc-end: 100", "conc-end: x").Adding(empty),
		want: []diag.Code{diag.InvalidValue, diag.NoJobs, diag.ConfigNotEvaluated},
	}, {
		name: "an entry that names that config is not taken for empty",
		head: sample.Replace(testutil.NVIDIA, "conc-end: 100", "conc-end: x").Adding(entry(multi)),
		want: []diag.Code{diag.InvalidValue},
	}, {
		name: "a config that cannot be expanded is one error, and the entry's other configs are planned",
		head: noHardware.Adding(entry(bothKinds + "," + belowFloor)),
		want: []diag.Code{diag.InvalidValue, diag.ConfigNotEvaluated},
	}, {
		name: "an append-only entry is not planned beside a config that cannot be read",
		head: sample.Replace(testutil.NVIDIA, "conc-end: 100", "conc-end: x").
			Adding(entry(single, "append-only: true")),
		want: []diag.Code{diag.InvalidValue},
	}, {
		name: "a key that is no text is not also unknown",
		head: sample.Adding(entry("owl")).Replace(testutil.Changelog, `"owl"`, "{a: b}"),
		want: []diag.Code{diag.InvalidValue},
	}, {
		name: "no entry is planned if one has an unknown key",
		head: sample.Adding(empty, entry("owl", "evals-only: true")),
		want: []diag.Code{diag.UnknownConfig},
	}}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			findings := fromSample(t, test.head).Check(sweepplan.CheckOptions{})
			testutil.Same(t, fmt.Sprint("findings in ", findings), testutil.Codes(findings), test.want)
		})
	}
}
