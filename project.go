package sweepplan

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/internal/keymatch"
	"github.com/sweepplan/sweepplan/internal/project"
	"github.com/sweepplan/sweepplan/internal/recipe"
	"github.com/sweepplan/sweepplan/matrix"
)

// A Project is the configs, runners and settings of one revision. It keeps no
// reference to the files that it was read from. Only [Open] and [OpenWith] make one.
type Project struct {
	settings Settings
	catalog  *matrix.Catalog
	policy   evalselect.Policy
	recipes  *recipe.Cache
	warnings diag.List

	spellsNoEvals bool // in the JSON of a plan's entries

	partial bool      // a master or the runners file could not be read
	errs    diag.List // empty in any project that a caller holds
}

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
	at := locate(fsys, overrides, "")
	settings, err := at.settings(overrides)
	if err != nil {
		return nil, err
	}
	p := at.read(settings, nil)
	if err := p.errs.Err(); err != nil {
		return nil, err
	}
	return p, nil
}

var errNotOpened = errors.New("sweepplan: a Project must come from Open or OpenWith")

func (p *Project) opened() bool { return p != nil && p.catalog != nil }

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
	return p.settings.policy(p.catalog.Layout())
}

// read returns a project even if it has errors. Given the head of a change, it
// reads an earlier revision: that may lack files which the settings name, and
// what it shares with the head is not parsed again.
func (at projectDir) read(s Settings, head *Project) *Project {
	p, like := &Project{settings: s}, cmp.Or(head, &Project{})
	var src matrix.Source
	src.Runners, src.Masters = p.readFiles(at, head != nil)
	p.recipes = recipe.NewCache(at.whole, at.dir, like.recipes)
	defer p.recipes.Seal()
	src.Project, src.Like = p.recipes, like.catalog

	var err error
	p.catalog, err = s.Schema.Load(src)
	p.errs = append(p.errs, diag.From(err)...)
	p.policy = s.policy(p.catalog.Layout())
	p.spellsNoEvals = p.catalog.Layout() == matrix.RecipeLayout
	if len(s.EvalSuites) > 0 && p.catalog.Layout() != matrix.RecipeLayout && len(p.errs) == 0 && head == nil {
		p.errs = diag.List{diag.NewError(diag.Pos{File: at.name(project.Settings)}, diag.InvalidValue,
			"eval suites need the recipe layout", `add clusters to the runners file or "layout: recipes" to the settings, or remove the suites`)}
	}
	return p
}

func (p *Project) readFiles(at projectDir, earlier bool) (runners matrix.File, masters []matrix.File) {
	fsys, s := at.FS, p.settings
	load := func(pattern string) (files []matrix.File) {
		names := project.Glob(fsys, pattern)
		if len(names) == 0 && !earlier {
			names = []string{pattern} // reading it says what is wrong
		}
		for _, name := range names {
			if data, err := project.ReadFile(fsys, name); err != nil {
				p.errs = append(p.errs, project.Unreadable(at.name(name), err)...)
				p.partial = true
			} else {
				files = append(files, matrix.File{Name: at.name(name), Data: data})
			}
		}
		return files
	}
	patterns := either(s.Masters, []string{project.Masters(fsys)})
	for _, pattern := range patterns {
		for _, f := range load(pattern) {
			// Patterns may overlap. A path given twice is left for the parser to refuse.
			if f.Name == at.name(pattern) || !slices.ContainsFunc(masters, func(m matrix.File) bool { return m.Name == f.Name }) {
				masters = append(masters, f)
			}
		}
	}
	for _, name := range project.NearMisses(fsys, append(patterns, project.Settings)) {
		if !slices.ContainsFunc(masters, func(m matrix.File) bool { return m.Name == at.name(name) }) {
			p.warnings = append(p.warnings, diag.NewWarning(diag.Pos{File: at.name(name)}, diag.IgnoredFile,
				"this file is not read, because its name ends in .yml", "rename it to end in .yaml"))
		}
	}
	runners = matrix.File{Data: []byte("{}")}
	if len(masters) > 0 { // outside a project, one error says it all
		if files := load(cmp.Or(s.Runners, project.Runners(fsys))); len(files) > 0 {
			runners = files[0]
		}
	}
	return runners, masters
}

// knowsAllKeys reports whether a key that the catalog lacks is surely unknown,
// and not just in a part that could not be read.
func (p *Project) knowsAllKeys() bool {
	return !p.partial && !slices.ContainsFunc(p.errs, func(d diag.Diagnostic) bool {
		return d.Code == diag.Bug || d.Code == diag.UnsupportedLayout || d.Code == diag.Syntax || d.Code == diag.Limit
	})
}

// inBase restates the first error of the base revision without its position,
// which would point at the wrong line of the head.
func inBase(errs diag.List) diag.Diagnostic {
	d := errs.Sorted()[0]
	message, hint := fmt.Sprintf("line %d: %s", d.Line, d.Message), "fix that in a change of its own, or choose another base"
	if d.Line == 0 {
		message, hint = d.Message, "make that file of the base readable, or choose another base"
	}
	return diag.NewError(diag.Pos{File: d.File}, diag.InvalidBase, "the base revision cannot be compared with: "+message, hint)
}

// keys returns the config keys, for one goroutine to match patterns against. A
// nil project has none.
func (p *Project) keys() *keymatch.Set {
	c := p.Catalog()
	return keymatch.NewSet(c.Keys(), func(key string) bool { _, ok := c.Config(key); return ok })
}

// rowsOf expands one config. If there is no such config, it has no rows.
func (p *Project) rowsOf(key string) ([]matrix.Row, error) {
	if _, ok := p.catalog.Config(key); !ok {
		return nil, nil
	}
	return p.catalog.Expand(matrix.Selection{Keys: []string{key}})
}

// expandableRows returns the rows of those of the configs that can be expanded.
func (p *Project) expandableRows(keys []string) []*matrix.Row {
	var all []*matrix.Row
	for _, key := range inorder.Distinct(keys) {
		if rows, err := p.rowsOf(key); err == nil {
			all = append(all, pointersTo(rows)...)
		}
	}
	return all
}

func (p *Project) hasConfig(key string) bool {
	_, ok := p.catalog.Config(key)
	return ok
}

// withoutBrokenConfigs returns the project less its configs that have errors.
func (p *Project) withoutBrokenConfigs() *Project {
	if len(p.errs) == 0 {
		return p
	}
	rest := *p
	rest.catalog = p.catalog.Sound()
	rest.errs = nil
	return &rest
}

func hasCode(list diag.List, codes ...diag.Code) bool {
	return slices.ContainsFunc(list, func(d diag.Diagnostic) bool { return slices.Contains(codes, d.Code) })
}
