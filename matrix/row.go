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

	// The next fields are set only in the [RecipeLayout]. A recipe is a path from
	// the project's root, then any ":selector".
	SRTRecipe     string
	RequirePower  bool
	EvalSRTRecipe string // multi-node rows only
	Power         bool   // multi-node rows only
	NodeCount     int    // multi-node rows only
	CPUPower      bool   // sized rows only, and never single-node agentic ones

	// DurationSeconds is how long an agentic row runs. Zero means one hour.
	DurationSeconds int

	// Binding is what the project's launcher said about the row.
	Binding Binding

	// Extra holds the values of [Schema.ExtraFields].
	Extra map[string]json.RawMessage

	explicit bool   // see Explicit
	stored   string // the JSON that it was read from, if any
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

	// GPUsPerWorker is set only in a sized config.
	GPUsPerWorker int
}

// A Worker is the prefill or decode side of a multi-node row.
type Worker struct {
	NumWorker int // replicas; may be 0
	Parallelism
	Hardware string // optional

	// AdditionalSettings is left out of the JSON if nil. An empty list is
	// written, and so has another fingerprint.
	AdditionalSettings []string

	// DWDPSize multiplies the GPUs of a replica. Zero counts as 1, and is left out
	// of the JSON.
	DWDPSize int

	// Extra holds the values of [Schema.ExtraFields].
	Extra map[string]json.RawMessage

	// NullSettings says that additional-settings was written as null.
	NullSettings bool

	nullSettings bool // they were written as null, which the fingerprint sees
}

// A Role is one worker of a row, and the name that it has in JSON.
type Role struct {
	Name string
	*Worker
}

// Workers returns those of a multi-node row, in place. A single-node row has none.
func (r *Row) Workers() []Role {
	if !r.Kind.IsMultiNode() {
		return nil
	}
	return []Role{{"prefill", &r.Prefill}, {"decode", &r.Decode}}
}

// WithConc returns a copy of r at other concurrencies. It shares no memory with r.
func (r Row) WithConc(conc ...int) Row {
	r.Conc, r.Extra = slices.Clone(conc), cloneExtra(r.Extra)
	r.Binding.Fields = cloneExtra(r.Binding.Fields)
	for _, w := range r.Workers() {
		w.AdditionalSettings, w.Extra = slices.Clone(w.AdditionalSettings), cloneExtra(w.Extra)
	}
	return r
}

func cloneExtra(extra map[string]json.RawMessage) map[string]json.RawMessage {
	extra = maps.Clone(extra)
	for name, value := range extra {
		extra[name] = slices.Clone(value)
	}
	return extra
}

func (r Row) offloads() bool { return r.KVOffloadBackend != Component{} }

// A Binding is what a project's launcher said about a row.
type Binding struct {
	Fingerprint string
	EvalGroup   string
	NodeCount   int
	Fields      map[string]json.RawMessage
}

// Sized reports whether the row states its GPUs with gpus-per-worker.
func (r Row) Sized() bool {
	if r.Kind.IsMultiNode() {
		return r.Prefill.GPUsPerWorker > 0 || r.Decode.GPUsPerWorker > 0
	}
	return r.GPUsPerWorker > 0
}

// Nodes returns the node-count that the row's jobs have, or 0 if they have none.
func (r Row) Nodes() int {
	if !r.Kind.IsMultiNode() {
		return 0
	}
	return cmp.Or(r.Binding.NodeCount, r.NodeCount)
}

// Hardware returns the runner's label less "cluster:", up to the first "-" or "_".
func (r Row) Hardware() string {
	name := strings.TrimPrefix(r.Runner, "cluster:")
	if end := strings.IndexAny(name, "-_"); end >= 0 {
		return name[:end]
	}
	return name
}

// Duration returns how long an agentic row is measured for, and 0 for a fixed one.
func (r Row) Duration() time.Duration {
	if r.Kind.Scenario() != AgenticCoding {
		return 0
	}
	return time.Duration(cmp.Or(r.DurationSeconds, agenticSeconds)) * time.Second
}

// Parallelisms returns the parallelism of a single-node row, or that of each
// worker of a multi-node row.
func (r Row) Parallelisms() []Parallelism {
	if r.Kind.IsMultiNode() {
		return []Parallelism{r.Prefill.Parallelism, r.Decode.Parallelism}
	}
	return []Parallelism{r.Parallelism}
}

// ReservesField reports whether a field of that name cannot be added to the row.
func (r Row) ReservesField(name string) bool {
	if _, ok := r.Extra[name]; ok {
		return true
	}
	for _, table := range rowFields() {
		for _, f := range table {
			if f.Name == name {
				return true
			}
		}
	}
	return slices.Contains([]string{"run-eval", "eval-only", "eval-conc", "eval-all-concs", "eval-framework", "eval-suite",
		"recipe-fingerprint", "priority", "queue-token", "skip-queue-pr", "config-key"}, name)
}
