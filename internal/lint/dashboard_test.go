package lint_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

func TestPartialCurve(t *testing.T) {
	const sibling = wren + "-wide"
	text := singleNode(sibling, "{ tp: 4, conc-list: [16, 32, 128] }")
	alone := sample(t)
	base := appending(alone, amd, text)
	withSibling := func(old, replacement string) testutil.Files {
		return appending(alone, amd, strings.Replace(text, old, replacement, 1))
	}
	grown := base.Replace(amd, "conc-end: 64", "conc-end: 128")
	onOtherLength := withSibling("isl: 8192", "isl: 1024")
	lost := warns(diag.PartialCurve, entryOf(wren),
		`"wren fp4 mi355x vllm 8k1k" will keep 1 point and lose 3, as the plan leaves out "`+sibling+`";`)
	runCases(t, []checkCase{
		{name: "a sibling is left out", change: adding(base, entry(heron), entry(wren)), want: lost},
		{
			name:   "the sibling is only evaluated",
			change: adding(base, entry(wren), entry(sibling, "all-evals: true")),
			want:   lost,
		},
		{name: "two entries run the whole curve", change: adding(base, entry(wren), entry(sibling))},
		{name: "the plan has no benchmarks", change: adding(base, entry(wren, "evals-only: true"))},
		{
			name:   "the plan is append-only",
			change: edit(base, grown.Adding(entry(wren, "append-only: true"))),
		},
		{name: "the settings ignore it", change: naming(base.With(settings, "ignore: [partial-curve]"), wren)},
		{
			name:   "one finding names all that are left out, at the first entry",
			change: adding(withConfigs(base, wren+"-b", wren+"-c"), entry(wren), entry(wren+"-b")),
			want: warns(diag.PartialCurve, entryOf(wren+`"`),
				`keep 2 points and lose 4, as the plan leaves out "`+sibling+`", "`+wren+`-c"`),
		},

		{name: "another isl is another curve", change: naming(onOtherLength, wren)},
		{name: "so is another osl", change: naming(withSibling("osl: 1024", "osl: 8"), wren)},
		{name: "so is another spec-decoding", change: naming(withSibling("tp: 4", "spec-decoding: mtp, tp: 4"), wren)},
		{name: "so is another framework", change: naming(withSibling("framework: vllm", "framework: sglang"), wren)},
		{name: "so is another model prefix", change: naming(withSibling("prefix: wren", "prefix: wren.5"), wren)},
		{name: "so is other hardware", change: naming(withSibling("runner: mi355x", "runner: gb200"), wren)},
		{
			name:   "another cluster is not",
			change: naming(withSibling("runner: mi355x", "runner: cluster:mi355x-lab"), wren),
			want:   lost,
		},

		{
			name:   "a new config has nothing to lose",
			change: edit(alone, base.Adding(entry(wren))),
			want:   warns(diag.UnlistedChange, sibling, "is new"),
		},
		{
			name:   "nor has one that is new to the curve",
			change: edit(onOtherLength, base.Adding(entry(wren))),
			want:   warns(diag.UnlistedChange, sibling, ""),
		},
		{
			name:   "the lost points are counted in the head",
			change: edit(withSibling("[16, ", "[4, 8, 16, "), base.Adding(entry(wren))),
			want:   slices.Concat(notes(diag.UnlistedChange, sibling, "lost 2 points"), lost),
		},
		{name: "a deleted config is meant to go", change: edit(base, alone.Adding(entry(wren)))},
	})
}

