package config

import (
	"maps"
	"slices"
	"sync"

	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/internal/schema"
)

// This file holds the tables of the fields that may stand in each place. The
// decoder accepts and requires what they say, and they give the JSON Schemas.

// The values that several fields share.
const (
	none = "none"
	dram = "dram"
)

var builtInSpecDecoding = []string{none, "mtp", "draft_model"}

// MasterSchema returns what a master file of the catalog's project may hold.
func (c *Catalog) MasterSchema() schema.Type {
	// One schema serves sized configs and others alike. If cpu-power is an extra
	// field, it is allowed wherever those are, which includes where a sized config has it.
	sized := c.schema.allowsSizing() && !slices.Contains(c.schema.ExtraFields, "cpu-power")
	t := newTables(c.schema, sized)
	t.labels = slices.Sorted(maps.Keys(c.runners.Labels))
	return schema.Map(t.extensible(t.config()))
}

// RunnersSchema returns what a runners file may hold, in any layout.
func RunnersSchema() schema.Type {
	return schema.Either(schema.Object(runnersFields), labelMap)
}

var labelMap = schema.Map(schema.NonEmptyList(schema.Text()))

var runnersFields = schema.Fields{
	required("labels", labelMap, "The names of the nodes of each runner label."),
	optional("hardware", schema.Map(schema.Object(hardwareFields)), "What one node of each label has."),
	optional("clusters", schema.Map(schema.OpenObject(clusterFields)),
		"What one node of each label cluster:NAME has, by NAME. This turns the recipe layout on."),
}

const (
	describeDRAM = "The memory of one node that offloading may use, in MiB."
	describeGPUs = "The GPUs of one node."
)

var hardwareFields = schema.Fields{
	required("available-cpu-dram-mib", schema.Int(1), describeDRAM),
	required("gpus-per-node", schema.Int(1), describeGPUs),
}

var clusterFields = schema.Fields{
	optional("available-cpu-dram-mib", schema.Int(1), describeDRAM),
	required("gpus-per-node", schema.Int(1), describeGPUs),
}

var routerFields = schema.Fields{
	required("name", schema.Text(), "The name of the router."),
	required("version", schema.Text(), "The router's own release or commit."),
}

var backendFields = schema.Fields{
	required("name", schema.Text(), "The name of the offloading backend."),
	optional("version", schema.Text(), "The backend's own release or commit."),
}

// Fields that stand in more than one place.
var (
	routerField = optional("router", schema.Object(routerFields),
		"The router in front of the model. Set it on the config or on its items, not both.")
	transferField = optional("kv-p2p-transfer", schema.Text(),
		"How a multi-node config moves the KV cache between workers. Set it on the config or on its items, not both.")
	requirePowerField = optional("require-power", schema.Bool(),
		"Whether a benchmark must measure power. It holds if the item or its block says so.")
	gpusPerWorkerField = optional("gpus-per-worker", schema.Int(1),
		"The GPUs of a single-node job or of one replica. If one item or worker of a config has it, each needs it.")

	tpField      = required("tp", schema.Int(1), "The tensor-parallel size.")
	ppField      = optional("pp", schema.Int(1), "The pipeline-parallel size. The default is 1.")
	dcpSizeField = optional("dcp-size", schema.Int(1),
		"The decode context-parallel size, which must divide tp. The default is 1.")
	pcpSizeField = optional("pcp-size", schema.Int(1), "The prefill context-parallel size. The default is 1.")
)

const (
	describeEP     = "The expert-parallel size."
	describeDPAttn = "Whether attention is data-parallel."
	describeUnused = "This is ignored here. Each worker has its own."
)

// tables builds the tables that depend on the project, and on whether a config is sized.
type tables struct {
	schema Schema
	sized  bool
	labels []string // which an editor offers for runner

	taken      map[string]bool // the names that cannot be extra fields
	extraNames []string        // the project's extra fields, less those
}

func newTables(s Schema, sized bool) *tables {
	t := &tables{schema: s, sized: sized}
	t.taken = t.takenNames()
	for _, name := range inorder.Distinct(s.ExtraFields) {
		if !t.taken[name] {
			t.extraNames = append(t.extraNames, name)
		}
	}
	return t
}

// An itemKind decides which fields an item has.
type itemKind struct {
	scenario  string
	multiNode bool
}

var itemKinds = []itemKind{
	{scenario: FixedSeqLen},
	{scenario: FixedSeqLen, multiNode: true},
	{scenario: AgenticCoding},
	{scenario: AgenticCoding, multiNode: true},
}

