package sweepplan

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/lint"
	"github.com/sweepplan/sweepplan/internal/spell"
	"github.com/sweepplan/sweepplan/matrix"
	"github.com/sweepplan/sweepplan/rule"
)

// A settingsFault is one thing that is wrong with settings, whether they came
// from a file or from a caller.
type settingsFault struct {
	field   string   // of Settings
	path    []string // the keys and list indexes that lead to it in a file
	code    diag.Code
	message string
	hint    string
}

// validate returns the first fault of settings that came from a caller.
func (s Settings) validate() error {
	faults := s.faults()
	if len(faults) == 0 {
		return nil
	}
	return fmt.Errorf("sweepplan: Settings.%s: %s; %s", faults[0].field, faults[0].message, faults[0].hint)
}

// faults returns all that is wrong with the settings.
func (s Settings) faults() []settingsFault {
	var faults []settingsFault
	root := settingsPlace{faults: &faults}
	s.checkSchema(root.field("Schema"))
	s.checkEvals(root.in("evals"))
	s.checkRules(root)
	if s.ChangelogStyle != "" {
		root.field("ChangelogStyle").in("changelog-style").oneOf("style", string(s.ChangelogStyle), string(StrictStyle))
	}
	if s.Repository != "" && !ownerAndName.MatchString(s.Repository) {
		message := "repository must be owner/name, not " + english.Quote(s.Repository)
		root.field("Repository").in("repository").invalid(message, "leave out the host and any further path")
	}
	for i, code := range s.Ignore {
		at := root.field("Ignore").in("ignore").item(i)
		at.oneOf("code of a warning that check gives", string(code), lint.Ignorable()...)
	}
	return faults
}

var ownerAndName = regexp.MustCompile(`^[\w.-]+/[\w.-]+$`)

// checkSchema validates one addition at a time, to know which is at fault.
func (s Settings) checkSchema(at settingsPlace) {
	isValid := func(at settingsPlace, additions matrix.Schema) bool {
		err := additions.Validate()
		if err != nil {
			at.invalid(err.Error(), "rename or remove it")
		}
		return err == nil
	}
	var valid []matrix.SeqLen
	for _, seqLen := range s.Schema.SeqLens {
		grown := append(slices.Clip(valid), seqLen)
		if isValid(at.in("seq-lens").in(seqLen.Name), matrix.Schema{SeqLens: grown}) {
			valid = grown
		}
	}
	for i := range s.Schema.SpecDecoding {
		isValid(at.in("spec-decoding").item(i), matrix.Schema{SpecDecoding: s.Schema.SpecDecoding[i : i+1]})
	}
	for i := range s.Schema.ExtraFields {
		isValid(at.in("extra-fields").item(i), matrix.Schema{ExtraFields: s.Schema.ExtraFields[i : i+1]})
	}
	for i := range s.Schema.SkipScenarios {
		isValid(at.in("skip-scenarios").item(i), matrix.Schema{SkipScenarios: s.Schema.SkipScenarios[i : i+1]})
	}
	if s.Schema.Layout != "" {
		at.in("layout").oneOf("layout", string(s.Schema.Layout), string(matrix.RecipeLayout))
	}
}

func (s Settings) checkEvals(at settingsPlace) {
	for i, name := range s.EvalSeqLens {
		at.field("EvalSeqLens").in("seq-lens").item(i).oneOf("sequence length", name, s.Schema.SeqLenNames()...)
	}
	at.field("MinEvalConc").in("min-conc").notNegative(s.MinEvalConc)
	for _, prefix := range slices.Sorted(maps.Keys(s.EvalSuites)) {
		if suite := s.EvalSuites[prefix]; suite.Framework == "" || suite.Name == "" {
			at.field("EvalSuites").in("suites").in(prefix).missing("a suite needs both framework and suite")
		}
	}
}

func (s Settings) checkRules(root settingsPlace) {
	for i, minutes := range s.Minutes {
		at := root.field("Minutes").in("minutes").item(i)
		if minutes.Benchmark == 0 && minutes.Eval == 0 {
			at.missing("a minutes rule needs benchmark, eval or both")
		}
		at.in("benchmark").notNegative(minutes.Benchmark)
		at.in("eval").notNegative(minutes.Eval)
		checkMatch(at, minutes.Match)
	}
	for i, budget := range s.Budget {
		at := root.field("Budget").in("budget").item(i)
		if budget.GPUHours == 0 {
			at.missing("a budget rule needs gpu-hours")
		}
		at.in("gpu-hours").notNegative(budget.GPUHours)
		checkMatch(at, budget.Match)
	}
	for i, forbid := range s.Forbid {
		at := root.field("Forbid").in("forbid").item(i)
		if forbid.Because == "" {
			at.missing("a forbid rule needs because")
		}
		checkMatch(at, forbid.Match)
	}
	for i, watch := range s.Watch {
		at := root.field("Watch").in("watch").item(i)
		if len(watch.Files) == 0 {
			at.missing("a watch rule needs files")
		}
		for j, pattern := range watch.Files {
			if _, err := path.Match(pattern, ""); err != nil || !fs.ValidPath(pattern) {
				message := english.Quote(pattern) + " is not a path or pattern inside the project"
				at.in("files").item(j).invalid(message, "write it from the project's root, and close each [")
			}
		}
		checkMatch(at, watch.Match)
	}
}

func checkMatch(at settingsPlace, match rule.Match) {
	checkPatterns(at.in("where"), match.Where)
	checkPatterns(at.in("unless"), match.Unless)
}

func checkPatterns(at settingsPlace, patterns rule.Patterns) {
	if patterns != nil && len(patterns) == 0 {
		at.invalid("a rule's where or unless cannot be empty", "name a field in it, or remove it")
	}
	known := patternFields.Names()
	for _, field := range slices.Sorted(maps.Keys(patterns)) {
		name := string(field)
		switch {
		case !slices.Contains(known, name):
			message := "a rule cannot ask about " + english.Quote(name)
			at.in(name).report(diag.UnknownField, message, spell.Hint(name, known))
		case len(patterns[field]) == 0:
			at.in(name).invalid(name+" has no pattern", "add one, or remove the field")
		}
	}
}

// A settingsPlace names a part of the settings, and records the faults found there.
type settingsPlace struct {
	name   string
	path   []string
	faults *[]settingsFault
}

// field names the field of Settings that the place belongs to.
func (p settingsPlace) field(name string) settingsPlace {
	p.name = name
	return p
}

// in returns the place under a key.
func (p settingsPlace) in(key string) settingsPlace {
	p.path = append(slices.Clip(p.path), key)
	return p
}

// item returns the place of a list's item.
func (p settingsPlace) item(index int) settingsPlace { return p.in(strconv.Itoa(index)) }

func (p settingsPlace) report(code diag.Code, message, hint string) {
	fault := settingsFault{field: p.name, path: p.path, code: code, message: message, hint: hint}
	*p.faults = append(*p.faults, fault)
}

func (p settingsPlace) invalid(message, hint string) { p.report(diag.InvalidValue, message, hint) }

func (p settingsPlace) missing(message string) {
	p.report(diag.MissingField, message, "add what is missing")
}

func (p settingsPlace) notNegative(n int) {
	if n < 0 {
		p.invalid(strconv.Itoa(n)+" is negative", "use 1 or more")
	}
}

func (p settingsPlace) oneOf(noun, value string, choices ...string) {
	if !slices.Contains(choices, value) {
		p.invalid(english.Quote(value)+" is not a known "+noun, spell.Hint(value, choices))
	}
}
