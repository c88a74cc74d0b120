// Package lint finds what is valid in a change but probably not meant. Each
// rule has a file, and reads what the planner decided instead of deciding again.
package lint

import (
	"cmp"
	"encoding/json"

	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/launcher"
	"github.com/sweepplan/sweepplan/internal/recipe"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// Input is what the rules look at.
type Input struct {
	Catalog *matrix.Catalog // the configs that have no error
	Base    *matrix.Catalog // nil if it is not known whole
	Files   *launcher.Files
	Recipes *recipe.Cache   // those that srt-recipe names
	Altered map[string]bool // the configs whose points, script or recipe changed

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
	Items    []matrix.Item
	Rows     []matrix.Row    // none if it cannot be expanded
	Edits    []launcher.Edit // of files that no config of a new entry uses
	Unlisted Unlisted
}

// Unlisted counts the points of a config that differ and are not benchmarked.
type Unlisted struct {
	New        bool // the whole config is
	Named      bool // by an entry, which does not benchmark these points
	Unmeasured int  // added or changed
	Removed    int
	EditedFile string // a recipe that changed some of them
}

// An Entry is a changelog entry and, if Planned, what came of it.
type Entry struct {
	changelog.Entry
	Planned  bool
	Jobs     jobsplit.Jobs
	Yielded  bool          // some of what it names runs on another entry's account, or has errors
	Appended jobsplit.Jobs // what it would run as append-only, if that would do
	Verdicts []Verdict
}

// An OldEntry is an entry of the history, which is planned only on demand.
type OldEntry struct {
	changelog.Entry
	Plan func() Entry
}

// A Verdict says why one point of a config is evaluated, or why not.
type Verdict struct {
	Config   string
	Reason   evalselect.Reason
	TakenBy  string
	Declined bool // it was selected, and the entry's eval-min-prefill-ep drops it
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
		{diag.KeyMismatch, keyMismatch},
		{diag.UntaggedImage, untaggedImage},
		{diag.WorkerMismatch, workerMismatch},
		{diag.MissingScript, missingScript},
		{diag.MissingRecipe, missingRecipe},
		{diag.RecipeMismatch, recipeMismatch},
		{diag.DuplicateKey, duplicateKey},
		{diag.FirstUse, firstUse},
		{diag.UnchangedConfig, unchangedConfig},
		{diag.CouldAppend, couldAppend},
	}
}

// Run applies every rule.
func Run(in Input) (findings diag.List) {
	var recipes []string
	for _, use := range in.configFiles() {
		if in.Files.Has(use.File) {
			recipes = append(recipes, use.File)
		}
	}
	in.Files.Recipes(recipes...) // together, so that they are parsed in parallel
	for _, r := range rules() {
		for _, d := range r.find(in) {
			d.Code = cmp.Or(d.Code, r.code)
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

// configFiles returns the CONFIG_FILE settings of the covered configs.
func (in Input) configFiles() (all []launcher.ConfigFile) {
	for _, c := range in.Configs {
		for i := range c.Items {
			all = append(all, launcher.ConfigFiles(&c.Items[i])...)
		}
	}
	return all
}

// A reporter takes a finding, unless its config has had one for that cause.
type reporter func(cause string, d diag.Diagnostic)

// eachItem applies a rule to the items of the covered configs, so that a cause
// is reported at the first item that has it.
func eachItem(in Input, rule func(it *matrix.Item, report reporter)) (findings diag.List) {
	for _, c := range in.Configs {
		reported := map[string]bool{}
		for i := range c.Items {
			rule(&c.Items[i], func(cause string, d diag.Diagnostic) {
				if !reported[cause] {
					reported[cause], findings = true, append(findings, d)
				}
			})
		}
	}
	return findings
}

func speculates(row *matrix.Row) bool { return row.SpecDecoding != "none" }

// cost returns "3 jobs on 24 GPUs".
func cost(jobs, gpus int) string {
	return english.Count(jobs, "job") + " on " + english.Count(gpus, "GPU")
}

// warning and note leave the code for Run to fill in.
func warning(pos diag.Pos, message, hint string) diag.Diagnostic {
	return diag.NewWarning(pos, "", message, hint)
}

func note(pos diag.Pos, message, hint string) diag.Diagnostic {
	return diag.NewNote(pos, "", message, hint)
}
