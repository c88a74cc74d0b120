package matrix

import (
	"slices"
	"strings"
	"time"

	"github.com/sweepplan/sweepplan/internal/config"
)

// A field describes one member of the JSON object of a T. Writing, reading,
// validating and hashing all follow it, so they cannot disagree.
type field[T any] struct {
	name string

	// value returns a pointer to the Go field that holds the member. If the member
	// follows from others it returns the value itself, and reading ignores it.
	value func(*T) any

	required bool   // JSON without this member is an error.
	optional bool   // A zero value is left out.
	ifZero   string // This JSON is written in place of a zero value.

	// mayBeExtra marks a member that came with a later layout. A project in an
	// earlier one may have an extra field of that name, with any value.
	mayBeExtra bool

	// omit, if it is not nil, reports whether the member is left out.
	omit func(*T) bool
}

// oneConc is the Conc of a single-node row, which JSON holds as one number.
type oneConc []int

// concList is the Conc of a multi-node row.
type concList []int

// settingsOf stands for the additional-settings of a worker, which may be null.
type settingsOf Worker

const (
	modelLenMargin = 256 // the tokens that max-model-len allows beyond isl + osl

	none = "none"
	dram = "dram"
)

// rowFields holds the fields of each kind of row, sorted by name.
var rowFields = map[Kind][]field[Row]{
	SingleNode:        sortedFields(commonFields, singleNodeFields, fixedFields, disaggField),
	MultiNode:         sortedFields(commonFields, multiNodeFields, fixedFields, disaggField),
	SingleNodeAgentic: sortedFields(commonFields, singleNodeFields, agenticFields),
	MultiNodeAgentic:  sortedFields(commonFields, multiNodeFields, agenticFields, disaggField),
}

var commonFields = []field[Row]{
	{name: "image", value: func(r *Row) any { return &r.Image }, required: true},
	{name: "model", value: func(r *Row) any { return &r.Model }, required: true},
	{name: "model-prefix", value: func(r *Row) any { return &r.ModelPrefix }, required: true},
	{name: "precision", value: func(r *Row) any { return &r.Precision }, required: true},
	{name: "framework", value: func(r *Row) any { return &r.Framework }, required: true},
	{name: "runner", value: func(r *Row) any { return &r.Runner }, required: true},
	{name: "spec-decoding", value: func(r *Row) any { return &r.SpecDecoding }, ifZero: `"none"`},
	{name: "kv-p2p-transfer", value: func(r *Row) any { return &r.KVP2PTransfer }, optional: true},
	{name: "router", value: func(r *Row) any { return &r.Router }, optional: true},
	{name: "srt-recipe", value: func(r *Row) any { return &r.SRTRecipe }, optional: true, mayBeExtra: true},
	{name: "require-power", value: func(r *Row) any { return &r.RequirePower }, optional: true, mayBeExtra: true},
	{name: "cpu-power", value: func(r *Row) any { return &r.CPUPower }, optional: true, mayBeExtra: true},
	{name: "exp-name", value: func(r *Row) any { return r.ExpName() }, omit: isSetup},
}

var disaggField = []field[Row]{
	{name: "disagg", value: func(r *Row) any { return &r.Disagg }},
}

var singleNodeFields = append(parallelismFields(func(r *Row) *Parallelism { return &r.Parallelism }),
	field[Row]{name: "conc", value: func(r *Row) any { return (*oneConc)(&r.Conc) }, required: true, omit: isSetup},
)

var multiNodeFields = []field[Row]{
	{name: "conc", value: func(r *Row) any { return (*concList)(&r.Conc) }, required: true, omit: isSetup},
	{name: "prefill", value: func(r *Row) any { return &r.Prefill }, required: true},
	{name: "decode", value: func(r *Row) any { return &r.Decode }, required: true},
	{name: "eval-srt-recipe", value: func(r *Row) any { return &r.EvalSRTRecipe }, optional: true, mayBeExtra: true},
	{name: "node-count", value: func(r *Row) any { return &r.NodeCount }, optional: true, mayBeExtra: true},
	{name: "power", value: func(r *Row) any { return &r.Power }, optional: true, mayBeExtra: true},
}

var fixedFields = []field[Row]{
	{name: "isl", value: func(r *Row) any { return &r.SeqLen.ISL }, required: true},
	{name: "osl", value: func(r *Row) any { return &r.SeqLen.OSL }, required: true},
	{name: "max-model-len", value: func(r *Row) any { return maxModelLen(r.SeqLen) }},
}

