package matrix_test

import (
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/matrix"
)

func TestDRAMShare(t *testing.T) {
	// 1,953,125 MiB are exactly 2,048 GB. The single-node item takes half of a node's GPUs.
	sample := testutil.Sample(t).Replace(runners, "3_095_781", "1_953_125").Replace(runners, "860_160", "1_953_125")
	whole := sample.Replace(nvidia, "0.7", "1").Replace(nvidia, "0.85", "1")
	const singleNode = "heron-fp4-b200-vllm-agentic"
	const multiNode = "heron-fp4-gb200-dynamo-vllm-agentic"
	tests := []struct {
		name  string
		files testutil.Files
		key   string
		want  int
	}{
		{name: "a row gets the share of its GPUs", files: whole, key: singleNode, want: 1024},
		{
			name:  "it may fill the node",
			files: whole.Replace(nvidia, "tp: 2, pp: 2", "tp: 4, pp: 2"),
			key:   singleNode,
			want:  2048,
		},
		{
			name:  "no node has more than 3 TB",
			files: whole.Replace(runners, "1_953_125", "9_000_000"),
			key:   singleNode,
			want:  1499,
		},
		{
			name:  "the arithmetic is exact",
			files: sample.Replace(nvidia, "0.7", "0.1455078125"),
			key:   singleNode,
			want:  149,
		},
		{
			name:  "the result is rounded down",
			files: sample.Replace(nvidia, "0.7", "0.14550781249999999999"),
			key:   singleNode,
			want:  148,
		},
		{name: "a multi-node row counts one prefill replica", files: whole, key: multiNode, want: 1024},
		{
			name:  "a replica of several nodes gets a whole node",
			files: whole.Replace(nvidia, "2, tp: 2", "2, tp: 8"),
			key:   multiNode,
			want:  2048,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			rows := mustTrace(t, test.files, matrix.Selection{Keys: []string{test.key}}).Rows
			if got := rows[len(rows)-1].CPUDRAMGB; got != test.want {
				t.Errorf("got %d GB, want %d", got, test.want)
			}
		})
	}
}

// withWorkers returns the recipe sample, in which the last config has these workers
// and a bundle with no selector, which leaves the node count to them.
func withWorkers(t *testing.T, prefill, decode string) testutil.Files {
	return testutil.Recipes(t).
		With(testutil.Disagg, "base: {}").
		Replace(nvidia, "prefill: { num-worker: 1, tp: 4,", "prefill: { "+prefill+",").
		Replace(nvidia, "decode: { num-worker: 2, tp: 4,", "decode: { "+decode+",")
}

func TestNodeCount(t *testing.T) {
	recipes := testutil.Recipes(t)
	sized := testutil.Sized(t)
	const last = "wren-fp4-gb200-dynamo-vllm-agentic"
	const aggregated = "heron-fp4-gb200-vllm-agentic"
	const idle = "num-worker: 0, tp: 4"
	const statedTwice = "[PREFILL_NODES=7, PREFILL_NODES=1]"
	const zip = "schema: 2\nbase: {}\nzip_override_z: { roles: { a: { nodes: [9] } } }"
	tests := []struct {
		name  string
		files testutil.Files
		key   string
		want  int
	}{
		{name: "other layouts have none", files: testutil.Sample(t), key: "heron-fp4-gb200-dynamo-trt"},
		{name: "a single-node row has none", files: recipes, key: "heron-fp8-mi355x-sglang"},
		{
			name:  "num-nodes comes first",
			files: recipes.Replace(nvidia, "num-nodes: 2", "num-nodes: 1"),
			key:   aggregated,
			want:  1,
		},
		{
			name:  "then the recipe",
			files: recipes.With(testutil.Disagg, "schema: 2\nroles: { a: { nodes: 1 } }"),
			key:   last,
			want:  1,
		},
		{
			name:  "a zip variant leaves it to the workers",
			files: recipes.With(testutil.Disagg, zip).Replace(nvidia, "disagg.yaml", "disagg.yaml:zip_override_z[0]"),
			key:   last,
			want:  3,
		},
		{
			name:  "each worker is rounded up",
			files: withWorkers(t, "num-worker: 1, tp: 1", "num-worker: 5, tp: 1"),
			key:   last,
			want:  3,
		},
		{
			name:  "dwdp-size multiplies",
			files: withWorkers(t, "num-worker: 2, tp: 1, dwdp-size: 8", idle),
			key:   last,
			want:  4,
		},
		{
			name:  "a worker's hardware has its family's size",
			files: withWorkers(t, "num-worker: 4, tp: 4, hardware: b200", "num-worker: 4, tp: 4, hardware: gb200"),
			key:   last,
			want:  6,
		},
		{
			name:  "a worker with no replica needs no size",
			files: withWorkers(t, "num-worker: 1, tp: 4, hardware: gb200", idle+", hardware: tpu"),
			key:   last,
			want:  1,
		},
		{
			name:  "a worker's own last setting wins",
			files: withWorkers(t, "num-worker: 9, tp: 4, additional-settings: "+statedTwice, idle),
			key:   last,
			want:  1,
		},
		{
			name:  "the setting of the other role does not count",
			files: withWorkers(t, "num-worker: 2, tp: 4, additional-settings: [DECODE_NODES=50]", idle),
			key:   last,
			want:  2,
		},
		{name: "a sized config reads a zip variant", files: sized, key: "heron-fp4-gb200-dynamo-trt", want: 5},
		{name: "a sized worker counts its gpus-per-worker", files: sized, key: aggregated, want: 2},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			rows := mustTrace(t, test.files, matrix.Selection{Keys: []string{test.key}}).Rows
			if got := rows[0].NodeCount; got != test.want {
				t.Errorf("got %d nodes, want %d", got, test.want)
			}
		})
	}
}

