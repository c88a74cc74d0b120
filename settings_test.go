package sweepplan_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
	"github.com/sweepplan/sweepplan/rule"
)

func readSettings(text string) (sweepplan.Settings, error) {
	return sweepplan.ReadSettings(testutil.Files{testutil.Settings: text}.FS())
}

const everySetting = `
masters: [./bench/*.yaml]
runners: bench\runners.yaml
changelog: log.yaml
changelog-style: strict
repository: example/bench
layout: recipes
seq-lens: { 1k8k: [1024, 8192] }
evals: { seq-lens: [1k8k], min-conc: 1, suites: { wren: { framework: vendor, suite: tools } } }
spec-decoding: [dspark]
extra-fields: [ratio]
skip-scenarios: [video]
ignore: [unknown-runner]
minutes:
  - { where: { multinode: yes, hardware: [b200, "mi*"] }, benchmark: 80, eval: 1 }
budget:
  - { unless: { seq-len: 1k1k }, gpu-hours: 500 }
forbid:
  - { because: retired }
watch:
  - { files: [./scripts/*.sh] }
`

func TestEverySettingIsRead(t *testing.T) {
	got, err := readSettings(everySetting)
	testutil.NoError(t, err)
	want := sweepplan.Settings{
		Masters:        []string{"bench/*.yaml"},
		Runners:        "bench/runners.yaml",
		Changelog:      "log.yaml",
		ChangelogStyle: sweepplan.StrictStyle,
		Repository:     "example/bench",
		Schema: matrix.Schema{
			SeqLens:       []matrix.SeqLen{{Name: "1k8k", ISL: 1024, OSL: 8192}},
			SpecDecoding:  []string{"dspark"},
			ExtraFields:   []string{"ratio"},
			SkipScenarios: []matrix.Scenario{"video"},
			Layout:        matrix.RecipeLayout,
		},
		EvalSeqLens: []string{"1k8k"},
		MinEvalConc: 1,
		EvalSuites:  map[string]evalselect.Suite{"wren": {Framework: "vendor", Name: "tools"}},
		Ignore:      []diag.Code{diag.UnknownRunner},
		Minutes: []rule.Minutes{{
			Match:     rule.Match{Where: rule.Patterns{rule.MultiNode: {"true"}, rule.Hardware: {"b200", "mi*"}}},
			Benchmark: 80,
			Eval:      1,
		}},
		Budget: []rule.Budget{{Match: rule.Match{Unless: rule.Patterns{rule.SeqLen: {"1k1k"}}}, GPUHours: 500}},
		Forbid: []rule.Forbid{{Because: "retired"}},
		Watch: []rule.Watch{{
			Files:   []string{"scripts/*.sh"},
			FilePos: []diag.Pos{{File: testutil.Settings, Line: 21, Column: 15}},
		}},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("settings (-want +got):\n%s", diff)
	}
}

