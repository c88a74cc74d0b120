package config

import (
	"math/big"
	"strings"

	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// An openBlock is a block whose items are not decoded yet.
type openBlock struct {
	Block
	requirePower bool
	fields       yamldoc.Fields
	searchSpace  []yamldoc.Value
}

// openBlocks returns the blocks of a config, and records its skipped scenarios.
func (d *configDecoder) openBlocks(config yamldoc.Fields) []openBlock {
	scenarioMap := config.Get("scenarios")
	aprilBlocks := config.Get("seq-len-configs")
	var blocks []openBlock
	if scenarioMap.IsSet() {
		refuse(aprilBlocks, "seq-len-configs and scenarios cannot stand together",
			"move these blocks under scenarios, as fixed-seq-len")
		blocks = d.openScenarios(scenarioMap)
	} else {
		blocks = yamldoc.Each(aprilBlocks.List(), d.openFixedBlock)
	}
	if len(blocks) == 0 && len(d.config.Skipped) == 0 && !scenarioMap.HasErrors() && !aprilBlocks.Bad() {
		config.Missing("scenarios with at least one block",
			"add a "+strings.Join(scenarios, " or ")+" block under scenarios")
	}
	return blocks
}

func (d *configDecoder) openScenarios(v yamldoc.Value) []openBlock {
	f := d.scenarios.open(v)
	for _, p := range d.scenarios.unknown(f) {
		d.suggestSetting(p, d.scenarios, "skip-scenarios")
	}
	for _, name := range d.schema.SkipScenarios {
		if skipped := f.Get(name); skipped.IsSet() {
			d.config.Skipped = append(d.config.Skipped, Block{Scenario: name, Pos: skipped.KeyPos()})
		}
	}
	fixed := yamldoc.Each(f.Get(FixedSeqLen).List(), d.openFixedBlock)
	agentic := yamldoc.Each(f.Get(AgenticCoding).List(), d.openAgenticBlock)
	return append(fixed, agentic...)
}

func (d *configDecoder) openBlockFields(m mapping, v yamldoc.Value) yamldoc.Fields {
	f := m.open(v)
	for _, p := range m.unknown(f) {
		if p.Key == "duration" {
			d.refuseSummerLayout(p)
		}
	}
	return f
}

func (d *configDecoder) openFixedBlock(v yamldoc.Value) openBlock {
	f := d.openBlockFields(d.fixedBlock, v.Named("a fixed-seq-len block"))
	length := SeqLen{ISL: count(f.Get("isl")), OSL: count(f.Get("osl"))}
	for _, named := range d.schema.SeqLens {
		if named.ISL == length.ISL && named.OSL == length.OSL {
			length = named
		}
	}
	powerField := d.fixedBlock.builtIn(f, "require-power")
	requirePower := powerField.Bool()
	is8k1k := length.ISL == 8192 && length.OSL == 1024
	if requirePower && !is8k1k && !f.HasErrors() {
		powerField.Invalid("require-power can be true only on a block of 8k1k",
			"remove it, or set isl to 8192 and osl to 1024")
	}
	return openBlock{
		Block:        Block{Scenario: FixedSeqLen, SeqLen: length, Pos: f.Get("isl").Pos()},
		requirePower: requirePower,
		fields:       f,
		searchSpace:  f.Get("search-space").List(),
	}
}

func (d *configDecoder) openAgenticBlock(v yamldoc.Value) openBlock {
	f := d.openBlockFields(d.agenticBlock, v.Named("an agentic-coding block"))
	field := f.Get("dram-utilization")
	d.refuseIfSized(field, "dram-utilization", "the launcher works out the memory")
	share := field.Decimal()
	if share != nil && (share.Sign() <= 0 || share.Cmp(big.NewRat(1, 1)) > 0) {
		field.Invalid("dram-utilization must be above 0 and at most 1", "write 80% as 0.8")
	}
	return openBlock{
		Block:       Block{Scenario: AgenticCoding, DRAMUtilization: share, Pos: v.Pos()},
		fields:      f,
		searchSpace: f.Get("search-space").List(),
	}
}

// addBlock decodes the items of a block, and adds both to the config.
func (d *configDecoder) addBlock(b openBlock) {
	b.items = len(b.searchSpace)
	d.config.Blocks = append(d.config.Blocks, b.Block)
	offloads := false
	for _, v := range b.searchSpace {
		item := d.decodeItem(v.Named("a search-space item"), &b)
		d.config.Items = append(d.config.Items, item)
		offloads = offloads || item.Offloads()
	}
	if offloads && !b.fields.Get("dram-utilization").IsSet() {
		d.requireUnlessSized(b.fields, "dram-utilization, which an item that offloads to dram needs",
			"add the share of the node's memory to use, such as dram-utilization: 0.8")
	}
}
