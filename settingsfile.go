package sweepplan

import (
	"cmp"
	"errors"
	"io/fs"
	"regexp"
	"slices"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/lint"
	"github.com/sweepplan/sweepplan/internal/project"
	"github.com/sweepplan/sweepplan/internal/yamldoc"
	"github.com/sweepplan/sweepplan/matrix"
)

// ReadSettings returns what the .sweepplan.yaml of the project in fsys says, or
// the zero Settings if there is no such file. It finds the project as [Open] does.
func ReadSettings(fsys fs.FS) (Settings, error) {
	if fsys == nil {
		return Settings{}, errNoFS
	}
	return locate(fsys, Settings{}, "").readSettings()
}

var errNoFS = errors.New("sweepplan: the fs.FS is nil")

func (at projectDir) readSettings() (Settings, error) {
	name := at.name(project.Settings)
	data, err := project.ReadFile(at.FS, project.Settings)
	if errors.Is(err, fs.ErrNotExist) {
		return Settings{}, nil
	}
	if err != nil {
		return Settings{}, project.Unreadable(name, err)
	}
	f := yamldoc.Open(name, data)
	s := decodeSettings(f.Root().Named("the settings"))
	if err := f.Errors().Err(); err != nil {
		return Settings{}, err
	}
	return s, nil
}

func (at projectDir) settings(overrides Settings) (Settings, error) {
	file, err := at.readSettings()
	if err != nil {
		return Settings{}, err
	}
	s := overrides.over(file)
	s.Changelog = cmp.Or(s.Changelog, project.Changelog)
	return s, s.validate()
}

var ownerAndName = regexp.MustCompile(`^[\w.-]+/[\w.-]+$`)

func decodeSettings(root yamldoc.Value) Settings {
	f := root.Fields("masters", "runners", "changelog", "changelog-style", "repository", "seq-lens", "evals", "spec-decoding", "extra-fields", "skip-scenarios", "layout", "ignore")
	schema := decodeSchema(f)
	evals := f.Get("evals").Fields("seq-lens", "min-conc", "suites")
	s := Settings{
		Masters:        yamldoc.Each(f.Get("masters").NonEmptyList(), decodePath),
		Runners:        decodePath(f.Get("runners")),
		Changelog:      decodePath(f.Get("changelog")),
		ChangelogStyle: ChangelogStyle(f.Get("changelog-style").OneOf(string(StrictStyle))),
		Repository:     f.Get("repository").Name(),
		Schema:         schema,
		EvalSeqLens: yamldoc.Each(evals.Get("seq-lens").NonEmptyList(), func(v yamldoc.Value) string {
			if f.Get("seq-lens").HasErrors() {
				return v.Name()
			}
			return v.OneOf(schema.SeqLenNames()...)
		}),
		MinEvalConc: evals.Get("min-conc").Int(1),
		EvalSuites:  decodeSuites(evals.Get("suites")),
		Ignore: yamldoc.Each(f.Get("ignore").List(), func(v yamldoc.Value) diag.Code {
			return diag.Code(v.OneOf(lint.Ignorable()...))
		}),
	}
	if s.Repository != "" && !ownerAndName.MatchString(s.Repository) {
		f.Get("repository").Invalid("repository must be owner/name, not "+english.Quote(s.Repository), "leave out the host and any further path")
	}
	return s
}

func decodeSuites(v yamldoc.Value) map[string]evalselect.Suite {
	if !v.IsSet() {
		return nil
	}
	suites := map[string]evalselect.Suite{}
	for _, p := range v.Pairs() {
		f := p.Fields("framework", "suite")
		f.Require("framework", "suite")
		suites[p.Key] = evalselect.Suite{Framework: f.Get("framework").Name(), Name: f.Get("suite").Name()}
	}
	return suites
}

func decodePath(v yamldoc.Value) string {
	name := v.Name()
	if name == "" {
		return ""
	}
	clean := project.Clean(name)
	if !fs.ValidPath(clean) {
		v.Invalid(english.Quote(name)+" is outside the project", "give a path from the folder of this file, without ..")
	}
	return clean
}

// decodeSchema validates one addition at a time, to know which line is at fault.
func decodeSchema(f yamldoc.Fields) (schema matrix.Schema) {
	accept := func(v yamldoc.Value, grown matrix.Schema) bool {
		if err := grown.Validate(); err != nil && !v.HasErrors() {
			v.Invalid(err.Error(), "rename or remove it")
		}
		return !v.HasErrors()
	}
	for _, p := range f.Get("seq-lens").Pairs() {
		lengths := yamldoc.Each(p.List(), func(v yamldoc.Value) int { return v.Int(1) })
		if len(lengths) != 2 {
			p.Invalid("a sequence length is two numbers", "write it as [isl, osl]")
			continue
		}
		grown := append(slices.Clip(schema.SeqLens), matrix.SeqLen{Name: p.Key, ISL: lengths[0], OSL: lengths[1]})
		if accept(p.Value, matrix.Schema{SeqLens: grown}) {
			schema.SeqLens = grown
		}
	}
	schema.SpecDecoding = yamldoc.Each(f.Get("spec-decoding").List(), yamldoc.Value.Name)
	for _, v := range f.Get("extra-fields").List() {
		if name := v.Name(); accept(v, matrix.Schema{ExtraFields: []string{name}}) {
			schema.ExtraFields = append(schema.ExtraFields, name)
		}
	}
	for _, v := range f.Get("skip-scenarios").List() {
		if name := matrix.Scenario(v.Name()); accept(v, matrix.Schema{SkipScenarios: []matrix.Scenario{name}}) {
			schema.SkipScenarios = append(schema.SkipScenarios, name)
		}
	}
	schema.Layout = matrix.Layout(f.Get("layout").OneOf(string(matrix.RecipeLayout)))
	return schema
}
