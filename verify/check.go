package verify

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/internal/list"
	"github.com/sweepplan/sweepplan/jobsplit"
)

// Check says which points of the jobs the attempts have measured. It fails on a
// nil attempt, and on a job with no bucket or with a row that is not valid.
func Check(jobs jobsplit.Jobs, attempts ...*Attempt) (*Report, error) {
	if slices.Contains(attempts, nil) {
		return nil, errors.New("verify: an Attempt is nil")
	}
	suites, known := map[string]bool{}, list.Set(buckets())
	for i := range jobs {
		if err := jobs[i].Row.Validate(); err != nil || !known[jobs[i].Bucket] {
			return nil, fmt.Errorf("verify: job %d: %w", i, cmp.Or(err, errors.New("its Bucket is none of package jobsplit's")))
		}
		suites[strings.ToLower(jobs[i].Suite.Name)] = true
	}
	report := &Report{Jobs: jobs, Gaps: []Gap{}}
	points := pointsOf(jobs)
	x := newIndex(points)

	var fits []fitting
	var unexpected []*result
	for n, a := range attempts {
		report.Warnings = append(report.Warnings, a.warnings...)
		for _, r := range a.results(suites) {
			if p := x.find(r); p != nil {
				fits = append(fits, fitting{r, p, n})
			} else {
				unexpected = append(unexpected, r)
			}
		}
	}
	missing := report.judge(points, fits)
	report.addUnexpected(distinct(unexpected), missing)
	report.Warnings = report.Warnings.Sorted()
	return report, nil
}

// A fitting is a result of some attempt, and a point of its group.
type fitting struct {
	*result
	point   *point
	attempt int
}

type group struct {
	size    int
	results []fitting
	judged  bool
	status  Status // empty if it is done
	files   []string
}

// judge fills in the gaps and their counts, and returns the missing points.
func (r *Report) judge(points []*point, fits []fitting) (missing []gap) {
	groups := make(map[*point]*group, len(points))
	for _, p := range points {
		if groups[p.group()] == nil {
			groups[p.group()] = &group{}
		}
		groups[p.group()].size++
	}
	for _, f := range fits {
		g := groups[f.point.group()]
		g.results = append(g.results, f)
	}
	counts := map[Status]*int{"": &r.Counts.Done, Unsure: &r.Counts.Unsure, Failed: &r.Counts.Failed, Missing: &r.Counts.Missing}
	for _, p := range points {
		g, job := groups[p.group()], &r.Jobs[p.job]
		if g.judge(); g.status == Missing {
			missing = append(missing, gap{p, len(r.Gaps)})
		}
		if *counts[g.status]++; g.status != "" {
			row := job.Row.WithConc(job.Row.Conc...)
			r.Gaps = append(r.Gaps, Gap{g.status, job.Bucket, p.job, row, "", p.concurrency, append([]string{}, g.files...)})
			if p.kind == Eval {
				r.Gaps[len(r.Gaps)-1].Suite = job.Suite.Name
			}
		}
	}
	return missing
}

// judge counts each attempt alone, so that one twin measured twice does not pass for both.
func (g *group) judge() {
	if g.judged {
		return
	}
	g.judged, g.status = true, Missing
	if len(g.results) > 0 {
		g.status = Failed
	}
	good := slices.DeleteFunc(slices.Clone(g.results), func(f fitting) bool { return !f.good() })
	if g.size == 1 && len(good) > 0 { // the usual case needs no digest
		g.status = ""
		return
	}
	resultOf := func(f fitting) *result { return f.result }
	for _, ofAttempt := range inorder.Groups(good, func(f fitting) int { return f.attempt }) {
		if g.status = Unsure; len(distinct(list.Map(ofAttempt, resultOf))) >= g.size {
			g.status = ""
			return
		}
	}
	const mostFiles = 10
	g.files = slices.Compact(slices.Sorted(slices.Values(list.Map(distinct(list.Map(g.results, resultOf)), (*result).file))))
	g.files = g.files[:min(len(g.files), mostFiles)]
}
