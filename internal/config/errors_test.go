package config_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/config"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

// A mistake is a project with one thing wrong.
type mistake struct {
	name   string
	schema config.Schema
	files  testutil.Files
	want   problem
}

// checkMistakes requires one error for each mistake, and keeps the wording of all in a golden file.
func checkMistakes(t *testing.T, golden string, mistakes []mistake) {
	t.Helper()
	var wording strings.Builder
	for _, m := range mistakes {
		_, err := config.Load(source(m.schema, m.files))
		fmt.Fprintf(&wording, "# %s\n%v\n", m.name, err)
		t.Run(m.name, func(t *testing.T) {
			if diff := cmp.Diff([]problem{m.want}, problemsOf(testutil.Diagnostics(t, err))); diff != "" {
				t.Errorf("errors (-want +got):\n%s\n%v", diff, err)
			}
		})
	}
	testutil.Golden(t, golden, wording.String())
}

func TestEachMistakeGivesOneError(t *testing.T) {
	sample := testutil.Sample(t)
	withoutBlocks, _, _ := strings.Cut(sample[amd], "  scenarios:")
	checkMistakes(t, "config/errors", []mistake{
		{
			name:  "a misspelt field is not also missing",
			files: sample.Replace(amd, "conc-end: 48", "conc-ned: 48"),
			want:  problem{Code: diag.UnknownField, File: amd, Line: 15},
		},
		{
			name:  "a misspelt scenario",
			files: sample.Replace(amd, "fixed-seq-len:", "fixed-seqlen:"),
			want:  problem{Code: diag.UnknownField, File: amd, Line: 11},
		},
		{
			name:  "misspelt scenarios",
			files: sample.Replace(amd, "scenarios:", "scenario:"),
			want:  problem{Code: diag.UnknownField, File: amd, Line: 10},
		},
		{
			name:  "a misspelt multinode",
			files: sample.Replace(nvidia, "multinode: true", "multi-node: true"),
			want:  problem{Code: diag.UnknownField, File: nvidia, Line: 8},
		},
		{
			name:  "an underscore in a name",
			files: sample.Replace(amd, "dp-attn: true", "dp_attn: true"),
			want:  problem{Code: diag.UnknownField, File: amd, Line: 21},
		},
		{
			name:  "no space after a colon",
			files: sample.Replace(amd, "tp: 8,", "tp:8,"),
			want:  problem{Code: diag.UnknownField, File: amd, Line: 15},
		},
		{
			name:  "a field with nothing like it",
			files: sample.Replace(amd, "tp: 8,", "tp: 8, colour: red,"),
			want:  problem{Code: diag.UnknownField, File: amd, Line: 15},
		},
		{
			name: "two missing fields",
			files: sample.Replace(amd,
				"  image: registry.example/sglang:v1.4-rocm\n  model: example/Heron-70B\n",
				""),
			want: problem{Code: diag.MissingField, File: amd, Line: 2},
		},
		{
			name:  "a field that lost its indentation",
			files: sample.Replace(amd, "  precision: fp8", "precision: fp8"),
			want:  problem{Code: diag.Syntax, File: amd, Line: 8},
		},
		{
			name:  "a key line that was deleted",
			files: sample.Replace(amd, "wren-fp4-mi355x-vllm:\n", ""),
			want:  problem{Code: diag.DuplicateKey, File: amd, Line: 24},
		},
		{
			name:  "something that is no config",
			files: sample.Replace(amd, "# Single-node configs.", "labels: {h100: [a], h200: [b]}"),
			want:  problem{Code: diag.MissingField, File: amd, Line: 1},
		},
		{
			name:  "a null count",
			files: sample.Replace(amd, "tp: 8,", "tp: ~,"),
			want:  problem{Code: diag.MissingField, File: amd, Line: 15},
		},
		{
			name:  "an empty image",
			files: sample.Replace(amd, "registry.example/sglang:v1.4-rocm", `""`),
			want:  problem{Code: diag.InvalidValue, File: amd, Line: 3},
		},
		{
			name:  "a count of zero",
			files: sample.Replace(amd, "tp: 8,", "tp: 0,"),
			want:  problem{Code: diag.InvalidValue, File: amd, Line: 15},
		},
		{
			name:  "a count with a fraction",
			files: sample.Replace(amd, "tp: 8,", "tp: 8.7,"),
			want:  problem{Code: diag.InvalidValue, File: amd, Line: 15},
		},
		{
			name:  "a count in hexadecimal",
			files: sample.Replace(amd, "tp: 8,", "tp: 0x10,"),
			want:  problem{Code: diag.InvalidValue, File: amd, Line: 15},
		},
		{
			name:  "a count with a leading zero",
			files: sample.Replace(amd, "conc-end: 48", "conc-end: 048"),
			want:  problem{Code: diag.InvalidValue, File: amd, Line: 15},
		},
		{
			name:  "a count of 2^31",
			files: sample.Replace(amd, "conc-end: 48", "conc-end: 2147483648"),
			want:  problem{Code: diag.InvalidValue, File: amd, Line: 15},
		},
		{
			name:  "a number for a bool",
			files: sample.Replace(amd, "dp-attn: true", "dp-attn: 2"),
			want:  problem{Code: diag.InvalidValue, File: amd, Line: 21},
		},
		{
			name:  "an unknown value",
			files: sample.Replace(amd, "spec-decoding: mtp", "spec-decoding: MTP"),
			want:  problem{Code: diag.InvalidValue, File: amd, Line: 54},
		},
		{
			name:  "a number for a list",
			files: sample.Replace(amd, "[256, 24, 96]", "256"),
			want:  problem{Code: diag.InvalidValue, File: amd, Line: 21},
		},
		{
			name:  "a list and a range",
			files: sample.Replace(amd, "conc-end: 48", "conc-end: 48, conc-list: [4]"),
			want:  problem{Code: diag.InvalidValue, File: amd, Line: 15},
		},
		{
			name:  "half a range",
			files: sample.Replace(amd, ", conc-end: 48", ""),
			want:  problem{Code: diag.MissingField, File: amd, Line: 15},
		},
		{
			name:  "an empty list and no range",
			files: sample.Replace(amd, "[256, 24, 96]", "[]"),
			want:  problem{Code: diag.MissingField, File: amd, Line: 21},
		},
		{
			name:  "a reversed range",
			files: sample.Replace(amd, "conc-start: 4, conc-end: 48", "conc-start: 49, conc-end: 48"),
			want:  problem{Code: diag.InvalidValue, File: amd, Line: 15},
		},
		{
			name:  "a dcp-size that does not divide tp",
			files: sample.Replace(amd, "dcp-size: 2", "dcp-size: 3"),
			want:  problem{Code: diag.InvalidValue, File: amd, Line: 54},
		},
		{
			name:  "a star in a key",
			files: sample.Replace(amd, "wren-bf16-mi355x-vllm:", "wren-*:"),
			want:  problem{Code: diag.InvalidValue, File: amd, Line: 40},
		},
		{
			name:  "an empty key",
			files: sample.Replace(amd, "wren-bf16-mi355x-vllm:", "'':"),
			want:  problem{Code: diag.InvalidValue, File: amd, Line: 40},
		},
		{
			name:  "a list and the end of a range",
			files: sample.Replace(amd, "conc-start: 4, conc-end: 48", "conc-end: 48, conc-list: [4]"),
			want:  problem{Code: diag.InvalidValue, File: amd, Line: 15},
		},
		{
			name:  "an agentic config with no runner",
			files: sample.Replace(nvidia, "  runner: cluster:b200-east\n", ""),
			want:  problem{Code: diag.MissingField, File: nvidia, Line: 39},
		},
		{
			name:  "no multinode on single-node items",
			files: sample.Replace(amd, "  multinode: false\n", ""),
			want:  problem{Code: diag.MissingField, File: amd, Line: 2},
		},
		{
			name:  "a multi-node item among single-node ones",
			files: sample.Replace(amd, "tp: 8, conc-start", "prefill: {}, conc-start"),
			want:  problem{Code: diag.InvalidValue, File: amd, Line: 15},
		},
		{
			name:  "a worker beside tp",
			files: sample.Replace(amd, "tp: 1,", "tp: 1, prefill: { tp: 1 },"),
			want:  problem{Code: diag.UnknownField, File: amd, Line: 37},
		},
		{
			name:  "a key of another file",
			files: sample.Replace(nvidia, "heron-fp4-b200-vllm-agentic:", "wren-fp4-mi355x-vllm:"),
			want:  problem{Code: diag.DuplicateKey, File: nvidia, Line: 39},
		},
		{
			name:  "disagg on one node",
			files: sample.Replace(amd, "multinode: false", "multinode: false\n  disagg: true"),
			want:  problem{Code: diag.InvalidValue, File: amd, Line: 10},
		},
		{
			name:  "a transfer on one node",
			files: sample.Replace(amd, "multinode: false", "multinode: false\n  kv-p2p-transfer: nixl"),
			want:  problem{Code: diag.InvalidValue, File: amd, Line: 10},
		},
		{
			name:  "multinode against every item",
			files: sample.Replace(nvidia, "multinode: true", "multinode: false"),
			want:  problem{Code: diag.InvalidValue, File: nvidia, Line: 8},
		},
		{
			name: "one item of the other shape",
			files: sample.Replace(nvidia,
				"      - conc-list: [2, 4]",
				"      - { tp: 1, conc-list: [1] }\n      - conc-list: [2, 4]"),
			want: problem{Code: diag.InvalidValue, File: nvidia, Line: 35},
		},
		{
			name:  "no transfer",
			files: sample.Replace(nvidia, "  kv-p2p-transfer: nixl\n", ""),
			want:  problem{Code: diag.MissingField, File: nvidia, Line: 9},
		},
		{
			name:  "a misspelt transfer on an item",
			files: sample.Replace(nvidia, "kv-p2p-transfer: mooncake", "kv-p2p-transfr: mooncake"),
			want:  problem{Code: diag.UnknownField, File: nvidia, Line: 78},
		},
		{
			name:  "a router in both places",
			files: sample.Replace(amd, "spec-decoding: mtp", "router: { name: a, version: b }"),
			want:  problem{Code: diag.InvalidValue, File: amd, Line: 48},
		},
		{
			name:  "an image for a version",
			files: sample.Replace(amd, `"1.10"`, `"image:x"`),
			want:  problem{Code: diag.InvalidValue, File: amd, Line: 48},
		},
		{
			name:  "hardware on one side",
			files: sample.Replace(nvidia, "hardware: h100, ", ""),
			want:  problem{Code: diag.MissingField, File: nvidia, Line: 34},
		},
		{
			name:  "a worker without ep",
			files: sample.Replace(nvidia, "tp: 16, ep: 16,", "tp: 16,"),
			want:  problem{Code: diag.MissingField, File: nvidia, Line: 26},
		},
		{
			name:  "agentic on a broad runner",
			files: sample.Replace(nvidia, "runner: cluster:b200-east", "runner: b200"),
			want:  problem{Code: diag.InvalidValue, File: nvidia, Line: 43},
		},
		{
			name:  "no kv-offloading",
			files: sample.Replace(nvidia, "kv-offloading: none, ", ""),
			want:  problem{Code: diag.MissingField, File: nvidia, Line: 56},
		},
		{
			name:  "dram with no backend",
			files: sample.Replace(nvidia, "        kv-offload-backend: { name: native }\n", ""),
			want:  problem{Code: diag.MissingField, File: nvidia, Line: 76},
		},
		{
			name:  "a backend with no dram",
			files: sample.Replace(nvidia, "        kv-offloading: dram\n", ""),
			want:  problem{Code: diag.InvalidValue, File: nvidia, Line: 79},
		},
		{
			name:  "dram with no share",
			files: sample.Replace(nvidia, "dram-utilization: 0.7\n      ", ""),
			want:  problem{Code: diag.MissingField, File: nvidia, Line: 54},
		},
		{
			name:  "dram-utilization as a percentage",
			files: sample.Replace(nvidia, "dram-utilization: 0.7", "dram-utilization: 70"),
			want:  problem{Code: diag.InvalidValue, File: nvidia, Line: 54},
		},
		{
			name:  "scenarios beside the April form",
			files: sample.Replace(amd, "  scenarios:", "  seq-len-configs: []\n  scenarios:"),
			want:  problem{Code: diag.InvalidValue, File: amd, Line: 10},
		},
		{
			name: "a worker outside the recipe layout",
			files: sample.Replace(nvidia,
				"prefill: { num-worker: 1, tp: 4, ep: 1, dp-attn: false }",
				"worker: { tp: 4 }\n        num-nodes: 2"),
			want: problem{Code: diag.UnsupportedLayout, File: nvidia, Line: 18},
		},
		{
			name:  "a label with no nodes",
			files: sample.Replace(runners, "[gb200-west_0, gb200-west_1]", "[]"),
			want:  problem{Code: diag.InvalidValue, File: runners, Line: 3},
		},
		{
			name:  "misspelt labels",
			files: sample.Replace(runners, "labels:", "lables:"),
			want:  problem{Code: diag.UnknownField, File: runners, Line: 1},
		},
		{
			name:  "a node with no GPUs",
			files: sample.Replace(runners, "gpus-per-node: 8", "gpus-per-node: 0"),
			want:  problem{Code: diag.InvalidValue, File: runners, Line: 10},
		},
		{
			name:  "a dram-utilization of zero",
			files: sample.Replace(nvidia, "dram-utilization: 0.7", "dram-utilization: 0"),
			want:  problem{Code: diag.InvalidValue, File: nvidia, Line: 54},
		},
		{
			name:  "hardware only on decode",
			files: sample.Replace(nvidia, "hardware: gb200, ", ""),
			want:  problem{Code: diag.MissingField, File: nvidia, Line: 33},
		},
		{
			name:  "an ignored ep that is no count",
			files: sample.Replace(nvidia, "kv-p2p-transfer: mooncake", "kv-p2p-transfer: mooncake\n        ep: x"),
			want:  problem{Code: diag.InvalidValue, File: nvidia, Line: 79},
		},
		{
			name: "an ignored dp-attn that is no bool",
			files: sample.Replace(nvidia,
				"kv-p2p-transfer: mooncake",
				"kv-p2p-transfer: mooncake\n        dp-attn: x"),
			want: problem{Code: diag.InvalidValue, File: nvidia, Line: 79},
		},
		{
			name:  "a transfer in both places",
			files: sample.Replace(nvidia, "- conc-start: 6", "- kv-p2p-transfer: nixl\n        conc-start: 6"),
			want:  problem{Code: diag.InvalidValue, File: nvidia, Line: 10},
		},
		{
			name:  "multinode on single-node items",
			files: sample.Replace(amd, "multinode: false", "multinode: true"),
			want:  problem{Code: diag.InvalidValue, File: amd, Line: 9},
		},
		{
			name:  "gpus-per-worker outside the recipe layout",
			files: sample.Replace(amd, "tp: 8,", "tp: 8, gpus-per-worker: 8,"),
			want:  problem{Code: diag.UnknownField, File: amd, Line: 15},
		},
		{
			name:  "offloading of May",
			files: sample.Replace(nvidia, "kv-offloading: none", "offloading: none"),
			want:  problem{Code: diag.UnsupportedLayout, File: nvidia, Line: 56},
		},
		{
			name:  "duration of May",
			files: sample.Replace(nvidia, "    - dram-utilization: 0.85", "    - duration: 1800"),
			want:  problem{Code: diag.UnsupportedLayout, File: nvidia, Line: 70},
		},
		{
			name:  "a hardware record with no memory",
			files: sample.Replace(runners, "    available-cpu-dram-mib: 860_160\n", ""),
			want:  problem{Code: diag.MissingField, File: runners, Line: 11},
		},
		{
			name:  "a range that is reversed down to 1",
			files: sample.Replace(amd, "conc-start: 4, conc-end: 48", "conc-start: 2, conc-end: 1"),
			want:  problem{Code: diag.InvalidValue, File: amd, Line: 15},
		},
		{
			name:  "a wrong router on an item is not also in both places",
			files: sample.Replace(amd, "spec-decoding: mtp", "router: edge"),
			want:  problem{Code: diag.InvalidValue, File: amd, Line: 54},
		},
		{
			name:  "April blocks that are no list are not also missing",
			files: sample.With(amd, withoutBlocks+"  seq-len-configs: 1\n"),
			want:  problem{Code: diag.InvalidValue, File: amd, Line: 10},
		},
		{
			name:  "no blocks",
			files: sample.With(amd, withoutBlocks),
			want:  problem{Code: diag.MissingField, File: amd, Line: 2},
		},
		{
			name:  "a null field of May is only unknown",
			files: sample.Replace(amd, "tp: 8,", "tp: 8, offloading: null,"),
			want:  problem{Code: diag.UnknownField, File: amd, Line: 15},
		},
		{
			name:  "cpu-power outside the recipe layout",
			files: sample.Replace(amd, "tp: 8,", "tp: 8, cpu-power: true,"),
			want:  problem{Code: diag.UnknownField, File: amd, Line: 15},
		},
	})
}

