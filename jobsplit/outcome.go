package jobsplit

import (
	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/matrix"
)

// An Outcome is the jobs for one batch of rows, and the record of how they came about.
type Outcome struct {
	Jobs Jobs

	// Points has a result for every benchmark and eval that the mode could have
	// run, whether it runs or not.
	Points []PointResult
}

// A PointResult says what became of the benchmark, or of one eval, of a row at
// one concurrency. Its rows are those that were split, and not copies.
type PointResult struct {
	Row  *matrix.Row
	Conc int

	// Eval says that the result is about the eval by Suite, and not the benchmark.
	Eval  bool
	Suite evalselect.Suite

	// Reason says why the point runs, or why not.
	Reason evalselect.Reason

	// By is the row whose job stands for the point, if that is another row.
	By *matrix.Row

	// Merged says that [AllEvals] moved the point to an earlier row of its setup.
	// That row has a result for the point too, and this one repeats its Reason.
	Merged bool
}

// Reasons of a [PointResult], besides those of [evalselect].
const (
	Benchmarked  evalselect.Reason = "benchmarked"    // the mode benchmarks every row
	Collided     evalselect.Reason = "collided"       // the results database could not tell its eval from By's
	Trimmed      evalselect.Reason = "trimmed"        // By stands for its setup, at the lowest concurrency
	LowPrefillEP evalselect.Reason = "low-prefill-ep" // its eval was selected, and [Batch.MinPrefillEP] drops it
)

// Runs reports whether a job measures the point.
func (p PointResult) Runs() bool {
	return p.Reason == Benchmarked || p.Reason.Chosen()
}

// TakenBy returns the key of the other config whose job stands for the point. It
// returns "" if there is no such job, or it is of the point's own config.
func (p PointResult) TakenBy() string {
	if p.By == nil || p.By.Config == p.Row.Config {
		return ""
	}
	return p.By.Config
}
