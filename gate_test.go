package sweepplan_test

import (
	"testing"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

const (
	scripts   = "benchmarks/single_node/"
	oneScript = scripts + "fixed_seq_len/wren_fp4_mi355x.sh"
	trtRecipe = "benchmarks/multi_node/srt-slurm-recipes/trt/a.yaml"
)

type gateCase struct {
	name       string
	base, head testutil.Files // with no base, the head is checked under a new entry for key
	key        string
	want       string
}

func runGate(t *testing.T, cases []gateCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			if c.base == nil {
				c.base, c.head = c.head, c.head.Adding(entry(c.key, "no-evals: true"))
			}
			findings := between(c.base, c.head).Check(sweepplan.CheckOptions{})
			testutil.Equal(t, "findings in "+findings.Error(), codes(findings), c.want)
		})
	}
}

// withoutTwins is the sample less its repeated point, which is a finding too.
func withoutTwins(t *testing.T) testutil.Files {
	return testutil.Sample(t).Replace(testutil.NVIDIA, "[512, 32]", "[512]")
}

func TestKeysImagesAndWorkers(t *testing.T) {
	sample := withoutTwins(t)
	amd := func(old, replacement string) testutil.Files { return sample.Replace(testutil.AMD, old, replacement) }
	setting := func(text string) testutil.Files {
		return sample.Replace(testutil.NVIDIA, "additional-settings: []", "additional-settings: ["+text+"]")
	}
	otherHabit := testutil.Project{{Key: "a", Fixed: []testutil.Item{{TP: 2, Conc: []int{4}}}}, {Key: "heron-fp8-east", Fixed: []testutil.Item{{TP: 4, Conc: []int{4}}}}}.Files(testutil.Block)
	const key, workers = "warning:key-mismatch", "warning:worker-mismatch"
	runGate(t, []gateCase{
		{name: "a minor version", head: amd("prefix: heron", "prefix: heron.5"), key: single},
		{name: "another suffix", head: amd("prefix: heron", "prefix: heron.x"), key: single, want: key},
		{name: "another precision", head: amd("precision: fp8", "precision: fp4"), key: single, want: key},
		{name: "other hardware", head: amd("runner: mi355x", "runner: cluster:b200-east"), key: single, want: key},
		{name: "an unknown runner is said once", head: amd("runner: mi355x", "runner: mi400"), key: single, want: "warning:unknown-runner"},
		{name: "half of the keys is no habit", head: otherHabit.With(testutil.Changelog, ""), key: "a"},
		{name: "mtp with no speculation", head: amd(onePoint, onePoint+"-mtp"), key: onePoint + "-mtp", want: key},
		{name: "mtp with some", head: amd(belowFloor, belowFloor+"-mtp"), key: belowFloor + "-mtp"},

		{name: "a port is no tag", head: amd("registry.example/sglang:v1.4-rocm", "host:5000/sglang"), key: single, want: "warning:untagged-image"},
		{name: "a digest is enough", head: amd("sglang:v1.4-rocm", "sglang@sha256:ab"), key: single},

		{name: "decode workers with no disagg, said once", head: sample.Replace(testutil.NVIDIA, "disagg: true", "disagg: false"), key: multi, want: workers},
		{name: "enough nodes", head: setting("DECODE_NODES=2, PREFILL_NODES=0"), key: multi},
		{name: "too few of the family's", head: setting("DECODE_NODES=1"), key: multi, want: workers},
		{name: "8 where the size is unknown", head: setting("DECODE_NODES=1").Replace(testutil.Runners, "  cluster:gb200-west:\n    available", "  other:\n    available"), key: multi},
		{name: "a draft size with no speculation", head: setting("DECODE_MTP_SIZE=1"), key: multi, want: workers},
		{name: "none with none", head: setting("DECODE_MTP_SIZE=0"), key: multi},
		{name: "none with speculation", head: setting("DECODE_MTP_SIZE=0").Replace(testutil.NVIDIA, "conc-end: 100", "conc-end: 100\n        spec-decoding: mtp"), key: multi, want: workers},
	})
}

