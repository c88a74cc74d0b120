package lint_test

import (
	"path"
	"slices"
	"testing"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

func TestMissingScript(t *testing.T) {
	base := sample(t).With(wrenScript, "a").With(scripts+"fixed_seq_len/other.sh", "")
	runCases(t, []checkCase{
		{name: "the script exists", change: naming(base, wren)},
		{name: "a project may keep no scripts", change: naming(sample(t), wren)},
		{
			name:   "each missing file is reported at its first item",
			change: naming(base, bothKinds),
			want: slices.Concat(
				warns(diag.MissingScript, "{ tp: 8", `"heron_fp4_b200_vllm.sh" in `+scripts+"fixed_seq_len"),
				warns(diag.MissingScript, "{ tp: 4", "in benchmarks/single_node/agentic"),
			),
		},
		{
			name:   "the script is deleted",
			change: edit(base, base.Without(wrenScript)),
			want:   warns(diag.MissingScript, "{ tp: 1", `the nearest is "other.sh"`),
		},
		{
			name:   "the script cannot be read",
			change: naming(base.Without(wrenScript).With(wrenScript+"/x", ""), wren),
			want:   warns(diag.Unreadable, wrenScript, ""),
		},
	})
}

// withConfigFile returns the sample in which the first item of multiNode has that
// CONFIG_FILE. The item is 1k1k, at 6, 12, 24, 48, 96 and 100. Its prefill has 4
// GPUs and its decode 8, each with ep 1 and no DP attention.
func withConfigFile(t *testing.T, value, recipe string) testutil.Files {
	setting := `additional-settings: ["CONFIG_FILE=` + value + `"]`
	return sample(t).With(trtRecipe, recipe).Replace(nvidia, "additional-settings: []", setting)
}

const atConfigFile = `"CONFIG_FILE=`

func TestMissingRecipe(t *testing.T) {
	using := func(value, recipe string) sweepplan.Change {
		return naming(withConfigFile(t, value, recipe), multiNode)
	}
	runCases(t, []checkCase{
		{
			name:   "its name is misspelt",
			change: using("recipes/trt/b.yaml", ""),
			want:   warns(diag.MissingRecipe, atConfigFile, `no recipe "b.yaml"`),
		},
		{
			name:   "its whole path is misspelt",
			change: using(trtRecipe+"x:base", ""),
			want:   warns(diag.MissingRecipe, atConfigFile, `the nearest is "a.yaml"`),
		},
		{name: "another repository keeps it", change: using("recipes/vllm/b.yaml", "")},
		{name: "it is not YAML", change: using("recipes/trt/a.yaml", "a: [\nb: {"), want: warns(diag.Syntax, "", "")},
		{name: "it is a folder", change: using("recipes/trt", ""), want: warns(diag.Unreadable, "benchmarks/", "")},
		{
			name:   "it repeats one key with another value",
			change: using("recipes/trt/a.yaml", "a: 1\na: 2\nb: 1\nb: 1"),
			want:   warns(diag.DuplicateKey, "a: 2", "that of line 1 is lost"),
		},
	})
}

func TestRecipeMismatchOfAFixedItem(t *testing.T) {
	// Each case may edit the item first, by a pair of old and new text.
	tests := []struct {
		name   string
		recipe string
		item   []string
		want   []string // a part of each finding
	}{
		{
			name:   "the image is spelt otherwise",
			recipe: "model: {container: 'docker.io/registry.example#dynamo-trt:0.9'}",
		},
		{name: "the image is an alias", recipe: "model: {container: trt}"},
		{name: "the image is another", recipe: "model: {container: 'b:1'}", want: []string{`runs "b:1"`}},

		{
			name:   "the concurrencies agree in any order",
			recipe: "benchmark: {concurrencies: [100, 6, 12, 24, 48, 96, 6]}",
		},
		{name: "they agree as text", recipe: "benchmark: {concurrencies: 6x12x24x48x96x100}"},
		{name: "any sign may part them", recipe: "benchmark: {concurrencies: '6, 12/24:48 96x100'}"},
		{
			name:   "a number may have any digit",
			recipe: "benchmark: {concurrencies: 90}",
			want:   []string{"concurrency 90, but"},
		},
		{
			name:   "the recipe has fewer",
			recipe: "benchmark: {concurrencies: 6x100}",
			want:   []string{"concurrency 6, 100, but"},
		},
		{
			name:   "the recipe has just the highest",
			recipe: "benchmark: {concurrencies: 100}",
			want:   []string{"concurrency 100, but"},
		},
		{
			name:   "the item lists just the highest",
			recipe: "benchmark: {concurrencies: 6x100}",
			item:   []string{"conc-start: 6", "conc-start: 100"},
		},
		{
			name:   "the item lists just the lowest",
			recipe: "benchmark: {concurrencies: 6x100}",
			item:   []string{"conc-end: 100", "conc-end: 6"},
			want:   []string{"the item lists 6;"},
		},

		{
			name: "GPUs count by workers where their size is given, and otherwise by nodes",
			recipe: "resources: {gpus_per_node: 4, decode_nodes: 2, " +
				"prefill_nodes: 9, prefill_workers: 1, gpus_per_prefill: 4}",
		},
		{
			name:   "the GPUs are fewer",
			recipe: "resources: {gpus_per_node: 4, agg_nodes: 2}",
			want:   []string{"takes 8 GPUs, but the item's workers have 12"},
		},
		{
			name:   "the GPUs are more",
			recipe: "resources: {gpus_per_agg: 13, agg_workers: 1}",
			want:   []string{"takes 13 GPUs"},
		},
		{
			name:   "the recipe takes one GPU",
			recipe: "resources: {gpus_per_agg: 1, agg_workers: 1}",
			want:   []string{"takes 1 GPU"},
		},
		{name: "one role has no size", recipe: "resources: {prefill_workers: 1, gpus_per_prefill: 4, decode_nodes: 2}"},
		{name: "one role has no number", recipe: "resources: {gpus_per_node: 4, prefill_nodes: 1, decode_nodes: auto}"},
		{
			name:   "the GPUs are those that the row occupies",
			recipe: "resources: {gpus_per_node: 4, agg_nodes: 3}",
			item:   []string{"tp: 4, ep: 1,", "tp: 1, ep: 4,"},
		},
		{name: "a host cache does not count", recipe: "backend: {host_cache_size: 1}"},

		{name: "the lengths agree", recipe: "benchmark: {isl: 1024, osl: '1024'}"},
		{
			name:   "isl differs",
			recipe: "benchmark: {isl: 8192, osl: 1024}",
			want:   []string{"isl 8192, but the block says 1024"},
		},
		{name: "osl differs", recipe: "benchmark: {osl: 1}", want: []string{"osl 1, but"}},
		{name: "both lengths are one cause", recipe: "benchmark: {isl: 1, osl: 1}", want: []string{"isl 1, but"}},

		{
			name:   "DP attention is off in both",
			recipe: "backend: {trtllm_config: {prefill: {enable_attention_dp: false}}}",
		},
		{
			name:   "DP attention is on in the recipe alone",
			recipe: "backend: {sglang_config: {decode: {enable-dp-attention: true}}}",
			want:   []string{"DP attention to true for decode, but the item's dp-attn is false"},
		},
		{
			name:   "the recipe quotes the value",
			recipe: "backend: {sglang_config: {decode: {enable-dp-attention: 'true'}}}",
			want:   []string{"DP attention to true"},
		},
		{
			name:   "the recipe writes it as a number",
			recipe: "backend: {sglang_config: {prefill: {enable-dp-attention: 0}, decode: {enable-dp-attention: 1}}}",
			want:   []string{"DP attention to true for decode"},
		},
		{
			name:   "the launcher fills it in",
			recipe: "backend: {sglang_config: {decode: {enable-dp-attention: auto}}}",
			item:   []string{"tp: 8, ep: 1, dp-attn: false", "tp: 8, ep: 1, dp-attn: true"},
		},
		{
			name:   "it is on in the item alone",
			recipe: "backend: {trtllm_config: {aggregated: {enable_attention_dp: false}}}",
			item:   []string{"tp: 4, ep: 1, dp-attn: false", "tp: 4, ep: 1, dp-attn: true"},
			want:   []string{"DP attention to false for prefill"},
		},
		{
			name:   "a worker without replicas does not count",
			recipe: "backend: {vllm_config: {decode: {enable-dp-attention: true, ep-size: 8}}}",
			item:   []string{"num-worker: 1, tp: 8", "num-worker: 0, tp: 8"},
		},
		{name: "another engine's block does not count", recipe: "backend: {other_config: {decode: {ep-size: 8}}}"},

		{name: "ep agrees", recipe: "backend: {vllm_config: {decode: {expert-parallel-size: 1, tp-size: 8}}}"},
		{name: "ep is no number", recipe: "backend: {vllm_config: {decode: {expert-parallel-size: auto}}}"},
		{
			name:   "vLLM's ep differs",
			recipe: "backend: {vllm_config: {decode: {expert-parallel-size: 8}}}",
			want:   []string{"to 8 for decode, but the item's ep is 1"},
		},
		{
			name:   "SGLang's ep differs",
			recipe: "backend: {sglang_config: {prefill: {ep_size: 4}}}",
			want:   []string{"to 4 for prefill"},
		},
		{
			name:   "ep and DP attention are two causes",
			recipe: "backend: {trtllm_config: {prefill: {moe_expert_parallel_size: 4, enable_attention_dp: true}}}",
			want:   []string{"DP attention", "expert parallelism"},
		},

		{name: "a bundle with just a base needs no selector", recipe: "base: {name: a}"},
		{
			name:   "one with an override does",
			recipe: "base: {name: a}\noverride_b: {name: b}",
			want:   []string{"add a selector"},
		},
		{
			name:   "so does one with a zip block",
			recipe: "base: {}\nzip_override_b: {name: [b]}",
			want:   []string{"add a selector"},
		},
	}
	var cases []checkCase
	for _, test := range tests {
		files := withConfigFile(t, "recipes/trt/a.yaml", test.recipe)
		if test.item != nil {
			files = files.Replace(nvidia, test.item[0], test.item[1])
		}
		c := checkCase{name: test.name, change: naming(files, multiNode)}
		for _, says := range test.want {
			c.want = append(c.want, warns(diag.RecipeMismatch, atConfigFile, says)...)
		}
		cases = append(cases, c)
	}
	runCases(t, cases)
}

func TestRecipeMismatchOfAVariant(t *testing.T) {
	const bundle = "base: {model: {container: 'registry.example/dynamo-trt:0.9'}}\n" +
		"override_a: {name: a}\n" +
		"override_b: {model: {container: 'b:1'}}\n"
	selecting := func(selector string) sweepplan.Change {
		return naming(withConfigFile(t, "recipes/trt/a.yaml:"+selector, bundle), multiNode)
	}
	runCases(t, []checkCase{
		{name: "it keeps the image of the base", change: selecting("override_a")},
		{
			name:   "it has another",
			change: selecting("override_b"),
			want:   warns(diag.RecipeMismatch, atConfigFile, trtRecipe+":3:"),
		},
		{name: "only the launcher knows the selector", change: selecting("latest")},
	})
}

func TestRecipeMismatchOfAnAgenticItem(t *testing.T) {
	const setting = `additional-settings: ["CONFIG_FILE=recipes/trt/a.yaml"], `
	// The item has no offloading. Its workers have 9 GPUs by the plain count, and occupy 16.
	using := func(recipe string) sweepplan.Change {
		files := sample(t).Replace(nvidia, "num-worker: 1, tp: 8, ep: 8", setting+"num-worker: 1, tp: 1, ep: 8")
		return naming(files.With(trtRecipe, recipe), multiAgentic)
	}
	offloading := sample(t).Replace(nvidia, "num-worker: 2, tp: 2,", setting+"num-worker: 2, tp: 2,")
	offloads := warns(diag.RecipeMismatch, atConfigFile, "offloads its KV cache")
	runCases(t, []checkCase{
		{name: "the GPUs are the plain count", change: using("resources: {agg_workers: 1, gpus_per_agg: 9}")},
		{
			name:   "they are not what the row occupies",
			change: using("resources: {gpus_per_node: 4, agg_nodes: 4}"),
			want:   warns(diag.RecipeMismatch, atConfigFile, "takes 16 GPUs, but the item's workers have 9"),
		},
		{name: "lengths and concurrencies do not count", change: using("benchmark: {isl: 1, concurrencies: [1]}")},
		{
			name:   "there is a host cache",
			change: using("backend: {a: [{host_cache_size: 200000000000}]}"),
			want:   offloads,
		},
		{
			name:   "there is a hierarchical cache",
			change: using("backend: {a: {enable-hierarchical-cache: true}}"),
			want:   offloads,
		},
		{
			name:   "both are off",
			change: using("backend: {host_cache_size: 0, enable-hierarchical-cache: false, a: 1, b: true}"),
		},
		{
			name:   "Mooncake stores the cache",
			change: using(`backend: {a: '{"kv_connector": "MooncakeStoreConnector"}'}`),
			want:   offloads,
		},
		{
			name:   "a list names a connector",
			change: using("backend: {a: [NixlConnector, SimpleCPUOffloadConnector]}"),
			want:   offloads,
		},
		{name: "vLLM's own connector offloads", change: using("backend: {a: OffloadingConnector}"), want: offloads},
		{name: "a connector only transfers", change: using("backend: {a: MooncakeConnector}")},
		{name: "a connector is named outside the backend", change: using("name: OffloadingConnector")},
		{
			name:   "the item says that it offloads",
			change: naming(offloading.With(trtRecipe, "backend: {host_cache_size: 1}"), multiAgentic),
		},
	})
}

func TestRecipeMismatchOfAnSRTRecipe(t *testing.T) {
	base := testutil.Recipes(t)
	withRecipe := func(text string) testutil.Files { return base.With(testutil.Aggregated, "schema: 2\n"+text) }
	forH100 := withRecipe("resources: {gpu_type: h100}")
	evalRecipe := path.Join(path.Dir(testutil.Bundle), "eval.yaml")
	withEvalRecipe := base.With(evalRecipe, "schema: 2\nroles: {agg: {nodes: 1}}\n").
		Replace(nvidia, "variants.yaml:base", "eval.yaml")
	repeatingAKey := appending(withEvalRecipe, evalRecipe, "a: 1\na: 2\n")
	zipping := func(workers string) sweepplan.Change {
		return naming(base.Replace(testutil.Bundle, "[2, 3] }", "[2, 3], workers: "+workers+" }"), multiNode)
	}
	runCases(t, []checkCase{
		{
			name:   "it agrees",
			change: naming(withRecipe("roles: {agg: {nodes: 2, workers: 1}}"), aggregated),
		},
		{name: "its GPUs are the runner's", change: naming(withRecipe("resources: {gpu_type: GB200}"), aggregated)},
		{name: "it takes fewer nodes", change: naming(withRecipe("roles: {agg: {nodes: 1}}"), aggregated)},
		{
			name:   "one worker has no decode role",
			change: naming(withRecipe("roles: {decode: {nodes: 1, workers: 1}}"), aggregated),
		},
		{
			name:   "it is for other GPUs",
			change: naming(forH100, aggregated),
			want:   warns(diag.RecipeMismatch, "aggregated.yaml", `is for "h100", but the runner has "gb200"`),
		},
		{
			name:   "the worker names its hardware",
			change: naming(forH100.Replace(nvidia, "worker: { tp", "worker: { hardware: h100, tp"), aggregated),
		},
		{
			name:   "it starts more workers",
			change: naming(withRecipe("roles: {agg: {nodes: 2, workers: 2}}"), aggregated),
			want:   warns(diag.RecipeMismatch, "", "num-worker is 1, but the recipe starts 2 workers for agg"),
		},
		{
			name:   "it takes more nodes",
			change: naming(withRecipe("roles: {agg: {nodes: 3}}"), aggregated),
			want:   warns(diag.RecipeMismatch, "2", "num-nodes is 2, but the recipe takes 3"),
		},
		{
			name:   "the item asks for one node",
			change: naming(base.Replace(nvidia, "num-nodes: 2", "num-nodes: 1"), aggregated),
			want:   warns(diag.RecipeMismatch, "1", "num-nodes is 1, but the recipe takes 2"),
		},
		{name: "its zip variant agrees", change: zipping("[2, 1]")},
		{
			name:   "its zip variant differs",
			change: zipping("[1, 2]"),
			want:   warns(diag.RecipeMismatch, "1, tp: 8", "for decode"),
		},
		{
			name:   "a zip list of one serves every variant",
			change: zipping("[2]"),
			want:   warns(diag.RecipeMismatch, "1, tp: 8", ""),
		},
		{
			name:   "a single-node recipe is not compared",
			change: naming(appending(base, testutil.Fixed, "resources: {gpu_type: h100}\n"), heron),
		},
		{
			name:   "an edit that only repeats a key is covered",
			change: edit(base, base.With(testutil.Fixed, "schema: 1\n"+base[testutil.Fixed])),
			want:   warns(diag.DuplicateKey, "schema: 2", ""),
		},
		{
			name:   "so is one of an eval-srt-recipe",
			change: edit(withEvalRecipe, repeatingAKey),
			want:   warns(diag.DuplicateKey, "a: 2", ""),
		},
	})
}
