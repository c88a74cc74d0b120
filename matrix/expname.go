package matrix

import (
	"cmp"
	"fmt"
)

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
		for _, w := range r.Workers() {
			name += "_" + w.Name[:1] + w.tag()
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
	if w.DWDPSize > 1 {
		tag += fmt.Sprintf("dwdp%d", w.DWDPSize)
	}
	if w.EP > 1 {
		tag += fmt.Sprintf("ep%d", w.EP)
	}
	if w.DPAttn {
		tag += "dpa"
	}
	return tag
}
