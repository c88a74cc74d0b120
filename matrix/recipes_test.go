package matrix_test

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/matrix"
)

func load(schema matrix.Schema, files testutil.Files) (*matrix.Catalog, error) {
	file := func(name string) matrix.File { return matrix.File{Name: name, Data: []byte(files[name])} }
	return schema.Load(matrix.Source{Runners: file(testutil.Runners), Masters: []matrix.File{file(testutil.AMD), file(testutil.NVIDIA)}, Project: files.FS()})
}

func loadRows(schema matrix.Schema, files testutil.Files, sel matrix.Selection) ([]matrix.Row, error) {
	catalog, err := load(schema, files)
	if err != nil {
		return nil, err
	}
	return catalog.Expand(sel)
}

func TestRowsOfTheRecipeLayout(t *testing.T) {
	files := testutil.Recipes(t).
		Replace(testutil.NVIDIA, "worker: { tp: 8,", "worker: { gpus-per-worker: 8, tp: 8,").
		Replace(testutil.NVIDIA, "conc-list: [8, 24],", "conc-list: [8, 24], require-power: true,").
		Replace(testutil.NVIDIA, "prefill: { num-worker: 1, tp: 4,", "prefill: { num-worker: 1, dwdp-size: 4, tp: 1,")
	rows, err := loadRows(matrix.Schema{ExtraFields: []string{"gpus-per-worker", "power"}}, files, matrix.Selection{})
	testutil.NoError(t, err)
	var golden strings.Builder
	for i, row := range rows {
		if i == 0 || row.Pos != rows[i-1].Pos {
			fmt.Fprintf(&golden, "# %s, %d GPUs\n%s\n", row.Pos, row.GPUs(), testutil.JSON(t, row))
		}
	}
	testutil.Golden(t, "matrix/recipe-rows", golden.String())
}

func TestNodeCount(t *testing.T) {
	const roles = "schema: 2\nroles: { a: { nodes: 10 }, b: { nodes: colocate } }\n"
	const apart = "colocate_with_frontend: false"
	sample := testutil.Recipes(t)
	with := func(recipe string) testutil.Files { return sample.With(testutil.Disagg, recipe) }
	selecting := func(selector, recipe string) testutil.Files {
		return with(recipe).Replace(testutil.NVIDIA, "disagg.yaml", "disagg.yaml"+selector)
	}
	const bundle = "schema: 2\nbase: { roles: { a: { nodes: 10 }, b: { nodes: 20 } } }\n"
	byWorkers := func(old, replacement string) testutil.Files {
		return with(bundle).Replace(testutil.NVIDIA, "decode: { num-worker: 2, tp: 4,", "decode: { "+replacement+",").
			Replace(testutil.NVIDIA, "prefill: { num-worker: 1, tp: 4,", "prefill: { "+old+",")
	}
	for _, c := range []struct {
		name  string
		files testutil.Files
		want  int
	}{
		{"roles add up, and colocate is 0", with(roles), 10},
		{"of a repeated key the last wins", with(roles + "roles: { a: { nodes: 5 } }"), 5},
		{"enabled services count", with(roles + "services: [{nodes: 2}, {nodes: 4, enabled: no}, {type: x}]"), 12},
		{"dedicated nodes share one", with(roles + "frontend: { dedicated_node: true }\nbenchmark: { client_dedicated_node: true }"), 11},
		{"unless the benchmark stands apart", with(roles + "frontend: { placement: { node: dedicated } }\nbenchmark: { client_dedicated_node: true, " + apart + " }\ninfra: { etcd_nats_dedicated_node: true }"), 13},
		{"services overrule infra", with(roles + "services: [{type: etcd}]\ninfra: { etcd_nats_dedicated_node: true }"), 10},
		{"a disabled service does not", with(roles + "services: [{type: nats, enabled: false}]\ninfra: { etcd_nats_dedicated_node: true }"), 11},
		{"base takes its bundle's schema", selecting(":base", bundle), 30},
		{"mappings merge", selecting(":override_x", bundle+"override_x: { roles: { a: { nodes: 1 } } }"), 21},
		{"null deletes", selecting(":override_x", bundle+"override_x: { roles: { b: null } }"), 10},
		{"a list replaces", selecting(":override_x", "schema: 2\nbase: {roles: {a: {nodes: 10}}, services: [{nodes: 1}]}\noverride_x: {services: [{nodes: 2}]}"), 12},
		{"a variant's own schema wins", selecting(":override_x", bundle+"override_x: { schema: 1 }"), 3},
		{"a zip variant goes by its workers", selecting(":zip_override_x[0]", bundle+"zip_override_x: { a: [1] }"), 3},
		{"so does a whole bundle, each rounded up", byWorkers("num-worker: 1, tp: 1", "num-worker: 3, tp: 2"), 3},
		{"a setting wins", byWorkers("num-worker: 1, tp: 1, additional-settings: [PREFILL_NODES=7, DECODE_NODES=50]", "num-worker: 1, tp: 4"), 8},
		{"dwdp multiplies", byWorkers("num-worker: 2, tp: 1, dwdp-size: 8", "num-worker: 0, tp: 4"), 4},
		{"hardware has its family's size", byWorkers("num-worker: 4, tp: 4, hardware: b200", "num-worker: 4, tp: 4, hardware: gb200"), 6},
	} {
		t.Run(c.name, func(t *testing.T) {
			rows, err := loadRows(matrix.Schema{}, c.files, matrix.Selection{Keys: []string{"wren-fp4-gb200-*"}})
			testutil.NoError(t, err)
			testutil.Equal(t, "node-count", rows[0].NodeCount, c.want)
		})
	}
}

