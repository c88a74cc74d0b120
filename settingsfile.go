package sweepplan

import (
	"io/fs"
	"strconv"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/project"
	"github.com/sweepplan/sweepplan/internal/yamldoc"
	"github.com/sweepplan/sweepplan/matrix"
	"github.com/sweepplan/sweepplan/rule"
)

// parseSettings decodes a settings file, and reports each of its faults at its line.
func parseSettings(name string, data []byte) (Settings, error) {
	file := yamldoc.Open(name, data)
	root := file.Root().Named("the settings")
	settings := decodeSettings(root)
	for _, fault := range settings.faults() {
		// A value that could not be decoded has its error already.
		if v := root.At(fault.path...); !v.HasErrors() {
			pos := v.Pos()
			if fault.code != diag.InvalidValue {
				pos = v.KeyPos()
			}
			v.Report(pos, fault.code, fault.message, fault.hint)
		}
	}
	if err := file.Errors().Err(); err != nil {
		return Settings{}, err
	}
	return settings, nil
}

// decodeSettings checks only the type of each value. The rest is for [Settings.faults].
func decodeSettings(root yamldoc.Value) Settings {
	f := root.Fields(settingsFields.Names()...)
	evals := f.Get("evals").Fields(evalsFields.Names()...)
	return Settings{
		Masters:        yamldoc.Each(f.Get("masters").NonEmptyList(), decodePath),
		Runners:        decodePath(f.Get("runners")),
		Changelog:      decodePath(f.Get("changelog")),
		ChangelogStyle: decodeName[ChangelogStyle](f.Get("changelog-style")),
		Repository:     f.Get("repository").Name(),
		Schema: matrix.Schema{
			SeqLens:       decodeSeqLens(f.Get("seq-lens")),
			SpecDecoding:  yamldoc.Each(f.Get("spec-decoding").List(), yamldoc.Value.Name),
			ExtraFields:   yamldoc.Each(f.Get("extra-fields").List(), yamldoc.Value.Name),
			SkipScenarios: yamldoc.Each(f.Get("skip-scenarios").List(), decodeName[matrix.Scenario]),
			Layout:        decodeName[matrix.Layout](f.Get("layout")),
		},
		EvalSeqLens: yamldoc.Each(evals.Get("seq-lens").NonEmptyList(), yamldoc.Value.Name),
		MinEvalConc: evals.Get("min-conc").Int(1),
		EvalSuites:  decodeSuites(evals.Get("suites")),
		Minutes:     yamldoc.Each(f.Get("minutes").List(), decodeMinutes),
		Budget:      yamldoc.Each(f.Get("budget").List(), decodeBudget),
		Forbid:      yamldoc.Each(f.Get("forbid").List(), decodeForbid),
		Watch:       yamldoc.Each(f.Get("watch").List(), decodeWatch),
		Ignore:      yamldoc.Each(f.Get("ignore").List(), decodeName[diag.Code]),
	}
}

func decodeName[S ~string](v yamldoc.Value) S { return S(v.Name()) }

// decodePath keeps a path inside the project, as anyone may propose a settings file.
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

func decodeSeqLens(v yamldoc.Value) []matrix.SeqLen {
	var seqLens []matrix.SeqLen
	for _, pair := range v.Pairs() {
		seqLen := matrix.SeqLen{Name: pair.Key}
		lengths := pair.List()
		if len(lengths) == 2 {
			seqLen.ISL = lengths[0].Int(1)
			seqLen.OSL = lengths[1].Int(1)
		} else {
			pair.Invalid("a sequence length is two numbers", "write it as [isl, osl]")
		}
		seqLens = append(seqLens, seqLen)
	}
	return seqLens
}

func decodeSuites(v yamldoc.Value) map[string]evalselect.Suite {
	if !v.IsSet() {
		return nil
	}
	suites := map[string]evalselect.Suite{}
	for _, pair := range v.Pairs() {
		f := pair.Fields(suiteFields.Names()...)
		suites[pair.Key] = evalselect.Suite{Framework: f.Get("framework").Name(), Name: f.Get("suite").Name()}
	}
	return suites
}

func decodeMinutes(v yamldoc.Value) rule.Minutes {
	f := v.Fields(minutesFields.Names()...)
	return rule.Minutes{Match: decodeMatch(f), Benchmark: f.Get("benchmark").Int(1), Eval: f.Get("eval").Int(1)}
}

func decodeBudget(v yamldoc.Value) rule.Budget {
	f := v.Fields(budgetFields.Names()...)
	return rule.Budget{Match: decodeMatch(f), GPUHours: f.Get("gpu-hours").Int(1)}
}

func decodeForbid(v yamldoc.Value) rule.Forbid {
	f := v.Fields(forbidFields.Names()...)
	return rule.Forbid{Match: decodeMatch(f), Because: f.Get("because").Name()}
}

func decodeWatch(v yamldoc.Value) rule.Watch {
	f := v.Fields(watchFields.Names()...)
	files := f.Get("files").NonEmptyList()
	return rule.Watch{
		Match:   decodeMatch(f),
		Files:   yamldoc.Each(files, decodePath),
		FilePos: yamldoc.Each(files, yamldoc.Value.Pos),
	}
}

func decodeMatch(f yamldoc.Fields) rule.Match {
	return rule.Match{Where: decodePatterns(f.Get("where")), Unless: decodePatterns(f.Get("unless"))}
}

func decodePatterns(v yamldoc.Value) rule.Patterns {
	if !v.IsSet() {
		return nil
	}
	patterns := rule.Patterns{}
	for _, pair := range v.Pairs() {
		values := []yamldoc.Value{pair.Value}
		if pair.IsList() {
			values = pair.List()
		}
		patterns[rule.Field(pair.Key)] = yamldoc.Each(values, yamldoc.Value.Name)
	}
	spellOutBools(patterns[rule.MultiNode])
	return patterns
}

// spellOutBools makes "yes" and "True" fit a row, whose value is "true" or "false".
func spellOutBools(patterns []string) {
	for i, pattern := range patterns {
		if value, ok := yamldoc.ParseBool(pattern); ok {
			patterns[i] = strconv.FormatBool(value)
		}
	}
}
