// Package changelog reads a performance changelog, finds the entries that a
// change adds to it, merges two of its histories, and writes it in a strict style.
//
// A changelog is a YAML list. Each entry asks for the configs that it names to
// be measured:
//
//	# perf-changelog.yaml
//	- config-keys: [heron-fp8-*]
//	  description: [Rerun evals after the tokenizer fix]
//	  pr-link: https://github.com/example/bench/pull/12
//	  evals-only: true
//
// Entries that a change leaves alone are history, and are not parsed: they may
// name retired configs, or be broken YAML.
package changelog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/list"
	"github.com/sweepplan/sweepplan/internal/project"
	"github.com/sweepplan/sweepplan/internal/spell"
	"github.com/sweepplan/sweepplan/internal/yamldoc"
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

	// Scenarios limits the entry to these. Empty means both.
	Scenarios []matrix.Scenario `json:"scenario-type,omitempty"`

	// Where the entry, each of its ConfigKeys and its PRLink stand in the file.
	Pos     diag.Pos   `json:"-"`
	KeyPos  []diag.Pos `json:"-"`
	LinkPos diag.Pos   `json:"-"`
}

// Flags returns the names of the entry's boolean fields that are true, as a
// changelog spells them and in the order in which [Append] writes them.
func (e Entry) Flags() []string {
	var names []string
	for i, on := range []bool{e.EvalsOnly, e.AllEvals, e.AppendOnly, e.NoEvals, e.Retired} {
		if on {
			names = append(names, flagNames()[i])
		}
	}
	return names
}

// Parse reads every entry of a changelog, history too. Its error lists every
// problem. The entries that come with an error are incomplete, and serve only
// to find further problems.
func Parse(name string, data []byte) ([]Entry, error) {
	f := yamldoc.Open(name, data)
	var entries []Entry
	for _, item := range f.Items() {
		entries = append(entries, decode(item))
	}
	return entries, f.Errors().Err()
}

func fieldNames() []string {
	return []string{"config-keys", "description", "pr-link", "evals-only", "all-evals", "append-only", "no-evals", "retired", "eval-min-prefill-ep", "scenario-type"}
}

func decode(item *yamldoc.Item, skipped ...matrix.Scenario) Entry {
	v := item.Value("the entry")
	v.AllowUnderscores(fieldNames()...)
	f := v.Fields(fieldNames()...)
	f.Require("config-keys", "description", "pr-link")
	keys := f.Get("config-keys").NonEmptyList()
	e := Entry{
		ConfigKeys:       yamldoc.Each(keys, yamldoc.Value.Name),
		Description:      yamldoc.Each(f.Get("description").NonEmptyList(), yamldoc.Value.Text),
		PRLink:           f.Get("pr-link").Text(),
		EvalsOnly:        f.Get("evals-only").Bool(),
		AllEvals:         f.Get("all-evals").Bool(),
		AppendOnly:       f.Get("append-only").Bool(),
		NoEvals:          f.Get("no-evals").Bool(),
		Retired:          f.Get("retired").Bool(),
		EvalMinPrefillEP: f.Get("eval-min-prefill-ep").Int(1),
		Scenarios: yamldoc.Each(f.Get("scenario-type").NonEmptyList(), func(v yamldoc.Value) matrix.Scenario {
			return decodeScenario(v, list.Strings(append(matrix.Scenarios(), skipped...)))
		}),
		Pos:     item.Pos,
		KeyPos:  yamldoc.Each(keys, yamldoc.Value.Pos),
		LinkPos: f.Get("pr-link").Pos(),
	}
	if field, message := e.contradiction(); field != "" {
		f.Get(field).Report(f.Get(field).KeyPos(), diag.InvalidValue, message, contradictionHint)
	}
	return e
}

func decodeScenario(v yamldoc.Value, known []string) matrix.Scenario {
	if _, typo := spell.Nearest(v.Name(), known); !typo && !slices.ContainsFunc(known, func(s string) bool { return strings.Contains(s, v.Name()) }) {
		v.Invalid("unknown scenario "+english.Quote(v.Name()), spell.Hint(v.Name(), known)+"; to admit it, list it under skip-scenarios in "+project.Settings)
	}
	return matrix.Scenario(v.OneOf(known...))
}

const contradictionHint = "remove one of the two"

// contradiction finds a field that rules evals out beside one that is about them.
func (e Entry) contradiction() (field, message string) {
	if e.Retired {
		others := slices.DeleteFunc(e.Flags(), func(name string) bool { return name == "retired" })
		if e.EvalMinPrefillEP != 0 {
			others = append(others, "eval-min-prefill-ep")
		}
		if len(e.Scenarios) > 0 {
			others = append(others, "scenario-type")
		}
		if len(others) > 0 {
			return "retired", "retired starts nothing, so it cannot be combined with " + others[0]
		}
	}
	var other string
	switch {
	case e.EvalsOnly:
		other = "evals-only"
	case e.AllEvals:
		other = "all-evals"
	case e.EvalMinPrefillEP != 0:
		other = "eval-min-prefill-ep"
	default:
		return "", ""
	}
	switch {
	case e.AppendOnly:
		field = "append-only"
	case e.NoEvals:
		field = "no-evals"
	}
	return field, field + " starts no evals, so it cannot stand with " + other
}

// Validate reports whether an entry built by hand can be planned. It needs no
// description or link for that. An entry that was parsed without error is valid.
func (e Entry) Validate() error {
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
	for _, s := range e.Scenarios {
		if !slices.Contains(matrix.Scenarios(), s) {
			invalid(fmt.Sprintf("unknown scenario %q", s), "use "+strings.Join(list.Strings(matrix.Scenarios()), " or "))
		}
	}
	return errs.Err()
}
