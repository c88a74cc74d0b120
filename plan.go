package sweepplan

import (
	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/jobsplit"
)

// Options modify a plan. The zero value runs each entry as it is written.
type Options struct {
	// TrimConc keeps one benchmark of each recipe, at its lowest concurrency.
	TrimConc bool
	// EvalsOnly starts no benchmarks, whatever the entries say.
	EvalsOnly bool
	// AllEvals starts every eval. Unlike an entry's field, it keeps the benchmarks.
	AllEvals bool

	// Base is the project before the change. Append-only entries need it. The
	// methods of [Change] read it themselves if it is nil.
	Base *Project

	// Fingerprinter, if not nil, gives every benchmark its recipe-fingerprint.
	// Without it, rows with an SRTRecipe have none, and the plan warns of that.
	Fingerprinter Fingerprinter
}

// A Fingerprinter works out keys in the results database. That of a row with an
// SRTRecipe depends on how the launcher binds the recipe, which only it knows.
type Fingerprinter interface {
	// Fingerprints is called once for a plan, and returns 64 hex digits for each
	// of its benchmarks. These marshal as those of a NoEvals sweep do.
	Fingerprints(benchmarks jobsplit.Jobs) ([]string, error)
}

// A Plan is the jobs for a list of changelog entries.
type Plan struct {
	Jobs    jobsplit.Jobs  // of all entries
	Entries []PlannedEntry // in the order given

	// Warnings are to be shown with the plan: removals that were allowed, a base
	// with no changelog, and the like. [Change.Check] finds many more.
	Warnings diag.List

	// BaseRef and HeadRef are for the caller to set. They only label the JSON.
	BaseRef, HeadRef string

	spellsNoEvals bool   // in the JSON of each entry
	stored        string // the JSON that it was read from less the jobs, if any
}

// A PlannedEntry is a changelog entry and its share of a [Plan].
type PlannedEntry struct {
	Entry   changelog.Entry
	Configs []string // the keys that it names, with patterns resolved
	Jobs    jobsplit.Jobs
	Omitted []Omission

	index int             // in the plan
	skips []jobsplit.Skip // of its evals
}
