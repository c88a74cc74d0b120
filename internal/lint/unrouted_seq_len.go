package lint

import (
	"fmt"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/matrix"
)

func unroutedSeqLen(in Input) (findings diag.List) {
	for _, c := range in.Configs {
		for _, b := range c.Blocks() {
			if b.Scenario == matrix.FixedSeqLen && !b.SeqLen.HasName() {
				findings = append(findings, warning(b.Pos,
					fmt.Sprintf("isl %d with osl %d has no name, so no workflow job reads its rows from a plan", b.SeqLen.ISL, b.SeqLen.OSL),
					"correct the numbers, or name the length under seq-lens in .sweepplan.yaml"))
			}
		}
	}
	return findings
}
