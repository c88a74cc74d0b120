package report

import (
	"fmt"
	"strings"

	"github.com/sweepplan/sweepplan/matrix"
)

// workload names a row's sequence length, or says that it is agentic.
func workload(r matrix.Row) string {
	if r.Kind.Scenario() == matrix.AgenticCoding {
		return "agentic"
	}
	return r.SeqLen.String()
}

// shape names what most often sets a recipe apart within its config.
func shape(r matrix.Row) string {
	s := parallelism(r.Parallelism)
	if r.Kind.IsMultiNode() {
		var workers []string
		for _, w := range r.Workers() {
			if w.NumWorker == 0 && len(workers) > 0 {
				continue // the one worker does it all
			}
			worker := fmt.Sprintf("%d×%s", w.NumWorker, parallelism(w.Parallelism))
			if w.DWDPSize > 1 {
				worker += fmt.Sprint(" dwdp", w.DWDPSize)
			}
			workers = append(workers, worker)
		}
		s = strings.Join(workers, " → ")
	}
	if r.SpecDecoding != "" && r.SpecDecoding != "none" {
		s += " " + r.SpecDecoding
	}
	if r.KVOffloadBackend.Name != "" {
		s += " dram:" + r.KVOffloadBackend.Name
	}
	return s
}

func parallelism(p matrix.Parallelism) string {
	s := fmt.Sprintf("tp%d", p.TP)
	for i, n := range []int{p.PP, p.DCPSize, p.PCPSize, p.EP} {
		if n > 1 {
			s += fmt.Sprintf(" %s%d", []string{"pp", "dcp", "pcp", "ep"}[i], n)
		}
	}
	if p.DPAttn {
		s += " dpa"
	}
	return s
}
