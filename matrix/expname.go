package matrix

import "fmt"

// ExpName returns the name that the row's results are filed under, such as
// "heron_8k1k" or "heron_tp4_conc8_kvnone".
func (r Row) ExpName() string {
	if r.Kind.Scenario() == FixedSeqLen {
		return r.ModelPrefix + "_" + r.SeqLen.String()
	}
	conc := r.NameConc
	if conc == 0 && len(r.Conc) > 0 {
		conc = r.Conc[0]
	}
	offloading := ""
	if r.offloads() {
		offloading = "_kvdram-" + r.KVOffloadBackend.Name
	}
	if r.Kind.IsMultiNode() {
		return fmt.Sprintf("%s_p%s_d%s_conc%d%s", r.ModelPrefix, r.Prefill.tag(), r.Decode.tag(), conc, offloading)
	}
	if !r.offloads() {
		offloading = "_kvnone"
	}
	name := fmt.Sprintf("%s_tp%d_conc%d%s", r.ModelPrefix, r.TP, conc, offloading)
	if r.SpecDecoding != "" && r.SpecDecoding != none {
		name += "_spec-" + r.SpecDecoding
	}
	return name
}

// tag returns the worker's part of an exp-name, such as "2x4ep8dpa".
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
