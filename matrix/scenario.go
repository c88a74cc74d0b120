package matrix

import (
	"fmt"
	"slices"
	"sync"
)

// A Scenario is a kind of workload.
type Scenario string

// The scenarios, in the order that their rows come.
const (
	FixedSeqLen   Scenario = "fixed-seq-len"
	AgenticCoding Scenario = "agentic-coding"
)

// A Kind says which fields of a [Row] count. The zero Kind is invalid.
type Kind int

// The kinds of row. The first two belong to [FixedSeqLen], the others to
// [AgenticCoding].
const (
	SingleNode Kind = iota + 1
	MultiNode
	SingleNodeAgentic
	MultiNodeAgentic
)

type kindInfo struct {
	name     string
	scenario Scenario
}

// kinds is the one table of kinds and scenarios, indexed by Kind.
var kinds = sync.OnceValue(func() []kindInfo {
	return []kindInfo{
		0:                 {scenario: FixedSeqLen}, // stands for every invalid kind
		SingleNode:        {"single-node", FixedSeqLen},
		MultiNode:         {"multi-node", FixedSeqLen},
		SingleNodeAgentic: {"single-node agentic", AgenticCoding},
		MultiNodeAgentic:  {"multi-node agentic", AgenticCoding},
	}
})

// Scenarios returns every scenario, in the order that their rows come. Later
// releases may add more.
func Scenarios() (all []Scenario) {
	for _, k := range kinds() {
		all = append(all, k.scenario)
	}
	return slices.Compact(all)
}

// kindOf returns the zero Kind for an unknown scenario.
func kindOf(s Scenario, multiNode bool) Kind {
	for k := SingleNode; k.valid(); k++ {
		if k.Scenario() == s && k.IsMultiNode() == multiNode {
			return k
		}
	}
	return 0
}

func (k Kind) valid() bool { return k > 0 && int(k) < len(kinds()) }

// index is the kind's place in a table.
func (k Kind) index() Kind {
	if !k.valid() {
		return 0
	}
	return k
}

func (k Kind) info() *kindInfo { return &kinds()[k.index()] }

// IsMultiNode reports whether rows of this kind have prefill and decode workers.
func (k Kind) IsMultiNode() bool { return k == MultiNode || k == MultiNodeAgentic }

// Scenario returns the scenario that rows of this kind belong to.
func (k Kind) Scenario() Scenario { return k.info().scenario }

// String returns a name for people, such as "multi-node agentic".
func (k Kind) String() string {
	if !k.valid() {
		return fmt.Sprintf("Kind(%d)", int(k))
	}
	return k.info().name
}
