package matrix_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/matrix"
)

func TestOneRowOfEachKind(t *testing.T) {
	var golden bytes.Buffer
	last := map[matrix.Kind]matrix.Row{}
	for _, row := range expand(t, testutil.Sample(t), matrix.Selection{KeyPrefixes: []string{"heron"}, Concs: []int{4}}) {
		if row.Kind != matrix.MultiNode || row.Router.Name != "" {
			last[row.Kind] = row
		}
	}
	for kind := matrix.SingleNode; kind <= matrix.MultiNodeAgentic; kind++ {
		fmt.Fprintf(&golden, "# %s, %d GPUs, from %s\n", kind, last[kind].GPUs(), last[kind].Pos)
		golden.WriteString(strings.ReplaceAll(testutil.JSON(t, last[kind]), `,"`, `, "`) + "\n")
	}
	testutil.Golden(t, "matrix/rows", golden.String())
}

// These are keys of a results database, as the Python planner wrote them.
func TestFingerprintsNeverChange(t *testing.T) {
	rows := expand(t, testutil.Sample(t), matrix.Selection{})
	for i, want := range map[int]string{
		0:  "94d73663118a381b3f89cbe903a9b407e0beafab7819a01dc5ef3d5b2f9751d7",
		29: "7e0593f0a418df633cdd88db07f0e68df513d2e29c74e56f33006decb7a2ccda", // one empty additional-settings, one absent
		30: "b7f2976ddb56d1b09cd6ce76874db593cbe514de0ab60605186d7152cbc33ee8", // text outside ASCII
		37: "d65ca3a7d1448ec3c255ecbd64bc5c10d07839a5bf981087cb2af1ac2d399a44",
		43: "cc189f54a5d294d3ca7a52416e2814bdefb38ad361b8a6f6d66edbcdd4cdf131",
	} {
		testutil.Equal(t, rows[i].ExpName(), rows[i].Fingerprint(), want)
	}
}

func TestConcurrencyFilters(t *testing.T) {
	// Items of the sample by their line, and what they give unfiltered.
	const (
		singleRange  = "amd-master.yaml:15"    // 4 8 16 32 48
		singleList   = "amd-master.yaml:21"    // 256 24 96
		multiRange   = "nvidia-master.yaml:16" // 6 12 24 48 96 100
		agenticRange = "nvidia-master.yaml:57" // 4 8 12
	)
	for _, c := range []struct {
		name, item string
		sel        matrix.Selection
		want       string
	}{
		{"a range ends on its end", singleRange, matrix.Selection{}, "[4 8 16 32 48]"},
		{"a list keeps its order", singleList, matrix.Selection{}, "[256 24 96]"},
		{"the step multiplies", singleRange, matrix.Selection{Step: 3}, "[4 12 36 48]"},
		{"a huge step does not overflow", singleRange, matrix.Selection{Step: math.MaxInt}, "[4 48]"},
		{"the least moves a single-node range", singleRange, matrix.Selection{MinConc: 5}, "[5 10 20 40 48]"},
		{"the greatest moves it too", singleRange, matrix.Selection{MinConc: 5, MaxConc: 30}, "[5 10 20 30]"},
		{"a range below the least is dropped", singleRange, matrix.Selection{MinConc: 49}, "[]"},
		{"a range above the greatest runs there", singleRange, matrix.Selection{MaxConc: 3}, "[3]"},
		{"a list is filtered", singleList, matrix.Selection{MinConc: 25, MaxConc: 100}, "[96]"},
		{"a list above the greatest runs there", singleList, matrix.Selection{MaxConc: 20}, "[20]"},
		{"a multi-node range is filtered, not moved", multiRange, matrix.Selection{MinConc: 7, MaxConc: 50}, "[12 24 48]"},
		{"an agentic range is filtered", agenticRange, matrix.Selection{MinConc: 5}, "[8 12]"},
		{"an agentic item gains no point", agenticRange, matrix.Selection{MaxConc: 3}, "[]"},
		{"a negative least drops a fixed item", multiRange, matrix.Selection{MinConc: -1}, "[]"},
		{"but not an agentic one", agenticRange, matrix.Selection{MinConc: -1}, "[4 8 12]"},
		{"a negative greatest drops it", singleRange, matrix.Selection{MaxConc: -1}, "[]"},
		{"listed concurrencies keep the item's order", singleList, matrix.Selection{Concs: []int{96, 256, 7}}, "[256 96]"},
		{"max tp drops a single-node item", singleRange, matrix.Selection{MaxTP: 4}, "[]"},
		{"and leaves the others", agenticRange, matrix.Selection{MaxTP: 1, MaxEP: -1}, "[4 8 12]"},
		{"sequence lengths leave agentic rows", agenticRange, matrix.Selection{SeqLens: []string{"1k1k"}}, "[4 8 12]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var concs []int
			for _, row := range expand(t, testutil.Sample(t), c.sel) {
				if strings.Contains(row.Pos.String(), c.item+":") {
					concs = append(concs, row.Conc...)
				}
			}
			testutil.Equal(t, "concurrencies", concs, c.want)
		})
	}
}