func (t *tables) config() schema.Fields {
	fields := schema.Fields{
		required("image", schema.Text(), "The container image that serves the model."),
		required("model", schema.Text(), "The model, as its repository names it."),
		required("model-prefix", schema.Text(), "The short name of the model, which starts each exp-name."),
		required("precision", schema.Text(), "The precision of the weights, such as fp8."),
		required("framework", schema.Text(), "The serving framework, such as vllm."),
		required("runner", schema.Suggest(t.labels...),
			`A label of the runners file. With agentic blocks it must start with "cluster:".`),
		required("multinode", schema.Bool(), "Whether the items have workers instead of their own tp."),
		optional("disagg", schema.Bool(), "Whether prefill and decode run on separate workers."),
		routerField,
		transferField,
		optional("scenarios", schema.Object(t.scenarios()), "The blocks of each scenario. There must be at least one."),
		optional("seq-len-configs", schema.List(schema.Object(t.fixedBlock())),
			"The April layout's form of fixed-seq-len blocks. It cannot stand with scenarios."),
	}
	if t.schema.Recipes {
		fields = append(fields, optional("srt-recipe-dir", schema.Text(),
			"The folder of the items' recipes, below srt-slurm-recipes. With it, each item needs srt-recipe."))
	}
	return fields
}

func (t *tables) scenarios() schema.Fields {
	fields := schema.Fields{
		optional(FixedSeqLen, schema.List(schema.Object(t.fixedBlock())), "Benchmarks at fixed sequence lengths."),
		optional(AgenticCoding, schema.List(schema.Object(t.agenticBlock())), "Benchmarks of agentic coding sessions."),
	}
	for _, name := range t.schema.SkipScenarios {
		fields = append(fields, optional(name, schema.Type{}, "The settings skip this scenario, so it is not read."))
	}
	return fields
}

func (t *tables) fixedBlock() schema.Fields {
	fields := schema.Fields{
		required("isl", schema.Int(1), "The input sequence length, in tokens."),
		required("osl", schema.Int(1), "The output sequence length, in tokens."),
		t.searchSpace(FixedSeqLen),
	}
	if t.schema.Recipes {
		fields = append(fields, requirePowerField)
	}
	return fields
}

func (t *tables) agenticBlock() schema.Fields {
	return schema.Fields{
		t.searchSpace(AgenticCoding),
		optional("dram-utilization", schema.Number(),
			"The share of a node's memory that offloading may use, above 0 and at most 1. Not in a sized config."),
	}
}

func (t *tables) searchSpace(scenario string) schema.Field {
	singleNode := t.extensible(t.item(itemKind{scenario: scenario}))
	multiNode := t.extensible(t.item(itemKind{scenario: scenario, multiNode: true}))
	return required("search-space", schema.List(schema.Either(singleNode, multiNode)), "The items to measure.")
}

func (t *tables) item(kind itemKind) schema.Fields {
	fields := t.singleNodeItem()
	if kind.multiNode {
		fields = t.multiNodeItem()
	}
	fields = append(fields,
		optional("conc-list", schema.List(schema.Int(1)), "The concurrencies to run, in place of a range."),
		optional("conc-start", schema.Int(1), "The first concurrency of a range, which doubles from here."),
		optional("conc-end", schema.Int(1), "The last concurrency of a range."),
		optional("spec-decoding", schema.OneOf(t.specDecoding()...), "The kind of speculative decoding, or none."),
		routerField,
	)
	if kind.scenario == AgenticCoding {
		offloading := optional("kv-offloading", schema.OneOf(none, dram), "Where the KV cache is offloaded to.")
		offloading.Required = !kind.multiNode
		fields = append(fields, offloading, optional("kv-offload-backend", schema.Object(backendFields),
			"The software that offloads. It is set exactly when kv-offloading is dram."))
	}
	if kind.scenario == AgenticCoding && kind.multiNode {
		fields = append(fields,
			optional("ep", schema.Int(1), describeUnused),
			optional("dp-attn", schema.Bool(), describeUnused),
		)
	}
	if t.schema.Recipes {
		fields = append(fields,
			optional("srt-recipe", schema.Text(), "The recipe in srt-recipe-dir, as FILE or FILE:SELECTOR."),
			requirePowerField,
		)
	}
	if t.sized && kind != (itemKind{scenario: AgenticCoding}) {
		fields = append(fields, optional("cpu-power", schema.Bool(),
			"Whether a job of a sized config measures the power of its CPUs. On a multi-node item it needs power."))
	}
	return fields
}

func (t *tables) specDecoding() []string {
	return slices.Concat(builtInSpecDecoding, t.schema.SpecDecoding)
}

