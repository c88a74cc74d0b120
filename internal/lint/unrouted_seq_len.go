package lint

import (
	"fmt"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/matrix"
)

// unroutedSeqLen finds the sequence lengths that have no name.
func unroutedSeqLen(in *Input) diag.List {
	var findings diag.List
	for _, c := range in.Configs {
		for _, block := range c.Blocks {
			length := matrix.SeqLen(block.SeqLen)
			if matrix.Scenario(block.Scenario) != matrix.FixedSeqLen || length.HasName() {
				continue
			}
			message := fmt.Sprintf("isl %d with osl %d has no name, so no workflow job reads its rows from a plan",
				length.ISL, length.OSL)
			const hint = "correct the numbers, or name the length under seq-lens in .sweepplan.yaml"
			findings = append(findings, warning(block.Pos, message, hint))
		}
	}
	return findings
}
