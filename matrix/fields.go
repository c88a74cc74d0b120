package matrix

import (
	"sync"

	"github.com/sweepplan/sweepplan/internal/canonjson"
	j "github.com/sweepplan/sweepplan/internal/jsonfield"
)

const (
	modelLenMargin = 256  // tokens that max-model-len allows beyond isl + osl
	agenticSeconds = 3600 // the duration of every agentic job
	none           = "none"
	dram           = "dram"
)

// rowFields is the one description of a row's JSON, indexed by Kind.
var rowFields = sync.OnceValue(func() []j.Table[Row] {
	tables := make([]j.Table[Row], len(kinds()))
	for k := range tables {
		tables[k] = fieldsOfKind(Kind(k)).Sorted()
	}
	return tables
})

func fieldsOfKind(k Kind) j.Table[Row] {
	t := j.Table[Row]{
		j.Text("image", func(r *Row) *string { return &r.Image }).Required(),
		j.Text("model", func(r *Row) *string { return &r.Model }).Required(),
		j.Text("model-prefix", func(r *Row) *string { return &r.ModelPrefix }).Required(),
		j.Text("precision", func(r *Row) *string { return &r.Precision }).Required(),
		j.Text("framework", func(r *Row) *string { return &r.Framework }).Required(),
		j.Text("runner", func(r *Row) *string { return &r.Runner }).Required(),
		j.Text("spec-decoding", func(r *Row) *string { return &r.SpecDecoding }).Or(canonjson.String(none)),
		j.Text("kv-p2p-transfer", func(r *Row) *string { return &r.KVP2PTransfer }).Or(nil),
		componentField("router", func(r *Row) *Component { return &r.Router }),
		j.Text("srt-recipe", func(r *Row) *string { return &r.SRTRecipe }).Or(nil),
		j.Bool("require-power", func(r *Row) *bool { return &r.RequirePower }).If(func(r *Row) bool {
			return r.RequirePower || k == MultiNode && r.spellsOutAll() || r.explicit && r.Sized() && k.Scenario() == AgenticCoding
		}),
		j.Derived("exp-name", func(r *Row) canonjson.Value { return canonjson.String(r.ExpName()) }).If(hasConc),
		j.Bool("cpu-power", func(r *Row) *bool { return &r.CPUPower }).If(func(r *Row) bool { return r.CPUPower || r.explicit && r.Sized() && k != SingleNodeAgentic }),
		concField(k).If(hasConc).Required(),
	}
	if k != SingleNodeAgentic {
		t = append(t, j.Bool("disagg", func(r *Row) *bool { return &r.Disagg }))
	}
	if k.IsMultiNode() {
		t = append(t,
			workerField("prefill", func(r *Row) *Worker { return &r.Prefill }),
			workerField("decode", func(r *Row) *Worker { return &r.Decode }),
			j.Text("eval-srt-recipe", func(r *Row) *string { return &r.EvalSRTRecipe }).Or(nil),
			j.Int("node-count", func(r *Row) *int { return &r.NodeCount }).Or(nil),
			j.Bool("power", func(r *Row) *bool { return &r.Power }).If(func(r *Row) bool { return r.Power || r.spellsOutAll() }),
		)
	} else {
		t = append(t, parallelismFields(func(r *Row) *Parallelism { return &r.Parallelism })...)
	}
	return append(t, map[Scenario]j.Table[Row]{
		FixedSeqLen: {
			j.Int("isl", func(r *Row) *int { return &r.SeqLen.ISL }).Required(),
			j.Int("osl", func(r *Row) *int { return &r.SeqLen.OSL }).Required(),
			j.Derived("max-model-len", func(r *Row) canonjson.Value {
				return canonjson.Int(r.SeqLen.ISL) + canonjson.Int(r.SeqLen.OSL) + modelLenMargin
			}),
		},
		AgenticCoding: {
			j.Derived("scenario-type", func(*Row) canonjson.Value { return canonjson.String(AgenticCoding) }),
			j.Derived("duration", func(*Row) canonjson.Value { return canonjson.Int(agenticSeconds) }),
			j.Derived("kv-offloading", offloading),
			j.Int("total-cpu-dram-gb", func(r *Row) *int { return &r.CPUDRAMGB }).If(func(r *Row) bool { return !r.Sized() }),
			componentField("kv-offload-backend", func(r *Row) *Component { return &r.KVOffloadBackend }),
		},
	}[k.Scenario()]...)
}

// hasConc is false of a recipe, which is a row less its concurrency.
func hasConc(r *Row) bool { return len(r.Conc) > 0 }

