package matrix_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/matrix"
)

const (
	amd     = testutil.AMD
	nvidia  = testutil.NVIDIA
	runners = testutil.Runners
)

func load(schema matrix.Schema, files testutil.Files) (*matrix.Catalog, error) {
	src := matrix.Source{Runners: matrix.File{Name: runners, Data: []byte(files[runners])}, Project: files.FS()}
	for _, name := range []string{amd, nvidia} {
		if text, found := files[name]; found {
			src.Masters = append(src.Masters, matrix.File{Name: name, Data: []byte(text)})
		}
	}
	return schema.Load(src)
}

func mustLoad(t testutil.T, schema matrix.Schema, files testutil.Files) *matrix.Catalog {
	t.Helper()
	catalog, err := load(schema, files)
	testutil.NoError(t, err)
	return catalog
}

func mustTrace(t testutil.T, files testutil.Files, sel matrix.Selection) matrix.Trace {
	t.Helper()
	trace, err := mustLoad(t, matrix.Schema{}, files).Trace(sel)
	testutil.NoError(t, err)
	return trace
}

// sweepJSON returns the JSON of all the rows of a project.
func sweepJSON(t testutil.T, files testutil.Files) string {
	t.Helper()
	return testutil.JSON(t, mustTrace(t, files, matrix.Selection{}).Rows)
}

func TestACatalogWithAnErrorCannotBeExpanded(t *testing.T) {
	sample := testutil.Sample(t)
	brokenFile, _ := load(matrix.Schema{}, sample.Replace(amd, "tp: 8,", "tp: 0,"))
	brokenSchema, _ := load(matrix.Schema{Layout: "newest"}, sample)
	tests := []struct {
		name    string
		catalog *matrix.Catalog
		want    string
	}{
		{name: "a file is wrong", catalog: brokenFile, want: "tp must be from 1"},
		{name: "the schema is wrong", catalog: brokenSchema, want: `unknown layout "newest"`},
		{name: "the catalog is nil", want: "must come from Parse or Load"},
		{name: "the catalog is the zero value", catalog: new(matrix.Catalog), want: "must come from Parse or Load"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			rows, err := test.catalog.Expand(matrix.Selection{Keys: []string{"wren-*"}})
			if rows != nil || err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %d rows and %v, want only an error with %q", len(rows), err, test.want)
			}
		})
	}
}

func TestSpellingsThatReadAlike(t *testing.T) {
	sample := testutil.Sample(t)
	want := sweepJSON(t, sample)
	tests := []struct {
		name        string
		old, edited string
	}{
		{name: "a count may be quoted", old: "tp: 2,", edited: `tp: "2",`},
		{name: "a count may have underscores", old: "isl: 8192", edited: "isl: 8_192"},
		{name: "null and an empty conc-list are absent", old: "tp: 2,", edited: "tp: 2, ep: null, conc-list: [],"},
		{name: "yes is true", old: "dp-attn: true", edited: `dp-attn: "yes"`},
		{name: "off and no are false", old: "multinode: false", edited: "multinode: Off\n  disagg: no"},
		{name: "a version is text as it is written", old: `version: "1.10"`, edited: "version: 1.10"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if diff := cmp.Diff(want, sweepJSON(t, sample.Replace(amd, test.old, test.edited))); diff != "" {
				t.Errorf("rows (-want +got):\n%s", diff)
			}
		})
	}
}

func TestEveryStyleReadsTheSame(t *testing.T) {
	testutil.Property(t, func(t *rapid.T) {
		project := testutil.Projects().Draw(t, "project")
		want := sweepJSON(t, project.Files(testutil.Block))
		if diff := cmp.Diff(want, sweepJSON(t, project.Files(testutil.Flow))); diff != "" {
			t.Fatalf("rows in flow style (-want +got):\n%s", diff)
		}
		if diff := cmp.Diff(want, sweepJSON(t, project.Files(testutil.CRLF))); diff != "" {
			t.Fatalf("rows with CRLF (-want +got):\n%s", diff)
		}
	})
}

