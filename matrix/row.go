package matrix

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/sweepplan/sweepplan/diag"
)

// A Row is one expanded line of a config: a setup, and the concurrencies that one
// job runs it at. It says nothing about evals, so a mode cannot be inferred from it.
//
// A row is a plain value, and may be built by hand. Name its fields when you do,
// as more may be added.
type Row struct {
	Kind Kind

	// Config and Pos name the config and the search-space item that the row came
	// from. They are no part of its JSON or its fingerprint.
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

	// SeqLen is set on a fixed row.
	SeqLen SeqLen

	// Parallelism is set on a single-node row. On a multi-node row TP, DPAttn and
	// the rest are zero, so use [Row.Parallelisms] to look at a row of any kind.
	Parallelism

	// Prefill and Decode are set on a multi-node row.
	Prefill, Decode Worker

	// KVOffloadBackend is set on an agentic row that offloads its KV cache to DRAM.
	// Unless the row is sized, CPUDRAMGB is then its share of the node's memory.
	KVOffloadBackend Component
	CPUDRAMGB        int

	// DurationSeconds is set on an agentic row that does not run for the usual
	// hour. [Row.Duration] gives the duration of any row.
	DurationSeconds int

	// The next fields are set only in the [RecipeLayout]. A recipe is named by a
	// path from the project's root, which ":selector" may follow.
	SRTRecipe     string
	EvalSRTRecipe string // multi-node rows only
	NodeCount     int    // multi-node rows only; see also [Row.Nodes]
	Power         bool   // multi-node rows only
	CPUPower      bool   // sized rows only
	RequirePower  bool

	// Extra holds the values of [Schema.ExtraFields], or the unknown fields of a
	// row that was read from JSON.
	Extra map[string]json.RawMessage

	// Binding is what the project's launcher said about the row. The row's jobs
	// print it, but it is no part of the row's own JSON or of its fingerprint.
	Binding Binding
}

// A Component is a named piece of software. The zero value means none.
type Component struct {
	Name    string
	Version string // optional for an offload backend
}

// Parallelism is how a model is spread over GPUs. A zero PP, DCPSize, PCPSize
// or EP counts as 1.
type Parallelism struct {
	// TP is the size of tensor parallelism. Row.TP is zero on a multi-node row;
	// see [Row.Parallelisms].
	TP int

	PP, DCPSize, PCPSize, EP int

	// DPAttn turns on data-parallel attention. Row.DPAttn is false on a multi-node
	// row; see [Row.Parallelisms].
	DPAttn bool

	// GPUsPerWorker, if it is not zero, states the GPUs of the row or of one
	// replica of the worker. They are then not worked out from the sizes above.
	GPUsPerWorker int
}

// A Worker is the prefill or decode side of a multi-node row.
type Worker struct {
	NumWorker int // the number of replicas, which may be 0
	Parallelism
	Hardware string // optional

	// AdditionalSettings is left out of the JSON if it is nil, or is written as null
	// if NullSettings is set too. No list, a null and an empty list mean the same,
	// but each gives another fingerprint.
	AdditionalSettings []string
	NullSettings       bool

	// DWDPSize multiplies the GPUs of a replica. Zero counts as 1, and is left out
	// of the JSON.
	DWDPSize int

	// Extra holds the values of [Schema.ExtraFields].
	Extra map[string]json.RawMessage
}

// A Binding is what a project's launcher says about a row once it has bound the
// row to its recipe. The zero value changes nothing.
type Binding struct {
	// Fingerprint is the row's key in the results database.
	Fingerprint string

	// EvalGroup keeps rows apart when evals are selected. It is never printed.
	EvalGroup string

	// NodeCount, if it is not zero, replaces that of a multi-node row.
	NodeCount int

	// Fields are printed in every job of the row. None may have a name for which
	// [Row.ReservesField] is true.
	Fields map[string]json.RawMessage
}

// A Role is one worker of a row, and the name that it has in JSON.
type Role struct {
	Name string
	*Worker
}

// Workers returns the workers of a multi-node row, which can be changed through
// the result. A single-node row has none.
func (r *Row) Workers() []Role {
	if !r.Kind.IsMultiNode() {
		return nil
	}
	return []Role{{Name: "prefill", Worker: &r.Prefill}, {Name: "decode", Worker: &r.Decode}}
}

// Parallelisms returns the parallelism of a single-node row, or those of a
// multi-node row's prefill and decode workers.
func (r Row) Parallelisms() []Parallelism {
	if r.Kind.IsMultiNode() {
		return []Parallelism{r.Prefill.Parallelism, r.Decode.Parallelism}
	}
	return []Parallelism{r.Parallelism}
}

// Sized reports whether the row states its GPUs with gpus-per-worker.
func (r Row) Sized() bool {
	if r.Kind.IsMultiNode() {
		return r.Prefill.GPUsPerWorker > 0 || r.Decode.GPUsPerWorker > 0
	}
	return r.GPUsPerWorker > 0
}

// Nodes returns the node-count of the row's jobs: that of its Binding, or else
// its own. It is 0 if they have none, as single-node jobs do.
func (r Row) Nodes() int {
	if !r.Kind.IsMultiNode() {
		return 0
	}
	return cmp.Or(r.Binding.NodeCount, r.NodeCount)
}

// Hardware returns the kind of machine that the row runs on, such as "b200" for
// the runner "cluster:b200-east". That is the runner without "cluster:", up to
// the first "-" or "_".
func (r Row) Hardware() string {
	name := strings.TrimPrefix(r.Runner, "cluster:")
	if end := strings.IndexAny(name, "-_"); end >= 0 {
		return name[:end]
	}
	return name
}

// usualDurationSeconds is how long an agentic row of a config is measured for.
const usualDurationSeconds = 3600

// Duration returns how long an agentic row is measured for, which leaves out
// start-up. A fixed row states no duration, and gives 0.
func (r Row) Duration() time.Duration {
	if r.Kind.Scenario() != AgenticCoding {
		return 0
	}
	return time.Duration(cmp.Or(r.DurationSeconds, usualDurationSeconds)) * time.Second
}

// WithConc returns a copy of r at other concurrencies. It shares no memory with r.
func (r Row) WithConc(conc ...int) Row {
	r.Conc = slices.Clone(conc)
	r.Extra = cloneFields(r.Extra)
	r.Binding.Fields = cloneFields(r.Binding.Fields)
	for _, w := range r.Workers() {
		w.AdditionalSettings = slices.Clone(w.AdditionalSettings)
		w.Extra = cloneFields(w.Extra)
	}
	return r
}

func cloneFields(fields map[string]json.RawMessage) map[string]json.RawMessage {
	fields = maps.Clone(fields)
	for name, value := range fields {
		fields[name] = slices.Clone(value)
	}
	return fields
}

// offloads reports whether the row offloads its KV cache to DRAM.
func (r Row) offloads() bool { return r.KVOffloadBackend != Component{} }
