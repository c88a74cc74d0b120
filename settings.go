package sweepplan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/lint"
	"github.com/sweepplan/sweepplan/matrix"
)

// Settings fit sweepplan to a project. They are the content of the optional
// .sweepplan.yaml in its root. A field that is zero has its default.
type Settings struct {
	// Masters are the paths of the master files, or patterns as for [fs.Glob].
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
	// MinEvalConc is the eval floor. The default is 16, and 1 turns it off.
	MinEvalConc int
	// EvalSuites are the suites by model prefix, in the recipe layout. If not nil
	// they replace those of [evalselect.RecipePolicy].
	EvalSuites map[string]evalselect.Suite

	// Ignore lists codes that [Change.Check] leaves out. Only the warnings of its
	// rules can be ignored, not errors or what [Plan.Warnings] holds.
	Ignore []diag.Code
}

// A ChangelogStyle is a rule for the text of a changelog.
type ChangelogStyle string

// StrictStyle is the style of [changelog.CheckStyle].
const StrictStyle ChangelogStyle = "strict"

// over returns s with its zero fields taken from under. It shares no memory with either.
func (s Settings) over(under Settings) Settings {
	if s.EvalSuites == nil {
		s.EvalSuites = under.EvalSuites
	}
	return Settings{
		Masters:        either(s.Masters, under.Masters),
		Runners:        cmp.Or(s.Runners, under.Runners),
		Changelog:      cmp.Or(s.Changelog, under.Changelog),
		ChangelogStyle: cmp.Or(s.ChangelogStyle, under.ChangelogStyle),
		Repository:     cmp.Or(s.Repository, under.Repository),
		Schema: matrix.Schema{
			SeqLens:       either(s.Schema.SeqLens, under.Schema.SeqLens),
			SpecDecoding:  either(s.Schema.SpecDecoding, under.Schema.SpecDecoding),
			ExtraFields:   either(s.Schema.ExtraFields, under.Schema.ExtraFields),
			SkipScenarios: either(s.Schema.SkipScenarios, under.Schema.SkipScenarios),
			Layout:        cmp.Or(s.Schema.Layout, under.Schema.Layout),
		},
		EvalSeqLens: either(s.EvalSeqLens, under.EvalSeqLens),
		MinEvalConc: cmp.Or(s.MinEvalConc, under.MinEvalConc),
		EvalSuites:  maps.Clone(s.EvalSuites),
		Ignore:      either(s.Ignore, under.Ignore),
	}
}

func either[T any](first, second []T) []T {
	if len(first) == 0 {
		first = second
	}
	return slices.Clone(first)
}

// validate covers settings that came as a Go value. Those of a file have been
// refused with a position by then.
func (s Settings) validate() error {
	if err := s.Schema.Validate(); err != nil {
		return fmt.Errorf("sweepplan: Settings.Schema: %w", err)
	}
	for _, name := range s.EvalSeqLens {
		if !slices.Contains(s.Schema.SeqLenNames(), name) {
			return fmt.Errorf("sweepplan: Settings.EvalSeqLens: no sequence length is named %q", name)
		}
	}
	if s.ChangelogStyle != "" && s.ChangelogStyle != StrictStyle {
		return fmt.Errorf("sweepplan: Settings.ChangelogStyle: %q is unknown", s.ChangelogStyle)
	}
	if s.MinEvalConc < 0 {
		return fmt.Errorf("sweepplan: Settings.MinEvalConc is %d, and cannot be negative", s.MinEvalConc)
	}
	if err := (evalselect.Policy{Suites: s.EvalSuites}).Validate(s.Schema); err != nil {
		return fmt.Errorf("sweepplan: Settings.EvalSuites: %w", err)
	}
	for _, code := range s.Ignore {
		if !slices.Contains(lint.Ignorable(), string(code)) {
			return fmt.Errorf("sweepplan: Settings.Ignore: %q is not the code of a warning", code)
		}
	}
	return nil
}

// policy returns the eval policy for a project in that layout.
func (s Settings) policy(layout matrix.Layout) evalselect.Policy {
	p := evalselect.DefaultPolicy()
	if layout == matrix.RecipeLayout {
		p = evalselect.RecipePolicy()
	}
	if p.MinConc, p.SeqLens = cmp.Or(s.MinEvalConc, p.MinConc), either(s.EvalSeqLens, p.SeqLens); s.EvalSuites != nil {
		p.Suites = maps.Clone(s.EvalSuites)
	}
	return p
}
