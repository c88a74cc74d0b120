package launcher

import (
	"bytes"
	"path"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/matrix"
)

// An Edit is a script or CONFIG_FILE recipe of an item that a change touches.
type Edit struct {
	File string // as positions have it
	Pos  diag.Pos

	// Alters is false if only comments or other variants changed, or if the file
	// is gone in a way that is a finding of its own.
	Alters bool
}

// A Comparison finds the edits between two revisions. It reads each file once,
// and parses a recipe only if its bytes differ.
type Comparison struct {
	head, base *Files
	differs    map[[2]string]bool
	alters     map[string]bool // by reference
}

// Compare returns the comparison of two revisions.
func Compare(head, base *Files) *Comparison {
	return &Comparison{head, base, map[[2]string]bool{}, map[string]bool{}}
}

// Edits returns what the change does to the files of an item of the head.
func (c *Comparison) Edits(it *matrix.Item) (edits []Edit) {
	if script, found := c.head.Script(&it.Row); script != "" {
		if old, existed := c.base.Script(&it.Row); (found || existed) && c.differ(script, old) {
			edits = append(edits, Edit{c.head.Name(script), it.Row.Pos, found})
		}
	}
	for _, use := range ConfigFiles(it) {
		if c.differ(use.File, use.File) {
			edits = append(edits, Edit{c.head.Name(use.File), use.Pos(), c.altersRecipe(use)})
		}
	}
	return edits
}

func (c *Comparison) differ(file, old string) bool {
	read := func(f *Files, file string) (data []byte, ok bool) {
		if !f.Has(file) {
			return nil, false
		}
		data, err := f.Read(file)
		return data, err == nil
	}
	differs, known := c.differs[[2]string{file, old}]
	if !known {
		now, isThere := read(c.head, file)
		before, wasThere := read(c.base, old)
		differs = isThere != wasThere || !bytes.Equal(now, before)
		c.differs[[2]string{file, old}] = differs
	}
	return differs
}

func (c *Comparison) altersRecipe(use ConfigFile) bool {
	if !c.head.Has(use.File) {
		return !c.head.Has(path.Dir(use.File))
	}
	alters, known := c.alters[use.Ref]
	if !known {
		now, before := c.head.Recipes(use.File), c.base.Recipes(use.File)
		_, isThere := now.Variant(use.Ref)
		_, wasThere := before.Variant(use.Ref)
		if isThere || wasThere {
			alters = now.File(use.File).Sound() && (isThere != wasThere || now.Differs(use.Ref, before))
		} else {
			alters = now.File(use.File).Sound() // its selector is of a form that only the launcher knows
		}
		c.alters[use.Ref] = alters
	}
	return alters
}

// Used returns the files that an item runs, named as an [Edit] names them.
func (f *Files) Used(it *matrix.Item) (files []string) {
	if script, found := f.Script(&it.Row); found {
		files = append(files, f.Name(script))
	}
	for _, use := range ConfigFiles(it) {
		files = append(files, f.Name(use.File))
	}
	return files
}
