package matrix

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/list"
	"github.com/sweepplan/sweepplan/internal/recipe"
	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// A File is the content of a file, and the name to use in positions.
type File struct {
	Name string
	Data []byte
}

// A Source is all that a catalog is read from.
type Source struct {
	Runners File
	Masters []File

	// Project holds the recipe files that the configs name, at their paths from
	// the project's root. It is read from one goroutine, and not kept.
	Project fs.FS

	// Like may be another revision's catalog. It only saves time: a master file
	// that has not changed is not parsed again.
	Like *Catalog
}

// Parse is [Schema.Parse] for the built-in format.
func Parse(runners File, masters ...File) (*Catalog, error) {
	return Schema{}.Parse(runners, masters...)
}

// Parse is [Schema.Load] for configs that name no recipe file.
func (s Schema) Parse(runners File, masters ...File) (*Catalog, error) {
	return s.Load(Source{Runners: runners, Masters: masters})
}

// Load reads the runners file, the master files and the recipes that they name,
// in any layout. Its error lists every problem in all of them.
//
// The catalog is never nil. After an error it still knows the keys that could
// be read, so that a caller can go on to report unknown ones, but expanding it
// returns the same error.
func (s Schema) Load(src Source) (*Catalog, error) {
	c := &Catalog{
		schema: s.clone(), configs: map[string]Config{}, variants: map[string]recipe.Variant{},
		masters: map[string]master{}, broken: map[string]bool{},
	}
	if err := s.Validate(); err != nil {
		c.err = fmt.Errorf("matrix: %w", err)
		return c, c.err
	}
	f := yamldoc.Open(src.Runners.Name, src.Runners.Data)
	c.runners = decodeRunners(f.Root())
	c.familySizes = familySizes(c.hardware)
	errs := f.Errors()
	c.allBroken = len(errs) > 0
	// Clusters may be in the part that cannot be read.
	if c.hasClusters || len(errs) > 0 && bytes.Contains(src.Runners.Data, []byte("clusters:")) {
		c.schema.Layout = RecipeLayout
	}
	d := newDecoder(c.schema)
	for i, file := range src.Masters {
		if slices.ContainsFunc(src.Masters[:i], func(f File) bool { return f.Name == file.Name }) {
			errs = append(errs, diag.NewError(diag.Pos{File: file.Name}, diag.DuplicateKey, "this master file is given twice", "name it once"))
			continue
		}
		m, ok := src.Like.master(file, c.schema)
		if !ok {
			m = d.master(file)
		}
		errs = append(errs, c.add(file.Name, m)...)
	}
	errs = append(errs, c.loadRecipes(recipe.On(src.Project))...)
	c.allBroken = c.allBroken || d.otherLayout != nil
	c.err = d.finish(errs).Err()
	return c, c.err
}

// A master is a master file, decoded.
type master struct {
	sum     [sha256.Size]byte
	configs []Config
	errs    diag.List
	broken  []string // keys
}

func (d *decoder) master(file File) master {
	f := yamldoc.Open(file.Name, file.Data)
	root := f.Root()
	pairs := root.Pairs()
	if len(pairs) == 0 && len(f.Errors()) == 0 {
		root.Report(root.Pos(), diag.MissingField, "the file defines no config", "add one, or delete the file")
	}
	m := master{sum: sha256.Sum256(file.Data)}
	for _, p := range pairs {
		if f.Full() {
			break
		}
		before := len(f.Errors())
		m.configs = append(m.configs, d.decodeConfig(p))
		if len(f.Errors()) > before || before > 0 && holdsError(p.Value) {
			m.broken = append(m.broken, p.Key)
		}
	}
	m.errs = f.Errors()
	return m
}

// holdsError also finds an error that was reported for another user of an anchor.
func holdsError(v yamldoc.Value) bool {
	switch {
	case v.HasErrors():
		return true
	case v.IsList():
		return slices.ContainsFunc(v.List(), holdsError)
	}
	return v.IsMapping() && slices.ContainsFunc(v.Pairs(), func(p yamldoc.Pair) bool { return holdsError(p.Value) })
}

// master returns c's reading of a file, if that would be the same again.
func (c *Catalog) master(file File, s Schema) (master, bool) {
	if c == nil || !c.schema.equal(s) {
		return master{}, false
	}
	m, ok := c.masters[file.Name]
	return m, ok && m.sum == sha256.Sum256(file.Data)
}

func (c *Catalog) add(name string, m master) (errs diag.List) {
	if len(m.errs) == 0 {
		c.masters[name] = m
	}
	maps.Copy(c.broken, list.Set(m.broken))
	for _, config := range m.configs {
		if first, ok := c.configs[config.Key]; ok {
			message := fmt.Sprintf("%s is already defined at %s", english.Quote(config.Key), first.Pos)
			errs = append(errs, diag.NewError(config.Pos, diag.DuplicateKey, message, "remove or rename one of the two"))
			continue
		}
		c.keys = append(c.keys, config.Key)
		c.configs[config.Key] = config
	}
	return append(errs, m.errs...)
}