func TestScripts(t *testing.T) {
	sample := withoutTwins(t)
	base := sample.With(oneScript, "a").With(scripts+"fixed_seq_len/other.sh", "")
	framework := func(name string) testutil.Files {
		return base.Replace(testutil.AMD, "framework: vllm", "framework: "+name)
	}
	const missing = "warning:missing-script"
	runGate(t, []gateCase{
		{name: "the shared script", head: base, key: onePoint},
		{name: "trt needs its own", head: framework("trt"), key: onePoint, want: missing},
		{name: "atom has its own", head: framework("atom").With(scripts+"fixed_seq_len/wren_fp4_mi355x_atom.sh", ""), key: onePoint},
		{name: "mtp needs its own", head: base.With(scripts+"fixed_seq_len/wren_bf16_mi355x.sh", ""), key: belowFloor, want: missing},
		{name: "with no folder for fixed ones", head: sample.With(scripts+"wren_fp4_mi355x.sh", ""), key: onePoint},
		{name: "with one, not beside it", head: base.Without(oneScript).With(scripts+"wren_fp4_mi355x.sh", ""), key: onePoint, want: missing},
		{name: "one finding for each file", head: base, key: bothKinds, want: missing + " " + missing},
		{name: "a script that cannot be read", head: base.Without(oneScript).With(oneScript+"/x", ""), key: onePoint, want: "warning:unreadable"},
		{name: "srt-recipe needs none", head: testutil.Recipes(t).With(oneScript, ""), key: single},

		{name: "deleted", base: base, head: base.Without(oneScript), want: missing},
		{name: "edited", base: base, head: base.With(oneScript, "b"), want: "warning:unlisted-change"},
		{name: "shadowed", base: base, head: base.With(scripts+"fixed_seq_len/wren_fp4_mi355x_vllm.sh", "b"), want: "warning:unlisted-change"},
		{name: "edited and named", base: base, head: base.With(oneScript, "b").Adding(entry(onePoint))},
		{name: "edited, and used by none", base: base, head: base.With(scripts+"fixed_seq_len/other.sh", "b")},
	})
}

func TestConfigFileRecipes(t *testing.T) {
	sample := withoutTwins(t)
	naming := func(value, recipe string) testutil.Files {
		return sample.With(trtRecipe, recipe).Replace(testutil.NVIDIA, "additional-settings: []", `additional-settings: ["CONFIG_FILE=`+value+`"]`)
	}
	fixed := func(recipe string) testutil.Files { return naming("recipes/trt/a.yaml", recipe) }
	wide := func(recipe string) testutil.Files {
		return fixed(recipe).Replace(testutil.NVIDIA, "prefill: { num-worker: 1, tp: 4, ep: 1,", "prefill: { num-worker: 1, tp: 1, ep: 4,")
	}
	agentic := func(recipe string) testutil.Files {
		return sample.With(trtRecipe, recipe).Replace(testutil.NVIDIA, "prefill: { num-worker: 1, tp: 8, ep: 8,", "prefill: { additional-settings: [CONFIG_FILE=recipes/trt/a.yaml], num-worker: 1, tp: 1, ep: 8,")
	}
	const bundle = "base: {model: {container: 'registry.example/dynamo-trt:0.9'}}\noverride_a: {x: 1}\noverride_b: {model: {container: 'b:1'}}\n"
	variant := naming("recipes/trt/a.yaml:override_a", bundle)
	const mismatch = "warning:recipe-mismatch"
	runGate(t, []gateCase{
		{name: "misspelt", head: naming("recipes/trt/b.yaml", ""), key: multi, want: "warning:missing-recipe"},
		{name: "by its whole path", head: naming(trtRecipe+"x:base", ""), key: multi, want: "warning:missing-recipe"},
		{name: "kept elsewhere", head: naming("recipes/vllm/b.yaml", ""), key: multi},
		{name: "not YAML", head: fixed("a: [\nb: {"), key: multi, want: "warning:syntax"},
		{name: "a repeated key", head: fixed("a: 1\na: 2\nb: 1\nb: 1"), key: multi, want: "warning:duplicate-key"},

		{name: "the image, spelt otherwise", head: fixed("model: {container: 'docker.io/registry.example#dynamo-trt:0.9'}"), key: multi},
		{name: "an alias for the image", head: fixed("model: {container: trt}"), key: multi},
		{name: "its variant's image", head: naming("recipes/trt/a.yaml:override_b", bundle), key: multi, want: mismatch},
		{name: "the concurrencies", head: fixed("benchmark: {concurrencies: [100, 6, 12, 24, 48, 96]}"), key: multi},
		{name: "fewer of them", head: fixed("benchmark: {concurrencies: 6x100}"), key: multi, want: mismatch},
		{name: "the item lists the highest", head: fixed("benchmark: {concurrencies: 6x100}").Replace(testutil.NVIDIA, "conc-start: 6", "conc-start: 100"), key: multi},
		{name: "GPUs by nodes and by workers", head: fixed("resources: {gpus_per_node: 4, prefill_nodes: 9, prefill_workers: 1, gpus_per_prefill: 4, decode_nodes: 2}"), key: multi},
		{name: "other GPUs", head: fixed("resources: {gpus_per_node: 4, agg_nodes: 2}"), key: multi, want: mismatch},
		{name: "nodes of no size", head: fixed("resources: {agg_nodes: 2}"), key: multi},
		{name: "a fixed row goes by what it occupies", head: wide("resources: {gpus_per_node: 4, agg_nodes: 3}"), key: multi},
		{name: "an agentic one by its plain count", head: agentic("resources: {gpus_per_node: 4, agg_nodes: 4}"), key: multiAgentic, want: mismatch},
		{name: "and not by concurrencies", head: agentic("resources: {agg_workers: 1, gpus_per_agg: 9}\nbenchmark: {concurrencies: [1]}"), key: multiAgentic},
		{name: "a host cache", head: agentic("backend: {a: [{host_cache_size: 200000000000}]}"), key: multiAgentic, want: mismatch},
		{name: "a hierarchical one", head: agentic("backend: {a: {enable-hierarchical-cache: true}}"), key: multiAgentic, want: mismatch},
		{name: "neither", head: agentic("backend: {host_cache_size: 0, enable-hierarchical-cache: false}"), key: multiAgentic},

		{name: "its variant is edited", base: variant, head: variant.Replace(trtRecipe, "x: 1", "x: 2"), want: "warning:unlisted-change"},
		{name: "another is", base: variant, head: variant.Replace(trtRecipe, "b:1", "b:2")},
		{name: "it is deleted", base: variant, head: variant.Without(trtRecipe).With(trtRecipe+"x", ""), want: "warning:missing-recipe"},
		{name: "with its folder", base: variant, head: variant.Without(trtRecipe), want: "warning:unlisted-change"},
	})
}

