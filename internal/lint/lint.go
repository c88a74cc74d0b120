// Package lint finds what is valid in a change but probably not meant.
//
// [Compare] works out what a change does to the configs, [Change.Cover] chooses
// the configs to look at, and [Run] applies the rules. Each rule has a file of
// its own and a line in the table of rules. A rule reads what the planner
// decided, and never decides it again.
package lint

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/launcher"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
	"github.com/sweepplan/sweepplan/rule"
)

// rules are in the order of docs/findings.md.
var rules = []struct {
	code diag.Code
	find func(*Input) diag.List
}{
	{diag.MissingEvalsOnly, missingEvalsOnly},
	{diag.MixedEvalsOnly, mixedEvalsOnly},
	{diag.ConfigNotEvaluated, configNotEvaluated},
	{diag.TooManyJobs, tooManyJobs},
	{diag.PRLink, prLink},
	{diag.UnchangedConfig, unchangedConfig},
	{diag.CouldAppend, couldAppend},

	{diag.PartialCurve, partialCurve},
	{diag.UnlistedChange, unlistedChange},
	{diag.RemovedConfig, removedConfig},
	{diag.StaleAppend, staleAppend},

	{diag.UnroutedSeqLen, unroutedSeqLen},
	{diag.DuplicatePoint, duplicatePoint},
	{diag.UnknownRunner, unknownRunner},
	{diag.ExceedsNode, exceedsNode},
	{diag.KeyMismatch, keyMismatch},
	{diag.UntaggedImage, untaggedImage},
	{diag.WorkerMismatch, workerMismatch},
	{diag.IgnoredField, ignoredField},
	{diag.FirstUse, firstUse},

	{diag.MissingScript, missingScript},
	{diag.MissingRecipe, missingRecipe},
	{diag.RecipeMismatch, recipeMismatch},
	{diag.DuplicateKey, duplicateKey},

	{diag.OverBudget, overBudget},
	{diag.Forbidden, forbidden},
	{diag.UnusedSetting, unusedSetting},
}

// Ignorable returns the codes that the settings may ignore: those of the rules
// that give no error, and two that come from planning and from the changelog.
func Ignorable() []string {
	codes := []string{string(diag.NoJobs), string(diag.AlreadyInBase)}
	for _, r := range rules {
		if r.code != diag.Forbidden {
			codes = append(codes, string(r.code))
		}
	}
	return codes
}

// Input is what the rules look at.
type Input struct {
	*Change
	Coverage

	Entries []Entry          // the new ones
	History []OldEntry       // the old ones, if they are covered
	Links   []changelog.Link // corrected in old entries
	Plan    json.Marshaler   // nil if the change has errors

	// ChangelogHasErrors means that there may be further new entries, which
	// cannot be read.
	ChangelogHasErrors bool

	Repository  string // "owner/name", or empty for any
	PRNumber    int    // zero for any
	MinEvalConc int

	Minutes []rule.Minutes
	Budget  []rule.Budget
	Forbid  []rule.Forbid
}

// An Entry is a changelog entry and its share of the plan.
type Entry struct {
	changelog.Entry
	Configs []string // the keys that it names, with patterns resolved
	Jobs    jobsplit.Jobs
	Points  []jobsplit.PointResult

	// Incomplete means that some of its configs were left out for their errors.
	Incomplete bool

	// IfAppended are the jobs that it would start as an append-only entry. There
	// are none unless the change would be accepted as append-only.
	IfAppended jobsplit.Jobs
}

// An OldEntry is an entry of the history. Few are ever planned, so that is done
// on demand.
type OldEntry struct {
	changelog.Entry
	Jobs func() jobsplit.Jobs
}

// Run applies every rule, and returns the findings in no particular order.
func Run(in *Input) diag.List {
	in.loadConfigFiles()
	var findings diag.List
	for _, r := range rules {
		for _, d := range r.find(in) {
			d.Code = cmp.Or(d.Code, r.code)
			findings = append(findings, d)
		}
	}
	return findings
}

// loadConfigFiles parses the CONFIG_FILE recipes of the covered configs. Parsing
// them in one call lets that happen in parallel.
func (in *Input) loadConfigFiles() {
	var files []string
	for _, c := range in.Configs {
		for i := range c.Items {
			for _, use := range launcher.ConfigFiles(&c.Items[i].Row) {
				if in.head.Files.Has(use.File) {
					files = append(files, use.File)
				}
			}
		}
	}
	in.head.Files.Recipes(files...)
}

// A reporter takes a finding, unless its config has had one for that cause.
type reporter func(cause string, d diag.Diagnostic)

// eachItem applies a check to the items of the covered configs, so that each
// cause is reported at the first item of a config that has it.
func eachItem(in *Input, check func(it *Item, report reporter)) diag.List {
	var findings diag.List
	for _, c := range in.Configs {
		reported := map[string]bool{}
		report := func(cause string, d diag.Diagnostic) {
			if !reported[cause] {
				reported[cause] = true
				findings = append(findings, d)
			}
		}
		for i := range c.Items {
			check(&c.Items[i], report)
		}
	}
	return findings
}

func speculates(row *matrix.Row) bool { return row.SpecDecoding != "none" }

// jobsOnGPUs returns text such as "3 jobs on 24 GPUs".
func jobsOnGPUs(jobs, gpus int) string {
	return english.Count(jobs, "job") + " on " + english.Count(gpus, "GPU")
}

// warning returns a finding whose code [Run] fills in.
func warning(pos diag.Pos, message, hint string) diag.Diagnostic {
	return diag.NewWarning(pos, "", message, hint)
}

// note returns a finding whose code [Run] fills in.
func note(pos diag.Pos, message, hint string) diag.Diagnostic {
	return diag.NewNote(pos, "", message, hint)
}

// asWarning restates an error in a file that planning does not need.
func asWarning(d diag.Diagnostic) diag.Diagnostic {
	d.Severity = diag.Warning
	return d
}

// quoteAll returns text such as `"a", "b", "c"`.
func quoteAll(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = english.Quote(name)
	}
	return strings.Join(quoted, ", ")
}
