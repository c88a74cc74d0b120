package sweepplan

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/jobsplit"
)

// fingerprint gives benchmarks that are not yet marked as planned their keys,
// or else warns if some will have none.
func fingerprint(benchmarks jobsplit.Jobs, f Fingerprinter) (warnings diag.List, err error) {
	if f == nil {
		return unfingerprinted(benchmarks), nil
	}
	answers, err := f.Fingerprints(benchmarks.Benchmarks())
	wrong := func(message string) error {
		return diag.List{diag.NewError(diag.Pos{}, diag.InvalidValue, "Options.Fingerprinter "+message, "it must give one fingerprint of 64 hex digits for each benchmark")}
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("sweepplan: Options.Fingerprinter: %w", err)
	case len(answers) != len(benchmarks):
		return nil, wrong("gave " + english.Count(len(answers), "fingerprint") + " for " + english.Count(len(benchmarks), "benchmark"))
	}
	for i, answer := range answers {
		if sum, err := hex.DecodeString(answer); err != nil || len(sum) != sha256.Size {
			return nil, wrong("gave " + english.Quote(answer) + ", which is no fingerprint")
		}
		benchmarks[i].GivenFingerprint = answer
	}
	return nil, nil
}

func unfingerprinted(benchmarks jobsplit.Jobs) diag.List {
	n := 0
	for i := range benchmarks {
		if benchmarks[i].Row.SRTRecipe != "" {
			n++
		}
	}
	if n == 0 {
		return nil
	}
	return diag.List{diag.NewWarning(diag.Pos{}, diag.NoFingerprint, "there is no recipe-fingerprint on "+english.Count(n, "benchmark")+" with srt-recipe, as only the launcher can work it out",
		"set Options.Fingerprinter if the results go to the database")}
}