func TestEachMistakeOfTheRecipeLayoutGivesOneError(t *testing.T) {
	sample := testutil.Recipes(t)
	checkMistakes(t, "config/recipe-errors", []mistake{
		{
			name:  "a misspelt file",
			files: sample.Replace(nvidia, "disagg.yaml", "disag.yaml"),
			want:  problem{Code: diag.Unreadable, File: nvidia, Line: 86},
		},
		{
			name:  "a misspelt folder",
			files: sample.Replace(nvidia, "dir: wren/b200", "dir: wren/b20"),
			want:  problem{Code: diag.Unreadable, File: nvidia, Line: 10},
		},
		{
			name:  "a misspelt variant",
			files: sample.Replace(nvidia, "override_2p1d", "override_2p2d"),
			want:  problem{Code: diag.InvalidValue, File: nvidia, Line: 36},
		},
		{
			name:  "an index past the longest list",
			files: sample.Replace(nvidia, "wide[1]", "wide[2]"),
			want:  problem{Code: diag.InvalidValue, File: nvidia, Line: 46},
		},
		{
			name:  "a zip block with no index",
			files: sample.Replace(nvidia, "wide[1]", "wide"),
			want:  problem{Code: diag.InvalidValue, File: nvidia, Line: 46},
		},
		{
			name:  "an index on another block",
			files: sample.Replace(nvidia, "override_2p1d", "override_2p1d[0]"),
			want:  problem{Code: diag.InvalidValue, File: nvidia, Line: 36},
		},
		{
			name:  "a selector on a plain file",
			files: sample.Replace(nvidia, "disagg.yaml", "disagg.yaml:base"),
			want:  problem{Code: diag.InvalidValue, File: nvidia, Line: 86},
		},
		{
			name:  "a path that climbs",
			files: sample.Replace(nvidia, "disagg.yaml", "../gb200/disagg.yaml"),
			want:  problem{Code: diag.InvalidValue, File: nvidia, Line: 86},
		},
		{
			name:  "the folder itself",
			files: sample.Replace(nvidia, "dir: wren/b200", "dir: ."),
			want:  problem{Code: diag.InvalidValue, File: nvidia, Line: 10},
		},
		{
			name:  "a backslash in a folder",
			files: sample.Replace(nvidia, "dir: wren/b200", `dir: wren\b200`),
			want:  problem{Code: diag.InvalidValue, File: nvidia, Line: 10},
		},
		{
			name:  "a wrong length is not also wrong for power",
			files: sample.Replace(nvidia, "isl: 8192", "isl: x"),
			want:  problem{Code: diag.InvalidValue, File: nvidia, Line: 31},
		},
		{
			name:  "a wrong tp is not also wrong for dwdp",
			files: sample.Replace(nvidia, "tp: 1, ep: 1, dwdp-size", "tp: x, ep: 1, dwdp-size"),
			want:  problem{Code: diag.InvalidValue, File: nvidia, Line: 43},
		},
		{
			name:  "an absolute folder",
			files: sample.Replace(nvidia, "dir: wren/b200", "dir: /wren/b200"),
			want:  problem{Code: diag.InvalidValue, File: nvidia, Line: 10},
		},
		{
			name:  "an item with no recipe",
			files: sample.Replace(nvidia, "        srt-recipe: disagg.yaml\n", ""),
			want:  problem{Code: diag.MissingField, File: nvidia, Line: 85},
		},
		{
			name:  "a recipe with no folder",
			files: sample.Replace(nvidia, "  srt-recipe-dir: wren/gb200\n", ""),
			want:  problem{Code: diag.InvalidValue, File: nvidia, Line: 85},
		},
		{
			name:  "CONFIG_FILE beside a folder",
			files: sample.Replace(nvidia, "WARMUP=1", "EVAL_CONFIG_FILE=x"),
			want:  problem{Code: diag.InvalidValue, File: nvidia, Line: 69},
		},
		{
			name:  "worker with no num-nodes",
			files: sample.Replace(nvidia, "        num-nodes: 2\n", ""),
			want:  problem{Code: diag.MissingField, File: nvidia, Line: 64},
		},
		{
			name:  "worker with no replicas",
			files: sample.Replace(nvidia, "worker: { tp", "worker: { num-worker: 0, tp"),
			want:  problem{Code: diag.InvalidValue, File: nvidia, Line: 69},
		},
		{
			name: "num-nodes under disagg",
			files: sample.Replace(nvidia,
				"srt-recipe: disagg.yaml",
				"srt-recipe: disagg.yaml\n        num-nodes: 2"),
			want: problem{Code: diag.InvalidValue, File: nvidia, Line: 87},
		},
		{
			name: "dwdp on decode",
			files: sample.Replace(nvidia,
				"decode: { num-worker: 1, tp: 4,",
				"decode: { num-worker: 1, dwdp-size: 2, tp: 4,"),
			want: problem{Code: diag.InvalidValue, File: nvidia, Line: 44},
		},
		{
			name:  "dwdp beside tp",
			files: sample.Replace(nvidia, "tp: 1, ep: 1, dwdp-size", "tp: 2, ep: 1, dwdp-size"),
			want:  problem{Code: diag.InvalidValue, File: nvidia, Line: 43},
		},
		{
			name:  "power required at another length",
			files: sample.Replace(nvidia, "isl: 8192", "isl: 1024"),
			want:  problem{Code: diag.InvalidValue, File: nvidia, Line: 33},
		},
		{
			name:  "cpu-power in a config that is not sized",
			files: sample.Replace(nvidia, "power: true\n        prefill", "cpu-power: true\n        prefill"),
			want:  problem{Code: diag.UnknownField, File: nvidia, Line: 38},
		},
		{
			name:  "a scenario that the settings do not skip",
			files: sample.Replace(nvidia, "agentic-coding", "video-generation"),
			want:  problem{Code: diag.UnknownField, File: nvidia, Line: 12},
		},
		{
			name:  "nothing after the colon",
			files: sample.Replace(nvidia, "disagg.yaml", "\"disagg.yaml:\""),
			want:  problem{Code: diag.InvalidValue, File: nvidia, Line: 86},
		},
		{
			name:  "prefill beside worker",
			files: sample.Replace(nvidia, "num-nodes: 2", "num-nodes: 2\n        prefill: { tp: 1 }"),
			want:  problem{Code: diag.InvalidValue, File: nvidia, Line: 67},
		},
		{
			name:  "dwdp on an aggregated worker",
			files: sample.Replace(nvidia, "worker: { tp", "worker: { dwdp-size: 1, tp"),
			want:  problem{Code: diag.InvalidValue, File: nvidia, Line: 69},
		},
		{
			name:  "dwdp with no replica",
			files: sample.Replace(nvidia, "num-worker: 1, tp: 1,", "num-worker: 0, tp: 1,"),
			want:  problem{Code: diag.InvalidValue, File: nvidia, Line: 43},
		},
		{
			name:  "a cluster with no size",
			files: sample.Replace(runners, "    gpus-per-node: 4\n", ""),
			want:  problem{Code: diag.MissingField, File: runners, Line: 16},
		},
		{
			name: "a cluster with a hardware record too",
			files: sample.Replace(runners,
				"clusters:",
				"hardware: { cluster:mi355x-lab: { available-cpu-dram-mib: 1, gpus-per-node: 8 } }\nclusters:"),
			want: problem{Code: diag.DuplicateKey, File: runners, Line: 10},
		},
		{
			name:  "a recipe that is not YAML is reported once, however many items name it",
			files: sample.With(testutil.Fixed, "a: [1\n"),
			want:  problem{Code: diag.Syntax, File: testutil.Fixed, Line: 1},
		},
		{
			name:  "no multinode on one multi-node item",
			files: sample.Replace(nvidia, "  framework: vllm\n  multinode: true\n", "  framework: vllm\n"),
			want:  problem{Code: diag.MissingField, File: nvidia, Line: 51},
		},
		{
			name:  "num-nodes on a single-node item",
			files: sample.Replace(nvidia, "{ tp: 4,", "{ tp: 4, num-nodes: 1,"),
			want:  problem{Code: diag.UnknownField, File: nvidia, Line: 15},
		},
		{
			name:  "a dwdp-size of 2 beside tp",
			files: sample.Replace(nvidia, "tp: 1, ep: 1, dwdp-size: 4", "tp: 2, ep: 1, dwdp-size: 2"),
			want:  problem{Code: diag.InvalidValue, File: nvidia, Line: 43},
		},
		{
			name:  "the recipe of the benchmarks as a setting",
			files: sample.Replace(nvidia, "WARMUP=1", "CONFIG_FILE=x"),
			want:  problem{Code: diag.InvalidValue, File: nvidia, Line: 69},
		},
		{
			name:  "power required at another output length",
			files: sample.Replace(nvidia, "osl: 1024", "osl: 1025"),
			want:  problem{Code: diag.InvalidValue, File: nvidia, Line: 33},
		},
	})
}

