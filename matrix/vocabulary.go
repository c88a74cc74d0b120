package matrix

import (
	"slices"
	"sync"

	"github.com/sweepplan/sweepplan/internal/list"
	"github.com/sweepplan/sweepplan/internal/marks"
)

// A vocabulary is the fields that may stand in each place, in one layout.
type vocabulary struct {
	config, fixedBlock, worker []string
	item                       map[Kind][]string
}

func vocabularyOf(layout Layout) vocabulary {
	recipes := func(names ...string) []string {
		if layout != RecipeLayout {
			return nil
		}
		return names
	}
	v := vocabulary{
		config: append([]string{
			"image", "model", "model-prefix", "precision", "framework", "runner",
			"multinode", "disagg", "router", "kv-p2p-transfer", "scenarios", "seq-len-configs",
		}, recipes("srt-recipe-dir")...),
		fixedBlock: append([]string{"isl", "osl", "search-space"}, recipes("require-power")...),
		worker:     append([]string{"num-worker", "tp", "ep", "dp-attn", "pp", "dcp-size", "pcp-size", "hardware", "additional-settings"}, recipes("dwdp-size")...),
		item:       map[Kind][]string{},
	}
	for k := SingleNode; k.valid(); k++ {
		names := []string{"tp", "pp", "dcp-size", "pcp-size", "ep", "dp-attn"}
		if k.IsMultiNode() {
			names = append([]string{"prefill", "decode", "kv-p2p-transfer"}, recipes("worker", "num-nodes", "eval-srt-recipe", "power")...)
		}
		names = append(names, "conc-list", "conc-start", "conc-end", "spec-decoding", "router")
		if k.Scenario() == AgenticCoding {
			names = append(names, "kv-offloading", "kv-offload-backend")
		}
		if k == MultiNodeAgentic {
			names = append(names, "ep", "dp-attn") // real configs have them; the workers' own count
		}
		v.item[k] = append(names, recipes("srt-recipe", "require-power")...)
	}
	return v
}

// taken returns the names that mean something on a config, an item or a job.
func taken(layout Layout) map[string]bool {
	v := vocabularyOf(layout)
	names := slices.Concat(v.config, marks.Always(), []string{"isl", "osl", "max-model-len", "conc", "exp-name", "scenario-type", "duration", "total-cpu-dram-gb"})
	for _, fields := range v.item {
		names = append(names, fields...)
	}
	if layout == RecipeLayout {
		names = slices.Concat(names, marks.Suite(), []string{"node-count", "dwdp-size"})
	}
	return list.Set(names)
}

// reserved are the names that no schema may list. Those of later layouts are not
// among them, as settings that list one must stay valid.
var reserved = sync.OnceValue(func() map[string]bool { return taken("") })

func isReserved(name string) bool { return reserved()[name] }
