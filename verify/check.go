package verify

import (
	"cmp"
	"errors"
	"slices"

	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// Check says which points of the jobs the attempts have measured. It fails on a
// nil attempt, on a job with no bucket or with a row that is not valid, and with the
// code limit on more than 200,000 points.
func Check(jobs jobsplit.Jobs, attempts ...*Attempt) (*Report, error) {
	if slices.Contains(attempts, nil) {
		return nil, errors.New("verify: an Attempt is nil")
	}
	hasReceipts := slices.ContainsFunc(attempts, func(a *Attempt) bool { return !a.receipts.isEmpty() })
	points, err := pointsOf(jobs, hasReceipts)
	if err != nil {
		return nil, err
	}
	c := &checker{
		jobs:       jobs,
		points:     points,
		index:      newIndex(points),
		suites:     map[string]bool{},
		unexpected: newUnexpectedResults(len(points)),
	}
	for _, p := range points {
		c.suites[p.suite] = true
	}

	// A result of any attempt can join groups, so none is counted until all are known.
	for _, a := range attempts {
		c.formGroups(a)
	}
	for i, a := range attempts {
		c.count(i, a)
		c.noteAuditResults(a)
	}
	return c.report(attempts), nil
}

// A checker holds the state of one call of [Check].
type checker struct {
	jobs       jobsplit.Jobs
	points     []*point
	index      index
	suites     map[string]bool // Those that some job has.
	unexpected *unexpectedResults
}

// formGroups joins the points that each result fits, and sets aside those that fit none.
func (c *checker) formGroups(a *Attempt) {
	for r := range a.results(a.files, c.suites) {
		fitting := c.index.find(r.description, r.receipts)
		if len(fitting) == 0 {
			c.unexpected.add(r)
		}
		joinAll(fitting)
	}
}

// count gives each group the results of one attempt. Attempts are not added up, so
// that one twin that was measured twice does not pass for both.
func (c *checker) count(attempt int, a *Attempt) {
	staleImages := c.staleEvals(a)
	counted := map[*group][]Result{}
	seen := digestSet{}
	for r := range a.results(a.files, c.suites) {
		fitting := c.index.find(r.description, r.receipts)
		if len(fitting) == 0 || !seen.add(r) {
			continue
		}
		g := fitting[0].points[0].group.root()
		g.addResult(r)
		if !r.isGood() {
			continue
		}
		image, isStale := staleImages[g]
		if isStale && len(r.receipts) == 0 {
			g.addReason("the eval may be of another image, as its attempt benchmarked only " + english.Quote(image))
		} else if len(counted[g]) < g.size {
			counted[g] = append(counted[g], r.measurement(attempt))
		}
	}
	for g, results := range counted {
		if len(results) >= len(g.counted) {
			g.counted = slices.Clip(results)
		}
	}
}

// noteAuditResults tells groups of the results that would fit them, but do not count.
func (c *checker) noteAuditResults(a *Attempt) {
	const reason = "a result in " + auditPrefix + "* does not count, as the dashboard never ingests it"
	noted := map[*twins]bool{}
	for r := range a.results(a.auditFiles, c.suites) {
		for _, t := range c.index.find(r.description, r.receipts) {
			if noted[t] {
				continue
			}
			noted[t] = true
			for _, p := range t.points {
				p.group.root().addFile(r.file)
				p.group.root().addReason(reason)
			}
		}
	}
}

func (c *checker) report(attempts []*Attempt) *Report {
	report := &Report{Jobs: c.jobs, Points: make([]Point, len(c.points))}
	for i, p := range c.points {
		g := p.group.root()
		report.Points[i] = Point{Job: &c.jobs[p.job], Conc: p.concurrency, Status: g.status(), Results: g.counted}
		report.Counts.add(g.status())
	}

	report.Gaps = make([]Gap, 0, len(c.points)-report.Counts.Done)
	var missing []*missingPoint
	for _, p := range c.points {
		status := p.group.root().status()
		if status == Missing {
			missing = append(missing, &missingPoint{point: p, gap: len(report.Gaps)})
		}
		if status != Done {
			report.Gaps = append(report.Gaps, c.gapOf(p))
		}
	}
	report.Counts.Unexpected = len(c.unexpected.seen)
	report.Unexpected, report.Warnings = c.unexpected.list(missing)

	lacksEval := slices.ContainsFunc(missing, func(p *missingPoint) bool { return p.kind == Eval })
	for _, a := range attempts {
		report.Warnings = append(report.Warnings, a.warnings...)
		if lacksEval {
			report.Uncollected = append(report.Uncollected, a.uncollected()...)
		}
	}
	report.Uncollected = sortedSet(report.Uncollected)
	report.Warnings = report.Warnings.Sorted()
	return report
}

func (c *checker) gapOf(p *point) Gap {
	job := &c.jobs[p.job]
	g := p.group.root()
	gap := Gap{
		Status:  g.status(),
		Bucket:  job.Bucket,
		Job:     p.job,
		Config:  job.Row.Config,
		Row:     rowOfGap(job.Row, p.concurrency),
		Conc:    p.concurrency,
		Files:   sortedSet(append([]string{}, g.files...)),
		Reasons: g.whyNotDone(),
	}
	if p.kind == Eval {
		gap.Suite = job.Suite.Name
	}
	return gap
}

// rowOfGap cuts a long list of concurrencies. Each gap of a job repeats its row, so
// the JSON of a report would otherwise grow with the square of that list's length.
func rowOfGap(row matrix.Row, conc int) matrix.Row {
	const maxConcs = 64
	if len(row.Conc) <= maxConcs {
		return row
	}
	row.NameConc = cmp.Or(row.NameConc, row.Conc[0])
	row.Conc = []int{conc}
	return row
}
