package matrix

import (
	"math/big"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/internal/list"
	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// A rawBlock is a block whose items are not decoded yet. What an item may hold
// depends on multinode, and a wrong multinode shows only in the items.
type rawBlock struct {
	block
	fields yamldoc.Fields
	space  []yamldoc.Value
}

func (d *decoder) blocks(config yamldoc.Fields, c *Config) []rawBlock {
	scenarios, april := config.Get("scenarios"), config.Get("seq-len-configs")
	var blocks []rawBlock
	if scenarios.IsSet() {
		refuse(april, "seq-len-configs and scenarios cannot stand together", "move these blocks under scenarios, as fixed-seq-len")
		f := scenarios.Fields(d.scenarios...)
		for _, s := range Scenarios() {
			blocks = append(blocks, d.blocksOf(s, f.Get(string(s)))...)
		}
		for _, s := range d.schema.SkipScenarios {
			if v := f.Get(string(s)); v.IsSet() {
				c.skipped = append(c.skipped, Block{Scenario: s, Pos: v.KeyPos()})
			}
		}
		for _, p := range strangers(f, d.scenarios) {
			d.suggest(p, d.scenarios, "skip-scenarios")
		}
	} else {
		blocks = d.blocksOf(FixedSeqLen, april)
	}
	if len(blocks)+len(c.skipped) == 0 && !scenarios.HasErrors() && !april.Bad() {
		config.Missing("scenarios with at least one block", "add a "+strings.Join(list.Strings(Scenarios()), " or ")+" block under scenarios")
	}
	return blocks
}

func (d *decoder) blocksOf(s Scenario, v yamldoc.Value) []rawBlock {
	decode := map[Scenario]func(yamldoc.Value) rawBlock{FixedSeqLen: d.decodeFixed, AgenticCoding: d.decodeAgentic}
	return yamldoc.Each(v.List(), decode[s])
}

func (d *decoder) blockFields(v yamldoc.Value, names ...string) yamldoc.Fields {
	f := v.Fields(names...)
	for _, p := range strangers(f, names) {
		if p.Key == "duration" {
			d.refuseLayout(p, summerLayout, summerRemedy)
		}
	}
	return f
}

func (d *decoder) decodeFixed(v yamldoc.Value) rawBlock {
	f := d.blockFields(v.Named("a fixed-seq-len block"), d.fixedBlock...)
	f.Require("isl", "osl", "search-space")
	seqLen := d.schema.name(SeqLen{ISL: count(f.Get("isl")), OSL: count(f.Get("osl"))})
	b := block{Block: Block{FixedSeqLen, seqLen, f.Get("isl").Pos()}}
	power := d.recipeField(f, "require-power")
	if b.requirePower = power.Bool(); b.requirePower && seqLen.String() != "8k1k" && !f.HasErrors() {
		power.Invalid("require-power can be true only on a block of 8k1k", "remove it, or set isl to 8192 and osl to 1024")
	}
	return rawBlock{b, f, f.Get("search-space").List()}
}

func (d *decoder) decodeAgentic(v yamldoc.Value) rawBlock {
	f := d.blockFields(v.Named("an agentic-coding block"), "search-space", "dram-utilization")
	f.Require("search-space")
	share := f.Get("dram-utilization")
	b := block{Block: Block{Scenario: AgenticCoding, Pos: v.Pos()}, dramUtilization: share.Decimal()}
	if u := b.dramUtilization; u != nil && (u.Sign() <= 0 || u.Cmp(big.NewRat(1, 1)) > 0) {
		share.Invalid("dram-utilization must be above 0 and at most 1", "write 80% as 0.8")
	}
	return rawBlock{b, f, f.Get("search-space").List()}
}

func (d *decoder) fill(b rawBlock, shared Row, recipes recipeFolder) block {
	shared.SeqLen, shared.Kind = b.SeqLen, kindOf(b.Scenario, shared.Kind.IsMultiNode())
	shared.RequirePower = b.requirePower
	b.items = yamldoc.Each(b.space, func(v yamldoc.Value) item { return d.decodeItem(v.Named("a search-space item"), shared, recipes) })
	if !b.fields.Get("dram-utilization").IsSet() && slices.ContainsFunc(b.items, func(it item) bool { return it.row.offloads() }) {
		b.fields.Missing("dram-utilization, which an item that offloads to dram needs", "add the share of the node's memory to use, such as dram-utilization: 0.8")
	}
	return b.block
}
