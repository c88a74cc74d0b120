package matrix_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/matrix"
)

func TestTheFirstRowOfEachItem(t *testing.T) {
	tests := []struct {
		name   string
		schema matrix.Schema
		files  testutil.Files
	}{
		{name: "rows", files: testutil.Sample(t)},
		{name: "sized-rows", files: testutil.Sized(t)},
		{
			name:   "recipe-rows",
			schema: matrix.Schema{ExtraFields: []string{"gpus-per-worker", "power"}},
			files: testutil.Recipes(t).
				Replace(nvidia, "worker: { tp: 8,", "worker: { gpus-per-worker: 8, tp: 8,").
				Replace(nvidia, "conc-list: [8, 24],", "conc-list: [8, 24], require-power: true,").
				Replace(nvidia, "prefill: { num-worker: 1, tp: 4,", "prefill: { num-worker: 1, dwdp-size: 4, tp: 1,"),
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			rows, err := mustLoad(t, test.schema, test.files).Expand(matrix.Selection{})
			testutil.NoError(t, err)
			var golden strings.Builder
			for _, row := range slices.CompactFunc(rows, func(a, b matrix.Row) bool { return a.Pos == b.Pos }) {
				fmt.Fprintf(&golden, "# %s, %d GPUs\n%s\n", row.Pos, row.GPUs(), testutil.JSON(t, row))
			}
			testutil.Golden(t, "matrix/"+test.name, golden.String())
		})
	}
}

// These are keys of a results database, as the Python planner wrote them.
func TestFingerprintsOfTheSampleNeverChange(t *testing.T) {
	rows := mustTrace(t, testutil.Sample(t), matrix.Selection{}).Rows
	tests := []struct {
		name string
		row  int
		want string
	}{
		{name: "a single-node row", row: 0, want: "94d73663118a381b3f89cbe903a9b407e0beafab7819a01dc5ef3d5b2f9751d7"},
		{
			name: "empty and absent settings",
			row:  29,
			want: "7e0593f0a418df633cdd88db07f0e68df513d2e29c74e56f33006decb7a2ccda",
		},
		{name: "text outside ASCII", row: 30, want: "b7f2976ddb56d1b09cd6ce76874db593cbe514de0ab60605186d7152cbc33ee8"},
		{
			name: "a single-node agentic row",
			row:  37,
			want: "d65ca3a7d1448ec3c255ecbd64bc5c10d07839a5bf981087cb2af1ac2d399a44",
		},
		{
			name: "a multi-node agentic row",
			row:  43,
			want: "cc189f54a5d294d3ca7a52416e2814bdefb38ad361b8a6f6d66edbcdd4cdf131",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := rows[test.row].Fingerprint(); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestAdditionalSettingsStayAsTheyAreWritten(t *testing.T) {
	tests := []struct {
		name    string
		written string
		want    string // the start of the worker's JSON
	}{
		{name: "absent", want: `{"dcp-size"`},
		{name: "empty", written: ", additional-settings: []", want: `{"additional-settings":[],`},
		{name: "null", written: ", additional-settings: null", want: `{"additional-settings":null,`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			files := testutil.Sample(t).Replace(nvidia, ", additional-settings: []", test.written)
			row := mustTrace(t, files, matrix.Selection{Keys: []string{"*-trt"}}).Rows[0]
			if got := fieldsOf(t, row)["decode"]; !strings.HasPrefix(got, test.want) {
				t.Errorf("decode is %s, want it to start with %s", got, test.want)
			}
		})
	}
}

func TestEveryFilteredPointIsAccountedFor(t *testing.T) {
	const allPoints = 59
	type sel = matrix.Selection
	tests := []struct {
		name   string
		sel    sel
		filter string
		want   int // points
	}{
		{name: "both shapes are all", sel: sel{SingleNode: true, MultiNode: true}, want: allPoints},
		{name: "a prefix of the key", sel: sel{KeyPrefixes: []string{"wren-fp"}}, filter: "model-prefix", want: 1},
		{name: "precisions", sel: sel{Precisions: []string{"bf16", "fp8"}}, filter: "precision", want: 28},
		{name: "an empty list passes nothing", sel: sel{Precisions: []string{}}, filter: "precision"},
		{name: "a framework", sel: sel{Frameworks: []string{"vllm"}}, filter: "framework", want: 14},
		{name: "a runner", sel: sel{Runners: []string{"gb200"}}, filter: "runner-type", want: 15},
		{name: "single-node rows", sel: sel{SingleNode: true}, filter: "single-node", want: 38},
		{name: "multi-node rows", sel: sel{MultiNode: true}, filter: "multi-node", want: 21},
		{
			name:   "a scenario",
			sel:    sel{Scenarios: []matrix.Scenario{matrix.AgenticCoding}},
			filter: "scenario-type",
			want:   12,
		},
		{name: "a length", sel: sel{SeqLens: []string{"1k1k"}}, filter: "seq-lens", want: 23},
		{name: "a node", sel: sel{NodeFilter: "cloud"}, filter: "runner-node-filter", want: 29},
		{name: "a greatest tp", sel: sel{MaxTP: 4}, filter: "max-tp", want: 48},
		{name: "a greatest ep moves points", sel: sel{MaxEP: 2}, filter: "max-ep", want: allPoints},
		{name: "a least concurrency", sel: sel{MinConc: 5}, filter: "min-conc", want: 48},
		{name: "a greatest concurrency", sel: sel{MaxConc: 3}, filter: "max-conc", want: 17},
		{name: "one concurrency", sel: sel{Concs: []int{512}}, filter: "conc", want: 3},
		{name: "an exp-name", sel: sel{ExpNames: []string{"heron_tp4_conc8_kvnone"}}, filter: "exp-names", want: 1},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			trace := mustTrace(t, testutil.Sample(t), test.sel)
			kept := 0
			for _, row := range trace.Rows {
				kept += len(row.Conc)
			}
			lost := 0
			for _, effect := range trace.Effects {
				if effect.Filter != test.filter {
					t.Errorf("got an effect of %q, want only those of %q", effect.Filter, test.filter)
				}
				lost += effect.Removed - effect.Added
			}
			if kept != test.want || kept+lost != allPoints {
				t.Errorf("kept %d points and lost %d; want %d kept of %d", kept, lost, test.want, allPoints)
			}
		})
	}
}

