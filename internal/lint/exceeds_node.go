package lint

import (
	"fmt"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
)

// exceedsNode finds the single-node items that need more GPUs than the hardware
// record of their runner has.
func exceedsNode(in *Input) diag.List {
	var findings diag.List
	for _, c := range in.Configs {
		record, known := in.head.valid.Runners().Hardware[c.Runner]
		if !known {
			continue
		}
		hint := "lower tp, pp or pcp-size, or make the config multi-node"
		if c.Sized {
			hint = "lower gpus-per-worker, or make the config multi-node"
		}
		for _, row := range c.Rows {
			if row.Kind.IsMultiNode() || row.GPUs() <= record.GPUsPerNode {
				continue
			}
			message := fmt.Sprintf("this item needs %d GPUs, but a node of %s has %d",
				row.GPUs(), english.Quote(c.Runner), record.GPUsPerNode)
			findings = append(findings, warning(row.Pos, message, hint))
		}
	}
	return findings
}
