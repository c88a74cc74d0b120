package matrix_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/matrix"
)

func parse(schema matrix.Schema, files testutil.Files) (*matrix.Catalog, error) {
	file := func(name string) matrix.File { return matrix.File{Name: name, Data: []byte(files[name])} }
	masters := []matrix.File{file(testutil.AMD)}
	if _, ok := files[testutil.NVIDIA]; ok {
		masters = append(masters, file(testutil.NVIDIA))
	}
	return schema.Parse(file(testutil.Runners), masters...)
}

func expand(t testutil.T, files testutil.Files, sel matrix.Selection) []matrix.Row {
	t.Helper()
	catalog, err := parse(matrix.Schema{}, files)
	testutil.NoError(t, err)
	rows, err := catalog.Expand(sel)
	testutil.NoError(t, err)
	return rows
}

func TestEachMistakeGivesOneError(t *testing.T) {
	const amd, nvidia, runners = testutil.AMD, testutil.NVIDIA, testutil.Runners
	var golden strings.Builder
	for _, c := range []struct{ name, file, old, replacement string }{
		{"a misspelt field is not also missing", amd, "conc-end: 48", "conc-ned: 48"},
		{"a misspelt scenario", amd, "fixed-seq-len:", "fixed-seqlen:"},
		{"misspelt scenarios", amd, "scenarios:", "scenario:"},
		{"a misspelt multinode", nvidia, "multinode: true", "multi-node: true"},
		{"an underscore", amd, "dp-attn: true", "dp_attn: true"},
		{"no space after a colon", amd, "tp: 8,", "tp:8,"},
		{"a field with nothing like it", amd, "tp: 8,", "tp: 8, colour: red,"},
		{"two missing fields", amd, "  image: registry.example/sglang:v1.4-rocm\n  model: example/Heron-70B\n", ""},
		{"a field that lost its indentation", amd, "  precision: fp8", "precision: fp8"},
		{"a key line that was deleted", amd, "wren-fp4-mi355x-vllm:\n", ""},
		{"something that is no config", amd, "# Single-node configs.", "labels: {h100: [a], h200: [b]}"},
		{"a null count", amd, "tp: 8,", "tp: ~,"},
		{"an empty image", amd, "registry.example/sglang:v1.4-rocm", `""`},
		{"zero", amd, "tp: 8,", "tp: 0,"},
		{"a fraction", amd, "tp: 8,", "tp: 8.7,"},
		{"hexadecimal", amd, "tp: 8,", "tp: 0x10,"},
		{"a leading zero", amd, "conc-end: 48", "conc-end: 048"},
		{"2^31", amd, "conc-end: 48", "conc-end: 2147483648"},
		{"not a bool", amd, "dp-attn: true", "dp-attn: 2"},
		{"an unknown value", amd, "spec-decoding: mtp", "spec-decoding: MTP"},
		{"a number for a list", amd, "[256, 24, 96]", "256"},
		{"a list and a range", amd, "conc-end: 48", "conc-end: 48, conc-list: [4]"},
		{"half a range", amd, ", conc-end: 48", ""},
		{"an empty list and no range", amd, "[256, 24, 96]", "[]"},
		{"a reversed range", amd, "conc-start: 4, conc-end: 48", "conc-start: 49, conc-end: 48"},
		{"dcp-size", amd, "dcp-size: 2", "dcp-size: 3"},
		{"a star in a key", amd, "wren-bf16-mi355x-vllm:", "wren-*:"},
		{"a key of another file", nvidia, "heron-fp4-b200-vllm-agentic:", "wren-fp4-mi355x-vllm:"},
		{"disagg on one node", amd, "multinode: false", "multinode: false\n  disagg: true"},
		{"a transfer on one node", amd, "multinode: false", "multinode: false\n  kv-p2p-transfer: nixl"},
		{"multinode against every item", nvidia, "multinode: true", "multinode: false"},
		{"one item of the other shape", nvidia, "      - conc-list: [2, 4]", "      - { tp: 1, conc-list: [1] }\n      - conc-list: [2, 4]"},
		{"no transfer", nvidia, "  kv-p2p-transfer: nixl\n", ""},
		{"a misspelt transfer on an item", nvidia, "kv-p2p-transfer: mooncake", "kv-p2p-transfr: mooncake"},
		{"a router in both places", amd, "spec-decoding: mtp", "router: { name: a, version: b }"},
		{"an image for a version", amd, `"1.10"`, `"image:x"`},
		{"hardware on one side", nvidia, "hardware: h100, ", ""},
		{"a worker without ep", nvidia, "tp: 16, ep: 16,", "tp: 16,"},
		{"agentic on a broad runner", nvidia, "runner: cluster:b200-east", "runner: b200"},
		{"no kv-offloading", nvidia, "kv-offloading: none, ", ""},
		{"dram with no backend", nvidia, "        kv-offload-backend: { name: native }\n", ""},
		{"a backend with no dram", nvidia, "        kv-offloading: dram\n", ""},
		{"dram with no share", nvidia, "dram-utilization: 0.7\n      ", ""},
		{"a percentage", nvidia, "dram-utilization: 0.7", "dram-utilization: 70"},
		{"both layouts", amd, "  scenarios:", "  seq-len-configs: []\n  scenarios:"},
		{"the later layout", nvidia, "prefill: { num-worker: 1, tp: 4, ep: 1, dp-attn: false }", "worker: { tp: 4 }\n        num-nodes: 2"},
		{"a label with no nodes", runners, "[gb200-west_0, gb200-west_1]", "[]"},
		{"misspelt labels", runners, "labels:", "lables:"},
		{"a node with no GPUs", runners, "gpus-per-node: 8", "gpus-per-node: 0"},
	} {
		t.Run(c.name, func(t *testing.T) {
			catalog, err := parse(matrix.Schema{}, testutil.Sample(t).Replace(c.file, c.old, c.replacement))
			errs := testutil.Diagnostics(t, err)
			testutil.Equal(t, fmt.Sprint("errors in ", err), len(errs), 1)
			fmt.Fprintf(&golden, "# %s [%s]\n%v\n", c.name, errs[0].Code, err)

			rows, again := catalog.Expand(matrix.Selection{})
			testutil.Equal(t, "expanding it anyway", []any{rows, again}, []any{[]matrix.Row(nil), err})
		})
	}
	testutil.Golden(t, "matrix/errors", golden.String())
}

