// Package lint finds what is valid in a change but probably not meant. Each
// rule has a file, and reads what the planner decided instead of deciding again.
package lint

import (
	"encoding/json"

	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/problem"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// Input is what the rules look at.
type Input struct {
	Catalog *matrix.Catalog
	Configs []Config         // those covered
	Entries []Entry          // the new ones
	History []OldEntry       // if covered
	Links   []changelog.Link // corrected in old entries
	Plan    json.Marshaler   // nil if the change has errors

	Repository  string
	PRNumber    int
	MinEvalConc int
}

// A Config is a config with its rows.
type Config struct {
	matrix.Config
	Rows     []matrix.Row
	Unlisted Unlisted
}

// Unlisted counts the points of a config that differ and are not benchmarked.
type Unlisted struct {
	New        bool // the whole config is
	Named      bool // by an entry, which does not benchmark these points
	Unmeasured int  // added or changed
	Removed    int
}

// An Entry is a changelog entry and, if Planned, what came of it.
type Entry struct {
	changelog.Entry
	Planned  bool
	Jobs     jobsplit.Jobs
	Yielded  bool // some of what it names runs on another entry's account
	Verdicts []Verdict
}

// An OldEntry is an entry of the history, which is planned only on demand.
type OldEntry struct {
	changelog.Entry
	Plan func() Entry
}

// A Verdict says why one point of a config is evaluated, or why not.
type Verdict struct {
	Config  string
	Reason  evalselect.Reason
	TakenBy string
}

type rule struct {
	code diag.Code
	find func(Input) diag.List
}

func rules() []rule {
	return []rule{
		{diag.MissingEvalsOnly, missingEvalsOnly},
		{diag.MixedEvalsOnly, mixedEvalsOnly},
		{diag.NoJobs, noJobs},
		{diag.ConfigNotEvaluated, configNotEvaluated},
		{diag.TooManyJobs, tooManyJobs},
		{diag.PRLink, prLink},
		{diag.UnlistedChange, unlistedChange},
		{diag.UnroutedSeqLen, unroutedSeqLen},
		{diag.DuplicatePoint, duplicatePoint},
		{diag.UnknownRunner, unknownRunner},
		{diag.ExceedsNode, exceedsNode},
	}
}

// Run applies every rule.
func Run(in Input) (findings diag.List) {
	for _, r := range rules() {
		for _, d := range r.find(in) {
			d.Code = r.code
			findings = append(findings, d)
		}
	}
	return findings
}

// Ignorable returns the codes that settings may ignore.
func Ignorable() (codes []string) {
	for _, r := range rules() {
		codes = append(codes, string(r.code))
	}
	return codes
}

// warning and note leave the code for Run to fill in.
func warning(pos diag.Pos, message, hint string) diag.Diagnostic {
	return problem.Warning(pos, "", message, hint)
}

func note(pos diag.Pos, message, hint string) diag.Diagnostic {
	return problem.Note(pos, "", message, hint)
}
