package evalselect

// A Reason says why a row is evaluated, or why not.
type Reason string

// Reasons for choosing a row.
const (
	Highest Reason = "highest" // it has its group's highest concurrency, which may be the median too
	Median  Reason = "median"  // it has its group's median concurrency
	All     Reason = "all"     // [SelectAll] chose it

	Fallback Reason = "fallback" // [Policy.EveryDeployment] chose it
	InSuite  Reason = "in-suite" // one of [Policy.Suites] evaluates it
	Lowest   Reason = "lowest"   // trimming moved the eval of its setup to it
	Unstated Reason = "unstated" // it was read from JSON, which says that it is chosen but not why
)

// Reasons for passing a row over.
const (
	OtherSeqLen Reason = "other-seq-len" // the policy does not name its sequence length
	BelowFloor  Reason = "below-floor"   // it has no concurrency at or above the floor
	Outranked   Reason = "outranked"     // other rows of its group were chosen
	Merged      Reason = "merged"        // [SelectAll] merged it into an earlier row
)

// Chosen reports whether r is a reason for choosing a row.
func (r Reason) Chosen() bool {
	switch r {
	case Highest, Median, All, Fallback, InSuite, Lowest, Unstated:
		return true
	}
	return false
}

// A Decision is what became of one row.
type Decision struct {
	Reason Reason

	// Conc is the concurrencies of a chosen row's eval job: the row's own, and
	// those of any rows merged into it.
	Conc []int

	// EvalConc is the one of Conc that a chosen multi-node row is evaluated at.
	// It is zero if all of Conc are.
	EvalConc int

	// By is the index of the row that was chosen instead, if Reason is
	// [Outranked] or [Merged], or that of its deployment's [Fallback], and
	// otherwise -1.
	By int
}
