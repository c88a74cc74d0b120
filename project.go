package sweepplan

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/config"
	"github.com/sweepplan/sweepplan/internal/keymatch"
	"github.com/sweepplan/sweepplan/internal/project"
	"github.com/sweepplan/sweepplan/matrix"
)

// A Project is the configs, runners and settings of one revision. It keeps no
// reference to the files that it was read from. Only [Open] and [OpenWith] make one.
type Project struct {
	settings Settings
	configs  *config.Catalog // as they were written
	catalog  *matrix.Catalog // the same, to be expanded
	warnings diag.List

	// These two follow from the layout, which no later stage asks for.
	policy        evalselect.Policy
	spellsNoEvals bool // in the JSON of a plan's entries

	// A project that a caller holds has no errors. The revisions of a change may.
	errs       diag.List
	lacksFiles bool // a master or the runners file could not be read
}

var (
	errNoFS      = errors.New("sweepplan: the fs.FS is nil")
	errNotOpened = errors.New("sweepplan: a Project must come from Open or OpenWith")
)

// Open reads the project in fsys, following its .sweepplan.yaml if it has one.
// The error lists every problem in the runners, master and recipe files.
//
// If the root holds no project and exactly one of its direct subfolders does, that
// is the project. Paths in rows and settings are from the project's folder, and
// those in positions from the root of fsys.
func Open(fsys fs.FS) (*Project, error) { return OpenWith(fsys, Settings{}) }

// OpenWith is [Open] with settings from the caller. Each field that is set
// replaces that of the settings file.
func OpenWith(fsys fs.FS, overrides Settings) (*Project, error) {
	if fsys == nil {
		return nil, errNoFS
	}
	dir := project.Find(fsys, overrides.Masters, "")
	settings, err := settingsOf(dir, overrides)
	if err != nil {
		return nil, err
	}
	p := readProject(dir, settings, nil)
	if len(p.errs) > 0 {
		return nil, p.errs.Sorted()
	}
	return p, nil
}

// ReadSettings returns what the .sweepplan.yaml of the project in fsys says, or
// the zero Settings if there is no such file. It finds the project as [Open] does.
func ReadSettings(fsys fs.FS) (Settings, error) {
	if fsys == nil {
		return Settings{}, errNoFS
	}
	return readSettingsFile(project.Find(fsys, nil, ""))
}

// Catalog returns the project's configs and runners.
func (p *Project) Catalog() *matrix.Catalog {
	if !p.opened() {
		return new(matrix.Catalog) // expanding it is an error
	}
	return p.catalog
}

// EvalPolicy returns the policy that the project's settings make.
func (p *Project) EvalPolicy() evalselect.Policy {
	if !p.opened() {
		return evalselect.Policy{}
	}
	policy := p.policy
	policy.SeqLens = slices.Clone(policy.SeqLens)
	policy.Suites = maps.Clone(policy.Suites)
	return policy
}

func (p *Project) opened() bool { return p != nil && p.catalog != nil }

func readSettingsFile(dir project.Dir) (Settings, error) {
	name := dir.Name(project.Settings)
	data, err := project.ReadFile(dir, project.Settings)
	if errors.Is(err, fs.ErrNotExist) {
		return Settings{}, nil
	}
	if err != nil {
		return Settings{}, project.Unreadable(name, err)
	}
	return parseSettings(name, data)
}

// settingsOf returns the settings that apply to a project: the caller's over the file's.
func settingsOf(dir project.Dir, overrides Settings) (Settings, error) {
	fromFile, err := readSettingsFile(dir)
	if err != nil {
		return Settings{}, err
	}
	settings := overrides.over(fromFile)
	settings.Changelog = dir.Changelog(settings.Changelog)
	return settings, settings.validate()
}

