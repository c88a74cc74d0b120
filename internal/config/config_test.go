package config_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/config"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

func mustFind(t *testing.T, catalog *config.Catalog, key string) config.Config {
	t.Helper()
	cfg, found := catalog.Config(key)
	if !found {
		t.Fatalf("no config %q", key)
	}
	return cfg
}

func TestSameIn(t *testing.T) {
	const key = "heron-fp4-b200-vllm-agentic"
	const video = "video-generation"
	schema := config.Schema{SkipScenarios: []string{video}}
	sample := testutil.Sample(t).Replace(nvidia, "    agentic-coding:", "    "+video+": [a]\n    agentic-coding:")
	before := mustFind(t, mustLoad(t, schema, sample), key)
	const fixedItem = "      - { tp: 8, conc-start: 16, conc-end: 64 }\n"
	tests := []struct {
		name        string
		old, edited string
		want        []string // the scenarios that differ
	}{
		{name: "a comment does not count", old: key + ":", edited: "# Note\n" + key + ":"},
		{name: "a spelt-out default does not count", old: "{ tp: 8,", edited: "{ tp: '8', ep: 1, conc-list: [],"},
		{name: "another spelling of a share does not count", old: "0.7", edited: "0.70"},
		{name: "a share counts", old: "0.7", edited: "0.75", want: []string{config.AgenticCoding}},
		{name: "a concurrency counts", old: "conc-end: 64", edited: "conc-end: 32", want: []string{config.FixedSeqLen}},
		{
			name:   "a further item counts",
			old:    fixedItem,
			edited: fixedItem + fixedItem,
			want:   []string{config.FixedSeqLen},
		},
		{
			name:   "a length counts",
			old:    "osl: 1024\n      search-space:\n" + fixedItem,
			edited: "osl: 512\n      search-space:\n" + fixedItem,
			want:   []string{config.FixedSeqLen},
		},
		{name: "the text of a skipped scenario counts", old: "[a]", edited: "[b]", want: []string{video}},
		{name: "losing a scenario counts", old: "    " + video + ": [a]\n", want: []string{video}},
		{
			name:   "a field of the config counts for each scenario that it has",
			old:    "vllm:v2.0",
			edited: "vllm:v2.1",
			want:   []string{config.FixedSeqLen, config.AgenticCoding, video},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			after := mustFind(t, mustLoad(t, schema, sample.Replace(nvidia, test.old, test.edited)), key)
			var got []string
			for _, scenario := range []string{config.FixedSeqLen, config.AgenticCoding, video, "absent"} {
				if !after.SameIn(scenario, before) {
					got = append(got, scenario)
				}
			}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("scenarios that differ (-want +got):\n%s", diff)
			}
		})
	}
}

func TestFieldPos(t *testing.T) {
	catalog := mustLoad(t, config.Schema{}, testutil.Recipes(t))
	cfg := mustFind(t, catalog, "heron-fp4-gb200-vllm-agentic")
	aggregated := &cfg.Items[0]
	disaggregated := &mustFind(t, catalog, "heron-fp4-gb200-dynamo-trt").Items[0]
	at := func(line, column int) diag.Pos { return diag.Pos{File: nvidia, Line: line, Column: column} }
	tests := []struct {
		name      string
		got, want diag.Pos
	}{
		{name: "a field of a config", got: cfg.FieldPos("runner"), want: at(55, 11)},
		{name: "an absent one gives the key", got: cfg.FieldPos("disagg"), want: at(51, 1)},
		{name: "a field of a worker", got: disaggregated.FieldPos("prefill", "tp"), want: at(39, 39)},
		{name: "prefill stands for an aggregated worker", got: aggregated.FieldPos("prefill", "tp"), want: at(69, 23)},
		{name: "an element of a list", got: aggregated.FieldPos("conc-list", "1"), want: at(64, 24)},
		{name: "an index past the end gives the item", got: aggregated.FieldPos("conc-list", "2"), want: at(64, 9)},
		{name: "the first element", got: aggregated.FieldPos("conc-list", "0"), want: at(64, 21)},
		{name: "a negative index gives the item", got: aggregated.FieldPos("conc-list", "-1"), want: at(64, 9)},
		{name: "so does a name in a list", got: aggregated.FieldPos("conc-list", "tp"), want: at(64, 9)},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if test.got != test.want {
				t.Errorf("got %v, want %v", test.got, test.want)
			}
		})
	}
}

func TestIgnored(t *testing.T) {
	sample := testutil.Recipes(t)
	adding := func(field, after string) testutil.Files {
		return sample.Replace(nvidia, after, after+"\n        "+field)
	}
	tests := []struct {
		name  string
		files testutil.Files
		want  []int // the lines of the warnings
	}{
		{name: "the ep of a worker is used", files: sample},
		{
			name:  "so is that of a single-node item",
			files: sample.Replace(amd, "tp: 8,", "tp: 8, ep: 8, dp-attn: true,"),
		},
		{name: "ep on a multi-node item is ignored", files: adding("ep: 16", "num-nodes: 2"), want: []int{67}},
		{name: "so is dp-attn", files: adding("dp-attn: false", "num-nodes: 2"), want: []int{67}},
		{name: "a null ep is absent", files: adding("ep: null", "num-nodes: 2")},
		{
			name:  "an item cannot undo the require-power of its block",
			files: adding("require-power: false", "variants.yaml:base"),
			want:  []int{38},
		},
		{name: "it may repeat it", files: adding("require-power: true", "variants.yaml:base")},
		{name: "it may spell out the default", files: adding("require-power: false", "num-nodes: 2")},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			catalog := mustLoad(t, config.Schema{}, test.files)
			var got []int
			for _, key := range catalog.Keys() {
				for _, warning := range mustFind(t, catalog, key).Ignored() {
					got = append(got, warning.Line)
				}
			}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("lines (-want +got):\n%s", diff)
			}
		})
	}
}

