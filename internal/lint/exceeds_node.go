package lint

import (
	"fmt"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
)

func exceedsNode(in Input) (findings diag.List) {
	for _, c := range in.Configs {
		size := in.Catalog.GPUsPerNode(c.Runner)
		for _, row := range c.Rows {
			if size > 0 && !row.Kind.IsMultiNode() && row.GPUs() > size {
				findings = append(findings, warning(row.Pos,
					fmt.Sprintf("this item needs %d GPUs, but a node of %s has %d", row.GPUs(), english.Quote(c.Runner), size),
					"lower tp, pp or pcp-size, or make the config multi-node"))
			}
		}
	}
	return findings
}