func TestItemsThatCannotBeExpanded(t *testing.T) {
	sample := testutil.Sample(t)
	recipes := testutil.Recipes(t)
	tests := []struct {
		name  string
		files testutil.Files
		want  []string // parts of the one error
	}{
		{
			name:  "an item that offloads must fit the node",
			files: sample.Replace(nvidia, "tp: 2, pp: 2", "tp: 3, pp: 3"),
			want:  []string{nvidia + ":57:9: this item needs 9 GPUs"},
		},
		{
			name:  "a prefill replica must tile the nodes",
			files: sample.Replace(nvidia, "num-worker: 2, tp: 2", "num-worker: 2, tp: 3"),
			want:  []string{nvidia + ":76:9:", "3 GPUs does not tile"},
		},
		{
			name:  "offloading needs a hardware record",
			files: sample.Replace(runners, "  cluster:b200-east:\n", "  other:\n"),
			want:  []string{nvidia + ":43:11: offloading to dram needs", "under hardware"},
		},
		{
			name:  "offloading needs the memory of a cluster",
			files: recipes.Replace(runners, "    available-cpu-dram-mib: 860_160\n", ""),
			want:  []string{nvidia + ":55:11: offloading to dram needs", "under clusters"},
		},
		{
			name:  "counting nodes needs a family that agrees",
			files: recipes.With(runners, recipes[runners]+"  gb200-east: { gpus-per-node: 8 }\n"),
			want:  []string{nvidia + ":45:9:", `the node size of "gb200" is unknown`},
		},
		{
			name:  "a row needs a node",
			files: withWorkers(t, "num-worker: 0, tp: 4", "num-worker: 0, tp: 4"),
			want:  []string{nvidia + ":85:9: this item has no worker"},
		},
		{
			name:  "a fault of a recipe is reported in that file",
			files: recipes.With(testutil.Disagg, "schema: 1"),
			want:  []string{testutil.Disagg + ":1:1:"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			catalog := mustLoad(t, matrix.Schema{}, test.files)
			_, err := catalog.Expand(matrix.Selection{})
			if errs := testutil.Diagnostics(t, err); len(errs) != 1 {
				t.Fatalf("got %d errors, want 1:\n%v", len(errs), errs)
			}
			testutil.Contains(t, err.Error(), test.want...)

			_, err = catalog.Expand(matrix.Selection{Keys: []string{"heron-fp8-*"}})
			testutil.NoError(t, err) // other configs can still be expanded
		})
	}
}

func TestAnExpansionGivesALimitedNumberOfErrorsForAFile(t *testing.T) {
	const first = "      - { tp: 4, kv-offloading: none"
	const misfit = "      - { tp: 9, kv-offloading: dram, kv-offload-backend: { name: a }, conc-list: [1] }\n"
	files := testutil.Sample(t).Replace(nvidia, first, strings.Repeat(misfit, 2*limit.Errors)+first)
	_, err := mustLoad(t, matrix.Schema{}, files).Expand(matrix.Selection{})
	if got := len(testutil.Diagnostics(t, err)); got != limit.Errors+1 {
		t.Errorf("got %d errors, want %d and one about the limit", got, limit.Errors)
	}
}
