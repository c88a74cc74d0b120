package matrix

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"github.com/sweepplan/sweepplan/internal/canonjson"
)

const (
	modelLenMargin = 256  // tokens that max-model-len allows beyond isl + osl
	agenticSeconds = 3600 // the duration of every agentic job
	none           = "none"
	dram           = "dram"
)

// MarshalJSON writes the row as workflows read it, less the eval fields that a
// job adds. It fails if [Row.Validate] does.
func (r Row) MarshalJSON() ([]byte, error) {
	if err := r.Validate(); err != nil {
		return nil, err
	}
	o := r.recipe()
	if r.Kind.IsMultiNode() {
		o.Add("conc", canonjson.Ints(r.Conc))
	} else {
		o.Add("conc", canonjson.Int(r.Conc[0]))
	}
	o.Add("exp-name", canonjson.String(r.ExpName()))
	return o.Append(make([]byte, 0, r.size())), nil
}

// Fingerprint identifies the row's recipe: two rows have the same one exactly
// when their JSON differs at most in conc and exp-name. It is a key in the
// results database, and will not change between releases.
//
// It is the hex SHA-256 of the canonical JSON of the row without those two
// fields, and with "run-eval": false if the row is not agentic.
func (r Row) Fingerprint() string {
	o := r.recipe()
	if r.Kind.Scenario() == FixedSeqLen {
		o.Add("run-eval", canonjson.Bool(false))
	}
	sum := sha256.Sum256(o.Append(make([]byte, 0, r.size())))
	return hex.EncodeToString(sum[:])
}

func (r Row) recipe() canonjson.Object {
	o := make(canonjson.Object, 0, 26)
	o.Add("image", canonjson.String(r.Image))
	o.Add("model", canonjson.String(r.Model))
	o.Add("model-prefix", canonjson.String(r.ModelPrefix))
	o.Add("precision", canonjson.String(r.Precision))
	o.Add("framework", canonjson.String(r.Framework))
	o.Add("runner", canonjson.String(r.Runner))
	o.Add("spec-decoding", canonjson.String(cmp.Or(r.SpecDecoding, none)))
	r.Router.addTo(&o, "router")
	addText(&o, "kv-p2p-transfer", r.KVP2PTransfer)
	if r.Kind != SingleNodeAgentic {
		o.Add("disagg", canonjson.Bool(r.Disagg))
	}
	if r.Kind.IsMultiNode() {
		for role, w := range r.Workers() {
			o.Add(role, w.object())
		}
	} else {
		r.Parallelism.addTo(&o)
	}
	if r.Kind.Scenario() == FixedSeqLen {
		isl, osl := canonjson.Int(r.SeqLen.ISL), canonjson.Int(r.SeqLen.OSL)
		o.Add("isl", isl)
		o.Add("osl", osl)
		o.Add("max-model-len", isl+osl+modelLenMargin)
	} else {
		offloading := none
		if r.offloads() {
			offloading = dram
		}
		o.Add("scenario-type", canonjson.String(AgenticCoding))
		o.Add("duration", canonjson.Int(agenticSeconds))
		o.Add("kv-offloading", canonjson.String(offloading))
		o.Add("total-cpu-dram-gb", canonjson.Int(r.CPUDRAMGB))
		r.KVOffloadBackend.addTo(&o, "kv-offload-backend")
	}
	for name, raw := range r.Extra {
		value, err := canonjson.Parse(raw)
		if err != nil {
			value = canonjson.Raw(raw) // only in a row that Validate refuses
		}
		o.Add(name, value)
	}
	return o
}

// size estimates the bytes of a row's JSON.
func (r Row) size() int {
	const keysAndNumbers, perSetting = 600, 16
	size := keysAndNumbers
	for _, s := range [...]string{
		r.Image, r.Model, r.ModelPrefix, r.Precision, r.Framework, r.KVP2PTransfer, r.Router.Name, r.Router.Version,
		r.KVOffloadBackend.Name, r.KVOffloadBackend.Version,
	} {
		size += len(s)
	}
	for _, w := range r.Workers() {
		size += len(w.Hardware)
		for _, s := range w.AdditionalSettings {
			size += perSetting + len(s)
		}
	}
	for _, value := range r.Extra {
		size += len(value)
	}
	return size
}

func (r Row) offloads() bool { return r.KVOffloadBackend != Component{} }

func addText(o *canonjson.Object, key, text string) {
	if text != "" {
		o.Add(key, canonjson.String(text))
	}
}

func (c Component) addTo(o *canonjson.Object, key string) {
	if c != (Component{}) {
		fields := canonjson.Object{{Key: "name", Value: canonjson.String(c.Name)}}
		addText(&fields, "version", c.Version)
		o.Add(key, fields)
	}
}

func (p Parallelism) addTo(o *canonjson.Object) {
	o.Add("dcp-size", canonjson.Int(max(1, p.DCPSize)))
	o.Add("dp-attn", canonjson.Bool(p.DPAttn))
	o.Add("ep", canonjson.Int(max(1, p.EP)))
	o.Add("pcp-size", canonjson.Int(max(1, p.PCPSize)))
	o.Add("pp", canonjson.Int(max(1, p.PP)))
	o.Add("tp", canonjson.Int(p.TP))
}

func (w Worker) object() canonjson.Object {
	o := make(canonjson.Object, 0, 9)
	if w.AdditionalSettings != nil {
		o.Add("additional-settings", canonjson.Strings(w.AdditionalSettings))
	}
	w.Parallelism.addTo(&o)
	o.Add("num-worker", canonjson.Int(w.NumWorker))
	addText(&o, "hardware", w.Hardware)
	return o
}

// ExpName returns the name that the row's results are filed under, such as
// "heron_8k1k" or "heron_tp4_conc8_kvnone".
func (r Row) ExpName() string {
	if r.Kind.Scenario() == FixedSeqLen {
		return r.ModelPrefix + "_" + r.SeqLen.String()
	}
	conc, kv := r.NameConc, ""
	if conc == 0 && len(r.Conc) > 0 {
		conc = r.Conc[0]
	}
	if r.offloads() {
		kv = "_kvdram-" + r.KVOffloadBackend.Name
	}
	if r.Kind.IsMultiNode() {
		name := r.ModelPrefix
		for role, w := range r.Workers() {
			name += "_" + role[:1] + w.tag()
		}
		return fmt.Sprintf("%s_conc%d%s", name, conc, kv)
	}
	name := fmt.Sprintf("%s_tp%d_conc%d%s", r.ModelPrefix, r.TP, conc, cmp.Or(kv, "_kvnone"))
	if cmp.Or(r.SpecDecoding, none) != none {
		name += "_spec-" + r.SpecDecoding
	}
	return name
}

func (w Worker) tag() string {
	tag := fmt.Sprintf("%dx%d", w.NumWorker, w.TP)
	if w.EP > 1 {
		tag += fmt.Sprintf("ep%d", w.EP)
	}
	if w.DPAttn {
		tag += "dpa"
	}
	return tag
}
