package changelog

import (
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/entryschema"
	"github.com/sweepplan/sweepplan/internal/project"
	"github.com/sweepplan/sweepplan/internal/spell"
	"github.com/sweepplan/sweepplan/matrix"
)

// An Entry is one element of a changelog. It may be built by hand; name its
// fields, as more may be added.
type Entry struct {
	ConfigKeys  []string `json:"config-keys"` // * is the only wildcard
	Description []string `json:"description"`
	PRLink      string   `json:"pr-link"`

	EvalsOnly  bool `json:"evals-only"`         // start the selected evals and no benchmarks
	AllEvals   bool `json:"all-evals"`          // start every eval and no benchmarks
	AppendOnly bool `json:"append-only"`        // benchmark only the points that the change adds
	NoEvals    bool `json:"no-evals,omitempty"` // start benchmarks and no evals

	// Retired records that the change deletes the configs. Such an entry starts
	// nothing, and can have no other optional field.
	Retired bool `json:"retired,omitempty"`

	// EvalMinPrefillEP drops multi-node evals whose prefill ep is lower.
	EvalMinPrefillEP int `json:"eval-min-prefill-ep,omitempty"`

	// Scenarios limits the entry to these. Empty means all.
	Scenarios []matrix.Scenario `json:"scenario-type,omitempty"`

	// Where the entry, each of its ConfigKeys and its PRLink stand in the file.
	Pos     diag.Pos   `json:"-"`
	KeyPos  []diag.Pos `json:"-"`
	LinkPos diag.Pos   `json:"-"`
}

// A flag is a boolean field of an entry.
type flag struct {
	name  string
	field func(*Entry) *bool
}

// flags is in the order in which they are written.
var flags = []flag{
	{name: "evals-only", field: func(e *Entry) *bool { return &e.EvalsOnly }},
	{name: "all-evals", field: func(e *Entry) *bool { return &e.AllEvals }},
	{name: "append-only", field: func(e *Entry) *bool { return &e.AppendOnly }},
	{name: "no-evals", field: func(e *Entry) *bool { return &e.NoEvals }},
	{name: "retired", field: func(e *Entry) *bool { return &e.Retired }},
}

func isFlag(name string) bool {
	return slices.ContainsFunc(flags, func(f flag) bool { return f.name == name })
}

// Flags returns the names of the entry's boolean fields that are true, as a
// changelog spells them and in the order in which [Append] writes them.
func (e Entry) Flags() []string {
	var names []string
	for _, f := range flags {
		if *f.field(&e) {
			names = append(names, f.name)
		}
	}
	return names
}

// Validate reports whether an entry built by hand can be planned. It needs no
// description or link for that.
//
// Skipped are the scenarios that the project skips, which an entry may name too.
// An entry that [Parse] or [Compare] accepts with the same ones is valid.
func (e Entry) Validate(skipped ...matrix.Scenario) error {
	var errs diag.List
	invalid := func(message, hint string) {
		errs = append(errs, diag.NewError(e.Pos, diag.InvalidValue, message, hint))
	}
	if len(e.ConfigKeys) == 0 {
		invalid("the entry names no config", "add a key or pattern")
	}
	if field, message := e.contradiction(); field != "" {
		invalid(message, contradictionHint)
	}
	if e.EvalMinPrefillEP < 0 {
		invalid("eval-min-prefill-ep is negative", "use 1 or more")
	}
	for _, scenario := range e.Scenarios {
		if message, hint := scenarioFault(string(scenario), skipped); message != "" {
			invalid(message, hint)
		}
	}
	return errs.Err()
}

// scenarioFault says what is wrong with a name in scenario-type. The message is
// empty if nothing is.
func scenarioFault(name string, skipped []matrix.Scenario) (message, hint string) {
	known := entryschema.Scenarios(skipped)
	if slices.Contains(known, name) {
		return "", ""
	}
	hint = spell.Hint(name, known)
	_, isTypo := spell.Nearest(name, known)
	isShortened := slices.ContainsFunc(known, func(full string) bool { return strings.Contains(full, name) })
	if !isTypo && !isShortened {
		hint += "; to admit it, list it under skip-scenarios in " + project.Settings
	}
	return "unknown scenario " + english.Quote(name), hint
}

const contradictionHint = "remove one of the two"

// exclusions lists the optional fields that rule out others.
var exclusions = []struct {
	field    string
	because  string
	excludes []string
}{
	{
		field:   "retired",
		because: "starts nothing",
		excludes: []string{
			"evals-only", "all-evals", "append-only", "no-evals", "eval-min-prefill-ep", "scenario-type",
		},
	},
	{
		field:    "append-only",
		because:  "starts no evals",
		excludes: []string{"evals-only", "all-evals", "eval-min-prefill-ep"},
	},
	{
		field:    "no-evals",
		because:  "starts no evals",
		excludes: []string{"evals-only", "all-evals", "eval-min-prefill-ep"},
	},
}

// contradiction finds a field that rules out another of the entry. The field is
// empty if there is none.
func (e Entry) contradiction() (field, message string) {
	set := e.Flags()
	if e.EvalMinPrefillEP != 0 {
		set = append(set, "eval-min-prefill-ep")
	}
	if len(e.Scenarios) > 0 {
		set = append(set, "scenario-type")
	}
	for _, rule := range exclusions {
		for _, other := range rule.excludes {
			if slices.Contains(set, rule.field) && slices.Contains(set, other) {
				return rule.field, rule.field + " " + rule.because + ", so it cannot be combined with " + other
			}
		}
	}
	return "", ""
}
