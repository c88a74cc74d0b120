package matrix

import (
	"math/big"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/problem"
	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

func configFields() []string {
	return []string{
		"image", "model", "model-prefix", "precision", "framework", "runner",
		"multinode", "disagg", "router", "kv-p2p-transfer", "scenarios", "seq-len-configs",
	}
}

// A rawBlock is a block whose items are not decoded yet. What an item may hold
// depends on multinode, and a wrong multinode shows only in the items.
type rawBlock struct {
	block
	fields yamldoc.Fields
	space  []yamldoc.Value
}

func (d *decoder) config(p yamldoc.Pair) Config {
	if p.IsMapping() && !p.HasErrors() && !slices.ContainsFunc(d.configFields, func(name string) bool { return p.Lookup(name).IsSet() }) {
		p.Report(p.KeyPos(), diag.MissingField, problem.Quote(p.Key)+" has none of the fields of a config", "indent it under its config, or check that this is a master file")
	}
	f := d.fields(p.Value, d.configFields...)
	f.Require("image", "model", "model-prefix", "precision", "framework", "runner", "multinode")
	runner := f.Get("runner")
	c := Config{Key: p.Key, Pos: p.KeyPos(), Runner: runner.Name(), RunnerPos: runner.Pos()}
	c.shared = Row{
		Config:        p.Key,
		Image:         f.Get("image").Name(),
		Model:         f.Get("model").Name(),
		ModelPrefix:   f.Get("model-prefix").Name(),
		Precision:     f.Get("precision").Name(),
		Framework:     f.Get("framework").Name(),
		Runner:        c.Runner,
		Disagg:        f.Get("disagg").Bool(),
		Router:        component(f.Get("router"), "name", "version"),
		KVP2PTransfer: f.Get("kv-p2p-transfer").Name(),
		Extra:         d.extra(f, nil),
	}

	blocks := d.blocks(f)
	var items []yamldoc.Value
	for _, b := range blocks {
		items = append(items, b.space...)
	}
	multi := isMultiNode(f, items)
	for _, b := range blocks {
		c.blocks = append(c.blocks, d.fill(b, c.shared, multi))
	}

	checkPlacement(f, items)
	checkDisagg(f, items, multi)
	if c.Has(AgenticCoding) && !strings.HasPrefix(c.Runner, "cluster:") && runner.IsSet() {
		runner.Invalid(`a config with agentic blocks needs a runner that starts with "cluster:"`, "name the cluster's label, such as "+problem.Quote("cluster:"+c.Runner))
	}
	if strings.Contains(p.Key, "*") || p.Key == "" {
		p.Report(c.Pos, diag.InvalidValue, `a config key cannot be empty or hold "*", which changelog entries use as a wildcard`, "rename the config")
	}
	return c
}

func (d *decoder) blocks(config yamldoc.Fields) []rawBlock {
	scenarios, april := config.Get("scenarios"), config.Get("seq-len-configs")
	var blocks []rawBlock
	if scenarios.IsSet() {
		refuse(april, "seq-len-configs and scenarios cannot stand together", "move these blocks under scenarios, as fixed-seq-len")
		f := scenarios.Fields(d.scenarios...)
		for _, s := range Scenarios() {
			blocks = append(blocks, d.blocksOf(s, f.Get(string(s)))...)
		}
	} else {
		blocks = d.blocksOf(FixedSeqLen, april)
	}
	if len(blocks) == 0 && !scenarios.HasErrors() && !april.Bad() {
		config.Missing("scenarios with at least one block", "add a "+strings.Join(d.scenarios, " or ")+" block under scenarios")
	}
	return blocks
}

func (d *decoder) blocksOf(s Scenario, v yamldoc.Value) []rawBlock {
	decode := map[Scenario]func(yamldoc.Value) rawBlock{FixedSeqLen: d.fixedBlock, AgenticCoding: d.agenticBlock}
	return yamldoc.Each(v.List(), decode[s])
}

func (d *decoder) fixedBlock(v yamldoc.Value) rawBlock {
	f := d.fields(v.Named("a fixed-seq-len block"), "isl", "osl", "search-space")
	f.Require("isl", "osl", "search-space")
	seqLen := d.schema.name(SeqLen{ISL: count(f.Get("isl")), OSL: count(f.Get("osl"))})
	b := block{Block: Block{FixedSeqLen, seqLen, f.Get("isl").Pos()}}
	return rawBlock{b, f, f.Get("search-space").List()}
}

func (d *decoder) agenticBlock(v yamldoc.Value) rawBlock {
	f := d.fields(v.Named("an agentic-coding block"), "search-space", "dram-utilization")
	f.Require("search-space")
	share := f.Get("dram-utilization")
	b := block{Block: Block{Scenario: AgenticCoding, Pos: v.Pos()}, dramUtilization: share.Decimal()}
	if u := b.dramUtilization; u != nil && (u.Sign() <= 0 || u.Cmp(big.NewRat(1, 1)) > 0) {
		share.Invalid("dram-utilization must be above 0 and at most 1", "write 80% as 0.8")
	}
	return rawBlock{b, f, f.Get("search-space").List()}
}

func (d *decoder) fill(b rawBlock, shared Row, multi bool) block {
	shared.SeqLen, shared.Kind = b.SeqLen, kindOf(b.Scenario, multi)
	b.items = yamldoc.Each(b.space, func(v yamldoc.Value) item { return d.item(v.Named("a search-space item"), shared) })
	if !b.fields.Get("dram-utilization").IsSet() && slices.ContainsFunc(b.items, func(it item) bool { return it.row.offloads() }) {
		b.fields.Missing("dram-utilization, which an item that offloads to dram needs", "add the share of the node's memory to use, such as dram-utilization: 0.8")
	}
	return b.block
}

// isMultiNode returns the config's multinode. If that is unusable, or every
// item contradicts it, the items decide how they are read.
func isMultiNode(config yamldoc.Fields, items []yamldoc.Value) bool {
	field := config.Get("multinode")
	multi := field.Bool()
	contradicted := len(items) > 0 && !slices.ContainsFunc(items, func(v yamldoc.Value) bool { return !hasShape(v, !multi) })
	switch {
	case !field.IsSet() || field.Bad():
		return len(items) == 0 || slices.ContainsFunc(items, func(v yamldoc.Value) bool { return hasShape(v, true) })
	case contradicted && multi:
		field.Invalid("multinode is true, but the items have tp instead of prefill and decode", "set it to false, or give each item prefill and decode workers")
	case contradicted:
		field.Invalid("multinode is false, but the items have prefill and decode workers", "set it to true")
	}
	return multi != contradicted
}

// hasShape reports whether an item is plainly multi-node, or plainly not.
func hasShape(item yamldoc.Value, multi bool) bool {
	workers := item.Lookup("prefill").IsSet() || item.Lookup("decode").IsSet()
	return workers == multi && item.Lookup("tp").IsSet() != multi
}

func checkPlacement(config yamldoc.Fields, items []yamldoc.Value) {
	for _, name := range []string{"router", "kv-p2p-transfer"} {
		for _, v := range items {
			if own := v.Lookup(name); own.IsSet() && !own.Bad() {
				refuse(config.Get(name), name+" is set on the config and again on the item at "+own.KeyPos().String(), "set it on the config or on the items, not both")
				break
			}
		}
	}
}

func checkDisagg(config yamldoc.Fields, items []yamldoc.Value, multi bool) {
	disagg, transfer := config.Get("disagg"), config.Get("kv-p2p-transfer")
	if !multi {
		const hint = "remove it, or make the config multi-node"
		if disagg.Bool() {
			refuse(disagg, "disagg can be true only if multinode is", hint)
		}
		refuse(transfer, "kv-p2p-transfer is only for multi-node configs", hint)
		return
	}
	if !disagg.Bool() || transfer.IsSet() || config.Get("seq-len-configs").IsSet() {
		return
	}
	for _, v := range items {
		if !v.Lookup("kv-p2p-transfer").IsSet() && !v.HasErrors() {
			disagg.Report(disagg.KeyPos(), diag.MissingField, "disagg: true needs kv-p2p-transfer, and the item at "+v.Pos().String()+" has none", "set it on the config, or on every item")
		}
	}
}

func component(v yamldoc.Value, required ...string) Component {
	f := v.Fields("name", "version")
	f.Require(required...)
	c := Component{Name: f.Get("name").Name(), Version: f.Get("version").Name()}
	if strings.HasPrefix(c.Version, "image:") {
		f.Get("version").Invalid(`a version cannot start with "image:"`, "give the component's own release or commit")
	}
	return c
}