func TestEveryFilteredPointIsAccountedFor(t *testing.T) {
	const allPoints = 59
	catalog, err := parse(matrix.Schema{}, testutil.Sample(t))
	testutil.NoError(t, err)
	for _, c := range []struct {
		filter string
		sel    matrix.Selection
		kept   int
	}{
		{"", matrix.Selection{SingleNode: true, MultiNode: true}, allPoints},
		{"model-prefix", matrix.Selection{KeyPrefixes: []string{"wren-fp"}}, 1},
		{"precision", matrix.Selection{Precisions: []string{"bf16", "fp8"}}, 28},
		{"framework", matrix.Selection{Frameworks: []string{"vllm"}}, 14},
		{"runner-type", matrix.Selection{Runners: []string{"gb200"}}, 15},
		{"single-node", matrix.Selection{SingleNode: true}, 38},
		{"multi-node", matrix.Selection{MultiNode: true}, 21},
		{"scenario-type", matrix.Selection{Scenarios: []matrix.Scenario{matrix.AgenticCoding}}, 12},
		{"seq-lens", matrix.Selection{SeqLens: []string{"1k1k"}}, 23},
		{"runner-node-filter", matrix.Selection{NodeFilter: "cloud"}, 29},
		{"max-tp", matrix.Selection{MaxTP: 4}, 48},
		{"min-conc", matrix.Selection{MinConc: 5}, 48},
		{"max-conc", matrix.Selection{MaxConc: 3}, 17},
		{"max-ep", matrix.Selection{MaxEP: 2}, allPoints},
		{"precision", matrix.Selection{Precisions: []string{}}, 0},
		{"conc", matrix.Selection{Concs: []int{512}}, 3},
	} {
		trace, err := catalog.Trace(c.sel)
		testutil.NoError(t, err)
		kept, left := 0, 0
		for _, row := range trace.Rows {
			kept += len(row.Conc)
		}
		for _, f := range trace.Effects {
			testutil.Equal(t, "filter", f.Filter, c.filter)
			left += f.Removed - f.Added
		}
		testutil.Equal(t, c.filter+": kept and left out", []int{kept, left}, []int{c.kept, allPoints - c.kept})
	}
}

func TestOrderOfRunnersAndConcurrencies(t *testing.T) {
	order := func(key, filter string, matchLabel bool) (got []string) {
		sel := matrix.Selection{Keys: []string{key}, NodeFilter: filter, MatchLabel: matchLabel, Concs: []int{16, 64}}
		for _, row := range expand(t, testutil.Sample(t), sel) {
			got = append(got, fmt.Sprint(row.Runner[len(row.Runner)-2:], row.Conc))
		}
		return got
	}
	testutil.Equal(t, "single-node", order("*b200-vllm*", "east", false), "[_0[16] _1[16] _0[64] _1[64]]")
	testutil.Equal(t, "multi-node agentic", order("*dynamo-vllm*", "west", false), "[_0[64] _0[16] _1[64] _1[16]]")
	testutil.Equal(t, "with the label", order("*-trt", "gb200", true), "[00[64] _0[64] _1[64]]")
}

func TestMaxEPLowersInsteadOfDropping(t *testing.T) {
	rows := expand(t, testutil.Sample(t), matrix.Selection{MaxEP: 2, Concs: []int{96}})
	testutil.Equal(t, "ep", rows[0].EP, 2)
}

func TestMovedPointsAndIdleFiltersAreReported(t *testing.T) {
	catalog, err := parse(matrix.Schema{}, testutil.Sample(t))
	testutil.NoError(t, err)
	trace, err := catalog.Trace(matrix.Selection{Keys: []string{"wren-fp4-*"}, MaxConc: 5})
	testutil.NoError(t, err)
	testutil.Equal(t, "effects", trace.Effects, []matrix.Effect{{Config: "wren-fp4-mi355x-vllm", Filter: "max-conc", Removed: 1, Added: 1}})
	testutil.Equal(t, "warnings", len(trace.Warnings), 0)

	trace, err = catalog.Trace(matrix.Selection{
		Precisions: []string{"fp8", "pf4"}, Frameworks: []string{"sglang", "vlm"}, KeyPrefixes: []string{"heron", "owl"}, Concs: []int{64, 46},
	})
	testutil.NoError(t, err)
	testutil.Equal(t, "warnings", len(trace.Warnings), 4)
	testutil.Contains(t, trace.Warnings.Error(), `did you mean "fp4"?`, `did you mean "vllm"?`, `starts with "owl"`, "concurrency 46")
}

