package matrix_test

import (
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/matrix"
)

func TestWarnings(t *testing.T) {
	type sel = matrix.Selection
	type warning struct {
		code diag.Code
		text string // part of the position, message and hint
	}
	sample := testutil.Sample(t)
	withIgnoredEP := sample.Replace(nvidia, "- conc-list: [64, 4, 16]", "- conc-list: [64, 4, 16]\n        ep: 16")
	heron := []string{"heron-fp8-mi355x-sglang"}
	tests := []struct {
		name  string
		files testutil.Files // the sample, if nil
		sel   sel
		want  []warning
	}{
		{name: "a plain sweep has none"},
		{
			name:  "an ignored field is named once for all its rows",
			files: withIgnoredEP,
			want:  []warning{{diag.IgnoredField, nvidia + ":73:9: warning: ep is ignored"}},
		},
		{name: "but not if its item is left out", files: withIgnoredEP, sel: sel{Concs: []int{2}}},

		{name: "bounds that fall on listed values make no point", sel: sel{Keys: heron, MinConc: 8, MaxConc: 256}},
		{name: "nor does a step, which is asked for", sel: sel{Step: 3, MinConc: 1}},
		{
			name: "a greatest concurrency makes points",
			sel:  sel{Keys: []string{"wren-*"}, MaxConc: 5},
			want: []warning{{diag.UnlistedPoint, `max-conc 5 made 2 points that no config lists`}},
		},
		{
			name: "so does the lowest that there is",
			sel:  sel{Keys: []string{"wren-fp4-*"}, MaxConc: 1},
			want: []warning{{code: diag.UnlistedPoint, text: `no config lists, in "wren-fp4-mi355x-vllm" (`}},
		},
		{
			name: "their configs are counted",
			sel:  sel{Runners: []string{"mi355x"}, MaxConc: 5},
			want: []warning{{diag.UnlistedPoint, `in "heron-fp8-mi355x-sglang" and 2 more configs`}},
		},
		{
			name: "each bound is named for its own points, at the first item",
			sel:  sel{Keys: heron, SeqLens: []string{"1k1k"}, MinConc: 5, MaxConc: 30},
			want: []warning{
				{diag.UnlistedPoint, amd + ":15:9: warning: min-conc 5 made 3 points"},
				{diag.UnlistedPoint, amd + ":15:9: warning: max-conc 30 made 1 point"},
			},
		},
		{
			name: "a made point that is filtered out again does not count",
			sel:  sel{Keys: heron, MaxConc: 5, Concs: []int{4}},
		},
		{
			name: "a lowered ep makes points on each runner",
			sel:  sel{Keys: heron, MaxEP: 7, NodeFilter: "lab"},
			want: []warning{{diag.UnlistedPoint, "max-ep 7 made 6 points"}},
		},
		{name: "an ep at the bound stays", sel: sel{Keys: heron, MaxEP: 8}},

		{
			name: "max-tp leaves multi-node rows above it",
			sel:  sel{MaxTP: 8},
			want: []warning{{diag.IgnoredFilter, "which leaves 5 points above it"}},
		},
		{
			name: "max-ep leaves agentic rows above it",
			sel:  sel{Keys: []string{"*-b200-*"}, MaxEP: 1},
			want: []warning{{diag.IgnoredFilter, "which leaves 3 points above it"}},
		},
		{
			name: "one point above the bound is named",
			sel:  sel{MaxTP: 8, Concs: []int{128}},
			want: []warning{{code: diag.IgnoredFilter, text: `leaves 1 point above it`}},
		},
		{name: "bounds that no row exceeds are not named", sel: sel{MaxTP: 16, MaxEP: 16}},

		{
			name: "a misspelt precision",
			sel:  sel{Precisions: []string{"fp8", "pf4"}},
			want: []warning{{diag.UnmatchedFilter, `did you mean "fp4"?`}},
		},
		{
			name: "a misspelt framework",
			sel:  sel{Frameworks: []string{"vlm"}},
			want: []warning{{diag.UnmatchedFilter, `did you mean "vllm"?`}},
		},
		{
			name: "a prefix of no key",
			sel:  sel{KeyPrefixes: []string{"heron", "owl"}},
			want: []warning{{diag.UnmatchedFilter, `starts with "owl"`}},
		},
		{
			name: "a part of no node's name",
			sel:  sel{NodeFilter: "north"},
			want: []warning{{diag.UnmatchedFilter, `contains "north"`}},
		},
		{
			name: "a concurrency of no row",
			sel:  sel{Concs: []int{64, 46}},
			want: []warning{{diag.UnmatchedFilter, "concurrency 46"}},
		},

		{name: "a label that selects rows", sel: sel{Runners: []string{"gb200"}, NodeFilter: "_0"}},
		{
			name: "a label that selects nothing names those of the same hardware",
			sel:  sel{Runners: []string{"gb200"}, Scenarios: []matrix.Scenario{matrix.AgenticCoding}},
			want: []warning{{diag.UnmatchedFilter, `the same hardware, "cluster:gb200-west" has 6 rows)`}},
		},
		{
			name: "it says so if they select nothing either",
			sel:  sel{Runners: []string{"gb200"}, SingleNode: true},
			want: []warning{{diag.UnmatchedFilter, `hardware, there are none for "cluster:gb200-west")`}},
		},
		{
			name: "it is named beside a label that does select rows",
			sel:  sel{Runners: []string{"mi355x", "gb200"}, MultiNode: true},
			want: []warning{{diag.UnmatchedFilter, `the runner "mi355x" (no other label has that hardware`}},
		},
		{
			name: "one row of the same hardware is named",
			sel:  sel{Runners: []string{"gb200"}, Scenarios: []matrix.Scenario{matrix.AgenticCoding}, MinConc: 64},
			want: []warning{{code: diag.UnmatchedFilter, text: `"cluster:gb200-west" has 1 row)`}},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			files := sample
			if test.files != nil {
				files = test.files
			}
			got := mustTrace(t, files, test.sel).Warnings
			if len(got) != len(test.want) {
				t.Fatalf("got %d warnings, want %d:\n%v", len(got), len(test.want), got)
			}
			for i, want := range test.want {
				if got[i].Code != want.code || !strings.Contains(got[i].String(), want.text) {
					t.Errorf("got %v [%s]\nwant %q [%s]", got[i], got[i].Code, want.text, want.code)
				}
			}
		})
	}
}