func TestSRTRecipes(t *testing.T) {
	sample := testutil.Recipes(t)
	aggregated := func(text string) testutil.Files { return sample.With(testutil.Aggregated, "schema: 2\n"+text) }
	const key, mismatch = "heron-fp4-gb200-vllm-agentic", "warning:recipe-mismatch"
	runGate(t, []gateCase{
		{name: "it agrees", head: aggregated("roles: {agg: {nodes: 1, workers: 1}}\nresources: {gpu_type: GB200}"), key: key},
		{name: "other GPUs", head: aggregated("resources: {gpu_type: h100}"), key: key, want: mismatch},
		{name: "a worker with hardware", head: aggregated("resources: {gpu_type: h100}").Replace(testutil.NVIDIA, "worker: { tp", "worker: { hardware: h100, tp"), key: key},
		{name: "more workers", head: aggregated("roles: {agg: {nodes: 2, workers: 2}}"), key: key, want: mismatch},
		{name: "more nodes", head: aggregated("roles: {agg: {nodes: 3}}"), key: key, want: mismatch},
		{name: "a zip variant's workers", head: sample.Replace(testutil.Bundle, "[2, 3] }", "[2, 3], workers: [1, 2] }"), key: bundleConfig, want: mismatch},
		{name: "a zip list of one serves every variant", head: sample.Replace(testutil.Bundle, "[2, 3] }", "[2, 3], workers: [2] }"), key: bundleConfig, want: mismatch},
		{name: "an edit that only repeats a key", base: sample, head: sample.With(testutil.Fixed, "schema: 1\n"+sample[testutil.Fixed]), want: "warning:duplicate-key"},
	})
}

func TestNotesAndErrorsBesideWarnings(t *testing.T) {
	sample := withoutTwins(t)
	bumped, grown := sample.Replace(testutil.AMD, "v1.4", "v1.5"), sample.Replace(testutil.AMD, "[256, 24, 96]", "[256, 24, 96, 12]")
	untagged := sample.Replace(testutil.AMD, ":v1.4-rocm", "")
	breaking := func(files testutil.Files) testutil.Files {
		return files.Replace(testutil.NVIDIA, "conc-end: 100", "conc-ned: 100")
	}
	strict := sample.With(testutil.Settings, "changelog-style: strict")
	runGate(t, []gateCase{
		{name: "a new framework", base: sample, head: sample.Replace(testutil.AMD, "framework: sglang", "framework: atom").Adding(entry(single)), want: "note:first-use"},
		{name: "one that another config has", base: sample, head: sample.Replace(testutil.AMD, "framework: sglang", "framework: vllm").Adding(entry(single))},
		{name: "a pattern that is too wide", base: sample, head: bumped.Adding(entry("*-fp*-mi355x-*")), want: "note:unchanged-config"},
		{name: "one that matches nothing altered", base: sample, head: bumped.Adding(entry(single + ",wren-fp4-*"))},
		{name: "only gains", base: sample, head: grown.Adding(entry(single)), want: "note:could-append"},
		{name: "a gain that starts a series", base: sample, head: sample.Replace(testutil.AMD, "      - { tp: 2,", "      - { tp: 2, spec-decoding: mtp, conc-list: [4] }\n      - { tp: 2,").Adding(entry(single))},
		{name: "a gain and a new script", base: sample.With(scripts+"heron_fp8_mi355x.sh", "a"), head: grown.With(scripts+"heron_fp8_mi355x.sh", "b").Adding(entry(single))},

		{name: "an error hides no warning about a config", base: sample, head: breaking(untagged), want: "warning:unlisted-change warning:untagged-image error:unknown-field"},
		{name: "nor one about an entry", base: sample, head: breaking(sample).Adding(testutil.Entry(single+","+multi, "Rerun evals")), want: "error:unknown-field warning:missing-evals-only"},
		{name: "nor does one that the base has too", base: breaking(sample), head: breaking(bumped), want: "warning:unlisted-change error:unknown-field"},
		{name: "an entry of a broken config is not empty", base: sample, head: breaking(sample).Adding(entry(multi)), want: "error:unknown-field"},

		{name: "strict", base: strict, head: strict.Adding(entry(single))},
		{name: "not strict", base: strict, head: strict.With(testutil.Changelog, entry(single)+"\n"+strict[testutil.Changelog]), want: "error:changelog-style"},
	})
}
