package pointdiff

import (
	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// SetupEvals are eval jobs of one config, setup and suite.
type SetupEvals struct {
	Row   matrix.Row // of the first job
	Conc  []int      // one element for each job
	Suite string     // empty for the standard eval
}

// An eval tells one eval job from another.
type eval struct {
	point configPoint
	suite evalselect.Suite // zero for the standard eval, which only some layouts label
}

type configPoint struct {
	config string
	Point
}

// evalPoint returns a point of a row as its eval has it.
func evalPoint(row matrix.Row, conc int) configPoint {
	row.RequirePower = false // an eval measures no power
	return configPoint{config: row.Config, Point: Point{Setup: row.Fingerprint(), Conc: conc}}
}

func evalOf(job *jobsplit.Job) eval {
	e := eval{point: evalPoint(job.Row, job.Concurrencies()[0])}
	if job.Suite.Name != "" {
		e.suite = job.Suite
	}
	return e
}

// Evals returns, by config, the evals that only the head has and those that only
// the base has. Each job must measure one point. The eval of a point that diffs
// count as changed is the same eval in both revisions.
func Evals(headJobs, baseJobs jobsplit.Jobs, diffs []Config) (gained, lost map[string][]SetupEvals) {
	successors := map[configPoint]configPoint{}
	for _, diff := range diffs {
		for _, setup := range diff.Changed {
			for _, conc := range setup.Conc {
				successors[evalPoint(setup.OldRow, conc)] = evalPoint(setup.Row, conc)
			}
		}
	}
	headEvals := make([]eval, len(headJobs))
	for i := range headJobs {
		headEvals[i] = evalOf(&headJobs[i])
	}
	baseEvals := make([]eval, len(baseJobs))
	for i := range baseJobs {
		baseEvals[i] = evalOf(&baseJobs[i])
		if successor, changed := successors[baseEvals[i].point]; changed {
			baseEvals[i].point = successor
		}
	}
	return bySetup(unmatched(headJobs, headEvals, baseEvals)), bySetup(unmatched(baseJobs, baseEvals, headEvals))
}

// unmatched returns the jobs that are left once each of others has been matched
// with one equal eval. There is one element of evals for each job.
func unmatched(jobs jobsplit.Jobs, evals, others []eval) jobsplit.Jobs {
	available := map[eval]int{}
	for _, e := range others {
		available[e]++
	}
	var left jobsplit.Jobs
	for i, e := range evals {
		if available[e] > 0 {
			available[e]--
		} else {
			left = append(left, jobs[i])
		}
	}
	return left
}

func bySetup(jobs jobsplit.Jobs) map[string][]SetupEvals {
	withoutConc := func(job jobsplit.Job) eval {
		e := evalOf(&job)
		e.point.Conc = 0
		return e
	}
	setups := map[string][]SetupEvals{}
	for _, group := range inorder.Groups(jobs, withoutConc) {
		setup := SetupEvals{Row: group[0].Row, Suite: group[0].Suite.Name}
		for _, job := range group {
			setup.Conc = append(setup.Conc, job.Concurrencies()...)
		}
		setups[setup.Row.Config] = append(setups[setup.Row.Config], setup)
	}
	return setups
}