func TestSizing(t *testing.T) {
	const key = "heron-fp8-mi355x-sglang"
	plain := testutil.Recipes(t)
	withFields := func(fields string) testutil.Files {
		return plain.With(amd, strings.ReplaceAll(plain[amd], "{ tp:", "{ "+fields+", tp:"))
	}
	type result struct {
		Sized    bool
		GPUs     int
		CPUPower bool
		Extras   int
	}
	tests := []struct {
		name   string
		extras []string
		files  testutil.Files
		want   result
	}{
		{name: "a config without gpus-per-worker is not sized", files: plain},
		{name: "a null gpus-per-worker is absent", files: withFields("gpus-per-worker: null")},
		{
			name:  "a sized config may stand beside others",
			files: withFields("gpus-per-worker: 3, cpu-power: true"),
			want:  result{Sized: true, GPUs: 3, CPUPower: true},
		},
		{
			name:   "cpu-power is no extra field in a sized config",
			extras: []string{"cpu-power"},
			files:  withFields("gpus-per-worker: 3, cpu-power: true"),
			want:   result{Sized: true, GPUs: 3, CPUPower: true},
		},
		{
			name:   "it stays one in another config",
			extras: []string{"cpu-power"},
			files:  withFields("cpu-power: true"),
			want:   result{Extras: 1},
		},
		{
			name:   "listing gpus-per-worker as an extra field turns sizing off",
			extras: []string{"gpus-per-worker", "cpu-power"},
			files:  withFields("gpus-per-worker: 3, cpu-power: true"),
			want:   result{Extras: 2},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			cfg := mustFind(t, mustLoad(t, config.Schema{ExtraFields: test.extras}, test.files), key)
			item := cfg.Items[0]
			got := result{
				Sized:    cfg.Sized,
				GPUs:     item.Parallelism.GPUsPerWorker,
				CPUPower: item.CPUPower,
				Extras:   len(item.Extra),
			}
			if got != test.want {
				t.Errorf("got %+v, want %+v", got, test.want)
			}
		})
	}
}

func TestAnExtraFieldThatTurnsSizingOffIsNamedAsTheCause(t *testing.T) {
	schema := config.Schema{ExtraFields: []string{"gpus-per-worker", "cpu-power"}}
	_, err := config.Load(source(schema, testutil.Sized(t)))
	errs := testutil.Diagnostics(t, err)
	want := []problem{
		{Code: diag.MissingField, File: nvidia, Line: 18}, // dram-utilization
		{Code: diag.MissingField, File: nvidia, Line: 66}, // num-nodes
	}
	if diff := cmp.Diff(want, problemsOf(errs)); diff != "" {
		t.Errorf("errors (-want +got):\n%s", diff)
	}
	for _, d := range errs {
		testutil.Contains(t, d.Hint, "remove it from extra-fields")
	}
}

func TestNodeSize(t *testing.T) {
	const text = `
labels: { a: [a_0] }
hardware:
  h100-old: { gpus-per-node: 2, available-cpu-dram-mib: 1 }
clusters:
  b200-east: { gpus-per-node: 8 }
  b200-west: { gpus-per-node: 8 }
  h100-east: { gpus-per-node: 4 }
  h100-west: { gpus-per-node: 4 }
`
	got := mustLoad(t, config.Schema{}, testutil.Files{runners: text}).Runners()
	tests := []struct {
		name   string
		runner string
		want   int
	}{
		{name: "a label has its own record", runner: "h100-old", want: 2},
		{name: "so has a cluster", runner: "cluster:h100-east", want: 4},
		{name: "a cluster may be named without its prefix", runner: "h100-east", want: 4},
		{name: "another name has the size that its family agrees on", runner: "b200-north", want: 8},
		{name: "a family that disagrees gives none", runner: "h100"},
		{name: "an unknown family gives none", runner: "tpu"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if size := got.NodeSize(test.runner); size != test.want {
				t.Errorf("NodeSize(%q) = %d, want %d", test.runner, size, test.want)
			}
		})
	}
}

func TestTheDecodeOfAnAggregatedWorkerHasNoReplicasAndNoSettings(t *testing.T) {
	want := config.Worker{Parallelism: config.Parallelism{TP: 8, PP: 1, DCPSize: 1, PCPSize: 1, EP: 8, DPAttn: true}}
	for _, settings := range []string{"[WARMUP=1]", "[]", "null"} {
		t.Run(settings, func(t *testing.T) {
			files := testutil.Recipes(t).Replace(nvidia, "[WARMUP=1]", settings)
			cfg := mustFind(t, mustLoad(t, config.Schema{}, files), "heron-fp4-gb200-vllm-agentic")
			if diff := cmp.Diff(want, cfg.Items[0].Decode); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}
