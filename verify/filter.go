package verify

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/internal/keymatch"
	"github.com/sweepplan/sweepplan/internal/spell"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// A Filter chooses among stored jobs, so that some can be left for later. A job
// must pass every field that is set, so the zero value chooses all. A nil list is
// not set, and an empty one passes nothing.
type Filter struct {
	// ConfigKeys are keys or patterns, as in [matrix.Selection]. One that matches no
	// job of the plan is an error, and so is a plan that has no keys.
	ConfigKeys []string

	// Runners are runner labels. One that selects no job gets a warning.
	Runners []string

	NoEvals   bool // Leave out the evals.
	EvalsOnly bool // Leave out the benchmarks.
}

// ErrNoConfigKeys is the cause of the error for ConfigKeys on a plan that has none.
var ErrNoConfigKeys = errors.New("the plan has no config keys")

// Apply returns the jobs that pass the filter, in order and ready to be started,
// as [jobsplit.Job.Remaining] gives them. That is what a rerun would start if no
// job had a result.
//
// The warnings count the jobs that were left out, and say so if none is left. An
// error holds a [diag.List].
func (f Filter) Apply(jobs jobsplit.Jobs) (chosen jobsplit.Jobs, warnings diag.List, err error) {
	s, err := newSelector(f, jobs)
	if err != nil {
		return nil, nil, err
	}
	chosen, warnings = s.remaining(func(job, conc int) bool { return true })
	return chosen, warnings, nil
}

// A selector is a filter whose patterns are resolved against the jobs of a plan.
type selector struct {
	Filter
	planned jobsplit.Jobs
	configs map[string]bool // The keys that ConfigKeys stand for.
}

func newSelector(f Filter, planned jobsplit.Jobs) (*selector, error) {
	if f.NoEvals && f.EvalsOnly {
		const message = "leaving out both evals and benchmarks leaves no job"
		return nil, diag.List{diag.NewError(diag.Pos{}, diag.InvalidValue, message, "ask for only one of the two")}
	}
	s := &selector{Filter: f, planned: planned, configs: map[string]bool{}}
	if f.ConfigKeys == nil || len(planned) == 0 {
		return s, nil
	}

	known := map[string]bool{}
	for i := range planned {
		known[planned[i].Row.Config] = true
	}
	delete(known, "")
	if len(known) == 0 {
		const message = "jobs cannot be chosen by config key, because this plan has no config-key in its rows"
		const hint = "choose them by runner, or use a plan that was saved with its config keys"
		return nil, diag.List{diag.NewError(diag.Pos{}, diag.MissingField, message, hint).WithCause(ErrNoConfigKeys)}
	}
	set := keymatch.NewSet(slices.Sorted(maps.Keys(known)), func(key string) bool { return known[key] })
	keys, errs := set.Resolve(f.ConfigKeys)
	if err := errs.Err(); err != nil {
		return nil, err
	}
	for _, key := range keys {
		s.configs[key] = true
	}
	return s, nil
}

// excludes returns why the filter leaves a job out, or "" if it does not. The
// reason completes a phrase such as "3 jobs".
func (s *selector) excludes(job *jobsplit.Job) string {
	switch {
	case s.NoEvals && job.Bucket.IsEval():
		return "among the evals"
	case s.EvalsOnly && !job.Bucket.IsEval():
		return "among the benchmarks"
	case s.ConfigKeys != nil && !s.configs[job.Row.Config]:
		return "of other configs"
	case s.Runners != nil && !slices.Contains(s.Runners, job.Row.Runner):
		return "on " + english.Quote(job.Row.Runner)
	}
	return ""
}

// remaining returns the jobs that have a point to run and pass the filter, with
// only those points. It knows a job by its index in the plan.
func (s *selector) remaining(toRun func(job, conc int) bool) (jobsplit.Jobs, diag.List) {
	var chosen []int
	var leftOut []string // The reason for each job.
	for i := range s.planned {
		job := &s.planned[i]
		if !slices.ContainsFunc(job.Concurrencies(), func(conc int) bool { return toRun(i, conc) }) {
			continue
		}
		if reason := s.excludes(job); reason != "" {
			leftOut = append(leftOut, reason)
		} else {
			chosen = append(chosen, i)
		}
	}
	jobs := make(jobsplit.Jobs, 0, len(chosen))
	for _, i := range chosen {
		jobs = append(jobs, s.planned[i].Remaining(func(conc int) bool { return toRun(i, conc) }))
	}

	warnings := s.unmatchedRunners(jobs)
	if len(leftOut) > 0 {
		warnings = append(warnings, leftOutWarning(leftOut, len(chosen)))
	}
	if len(chosen) == 0 {
		warnings = append(warnings, s.noJobsWarning(len(leftOut)))
	}
	return jobs, warnings
}

func leftOutWarning(reasons []string, chosen int) diag.Diagnostic {
	var counts []string
	for _, alike := range inorder.Groups(reasons, func(reason string) string { return reason }) {
		counts = append(counts, english.Number(len(alike))+" "+alike[0])
	}
	all := english.Count(len(reasons)+chosen, "job")
	message := fmt.Sprintf("the filter left out %s of %s: ", english.Number(len(reasons)), all)
	const hint = "keep this plan, and run them from it later"
	return diag.NewWarning(diag.Pos{}, diag.LeftOut, message+strings.Join(counts, ", "), hint)
}

func (s *selector) noJobsWarning(leftOut int) diag.Diagnostic {
	switch {
	case len(s.planned) == 0:
		const message = "there are no jobs to run, because the plan is empty"
		return diag.NewWarning(diag.Pos{}, diag.NoJobs, message, "check that it is the right plan")
	case leftOut > 0:
		const message = "there are no jobs to run, because the filter left out all of them"
		return diag.NewWarning(diag.Pos{}, diag.NoJobs, message, "widen the filter")
	}
	return diag.NewNote(diag.Pos{}, diag.NoJobs, "there are no jobs to run, because every point is done", "")
}

// unmatchedRunners warns of each label that none of the chosen jobs has.
func (s *selector) unmatchedRunners(chosen jobsplit.Jobs) diag.List {
	var warnings diag.List
	for _, label := range inorder.Distinct(s.Runners) {
		if !slices.ContainsFunc(chosen, func(job jobsplit.Job) bool { return job.Row.Runner == label }) {
			message := "the runner label " + english.Quote(label) + " selects no job"
			warnings = append(warnings, diag.NewWarning(diag.Pos{}, diag.UnmatchedFilter, message, s.runnerHint(label)))
		}
	}
	return warnings
}

// runnerHint names the plan's other labels of the same hardware, or else the nearest label.
func (s *selector) runnerHint(label string) string {
	jobsOn := map[string]int{}
	for i := range s.planned {
		jobsOn[s.planned[i].Row.Runner]++
	}
	labels := slices.Sorted(maps.Keys(jobsOn))
	var alike []string
	for _, other := range labels {
		if other != label && hardwareOf(other) == hardwareOf(label) {
			alike = append(alike, english.Quote(other)+" with "+english.Count(jobsOn[other], "job"))
		}
	}
	switch {
	case len(alike) > 0:
		return "on the same hardware, the plan has " + strings.Join(alike, " and ")
	case jobsOn[label] > 0:
		return "the plan's jobs on it are done, or the rest of the filter left them out"
	case len(labels) == 0:
		return "check that it is the right plan"
	}
	return spell.Hint(label, labels)
}

func hardwareOf(label string) string {
	return matrix.Row{Runner: label}.Hardware()
}
