package matrix

import (
	"strings"

	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// workers decodes a multi-node item's prefill and decode, or the one worker that
// stands for both.
func (d *decoder) workers(item yamldoc.Fields, row *Row, hasRecipes bool) {
	worker, nodes := d.recipeField(item, "worker"), d.recipeField(item, "num-nodes")
	if row.Disagg {
		refuse(worker, "a config with disagg cannot have worker", "give the item prefill and decode, or remove disagg")
		refuse(nodes, "a config with disagg cannot have num-nodes", "remove it; the nodes are counted from the recipe or the workers")
	}
	if worker.IsSet() {
		d.aggregated(item, row, hasRecipes)
		return
	}
	refuse(nodes, "num-nodes goes with worker", "remove it, or replace prefill and decode by one worker")
	item.Require("prefill", "decode")
	var lacking []yamldoc.Fields
	hasHardware := false
	for _, w := range row.Workers() {
		f := d.fields(item.Get(w.Name), d.worker)
		f.Require("num-worker", "tp", "ep", "dp-attn")
		*w.Worker = d.decodeWorker(f, f.Get("num-worker").Int(0), hasRecipes)
		if w.Worker == &row.Prefill {
			w.DWDPSize = dwdpSize(d.recipeField(f, "dwdp-size"), w.Worker, f.HasErrors())
		} else {
			d.refuseDWDP(f)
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

func (d *decoder) aggregated(item yamldoc.Fields, row *Row, hasRecipes bool) {
	if !row.Disagg {
		item.Require("num-nodes")
		for _, w := range row.Workers() {
			refuse(item.Get(w.Name), w.Name+" cannot stand with worker", "keep either worker, or prefill and decode")
		}
	}
	f := d.fields(item.Get("worker"), d.worker)
	f.Require("tp", "ep", "dp-attn")
	d.refuseDWDP(f)
	row.NodeCount = count(item.Get("num-nodes"))
	row.Prefill = d.decodeWorker(f, max(1, count(f.Get("num-worker"))), hasRecipes)
	row.Decode = row.Prefill
	row.Decode.NumWorker, row.Decode.AdditionalSettings, row.Decode.nullSettings = 0, nil, false
}

func (d *decoder) decodeWorker(f yamldoc.Fields, replicas int, hasRecipes bool) Worker {
	settings := f.Get("additional-settings")
	return Worker{
		NumWorker:   replicas,
		Parallelism: parallelism(f),
		Hardware:    f.Get("hardware").Name(),
		AdditionalSettings: yamldoc.Each(settings.List(), func(v yamldoc.Value) string {
			text := v.Text()
			if name, _, ok := strings.Cut(text, "="); hasRecipes && ok && (name == "CONFIG_FILE" || name == "EVAL_CONFIG_FILE") {
				v.Invalid("a config with srt-recipe-dir cannot set "+name, "name the file in the item's srt-recipe or eval-srt-recipe")
			}
			return text
		}),
		Extra:        extraFields(f, d.workerExtras, nil),
		nullSettings: settings.IsNull(),
	}
}

func (d *decoder) refuseDWDP(worker yamldoc.Fields) {
	refuse(d.recipeField(worker, "dwdp-size"), "dwdp-size is only for prefill", "remove it")
}

func dwdpSize(v yamldoc.Value, w *Worker, othersAreBad bool) int {
	size, alone := count(v), Parallelism{TP: 1, PP: 1, DCPSize: 1, PCPSize: 1, EP: 1}
	if size > 1 && !othersAreBad && (w.Parallelism != alone || w.NumWorker < 1) {
		v.Invalid("dwdp-size above 1 needs every other size to be 1, no dp-attn, and at least one worker", "set tp, pp, dcp-size, pcp-size and ep to 1, or remove dwdp-size")
	}
	return size
}
