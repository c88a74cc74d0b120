package matrix

import (
	"fmt"
	"math/big"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
)

// mostDRAMMiB is 3 TB. No node is given more, whatever it has.
const mostDRAMMiB = 2_861_022

// dramShare returns the gigabytes that go with the row's share of a node's GPUs.
func (c *Catalog) dramShare(row *Row, utilization *big.Rat) (int, diag.List) {
	fail := func(pos diag.Pos, message, hint string) (int, diag.List) {
		return 0, diag.List{diag.NewError(pos, diag.InvalidValue, message, hint)}
	}
	label := english.Quote(row.Runner)
	node := c.hardware[row.Runner]
	if node.dramMiB == 0 {
		section := "hardware"
		if c.schema.Layout == RecipeLayout {
			section = "clusters"
		}
		return fail(c.configs[row.Config].RunnerPos, "offloading to dram needs a hardware record for "+label,
			"add available-cpu-dram-mib and gpus-per-node for it under "+section+" in the runners file")
	}
	gpus := row.GPUs()
	if row.Kind.IsMultiNode() {
		gpus = saturate(row.Prefill.replicaGPUs())
		if node.gpusPerNode%gpus != 0 && gpus%node.gpusPerNode != 0 {
			return fail(row.Pos, fmt.Sprintf("a prefill replica of %d GPUs does not tile the %d-GPU nodes of %s", gpus, node.gpusPerNode, label),
				"make tp × pp × pcp-size a divisor or a multiple of gpus-per-node")
		}
		gpus = min(gpus, node.gpusPerNode)
	} else if gpus > node.gpusPerNode {
		return fail(row.Pos, fmt.Sprintf("this item needs %d GPUs, but a node of %s has %d", gpus, label, node.gpusPerNode),
			"lower tp, pp or pcp-size")
	}
	share := big.NewRat(int64(min(node.dramMiB, mostDRAMMiB))<<20, 1e9)
	share.Mul(share, utilization).Mul(share, big.NewRat(int64(gpus), int64(node.gpusPerNode)))
	return int(new(big.Int).Quo(share.Num(), share.Denom()).Int64()), nil
}