func TestAllErrorsComeAtOnceInFileOrder(t *testing.T) {
	files := testutil.Sample(t).
		Replace(testutil.Runners, "gpus-per-node: 8", "gpus-per-node: x").
		Replace(testutil.NVIDIA, "precision", "precison").
		Replace(testutil.AMD, "tp: 1,", "tp: 1").
		Replace(testutil.AMD, "tp: 8, conc-start: 4", "tp: 0, conc-start: 400")
	_, err := parse(matrix.Schema{}, files)
	var places []string
	for _, d := range testutil.Diagnostics(t, err) {
		places = append(places, fmt.Sprint(d.File[8:9], d.Line))
	}
	testutil.Equal(t, "places", places, "[a15 a15 a37 n6 r10]")
}

func TestSpellingsThatReadAlike(t *testing.T) {
	want := testutil.JSON(t, expand(t, testutil.Sample(t), matrix.Selection{}))
	for old, replacement := range map[string]string{
		"tp: 2,":           `tp: "2", ep: null, conc-list: [],`,
		"dp-attn: true":    `dp-attn: "yes"`,
		`version: "1.10"`:  "version: 1.10",
		"isl: 8192":        "isl: 8_192",
		"multinode: false": "multinode: Off\n  disagg: no",
	} {
		testutil.Equal(t, replacement, testutil.JSON(t, expand(t, testutil.Sample(t).Replace(testutil.AMD, old, replacement), matrix.Selection{})), want)
	}
}

func TestAprilLayoutGivesTodaysRows(t *testing.T) {
	today := testutil.Sample(t)
	april := today.
		Replace(testutil.NVIDIA, "  kv-p2p-transfer: nixl\n  scenarios:\n    fixed-seq-len:", "  seq-len-configs:").
		With(testutil.Runners, "gb200:\n- gb200-west_0\n- gb200-west_1\n")
	sel := matrix.Selection{Keys: []string{"heron-fp4-gb200-dynamo-trt"}, NodeFilter: "_1"}
	want := expand(t, today, sel)
	for i := range want {
		want[i].KVP2PTransfer = ""
	}
	testutil.Equal(t, "rows", len(want), 5)
	testutil.Equal(t, "JSON", testutil.JSON(t, expand(t, april, sel)), testutil.JSON(t, want))
}

