package matrix_test

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/matrix"
)

type rawFields = map[string]json.RawMessage

// editedRow returns a row with tp 2 at concurrency 8, after an edit that may be nil.
func editedRow(kind matrix.Kind, edit func(*matrix.Row)) matrix.Row {
	row := testutil.Row(kind, 2, 8)
	if edit != nil {
		edit(&row)
	}
	return row
}

func TestRowGPUs(t *testing.T) {
	type sizes = matrix.Parallelism
	single := func(p sizes) matrix.Row { return matrix.Row{Kind: matrix.SingleNode, Parallelism: p} }
	prefill := func(replicas, dwdp int, p sizes) matrix.Row {
		worker := matrix.Worker{NumWorker: replicas, DWDPSize: dwdp, Parallelism: p}
		return matrix.Row{Kind: matrix.MultiNode, Prefill: worker}
	}
	tests := []struct {
		name              string
		row               matrix.Row
		want, wantPrefill int
	}{
		{
			name: "tp, pp and pcp-size multiply",
			row:  single(sizes{TP: 2, PP: 3, PCPSize: 5, DCPSize: 2, EP: 64}),
			want: 30,
		},
		{name: "a sized row states them", row: single(sizes{TP: 8, PP: 2, GPUsPerWorker: 1}), want: 1},
		{name: "a huge product is capped", row: single(sizes{TP: 1 << 30, PP: 1 << 30}), want: math.MaxInt32},
		{name: "both workers count", row: testutil.Row(matrix.MultiNodeAgentic, 4, 1), want: 8, wantPrefill: 4},
		{name: "dwdp-size multiplies a replica", row: prefill(3, 4, sizes{TP: 1}), want: 12, wantPrefill: 12},
		{
			name:        "a wider ep widens each replica",
			row:         prefill(3, 0, sizes{TP: 2, PP: 2, EP: 8}),
			want:        48,
			wantPrefill: 12,
		},
		{
			name:        "an ep over all replicas is shared",
			row:         prefill(2, 0, sizes{TP: 2, PCPSize: 2, EP: 8}),
			want:        8,
			wantPrefill: 8,
		},
		{name: "an ep as wide as tp adds none", row: prefill(3, 2, sizes{TP: 2, EP: 2}), want: 12, wantPrefill: 12},
		{
			name:        "a sized worker states them",
			row:         prefill(3, 4, sizes{TP: 2, EP: 16, GPUsPerWorker: 1}),
			want:        3,
			wantPrefill: 3,
		},
		{name: "no replica takes none", row: prefill(0, 0, sizes{TP: 2, GPUsPerWorker: 4})},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := test.row.GPUs(); got != test.want {
				t.Errorf("the row has %d GPUs, want %d", got, test.want)
			}
			if got := test.row.Prefill.GPUs(); got != test.wantPrefill {
				t.Errorf("prefill has %d GPUs, want %d", got, test.wantPrefill)
			}
		})
	}
}

