package sweepplan

import (
	"cmp"
	"maps"
	"slices"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/matrix"
	"github.com/sweepplan/sweepplan/rule"
)

// Settings fit sweepplan to a project. They are the content of the optional
// .sweepplan.yaml in its root. A field that is zero has its default.
type Settings struct {
	// Masters are the paths of the master files, or patterns as for [io/fs.Glob].
	// Each must match a file. The default is configs/*-master.yaml, or else the
	// same under .github.
	Masters []string
	// Runners is the path of the runners file. The default is
	// configs/runners.yaml, or else the same under .github.
	Runners string
	// Changelog is the path of the changelog. The default is perf-changelog.yaml.
	Changelog string

	// ChangelogStyle is what [Change.Check] asks of the changelog's text. The
	// default is nothing.
	ChangelogStyle ChangelogStyle

	// Repository is the "owner/name" that pr-link must point to. The default is any.
	Repository string

	// Schema adds sequence lengths, values and fields to the master format, and
	// may state its layout.
	Schema matrix.Schema

	// EvalSeqLens names the sequence lengths to evaluate. The default is 8k1k.
	EvalSeqLens []string
	// MinEvalConc is the eval floor: the lowest concurrency that is evaluated.
	// The default is 16, and 1 turns the floor off.
	MinEvalConc int
	// EvalSuites are the suites by model prefix, in the recipe layout. If not nil
	// they replace those of [evalselect.RecipePolicy].
	EvalSuites map[string]evalselect.Suite

	// Minutes say how long jobs take, which gives plans and sweeps their cost.
	Minutes []rule.Minutes
	// Budget, Forbid and Watch are rules that [Change.Check] applies.
	Budget []rule.Budget
	Forbid []rule.Forbid
	Watch  []rule.Watch

	// Ignore lists codes that [Change.Check] leaves out. Only the warnings and
	// notes of its rules can be ignored, not errors or what [Plan.Warnings] holds.
	Ignore []diag.Code
}

// A ChangelogStyle is a rule for the text of a changelog.
type ChangelogStyle string

// StrictStyle is the style of [changelog.CheckStyle].
const StrictStyle ChangelogStyle = "strict"

// over returns s with its zero fields taken from defaults. The result shares no
// memory with s, so that a caller's later edits cannot reach a Project.
func (s Settings) over(defaults Settings) Settings {
	merged := Settings{
		Masters:        either(s.Masters, defaults.Masters),
		Runners:        cmp.Or(s.Runners, defaults.Runners),
		Changelog:      cmp.Or(s.Changelog, defaults.Changelog),
		ChangelogStyle: cmp.Or(s.ChangelogStyle, defaults.ChangelogStyle),
		Repository:     cmp.Or(s.Repository, defaults.Repository),
		Schema: matrix.Schema{
			SeqLens:       either(s.Schema.SeqLens, defaults.Schema.SeqLens),
			SpecDecoding:  either(s.Schema.SpecDecoding, defaults.Schema.SpecDecoding),
			ExtraFields:   either(s.Schema.ExtraFields, defaults.Schema.ExtraFields),
			SkipScenarios: either(s.Schema.SkipScenarios, defaults.Schema.SkipScenarios),
			Layout:        cmp.Or(s.Schema.Layout, defaults.Schema.Layout),
		},
		EvalSeqLens: either(s.EvalSeqLens, defaults.EvalSeqLens),
		MinEvalConc: cmp.Or(s.MinEvalConc, defaults.MinEvalConc),
		EvalSuites:  defaults.EvalSuites,
		Minutes:     either(s.Minutes, defaults.Minutes),
		Budget:      either(s.Budget, defaults.Budget),
		Forbid:      either(s.Forbid, defaults.Forbid),
		Watch:       either(s.Watch, defaults.Watch),
		Ignore:      either(s.Ignore, defaults.Ignore),
	}
	if s.EvalSuites != nil {
		merged.EvalSuites = maps.Clone(s.EvalSuites)
	}
	merged.cloneRules()
	return merged
}

// either returns a copy of first, or of second if first is empty.
func either[T any](first, second []T) []T {
	if len(first) == 0 {
		return slices.Clone(second)
	}
	return slices.Clone(first)
}

// cloneRules replaces the maps and lists inside the rules by copies.
func (s *Settings) cloneRules() {
	for i := range s.Minutes {
		cloneMatch(&s.Minutes[i].Match)
	}
	for i := range s.Budget {
		cloneMatch(&s.Budget[i].Match)
	}
	for i := range s.Forbid {
		cloneMatch(&s.Forbid[i].Match)
	}
	for i, watch := range s.Watch {
		cloneMatch(&s.Watch[i].Match)
		s.Watch[i].Files = slices.Clone(watch.Files)
		s.Watch[i].FilePos = slices.Clone(watch.FilePos)
	}
}

func cloneMatch(m *rule.Match) {
	for _, patterns := range []*rule.Patterns{&m.Where, &m.Unless} {
		*patterns = maps.Clone(*patterns)
		for field, list := range *patterns {
			(*patterns)[field] = slices.Clone(list)
		}
	}
}

// policy returns the eval policy for a project in that layout.
func (s Settings) policy(layout matrix.Layout) evalselect.Policy {
	policy := evalselect.DefaultPolicy()
	if layout == matrix.RecipeLayout {
		policy = evalselect.RecipePolicy()
	}
	policy.MinConc = cmp.Or(s.MinEvalConc, policy.MinConc)
	policy.SeqLens = either(s.EvalSeqLens, policy.SeqLens)
	if s.EvalSuites != nil {
		policy.Suites = maps.Clone(s.EvalSuites)
	}
	return policy
}