func TestNoKeysIsNotAllKeys(t *testing.T) {
	testutil.Equal(t, "rows", len(expand(t, testutil.Sample(t), matrix.Selection{Keys: []string{}})), 0)
}

func TestErrorsOfExpansion(t *testing.T) {
	sample := testutil.Sample(t)
	for want, c := range map[string]struct {
		files testutil.Files
		sel   matrix.Selection
	}{
		`did you mean "wren-fp4-mi355x-vllm"`: {sample, matrix.Selection{Keys: []string{"wren-fp4-mi355-vllm"}}},
		`no config matches "owl*"`:            {sample, matrix.Selection{Keys: []string{"owl*"}}},
		`unknown runner label "tpu"`:          {sample, matrix.Selection{Runners: []string{"tpu"}}},
		`unknown sequence length "2k2k"`:      {sample, matrix.Selection{SeqLens: []string{"2k2k"}}},
		`unknown scenario "chat"`:             {sample, matrix.Selection{Scenarios: []matrix.Scenario{"chat"}}},
		"a step of 1":                         {sample, matrix.Selection{Step: 1}},
		"is above the greatest":               {sample, matrix.Selection{MinConc: 9, MaxConc: 8}},
		"57:9: this item needs 16 GPUs":       {files: sample.Replace(testutil.NVIDIA, "tp: 2, pp: 2", "tp: 8, pp: 2")},
		"3 GPUs does not tile":                {files: sample.Replace(testutil.NVIDIA, "num-worker: 2, tp: 2", "num-worker: 2, tp: 3")},
		"43:11: offloading to dram needs":     {files: sample.Replace(testutil.Runners, "  cluster:b200-east:\n", "  other:\n")},
		"limit of 100,000 points":             {files: sample.Replace(testutil.AMD, "      - { tp: 2,", "      - &i { tp: 1, conc-start: 1, conc-end: 2000000000 }\n"+strings.Repeat("      - *i\n", 4000)+"      - { tp: 2,")},
	} {
		catalog, err := parse(matrix.Schema{}, c.files)
		testutil.NoError(t, err)
		rows, err := catalog.Expand(c.sel)
		testutil.Contains(t, testutil.Diagnostics(t, err).Error(), want)
		testutil.Equal(t, "rows", len(rows), 0)

		_, err = catalog.Expand(matrix.Selection{Keys: []string{"wren*"}})
		testutil.NoError(t, err) // other configs can still be planned
	}
}

func TestDRAMIsExact(t *testing.T) {
	// 1,953,125 MiB is 2,048 GB, and a quarter of 0.2910156250 of it is 149 exactly.
	files := testutil.Sample(t).Replace(testutil.Runners, "3_095_781", "1_953_125").Replace(testutil.NVIDIA, "tp: 2, pp: 2", "tp: 2")
	for share, want := range map[string]int{"0.291015625": 149, "0.29101562499999999999": 148, "1": 512} {
		rows := expand(t, files.Replace(testutil.NVIDIA, "0.7", share), matrix.Selection{Keys: []string{"*b200-vllm*"}, Concs: []int{12}})
		testutil.Equal(t, share, rows[0].CPUDRAMGB, want)
	}
}

func TestRowsShareNothingWithTheCatalog(t *testing.T) {
	catalog, err := parse(matrix.Schema{}, testutil.Sample(t))
	testutil.NoError(t, err)
	rows, _ := catalog.Expand(matrix.Selection{})
	want := testutil.JSON(t, rows)
	for _, row := range rows {
		clear(row.Conc)
		clear(row.Prefill.AdditionalSettings)
	}
	clear(catalog.Keys())
	rows, _ = catalog.Expand(matrix.Selection{})
	testutil.Equal(t, "second expansion", testutil.JSON(t, rows), want)
}

func TestInvalidRowsAreNotWritten(t *testing.T) {
	withExtra := func(name, value string) matrix.Row {
		row := testutil.Row(matrix.SingleNode, 1, 4)
		row.Extra = map[string]json.RawMessage{name: json.RawMessage(value)}
		return row
	}
	for want, row := range map[string]matrix.Row{
		"invalid kind":        {Conc: []int{4}},
		"needs a concurrency": testutil.Row(matrix.MultiNode, 1),
		"exactly one":         testutil.Row(matrix.SingleNode, 1, 4, 8),
		"built-in field":      withExtra("conc", "1"),
		`extra field "x"`:     withExtra("x", "{"),
	} {
		_, err := json.Marshal(row)
		testutil.Contains(t, fmt.Sprint(err), want)
	}
}
