package jobsplit

import (
	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/matrix"
)

// An Outcome is the jobs for some rows, and the reason for every point that the
// mode could have run and does not.
type Outcome struct {
	Jobs  Jobs
	Skips []Skip
}

// A Skip is some points of one row that get no job of their own. Its rows are
// not copies, so do not change them.
type Skip struct {
	Row    *matrix.Row
	Conc   []int
	Reason evalselect.Reason

	// Benchmark says that benchmarks are left out, and not the evals of Suite.
	Benchmark bool
	Suite     evalselect.Suite

	// By is the row whose job stands in their place, if another's does.
	By *matrix.Row
}

// Reasons for a [Skip], besides those of [evalselect].
const (
	Collided evalselect.Reason = "collided" // the results database could not tell its eval from By's
	Trimmed  evalselect.Reason = "trimmed"  // By stands for its recipe, at a lower concurrency
)