// readProject returns a project even if it has errors.
//
// If head is not nil, it reads an earlier revision of that project. Such a revision
// may lack files that the settings name, and what it shares with the head is not
// parsed again.
func readProject(dir project.Dir, settings Settings, head *Project) *Project {
	files := fileReader{dir: dir, mayBeAbsent: head != nil}
	src := config.Source{Schema: config.SchemaOf(settings.Schema), FS: dir.Whole, Dir: dir.Path}
	src.Masters = files.readMasters(settings.Masters)
	src.Runners = config.File{Data: []byte("{}")}
	var runners []config.File
	if len(src.Masters) > 0 { // outside a project, the error about the masters says it all
		runners = files.read(cmp.Or(settings.Runners, project.Runners(dir)))
	}
	if len(runners) > 0 {
		src.Runners = runners[0]
	}
	if head != nil {
		src.Previous = head.configs
	}
	configs, err := config.Load(src)
	lacksRunners := len(runners) == 0 && len(files.errs) > 0
	if lacksRunners && hasCode(diag.From(err), diag.UnsupportedLayout) {
		err = nil // The runners file could turn the layout on, so only its own error is reported.
	}
	catalog := (*matrix.Catalog)(configs)
	layout := catalog.Layout()
	p := &Project{
		settings:      settings,
		configs:       configs,
		catalog:       catalog,
		warnings:      files.warnings,
		policy:        settings.policy(layout),
		spellsNoEvals: layout == matrix.RecipeLayout,
		errs:          slices.Concat(files.errs, diag.From(err)),
		lacksFiles:    len(files.errs) > 0,
	}
	suitesHaveNoEffect := len(settings.EvalSuites) > 0 && layout != matrix.RecipeLayout
	if suitesHaveNoEffect && head == nil && len(p.errs) == 0 {
		pos := diag.Pos{File: dir.Name(project.Settings)}
		const hint = `add clusters to the runners file or "layout: recipes" to the settings, or remove the suites`
		p.errs = diag.List{diag.NewError(pos, diag.InvalidValue, "eval suites need the recipe layout", hint)}
	}
	return p
}

// A fileReader reads the masters and the runners file, and collects what is wrong.
type fileReader struct {
	dir         project.Dir
	mayBeAbsent bool // a path or pattern that matches no file is no error

	errs, warnings diag.List
}

// read returns the files that a path or pattern stands for.
func (r *fileReader) read(pattern string) []config.File {
	names := project.Glob(r.dir, pattern)
	if len(names) == 0 && !r.mayBeAbsent {
		names = []string{pattern} // reading it says what is wrong
	}
	var files []config.File
	for _, name := range names {
		data, err := project.ReadFile(r.dir, name)
		if err != nil {
			r.errs = append(r.errs, project.Unreadable(r.dir.Name(name), err)...)
			continue
		}
		files = append(files, config.File{Name: r.dir.Name(name), Data: data})
	}
	return files
}

// readMasters also warns of the files that are passed over only for their extension.
func (r *fileReader) readMasters(patterns []string) []config.File {
	if len(patterns) == 0 {
		patterns = []string{project.Masters(r.dir)}
	}
	var masters []config.File
	isMaster := map[string]bool{}
	for _, pattern := range patterns {
		for _, file := range r.read(pattern) {
			// Patterns may overlap. A path that is given twice is left for the parser to refuse.
			if !isMaster[file.Name] || file.Name == r.dir.Name(pattern) {
				isMaster[file.Name] = true
				masters = append(masters, file)
			}
		}
	}
	for _, name := range project.NearMisses(r.dir, slices.Concat(patterns, []string{project.Settings})) {
		pos := diag.Pos{File: r.dir.Name(name)}
		if !isMaster[pos.File] {
			const message = "this file is not read, because its name ends in .yml"
			const hint = "rename it to end in .yaml"
			r.warnings = append(r.warnings, diag.NewWarning(pos, diag.IgnoredFile, message, hint))
		}
	}
	return masters
}

// withoutBrokenConfigs returns the project less its configs that have errors.
func (p *Project) withoutBrokenConfigs() *Project {
	if len(p.errs) == 0 {
		return p
	}
	rest := *p
	rest.configs = p.configs.WithoutErrors()
	rest.catalog = (*matrix.Catalog)(rest.configs)
	rest.errs = nil
	return &rest
}

// knowsAllKeys reports whether a key that the catalog lacks is surely unknown,
// and not just in a part that could not be read.
func (p *Project) knowsAllKeys() bool {
	return !p.lacksFiles && !hasCode(p.errs, diag.Bug, diag.UnsupportedLayout, diag.Syntax, diag.Limit)
}

// keys returns the config keys, for one goroutine to match patterns against. A
// nil project has none.
func (p *Project) keys() *keymatch.Set {
	return (*config.Catalog)(p.Catalog()).KeySet()
}

// inBase restates the first error of the base revision without its position,
// which would point at the wrong line of the head.
func inBase(errs diag.List) diag.Diagnostic {
	first := errs.Sorted()[0]
	message := "the base revision cannot be compared with: " + first.Message
	hint := "make that file of the base readable, or choose another base"
	if first.Line > 0 {
		message = fmt.Sprintf("the base revision cannot be compared with: line %d: %s", first.Line, first.Message)
		hint = "fix that in a change of its own, or choose another base"
	}
	return diag.NewError(diag.Pos{File: first.File}, diag.InvalidBase, message, hint).WithCause(first.Cause)
}

func hasCode(list diag.List, codes ...diag.Code) bool {
	return slices.ContainsFunc(list, func(d diag.Diagnostic) bool { return slices.Contains(codes, d.Code) })
}