func (t *tables) singleNodeItem() schema.Fields {
	fields := schema.Fields{
		tpField,
		ppField,
		dcpSizeField,
		pcpSizeField,
		optional("ep", schema.Int(1), describeEP+" The default is 1."),
		optional("dp-attn", schema.Bool(), describeDPAttn),
	}
	if t.schema.allowsSizing() {
		fields = append(fields, gpusPerWorkerField)
	}
	return fields
}

func (t *tables) multiNodeItem() schema.Fields {
	// The decoder requires both workers unless the item has one that stands for both.
	worker := t.extensible(t.worker())
	fields := schema.Fields{
		optional("prefill", worker, "The workers that read the prompt."),
		optional("decode", worker, "The workers that generate tokens."),
		transferField,
	}
	if !t.schema.Recipes {
		return fields
	}
	return append(fields,
		optional("worker", t.extensible(t.aggregatedWorker()),
			"Workers that do both prefill and decode, in a config without disagg."),
		optional("num-nodes", schema.Int(1), "The nodes of an item with worker. Not in a sized config."),
		optional("eval-srt-recipe", schema.Text(), "The recipe for evals, as FILE or FILE:SELECTOR."),
		optional("power", schema.Bool(), "Whether a job measures power."),
	)
}

func (t *tables) worker() schema.Fields {
	return t.workerWith(required("num-worker", schema.Int(0), "The number of replicas, which may be 0."))
}

func (t *tables) aggregatedWorker() schema.Fields {
	return t.workerWith(optional("num-worker", schema.Int(1), "The number of replicas. The default is 1."))
}

func (t *tables) workerWith(numWorker schema.Field) schema.Fields {
	fields := schema.Fields{
		numWorker,
		tpField,
		required("ep", schema.Int(1), describeEP),
		required("dp-attn", schema.Bool(), describeDPAttn),
		ppField,
		dcpSizeField,
		pcpSizeField,
		optional("hardware", schema.Text(), "The worker's own hardware. Set it on both workers or on neither."),
		optional("additional-settings", schema.List(schema.Text()), "Settings for the launcher, each as NAME=VALUE."),
	}
	if t.schema.Recipes {
		fields = append(fields, optional("dwdp-size", schema.Int(1),
			"A factor on the GPUs of a prefill replica. Above 1 it needs every other size to be 1."))
	}
	if t.schema.allowsSizing() {
		fields = append(fields, gpusPerWorkerField)
	}
	return fields
}

// extras returns the project's extra fields for a place that has these fields of its own.
func (t *tables) extras(own schema.Fields) schema.Fields {
	const description = "An extra field of this project, which is copied to each job as it is."
	var extras schema.Fields
	for _, name := range t.extraNames {
		if !slices.Contains(own.Names(), name) {
			extras = append(extras, optional(name, schema.Type{}, description))
		}
	}
	return extras
}

// extensible returns the type of a config, an item or a worker, which also take extra fields.
func (t *tables) extensible(own schema.Fields) schema.Type {
	return schema.Object(slices.Concat(own, t.extras(own)))
}

// takenNames returns the names that mean something on a config, an item or a job.
func (t *tables) takenNames() map[string]bool {
	names := slices.Concat(t.config().Names(), rowOnlyNames, JobFields)
	for _, kind := range itemKinds {
		names = append(names, t.item(kind).Names()...)
	}
	if t.schema.Recipes {
		names = append(names, "eval-framework", "eval-suite", "node-count", "dwdp-size")
	}
	taken := map[string]bool{}
	for _, name := range names {
		taken[name] = true
	}
	return taken
}

// rowOnlyNames are the fields of a row's JSON, in every layout, that no config or item has.
var rowOnlyNames = []string{
	"isl", "osl", "max-model-len", "conc", "exp-name", "scenario-type", "duration", "total-cpu-dram-gb",
}

// JobFields are the fields that a job adds to the JSON of its row, in every layout.
var JobFields = []string{
	"run-eval", "eval-only", "eval-conc", "eval-all-concs", "recipe-fingerprint",
	"priority", "queue-token", "skip-queue-pr",
}

var reservedNames = sync.OnceValue(func() map[string]bool { return new(tables).takenNames() })

// IsReserved reports whether a name cannot be an extra field in any project. The
// names of the recipe layout are not reserved, as settings that list one must stay valid.
func IsReserved(name string) bool { return reservedNames()[name] }

func required(name string, t schema.Type, description string) schema.Field {
	return schema.Field{Name: name, Type: t, Required: true, Description: description}
}

func optional(name string, t schema.Type, description string) schema.Field {
	return schema.Field{Name: name, Type: t, Description: description}
}