var agenticFields = []field[Row]{
	{name: "scenario-type", value: func(*Row) any { return string(AgenticCoding) }},
	{name: "duration", value: func(r *Row) any { return int64(r.Duration() / time.Second) }},
	{name: "kv-offloading", value: func(r *Row) any { return kvOffloading(r) }},
	{name: "kv-offload-backend", value: func(r *Row) any { return &r.KVOffloadBackend }, optional: true},
	{name: "total-cpu-dram-gb", value: func(r *Row) any { return &r.CPUDRAMGB }, omit: hasNoDRAMShare},
}

var workerFields = sortedFields(parallelismFields(func(w *Worker) *Parallelism { return &w.Parallelism }),
	[]field[Worker]{
		{name: "num-worker", value: func(w *Worker) any { return &w.NumWorker }, required: true},
		{name: "hardware", value: func(w *Worker) any { return &w.Hardware }, optional: true},
		{name: "dwdp-size", value: func(w *Worker) any { return &w.DWDPSize }, optional: true, mayBeExtra: true},
		{name: "additional-settings", value: func(w *Worker) any { return (*settingsOf)(w) }, optional: true},
	},
)

var componentFields = []field[Component]{
	{name: "name", value: func(c *Component) any { return &c.Name }},
	{name: "version", value: func(c *Component) any { return &c.Version }, optional: true},
}

// parallelismFields returns the fields that single-node rows and workers share.
func parallelismFields[T any](of func(*T) *Parallelism) []field[T] {
	return []field[T]{
		{name: "tp", value: func(v *T) any { return &of(v).TP }, required: true},
		{name: "pp", value: func(v *T) any { return &of(v).PP }, ifZero: "1"},
		{name: "dcp-size", value: func(v *T) any { return &of(v).DCPSize }, ifZero: "1"},
		{name: "pcp-size", value: func(v *T) any { return &of(v).PCPSize }, ifZero: "1"},
		{name: "ep", value: func(v *T) any { return &of(v).EP }, ifZero: "1"},
		{name: "dp-attn", value: func(v *T) any { return &of(v).DPAttn }},
		{
			name:       "gpus-per-worker",
			value:      func(v *T) any { return &of(v).GPUsPerWorker },
			optional:   true,
			mayBeExtra: true,
		},
	}
}

// sortedFields joins tables in the order of canonical JSON.
func sortedFields[T any](tables ...[]field[T]) []field[T] {
	fields := slices.Concat(tables...)
	slices.SortFunc(fields, func(a, b field[T]) int { return strings.Compare(a.name, b.name) })
	return fields
}

// findField looks a name up in a table.
func findField[T any](table []field[T], name string) (*field[T], bool) {
	for i := range table {
		if table[i].name == name {
			return &table[i], true
		}
	}
	return nil, false
}

// isSetup reports whether the row stands for its setup, and so has no concurrency.
func isSetup(r *Row) bool { return len(r.Conc) == 0 }

func hasNoDRAMShare(r *Row) bool { return r.Sized() && r.CPUDRAMGB == 0 }

func maxModelLen(l SeqLen) int64 { return int64(l.ISL) + int64(l.OSL) + modelLenMargin }

func kvOffloading(r *Row) string {
	if r.offloads() {
		return dram
	}
	return none
}

// Package jobsplit adds these fields to the JSON of a row, besides [config.JobFields].
var (
	// suiteFields label an eval. A project in an earlier layout may have an extra
	// field of one of these names.
	suiteFields = []string{"eval-framework", "eval-suite"}

	// savedFields name a job's config in a saved plan. A project may have an extra
	// field of one of these names too.
	savedFields = []string{"config-key", "sweepplan-config-key"}
)

// isBuiltInField reports whether a name has a meaning on a row or a job in every
// layout, so that no extra field can have it.
func isBuiltInField(name string) bool {
	f, found := findRowField(name)
	return found && !f.mayBeExtra || slices.Contains(config.JobFields, name)
}

// findRowField looks a name up among the fields of every kind of row.
func findRowField(name string) (*field[Row], bool) {
	for _, table := range rowFields {
		if f, found := findField(table, name); found {
			return f, true
		}
	}
	return nil, false
}

// ReservesField reports whether a name is one that sweepplan gives to some row or
// job, or that r has in Extra. A [Binding] cannot add a field of such a name.
func (r Row) ReservesField(name string) bool {
	_, isRowField := findRowField(name)
	_, isExtra := r.Extra[name]
	return isRowField || isExtra || slices.Contains(config.JobFields, name) ||
		slices.Contains(suiteFields, name) || slices.Contains(savedFields, name)
}
