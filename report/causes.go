package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/internal/list"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/verify"
)

// A trait is something that the jobs of a lost group of points have in common.
type trait struct {
	bucket      jobsplit.Bucket // empty for any
	what, value string          // empty for the whole bucket
}

// traitsOf returns the simplest first.
func traitsOf(job *jobsplit.Job) []trait {
	row := &job.Row
	stage := "benchmark"
	if job.Bucket.IsEval() {
		stage = "eval"
	}
	plain := []trait{
		{"", "on runner", row.Runner}, {"", "of framework", row.Framework}, {"", "of model", row.ModelPrefix},
		{"", "of precision", row.Precision}, {"", "of workload", workload(*row)}, {"", "with image", row.Image},
		{"", "of any " + stage, ""},
	}
	if !job.Bucket.IsEval() && job.EvalReason.Chosen() {
		plain = slices.Insert(plain, 0, trait{"", "of a benchmark that is also marked for an eval (run-eval)", ""})
	}
	if job.Bucket.IsEval() && job.Suite.Name != "" {
		plain = append(plain, trait{"", "of suite", job.Suite.Name})
	}
	traits := append([]trait{{bucket: job.Bucket}}, plain...)
	for _, t := range plain {
		traits = append(traits, trait{job.Bucket, t.what, t.value})
	}
	return traits
}

// A cause is a trait of which every point is missing, or every point has failed.
type cause struct {
	trait
	points int
	status verify.Status
}

// causesOf names each whole bucket that is lost, and then the traits that
// explain the most of the other gaps.
func causesOf(r *verify.Report) (causes []cause) {
	planned, lost := map[trait]int{}, map[cause][]int{}
	var order []cause
	for i := range r.Jobs {
		points := len(r.Jobs[i].Concurrencies())
		for _, t := range traitsOf(&r.Jobs[i]) {
			planned[t] += points
		}
	}
	for i, g := range r.Gaps {
		if g.Job < 0 || g.Job >= len(r.Jobs) {
			return nil // a report that was read from JSON has no jobs
		}
		for _, t := range traitsOf(&r.Jobs[g.Job]) {
			c := cause{t, planned[t], g.Status}
			order, lost[c] = append(order, c), append(lost[c], i)
		}
	}
	order = slices.DeleteFunc(inorder.Distinct(order), func(c cause) bool { return len(lost[c]) < c.points || c.status == verify.Unsure })
	slices.SortStableFunc(order, func(a, b cause) int {
		if (a.what == "") != (b.what == "") {
			return len(a.what) - len(b.what)
		}
		return b.points - a.points
	})
	const leastPoints = 3 // fewer share a trait by chance
	explained := map[int]bool{}
	for _, c := range order {
		news := slices.DeleteFunc(lost[c], func(i int) bool { return explained[i] })
		if c.what == "" || len(news) >= leastPoints {
			causes = append(causes, c)
			maps.Copy(explained, list.Set(news))
		}
	}
	return causes
}

func (c cause) sentence(quote func(string) string) string {
	fate := map[verify.Status]string{verify.Missing: "is missing", verify.Failed: "has failed", verify.Unsure: "is unsure"}[c.status]
	if c.what == "" {
		return fmt.Sprintf("the whole bucket %s %s (%s)", quote(string(c.bucket)), fate, english.Count(c.points, "point"))
	}
	which := c.what
	if c.value != "" {
		which += " " + quote(c.value)
	}
	if c.bucket != "" {
		which += " in " + quote(string(c.bucket))
	}
	return fmt.Sprintf("every point %s %s (%s)", which, fate, english.Count(c.points, "point"))
}

// mislabelled returns a sentence for each set of fields in which results differ
// from the missing points that they are near to, the commonest first.
func mislabelled(r *verify.Report, quote func(string) string) (sentences []string) {
	near := slices.DeleteFunc(slices.Clone(r.Unexpected), func(u verify.Unexpected) bool { return len(u.Differences) == 0 })
	fieldsOf := func(u verify.Unexpected) string {
		return strings.Join(list.Map(u.Differences, func(d verify.Difference) string { return quote(d.Field) }), " and ")
	}
	groups := inorder.Groups(near, fieldsOf)
	slices.SortStableFunc(groups, func(a, b []verify.Unexpected) int { return len(b) - len(a) })
	for _, alike := range groups {
		sentences = append(sentences, fmt.Sprintf("%s would fit a missing point but for %s: mislabelled, or not run as planned; a rerun may not cure that",
			english.Count(len(alike), "unexpected result"), fieldsOf(alike[0])))
	}
	return sentences
}
