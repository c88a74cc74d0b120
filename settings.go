package sweepplan

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sweepplan/sweepplan/diag"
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

	// Repository is the "owner/name" that pr-link must point to. The default is any.
	Repository string

	// Schema adds sequence lengths, values and fields to the master format.
	Schema matrix.Schema

	// EvalSeqLens names the sequence lengths to evaluate. The default is 8k1k.
	EvalSeqLens []string
	// MinEvalConc is the eval floor. The default is 16, and 1 turns it off.
	MinEvalConc int

	// Ignore lists codes that [Change.Check] leaves out. Only the warnings of its
	// rules can be ignored, not errors or what [Plan.Warnings] holds.
	Ignore []diag.Code
}

// over returns s with its zero fields taken from under. It shares no memory with either.
func (s Settings) over(under Settings) Settings {
	return Settings{
		Masters:    either(s.Masters, under.Masters),
		Runners:    cmp.Or(s.Runners, under.Runners),
		Changelog:  cmp.Or(s.Changelog, under.Changelog),
		Repository: cmp.Or(s.Repository, under.Repository),
		Schema: matrix.Schema{
			SeqLens:      either(s.Schema.SeqLens, under.Schema.SeqLens),
			SpecDecoding: either(s.Schema.SpecDecoding, under.Schema.SpecDecoding),
			ExtraFields:  either(s.Schema.ExtraFields, under.Schema.ExtraFields),
		},
		EvalSeqLens: either(s.EvalSeqLens, under.EvalSeqLens),
		MinEvalConc: cmp.Or(s.MinEvalConc, under.MinEvalConc),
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
		return fmt.Errorf("sweepplan: settings: %w", err)
	}
	for _, name := range s.EvalSeqLens {
		if !slices.Contains(s.Schema.SeqLenNames(), name) {
			return fmt.Errorf("sweepplan: settings: no sequence length is named %q", name)
		}
	}
	for _, code := range s.Ignore {
		if !slices.Contains(lint.Ignorable(), string(code)) {
			return fmt.Errorf("sweepplan: settings: %q is not the code of a warning", code)
		}
	}
	return nil
}
