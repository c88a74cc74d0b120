package cli

import (
	"errors"
	"slices"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/actions"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/project"
	"github.com/sweepplan/sweepplan/matrix"
	"github.com/sweepplan/sweepplan/verify"
)

// A flagHint is the command's remedy for one kind of diagnostic. The library's
// own hint cannot name a flag, because a Go caller has none.
type flagHint struct {
	code  diag.Code
	cause error // If it is set, the diagnostic must have this cause too.
	hint  string

	// errorsOnly spares a diagnostic that the flag has already made a warning.
	errorsOnly bool
}

// flagHints is searched in order, and the first row that fits is used.
var flagHints = []flagHint{
	{
		code:       diag.RemovedEntry,
		hint:       "restore it and add a new entry instead; for a revert, pass --allow-removed",
		errorsOnly: true,
	},
	{
		code: diag.CouldAppend,
		hint: `to run just the new points, and no evals, set "append-only: true" ` +
			"or run sweepplan new --amend --append-only",
	},
	{
		code: diag.NoFingerprint,
		hint: "if the results go to the database, have --bind-command or --fingerprint-command give one",
	},
	{
		code: diag.Unbound,
		hint: "pass --bind-command to ask the launcher",
	},
	{
		code:  diag.Bind,
		cause: sweepplan.ErrLauncher,
		hint:  "--bind-command must print a JSON array with one answer for each row; see docs/launcher.md",
	},
	{
		code:  diag.InvalidValue,
		cause: sweepplan.ErrLauncher,
		hint:  "--fingerprint-command must print a JSON array with 64 hex digits for each benchmark",
	},
	{
		code:  diag.InvalidValue,
		cause: sweepplan.ErrEvalsOnly,
		hint:  "drop that field, or --evals-only",
	},
	{
		code:  diag.InvalidValue,
		cause: sweepplan.ErrAllEvals,
		hint:  "drop that field, or --all-evals",
	},
	{
		code: diag.AssumedBase,
		hint: "if another base is meant, name it with --base-ref",
	},
	{
		code:  diag.Unreadable,
		cause: project.ErrPathForm, // Unlike a Go caller's file system, the command's takes any path.
		hint:  "check the path, which is taken from the working folder",
	},
	{
		code:  diag.Limit,
		cause: actions.ErrNeedsShards,
		hint:  "split the jobs with --format shards --out DIR",
	},
	{
		code:  diag.InvalidValue,
		cause: matrix.ErrUnknownScenario,
		hint:  "pass --skip-scenarios with its name to leave those rows out",
	},
	{
		code:  diag.MissingField,
		cause: verify.ErrNoConfigKeys,
		hint:  "use --runner-type, or a plan that --save-plan wrote, which has the keys",
	},
	{
		code: diag.TooManyJobs,
		hint: "split the change, or run it with --format shards --out DIR",
	},
}

func (h flagHint) fits(d diag.Diagnostic) bool {
	if h.errorsOnly && d.Severity != diag.Error {
		return false
	}
	return d.Code == h.code && (h.cause == nil || errors.Is(d.Cause, h.cause))
}

// withFlagHints returns a copy of list in which the command's hints replace the library's.
func withFlagHints(list diag.List) diag.List {
	list = slices.Clone(list)
	for i, d := range list {
		row := slices.IndexFunc(flagHints, func(h flagHint) bool { return h.fits(d) })
		if row >= 0 {
			list[i].Hint = flagHints[row].hint
		}
	}
	return list
}
