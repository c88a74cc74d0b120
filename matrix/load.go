package matrix

import (
	"fmt"
	"io/fs"

	"github.com/sweepplan/sweepplan/internal/config"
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

	// Project holds the recipes that the configs name, at their paths from the
	// project's root. It is read from one goroutine, and is not kept.
	Project fs.FS
}

// Parse is [Schema.Load] for the built-in format, and for configs that name no recipe.
func Parse(runners File, masters ...File) (*Catalog, error) {
	return Schema{}.Load(Source{Runners: runners, Masters: masters})
}

// Load reads the runners file, the master files and the recipes that they name,
// in any layout. Its error lists every problem in all of them.
//
// The catalog is never nil. After an error it still knows the keys that could be
// read, so that a caller can go on to report unknown ones, but expanding it
// returns the same error.
func (s Schema) Load(src Source) (*Catalog, error) {
	if err := s.Validate(); err != nil {
		err = fmt.Errorf("matrix: %w", err)
		return (*Catalog)(config.Failed(err)), err
	}
	files := config.Source{Schema: config.SchemaOf(s), Runners: config.File(src.Runners), FS: src.Project}
	for _, master := range src.Masters {
		files.Masters = append(files.Masters, config.File(master))
	}
	catalog, err := config.Load(files)
	return (*Catalog)(catalog), err
}
