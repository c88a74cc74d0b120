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

// usualNodeSize stands in where the runners file gives none.
const usualNodeSize = 8

func workerMismatch(in Input) diag.List {
	return eachItem(in, func(it *matrix.Item, report reporter) {
		row := &it.Row
		if row.Kind.IsMultiNode() && !row.Disagg && row.Decode.NumWorker > 0 {
			report("disagg", warning(it.FieldPos("decode", "num-worker"), "this config has no disagg, yet it has decode workers, so its GPUs count twice",
				"set the decode num-worker to 0, or add disagg: true"))
		}
		for _, w := range row.Workers() {
			name := strings.ToUpper(w.Name) + "_NODES"
			for _, s := range launcher.Settings(it, name) {
				size := cmp.Or(in.Catalog.NodeSize(cmp.Or(s.Worker.Hardware, row.Runner)), usualNodeSize)
				needed := (s.Worker.GPUs()-1)/size + 1
				if nodes, err := strconv.Atoi(s.Value); err == nil && s.Role == w.Name && s.Worker.NumWorker > 0 && nodes < needed {
					report("nodes", warning(s.Pos(), fmt.Sprintf("%s=%d is too few for %s on nodes of %d", name, nodes, english.Count(s.Worker.GPUs(), "GPU"), size),
						fmt.Sprintf("raise it to %d, or lower the worker's sizes", needed)))
				}
			}
		}
		for _, s := range launcher.Settings(it, "DECODE_MTP_SIZE") {
			if size, err := strconv.Atoi(s.Value); err == nil && size >= 0 && (size > 0) != speculates(row) {
				report("mtp", warning(s.Pos(), fmt.Sprintf("DECODE_MTP_SIZE is %d, but spec-decoding is %s", size, english.Quote(row.SpecDecoding)),
					"correct one of the two, or the results are filed under the wrong curve"))
			}
		}
	})
}
