package verify

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/jobsplit"
)

// Rerun returns each job that has a point not done, in order, as
// [jobsplit.Job.Remaining] gives it for those points. It fails if Jobs lacks one,
// as it does in a report that was read from JSON until the caller sets it.
//
// [Report.RerunWith] also says where running a job again will not help.
func (r *Report) Rerun() (jobsplit.Jobs, error) {
	jobs, _, err := r.RerunWith(Filter{})
	return jobs, err
}

// RerunWith is [Report.Rerun] for the jobs that pass a filter. Its warnings are
// those of [Filter.Apply], and one for each kind of wrong label that running these
// jobs again will not cure; see [Unexpected.Mislabelled].
func (r *Report) RerunWith(filter Filter) (jobs jobsplit.Jobs, warnings diag.List, err error) {
	lacksJob := func(g Gap) bool { return g.Job < 0 || g.Job >= len(r.Jobs) }
	if r == nil || r.Gaps == nil || slices.ContainsFunc(r.Gaps, lacksJob) {
		return nil, nil, errors.New("verify: the Report lacks the Jobs that were checked")
	}
	type jobAtConc struct{ job, conc int }
	notDone := make(map[jobAtConc]bool, len(r.Gaps))
	for _, g := range r.Gaps {
		notDone[jobAtConc{job: g.Job, conc: g.Conc}] = true
	}
	s, err := newSelector(filter, r.Jobs)
	if err != nil {
		return nil, nil, err
	}
	jobs, warnings = s.remaining(func(job, conc int) bool { return notDone[jobAtConc{job: job, conc: conc}] })
	return jobs, append(warnings, r.labelWarnings(s)...), nil
}

// labelWarnings returns a warning for each set of fields in which results of the
// selected jobs are mislabelled.
func (r *Report) labelWarnings(s *selector) diag.List {
	var mislabelled []Unexpected
	for _, u := range r.Unexpected {
		isNear := u.Near >= 0 && u.Near < len(r.Gaps)
		if isNear && u.Mislabelled() && s.excludes(&r.Jobs[r.Gaps[u.Near].Job]) == "" {
			mislabelled = append(mislabelled, u)
		}
	}
	var warnings diag.List
	for _, alike := range inorder.Groups(mislabelled, differingFields) {
		first := alike[0]
		var labels []string
		for _, d := range first.Differences {
			labels = append(labels, d.Field+" "+english.Quote(d.Found)+" instead of "+english.Quote(d.Planned))
		}
		const format = "running again will not help %s whose result came under another label; this file has %s"
		message := fmt.Sprintf(format, english.Count(len(alike), "point"), strings.Join(labels, " and "))
		const hint = "first make the job run as planned, and label its result so"
		warnings = append(warnings, diag.NewWarning(diag.Pos{File: first.File}, diag.NearMiss, message, hint))
	}
	return warnings
}

func differingFields(u Unexpected) string {
	var names []string
	for _, d := range u.Differences {
		names = append(names, d.Field)
	}
	return strings.Join(names, " ")
}