func TestEachMistakeOfTheRecipeLayoutGivesOneError(t *testing.T) {
	sample := testutil.Recipes(t)
	edit := func(old, replacement string) testutil.Files { return sample.Replace(testutil.NVIDIA, old, replacement) }
	recipe := func(text string) testutil.Files { return sample.With(testutil.Disagg, text) }
	august := testutil.Sample(t)
	var golden strings.Builder
	for _, c := range []struct {
		name  string
		files testutil.Files
	}{
		{"a misspelt file", edit("disagg.yaml", "disag.yaml")},
		{"a misspelt folder", edit("dir: wren/b200", "dir: wren/b20")},
		{"a misspelt variant", edit("override_2p1d", "override_2p2d")},
		{"an index past the longest list", edit("wide[1]", "wide[2]")},
		{"a zip block with no index", edit("wide[1]", "wide")},
		{"an index on another block", edit("override_2p1d", "override_2p1d[0]")},
		{"a selector on a plain file", edit("disagg.yaml", "disagg.yaml:base")},
		{"a path that climbs", edit("disagg.yaml", "../gb200/disagg.yaml")},
		{"an absolute folder", edit("dir: wren/b200", "dir: /wren/b200")},
		{"an item with no recipe", edit("        srt-recipe: disagg.yaml\n", "")},
		{"a recipe with no folder", edit("  srt-recipe-dir: wren/gb200\n", "")},
		{"CONFIG_FILE beside a folder", edit("WARMUP=1", "EVAL_CONFIG_FILE=x")},
		{"worker with no num-nodes", edit("        num-nodes: 2\n", "")},
		{"worker with no replicas", edit("worker: { tp", "worker: { num-worker: 0, tp")},
		{"num-nodes under disagg", edit("srt-recipe: disagg.yaml", "srt-recipe: disagg.yaml\n        num-nodes: 2")},
		{"dwdp on decode", edit("decode: { num-worker: 1, tp: 4,", "decode: { num-worker: 1, dwdp-size: 2, tp: 4,")},
		{"dwdp beside tp", edit("tp: 1, ep: 1, dwdp-size", "tp: 2, ep: 1, dwdp-size")},
		{"power required at another length", edit("isl: 8192", "isl: 1024")},
		{"a field that is not known yet", edit("power: true\n        prefill", "cpu-power: true\n        prefill")},
		{"a scenario that is not known yet", edit("agentic-coding", "video-generation")},
		{"a cluster with no size", sample.Replace(testutil.Runners, "    gpus-per-node: 4\n", "")},
		{"offloading with no memory", sample.Replace(testutil.Runners, "    available-cpu-dram-mib: 860_160\n", "")},
		{"a family that disagrees", sample.With(testutil.Runners, sample[testutil.Runners]+"  gb200-east: { gpus-per-node: 8 }\n")},
		{"a recipe that is not YAML", recipe("a: [1\n")},
		{"a recipe of another schema", recipe("name: x\nschema: 1\n")},
		{"a recipe with no roles", recipe("schema: 2\n")},
		{"a role with no nodes", recipe("schema: 2\nroles:\n  a: { workers: 1 }\n")},
		{"discovery that disagrees", recipe("schema: 2\nroles: {a: {nodes: 1}}\nservices:\n- {type: etcd}\n- {type: nats, placement: {node: dedicated}}\n")},
		{"offloading of May", august.Replace(testutil.NVIDIA, "kv-offloading: none", "offloading: none").Replace(testutil.AMD, "tp: 8", "tp: x")},
		{"duration of May", august.Replace(testutil.NVIDIA, "    - dram-utilization: 0.85", "    - duration: 1800")},
	} {
		_, err := loadRows(matrix.Schema{}, c.files, matrix.Selection{})
		list := testutil.Diagnostics(t, err)
		testutil.Equal(t, fmt.Sprint(c.name, ": errors in ", err), len(list), 1)
		fmt.Fprintf(&golden, "# %s [%s]\n%s\n", c.name, list[0].Code, list[0])
	}
	testutil.Golden(t, "matrix/recipe-errors", golden.String())
}

