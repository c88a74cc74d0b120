package matrix

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// A Config describes one config of a [Catalog].
type Config struct {
	Key       string
	Pos       diag.Pos // of the key
	Runner    string
	RunnerPos diag.Pos

	Image, ModelPrefix, Precision, Framework string

	shared  Row // the fields that all its rows have
	blocks  []block
	skipped []Block
	source  yamldoc.Value
	layout  Layout
}

// A Block is one element of a scenario's list in a config.
type Block struct {
	Scenario Scenario
	SeqLen   SeqLen   // zero in an agentic block
	Pos      diag.Pos // of isl, or of the start of an agentic block
}

type block struct {
	Block
	dramUtilization *big.Rat
	requirePower    bool
	items           []item
}

// An item is one element of a search space.
type item struct {
	row        Row   // all but Conc and what depends on hardware
	list       []int // or else:
	start, end int
	source     yamldoc.Value
	recipes    []recipeUse
}

// Blocks returns the config's blocks, the fixed ones first.
func (c Config) Blocks() []Block {
	blocks := make([]Block, len(c.blocks))
	for i, b := range c.blocks {
		blocks[i] = b.Block
	}
	return blocks
}

// Skipped returns a block for each of [Schema.SkipScenarios] that the config has.
func (c Config) Skipped() []Block { return slices.Clone(c.skipped) }

// Has reports whether the config has a block of that scenario.
func (c Config) Has(s Scenario) bool {
	return slices.ContainsFunc(c.blocks, func(b block) bool { return b.Scenario == s })
}

// SameIn reports whether two configs say the same for a scenario: neither has
// it, or their own fields and its blocks are equal. Positions, comments, layout
// and spelt-out defaults that leave the rows as they are do not count, nor does
// what recipe files hold.
func (c Config) SameIn(s Scenario, other Config) bool {
	return c.layout == other.layout && c.source.IsSet() && c.source.Same(other.source) || slices.Equal(c.meaning(s), other.meaning(s))
}

func (c Config) meaning(s Scenario) (facts []string) {
	for _, b := range c.blocks {
		if b.Scenario != s {
			continue
		}
		facts = append(facts, fmt.Sprint(c.shared.Fingerprint(), b.SeqLen.ISL, b.SeqLen.OSL, b.dramUtilization))
		for _, it := range b.items {
			facts = append(facts, fmt.Sprint(it.row.Fingerprint(), it.list, it.start, it.end))
		}
	}
	if slices.ContainsFunc(c.skipped, func(b Block) bool { return b.Scenario == s }) {
		facts = append(facts, c.shared.Fingerprint(), c.source.Lookup("scenarios").Lookup(string(s)).Digest())
	}
	return facts
}
