package report

import (
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/jobsplit"
)

// writePoints shows, for each config, what it serves, and at which concurrencies
// each of its items is benchmarked and evaluated.
func (c *summaryComment) writePoints() {
	jobs := make([]*jobsplit.Job, len(c.jobs))
	for i := range c.jobs {
		jobs[i] = &c.jobs[i]
	}
	// Stored jobs may have no config key, and then one name can stand for several images.
	configs := inorder.Groups(jobs, func(job *jobsplit.Job) [4]string {
		return [...]string{configOf(&job.Row), job.Row.Model, job.Row.Image, job.Row.Runner}
	})
	shown := min(len(configs), c.limit)
	for _, ofConfig := range configs[:shown] {
		c.writePointsOfConfig(ofConfig)
	}
	if shown < len(configs) {
		c.line("\nAnd %s.", english.Count(len(configs)-shown, "more config"))
		c.cut = true
	}
}

func (c *summaryComment) writePointsOfConfig(jobs []*jobsplit.Job) {
	type item struct {
		pos      diag.Pos
		workload string
		shape    string
	}
	first := jobs[0].Row
	c.line("\n%s serves %s.", c.quote(configOf(&first)), software(first, c.quote))
	c.line("\n| Workload | Parallelism | GPUs | Benchmarked at | Evaluated at |\n|:--|:--|--:|:--|:--|")
	items := inorder.Groups(jobs, func(job *jobsplit.Job) item {
		return item{pos: job.Row.Pos, workload: workload(job.Row), shape: shape(job.Row)}
	})
	shown := min(len(items), 4*c.limit)
	for _, ofItem := range items[:shown] {
		row := ofItem[0].Row
		c.tableRow(
			cell(c.quote(workload(row))),
			cell(c.quote(shape(row))),
			english.Number(row.GPUs()),
			c.benchmarkedAt(ofItem),
			c.evaluatedAt(ofItem),
		)
	}
	if shown < len(items) {
		c.tableRow("and "+english.Count(len(items)-shown, "more item"), "", "", "", "")
		c.cut = true
	}
}

func (c *summaryComment) benchmarkedAt(jobs []*jobsplit.Job) string {
	var concs []int
	for _, job := range jobs {
		if !job.Bucket.IsEval() {
			concs = append(concs, job.Concurrencies()...)
		}
	}
	return c.numbers(concs, c.limit)
}

// evaluatedAt lists the evaluated concurrencies, suite by suite.
func (c *summaryComment) evaluatedAt(jobs []*jobsplit.Job) string {
	evals := slices.DeleteFunc(slices.Clone(jobs), func(job *jobsplit.Job) bool { return !job.Bucket.IsEval() })
	var parts []string
	for _, ofSuite := range inorder.Groups(evals, func(job *jobsplit.Job) string { return job.Suite.Name }) {
		var concs []int
		for _, job := range ofSuite {
			concs = append(concs, job.Concurrencies()...)
		}
		part := c.numbers(concs, c.limit)
		if suite := ofSuite[0].Suite.Name; suite != "" {
			part += " by " + cell(c.quote(suite))
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "; ")
}