func TestAnExtraFieldKeepsItsMeaningInAnOlderLayout(t *testing.T) {
	files := testutil.Sample(t).Replace(testutil.AMD, "tp: 8,", "tp: 8, worker: a, srt-recipe: b, require-power: 3, node-count: 4,")
	rows, err := loadRows(matrix.Schema{ExtraFields: []string{"worker", "srt-recipe", "require-power", "node-count"}}, files, matrix.Selection{})
	testutil.NoError(t, err)
	testutil.Contains(t, testutil.JSON(t, rows[0].Explicit()), `"worker":"a"`, `"srt-recipe":"b"`, `"require-power":3`, `"node-count":4`)
	testutil.Equal(t, "SRTRecipe", rows[0].SRTRecipe, "")
}

func TestNullSettingsStayNullButInAPlan(t *testing.T) {
	row := func(settings string) matrix.Row {
		return expand(t, testutil.Sample(t).Replace(testutil.NVIDIA, ", additional-settings: []", settings), matrix.Selection{Keys: []string{"*-trt"}})[0]
	}
	null, absent := row(", additional-settings: null"), row("")
	testutil.Contains(t, testutil.JSON(t, null), `"decode":{"additional-settings":null,`)
	testutil.Contains(t, testutil.JSON(t, null.Explicit()), `"decode":{"dcp-size"`, `"prefill":{"additional-settings":[],`)
	testutil.Equal(t, "the fingerprint of null is that of absent", null.Fingerprint() == absent.Fingerprint(), false)
	testutil.Equal(t, "fingerprint when explicit", absent.Explicit().Fingerprint(), absent.Fingerprint())
}

func TestWhatAJobOccupies(t *testing.T) {
	for name, c := range map[string]struct{ replicas, tp, pp, pcp, ep, want int }{
		"ep within tp":                {2, 8, 1, 1, 8, 16},
		"ep beyond tp":                {3, 1, 2, 1, 8, 48},
		"ep within tp × pcp":          {3, 2, 1, 4, 8, 24},
		"ep that spans every replica": {4, 2, 1, 1, 8, 8},
	} {
		row := testutil.Row(matrix.MultiNode, 1, 4)
		row.Prefill.NumWorker, row.Decode = 0, matrix.Worker{NumWorker: c.replicas, Parallelism: matrix.Parallelism{TP: c.tp, PP: c.pp, PCPSize: c.pcp, EP: c.ep}}
		testutil.Equal(t, name, row.GPUs(), c.want)
	}
}

func TestExpNames(t *testing.T) {
	named := func(names ...string) ([]matrix.Row, error) {
		return loadRows(matrix.Schema{}, testutil.Recipes(t), matrix.Selection{ExpNames: names})
	}
	rows, err := named("wren_p1x4_d2x4_conc16", "wren_tp4_conc8_kvnone")
	testutil.NoError(t, err)
	testutil.Equal(t, "rows", []any{len(rows), rows[0].ExpName()}, "[2 wren_tp4_conc8_kvnone]")
	_, err = named("heron_1k1k", "wren_tp4_conc9_kvnone")
	testutil.Contains(t, fmt.Sprint(err), `"heron_1k1k" matches 3 rows`, `"wren_tp4_conc9_kvnone" matches 0 rows (did you mean`)
}

func TestASoundCatalogLacksEveryUserOfABrokenAnchor(t *testing.T) {
	files := testutil.Sample(t).Replace(testutil.AMD, "- { tp: 1,", "- &a { tp: x,").Replace(testutil.AMD, "- { tp: 4, pp: 2, dcp-size: 2,", "- { <<: *a,")
	catalog, err := load(matrix.Schema{}, files)
	testutil.Equal(t, "errors", len(testutil.Diagnostics(t, err)), 1)
	_, err = catalog.Sound().Expand(matrix.Selection{})
	testutil.NoError(t, err)
	testutil.Equal(t, "keys", catalog.Sound().Keys(), slices.DeleteFunc(catalog.Keys(), func(key string) bool { return strings.HasPrefix(key, "wren") }))
}

func TestRecipesTogetherHaveALimit(t *testing.T) {
	files, large := testutil.Recipes(t), strings.Repeat("#", 8<<20)
	for i := range 9 {
		files[fmt.Sprint(path.Dir(testutil.Fixed), "/", i)] = large
		files[testutil.AMD] += fmt.Sprintf("      - { tp: 1, conc-list: [1], srt-recipe: '%d' }\n", i)
	}
	_, err := load(matrix.Schema{}, files)
	testutil.Contains(t, fmt.Sprint(err), "amd-master.yaml:", "limit of 64 MiB")
}
