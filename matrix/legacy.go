package matrix

import (
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/config"
)

// Everything in this file goes once its last user reads package config instead.

func isReserved(name string) bool { return config.IsReserved(name) }

// Config is being replaced by config.Config.
type Config struct {
	config.Config
	RunnerPos diag.Pos
	catalog   *Catalog
}

// Block is being replaced by config.Block.
type Block struct {
	Scenario Scenario
	SeqLen   SeqLen
	Pos      diag.Pos
}

// Item is being replaced by config.Item.
type Item struct {
	Row Row
	*config.Item
}

// Config is being replaced.
func (c *Catalog) Config(key string) (Config, bool) {
	cfg, ok := c.files().Config(key)
	return Config{cfg, cfg.FieldPos("runner"), c}, ok
}

// Sound is being replaced.
func (c *Catalog) Sound() *Catalog { return (*Catalog)(c.files().WithoutErrors()) }

// GPUsPerNode is being replaced.
func (c *Catalog) GPUsPerNode(label string) int {
	return c.files().Runners().Hardware[label].GPUsPerNode
}

func oldBlocks(blocks []config.Block) (old []Block) {
	for _, b := range blocks {
		old = append(old, Block{Scenario(b.Scenario), SeqLen(b.SeqLen), b.Pos})
	}
	return old
}

// Blocks is being replaced.
func (c Config) Blocks() []Block { return oldBlocks(c.Config.Blocks) }

// Skipped is being replaced.
func (c Config) Skipped() []Block { return oldBlocks(c.Config.Skipped) }

// Has is being replaced.
func (c Config) Has(s Scenario) bool { return c.Config.Has(string(s)) }

// SameIn is being replaced.
func (c Config) SameIn(s Scenario, other Config) bool {
	return c.Config.SameIn(string(s), other.Config)
}

// Items is being replaced.
func (c Config) Items() (items []Item) {
	if c.catalog == nil {
		return nil
	}
	for i, row := range c.catalog.ItemRows(c.Key) {
		items = append(items, Item{row, &c.Config.Items[i]})
	}
	return items
}

// Parse is being removed.
func (s Schema) Parse(runners File, masters ...File) (*Catalog, error) {
	return s.Load(Source{Runners: runners, Masters: masters})
}
