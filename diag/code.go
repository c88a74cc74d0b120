package diag

// A Code names a kind of diagnostic. A code keeps its meaning for good; later
// releases may add new ones.
type Code string

// Codes of errors. Where one blocks nothing, as in an old entry or an allowed
// removal, it comes as a warning or note.
const (
	Unreadable        Code = "unreadable"         // a file is missing or cannot be read
	Unwritable        Code = "unwritable"         // an output file cannot be written
	Conflict          Code = "conflict"           // the two sides of a merge changed the same entry
	Syntax            Code = "syntax"             // a file is not one YAML document in UTF-8
	Limit             Code = "limit"              // the input passes a stated limit
	DuplicateKey      Code = "duplicate-key"      // a field or config is defined twice
	UnknownField      Code = "unknown-field"      // a field has no meaning where it stands
	MissingField      Code = "missing-field"      // a required field is absent
	InvalidValue      Code = "invalid-value"      // a value is of the wrong type, out of range, or at odds with another
	UnsupportedLayout Code = "unsupported-layout" // a file is in a layout that is not read, or not turned on
	UnknownConfig     Code = "unknown-config"     // a key or pattern matches no config
	RemovedEntry      Code = "removed-entry"      // an old changelog entry was removed or edited
	NoNewEntry        Code = "no-new-entry"       // a change leaves the changelog as it was
	NotAppendOnly     Code = "not-append-only"    // an append-only change does more than add points
	InvalidBase       Code = "invalid-base"       // the base revision's configs cannot be compared with
	ChangelogStyle    Code = "changelog-style"    // the changelog is not in the strict style, or cannot be put in it
	Bind              Code = "bind"               // the project's launcher refuses a row, or its answer cannot be used
	Forbidden         Code = "forbidden"          // the settings forbid a job of the plan
	Bug               Code = "bug"                // sweepplan itself is at fault, not the input
)

// Codes of warnings and notes.
const (
	MissingEvalsOnly   Code = "missing-evals-only"   // an entry asks for evals but also starts benchmarks
	MixedEvalsOnly     Code = "mixed-evals-only"     // an evals-only entry shares a plan with benchmarks
	NoJobs             Code = "no-jobs"              // an entry starts nothing
	ConfigNotEvaluated Code = "config-not-evaluated" // a config of an entry gets no eval
	TooManyJobs        Code = "too-many-jobs"        // a plan passes a limit of GitHub Actions
	PRLink             Code = "pr-link"              // a link does not name the right pull request
	UnlistedChange     Code = "unlisted-change"      // a config changed and no new entry names it
	UnroutedSeqLen     Code = "unrouted-seq-len"     // a sequence length has no name
	DuplicatePoint     Code = "duplicate-point"      // a point would run twice
	UnknownRunner      Code = "unknown-runner"       // a label is not in the runners file
	ExceedsNode        Code = "exceeds-node"         // a single-node item needs more GPUs than a node has
	UnmatchedFilter    Code = "unmatched-filter"     // a value of a sweep's filter matches nothing
	IgnoredFile        Code = "ignored-file"         // a file is not read, though its name nearly fits
	NoBaseChangelog    Code = "no-base-changelog"    // the base has no changelog, so every entry is new
	AlreadyInBase      Code = "already-in-base"      // the base gained the same entry, so it is not new
	SkippedScenario    Code = "skipped-scenario"     // a config has a scenario that the settings skip
	NoFingerprint      Code = "no-fingerprint"       // a plan's rows lack their key in the results database

	KeyMismatch     Code = "key-mismatch"     // a config's key says other than its fields
	UntaggedImage   Code = "untagged-image"   // an image has neither tag nor digest
	WorkerMismatch  Code = "worker-mismatch"  // an item's workers contradict its config or their settings
	MissingScript   Code = "missing-script"   // a single-node item has no script to run
	MissingRecipe   Code = "missing-recipe"   // CONFIG_FILE names no file
	RecipeMismatch  Code = "recipe-mismatch"  // a recipe file contradicts its item
	FirstUse        Code = "first-use"        // no config of the base has this precision or framework
	UnchangedConfig Code = "unchanged-config" // a pattern also matches configs that did not change
	CouldAppend     Code = "could-append"     // an entry could be append-only

	Unbound       Code = "unbound"        // evals were selected without asking the launcher, which may evaluate more
	PartialCurve  Code = "partial-curve"  // a plan takes other configs' points off the dashboard
	OverBudget    Code = "over-budget"    // a plan takes more GPU-hours than the settings allow
	UnusedSetting Code = "unused-setting" // a pattern in the settings matches no file
	StaleAppend   Code = "stale-append"   // an append-only change edits an input of old points
	RemovedConfig Code = "removed-config" // a config is gone, and nothing says that this was meant
	NearMiss      Code = "near-miss"      // a result shows that running a job again will not help
	LeftOut       Code = "left-out"       // a filter left stored jobs out
	IgnoredField  Code = "ignored-field"  // a field of an item is accepted, but has no effect
	IgnoredFilter Code = "ignored-filter" // a bound of a sweep does not apply to some rows that exceed it
	UnlistedPoint Code = "unlisted-point" // a bound of a sweep made a point that no config lists
	AssumedBase   Code = "assumed-base"   // no base was named, and the one that was taken may not be the one meant
)