func TestWhatARowSaysAboutItself(t *testing.T) {
	type facts struct {
		Name     string
		Hardware string
		Duration time.Duration
		Nodes    int
		Sized    bool
	}
	tests := []struct {
		name string
		kind matrix.Kind
		edit func(*matrix.Row)
		want facts
	}{
		{
			name: "a single-node fixed row has no duration and no node count",
			kind: matrix.SingleNode,
			edit: func(r *matrix.Row) {
				r.Runner = "b200_3"
				r.Binding.NodeCount = 2
				r.GPUsPerWorker = 1
			},
			want: facts{Name: "heron_8k1k", Hardware: "b200", Sized: true},
		},
		{
			name: "a bound node count replaces the row's own",
			kind: matrix.MultiNode,
			edit: func(r *matrix.Row) {
				r.Runner = "cluster:gb200-nv_1"
				r.NodeCount = 2
				r.Binding.NodeCount = 3
				r.Decode.GPUsPerWorker = 1
			},
			want: facts{Name: "heron_8k1k", Hardware: "gb200", Nodes: 3, Sized: true},
		},
		{
			name: "an agentic row runs for an hour",
			kind: matrix.SingleNodeAgentic,
			want: facts{Name: "heron_tp2_conc8_kvnone", Hardware: "east", Duration: time.Hour},
		},
		{
			name: "a single-node agentic name tells of offloading and speculation",
			kind: matrix.SingleNodeAgentic,
			edit: func(r *matrix.Row) {
				r.KVOffloadBackend.Name = "native"
				r.SpecDecoding = "mtp"
				r.NameConc = 4
				r.DurationSeconds = 90
			},
			want: facts{Name: "heron_tp2_conc4_kvdram-native_spec-mtp", Hardware: "east", Duration: 90 * time.Second},
		},
		{
			name: "a multi-node agentic name has the sizes above 1",
			kind: matrix.MultiNodeAgentic,
			edit: func(r *matrix.Row) {
				r.Prefill = matrix.Worker{NumWorker: 3, DWDPSize: 2, Parallelism: matrix.Parallelism{TP: 1, EP: 1}}
				r.Decode = matrix.Worker{DWDPSize: 1, Parallelism: matrix.Parallelism{TP: 4, EP: 2, DPAttn: true}}
				r.Prefill.GPUsPerWorker = 1
				r.NodeCount = 2
			},
			want: facts{
				Name:     "heron_p3x1dwdp2_d0x4ep2dpa_conc8",
				Hardware: "east",
				Duration: time.Hour,
				Nodes:    2,
				Sized:    true,
			},
		},
		{
			name: "an agentic row with no concurrency still has a name",
			kind: matrix.SingleNodeAgentic,
			edit: func(r *matrix.Row) { r.Conc = nil },
			want: facts{Name: "heron_tp2_conc0_kvnone", Hardware: "east", Duration: time.Hour},
		},
		{
			name: "a runner that starts with a dash names no hardware",
			kind: matrix.SingleNode,
			edit: func(r *matrix.Row) { r.Runner = "cluster:-east" },
			want: facts{Name: "heron_8k1k"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			r := editedRow(test.kind, test.edit)
			got := facts{
				Name:     r.ExpName(),
				Hardware: r.Hardware(),
				Duration: r.Duration(),
				Nodes:    r.Nodes(),
				Sized:    r.Sized(),
			}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestWithConcSharesNoMemory(t *testing.T) {
	build := func() matrix.Row {
		return editedRow(matrix.MultiNode, func(r *matrix.Row) {
			r.Extra = rawFields{"a": []byte("1")}
			r.Binding.Fields = rawFields{"b": []byte("1")}
			r.Decode.Extra = rawFields{"c": []byte("1")}
			r.Prefill.AdditionalSettings = []string{"A=1"}
		})
	}
	row := build()
	changed := row.WithConc(row.Conc...)
	changed.Conc[0] = 2
	changed.Extra["a"][0] = '2'
	changed.Binding.Fields["b"][0] = '2'
	changed.Decode.Extra["c"][0] = '2'
	changed.Prefill.AdditionalSettings[0] = "A=2"
	if diff := cmp.Diff(build(), row); diff != "" {
		t.Errorf("the original changed (-want +got):\n%s", diff)
	}
}

func TestRowValidate(t *testing.T) {
	type row = matrix.Row
	one := json.RawMessage("1")
	tests := []struct {
		name string
		kind matrix.Kind // MultiNode if it is zero
		edit func(*row)
		want string // the start of the error, or empty for a valid row
	}{
		{name: "a concurrency of 1", edit: func(r *row) { r.Conc = []int{4, 1} }},
		{name: "a worker with no replicas", edit: func(r *row) { r.Decode.NumWorker = 0 }},
		{name: "the last kind", kind: matrix.MultiNodeAgentic},
		{name: "no kind", edit: func(r *row) { r.Kind = 0 }, want: "the row has the invalid kind 0"},
		{name: "a kind past the last", kind: matrix.MultiNodeAgentic + 1, want: "the row has the invalid kind 5"},
		{name: "no concurrency", edit: func(r *row) { r.Conc = nil }, want: "a row needs a concurrency"},
		{name: "a concurrency of 0", edit: func(r *row) { r.Conc = []int{4, 0} }, want: "a row needs a concurrency"},
		{
			name: "two concurrencies on one node",
			kind: matrix.SingleNode,
			edit: func(r *row) { r.Conc = []int{1, 2} },
			want: "a single-node row has exactly one",
		},
		{name: "a negative tp", edit: func(r *row) { r.TP = -1 }, want: "tp is -1"},
		{name: "a negative pp", edit: func(r *row) { r.PP = -1 }, want: "pp is -1"},
		{name: "a negative dcp-size", edit: func(r *row) { r.DCPSize = -1 }, want: "dcp-size is -1"},
		{name: "a negative pcp-size", edit: func(r *row) { r.PCPSize = -1 }, want: "pcp-size is -1"},
		{name: "a negative ep", edit: func(r *row) { r.EP = -1 }, want: "ep is -1"},
		{name: "negative GPUs", edit: func(r *row) { r.GPUsPerWorker = -1 }, want: "gpus-per-worker is -1"},
		{name: "a negative isl", edit: func(r *row) { r.SeqLen.ISL = -1 }, want: "isl is -1"},
		{name: "a negative osl", edit: func(r *row) { r.SeqLen.OSL = -1 }, want: "osl is -1"},
		{name: "negative memory", edit: func(r *row) { r.CPUDRAMGB = -1 }, want: "total-cpu-dram-gb is -1"},
		{name: "a negative duration", edit: func(r *row) { r.DurationSeconds = -1 }, want: "duration is -1"},
		{name: "negative nodes", edit: func(r *row) { r.NodeCount = -1 }, want: "node-count is -1"},
		{
			name: "negative bound nodes",
			edit: func(r *row) { r.Binding.NodeCount = -1 },
			want: "Binding.NodeCount is -1",
		},
		{name: "a negative concurrency in the name", edit: func(r *row) { r.NameConc = -1 }, want: "NameConc is -1"},
		{name: "a worker's negative tp", edit: func(r *row) { r.Prefill.TP = -1 }, want: "prefill: tp is -1"},
		{name: "negative replicas", edit: func(r *row) { r.Decode.NumWorker = -1 }, want: "decode: num-worker is -1"},
		{
			name: "a negative dwdp-size",
			edit: func(r *row) { r.Prefill.DWDPSize = -1 },
			want: "prefill: dwdp-size is -1",
		},

		{name: "an extra field with a later layout's name", edit: func(r *row) { r.Extra = rawFields{"power": one} }},
		{
			name: "an extra field that repeats a later layout's field",
			edit: func(r *row) {
				r.Power = true
				r.Extra = rawFields{"power": one}
			},
			want: `extra field "power" has the name`,
		},
		{
			name: "an extra field with the name of another kind's field",
			edit: func(r *row) { r.Extra = rawFields{"duration": one} },
			want: `extra field "duration" has the name`,
		},
		{
			name: "an extra field with the name of a job's field",
			edit: func(r *row) { r.Extra = rawFields{"run-eval": one} },
			want: `extra field "run-eval" has the name`,
		},
		{
			name: "an extra field that is not JSON",
			edit: func(r *row) { r.Extra = rawFields{"note": []byte("{")} },
			want: `extra field "note" does not hold one JSON value`,
		},
		{name: "a worker's extra dwdp-size", edit: func(r *row) { r.Decode.Extra = rawFields{"dwdp-size": one} }},
		{
			name: "a worker's extra field with a built-in name",
			edit: func(r *row) { r.Decode.Extra = rawFields{"hardware": one} },
			want: `decode: extra field "hardware" has the name`,
		},
		{name: "a bound field with a new name", edit: func(r *row) { r.Binding.Fields = rawFields{"queue": one} }},
		{
			name: "a bound field with a reserved name",
			edit: func(r *row) { r.Binding.Fields = rawFields{"power": one} },
			want: `bound field "power" has the name`,
		},
		{
			name: "a negative count beside a worker's extra field",
			edit: func(r *row) {
				r.Decode.TP = -1
				r.Decode.Extra = rawFields{"rack": one}
			},
			want: "decode: tp is -1",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			kind := test.kind
			if kind == 0 {
				kind = matrix.MultiNode
			}
			r := editedRow(kind, test.edit)
			_, marshalErr := r.MarshalJSON()
			for _, err := range []error{r.Validate(), marshalErr} {
				if (err == nil) != (test.want == "") || err != nil && !strings.HasPrefix(err.Error(), test.want) {
					t.Errorf("got %v, want %q", err, test.want)
				}
			}
		})
	}
}

func TestReservesField(t *testing.T) {
	row := editedRow(matrix.SingleNode, func(r *matrix.Row) { r.Extra = rawFields{"note": []byte("1")} })
	tests := []struct {
		name, field string
		want        bool
	}{
		{name: "a field of this row", field: "tp", want: true},
		{name: "a field of another kind of row", field: "node-count", want: true},
		{name: "a field of a job", field: "queue-token", want: true},
		{name: "the label of an eval", field: "eval-suite", want: true},
		{name: "a field of a saved plan", field: "config-key", want: true},
		{name: "an extra field of this row", field: "note", want: true},
		{name: "a field that only configs have", field: "conc-list"},
		{name: "a field that only workers have", field: "num-worker"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := row.ReservesField(test.field); got != test.want {
				t.Errorf("got %t, want %t", got, test.want)
			}
		})
	}
}

func TestAKindThatIsNotValidShowsItsNumber(t *testing.T) {
	testutil.Same(t, "name", matrix.Kind(9).String(), "Kind(9)")
}