func TestPartialCurveOfAgenticAndMultiNodeRows(t *testing.T) {
	const sibling = bothKinds + "-b"
	// The agentic items of bothKinds have 6 points, of which 3 speculate.
	withSibling := func(item string) testutil.Files {
		text := strings.NewReplacer("runner: b200", "runner: cluster:b200-east", "fixed-seq-len", "agentic-coding",
			"isl: 8192, osl: 1024, ", "").Replace(singleNode(sibling, "{ tp: 8, kv-offloading: none, "+item+" }"))
		return appending(sample(t), nvidia, text)
	}
	plain := withSibling("conc-list: [4]")
	speculating := withSibling("spec-decoding: mtp, conc-list: [4]")
	disagg, _, _ := strings.Cut(sample(t)[nvidia], bothKinds)
	twoDisagg := appending(sample(t), nvidia, strings.Replace(disagg, multiNode, multiNode+"-b", 1))
	const aggregatedTwin = multiNode + "-agg"
	disaggAndNot := appending(sample(t), nvidia, singleNode(aggregatedTwin, "{ tp: 4, conc-list: [4] }")).
		Replace(nvidia, "framework: dynamo\n", "framework: dynamo-trt\n")
	runCases(t, []checkCase{
		{
			name:   "only the points that stay speculate",
			change: naming(plain, bothKinds),
			want:   notes(diag.PartialCurve, entryOf(bothKinds), `vllm agentic-coding" will keep 6 points and lose 1`),
		},
		{name: "both speculate", change: naming(speculating, bothKinds), want: warns(diag.PartialCurve, "", "lose 1")},
		{
			name:   "only the lost points speculate",
			change: naming(plain, sibling),
			want:   warns(diag.PartialCurve, "", "lose 6"),
		},
		{
			name:   "a config is named for its other scenario",
			change: adding(plain, entry(bothKinds, "scenario-type: [fixed-seq-len]"), entry(sibling)),
			want:   warns(diag.PartialCurve, entryOf(sibling), `leaves out "`+bothKinds+`"`),
		},
		{
			name:   "a curve's name says how it speculates, and that it is disaggregated",
			change: naming(twoDisagg, multiNode),
			want: slices.Concat(
				warns(diag.PartialCurve, "", `dynamo-trt 1k1k disagg"`),
				warns(diag.PartialCurve, "", `dynamo-trt 8k1k mtp disagg"`),
				warns(diag.PartialCurve, "", `dynamo-trt 8k1k disagg"`),
			),
		},
		{name: "disagg makes another curve", change: naming(disaggAndNot, aggregatedTwin)},
	})
}

func TestUnlistedChange(t *testing.T) {
	base := sample(t)
	bumped := base.Replace(amd, "v1.4", "v1.5")
	bothBumped := base.Replace(nvidia, "/vllm:v2.0", "/vllm:v3")
	recipes := testutil.Recipes(t)
	runCases(t, []checkCase{
		{name: "nothing changes", change: edit(base, base)},
		{name: "an entry names the config", change: edit(base, bumped.Adding(entry("heron-fp8-*")))},
		{name: "a default is spelt out", change: edit(base, base.Replace(amd, "tp: 8,", "tp: 8, pp: 1,"))},
		{
			name:   "no entry names it",
			change: edit(base, bumped),
			want:   warns(diag.UnlistedChange, heron, "24 new or changed points, and"),
		},
		{
			name:   "a hardware record changes its rows",
			change: edit(base, base.Replace(testutil.Runners, "3_095_781", "1_000_000")),
			want:   warns(diag.UnlistedChange, bothKinds, "3 new or changed points"),
		},
		{
			name:   "its srt-recipe changes",
			change: edit(recipes, appending(recipes, testutil.Fixed, "further: 1\n")),
			want:   warns(diag.UnlistedChange, heron, "as "+testutil.Fixed+" changed"),
		},
		{
			name:   "it only loses a point",
			change: edit(base, base.Replace(amd, "24, ", "")),
			want:   notes(diag.UnlistedChange, heron, "lost 1 point"),
		},
		{
			name:   "its entry is evals-only",
			change: edit(base, bumped.Adding(entry(heron, "evals-only: true"))),
			want:   notes(diag.UnlistedChange, heron, "that its entry does not benchmark"),
		},
		{
			name:   "its entry is all-evals",
			change: edit(base, bumped.Adding(entry(heron, "all-evals: true"))),
			want:   notes(diag.UnlistedChange, heron, "24 new or changed points"),
		},
		{
			name:   "a later entry benchmarks it",
			change: edit(base, bumped.Adding(entry(heron, "all-evals: true"), entry(heron))),
		},
		{
			name:   "its entry covers one of two scenarios",
			change: edit(base, bothBumped.Adding(entry(bothKinds, "scenario-type: [fixed-seq-len]"))),
			want:   notes(diag.UnlistedChange, bothKinds, "6 new or changed points"),
		},
		{
			name:   "an entry that cannot be read may name it",
			change: edit(base, bumped.Adding("- config-keys: ["+heron+"\n")),
			want:   fails(diag.Syntax, "", ""),
		},
		{
			name:   "a misspelt key may be meant for it",
			change: edit(base, bumped.Adding(entry(heron+"g"))),
			want:   fails(diag.UnknownConfig, `"`+heron, ""),
		},
	})
}

