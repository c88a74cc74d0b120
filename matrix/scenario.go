package matrix

import (
	"fmt"
	"slices"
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

// kinds is the one table of kinds and scenarios, indexed by Kind.
var kinds = [...]struct {
	name     string
	scenario Scenario
}{
	SingleNode:        {name: "single-node", scenario: FixedSeqLen},
	MultiNode:         {name: "multi-node", scenario: FixedSeqLen},
	SingleNodeAgentic: {name: "single-node agentic", scenario: AgenticCoding},
	MultiNodeAgentic:  {name: "multi-node agentic", scenario: AgenticCoding},
}

// Scenarios returns every scenario, in the order that their rows come. Later
// releases may add more.
func Scenarios() []Scenario {
	var all []Scenario
	for k := SingleNode; k.valid(); k++ {
		all = append(all, k.Scenario())
	}
	return slices.Compact(all)
}

// kindOf returns the kind of a scenario's rows, or zero for an unknown scenario.
func kindOf(s Scenario, multiNode bool) Kind {
	for k := SingleNode; k.valid(); k++ {
		if k.Scenario() == s && k.IsMultiNode() == multiNode {
			return k
		}
	}
	return 0
}

func (k Kind) valid() bool { return k >= SingleNode && int(k) < len(kinds) }

// IsMultiNode reports whether rows of this kind have prefill and decode workers.
func (k Kind) IsMultiNode() bool { return k == MultiNode || k == MultiNodeAgentic }

// Scenario returns the scenario that rows of this kind belong to. An invalid kind
// gives [FixedSeqLen].
func (k Kind) Scenario() Scenario {
	if !k.valid() {
		return FixedSeqLen
	}
	return kinds[k].scenario
}

// String returns a name for people, such as "multi-node agentic".
func (k Kind) String() string {
	if !k.valid() {
		return fmt.Sprintf("Kind(%d)", int(k))
	}
	return kinds[k].name
}
