package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/verify"
)

const (
	// causesOnScreen leaves room for every bucket and for a few other causes.
	causesOnScreen = 12

	// minPointsOfCause is the fewest gaps that a trait must explain, as fewer can
	// share one by chance.
	minPointsOfCause = 3
)

// likelyCauses returns a sentence for each thing that may explain the gaps.
func (w *gapWriter) likelyCauses() []string {
	var sentences []string
	if len(w.Uncollected) > 0 {
		runs := english.Count(len(w.Uncollected), "eval job")
		example := w.quote(w.path(w.Uncollected[0]))
		sentences = append(sentences, runs+" left metadata but no result, so evals were not collected; see "+example)
	}
	if files := w.uncountedFiles(); len(files) > 0 {
		const format = "%s came with a result only in %s, which the dashboard never ingests; see %s"
		points := english.Count(len(files), "missing point")
		sentences = append(sentences, fmt.Sprintf(format, points, w.quote("power_audit_*"), w.quote(w.path(files[0]))))
	}
	onlyMissing := w.Counts.Missing > 0 && w.Counts == verify.Counts{Missing: w.Counts.Missing}
	if onlyMissing && len(sentences) == 0 {
		sentences = append(sentences, "no result was found at all; check that the artifacts were downloaded")
	}
	sentences = append(sentences, w.nearMissCauses()...)
	for _, c := range w.causes {
		sentences = append(sentences, c.sentence(w.quote))
	}
	return sentences
}

// uncountedFiles returns a file for each point that is missing although it has a result.
func (v *verification) uncountedFiles() []string {
	var files []string
	for i := range v.Gaps {
		if g := &v.Gaps[i]; g.Status == verify.Missing && len(g.Files) > 0 {
			files = append(files, g.Files[0])
		}
	}
	return files
}

// nearMissCauses returns a sentence for each set of fields in which results differ
// from the missing points that they are near to, the commonest first.
func (w *gapWriter) nearMissCauses() []string {
	var nearMisses []*verify.Unexpected
	for i := range w.Unexpected {
		if len(w.Unexpected[i].Differences) > 0 {
			nearMisses = append(nearMisses, &w.Unexpected[i])
		}
	}
	fieldsOf := func(u *verify.Unexpected) string {
		var names []string
		for _, d := range u.Differences {
			names = append(names, w.quote(d.Field))
		}
		return strings.Join(names, " and ")
	}
	groups := inorder.Groups(nearMisses, fieldsOf)
	slices.SortStableFunc(groups, func(a, b []*verify.Unexpected) int { return cmp.Compare(len(b), len(a)) })

	var sentences []string
	for _, alike := range groups {
		meaning := "they may be of another plan or job"
		if alike[0].Mislabelled() {
			meaning = "the job is mislabelled or not run as planned, and a rerun will not cure that"
		}
		results := english.Count(len(alike), "unexpected result")
		sentences = append(sentences, results+" would fit a missing point but for "+fieldsOf(alike[0])+": "+meaning)
	}
	return sentences
}

// A trait is something that jobs have in common.
type trait struct {
	bucket jobsplit.Bucket // It is empty for jobs of any bucket.
	phrase string          // It follows "every point", and is empty for a whole bucket.
	value  string          // It follows the phrase, if it is not empty.
}

func (t trait) isWholeBucket() bool {
	return t.phrase == ""
}

func stageOf(bucket jobsplit.Bucket) string {
	if bucket.IsEval() {
		return "eval"
	}
	return "benchmark"
}

// traitsOf returns the traits of a job, the simplest first.
func traitsOf(job *jobsplit.Job) []trait {
	row := &job.Row
	var general []trait
	if !job.Bucket.IsEval() && job.EvalReason.Chosen() {
		general = append(general, trait{phrase: "of a benchmark that is also marked for an eval (run-eval)"})
	}
	general = append(general,
		trait{phrase: "on runner", value: row.Runner},
		trait{phrase: "of framework", value: row.Framework},
		trait{phrase: "of model", value: row.ModelPrefix},
		trait{phrase: "of precision", value: row.Precision},
		trait{phrase: "of workload", value: workload(*row)},
		trait{phrase: "with image", value: row.Image},
		trait{phrase: "of any " + stageOf(job.Bucket)},
	)
	if job.Bucket.IsEval() && job.Suite.Name != "" {
		general = append(general, trait{phrase: "of suite", value: job.Suite.Name})
	}
	traits := append([]trait{{bucket: job.Bucket}}, general...)
	for _, t := range general {
		t.bucket = job.Bucket
		traits = append(traits, t)
	}
	return traits
}

// A cause is a trait of which every point is missing, or every point has failed.
type cause struct {
	trait
	status verify.Status
	points int
	jobs   []int // Their indexes in the report's Jobs.
}

// causesOf names each whole bucket that is lost, and then the traits that explain
// the most of the other gaps.
func causesOf(r *verify.Report) []cause {
	candidates := lostTraits(r)
	slices.SortStableFunc(candidates, func(a, b cause) int {
		switch {
		case a.isWholeBucket() == b.isWholeBucket():
			return cmp.Compare(b.points, a.points)
		case a.isWholeBucket():
			return -1
		}
		return 1
	})

	unexplained := map[int]int{} // The number of gaps of each job.
	for i := range r.Gaps {
		unexplained[r.Gaps[i].Job]++
	}
	var causes []cause
	for _, c := range candidates {
		explains := 0
		for _, job := range c.jobs {
			explains += unexplained[job]
		}
		if !c.isWholeBucket() && explains < minPointsOfCause {
			continue
		}
		causes = append(causes, c)
		for _, job := range c.jobs {
			delete(unexplained, job)
		}
	}
	return causes
}

// lostTraits returns every trait whose points are all missing or have all failed. A
// report that was read from JSON has no jobs, and so gives none.
func lostTraits(r *verify.Report) []cause {
	type jobStatus struct {
		job    int
		status verify.Status
	}
	gapsOf := map[jobStatus]int{}
	for i := range r.Gaps {
		gapsOf[jobStatus{job: r.Gaps[i].Job, status: r.Gaps[i].Status}]++
	}

	var candidates []*cause
	byTrait := map[trait]*cause{}
	for i := range r.Jobs {
		points := len(r.Jobs[i].Concurrencies())
		var status verify.Status // It stays empty unless the whole job is lost in one way.
		switch points {
		case gapsOf[jobStatus{job: i, status: verify.Missing}]:
			status = verify.Missing
		case gapsOf[jobStatus{job: i, status: verify.Failed}]:
			status = verify.Failed
		}
		for _, t := range traitsOf(&r.Jobs[i]) {
			c := byTrait[t]
			if c == nil {
				c = &cause{trait: t, status: status}
				byTrait[t] = c
				candidates = append(candidates, c)
			}
			if c.status != status {
				c.status = ""
			}
			if c.status != "" {
				c.points += points
				c.jobs = append(c.jobs, i)
			}
		}
	}
	var lost []cause
	for _, c := range candidates {
		if c.status != "" {
			lost = append(lost, *c)
		}
	}
	return lost
}

func (c cause) sentence(quote func(string) string) string {
	subject := "every point " + c.phrase
	if c.value != "" {
		subject += " " + quote(c.value)
	}
	if c.isWholeBucket() {
		subject = "the whole bucket " + quote(string(c.bucket))
	} else if c.bucket != "" {
		subject += " in " + quote(string(c.bucket))
	}
	verb := "is missing"
	if c.status == verify.Failed {
		verb = "has failed"
	}
	return fmt.Sprintf("%s %s (%s)", subject, verb, english.Count(c.points, "point"))
}
