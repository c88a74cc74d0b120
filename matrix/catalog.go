package matrix

import (
	"fmt"
	"maps"
	"math/big"
	"slices"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/problem"
	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// A File is the content of a file, and the name to use in positions.
type File struct {
	Name string
	Data []byte
}

// A Catalog is a project's configs and runners. It never changes, and is safe
// for use by several goroutines.
type Catalog struct {
	schema   Schema
	keys     []string
	configs  map[string]Config
	labels   map[string][]string
	hardware map[string]hardware
	err      error
}

// A Config describes one config of a [Catalog].
type Config struct {
	Key       string
	Pos       diag.Pos // of the key
	Runner    string
	RunnerPos diag.Pos

	shared Row // the fields that all its rows have
	blocks []block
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
	items           []item
}

// An item is one element of a search space.
type item struct {
	row        Row   // all but Conc and CPUDRAMGB
	list       []int // or else:
	start, end int
}

// Parse is [Schema.Parse] for the built-in format.
func Parse(runners File, masters ...File) (*Catalog, error) {
	return Schema{}.Parse(runners, masters...)
}

// Parse reads the runners file and the master files, in either layout. Its
// error lists every problem in all of them.
//
// The catalog is never nil. After an error it still knows the keys that could
// be read, so that a caller can go on to report unknown ones, but expanding it
// returns the same error.
func (s Schema) Parse(runners File, masters ...File) (*Catalog, error) {
	c := &Catalog{schema: Schema{SeqLens: slices.Clone(s.SeqLens)}, configs: map[string]Config{}}
	if err := s.Validate(); err != nil {
		c.err = fmt.Errorf("matrix: %w", err)
		return c, c.err
	}
	d := newDecoder(s)
	f := yamldoc.Open(runners.Name, runners.Data)
	c.labels, c.hardware = d.runners(f.Root())
	errs := f.Errors()
	for i, master := range masters {
		if slices.ContainsFunc(masters[:i], func(f File) bool { return f.Name == master.Name }) {
			errs = append(errs, problem.New(diag.Pos{File: master.Name}, diag.DuplicateKey, "this master file is given twice", "name it once"))
			continue
		}
		errs = append(errs, c.readMaster(d, master)...)
	}
	if d.laterLayout != nil {
		errs = d.laterLayout // every other error may follow from it
	}
	c.err = errs.Err()
	return c, c.err
}

func (c *Catalog) readMaster(d *decoder, master File) (errs diag.List) {
	f := yamldoc.Open(master.Name, master.Data)
	root := f.Root()
	pairs := root.Pairs()
	if len(pairs) == 0 && len(f.Errors()) == 0 {
		root.Report(root.Pos(), diag.MissingField, "the file defines no config", "add one, or delete the file")
	}
	for _, p := range pairs {
		if f.Full() {
			break
		}
		config := d.config(p)
		if first, ok := c.configs[p.Key]; ok {
			message := fmt.Sprintf("%s is already defined at %s", problem.Quote(p.Key), first.Pos)
			errs = append(errs, problem.New(config.Pos, diag.DuplicateKey, message, "remove or rename one of the two"))
			continue
		}
		c.keys = append(c.keys, p.Key)
		c.configs[p.Key] = config
	}
	return append(errs, f.Errors()...)
}

// Keys returns the config keys, in the order of the files and of their text.
func (c *Catalog) Keys() []string { return slices.Clone(c.keys) }

// Config returns the config with that key, and whether there is one.
func (c *Catalog) Config(key string) (Config, bool) {
	config, ok := c.configs[key]
	return config, ok
}

// Labels returns the labels of the runners file, sorted.
func (c *Catalog) Labels() []string { return slices.Sorted(maps.Keys(c.labels)) }

// GPUsPerNode returns the size of a label's nodes, or 0 if the label has no
// hardware record.
func (c *Catalog) GPUsPerNode(label string) int { return c.hardware[label].gpusPerNode }

// Blocks returns the config's blocks, the fixed ones first.
func (c Config) Blocks() []Block {
	blocks := make([]Block, len(c.blocks))
	for i, b := range c.blocks {
		blocks[i] = b.Block
	}
	return blocks
}

// Has reports whether the config has a block of that scenario.
func (c Config) Has(s Scenario) bool {
	return slices.ContainsFunc(c.blocks, func(b block) bool { return b.Scenario == s })
}

// SameIn reports whether two configs say the same for a scenario: neither has
// it, or their own fields and its blocks are equal. Positions, comments, layout
// and spelt-out defaults do not count.
func (c Config) SameIn(s Scenario, other Config) bool {
	return slices.Equal(c.meaning(s), other.meaning(s))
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
	return facts
}
