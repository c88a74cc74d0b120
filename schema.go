package sweepplan

import (
	"fmt"
	"io/fs"

	"github.com/sweepplan/sweepplan/internal/config"
	"github.com/sweepplan/sweepplan/internal/entryschema"
	"github.com/sweepplan/sweepplan/internal/project"
	"github.com/sweepplan/sweepplan/internal/schema"
)

// A FileKind is one of the kinds of YAML file that people write for a project.
type FileKind string

// The kinds of file.
const (
	MasterFile    FileKind = "master"
	RunnersFile   FileKind = "runners"
	ChangelogFile FileKind = "changelog"
	SettingsFile  FileKind = "settings"
)

// JSONSchema returns a JSON Schema of draft 7 for one kind of file of the project
// in fsys, with which an editor can complete and describe fields. It follows the
// project's layout, settings and runner labels. Overrides are as for [OpenWith].
//
// A file is usually being edited when its schema is wanted, so errors in the
// files of that kind do not matter. The schema knows names and types, but not the
// rules between fields, which [Change.Check] applies.
func JSONSchema(fsys fs.FS, kind FileKind, overrides Settings) ([]byte, error) {
	root, err := schemaOf(fsys, kind, overrides)
	if err != nil {
		return nil, err
	}
	return schema.Document("sweepplan "+string(kind)+" file", root)
}

func schemaOf(fsys fs.FS, kind FileKind, overrides Settings) (schema.Type, error) {
	switch {
	case fsys == nil:
		return schema.Type{}, errNoFS
	case kind == SettingsFile:
		return schema.Object(settingsFields), nil
	case kind == RunnersFile:
		return config.RunnersSchema(), nil
	case kind != MasterFile && kind != ChangelogFile:
		return schema.Type{}, fmt.Errorf("sweepplan: %q is not a FileKind", kind)
	}
	dir := project.Find(fsys, overrides.Masters, "")
	settings, err := settingsOf(dir, overrides)
	if err != nil {
		return schema.Type{}, err
	}
	if kind == ChangelogFile {
		return entryschema.File(settings.Schema.SkipScenarios), nil
	}
	// The runners file gives the labels, and may give the layout.
	p := readProject(dir, settings, nil)
	if len(p.catalog.Labels()) == 0 && len(p.errs) > 0 {
		return schema.Type{}, p.errs.Err()
	}
	return p.configs.MasterSchema(), nil
}
