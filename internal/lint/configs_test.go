package lint_test

import (
	"slices"
	"testing"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

func TestKeyMismatch(t *testing.T) {
	base := sample(t)
	heronWith := func(old, replacement string) sweepplan.Change {
		return naming(base.Replace(amd, old, replacement), heron)
	}
	renamed := func(key, prefix string) sweepplan.Change {
		return naming(base.Replace(amd, heron, key).Replace(amd, "prefix: heron", "prefix: "+prefix), key)
	}
	halfKeepIt := testutil.Project{
		{Key: "a", Fixed: []testutil.Item{{TP: 2, Conc: []int{4}}}},
		{Key: "heron-fp8-east", Fixed: []testutil.Item{{TP: 4, Conc: []int{4}}}},
	}.Files(testutil.Block).With(testutil.Changelog, "")
	runCases(t, []checkCase{
		{
			name:   "a key may say mtp if its config has no items",
			change: naming(appending(base, amd, singleNode(wren+"-mtp", "")), wren+"*"),
		},
		{name: "the prefix adds a minor version", change: renamed(heron, "heron.5")},
		{
			name:   "it adds a letter",
			change: renamed(heron, "heron.x"),
			want:   warns(diag.KeyMismatch, "heron.x", "model-prefix says"),
		},
		{name: "it adds only a dot", change: renamed(heron, "heron."), want: warns(diag.KeyMismatch, "heron.", "")},
		{name: "it has a hyphen, and the precision follows", change: renamed("heron-0.5b-fp8-mi355x", "heron-0.5b")},
		{
			name:   "it holds the precision",
			change: renamed(heron, "heron-fp8"),
			want:   warns(diag.KeyMismatch, "heron-fp8", ""),
		},
		{
			name:   "the precision is another",
			change: heronWith("precision: fp8", "precision: fp4"),
			want:   warns(diag.KeyMismatch, "fp4", `precision says "fp4"`),
		},
		{
			name:   "the hardware is another",
			change: heronWith("runner: mi355x", "runner: cluster:b200-east"),
			want:   warns(diag.KeyMismatch, "cluster:", `runner says "b200"`),
		},
		{
			name:   "an unknown runner is reported once",
			change: heronWith("runner: mi355x", "runner: mi355"),
			want:   warns(diag.UnknownRunner, "mi355", `did you mean "mi355x"`),
		},
		{name: "half of the keys make no convention", change: naming(halfKeepIt, "a,heron-*")},
		{
			name:   "the key says mtp and no item speculates",
			change: renamed(heron+"-mtp", "heron"),
			want:   warns(diag.KeyMismatch, "{ tp: 8, conc-start: 4", "says mtp"),
		},
		{
			name:   "its only item does not",
			change: naming(base.Replace(amd, wren, wren+"-mtp"), wren+"-mtp"),
			want:   warns(diag.KeyMismatch, "{ tp: 1", "says mtp"),
		},
		{
			name:   "one item speculates",
			change: naming(base.Replace(nvidia, multiNode, multiNode+"-mtp"), multiNode+"-mtp"),
		},
	})
}

func TestFieldsOfAConfig(t *testing.T) {
	base := sample(t)
	const image = "registry.example/sglang:v1.4-rocm"
	atom := base.Replace(amd, "framework: sglang", "framework: atom")
	withEP := base.Replace(nvidia, "- conc-list: [64, 4, 16]", "- conc-list: [64, 4, 16]\n        ep: 16")
	lone := withConfigs(base.Without(nvidia).With(amd, ""), wren)
	runCases(t, []checkCase{
		{
			name:   "a port is no tag",
			change: naming(base.Replace(amd, image, "host:5000/sglang"), heron),
			want:   warns(diag.UntaggedImage, "host:", "neither tag nor digest"),
		},
		{
			name:   "nor is one before a hash sign",
			change: naming(base.Replace(amd, image, "host:5000#sglang"), heron),
			want:   warns(diag.UntaggedImage, "host:", ""),
		},
		{name: "a digest is enough", change: naming(base.Replace(amd, image, "sglang@sha256:ab"), heron)},

		{
			name:   "no config of the base has the framework",
			change: edit(base, atom.Adding(entry(heron))),
			want:   notes(diag.FirstUse, "atom", `the framework "atom"`),
		},
		{
			name:   "none has the precision",
			change: edit(base, withConfigs(base, "wren-fp6-mi355x-vllm").Adding(entry(heron+",wren-fp6-*"))),
			want:   notes(diag.FirstUse, "fp6", `the precision "fp6"`),
		},
		{
			name:   "one config in the base is enough to compare with",
			change: edit(lone, lone.Replace(amd, "framework: vllm", "framework: atom").Adding(entry(wren))),
			want:   notes(diag.FirstUse, "atom", `the nearest is "vllm"`),
		},
		{
			name:   "a base with no config has nothing to compare with",
			change: edit(lone.With(amd, ""), lone.Adding(entry(wren))),
			want:   notes(diag.InvalidBase, amd, ""),
		},
		{
			name:   "another config has it",
			change: edit(base, base.Replace(amd, "framework: sglang", "framework: vllm").Adding(entry(heron))),
		},
		{
			name:   "a broken config of the base may have it",
			change: edit(base.Replace(nvidia, "tp: 4", "tp: 0"), atom.Adding(entry(heron))),
			want:   notes(diag.InvalidBase, nvidia, ""),
		},

		{
			name:   "an item's ep reaches no row",
			change: naming(withEP, multiAgentic),
			want:   warns(diag.IgnoredField, "", "ep"),
		},
		{
			name:   "that is found in a config which no plan runs",
			change: edit(withEP.With(testutil.Changelog, ""), withEP.With(testutil.Changelog, "")),
			opts:   sweepplan.CheckOptions{All: true},
			want:   warns(diag.IgnoredField, "", "ep"),
		},
	})
}

func TestDuplicatePoint(t *testing.T) {
	runCases(t, []checkCase{
		{
			name:   "two items have the point",
			change: naming(testutil.Sample(t), multiNode),
			want:   warns(diag.DuplicatePoint, "spec-decoding: mtp", "32 would run twice: the item at "+nvidia+":23:9"),
		},
		{
			name:   "one item repeats two",
			change: naming(sample(t).Replace(amd, "[256, 24, 96]", "[24, 96, 24, 96, 24]"), heron),
			want:   warns(diag.DuplicatePoint, "{ tp: 8, ep: 8", "24, 96 would run twice: this item repeats it"),
		},
	})
}

func TestWorkerMismatch(t *testing.T) {
	base := sample(t)
	// The decode worker has 8 GPUs, and a node of its family has 4.
	decodeWith := func(list string) testutil.Files {
		return base.Replace(nvidia, "additional-settings: []", "additional-settings: ["+list+"]")
	}
	speculating := func(files testutil.Files) testutil.Files {
		return files.Replace(nvidia, "conc-end: 100", "conc-end: 100\n        spec-decoding: mtp")
	}
	unknownSize := func(files testutil.Files) testutil.Files {
		return files.Replace(testutil.Runners, "  cluster:gb200-west:\n    available", "  other:\n    available")
	}
	wrenWith := func(sizes string) sweepplan.Change { return naming(base.Replace(amd, "tp: 1,", sizes+","), wren) }
	runCases(t, []checkCase{
		{
			name:   "decode workers without disagg are reported once",
			change: naming(base.Replace(nvidia, "disagg: true", "disagg: false"), multiNode),
			want:   warns(diag.WorkerMismatch, "1, tp: 8", "count twice"),
		},
		{name: "the nodes suffice", change: naming(decodeWith("DECODE_NODES=2, PREFILL_NODES=0"), multiNode)},
		{name: "the last setting counts", change: naming(decodeWith("DECODE_NODES=1, DECODE_NODES=2"), multiNode)},
		{
			name:   "the nodes are too few",
			change: naming(decodeWith("A=b, DECODE_NODES=1"), multiNode),
			want:   warns(diag.WorkerMismatch, "DECODE_NODES", "too few for 8 GPUs on nodes of 4; raise it to 2"),
		},
		{name: "a node of unknown size holds 8", change: naming(unknownSize(decodeWith("DECODE_NODES=1")), multiNode)},
		{
			name:   "it does not hold 9",
			change: naming(unknownSize(decodeWith("DECODE_NODES=1")).Replace(nvidia, "tp: 8", "tp: 9"), multiNode),
			want:   warns(diag.WorkerMismatch, "DECODE_NODES", "9 GPUs on nodes of 8"),
		},
		{
			name:   "a worker with no replicas needs no nodes",
			change: naming(decodeWith("DECODE_NODES=0").Replace(nvidia, "1, tp: 8", "0, tp: 8"), multiNode),
		},

		{name: "no draft size and no speculation", change: naming(decodeWith("DECODE_MTP_SIZE=0"), multiNode)},
		{
			name:   "a negative draft size says nothing",
			change: naming(speculating(decodeWith("DECODE_MTP_SIZE=-1")), multiNode),
		},
		{name: "a draft size and speculation", change: naming(speculating(decodeWith("DECODE_MTP_SIZE=1")), multiNode)},
		{
			name:   "a draft size without speculation",
			change: naming(decodeWith("DECODE_MTP_SIZE=1"), multiNode),
			want:   warns(diag.WorkerMismatch, "DECODE_MTP_SIZE", `is 1, but spec-decoding is "none"`),
		},
		{
			name:   "speculation without a draft size",
			change: naming(speculating(decodeWith("DECODE_MTP_SIZE=0")), multiNode),
			want:   warns(diag.WorkerMismatch, "DECODE_MTP_SIZE", `is 0, but spec-decoding is "mtp"`),
		},

		{name: "ep spans tp and pcp-size", change: wrenWith("tp: 2, pcp-size: 2, ep: 4")},
		{
			name:   "ep is wider",
			change: wrenWith("tp: 2, pcp-size: 2, ep: 5"),
			want:   warns(diag.WorkerMismatch, "5,", "only 4 GPUs"),
		},
		{
			name:   "pp makes no room for it",
			change: wrenWith("tp: 2, pp: 2, ep: 4"),
			want:   warns(diag.WorkerMismatch, "4,", "only 2 GPUs"),
		},
	})
}

func TestSizedConfigs(t *testing.T) {
	const key = "lark-fp8-b200-vllm"
	sized := func(item string) sweepplan.Change {
		files := appending(testutil.Recipes(t), amd, singleNode(key, item))
		return naming(files.Replace(amd, "runner: b200", "runner: cluster:b200-east"), key)
	}
	sizedWorker := testutil.Recipes(t).
		Replace(nvidia, "    - dram-utilization: 0.85\n      search-space:", "    - search-space:").
		Replace(nvidia, "        num-nodes: 2\n", "").
		Replace(nvidia, "worker: { tp: 8,", "worker: { gpus-per-worker: 12, num-worker: 1, tp: 8,")
	runCases(t, []checkCase{
		{name: "gpus-per-worker fills the node", change: sized("{ gpus-per-worker: 8, tp: 1, conc-list: [4] }")},
		{
			name:   "it exceeds the node",
			change: sized("{ gpus-per-worker: 9, tp: 1, conc-list: [4] }"),
			want:   warns(diag.ExceedsNode, "{ gpus-per-worker", "has 8; lower gpus-per-worker"),
		},
		{name: "it makes room for ep", change: sized("{ gpus-per-worker: 8, tp: 1, ep: 8, conc-list: [4] }")},
		{
			name:   "a worker without num-nodes is still the role agg",
			change: naming(sizedWorker.Replace(testutil.Aggregated, "nodes: 2", "nodes: 2, workers: 2"), aggregated),
			want:   warns(diag.RecipeMismatch, "1, tp: 8", "2 workers for agg"),
		},
		{
			name:   "its settings are held against gpus-per-worker",
			change: naming(sizedWorker.Replace(nvidia, "WARMUP=1", "PREFILL_NODES=2"), aggregated),
			want:   warns(diag.WorkerMismatch, "PREFILL_NODES", "12 GPUs on nodes of 4"),
		},
	})
}

func TestAnErrorHidesNoOtherFinding(t *testing.T) {
	base := sample(t)
	breaking := func(files testutil.Files) testutil.Files {
		return files.Replace(nvidia, "conc-end: 100", "conc-ned: 100")
	}
	typo := fails(diag.UnknownField, "conc-ned", "")
	unlisted := warns(diag.UnlistedChange, heron, "")
	runCases(t, []checkCase{
		{
			name:   "about another config",
			change: edit(base, breaking(base.Replace(amd, ":v1.4-rocm", ""))),
			want:   slices.Concat(unlisted, warns(diag.UntaggedImage, "registry", ""), typo),
		},
		{
			name:   "about an entry that names the broken config",
			change: edit(base, breaking(base).Adding(testutil.Entry(heron+","+multiNode, "Rerun evals"))),
			want:   slices.Concat(typo, warns(diag.MissingEvalsOnly, entryOf(heron), "24 benchmark jobs")),
		},
		{
			name:   "if the base has the error too",
			change: edit(breaking(base), breaking(base.Replace(amd, "v1.4", "v1.5"))),
			want:   slices.Concat(unlisted, typo),
		},
		{
			name:   "and makes no entry look empty",
			change: edit(base, breaking(base).Adding(entry(multiNode))),
			want:   typo,
		},
	})
}

func TestAnEditOfASkippedScenarioIsCovered(t *testing.T) {
	base := appending(sample(t), amd, singleNode("lark-fp8-mi355x-vllm", "{ tp: 1, conc-list: [16] }")+
		"    video: [{ frames: 8 }]\n").With(settings, "skip-scenarios: [video]")
	runCases(t, []checkCase{
		{name: "it is left alone", change: edit(base, appending(base, amd, "# why\n"))},
		{
			name:   "it is edited",
			change: edit(base, base.Replace(amd, "frames: 8", "frames: 9")),
			want:   warns(diag.SkippedScenario, "video", ""),
		},
	})
}