func TestUnlistedInputs(t *testing.T) {
	const launch = "runners/launch.sh"
	scripted := sample(t).With(wrenScript, "a\n")
	const watch = "watch: [{files: [runners/*], where: {seq-len: 8k1k, hardware: mi355x}}]"
	watching := sample(t).With(launch, "a\n").With(settings, watch)
	const heronScript = scripts + "fixed_seq_len/heron_fp8_mi355x.sh"
	withBoth := watching.With(heronScript, "a").With(settings, watch+"\nignore: [missing-script]")
	const bundle = "base: {name: base}\noverride_a: {name: a}\noverride_b: {name: b}\n"
	variant := withConfigFile(t, "recipes/trt/a.yaml:override_a", bundle)
	repeatedKey := appending(testutil.Recipes(t), testutil.Fixed, "a: 1\na: 2\n") // a finding, if it is covered
	crlf := func(files testutil.Files) testutil.Files {
		converted := testutil.Files{}
		for name, text := range files {
			converted[name] = strings.ReplaceAll(text, "\n", "\r\n")
		}
		return converted
	}
	runCases(t, []checkCase{
		{
			name:   "a script is edited",
			change: edit(scripted, scripted.With(wrenScript, "b")),
			want:   warns(diag.UnlistedChange, "{ tp: 1", wrenScript+" changed"),
		},
		{
			name:   "it is named from the root of the file system",
			change: edit(scripted.In("sub"), scripted.With(wrenScript, "b").In("sub")),
			want:   warns(diag.UnlistedChange, "{ tp: 1", "sub/"+wrenScript+" changed"),
		},
		{name: "its config is named", change: edit(scripted, scripted.With(wrenScript, "b").Adding(entry(wren)))},
		{
			name:   "a recipe's variant is edited",
			change: edit(variant, variant.Replace(trtRecipe, "name: a", "name: c")),
			want:   warns(diag.UnlistedChange, atConfigFile, trtRecipe+" changed"),
		},
		{name: "another variant is edited", change: edit(variant, variant.Replace(trtRecipe, "name: b}", "name: c}"))},
		{
			name:   "a deleted recipe is reported once",
			change: edit(variant, variant.Without(trtRecipe).With(trtRecipe+"x", "")),
			want:   warns(diag.MissingRecipe, atConfigFile, ""),
		},
		{
			name:   "a watched file is reported once, at the first item that matches",
			change: edit(watching, watching.With(launch, "b")),
			want:   warns(diag.UnlistedChange, "{ tp: 2", launch+" changed, and no new entry names a config"),
		},
		{
			name:   "one of the configs that use it is named",
			change: edit(watching, watching.With(launch, "b").Adding(entry(wren))),
		},
		{
			name:   "a script that two items share hides no file of the second",
			change: edit(withBoth, withBoth.With(heronScript, "b").With(launch, "b")),
			want: slices.Concat(
				warns(diag.UnlistedChange, "{ tp: 8", heronScript+" changed"),
				warns(diag.UnlistedChange, "{ tp: 2", launch+" changed"),
			),
		},
		{
			name: "a new config is reported once",
			change: edit(sample(t), withConfigs(sample(t), "wren-fp8-mi355x-vllm").
				With(scripts+"wren_fp8_mi355x.sh", "a")),
			want: warns(diag.UnlistedChange, "wren-fp8", "is new"),
		},

		{name: "moving the project edits no recipe", change: edit(repeatedKey, repeatedKey.In("sub"))},
		{name: "line ends do not edit a script", change: edit(scripted, crlf(scripted))},
		{name: "nor a watched file", change: edit(watching, crlf(watching))},
		{
			name:   "nor an srt-recipe",
			change: edit(repeatedKey, crlf(repeatedKey)),
		},
	})
}