func TestEffectsAddUpForEachConfigAndFilter(t *testing.T) {
	const key = "heron-fp8-mi355x-sglang"
	trace := mustTrace(t, testutil.Sample(t), matrix.Selection{Keys: []string{key}, MinConc: 8, MaxConc: 100, MaxEP: 2})
	want := []matrix.Effect{
		{Config: key, Filter: "min-conc", Removed: 3},
		{Config: key, Filter: "max-conc", Removed: 7, Added: 2},
		{Config: key, Filter: "max-ep", Removed: 2, Added: 2},
	}
	if diff := cmp.Diff(want, trace.Effects); diff != "" {
		t.Errorf("effects (-want +got):\n%s", diff)
	}
	if last := trace.Rows[len(trace.Rows)-1]; last.EP != 2 {
		t.Errorf("the ep of 8 was lowered to %d, want 2", last.EP)
	}
}

func TestOrderOfRunnersAndConcurrencies(t *testing.T) {
	type job struct {
		Runner string
		Conc   int
	}
	tests := []struct {
		name string
		sel  matrix.Selection
		want []job
	}{
		{name: "an empty list of keys is not all keys", sel: matrix.Selection{Keys: []string{}}},
		{
			name: "single-node rows go by concurrency, then runner",
			sel:  matrix.Selection{Keys: []string{"*b200-vllm*"}, NodeFilter: "east", Concs: []int{16, 64}},
			want: []job{{"b200-east_0", 16}, {"b200-east_1", 16}, {"b200-east_0", 64}, {"b200-east_1", 64}},
		},
		{
			name: "multi-node agentic rows go by runner, then concurrency",
			sel:  matrix.Selection{Keys: []string{"*dynamo-vllm*"}, NodeFilter: "west", Concs: []int{16, 64}},
			want: []job{{"gb200-west_0", 64}, {"gb200-west_0", 16}, {"gb200-west_1", 64}, {"gb200-west_1", 16}},
		},
		{
			name: "a label that matches comes before its nodes",
			sel:  matrix.Selection{Keys: []string{"*-trt"}, NodeFilter: "gb200", MatchLabel: true, Concs: []int{64}},
			want: []job{{"gb200", 64}, {"gb200-west_0", 64}, {"gb200-west_1", 64}},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var got []job
			for _, row := range mustTrace(t, testutil.Sample(t), test.sel).Rows {
				got = append(got, job{Runner: row.Runner, Conc: row.Conc[0]})
			}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("rows (-want +got):\n%s", diff)
			}
		})
	}
}

func TestSkippedScenariosAreNamedWhereTheirConfigIsChosen(t *testing.T) {
	const key = "heron-fp8-mi355x-sglang"
	schema := matrix.Schema{SkipScenarios: []matrix.Scenario{"video"}}
	catalog := mustLoad(t, schema, testutil.Sample(t).Replace(amd, "  scenarios:", "  scenarios:\n    video: [a]"))
	tests := []struct {
		name string
		sel  matrix.Selection
		want []string
	}{
		{name: "the config is chosen", want: []string{key}},
		{name: "a filter leaves it out", sel: matrix.Selection{Precisions: []string{"fp4"}}},
		{name: "it has no runner", sel: matrix.Selection{NodeFilter: "east"}},
		{name: "the selection names its scenarios", sel: matrix.Selection{Scenarios: matrix.Scenarios()}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			trace, err := catalog.Trace(test.sel)
			testutil.NoError(t, err)
			if diff := cmp.Diff(test.want, trace.Skipped); diff != "" {
				t.Errorf("keys (-want +got):\n%s", diff)
			}
		})
	}
}