func TestEachMistakeOfASizedConfigGivesOneError(t *testing.T) {
	sample := testutil.Sized(t)
	checkMistakes(t, "config/sized-errors", []mistake{
		{
			name:  "an item without gpus-per-worker",
			files: sample.Replace(nvidia, "tp: 2, gpus-per-worker: 2,", "tp: 2,"),
			want:  problem{Code: diag.MissingField, File: nvidia, Line: 16},
		},
		{
			name:  "a worker without gpus-per-worker",
			files: sample.Replace(nvidia, ", gpus-per-worker: 4 }", " }"),
			want:  problem{Code: diag.MissingField, File: nvidia, Line: 50},
		},
		{
			name:  "gpus-per-worker of zero",
			files: sample.Replace(nvidia, "gpus-per-worker: 2", "gpus-per-worker: 0"),
			want:  problem{Code: diag.InvalidValue, File: nvidia, Line: 16},
		},
		{
			name:  "a misspelt gpus-per-worker is not also a missing num-nodes",
			files: sample.Replace(nvidia, "2, ep: 8, dp-attn: true, gpus-per", "2, ep: 8, dp-attn: true, gpu-per"),
			want:  problem{Code: diag.UnknownField, File: nvidia, Line: 68},
		},
		{
			name:  "gpus-per-worker on the config",
			files: sample.Replace(nvidia, "multinode: false", "multinode: false\n  gpus-per-worker: 2"),
			want:  problem{Code: diag.UnknownField, File: nvidia, Line: 10},
		},
		{
			name:  "gpus-per-worker on a multi-node item",
			files: sample.Replace(nvidia, "cpu-power: true\n", "gpus-per-worker: 2\n"),
			want:  problem{Code: diag.UnknownField, File: nvidia, Line: 49},
		},
		{
			name: "dram-utilization",
			files: sample.Replace(nvidia,
				"    - search-space:",
				"    - dram-utilization: 0.8\n      search-space:"),
			want: problem{Code: diag.InvalidValue, File: nvidia, Line: 18},
		},
		{
			name:  "num-nodes",
			files: sample.Replace(nvidia, "aggregated.yaml", "aggregated.yaml\n        num-nodes: 2"),
			want:  problem{Code: diag.InvalidValue, File: nvidia, Line: 68},
		},
		{
			name:  "cpu-power that is no bool",
			files: sample.Replace(nvidia, "cpu-power: true,", "cpu-power: all,"),
			want:  problem{Code: diag.InvalidValue, File: nvidia, Line: 16},
		},
		{
			name:  "cpu-power without power on a multi-node item",
			files: sample.Replace(nvidia, "        power: true\n", ""),
			want:  problem{Code: diag.InvalidValue, File: nvidia, Line: 48},
		},
		{
			name:  "a wrong power is not also missing",
			files: sample.Replace(nvidia, " power: true", " power: 7"),
			want:  problem{Code: diag.InvalidValue, File: nvidia, Line: 48},
		},
		{
			name:   "cpu-power on a single-node agentic item, though it is an extra field",
			schema: config.Schema{ExtraFields: []string{"cpu-power"}},
			files:  sample.Replace(nvidia, "ep: 4\n", "cpu-power: true\n"),
			want:   problem{Code: diag.UnknownField, File: nvidia, Line: 21},
		},
		{
			name:   "cpu-power on the config, though it is an extra field",
			schema: config.Schema{ExtraFields: []string{"cpu-power"}},
			files:  sample.Replace(nvidia, "multinode: false", "multinode: false\n  cpu-power: true"),
			want:   problem{Code: diag.UnknownField, File: nvidia, Line: 10},
		},
		{
			name:   "cpu-power on a worker, though it is an extra field",
			schema: config.Schema{ExtraFields: []string{"cpu-power"}},
			files:  sample.Replace(nvidia, "worker: { tp", "worker: { cpu-power: true, tp"),
			want:   problem{Code: diag.UnknownField, File: nvidia, Line: 68},
		},
		{
			name:  "a pattern that matches no block",
			files: sample.Replace(nvidia, "override_dram_*", "override_disk_*"),
			want:  problem{Code: diag.InvalidValue, File: nvidia, Line: 27},
		},
		{
			name:  "a pattern that matches only the base",
			files: sample.Replace(nvidia, "override_dram_*", "bas?"),
			want:  problem{Code: diag.InvalidValue, File: nvidia, Line: 27},
		},
		{
			name:  "a pattern on a multi-node item",
			files: sample.Replace(nvidia, "zip_override_wide[1]", "zip_override_*"),
			want:  problem{Code: diag.InvalidValue, File: nvidia, Line: 47},
		},
		{
			name:  "a pattern for the evals of a multi-node item",
			files: sample.Replace(nvidia, "cpu-power: true\n", "eval-srt-recipe: disagg.yaml:zip*\n"),
			want:  problem{Code: diag.InvalidValue, File: nvidia, Line: 49},
		},
	})
}

func TestWhatIsNoMistake(t *testing.T) {
	sample := testutil.Sample(t)
	recipes := testutil.Recipes(t)
	tests := []struct {
		name  string
		files testutil.Files
	}{
		{
			name:  "a dwdp-size of 1 goes with any parallelism",
			files: recipes.Replace(nvidia, "tp: 1, ep: 1, dwdp-size: 4", "tp: 2, ep: 1, dwdp-size: 1"),
		},
		{name: "a setting with no value names no recipe", files: recipes.Replace(nvidia, "WARMUP=1", "CONFIG_FILE")},
		{
			name:  "a config with no folder of recipes may set CONFIG_FILE",
			files: sample.Replace(nvidia, "additional-settings: []", "additional-settings: [CONFIG_FILE=x]"),
		},
		{name: "offloading may use all the memory", files: sample.Replace(nvidia, "0.85", "1")},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := config.Load(source(config.Schema{}, test.files))
			testutil.NoError(t, err)
		})
	}
}
