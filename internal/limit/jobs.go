package limit

import (
	"fmt"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
)

const (
	// Jobs is the most jobs in a stored plan. Each point can be benchmarked and evaluated.
	Jobs = 2 * Points
	// JobSize is the most bytes in the JSON of one stored job.
	JobSize = 4 << 20
	// Keys is the most keys in an object of a stored plan that is not a job.
	Keys = 10_000
)

// TooManyJobs returns the error for a stored plan that passes [Jobs].
func TooManyJobs() diag.List {
	message := "the JSON passes the limit of " + english.Number(Jobs) + " jobs"
	return diag.List{diag.NewError(diag.Pos{}, diag.Limit, message, "split it into smaller plans")}
}

// JobTooLarge returns the error for a stored job that passes [JobSize].
func JobTooLarge() diag.List {
	message := fmt.Sprintf("the JSON of one job is larger than the limit of %d MiB", JobSize>>20)
	return diag.List{diag.NewError(diag.Pos{}, diag.Limit, message, "check that this is the right file")}
}

// TooManyKeys returns the error for an object that passes [Keys].
func TooManyKeys(pos diag.Pos) diag.List {
	message := "this object passes the limit of " + english.Number(Keys) + " keys"
	return diag.List{diag.NewError(pos, diag.Limit, message, "check that this is the right file")}
}
