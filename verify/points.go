package verify

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// A point is a job at one concurrency.
type point struct {
	description
	job         int // Its index among the jobs.
	concurrency int
	identity    jobIdentity // Set only if some attempt has receipts.
	group       *group
}

// pointsOf returns the points of the jobs in order, each in a group of its own.
func pointsOf(jobs jobsplit.Jobs, withIdentities bool) ([]*point, error) {
	count := 0
	for i := range jobs {
		count += len(jobs[i].Concurrencies())
	}
	if count > limit.Jobs {
		message := "the plan passes the limit of " + english.Number(limit.Jobs) + " points"
		return nil, diag.List{diag.NewError(diag.Pos{}, diag.Limit, message, "split it into smaller plans")}
	}
	points := make([]*point, 0, count)
	for i := range jobs {
		job := &jobs[i]
		if err := job.Row.Validate(); err != nil {
			return nil, fmt.Errorf("verify: job %d: %w", i, err)
		}
		if !job.Bucket.IsValid() {
			return nil, fmt.Errorf("verify: job %d: its Bucket is none of package jobsplit's", i)
		}
		shared := point{description: describeJob(job), job: i}
		if withIdentities {
			text, err := job.MarshalJSON()
			if err == nil {
				shared.identity, err = identityOf(text)
			}
			if err != nil {
				return nil, fmt.Errorf("verify: job %d cannot be compared with receipts: %w", i, err)
			}
		}
		for _, conc := range job.Concurrencies() {
			p := shared
			p.concurrency = conc
			p.conc = strconv.Itoa(conc)
			p.group = &group{size: 1}
			points = append(points, &p)
		}
	}
	return points, nil
}

// describeJob returns what the points of a job share, which is all but conc.
func describeJob(job *jobsplit.Job) description {
	d := description{
		fingerprint: strings.ToLower(job.RecipeFingerprint()),
		values:      valuesOfRow(&job.Row),
	}
	d.kind = benchmarkKind(&job.Row)
	if job.Bucket.IsEval() {
		d.kind = Eval
		d.suite = strings.ToLower(job.Suite.Name)
	}
	return d
}

func benchmarkKind(row *matrix.Row) Kind {
	if isAgentic(row) {
		return AgenticBenchmark
	}
	return FixedBenchmark
}