func TestRemovedConfig(t *testing.T) {
	const (
		lark  = "lark-fp8-mi355x-vllm"
		robin = "robin-fp8-mi355x-vllm"
		item  = "{ tp: 1, conc-list: [16] }"
	)
	deleted := sample(t)
	base := appending(appending(deleted, nvidia, singleNode(lark, item)), nvidia, singleNode(robin, item))
	bumped := deleted.Replace(amd, "v1.4", "v1.5")
	besideABump := bumped.Adding(entry(heron))
	besideANewConfig := func(key string) sweepplan.Change {
		return edit(base, withConfigs(deleted, key).Adding(entry(key)))
	}
	const archive = "configs/deprecated/old/nvidia.yaml"
	both := warns(diag.RemovedConfig, nvidia, `deletes 2 configs: "`+lark+`", "`+robin+`";`)
	onlyRobin := warns(diag.RemovedConfig, nvidia, `deletes 1 config: "`+robin+`";`)
	runCases(t, []checkCase{
		{name: "the change does nothing else", change: edit(base, deleted)},
		{name: "it alters another config", change: edit(base, besideABump), want: both},
		{
			name:   "it deletes only one",
			change: edit(appending(deleted, nvidia, singleNode(robin, item)), besideABump),
			want:   onlyRobin,
		},
		{name: "it adds another", change: besideANewConfig("lark-fp4-mi355x-vllm"), want: both},
		{name: "it renames one", change: besideANewConfig(lark + "-v2"), want: onlyRobin},
		{
			name:   "an entry retires one",
			change: edit(base, besideABump.Adding(entry("lark-*", "retired: true"))),
			want:   onlyRobin,
		},
		{
			name:   "a retired entry hides no entry after it",
			change: edit(base, bumped.Adding(entry(lark+","+robin, "retired: true"), entry(heron))),
		},
		{name: "an entry retires both", change: edit(base, besideABump.Adding(entry(lark+","+robin, "retired: true")))},
		{name: "the change edits a deprecated file", change: edit(base, besideABump.With(archive, "a"))},
		{name: "it does so in a subfolder", change: edit(base.In("sub"), besideABump.With(archive, "a").In("sub"))},
		{
			name:   "it leaves that file alone",
			change: edit(base.With(archive, "a"), besideABump.With(archive, "a")),
			want:   both,
		},
		{
			name:   "a master that cannot be read may hold them",
			change: edit(base, appending(besideABump, nvidia, "a: [")),
			want:   fails(diag.Syntax, "", ""),
		},
		{
			name:   "an entry that cannot be read may retire them",
			change: edit(base, besideABump.Adding("- [broken\n")),
			want:   fails(diag.Syntax, "", ""),
		},
		{
			name:   "a retired entry hides no unlisted change",
			change: edit(base, bumped.Adding(entry(lark+","+robin, "retired: true"))),
			want:   warns(diag.UnlistedChange, heron, ""),
		},
	})
}

func TestStaleAppend(t *testing.T) {
	const appendOnly = "append-only: true"
	base := sample(t).With(wrenScript, "a")
	grown := base.Replace(amd, "conc-end: 64", "conc-end: 128")
	grownAndEdited := grown.With(wrenScript, "b")
	withRecipe := withConfigFile(t, "recipes/trt/a.yaml", "name: a\n")
	grownWithRecipe := withRecipe.Replace(nvidia, "[2, 4]", "[2, 4, 6]").Adding(entry(multiNode, appendOnly))
	const newItem = `      - conc-list: [1]
        prefill: { num-worker: 1, tp: 4, ep: 1, dp-attn: false, additional-settings: [CONFIG_FILE=recipes/trt/a.yaml] }
        decode: { num-worker: 1, tp: 4, ep: 1, dp-attn: false }
      - conc-list: [2, 4]`
	withNewItem := base.Replace(nvidia, "      - conc-list: [2, 4]", newItem)
	runCases(t, []checkCase{
		{name: "no input changes", change: edit(base, grown.Adding(entry(wren, appendOnly)))},
		{name: "the entry is not append-only", change: edit(base, grownAndEdited.Adding(entry(wren)))},
		{
			name:   "the script changes, which is said at the first entry",
			change: edit(base, grownAndEdited.Adding(entry(wren, appendOnly), entry("wren-fp4-*", appendOnly))),
			want:   notes(diag.StaleAppend, entryOf(wren), wrenScript),
		},
		{
			name:   "an old item's recipe changes",
			change: edit(withRecipe, grownWithRecipe.With(trtRecipe, "name: b")),
			want:   notes(diag.StaleAppend, entryOf(multiNode), trtRecipe),
		},
		{name: "it only gains a comment", change: edit(withRecipe, appending(grownWithRecipe, trtRecipe, "# why\n"))},
		{
			name:   "only new points use the recipe",
			change: edit(base, withNewItem.With(trtRecipe, "name: a").Adding(entry(multiNode, appendOnly))),
		},
	})
}
