package matrix

import (
	"fmt"
	"math/big"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/config"
	"github.com/sweepplan/sweepplan/internal/english"
)

// maxDRAMMiB is 3 TB. No node is given more, whatever it has.
const maxDRAMMiB = 2_861_022

// dramShare returns the gigabytes of memory that go with the row's share of a node's GPUs.
func (c *Catalog) dramShare(cfg *config.Config, row *Row, utilization *big.Rat) (int, diag.List) {
	runners := c.files().Runners()
	node := runners.Hardware[row.Runner]
	if node.DRAMMiB == 0 {
		return 0, invalidAt(cfg.FieldPos("runner"),
			"offloading to dram needs a hardware record for "+english.Quote(row.Runner),
			"add available-cpu-dram-mib and gpus-per-node for it under "+runners.Section+" in the runners file")
	}
	gpus, errs := gpusOnOneNode(row, node.GPUsPerNode)
	if errs != nil {
		return 0, errs
	}
	bytes := int64(min(node.DRAMMiB, maxDRAMMiB)) << 20
	share := big.NewRat(bytes, 1e9)
	share.Mul(share, utilization)
	share.Mul(share, big.NewRat(int64(gpus), int64(node.GPUsPerNode)))
	roundedDown := new(big.Int).Quo(share.Num(), share.Denom())
	return int(roundedDown.Int64()), nil
}

// gpusOnOneNode returns how many GPUs of a node a single-node row takes, or one
// prefill replica of a multi-node row.
func gpusOnOneNode(row *Row, nodeSize int) (int, diag.List) {
	label := english.Quote(row.Runner)
	if !row.Kind.IsMultiNode() {
		gpus := row.GPUs()
		if gpus > nodeSize {
			message := fmt.Sprintf("this item needs %d GPUs, but a node of %s has %d", gpus, label, nodeSize)
			return 0, invalidAt(row.Pos, message, "lower tp, pp or pcp-size")
		}
		return gpus, nil
	}
	replica := row.Prefill
	replica.NumWorker = 1
	gpus := replica.GPUs()
	if nodeSize%gpus != 0 && gpus%nodeSize != 0 {
		nodes := fmt.Sprintf("the %d-GPU nodes of %s", nodeSize, label)
		message := fmt.Sprintf("a prefill replica of %d GPUs does not tile %s", gpus, nodes)
		return 0, invalidAt(row.Pos, message, "make tp × pp × pcp-size a divisor or a multiple of gpus-per-node")
	}
	return min(gpus, nodeSize), nil
}

// invalidAt returns a list of one error with the code invalid-value.
func invalidAt(pos diag.Pos, message, hint string) diag.List {
	return diag.List{diag.NewError(pos, diag.InvalidValue, message, hint)}
}
