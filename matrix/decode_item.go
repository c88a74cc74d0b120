package matrix

import (
	"cmp"
	"fmt"

	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// decodeItem decodes an item of the kind of row, and adds its fields to row's.
func (d *decoder) decodeItem(v yamldoc.Value, row Row, recipes recipeFolder) item {
	multi := row.Kind.IsMultiNode()
	if d.hasShape(v, !multi) {
		v.Invalid(fmt.Sprintf("this item does not fit its config, whose multinode is %t", multi), "a single-node item has tp, and a multi-node item has prefill and decode")
	}
	f := d.fields(v, d.item[row.Kind])
	row.Pos = v.Pos()
	row.SpecDecoding = cmp.Or(f.Get("spec-decoding").OneOf(d.specDecoding...), none)
	row.Router = cmp.Or(component(f.Get("router"), "name", "version"), row.Router)
	row.Extra = extraFields(f, d.rowExtras, row.Extra)
	row.RequirePower = d.recipeField(f, "require-power").Bool() || row.RequirePower
	if multi {
		d.workers(f, &row, recipes.field.IsSet())
		row.Power = d.recipeField(f, "power").Bool()
		row.KVP2PTransfer = cmp.Or(f.Get("kv-p2p-transfer").Name(), row.KVP2PTransfer)
		count(f.Get("ep")) // ignored, but not whatever it holds
		f.Get("dp-attn").Bool()
	} else {
		f.Require("tp")
		row.Parallelism = parallelism(f)
	}
	if row.Kind.Scenario() == AgenticCoding {
		row.KVOffloadBackend = offloadBackend(f, multi)
	}
	it := concurrencies(f)
	it.row, it.source = row, v
	d.nameRecipes(f, &it, recipes)
	return it
}

func concurrencies(f yamldoc.Fields) item {
	list, start, end := f.Get("conc-list"), f.Get("conc-start"), f.Get("conc-end")
	it := item{list: yamldoc.Each(list.List(), count), start: count(start), end: count(end)}
	switch hasRange := start.IsSet() || end.IsSet(); {
	case list.Bad():
	case len(it.list) > 0 && hasRange:
		refuse(list, "conc-list cannot stand with conc-start or conc-end", "keep either the list or the range")
	case len(it.list) > 0:
	case !hasRange:
		f.Missing("a concurrency", "add conc-list, or conc-start and conc-end")
	case it.end > 0 && it.start > it.end:
		start.Invalid(fmt.Sprintf("conc-start %d is above conc-end %d", it.start, it.end), "swap them")
	default:
		f.Require("conc-start", "conc-end")
	}
	return it
}

func parallelism(f yamldoc.Fields) Parallelism {
	p := Parallelism{
		TP:      count(f.Get("tp")),
		PP:      max(1, count(f.Get("pp"))),
		DCPSize: max(1, count(f.Get("dcp-size"))),
		PCPSize: max(1, count(f.Get("pcp-size"))),
		EP:      max(1, count(f.Get("ep"))),
		DPAttn:  f.Get("dp-attn").Bool(),
	}
	if p.TP%p.DCPSize != 0 {
		f.Get("dcp-size").Invalid(fmt.Sprintf("dcp-size %d does not divide tp %d", p.DCPSize, p.TP), "choose a divisor of tp")
	}
	return p
}

func offloadBackend(f yamldoc.Fields, multi bool) Component {
	if !multi {
		f.Require("kv-offloading")
	}
	offloading, backend := f.Get("kv-offloading"), f.Get("kv-offload-backend")
	switch value := offloading.OneOf(none, dram); {
	case value == dram && !backend.IsSet():
		f.Missing("kv-offload-backend, which kv-offloading: dram needs", "add one, such as kv-offload-backend: { name: native }")
	case value == none || multi && !offloading.IsSet():
		refuse(backend, "kv-offload-backend needs kv-offloading: dram", "set that, or remove the backend")
	}
	return component(backend, "name")
}
