package lint

import (
	"cmp"
	"slices"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/launcher"
	"github.com/sweepplan/sweepplan/internal/pointdiff"
	"github.com/sweepplan/sweepplan/matrix"
)

// unlistedChange finds the altered points and inputs that no new entry measures.
func unlistedChange(in *Input) diag.List {
	if in.ChangelogHasErrors || in.hasUnknownKey {
		return nil // the faulty entry may well be meant for them
	}
	findings := unlistedInputs(in)
	benchmarked := benchmarkedScenarios(in.Entries)
	for _, c := range in.Configs {
		if diff, differs := in.diffs[c.Key]; differs {
			findings = append(findings, unlistedPoints(c, diff, benchmarked[c.Key])...)
		}
	}
	return findings
}

// unlistedInputs reports each altered input that no named config uses, at the
// first item that does. A new config has a finding of its own.
func unlistedInputs(in *Input) diag.List {
	settled := map[string]bool{} // the files that are measured, or have been reported
	for _, c := range in.Configs {
		if c.Named {
			for _, edit := range in.edits[c.Key] {
				settled[edit.File] = true
			}
		}
	}
	var findings diag.List
	for _, c := range in.Configs {
		for _, edit := range in.edits[c.Key] {
			if edit.Effect != launcher.Alters || settled[edit.File] || !in.base.valid.Has(c.Key) {
				continue
			}
			settled[edit.File] = true
			message := in.head.Files.Name(edit.File) +
				" changed, and no new entry names a config that uses it, so nothing will measure it"
			hint := "add " + english.Quote(c.Key) + " to a new changelog entry"
			findings = append(findings, warning(edit.pos, message, hint))
		}
	}
	return findings
}

// benchmarkedScenarios returns, by config, the scenarios that the entries ask
// benchmarks for.
func benchmarkedScenarios(entries []Entry) map[string][]matrix.Scenario {
	benchmarked := map[string][]matrix.Scenario{}
	for _, e := range entries {
		if e.EvalsOnly || e.AllEvals || e.Retired {
			continue
		}
		scenarios := e.Scenarios
		if len(scenarios) == 0 {
			scenarios = matrix.Scenarios()
		}
		for _, key := range e.Configs {
			benchmarked[key] = append(benchmarked[key], scenarios...)
		}
	}
	return benchmarked
}

func unlistedPoints(c *Config, diff pointdiff.Config, benchmarked []matrix.Scenario) diag.List {
	unmeasured := 0
	editedFile := ""
	for _, setup := range slices.Concat(diff.Added, diff.Changed) {
		editedFile = cmp.Or(editedFile, setup.EditedFile)
		if !slices.Contains(benchmarked, setup.Row.Kind.Scenario()) {
			unmeasured += len(setup.Conc)
		}
	}
	key := english.Quote(c.Key)
	hasPoints := key + " has " + english.Count(unmeasured, "new or changed point")

	if c.Named {
		if unmeasured == 0 {
			return nil
		}
		return diag.List{note(c.Pos, hasPoints+" that its entry does not benchmark",
			"if they should be measured, widen the entry's scenario-type or add an entry that is not evals-only")}
	}
	if unmeasured == 0 {
		lost := english.Count(pointdiff.Count(diff.Removed), "point")
		return diag.List{note(c.Pos, key+" lost "+lost+", and no new entry names it",
			"that leaves nothing new to measure; name it in an entry to run the rest again")}
	}
	what := hasPoints
	if !diff.InBase {
		what = key + " is new"
	} else if editedFile != "" {
		what += ", as " + editedFile + " changed"
	}
	return diag.List{warning(c.Pos, what+", and no new entry names it, so nothing will measure it",
		"add its key to a new changelog entry; sweepplan new does that")}
}
