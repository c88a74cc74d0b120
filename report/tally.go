package report

import (
	"cmp"
	"slices"

	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
	"github.com/sweepplan/sweepplan/rule"
)

// A tally counts some jobs under a name.
type tally struct {
	name       string
	benchmarks int
	evals      int
	gpus       int
	cost       rule.Cost
}

// talliesOf returns a tally of one job for each of jobs.
func talliesOf(jobs jobsplit.Jobs, minutes []rule.Minutes) []tally {
	tallies := make([]tally, len(jobs))
	for i := range jobs {
		t := tally{gpus: jobs[i].Row.GPUs(), cost: rule.CostOf(jobs[i:i+1], minutes)}
		if jobs[i].Bucket.IsEval() {
			t.evals = 1
		} else {
			t.benchmarks = 1
		}
		tallies[i] = t
	}
	return tallies
}

func (t *tally) add(other tally) {
	t.benchmarks += other.benchmarks
	t.evals += other.evals
	t.gpus += other.gpus
	t.cost = t.cost.Plus(other.cost)
}

func sum(name string, tallies []tally) tally {
	total := tally{name: name}
	for _, t := range tallies {
		total.add(t)
	}
	return total
}

// countedJobs are jobs that have been priced, so that they can be summed in
// several ways.
type countedJobs struct {
	jobs    jobsplit.Jobs
	tallies []tally // one for each job
}

func count(jobs jobsplit.Jobs, minutes []rule.Minutes) countedJobs {
	return countedJobs{jobs: jobs, tallies: talliesOf(jobs, minutes)}
}

// by sums the jobs by name, those with the most GPUs first. Each of always is
// listed even if it has no job.
func (c countedJobs) by(nameOf func(*matrix.Row) string, always ...string) []tally {
	var sums []tally
	indexOf := map[string]int{}
	add := func(name string, t tally) {
		if _, listed := indexOf[name]; !listed {
			indexOf[name] = len(sums)
			sums = append(sums, tally{name: name})
		}
		sums[indexOf[name]].add(t)
	}
	for _, name := range always {
		add(name, tally{})
	}
	for i := range c.jobs {
		add(nameOf(&c.jobs[i].Row), c.tallies[i])
	}
	slices.SortStableFunc(sums, func(a, b tally) int { return cmp.Compare(b.gpus, a.gpus) })
	return sums
}

// configOf falls back on the exp-name, as stored jobs may have no config key.
func configOf(row *matrix.Row) string {
	if row.Config == "" {
		return row.ExpName()
	}
	return row.Config
}

func runnerOf(row *matrix.Row) string { return row.Runner }

func hardwareOf(row *matrix.Row) string { return row.Hardware() }

// dearestFirst returns the tallies that have a price, ordered by it.
func dearestFirst(tallies []tally) []tally {
	priced := slices.DeleteFunc(slices.Clone(tallies), func(t tally) bool { return !t.cost.Priced() })
	slices.SortStableFunc(priced, byCost)
	return priced
}

// byCost orders tallies from the dearest to the cheapest.
func byCost(a, b tally) int { return cmp.Compare(b.cost.GPUSeconds, a.cost.GPUSeconds) }

// firstOf returns the tallies to list. If there are more than limit, it also
// returns the sum of the others.
func firstOf(tallies []tally, limit int, noun string) (listed []tally, others *tally) {
	if len(tallies) <= limit+1 {
		return tallies, nil
	}
	name := "and " + english.Count(len(tallies)-limit, "more "+noun)
	return tallies[:limit], new(sum(name, tallies[limit:]))
}

// hours returns the GPU-hours of a tally for a table.
func (t tally) hours() string {
	switch {
	case t.benchmarks+t.evals == 0:
		return "0"
	case !t.cost.Priced():
		return "unpriced"
	case t.cost.AtLeast():
		return "at least " + t.cost.Figure()
	}
	return t.cost.Figure()
}
