package lint

import (
	"fmt"
	"slices"

	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/jobsplit"
)

// missingEvalsOnly finds the entries that ask for evals and start benchmarks too.
func missingEvalsOnly(in *Input) diag.List {
	// "Evaluate a TP2 curve" asks for benchmarks if the change adds that curve.
	gainsPoints := func(key string) bool { return len(in.diffs[key].Added) > 0 }

	var findings diag.List
	for _, e := range in.Entries {
		if !slices.ContainsFunc(e.Configs, gainsPoints) && wantsOnlyEvals(e.Description) {
			findings = append(findings, unwantedBenchmarks(e.Entry, e.Jobs)...)
		}
	}
	for _, e := range in.History {
		if wantsOnlyEvals(e.Description) {
			findings = append(findings, unwantedBenchmarks(e.Entry, e.Jobs())...)
		}
	}
	return findings
}

func unwantedBenchmarks(e changelog.Entry, jobs jobsplit.Jobs) diag.List {
	benchmarks := jobs.Benchmarks()
	if len(benchmarks) == 0 {
		return nil
	}
	message := fmt.Sprintf("this entry asks for evals, but also starts %s on %s",
		english.Count(len(benchmarks), "benchmark job"), english.Count(benchmarks.GPUs(), "GPU"))
	hint := `if it is meant to run only evals, add the line "evals-only: true" to it`
	if e.NoEvals || e.AppendOnly {
		hint = `it starts no evals at all; to run only evals, replace no-evals or append-only by "evals-only: true"`
	}
	return diag.List{warning(e.Pos, message, hint)}
}
