// Package config reads master files, the runners file and the recipes that they
// name, and holds them as they were written, with positions.
//
// A master file maps keys to configs. A config has blocks, each of one scenario,
// and a block has the items of its search space. Package matrix expands items to
// rows; docs/files.md and docs/recipes.md describe every field.
//
// The layouts of the files differ only here. What a layout means for later
// stages is recorded in plain values, such as [Item.CountsNodes].
//
// Nothing that this package returns may be changed, as catalogs share it.
package config

import (
	"cmp"
	"encoding/json"
	"math/big"
	"reflect"
	"slices"
	"strconv"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// The scenarios that are read.
const (
	FixedSeqLen   = "fixed-seq-len"
	AgenticCoding = "agentic-coding"
)

// scenarios are in the order that a config's blocks are kept in.
var scenarios = []string{FixedSeqLen, AgenticCoding}

// A Config is one key of a master file.
type Config struct {
	Key string
	Pos diag.Pos // of the key
	Shared

	// Sized says that each single-node item and worker states its gpus-per-worker.
	Sized bool

	Blocks  []Block // the fixed ones first
	Items   []Item  // of all the blocks, in their order
	Skipped []Block // one for each of [Schema.SkipScenarios] that the config has

	source yamldoc.Value
}

// Shared are the fields that a config gives to all its items.
type Shared struct {
	Image         string
	Model         string
	ModelPrefix   string
	Precision     string
	Framework     string
	Runner        string
	MultiNode     bool
	Disagg        bool
	Router        Component
	KVP2PTransfer string
	Extra         map[string]json.RawMessage
}

// A Block is one element of a scenario's list.
type Block struct {
	Scenario        string
	SeqLen          SeqLen   // zero in an agentic block
	DRAMUtilization *big.Rat // nil unless the block states it
	Pos             diag.Pos // of isl, of the start of an agentic block, or of a skipped scenario's name

	items int // how many of the config's items are this block's
}

// A SeqLen is an input and output sequence length, in tokens.
type SeqLen struct {
	ISL, OSL int
	Name     string // if [Schema.SeqLens] gives it one
}

// An Item is one element of a search space.
type Item struct {
	Pos diag.Pos
	Block
	Values

	// CountsNodes says that the item's rows have a node-count.
	CountsNodes bool

	ignored diag.List
	recipes []recipeMention
	source  yamldoc.Value
}

// Values are what an item says, with defaults filled in. Router, KVP2PTransfer,
// RequirePower and Extra include what the item inherits from its config and block.
type Values struct {
	// An item has either a list of concurrencies or a range.
	ConcList           []int
	ConcStart, ConcEnd int

	SpecDecoding     string
	Router           Component
	KVP2PTransfer    string
	KVOffloadBackend Component // set if an agentic item offloads to DRAM

	Parallelism     Parallelism // of a single-node item
	Prefill, Decode Worker      // of a multi-node item

	// Aggregated says that the item has one worker in place of prefill and decode.
	// Prefill then holds that worker, and Decode a copy with no replicas.
	Aggregated bool
	NumNodes   int // of an aggregated item, unless its config is sized

	// A recipe is a path from the project's root, then any ":selector".
	SRTRecipe     string
	EvalSRTRecipe string

	RequirePower bool
	Power        bool
	CPUPower     bool

	Extra map[string]json.RawMessage
}

// A Component is a named piece of software. The zero value means none.
type Component struct {
	Name    string
	Version string
}

// Parallelism is how a model is spread over GPUs.
type Parallelism struct {
	TP, PP, DCPSize, PCPSize, EP int
	DPAttn                       bool
	GPUsPerWorker                int // zero unless the config is sized
}

// A Worker is the prefill or decode side of a multi-node item.
type Worker struct {
	NumWorker int
	Parallelism
	Hardware           string
	DWDPSize           int      // zero if it is absent
	AdditionalSettings []string // nil if they are absent or null
	NullSettings       bool     // additional-settings was written as null
	Extra              map[string]json.RawMessage
}

// Offloads reports whether the item offloads its KV cache to DRAM.
func (v *Values) Offloads() bool { return v.KVOffloadBackend != Component{} }

// Has reports whether the config has a block of that scenario, which is not a skipped one.
func (c Config) Has(scenario string) bool {
	return slices.ContainsFunc(c.Blocks, func(b Block) bool { return b.Scenario == scenario })
}

// Ignored returns a warning for each field of the config that is accepted but has no effect.
func (c Config) Ignored() diag.List {
	var warnings diag.List
	for i := range c.Items {
		warnings = append(warnings, c.Items[i].ignored...)
	}
	return warnings
}

// Ignored is [Config.Ignored] for one item.
func (it *Item) Ignored() diag.List { return it.ignored }

// SameIn reports whether two configs say the same for a scenario: neither has it,
// or their own fields and its blocks are equal. Positions, comments and spelt-out
// defaults that leave the rows as they are do not count, nor does what recipes hold.
func (c Config) SameIn(scenario string, other Config) bool {
	return reflect.DeepEqual(c.contentOf(scenario), other.contentOf(scenario))
}

// A scenarioContent is all that a config says for one scenario, without positions.
type scenarioContent struct {
	shared  Shared
	blocks  []blockContent
	items   []*Values
	skipped string // a digest of the scenario's unread value
}

type blockContent struct {
	isl, osl        int
	dramUtilization string
	items           int
}

func (c Config) contentOf(scenario string) *scenarioContent {
	isSkipped := slices.ContainsFunc(c.Skipped, func(b Block) bool { return b.Scenario == scenario })
	if !isSkipped && !c.Has(scenario) {
		return nil
	}
	content := &scenarioContent{shared: c.Shared}
	if isSkipped {
		content.skipped = c.source.Lookup("scenarios").Lookup(scenario).Digest()
	}
	for _, b := range c.Blocks {
		if b.Scenario != scenario {
			continue
		}
		block := blockContent{isl: b.SeqLen.ISL, osl: b.SeqLen.OSL, items: b.items}
		if b.DRAMUtilization != nil {
			block.dramUtilization = b.DRAMUtilization.String()
		}
		content.blocks = append(content.blocks, block)
	}
	for i := range c.Items {
		if c.Items[i].Scenario == scenario {
			content.items = append(content.items, &c.Items[i].Values)
		}
	}
	return content
}

// FieldPos returns where the value of one of the config's own fields is written,
// or else where its key is.
func (c Config) FieldPos(name string) diag.Pos { return cmp.Or(c.source.Lookup(name).Pos(), c.Pos) }

// FieldPos returns where a field's value is written, or else where the item is. A
// path may go through lists, as in ("decode", "additional-settings", "0"). In an
// aggregated item, "prefill" stands for its worker.
func (it *Item) FieldPos(path ...string) diag.Pos {
	v := it.source
	for i, step := range path {
		if i == 0 && step == "prefill" && it.Aggregated {
			step = "worker"
		}
		v = member(v, step)
	}
	return cmp.Or(v.Pos(), it.Pos)
}

// member returns the value of a mapping at a key, or that of a list at an index.
func member(v yamldoc.Value, step string) yamldoc.Value {
	if !v.IsList() {
		return v.Lookup(step)
	}
	items := v.List()
	i, err := strconv.Atoi(step)
	if err != nil || i < 0 || i >= len(items) {
		return yamldoc.Value{}
	}
	return items[i]
}
