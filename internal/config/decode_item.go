package config

import (
	"cmp"
	"fmt"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

func (d *configDecoder) decodeItem(v yamldoc.Value, b *openBlock) Item {
	multiNode := d.config.MultiNode
	if multiNode && d.looksSingleNode(v) || !multiNode && d.looksMultiNode(v) {
		v.Invalid(fmt.Sprintf("this item does not fit its config, whose multinode is %t", multiNode),
			"a single-node item has tp, and a multi-node item has prefill and decode")
	}
	m := d.items[itemKind{scenario: b.Scenario, multiNode: multiNode}]
	f := d.openWithExtras(m, v)

	item := Item{Pos: v.Pos(), Block: b.Block, CountsNodes: multiNode && d.schema.Recipes, source: v}
	item.SpecDecoding = cmp.Or(f.Get("spec-decoding").OneOf(d.specDecoding...), none)
	item.Router = cmp.Or(decodeComponent(f.Get("router"), routerMapping), d.config.Router)
	item.KVP2PTransfer = cmp.Or(m.builtIn(f, "kv-p2p-transfer").Name(), d.config.KVP2PTransfer)
	item.RequirePower = m.builtIn(f, "require-power").Bool() || b.requirePower
	item.Power = m.builtIn(f, "power").Bool()
	item.CPUPower = d.decodeCPUPower(f, m, &item)
	item.Extra = m.extraFields(f, d.config.Extra)
	if multiNode {
		d.decodeWorkers(f, m, &item)
	} else {
		item.Parallelism = d.decodeParallelism(f)
	}
	if b.Scenario == AgenticCoding {
		item.KVOffloadBackend = decodeOffloading(f, multiNode)
	}
	decodeConcurrencies(f, &item)
	d.decodeRecipes(f, m, &item)
	item.ignored = d.ignoredFields(f, m, b)
	return item
}

func decodeConcurrencies(f yamldoc.Fields, item *Item) {
	list := f.Get("conc-list")
	start := f.Get("conc-start")
	end := f.Get("conc-end")
	if values := list.List(); len(values) > 0 { // an empty list counts as absent
		item.ConcList = yamldoc.Each(values, count)
	}
	item.ConcStart = count(start)
	item.ConcEnd = count(end)

	hasRange := start.IsSet() || end.IsSet()
	switch {
	case list.Bad():
		// It is reported, and whether it was meant to hold anything is unknown.
	case item.ConcList != nil:
		if hasRange {
			refuse(list, "conc-list cannot stand with conc-start or conc-end", "keep either the list or the range")
		}
	case !hasRange:
		f.Missing("a concurrency", "add conc-list, or conc-start and conc-end")
	case item.ConcEnd > 0 && item.ConcStart > item.ConcEnd:
		start.Invalid(fmt.Sprintf("conc-start %d is above conc-end %d", item.ConcStart, item.ConcEnd), "swap them")
	default:
		f.Require("conc-start", "conc-end")
	}
}

// decodeParallelism reads the sizes of a single-node item or a worker.
func (d *configDecoder) decodeParallelism(f yamldoc.Fields) Parallelism {
	p := Parallelism{
		TP:            count(f.Get("tp")),
		PP:            max(1, count(f.Get("pp"))),
		DCPSize:       max(1, count(f.Get("dcp-size"))),
		PCPSize:       max(1, count(f.Get("pcp-size"))),
		EP:            max(1, count(f.Get("ep"))),
		DPAttn:        f.Get("dp-attn").Bool(),
		GPUsPerWorker: d.decodeGPUsPerWorker(f),
	}
	if p.TP%p.DCPSize != 0 {
		message := fmt.Sprintf("dcp-size %d does not divide tp %d", p.DCPSize, p.TP)
		f.Get("dcp-size").Invalid(message, "choose a divisor of tp")
	}
	return p
}

// decodeOffloading returns the backend of an agentic item, which is set exactly when it offloads.
func decodeOffloading(f yamldoc.Fields, multiNode bool) Component {
	field := f.Get("kv-offloading")
	backend := f.Get("kv-offload-backend")
	offloading := field.OneOf(none, dram)
	if multiNode && !field.IsSet() {
		offloading = none
	}
	switch {
	case offloading == dram && !backend.IsSet():
		f.Missing("kv-offload-backend, which kv-offloading: dram needs",
			"add one, such as kv-offload-backend: { name: native }")
	case offloading == none:
		refuse(backend, "kv-offload-backend needs kv-offloading: dram", "set that, or remove the backend")
	}
	return decodeComponent(backend, backendMapping)
}

// ignoredFields returns a warning for each field that the item may have, but that has no effect.
func (d *configDecoder) ignoredFields(f yamldoc.Fields, m mapping, b *openBlock) diag.List {
	var warnings diag.List
	warn := func(field yamldoc.Value, message, hint string) {
		if field.IsSet() && !field.Bad() {
			warnings = append(warnings, diag.NewWarning(field.KeyPos(), diag.IgnoredField, message, hint))
		}
	}
	if d.config.MultiNode {
		const hint = "remove it, and set it on the item's workers if they are to have it"
		ep := m.builtIn(f, "ep")
		count(ep) // a wrong value is still an error
		warn(ep, "ep is ignored on a multi-node item, as each worker has its own", hint)

		dpAttn := m.builtIn(f, "dp-attn")
		dpAttn.Bool()
		warn(dpAttn, "dp-attn is ignored on a multi-node item, as each worker has its own", hint)
	}
	if own := m.builtIn(f, "require-power"); b.requirePower && !own.Bool() {
		warn(own, "require-power: false is ignored, as the item's block requires power",
			"remove it, or move require-power from the block to the items that need it")
	}
	return warnings
}