func TestTheAprilLayoutGivesTodaysRows(t *testing.T) {
	today := testutil.Sample(t)
	april := today.
		Replace(nvidia, "  kv-p2p-transfer: nixl\n  scenarios:\n    fixed-seq-len:", "  seq-len-configs:").
		With(runners, "gb200:\n- gb200-west_0\n- gb200-west_1\n")
	sel := matrix.Selection{Keys: []string{"heron-fp4-gb200-dynamo-trt"}, NodeFilter: "_1"}
	want := mustTrace(t, today, sel).Rows
	if len(want) == 0 {
		t.Fatal("the selection gives no rows")
	}
	for i := range want {
		want[i].KVP2PTransfer = ""
	}
	if diff := cmp.Diff(testutil.JSON(t, want), testutil.JSON(t, mustTrace(t, april, sel).Rows)); diff != "" {
		t.Errorf("rows (-want +got):\n%s", diff)
	}
}

// fieldsOf returns the JSON text of each field of a row.
func fieldsOf(t *testing.T, row matrix.Row) map[string]string {
	t.Helper()
	var raw map[string]json.RawMessage
	testutil.NoError(t, json.Unmarshal([]byte(testutil.JSON(t, row)), &raw))
	fields := map[string]string{}
	for name, value := range raw {
		fields[name] = string(value)
	}
	return fields
}

func TestWhatASchemaAdds(t *testing.T) {
	sample := testutil.Sample(t)
	onItem := func(fields string) testutil.Files { return sample.Replace(amd, "tp: 8,", "tp: 8, "+fields+",") }
	const multinode = "multinode: false"
	tests := []struct {
		name   string
		schema matrix.Schema
		files  testutil.Files
		want   map[string]string // some fields of the first row
	}{
		{
			name:   "a length gets a name",
			schema: matrix.Schema{SeqLens: []matrix.SeqLen{{Name: "1k8k", ISL: 1024, OSL: 8192}}},
			files:  sample.Replace(amd, "osl: 1024", "osl: 8192"),
			want:   map[string]string{"exp-name": `"heron_1k8k"`},
		},
		{
			name:   "a length that shares only its isl does not",
			schema: matrix.Schema{SeqLens: []matrix.SeqLen{{Name: "1k8k", ISL: 1024, OSL: 8192}}},
			files:  sample.Replace(amd, "osl: 1024", "osl: 512"),
			want:   map[string]string{"exp-name": `"heron_1024_512"`},
		},
		{
			name:   "spec-decoding gets a value",
			schema: matrix.Schema{SpecDecoding: []string{"dspark"}},
			files:  onItem("spec-decoding: dspark"),
			want:   map[string]string{"spec-decoding": `"dspark"`},
		},
		{
			name:   "an extra field of a config is copied",
			schema: matrix.Schema{ExtraFields: []string{"tuning"}},
			files:  sample.Replace(amd, multinode, multinode+"\n  tuning: { b: [1.0, on], a: x }"),
			want:   map[string]string{"tuning": `{"a":"x","b":[1.0,true]}`},
		},
		{
			name:   "that of an item wins",
			schema: matrix.Schema{ExtraFields: []string{"ratio"}},
			files:  onItem("ratio: 0.0000001").Replace(amd, multinode, multinode+"\n  ratio: 1"),
			want:   map[string]string{"ratio": "1e-07"},
		},
		{
			name:   "a name of the recipe layout is a plain extra field in another",
			schema: matrix.Schema{ExtraFields: []string{"worker", "srt-recipe", "require-power", "node-count"}},
			files:  onItem("worker: a, srt-recipe: b, require-power: 3, node-count: 4"),
			want:   map[string]string{"worker": `"a"`, "srt-recipe": `"b"`, "require-power": "3", "node-count": "4"},
		},
		{
			name:   "cpu-power is a plain extra field in a config that is not sized",
			schema: matrix.Schema{ExtraFields: []string{"cpu-power"}, Layout: matrix.RecipeLayout},
			files:  onItem("cpu-power: 2").Without(nvidia),
			want:   map[string]string{"cpu-power": "2"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			rows, err := mustLoad(t, test.schema, test.files).Expand(matrix.Selection{})
			testutil.NoError(t, err)
			got := fieldsOf(t, rows[0])
			maps.DeleteFunc(got, func(name, _ string) bool { return test.want[name] == "" })
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("fields (-want +got):\n%s", diff)
			}
		})
	}
}

