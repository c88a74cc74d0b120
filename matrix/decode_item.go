package matrix

import (
	"cmp"
	"fmt"

	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

func itemFields(k Kind) []string {
	names := []string{"tp", "pp", "dcp-size", "pcp-size", "ep", "dp-attn"}
	if k.IsMultiNode() {
		names = []string{"prefill", "decode", "kv-p2p-transfer"}
	}
	names = append(names, "conc-list", "conc-start", "conc-end", "spec-decoding", "router")
	if k.Scenario() == AgenticCoding {
		names = append(names, "kv-offloading", "kv-offload-backend")
	}
	if k == MultiNodeAgentic {
		names = append(names, "ep", "dp-attn") // real configs have them; the workers' own count
	}
	return names
}

// item decodes an item of the kind of row, and adds its fields to row's.
func (d *decoder) item(v yamldoc.Value, row Row) item {
	multi := row.Kind.IsMultiNode()
	if hasShape(v, !multi) {
		v.Invalid(fmt.Sprintf("this item does not fit its config, whose multinode is %t", multi), "a single-node item has tp, and a multi-node item has prefill and decode")
	}
	f := d.fields(v, d.itemFields[row.Kind]...)
	row.Pos = v.Pos()
	row.SpecDecoding = cmp.Or(f.Get("spec-decoding").OneOf(d.specDecoding...), none)
	row.Router = cmp.Or(component(f.Get("router"), "name", "version"), row.Router)
	row.Extra = d.extra(f, row.Extra)
	if multi {
		f.Require("prefill", "decode")
		d.workers(f, &row)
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
	it.row = row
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

func (d *decoder) workers(item yamldoc.Fields, row *Row) {
	var lacking []yamldoc.Fields
	hasHardware := false
	for role, w := range row.Workers() {
		f := d.fields(item.Get(role), "num-worker", "tp", "ep", "dp-attn", "pp", "dcp-size", "pcp-size", "hardware", "additional-settings")
		f.Require("num-worker", "tp", "ep", "dp-attn")
		*w = Worker{
			NumWorker:          f.Get("num-worker").Int(0),
			Parallelism:        parallelism(f),
			Hardware:           f.Get("hardware").Name(),
			AdditionalSettings: yamldoc.Each(f.Get("additional-settings").List(), yamldoc.Value.Text),
		}
		if f.Get("hardware").IsSet() {
			hasHardware = true
		} else {
			lacking = append(lacking, f)
		}
	}
	for _, f := range lacking {
		if hasHardware {
			f.Missing("hardware, which the other worker has", "set hardware on both workers or on neither")
		}
	}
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
