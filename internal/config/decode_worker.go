package config

import (
	"strings"

	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// decodeWorkers decodes a multi-node item's prefill and decode, or the one worker
// that stands for both.
func (d *configDecoder) decodeWorkers(f yamldoc.Fields, m mapping, item *Item) {
	worker := m.builtIn(f, "worker")
	numNodes := m.builtIn(f, "num-nodes")
	const countedAnyway = "the nodes are counted from the recipe or the workers"
	d.refuseIfSized(numNodes, "num-nodes", countedAnyway)
	if d.config.Disagg {
		refuse(worker, "a config with disagg cannot have worker", "give the item prefill and decode, or remove disagg")
		refuse(numNodes, "a config with disagg cannot have num-nodes", "remove it; "+countedAnyway)
	}
	if worker.IsSet() {
		d.decodeAggregated(f, item)
		return
	}
	refuse(numNodes, "num-nodes goes with worker", "remove it, or replace prefill and decode by one worker")
	f.Require("prefill", "decode")

	prefill := d.openWithExtras(d.worker, f.Get("prefill"))
	item.Prefill = d.decodeWorker(prefill, d.worker, prefill.Get("num-worker").Int(0))
	item.Prefill.DWDPSize = d.decodeDWDPSize(prefill, item.Prefill)

	decode := d.openWithExtras(d.worker, f.Get("decode"))
	item.Decode = d.decodeWorker(decode, d.worker, decode.Get("num-worker").Int(0))
	d.refuseDWDPSize(decode)

	requireHardwareLike(prefill, decode)
	requireHardwareLike(decode, prefill)
}

func requireHardwareLike(worker, other yamldoc.Fields) {
	if other.Get("hardware").IsSet() && !worker.Get("hardware").IsSet() {
		worker.Missing("hardware, which the other worker has", "set hardware on both workers or on neither")
	}
}

func (d *configDecoder) decodeAggregated(f yamldoc.Fields, item *Item) {
	worker := d.openWithExtras(d.aggregatedWorker, f.Get("worker"))
	d.refuseDWDPSize(worker)
	if !d.config.Disagg { // otherwise the worker itself is the mistake
		for _, role := range []string{"prefill", "decode"} {
			refuse(f.Get(role), role+" cannot stand with worker", "keep either worker, or prefill and decode")
		}
		// A misspelt gpus-per-worker is reported, and may be why num-nodes is absent.
		if !f.Get("num-nodes").IsSet() && !worker.Get("gpus-per-worker").Bad() {
			d.requireUnlessSized(f, "num-nodes", "add the number of nodes that the workers take")
		}
	}
	item.Aggregated = true
	item.NumNodes = count(f.Get("num-nodes"))
	item.Prefill = d.decodeWorker(worker, d.aggregatedWorker, max(1, count(worker.Get("num-worker"))))
	item.Decode = item.Prefill
	item.Decode.NumWorker = 0
	item.Decode.AdditionalSettings = nil
	item.Decode.NullSettings = false
}

func (d *configDecoder) decodeWorker(f yamldoc.Fields, m mapping, replicas int) Worker {
	settings := f.Get("additional-settings")
	return Worker{
		NumWorker:          replicas,
		Parallelism:        d.decodeParallelism(f),
		Hardware:           f.Get("hardware").Name(),
		AdditionalSettings: yamldoc.Each(settings.List(), d.decodeSetting),
		NullSettings:       settings.IsNull(),
		Extra:              m.extraFields(f, nil),
	}
}

func (d *configDecoder) decodeSetting(v yamldoc.Value) string {
	text := v.Text()
	name, _, hasValue := strings.Cut(text, "=")
	namesRecipe := hasValue && (name == "CONFIG_FILE" || name == "EVAL_CONFIG_FILE")
	if namesRecipe && d.folder.field.IsSet() {
		v.Invalid("a config with srt-recipe-dir cannot set "+name,
			"name the file in the item's srt-recipe or eval-srt-recipe")
	}
	return text
}

func (d *configDecoder) refuseDWDPSize(worker yamldoc.Fields) {
	refuse(d.worker.builtIn(worker, "dwdp-size"), "dwdp-size is only for prefill", "remove it")
}

func (d *configDecoder) decodeDWDPSize(f yamldoc.Fields, prefill Worker) int {
	field := d.worker.builtIn(f, "dwdp-size")
	size := count(field)
	noOtherParallelism := Parallelism{TP: 1, PP: 1, DCPSize: 1, PCPSize: 1, EP: 1, GPUsPerWorker: prefill.GPUsPerWorker}
	if size > 1 && !f.HasErrors() && (prefill.Parallelism != noOtherParallelism || prefill.NumWorker < 1) {
		field.Invalid("dwdp-size above 1 needs every other size to be 1, no dp-attn, and at least one worker",
			"set tp, pp, dcp-size, pcp-size and ep to 1, or remove dwdp-size")
	}
	return size
}
