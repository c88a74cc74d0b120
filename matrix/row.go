package matrix

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/canonjson"
)

// A Row is one recipe and the concurrencies that one job runs it at. It says
// nothing about evals, so nothing can be inferred from it about a mode.
//
// A row may be built by hand; name its fields, as more may be added.
type Row struct {
	Kind Kind

	// Config and Pos name the config and search-space item that the row came
	// from. They never reach its JSON or its fingerprint.
	Config string
	Pos    diag.Pos

	Image         string
	Model         string
	ModelPrefix   string
	Precision     string
	Framework     string
	Runner        string
	SpecDecoding  string    // empty means "none"
	Router        Component // optional
	KVP2PTransfer string    // optional
	Disagg        bool

	// Conc holds one concurrency, or for a multi-node row one or more.
	Conc []int
	// NameConc is the concurrency in an agentic row's [Row.ExpName], if that is
	// not the first of Conc. A row keeps its name when others merge into it.
	NameConc int

	SeqLen          SeqLen // fixed rows only
	Parallelism            // single-node rows only
	Prefill, Decode Worker // multi-node rows only

	// KVOffloadBackend is set on an agentic row that offloads its KV cache to
	// DRAM, and CPUDRAMGB is then its share of the node's memory.
	KVOffloadBackend Component
	CPUDRAMGB        int

	// Extra holds the values of [Schema.ExtraFields].
	Extra map[string]json.RawMessage
}

// A Component is a named piece of software. The zero value means none.
type Component struct {
	Name    string
	Version string // optional for an offload backend
}

// Parallelism is how a model is spread over GPUs. A zero PP, DCPSize, PCPSize
// or EP counts as 1.
type Parallelism struct {
	TP, PP, DCPSize, PCPSize, EP int
	DPAttn                       bool
}

// A Worker is the prefill or decode side of a multi-node row.
type Worker struct {
	NumWorker int // replicas; may be 0
	Parallelism
	Hardware string // optional

	// AdditionalSettings is left out of the JSON if nil. An empty list is
	// written, and so has another fingerprint.
	AdditionalSettings []string
}

// Workers yields the workers of a multi-node row, each with the name that it has
// in JSON. A single-node row has none.
func (r *Row) Workers() iter.Seq2[string, *Worker] {
	return func(yield func(string, *Worker) bool) {
		_ = r.Kind.IsMultiNode() && yield("prefill", &r.Prefill) && yield("decode", &r.Decode)
	}
}

// GPUs returns how many GPUs a job of this row occupies, up to 2^31-1.
func (r Row) GPUs() int {
	if !r.Kind.IsMultiNode() {
		return saturate(r.gpus())
	}
	var sum float64
	for _, w := range r.Workers() {
		sum += float64(w.NumWorker) * w.gpus()
	}
	return saturate(sum)
}

// gpus is a float because a product of counts can overflow an int.
func (p Parallelism) gpus() float64 {
	return float64(p.TP) * float64(max(1, p.PP)) * float64(max(1, p.PCPSize))
}

func saturate(n float64) int { return int(min(n, math.MaxInt32)) }

// Validate reports whether a row built by hand has a kind, concurrencies that
// suit it, and extra fields that can be written. Expanded rows are valid.
func (r Row) Validate() error {
	switch {
	case !r.Kind.valid():
		return fmt.Errorf("matrix: row has invalid kind %d", int(r.Kind))
	case len(r.Conc) == 0 || slices.Min(r.Conc) < 1:
		return errors.New("matrix: row needs a concurrency, and each must be at least 1")
	case len(r.Conc) > 1 && !r.Kind.IsMultiNode():
		return errors.New("matrix: a single-node row has exactly one concurrency")
	}
	for _, name := range slices.Sorted(maps.Keys(r.Extra)) {
		if isReserved(name) {
			return fmt.Errorf("matrix: extra field %q is a built-in field", name)
		}
		if _, err := canonjson.Parse(r.Extra[name]); err != nil {
			return fmt.Errorf("matrix: extra field %q: %w", name, err)
		}
	}
	return nil
}

// WithConc returns a copy of r at other concurrencies. It shares no memory with r.
func (r Row) WithConc(conc ...int) Row {
	r.Conc = slices.Clone(conc)
	for _, w := range r.Workers() {
		w.AdditionalSettings = slices.Clone(w.AdditionalSettings)
	}
	r.Extra = maps.Clone(r.Extra)
	for name, value := range r.Extra {
		r.Extra[name] = slices.Clone(value)
	}
	return r
}

func (r Row) offloads() bool { return r.KVOffloadBackend != Component{} }