// spellsOutAll covers the defaults of the fields that came with node-count.
func (r *Row) spellsOutAll() bool { return r.explicit && r.NodeCount > 0 }

func offloading(r *Row) canonjson.Value {
	if r.offloads() {
		return canonjson.String(dram)
	}
	return canonjson.String(none)
}

func concField(k Kind) j.Field[Row] {
	return j.Field[Row]{
		Name: "conc",
		Write: func(r *Row) canonjson.Value {
			if k.IsMultiNode() {
				return canonjson.Ints(r.Conc)
			}
			return canonjson.Int(r.Conc[0])
		},
		Read: func(r *Row, v canonjson.Value) (ok bool) {
			if _, single := v.(canonjson.Int); single {
				v = canonjson.Array{v}
			}
			r.Conc, ok = j.AsList(v, j.AsInt)
			return ok
		},
	}
}

func parallelismFields[T any](of func(*T) *Parallelism) j.Table[T] {
	const one = canonjson.Int(1)
	return j.Table[T]{
		j.Int("tp", func(v *T) *int { return &of(v).TP }).Required(),
		j.Int("pp", func(v *T) *int { return &of(v).PP }).Or(one),
		j.Int("dcp-size", func(v *T) *int { return &of(v).DCPSize }).Or(one),
		j.Int("pcp-size", func(v *T) *int { return &of(v).PCPSize }).Or(one),
		j.Int("ep", func(v *T) *int { return &of(v).EP }).Or(one),
		j.Int("gpus-per-worker", func(v *T) *int { return &of(v).GPUsPerWorker }).Or(nil),
		j.Bool("dp-attn", func(v *T) *bool { return &of(v).DPAttn }),
	}
}

var workerFields = sync.OnceValue(func() j.Table[Worker] {
	return append(parallelismFields(func(w *Worker) *Parallelism { return &w.Parallelism }),
		j.Int("num-worker", func(w *Worker) *int { return &w.NumWorker }).Required(),
		j.Text("hardware", func(w *Worker) *string { return &w.Hardware }).Or(nil),
		j.Int("dwdp-size", func(w *Worker) *int { return &w.DWDPSize }).Or(nil),
		j.Field[Worker]{Name: "additional-settings", Write: writeSettings, Read: readSettings},
	).Sorted()
})

func writeSettings(w *Worker) canonjson.Value {
	switch {
	case w.AdditionalSettings != nil:
		return canonjson.Strings(w.AdditionalSettings)
	case w.nullSettings || w.NullSettings:
		return canonjson.Null
	}
	return nil
}

func readSettings(w *Worker, v canonjson.Value) (ok bool) {
	w.AdditionalSettings, ok = j.AsList(v, j.AsText)
	return ok
}

func (w Worker) explicit(all bool) *Worker {
	if w.AdditionalSettings == nil && !w.nullSettings && !w.NullSettings {
		w.AdditionalSettings = []string{}
	}
	w.NullSettings = false
	if w.nullSettings = false; all {
		w.DWDPSize = max(1, w.DWDPSize)
	}
	return &w
}

func workerField(role string, at func(*Row) *Worker) j.Field[Row] {
	return j.Field[Row]{
		Name: role,
		Write: func(r *Row) canonjson.Value {
			w := at(r)
			if r.explicit {
				w = w.explicit(r.spellsOutAll())
			}
			return withExtra(workerFields().Write(w), w.Extra)
		},
		Read: func(r *Row, v canonjson.Value) bool {
			o, _ := v.(canonjson.Object)
			unknown, err := workerFields().Read(at(r), o, func(name string) bool { return name != "dwdp-size" })
			at(r).Extra, at(r).nullSettings = asExtra(unknown), o.Get("additional-settings") == canonjson.Null
			return err == nil
		},
	}.Required()
}

func componentField(name string, at func(*Row) *Component) j.Field[Row] {
	fields := j.Table[Component]{
		j.Text("name", func(c *Component) *string { return &c.Name }),
		j.Text("version", func(c *Component) *string { return &c.Version }).Or(nil),
	}
	return j.Field[Row]{
		Name:  name,
		Write: func(r *Row) canonjson.Value { return fields.Write(at(r)) },
		Read: func(r *Row, v canonjson.Value) bool {
			o, ok := v.(canonjson.Object)
			_, err := fields.Read(at(r), o, j.Always)
			return ok && err == nil
		},
	}.If(func(r *Row) bool { return *at(r) != Component{} })
}
