package sweepplan

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/layout"
	"github.com/sweepplan/sweepplan/internal/problem"
	"github.com/sweepplan/sweepplan/matrix"
)

// A Project is the configs, runners and settings of one revision. It keeps no
// reference to the files that it was read from. Only [Open] and [OpenWith] make one.
type Project struct {
	settings Settings
	catalog  *matrix.Catalog
	policy   evalselect.Policy
	warnings diag.List
	errs     diag.List // empty in any project that a caller holds
}

// Open reads the project at the root of fsys, following its .sweepplan.yaml if
// it has one. The error lists every problem in the runners and master files.
func Open(fsys fs.FS) (*Project, error) { return OpenWith(fsys, Settings{}) }

// OpenWith is [Open] with settings from the caller. Each field that is set
// replaces that of the settings file.
func OpenWith(fsys fs.FS, overrides Settings) (*Project, error) {
	settings, err := resolveSettings(fsys, overrides)
	if err != nil {
		return nil, err
	}
	p := read(fsys, settings, false)
	if err := p.errs.Err(); err != nil {
		return nil, err
	}
	return p, nil
}

// Catalog returns the project's configs and runners.
func (p *Project) Catalog() *matrix.Catalog { return p.catalog }

// EvalPolicy returns the policy that the project's settings make.
func (p *Project) EvalPolicy() evalselect.Policy {
	return evalselect.Policy{MinConc: p.policy.MinConc, SeqLens: slices.Clone(p.policy.SeqLens)}
}

func resolveSettings(fsys fs.FS, overrides Settings) (Settings, error) {
	file, err := ReadSettings(fsys)
	if err != nil {
		return Settings{}, err
	}
	s := overrides.over(file)
	s.Changelog = cmp.Or(s.Changelog, layout.Changelog)
	return s, s.validate()
}

// read returns a project even if it has errors. An earlier revision may lack
// files that the settings name, as a change can add them.
func read(fsys fs.FS, s Settings, earlier bool) *Project {
	p := &Project{settings: s, policy: evalselect.DefaultPolicy()}
	p.policy.MinConc = cmp.Or(s.MinEvalConc, p.policy.MinConc)
	p.policy.SeqLens = either(s.EvalSeqLens, p.policy.SeqLens)

	load := func(pattern string) (files []matrix.File) {
		names := layout.Glob(fsys, pattern)
		if len(names) == 0 && !earlier {
			names = []string{pattern} // reading it says what is wrong
		}
		for _, name := range names {
			if data, err := layout.ReadFile(fsys, name); err != nil {
				p.errs = append(p.errs, layout.Unreadable(name, err)...)
			} else {
				files = append(files, matrix.File{Name: name, Data: data})
			}
		}
		return files
	}
	var masters []matrix.File
	patterns := either(s.Masters, []string{layout.Masters(fsys)})
	for _, pattern := range patterns {
		for _, f := range load(pattern) {
			// Patterns may overlap. A path given twice is left for the parser to refuse.
			if f.Name == pattern || !slices.ContainsFunc(masters, func(m matrix.File) bool { return m.Name == f.Name }) {
				masters = append(masters, f)
			}
		}
	}
	for _, name := range layout.NearMisses(fsys, append(patterns, layout.Settings)) {
		if !slices.ContainsFunc(masters, func(m matrix.File) bool { return m.Name == name }) {
			p.warnings = append(p.warnings, problem.Warning(diag.Pos{File: name}, diag.IgnoredFile,
				"this file is not read, because its name ends in .yml", "rename it to end in .yaml"))
		}
	}
	runners := matrix.File{Data: []byte("{}")}
	if len(masters) > 0 { // outside a project, one error says it all
		if files := load(cmp.Or(s.Runners, layout.Runners(fsys))); len(files) > 0 {
			runners = files[0]
		}
	}
	var err error
	p.catalog, err = s.Schema.Parse(runners, masters...)
	p.errs = append(p.errs, problem.From(err)...)
	return p
}

// knowsAllKeys reports whether a key that the catalog lacks is surely unknown,
// and not just in a part that could not be read.
func (p *Project) knowsAllKeys() bool {
	return !slices.ContainsFunc(p.errs, func(d diag.Diagnostic) bool {
		return d.Code == diag.Unreadable || d.Code == diag.Syntax || d.Code == diag.Limit
	})
}

// inBase restates the first error of the base revision without its position,
// which would point at the wrong line of the head.
func inBase(errs diag.List) diag.Diagnostic {
	d := errs.Sorted()[0]
	return problem.New(diag.Pos{File: d.File}, diag.InvalidBase,
		fmt.Sprintf("the base revision cannot be compared with: line %d: %s", d.Line, d.Message), "fix that in a change of its own, or choose another base")
}

// rowsOf expands one config. If there is no such config, it has no rows.
func (p *Project) rowsOf(key string) ([]matrix.Row, error) {
	if _, ok := p.catalog.Config(key); !ok {
		return nil, nil
	}
	return p.catalog.Expand(matrix.Selection{Keys: []string{key}})
}
