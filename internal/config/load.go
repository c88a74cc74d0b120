package config

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"slices"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/limit"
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
	Schema  Schema
	Runners File
	Masters []File

	// FS holds the recipes, in a project whose folder is Dir. The empty Dir is the
	// root. FS is read from one goroutine, and is not kept.
	FS  fs.FS
	Dir string

	// Previous may be the catalog of another revision. It only saves time: a master
	// or recipe that has not changed is not parsed again.
	Previous *Catalog
}

// Load reads the runners file, the master files and the recipes that they name,
// in any layout. Its error lists every problem in all of them.
//
// The catalog is never nil. After an error it still has the configs that could be
// read, so that a caller can go on to report unknown keys.
func Load(src Source) (*Catalog, error) {
	previous := cmp.Or(src.Previous, &Catalog{})
	c := &Catalog{
		schema:  src.Schema,
		recipes: recipe.NewCache(src.FS, cmp.Or(src.Dir, "."), previous.recipes),
		configs: map[string]Config{},
		masters: map[string]master{},
		broken:  map[string]bool{},
	}
	errs := c.loadRunners(src.Runners)

	d := newDecoder(c.schema)
	for i, file := range src.Masters {
		if slices.ContainsFunc(src.Masters[:i], func(f File) bool { return f.Name == file.Name }) {
			errs = append(errs, diag.NewError(diag.Pos{File: file.Name}, diag.DuplicateKey,
				"this master file is given twice", "name it once"))
			continue
		}
		sum := sha256.Sum256(file.Data)
		m, known := previous.masters[file.Name]
		if !known || m.sum != sum || !previous.schema.equal(c.schema) {
			m = d.decodeMaster(file)
			m.sum = sum
		}
		errs = append(errs, c.add(file.Name, m)...)
	}

	errs = append(errs, c.loadRecipes(src)...)
	c.recipes.Seal()
	if d.layoutError != nil {
		// Every other error may follow from this one.
		errs = d.layoutError
		c.allBroken = true
	}
	c.err = limit.Cap(errs).Err()
	return c, c.err
}

// loadRunners reads the runners file, which may turn the recipe layout on.
func (c *Catalog) loadRunners(file File) diag.List {
	doc := yamldoc.Open(file.Name, file.Data)
	runners, hasClusters := decodeRunners(doc.Root())
	errs := doc.Errors()
	if len(errs) > 0 {
		c.allBroken = true
		// The clusters may be in the part that cannot be read.
		hasClusters = hasClusters || bytes.Contains(file.Data, []byte("clusters:"))
	}
	if hasClusters {
		c.schema.Recipes = true
	}
	c.runners = runners
	c.runners.Section = "hardware"
	if c.schema.Recipes {
		c.runners.Section = "clusters"
	}
	return errs
}

// A master is a master file, decoded.
type master struct {
	sum     [sha256.Size]byte // of the file's bytes
	configs []Config
	errs    diag.List
	broken  []string // the keys of the configs that have an error
}

func (d *decoder) decodeMaster(file File) master {
	doc := yamldoc.Open(file.Name, file.Data)
	root := doc.Root()
	pairs := root.Pairs()
	if len(pairs) == 0 && len(doc.Errors()) == 0 {
		root.Report(root.Pos(), diag.MissingField, "the file defines no config", "add one, or delete the file")
	}
	var m master
	for _, p := range pairs {
		if doc.Full() {
			break
		}
		earlierErrors := len(doc.Errors())
		m.configs = append(m.configs, d.decodeConfig(p))
		if len(doc.Errors()) > earlierErrors || earlierErrors > 0 && holdsError(p.Value) {
			m.broken = append(m.broken, p.Key)
		}
	}
	m.errs = d.withBetterHints(doc.Errors())
	return m
}

// holdsError reports whether anything in v is wrong. It also finds a mistake in an
// anchor, which is reported only for the first config that uses it.
func holdsError(v yamldoc.Value) bool {
	switch {
	case v.HasErrors():
		return true
	case v.IsList():
		return slices.ContainsFunc(v.List(), holdsError)
	case v.IsMapping():
		return slices.ContainsFunc(v.Pairs(), func(p yamldoc.Pair) bool { return holdsError(p.Value) })
	}
	return false
}

// add adds the configs of a master. It returns the master's errors, and one for
// each key that an earlier master has.
func (c *Catalog) add(name string, m master) diag.List {
	if len(m.errs) == 0 {
		c.masters[name] = m
	}
	for _, key := range m.broken {
		c.broken[key] = true
	}
	var errs diag.List
	for _, config := range m.configs {
		if first, found := c.configs[config.Key]; found {
			message := fmt.Sprintf("%s is already defined at %s", english.Quote(config.Key), first.Pos)
			hint := "remove or rename one of the two"
			errs = append(errs, diag.NewError(config.Pos, diag.DuplicateKey, message, hint))
			continue
		}
		c.keys = append(c.keys, config.Key)
		c.configs[config.Key] = config
	}
	return append(errs, m.errs...)
}
