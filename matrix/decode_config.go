package matrix

import (
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

func (d *decoder) decodeConfig(p yamldoc.Pair) Config {
	if p.IsMapping() && !p.HasErrors() && !slices.ContainsFunc(d.config, func(name string) bool { return p.Lookup(name).IsSet() }) {
		p.Report(p.KeyPos(), diag.MissingField, english.Quote(p.Key)+" has none of the fields of a config", "indent it under its config, or check that this is a master file")
	}
	f := d.fields(p.Value, d.config)
	f.Require("image", "model", "model-prefix", "precision", "framework", "runner", "multinode")
	runner := f.Get("runner")
	c := Config{
		Key: p.Key, Pos: p.KeyPos(), Runner: runner.Name(), RunnerPos: runner.Pos(),
		Image: f.Get("image").Name(), ModelPrefix: f.Get("model-prefix").Name(),
		Precision: f.Get("precision").Name(), Framework: f.Get("framework").Name(),
		source: p.Value, layout: d.schema.Layout,
	}
	c.shared = Row{
		Config:        p.Key,
		Image:         c.Image,
		Model:         f.Get("model").Name(),
		ModelPrefix:   c.ModelPrefix,
		Precision:     c.Precision,
		Framework:     c.Framework,
		Runner:        c.Runner,
		Disagg:        f.Get("disagg").Bool(),
		Router:        component(f.Get("router"), "name", "version"),
		KVP2PTransfer: f.Get("kv-p2p-transfer").Name(),
		Extra:         extraFields(f, d.rowExtras, nil),
	}

	blocks := d.blocks(f, &c)
	var items []yamldoc.Value
	for _, b := range blocks {
		items = append(items, b.space...)
	}
	multi := d.isMultiNode(f, items)
	c.shared.Kind = kindOf(FixedSeqLen, multi)
	recipes := d.recipeFolder(f, multi)
	for _, b := range blocks {
		c.blocks = append(c.blocks, d.fill(b, c.shared, recipes))
	}

	checkPlacement(f, items)
	checkDisagg(f, items, multi)
	if c.Has(AgenticCoding) && !strings.HasPrefix(c.Runner, clusterPrefix) && runner.IsSet() {
		runner.Invalid(`a config with agentic blocks needs a runner that starts with "cluster:"`, "name the cluster's label, such as "+english.Quote(clusterPrefix+c.Runner))
	}
	if strings.Contains(p.Key, "*") || p.Key == "" {
		p.Report(c.Pos, diag.InvalidValue, `a config key cannot be empty or hold "*", which changelog entries use as a wildcard`, "rename the config")
	}
	return c
}

// isMultiNode returns the config's multinode. If that is unusable, or every
// item contradicts it, the items decide how they are read.
func (d *decoder) isMultiNode(config yamldoc.Fields, items []yamldoc.Value) bool {
	field := config.Get("multinode")
	multi := field.Bool()
	contradicted := len(items) > 0 && !slices.ContainsFunc(items, func(v yamldoc.Value) bool { return !d.hasShape(v, !multi) })
	switch {
	case !field.IsSet() || field.Bad():
		return len(items) == 0 || slices.ContainsFunc(items, func(v yamldoc.Value) bool { return d.hasShape(v, true) })
	case contradicted && multi:
		field.Invalid("multinode is true, but the items have tp instead of prefill and decode", "set it to false, or give each item prefill and decode workers")
	case contradicted:
		field.Invalid("multinode is false, but the items have prefill and decode workers", "set it to true")
	}
	return multi != contradicted
}

// hasShape reports whether an item is plainly multi-node, or plainly not.
func (d *decoder) hasShape(item yamldoc.Value, multi bool) bool {
	workers := item.Lookup("prefill").IsSet() || item.Lookup("decode").IsSet() || d.schema.Layout == RecipeLayout && item.Lookup("worker").IsSet()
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