func TestAWrongSettingIsOneErrorAtItsPlace(t *testing.T) {
	tests := []struct {
		text string
		at   string // the text that the error points at
		code diag.Code
		says string // part of the message or hint
	}{
		{text: "master: [a]", at: "master", code: diag.UnknownField, says: `"masters"`},
		{text: "runners: ../r.yaml", at: "../r", code: diag.InvalidValue, says: "outside the project"},
		{text: "repository: https://a/b", at: "https", code: diag.InvalidValue, says: "owner/name"},
		{text: "changelog-style: strikt", at: "strikt", code: diag.InvalidValue, says: `"strict"`},
		{text: "layout: recipe", at: "recipe", code: diag.InvalidValue, says: `"recipes"`},
		{
			text: "{seq-lens: {big: [1]}, evals: {seq-lens: [big]}}",
			at:   "[1]",
			code: diag.InvalidValue,
			says: "two numbers",
		},
		{text: "seq-lens: {big: [0, 1]}", at: "0", code: diag.InvalidValue, says: "from 1"},
		{text: "seq-lens: {8k1k: [1, 1]}", at: "[1", code: diag.InvalidValue, says: "collides"},
		{text: "seq-lens: {a: [1, 2], b: [1, 2]}", at: "[1, 2]}", code: diag.InvalidValue, says: "collides"},
		{text: "evals: {seq-lens: [2k2k]}", at: "2k2k", code: diag.InvalidValue, says: "1k1k, 8k1k"},
		{text: "evals: {min-conc: 0}", at: "0", code: diag.InvalidValue, says: "from 1"},
		{text: "evals: {suites: {wren: {suite: a}}}", at: "wren", code: diag.MissingField, says: "framework"},
		{text: "evals: {suites: {wren: {framework: a}}}", at: "wren", code: diag.MissingField, says: "suite"},
		{text: "extra-fields: [a, tp]", at: "tp", code: diag.InvalidValue, says: "extra field"},
		{text: "skip-scenarios: [a, fixed-seq-len]", at: "fixed", code: diag.InvalidValue, says: "skipped"},
		{text: "ignore: [syntax]", at: "syntax", code: diag.InvalidValue, says: "warning"},
		{
			text: "minutes: [{where: {runner: a}}]",
			at:   "{where",
			code: diag.MissingField,
			says: "benchmark, eval or both",
		},
		{text: "minutes: [{benchmark: 0}]", at: "0", code: diag.InvalidValue, says: "from 1"},
		{text: "minutes: [{benchmrk: 5}]", at: "benchmrk", code: diag.UnknownField, says: `"benchmark"`},
		{
			text: "minutes: [{eval: 1, where: {hardwear: a}}]",
			at:   "hardwear",
			code: diag.UnknownField,
			says: `"hardware"`,
		},
		{text: "budget: [{}]", at: "{}", code: diag.MissingField, says: "gpu-hours"},
		{text: "budget: [{gpu-hours: 1.5}]", at: "1.5", code: diag.InvalidValue, says: "whole number"},
		{text: "budget: [{gpu-hours: 1, unless: {}}]", at: "{}", code: diag.InvalidValue, says: "empty"},
		{text: "forbid: [{where: {image: a}}]", at: "{where", code: diag.MissingField, says: "because"},
		{text: "forbid: [{because: a, where: {image: []}}]", at: "[]", code: diag.InvalidValue, says: "no pattern"},
		{text: "forbid: [{because: a, where: [image]}]", at: "[image", code: diag.InvalidValue, says: "mapping"},
		{text: "watch: [{}]", at: "{}", code: diag.MissingField, says: "files"},
		{text: "watch: [{files: []}]", at: "[]", code: diag.InvalidValue, says: "empty"},
		{text: "watch: [{files: [a, ../b]}]", at: "../b", code: diag.InvalidValue, says: "outside the project"},
		{text: "watch: [{files: [a, 'b[']}]", at: "'b[", code: diag.InvalidValue, says: "close each ["},
		{text: "watch: [{files: [a], where: {key: a}}]", at: "key", code: diag.UnknownField, says: "config"},
	}
	for _, test := range tests {
		t.Run(test.text, func(t *testing.T) {
			_, err := readSettings(test.text)
			errs := testutil.Diagnostics(t, err)
			want := diag.List{{
				Pos:      diag.Pos{File: testutil.Settings, Line: 1, Column: strings.Index(test.text, test.at) + 1},
				Severity: diag.Error,
				Code:     test.code,
			}}
			if diff := cmp.Diff(want, errs, cmpopts.IgnoreFields(diag.Diagnostic{}, "Message", "Hint")); diff != "" {
				t.Errorf("errors (-want +got):\n%s\n%v", diff, err)
			}
			testutil.Contains(t, err.Error(), test.says)
		})
	}
}

func TestWrongSettingsFromACallerNameTheirField(t *testing.T) {
	tests := map[string]sweepplan.Settings{
		"Settings.Schema":      {Schema: matrix.Schema{SpecDecoding: []string{""}}},
		"Settings.EvalSeqLens": {EvalSeqLens: []string{"2k2k"}},
		"Settings.MinEvalConc": {MinEvalConc: -1},
		"Settings.Ignore":      {Ignore: []diag.Code{diag.Syntax}},
		"Settings.Minutes":     {Minutes: []rule.Minutes{{Benchmark: 1, Eval: -1}}},
		"Settings.Budget":      {Budget: []rule.Budget{{GPUHours: -1}}},
		"Settings.Forbid":      {Forbid: []rule.Forbid{{}}},
		"Settings.Watch":       {Watch: []rule.Watch{{Files: []string{"../a"}}}},
	}
	for field, settings := range tests {
		t.Run(field, func(t *testing.T) {
			_, err := sweepplan.OpenWith(testutil.Sample(t).FS(), settings)
			testutil.Contains(t, fmt.Sprint(err), field)
		})
	}
}

func TestAProjectKeepsItsOwnCopyOfRules(t *testing.T) {
	patterns := []string{"wren"}
	minutes := rule.Minutes{Match: rule.Match{Where: rule.Patterns{rule.ModelPrefix: patterns}}, Benchmark: 60}
	project, err := sweepplan.OpenWith(testutil.Sample(t).FS(), sweepplan.Settings{Minutes: []rule.Minutes{minutes}})
	testutil.NoError(t, err)
	patterns[0] = "heron"
	sweep, err := project.Sweep(matrix.Selection{Keys: []string{"wren-fp4-*"}}, jobsplit.NoEvals)
	testutil.NoError(t, err)
	if diff := cmp.Diff(rule.Cost{GPUSeconds: 3600, ByMinutes: 1}, sweep.Cost()); diff != "" {
		t.Errorf("cost (-want +got):\n%s", diff)
	}
}
