package rule

import "github.com/sweepplan/sweepplan/diag"

// Minutes say how long one matching job takes, start-up included, however many
// concurrencies it has. Zero leaves that kind of job to a later rule.
type Minutes struct {
	Match
	Benchmark int
	Eval      int
}

// A Budget is the GPU-hours that the matching jobs of one plan may take before
// a check warns.
type Budget struct {
	Match
	GPUHours int
}

// Forbid makes a check fail if the plan has a matching job.
type Forbid struct {
	Match
	Because string // the reason, which is shown with the error
}

// Watch names further files that the matching rows depend on. A check treats an
// edit of one as it does an edit of a row's script.
type Watch struct {
	Match

	// Files are paths or [path.Match] patterns, from the project's root.
	Files []string
	// FilePos is where each of Files stands in the settings file. It is empty
	// in a rule that was built by hand.
	FilePos []diag.Pos
}
