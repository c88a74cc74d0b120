package report

import (
	"fmt"
	"strings"

	"github.com/sweepplan/sweepplan/matrix"
)

// workload names a row's sequence length, or says that it is agentic.
func workload(row matrix.Row) string {
	if row.Kind.Scenario() == matrix.AgenticCoding {
		return "agentic"
	}
	return row.SeqLen.String()
}

// shape names what most often sets a setup apart from the others of its config:
// its parallelism, speculation and offloading.
func shape(row matrix.Row) string {
	text := parallelism(row.Parallelism)
	if row.Kind.IsMultiNode() {
		text = workers(&row)
	}
	if row.SpecDecoding != "" && row.SpecDecoding != "none" {
		text += " " + row.SpecDecoding
	}
	if row.KVOffloadBackend.Name != "" {
		text += " dram:" + row.KVOffloadBackend.Name
	}
	return text
}

// workers describes the prefill worker, and the decode worker if it has replicas.
func workers(row *matrix.Row) string {
	var parts []string
	for i, worker := range row.Workers() {
		if i > 0 && worker.NumWorker == 0 {
			continue
		}
		part := fmt.Sprintf("%d×%s", worker.NumWorker, parallelism(worker.Parallelism))
		parts = append(parts, part+size("dwdp", worker.DWDPSize))
	}
	return strings.Join(parts, " → ")
}

func parallelism(p matrix.Parallelism) string {
	text := fmt.Sprintf("tp%d", p.TP)
	text += size("pp", p.PP) + size("dcp", p.DCPSize) + size("pcp", p.PCPSize) + size("ep", p.EP)
	if p.DPAttn {
		text += " dpa"
	}
	return text
}

// size returns a word such as " ep8", or nothing for the default of 1.
func size(name string, n int) string {
	if n <= 1 {
		return ""
	}
	return fmt.Sprintf(" %s%d", name, n)
}

// software says what a row serves and with what, such as "M with I on R".
func software(row matrix.Row, quote quoteFunc) string {
	return quote(row.Model) + " with " + quote(row.Image) + " on " + quote(row.Runner)
}