func TestWrongSelections(t *testing.T) {
	type sel = matrix.Selection
	catalog := mustLoad(t, matrix.Schema{}, testutil.Sample(t))
	tests := []struct {
		name string
		sel  sel
		want string
	}{
		{
			name: "a misspelt key",
			sel:  sel{Keys: []string{"wren-fp4-mi355-vllm"}},
			want: `did you mean "wren-fp4-mi355x-vllm"`,
		},
		{name: "a pattern with no match", sel: sel{Keys: []string{"owl*"}}, want: `no config matches "owl*"`},
		{name: "an unknown label", sel: sel{Runners: []string{"tpu"}}, want: `unknown runner label "tpu" (use one of`},
		{
			name: "hardware that is no label",
			sel:  sel{Runners: []string{"b200"}},
			want: "that hardware are: cluster:b200-east",
		},
		{
			name: "a misspelt label",
			sel:  sel{Runners: []string{"cluster:b200-eats"}},
			want: `did you mean "cluster:b200-east"`,
		},
		{name: "an unknown length", sel: sel{SeqLens: []string{"2k2k"}}, want: `unknown sequence length "2k2k"`},
		{name: "an unknown scenario", sel: sel{Scenarios: []matrix.Scenario{"chat"}}, want: `unknown scenario "chat"`},
		{name: "a step of one", sel: sel{Step: 1}, want: "a step of 1"},
		{name: "a negative step", sel: sel{Step: -1}, want: "a step of -1"},
		{name: "crossed bounds", sel: sel{MinConc: 2, MaxConc: 1}, want: "is above the greatest"},
		{name: "an exp-name of several rows", sel: sel{ExpNames: []string{"heron_1k1k"}}, want: "matches 6 rows"},
		{
			name: "an exp-name of none",
			sel:  sel{ExpNames: []string{"heron_tp4_conc9_kvnone"}},
			want: "matches 0 rows (did you mean",
		},
		{
			name: "an exp-name of two rows",
			sel:  sel{Keys: []string{"wren-*"}, Concs: []int{8, 64}, ExpNames: []string{"wren_8k1k"}},
			want: "matches 2 rows (each name must match exactly one",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := catalog.Expand(test.sel)
			testutil.Contains(t, testutil.Diagnostics(t, err).Error(), test.want)
		})
	}
}

func TestLimitsOfAnExpansion(t *testing.T) {
	const key = "heron-fp4-gb200-dynamo-trt"
	const otherPoints = 13 // of that config, besides the item that is edited here
	withPoints := func(n int) testutil.Files {
		list := "[1" + strings.Repeat(", 1", n-otherPoints-1) + "]"
		return testutil.Sample(t).Replace(nvidia, "[2, 4]", list)
	}
	const tooLarge = "limit of 100,000 points or 128 MiB"
	tests := []struct {
		name  string
		files testutil.Files
		sel   matrix.Selection
		want  string // part of the error, or <nil>
	}{
		{
			name:  "the limit may be reached",
			files: withPoints(limit.Points),
			sel:   matrix.Selection{Keys: []string{key}},
			want:  "<nil>",
		},
		{
			name:  "one point more is too many",
			files: withPoints(limit.Points + 1),
			sel:   matrix.Selection{Keys: []string{key}},
			want:  tooLarge,
		},
		{
			name:  "each runner counts",
			files: withPoints(limit.Points/2 + 1),
			sel:   matrix.Selection{Keys: []string{key}, NodeFilter: "west"},
			want:  tooLarge,
		},
		{
			name: "the text of the rows is limited too",
			files: testutil.Sample(t).
				Replace(amd, "[256, 24, 96]", "[1"+strings.Repeat(", 1", 200)+"]").
				Replace(amd, "Heron-70B", strings.Repeat("x", 1<<20)),
			want: tooLarge,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := mustLoad(t, matrix.Schema{}, test.files).Expand(test.sel)
			testutil.Contains(t, fmt.Sprint(err), test.want)
		})
	}
}

func TestRowsShareNothingWithTheCatalog(t *testing.T) {
	catalog := mustLoad(t, matrix.Schema{}, testutil.Sample(t))
	rows, err := catalog.Expand(matrix.Selection{})
	testutil.NoError(t, err)
	want := testutil.JSON(t, rows)

	for _, key := range catalog.Keys() {
		rows = append(rows, catalog.ItemRows(key)...)
	}
	for _, row := range rows {
		clear(row.Conc)
		clear(row.Prefill.AdditionalSettings)
	}
	clear(catalog.Keys())

	rows, err = catalog.Expand(matrix.Selection{})
	testutil.NoError(t, err)
	if diff := cmp.Diff(want, testutil.JSON(t, rows)); diff != "" {
		t.Errorf("second expansion (-want +got):\n%s", diff)
	}
}
