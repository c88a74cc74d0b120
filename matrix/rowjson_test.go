package matrix_test

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/matrix"
)

// The JSON of editedRow(matrix.SingleNode, nil), without its closing brace.
const openSingleNodeRow = `{"conc":8,"dcp-size":1,"disagg":false,"dp-attn":false,"ep":1,"exp-name":"heron_8k1k",` +
	`"framework":"vllm","image":"image:1","isl":8192,"max-model-len":9472,"model":"Heron","model-prefix":"heron",` +
	`"osl":1024,"pcp-size":1,"pp":1,"precision":"fp8","runner":"cluster:east","spec-decoding":"none","tp":2`

func TestARowIsWrittenAsCanonicalJSONAndHashedWithoutItsConcurrency(t *testing.T) {
	row := editedRow(matrix.SingleNode, func(r *matrix.Row) {
		r.Binding = matrix.Binding{Fingerprint: "f", EvalGroup: "g", NodeCount: 2, Fields: rawFields{"a": []byte("1")}}
	})
	if diff := cmp.Diff(openSingleNodeRow+"}", testutil.JSON(t, row)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	hashed := strings.NewReplacer(
		`"conc":8,`, "",
		`"exp-name":"heron_8k1k",`, "",
		`"runner"`, `"run-eval":false,"runner"`,
	).Replace(openSingleNodeRow + "}")
	if want := fmt.Sprintf("%x", sha256.Sum256([]byte(hashed))); row.Fingerprint() != want {
		t.Errorf("the fingerprint is %s, want %s", row.Fingerprint(), want)
	}
}

func TestFieldsOfARow(t *testing.T) {
	type row = matrix.Row
	tests := []struct {
		name string
		kind matrix.Kind
		edit func(*row)
		want map[string]string // An empty text means that the field is absent.
	}{
		{
			name: "an agentic row has its share of memory even if that is none",
			kind: matrix.SingleNodeAgentic,
			want: map[string]string{
				"total-cpu-dram-gb": "0", "duration": "3600",
				"kv-offloading": `"none"`, "scenario-type": `"agentic-coding"`,
				"disagg": "", "isl": "", "conc": "", "exp-name": "", "gpus-per-worker": "", "cpu-power": "",
			},
		},
		{
			name: "a sized row has no share of memory",
			kind: matrix.MultiNodeAgentic,
			edit: func(r *row) {
				r.Prefill.GPUsPerWorker = 4
				r.CPUPower = true
				r.KVOffloadBackend.Name = "native"
			},
			want: map[string]string{
				"total-cpu-dram-gb": "", "prefill.gpus-per-worker": "4", "cpu-power": "true", "disagg": "false",
				"kv-offloading": `"dram"`, "kv-offload-backend.name": `"native"`, "kv-offload-backend.version": "",
			},
		},
		{
			name: "null settings stay null, and empty ones stay empty",
			kind: matrix.MultiNode,
			edit: func(r *row) {
				r.Prefill.NullSettings = true
				r.Decode.AdditionalSettings = []string{}
			},
			want: map[string]string{
				"prefill.additional-settings": "null",
				"decode.additional-settings":  "[]",
				"tp":                          "",
			},
		},
		{
			name: "extra fields are made canonical",
			kind: matrix.MultiNode,
			edit: func(r *row) {
				r.Extra = rawFields{"note": []byte(`{"b": {}, "a": [1.50, "é"]}`)}
				r.Decode.Extra = rawFields{"rack": []byte(" 3")}
			},
			want: map[string]string{
				"note.a": `[1.5,"\u00e9"]`, "note.b": "{}", "decode.rack": "3", "decode.additional-settings": "",
			},
		},
		{
			name: "extra fields that are not JSON stay as they are",
			kind: matrix.SingleNode,
			edit: func(r *row) { r.Extra = rawFields{"empty": nil, "open": []byte("{")} },
			want: map[string]string{"empty": "", "open": "{"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			fields := editedRow(test.kind, test.edit).Fields()
			got := map[string]string{}
			for name := range test.want {
				got[name] = fields[name]
			}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestEveryFieldOfARowReadsBack(t *testing.T) {
	sizes := matrix.Parallelism{TP: 2, PP: 3, DCPSize: 4, PCPSize: 5, EP: 6, DPAttn: true, GPUsPerWorker: 7}
	common := matrix.Row{
		Image: "i", Model: "é", ModelPrefix: "p", Precision: "fp8", Framework: "f", Runner: "r", SpecDecoding: "mtp",
		Router: matrix.Component{Name: "n", Version: "1"}, KVP2PTransfer: "nixl", SRTRecipe: "a.yaml",
		RequirePower: true, CPUPower: true, Extra: rawFields{"note": []byte(`[1.0]`)}, Conc: []int{8},
	}
	for kind := matrix.SingleNode; kind <= matrix.MultiNodeAgentic; kind++ {
		t.Run(kind.String(), func(t *testing.T) {
			want := common
			want.Kind = kind
			want.Disagg = kind != matrix.SingleNodeAgentic
			if kind.IsMultiNode() {
				want.Conc = []int{8, 16}
				want.Prefill = matrix.Worker{NumWorker: 1, Parallelism: sizes, DWDPSize: 2, NullSettings: true}
				want.Decode = matrix.Worker{Parallelism: sizes, Hardware: "h", AdditionalSettings: []string{"A", "B"}}
				want.Decode.Extra = rawFields{"rack": []byte("3")}
				want.EvalSRTRecipe = "b.yaml"
				want.NodeCount = 9
				want.Power = true
			} else {
				want.Parallelism = sizes
			}
			if kind.Scenario() == matrix.FixedSeqLen {
				want.SeqLen = matrix.SeqLen{ISL: 10, OSL: 11, Name: "short"}
			} else {
				want.KVOffloadBackend = matrix.Component{Name: "native"}
				want.CPUDRAMGB = 12
				want.DurationSeconds = 13
				want.NameConc = 14
			}
			var got matrix.Row
			testutil.NoError(t, json.Unmarshal([]byte(testutil.JSON(t, want)), &got))
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestWhichStoredFieldsAreExtra(t *testing.T) {
	tests := []struct {
		name, more string
		want       rawFields
	}{
		{name: "an unknown field is", more: `"future":{"a": 1.0}`, want: rawFields{"future": []byte(`{"a":1.0}`)}},
		{name: "the fields of a job are not", more: `"run-eval":true,"priority":"1.0","recipe-fingerprint":"f"`},
		{name: "the field of another kind of row is not", more: `"duration":5`},
		{name: "a null is absent", more: `"router":null,"prefill":null,"scenario-type":null`},
		{name: "the labels of an eval are not", more: `"run-eval":true,"eval-framework":"a","eval-suite":""`},
		{
			name: "half a label is",
			more: `"run-eval":true,"eval-suite":"mine"`,
			want: rawFields{"eval-suite": []byte(`"mine"`)},
		},
		{
			name: "labels on a row that is no job are",
			more: `"eval-framework":"a","eval-suite":"b"`,
			want: rawFields{"eval-framework": []byte(`"a"`), "eval-suite": []byte(`"b"`)},
		},
		{
			name: "a later layout's name is, if its value does not suit that layout",
			more: `"require-power":"high","gpus-per-worker":-1,"srt-recipe":3,"cpu-power":false`,
			want: rawFields{
				"require-power": []byte(`"high"`), "gpus-per-worker": []byte("-1"),
				"srt-recipe": []byte("3"), "cpu-power": []byte("false"),
			},
		},
		{name: "a default that a plan spells out is not", more: `"gpus-per-worker":2,"cpu-power":false`},
		{
			name: "a value that no plan spells out is",
			more: `"gpus-per-worker":2,"cpu-power":"all","future":false`,
			want: rawFields{"cpu-power": []byte(`"all"`), "future": []byte("false")},
		},
		{
			name: "a framework with no suite is",
			more: `"run-eval":true,"eval-framework":"mine"`,
			want: rawFields{"eval-framework": []byte(`"mine"`)},
		},
		{
			name: "labels that are not both text are",
			more: `"run-eval":true,"eval-framework":"a","eval-suite":1`,
			want: rawFields{"eval-framework": []byte(`"a"`), "eval-suite": []byte("1")},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var row matrix.Row
			testutil.NoError(t, json.Unmarshal([]byte(openSingleNodeRow+","+test.more+"}"), &row))
			if diff := cmp.Diff(test.want, row.Extra); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestARowWithTheUsualDurationDoesNotStateIt(t *testing.T) {
	var row matrix.Row
	testutil.NoError(t, json.Unmarshal([]byte(testutil.JSON(t, editedRow(matrix.SingleNodeAgentic, nil))), &row))
	if row.DurationSeconds != 0 {
		t.Errorf("DurationSeconds is %d", row.DurationSeconds)
	}
}

func TestAComponentMayBeStoredAsItsName(t *testing.T) {
	var row matrix.Row
	testutil.NoError(t, json.Unmarshal([]byte(openSingleNodeRow+`,"router":"a"}`), &row))
	if diff := cmp.Diff(matrix.Component{Name: "a"}, row.Router); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestWhichStoredFieldsAreRequired(t *testing.T) {
	commonAnd := func(more ...string) []string {
		return append(more, "conc", "framework", "image", "model", "model-prefix", "precision", "runner")
	}
	tests := []struct {
		kind matrix.Kind
		want []string
	}{
		{kind: matrix.SingleNode, want: commonAnd("isl", "osl", "tp")},
		{kind: matrix.MultiNode, want: commonAnd("isl", "osl", "decode")},
		// Without its scenario-type a row is a fixed one, and without prefill a single-node one.
		{kind: matrix.SingleNodeAgentic, want: commonAnd("tp")},
		{kind: matrix.MultiNodeAgentic, want: commonAnd("decode")},
	}
	for _, test := range tests {
		t.Run(test.kind.String(), func(t *testing.T) {
			var stored rawFields
			testutil.NoError(t, json.Unmarshal([]byte(testutil.JSON(t, editedRow(test.kind, nil))), &stored))
			var got []string
			for _, name := range slices.Sorted(maps.Keys(stored)) {
				others := maps.Clone(stored)
				delete(others, name)
				err := new(matrix.Row).UnmarshalJSON([]byte(testutil.JSON(t, others)))
				if fmt.Sprint(err) == fmt.Sprintf("cannot read the row: %q is missing", name) {
					got = append(got, name)
				}
			}
			testutil.Same(t, "required fields", got, slices.Sorted(slices.Values(test.want)))
		})
	}
}

func TestEachNameOfALaterLayoutMayBeAnExtraField(t *testing.T) {
	list := json.RawMessage("[1]") // It suits none of these fields.
	want := editedRow(matrix.MultiNode, nil)
	want.Extra = rawFields{
		"srt-recipe":      list,
		"eval-srt-recipe": list,
		"require-power":   list,
		"cpu-power":       list,
		"power":           list,
		"node-count":      list,
	}
	want.Decode.Extra = rawFields{"dwdp-size": list, "gpus-per-worker": list}
	var got matrix.Row
	testutil.NoError(t, json.Unmarshal([]byte(testutil.JSON(t, want)), &got))
	testutil.Same(t, "the row's extra fields", got.Extra, want.Extra)
	testutil.Same(t, "the worker's extra fields", got.Decode.Extra, want.Decode.Extra)
}

func TestJSONThatIsNoRow(t *testing.T) {
	multiNode := testutil.JSON(t, editedRow(matrix.MultiNode, nil))
	tests := []struct{ name, old, replacement, want string }{
		{name: "null", old: multiNode, replacement: "null", want: "it is not an object"},
		{name: "a missing field", old: `"image"`, replacement: `"picture"`, want: `"image" is missing`},
		{name: "null for a required field", old: `8192`, replacement: `null`, want: `"isl" is missing`},
		{
			name:        "a worker's missing field",
			old:         `"num-worker"`,
			replacement: `"n"`,
			want:        `decode: "num-worker" is missing`,
		},
		{name: "text for a count", old: `"tp":2`, replacement: `"tp":"2"`, want: `decode: "tp" cannot be "2"`},
		{name: "a count for text", old: `"Heron"`, replacement: `1`, want: `"model" cannot be 1`},
		{name: "a count for a flag", old: `"disagg":false`, replacement: `"disagg":0`, want: `"disagg" cannot be 0`},
		{name: "text among concurrencies", old: `[8]`, replacement: `["8"]`, want: `"conc" cannot be ["8"]`},
		{name: "a negative count", old: `"tp":2`, replacement: `"tp":-2`, want: "decode: tp is -2"},
		{name: "a count for a component", old: `{`, replacement: `{"router":1,`, want: "router: it is not an object"},
		{
			name:        "a count for a scenario",
			old:         `{`,
			replacement: `{"scenario-type":1,`,
			want:        `"scenario-type" cannot be 1`,
		},
		{
			name:        "an unknown scenario",
			old:         `{`,
			replacement: `{"scenario-type":"video",`,
			want:        `scenario-type "video"`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var row matrix.Row
			err := row.UnmarshalJSON([]byte(strings.Replace(multiNode, test.old, test.replacement, 1)))
			testutil.Contains(t, fmt.Sprint(err), test.want)
			if errors.Is(err, matrix.ErrUnknownScenario) != (test.name == "an unknown scenario") {
				t.Errorf("%v has the wrong cause", err)
			}
			if diff := cmp.Diff(matrix.Row{}, row); diff != "" {
				t.Errorf("the row changed:\n%s", diff)
			}
		})
	}
}