func TestSchemaAddsFieldsValuesAndLengths(t *testing.T) {
	schema := matrix.Schema{
		SeqLens:      []matrix.SeqLen{{Name: "1k8k", ISL: 1024, OSL: 8192}},
		SpecDecoding: []string{"dspark"},
		ExtraFields:  []string{"ratio", "num-nodes"},
	}
	files := testutil.Sample(t).
		Replace(testutil.AMD, "multinode: false", "multinode: false\n  ratio: 1.0\n  num-nodes: {b: [1, on], a: x}").
		Replace(testutil.AMD, "osl: 1024", "osl: 8192").
		Replace(testutil.AMD, "tp: 8, conc-start", "tp: 8, ratio: 0.0000001, spec-decoding: dspark, conc-start")
	catalog, err := parse(schema, files)
	testutil.NoError(t, err)
	rows, err := catalog.Expand(matrix.Selection{})
	testutil.NoError(t, err)
	testutil.Contains(t, testutil.JSON(t, rows[0]), `"ratio":1e-07`, `"num-nodes":{"a":"x","b":[1,true]}`, `"exp-name":"heron_1k8k"`, `"spec-decoding":"dspark"`)
	testutil.Contains(t, testutil.JSON(t, rows[5]), `"ratio":1.0`)

	bare := rows[5]
	bare.Extra = nil
	testutil.Equal(t, "extra fields are part of the recipe", bare.Fingerprint() != rows[5].Fingerprint(), true)
}

func TestSchemaCannotRedefine(t *testing.T) {
	for want, schema := range map[string]matrix.Schema{
		"8k1k collides with 8k1k":  {SeqLens: []matrix.SeqLen{{Name: "8k1k", ISL: 8000, OSL: 1000}}},
		"short collides with 1k1k": {SeqLens: []matrix.SeqLen{{Name: "short", ISL: 1024, OSL: 1024}}},
		`"agentic" cannot name`:    {SeqLens: []matrix.SeqLen{{Name: "agentic", ISL: 1, OSL: 1}}},
		`"tp" cannot be`:           {ExtraFields: []string{"tp"}},
		`"run-eval" cannot be`:     {ExtraFields: []string{"run-eval"}},
	} {
		_, err := parse(schema, testutil.Sample(t))
		testutil.Contains(t, fmt.Sprint(err), want)
	}
}

func TestEveryStyleReadsTheSame(t *testing.T) {
	testutil.Property(t, func(t *rapid.T) {
		project := testutil.Projects().Draw(t, "project")
		sel := matrix.Selection{NodeFilter: "east"}
		want := testutil.JSON(t, expand(t, project.Files(testutil.Block), sel))
		testutil.Equal(t, "flow style", testutil.JSON(t, expand(t, project.Files(testutil.Flow), sel)), want)
		testutil.Equal(t, "CRLF", testutil.JSON(t, expand(t, project.Files(testutil.CRLF), sel)), want)
	})
}

func FuzzParse(f *testing.F) {
	sample := testutil.Sample(f)
	f.Add(sample[testutil.AMD])
	f.Add(sample[testutil.NVIDIA])
	f.Add("a: &a {image: !!str i, x: [1.5, ~], model: \"\\u00e9\"}\nb:\n  <<: [*a]\n  runner: >-\n    r\n  seq-len-configs: []\n")
	f.Fuzz(func(t *testing.T, master string) {
		catalog, err := parse(matrix.Schema{ExtraFields: []string{"x"}}, testutil.Files{testutil.AMD: master, testutil.Runners: sample[testutil.Runners]})
		var rows []matrix.Row
		if err == nil {
			rows, err = catalog.Expand(matrix.Selection{})
		}
		if err == nil {
			testutil.JSON(t, rows)
			return
		}
		for _, d := range testutil.Diagnostics(t, err) {
			if d.Line < 1 || d.Column < 1 || strings.Contains(d.Message, "from here on") {
				t.Fatalf("an error has no position, or stands for a panic: %v", d)
			}
		}
	})
}
