package sweepplan

import "github.com/sweepplan/sweepplan/diag"

// An Omission is a part of a config that was asked for and is not run, or not
// run on this entry's account.
type Omission struct {
	Config string
	Cause  Cause
	Evals  bool // evals were left out, not benchmarks

	// Points counts what was left out. It is 0 for a whole scenario of an entry,
	// which is not expanded.
	Points int

	Filter string   // if Filtered: the flag or entry field, such as "max-tp"
	By     diag.Pos // if Taken: the entry that runs it
}

// A Cause is the reason for an [Omission].
type Cause string

// The causes.
const (
	Filtered Cause = "filtered" // a filter of the selection or entry excludes it
	Taken    Cause = "taken"    // an earlier entry runs it
	Trimmed  Cause = "trimmed"  // [Options.TrimConc] keeps a lower concurrency of its recipe
	InBase   Cause = "in-base"  // the entry is append-only, and the base has it
)

// omit adds o to list, or its points to the last omission if that is the same.
func omit(list []Omission, o Omission) []Omission {
	if n := len(list); n > 0 {
		last := list[n-1]
		if last.Points = o.Points; last == o {
			list[n-1].Points += o.Points
			return list
		}
	}
	return append(list, o)
}
