package matrix

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/config"
	"github.com/sweepplan/sweepplan/internal/english"
)

// nodeCount returns the nodes of a multi-node row on that runner: as its item
// says, or else its recipe, or else its workers.
func (c *Catalog) nodeCount(cfg *config.Config, row *Row, runner string) (int, diag.List) {
	if row.NodeCount > 0 {
		return row.NodeCount, nil
	}
	nodes, errs := c.nodesOfRecipe(cfg, row)
	if nodes > 0 || errs != nil {
		return nodes, errs
	}
	return c.nodesOfWorkers(row, runner)
}

// nodesOfRecipe returns 0 if the row has no recipe, or one that leaves the count to the workers.
func (c *Catalog) nodesOfRecipe(cfg *config.Config, row *Row) (int, diag.List) {
	variant, found := c.files().Recipes().Variant(row.SRTRecipe)
	switch {
	case !found:
		return 0, nil
	case cfg.Sized:
		return variant.NodeCountWithZip()
	}
	return variant.NodeCount()
}

func (c *Catalog) nodesOfWorkers(row *Row, runner string) (int, diag.List) {
	var nodes int64
	for _, w := range row.Workers() {
		stated := statedNodes(w)
		if stated > 0 || w.NumWorker == 0 {
			nodes += int64(stated)
			continue
		}
		hardware := cmp.Or(w.Hardware, runner)
		size := int64(c.NodeSize(hardware))
		if size == 0 {
			return 0, invalidAt(row.Pos,
				"the nodes of this item cannot be counted: the node size of "+english.Quote(hardware)+" is unknown",
				"add a cluster of that name with gpus-per-node to the runners file, or make those of its family agree")
		}
		nodes += (int64(w.GPUs()) + size - 1) / size // rounded up
	}
	if nodes == 0 {
		return 0, invalidAt(row.Pos, "this item has no worker, and so no node", "set a num-worker to 1 or more")
	}
	return int(min(nodes, math.MaxInt32)), nil
}

// statedNodes returns the n of a worker's last PREFILL_NODES=n or DECODE_NODES=n,
// whichever is its own. It is 0 if there is none, or if n is no number.
func statedNodes(w Role) int {
	prefix := strings.ToUpper(w.Name) + "_NODES="
	var nodes uint64
	for _, setting := range w.AdditionalSettings {
		if text, found := strings.CutPrefix(setting, prefix); found {
			nodes, _ = strconv.ParseUint(text, 10, 31)
		}
	}
	return int(nodes)
}
