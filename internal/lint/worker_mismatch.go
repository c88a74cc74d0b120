package lint

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/launcher"
	"github.com/sweepplan/sweepplan/matrix"
)

// usualNodeSize is the GPUs of a node where the runners file does not say.
const usualNodeSize = 8

// workerMismatch finds the items whose sizes contradict each other or their settings.
func workerMismatch(in *Input) diag.List {
	catalog := (*matrix.Catalog)(in.head.valid)
	return eachItem(in, func(it *Item, report reporter) {
		row := &it.Row
		if !row.Kind.IsMultiNode() {
			checkEP(it, report)
			return
		}
		if !row.Disagg && row.Decode.NumWorker > 0 {
			report("disagg", warning(it.FieldPos("decode", "num-worker"),
				"this config has no disagg, yet it has decode workers, so its GPUs count twice",
				"set the decode num-worker to 0, or add disagg: true"))
		}
		for _, worker := range row.Workers() {
			nodeSize := catalog.NodeSize(cmp.Or(worker.Hardware, row.Runner))
			checkNodes(it, worker, cmp.Or(nodeSize, usualNodeSize), report)
			checkMTPSize(it, worker, report)
		}
	})
}

// checkEP reports a single-node item whose experts spread over more GPUs than
// one pipeline stage has.
func checkEP(it *Item, report reporter) {
	row := &it.Row
	// The second is larger only where gpus-per-worker gives the item further GPUs.
	gpus := max(int64(row.TP)*int64(max(1, row.PCPSize)), int64(row.GPUs()/max(1, row.PP)))
	if int64(row.EP) > gpus {
		message := fmt.Sprintf("ep is %d, but this item has only %s to spread its experts over",
			row.EP, english.Count(int(gpus), "GPU"))
		report("ep", warning(it.FieldPos("ep"), message, fmt.Sprintf("lower ep to %d, or raise tp", gpus)))
	}
}

// checkNodes reports a PREFILL_NODES or DECODE_NODES that cannot hold its worker.
func checkNodes(it *Item, worker matrix.Role, nodeSize int, report reporter) {
	name := strings.ToUpper(worker.Name) + "_NODES"
	setting, _ := launcher.Lookup(worker, name)
	nodes, err := strconv.Atoi(setting.Value)
	if err != nil || worker.NumWorker == 0 {
		return
	}
	needed := (worker.GPUs()-1)/nodeSize + 1
	if nodes < needed {
		message := fmt.Sprintf("%s=%d is too few for %s on nodes of %d",
			name, nodes, english.Count(worker.GPUs(), "GPU"), nodeSize)
		hint := fmt.Sprintf("raise it to %d, or lower the worker's sizes", needed)
		report("nodes", warning(it.FieldPos(setting.Field()...), message, hint))
	}
}

// checkMTPSize reports a DECODE_MTP_SIZE that disagrees with spec-decoding.
func checkMTPSize(it *Item, worker matrix.Role, report reporter) {
	setting, _ := launcher.Lookup(worker, "DECODE_MTP_SIZE")
	size, err := strconv.Atoi(setting.Value)
	if err != nil || size < 0 {
		return
	}
	if drafts := size > 0; drafts != speculates(&it.Row) {
		report("mtp", warning(it.FieldPos(setting.Field()...),
			fmt.Sprintf("DECODE_MTP_SIZE is %d, but spec-decoding is %s", size, english.Quote(it.Row.SpecDecoding)),
			"correct one of the two, or the results are filed under the wrong curve"))
	}
}
