package matrix

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
)

// NodeSize returns the GPUs of a node of some runner or hardware: by its own
// record, or else the size that all records of its family agree on, or else 0. A
// family is a name less "cluster:", up to the first "-".
func (c *Catalog) NodeSize(name string) int {
	return cmp.Or(c.hardware[name].gpusPerNode, c.hardware[clusterPrefix+name].gpusPerNode, c.familySizes[family(name)])
}

const clusterPrefix = "cluster:"

func family(name string) string {
	first, _, _ := strings.Cut(strings.TrimPrefix(name, clusterPrefix), "-")
	return first
}

func familySizes(records map[string]hardware) map[string]int {
	sizes := map[string]int{}
	for label, record := range records {
		if size, seen := sizes[family(label)]; seen && size != record.gpusPerNode {
			record.gpusPerNode = 0
		}
		sizes[family(label)] = record.gpusPerNode
	}
	return sizes
}

// nodeCount returns the nodes of a multi-node row on that runner: as the item
// says, or else its recipe, or else its workers.
func (c *Catalog) nodeCount(row *Row, runner string) (int, diag.List) {
	if row.NodeCount > 0 {
		return row.NodeCount, nil
	}
	if variant, ok := c.variants[row.SRTRecipe]; ok {
		if n, errs := variant.NodeCount(); n > 0 || errs != nil {
			return n, errs
		}
	}
	var nodes float64
	for _, w := range row.Workers() {
		name := cmp.Or(w.Hardware, runner)
		switch stated, size := statedNodes(w), c.NodeSize(name); {
		case stated > 0 || w.NumWorker == 0:
			nodes += float64(stated)
		case size > 0:
			nodes += math.Ceil(float64(w.GPUs()) / float64(size))
		default:
			return 0, diag.List{diag.NewError(row.Pos, diag.InvalidValue, "the nodes of this item cannot be counted: the node size of "+english.Quote(name)+" is unknown",
				"add a cluster of that name with gpus-per-node to the runners file, or make those of its family agree")}
		}
	}
	if nodes == 0 {
		return 0, diag.List{diag.NewError(row.Pos, diag.InvalidValue, "this item has no worker, and so no node", "set a num-worker to 1 or more")}
	}
	return saturate(nodes), nil
}

// statedNodes returns the n of a worker's last PREFILL_NODES=n or the like, or 0.
func statedNodes(w Role) (nodes int) {
	prefix := strings.ToUpper(w.Name) + "_NODES="
	for _, setting := range w.AdditionalSettings {
		if text, ok := strings.CutPrefix(setting, prefix); ok {
			n, _ := strconv.ParseUint(text, 10, 31)
			nodes = int(n)
		}
	}
	return nodes
}