func TestSchemaValidate(t *testing.T) {
	length := func(name string, isl, osl int) matrix.Schema {
		return matrix.Schema{SeqLens: []matrix.SeqLen{{Name: name, ISL: isl, OSL: osl}}}
	}
	tests := []struct {
		name   string
		schema matrix.Schema
		want   string // part of the error, or <nil>
	}{
		{name: "the shortest length is one token each way", schema: length("tiny", 1, 1), want: "<nil>"},
		{name: "a length needs an input", schema: length("a", 0, 1), want: "at least 1 token"},
		{name: "a length needs an output", schema: length("a", 1, 0), want: "at least 1 token"},
		{name: "a built-in length may be repeated", schema: length("8k1k", 8192, 1024), want: "<nil>"},
		{name: "a name has one length", schema: length("8k1k", 8000, 1000), want: "8k1k collides with 8k1k"},
		{name: "a length has one name", schema: length("short", 1024, 1024), want: "short collides with 1k1k"},
		{name: "a name is one word", schema: length("a b", 1, 1), want: "cannot name"},
		{name: "a name is not one that a plan uses", schema: length("agentic", 1, 1), want: "cannot name"},
		{name: "a spec-decoding value is not empty", schema: matrix.Schema{SpecDecoding: []string{""}}, want: "empty"},
		{
			name:   "a known scenario cannot be skipped",
			schema: matrix.Schema{SkipScenarios: matrix.Scenarios()},
			want:   "cannot be a skipped",
		},
		{
			name:   "an extra field is no field of an item",
			schema: matrix.Schema{ExtraFields: []string{"tp"}},
			want:   "cannot be an extra",
		},
		{
			name:   "nor one of a job",
			schema: matrix.Schema{ExtraFields: []string{"run-eval"}},
			want:   "cannot be an extra",
		},
		{
			name:   "an extra field has a name",
			schema: matrix.Schema{ExtraFields: []string{""}},
			want:   `"" cannot be an extra`,
		},
		{
			name:   "so has a skipped scenario",
			schema: matrix.Schema{SkipScenarios: []matrix.Scenario{""}},
			want:   `"" cannot be a skipped`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			testutil.Contains(t, fmt.Sprint(test.schema.Validate()), test.want)
		})
	}
}

// The decoder and the writer of rows each have a table of names, and must agree.
func TestNoFieldOfARowCanBeAnExtraField(t *testing.T) {
	for _, row := range mustTrace(t, testutil.Sample(t), matrix.Selection{}).Rows {
		for _, name := range slices.Sorted(maps.Keys(fieldsOf(t, row))) {
			if err := (matrix.Schema{ExtraFields: []string{name}}).Validate(); err == nil {
				t.Fatalf("%s is a field of a %v row, and is accepted as an extra field", name, row.Kind)
			}
		}
	}
}

func FuzzLoad(f *testing.F) {
	sized := testutil.Sized(f)
	f.Add(testutil.Sample(f)[amd])
	f.Add(testutil.Sample(f)[nvidia])
	f.Add(sized[nvidia])
	f.Add("a: &a {image: !!str i, x: [1.5, ~]}\nb:\n  <<: [*a]\n  runner: >-\n    r\n  seq-len-configs: []\n")
	f.Fuzz(func(t *testing.T, master string) {
		catalog, _ := load(matrix.Schema{ExtraFields: []string{"x"}}, sized.With(nvidia, master))
		rows, err := catalog.Expand(matrix.Selection{})
		if err == nil {
			testutil.JSON(t, rows)
			return
		}
		for _, d := range testutil.Diagnostics(t, err) {
			if d.Line < 1 || d.Column < 1 || d.Code == diag.Bug {
				t.Fatalf("an error has no position, or stands for a panic: %v", d)
			}
		}
	})
}
