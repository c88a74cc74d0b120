package matrix

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/config"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/internal/spell"
)

// A Selection chooses rows. A row must pass every field that is set, so the
// zero value selects everything. A nil list is not set; an empty one passes nothing.
type Selection struct {
	// Keys are the configs to expand, in this order and each once. A key with
	// * or ? is a shell-style pattern, and matches in catalog order. A key that
	// matches nothing is an error.
	Keys []string

	KeyPrefixes []string // the config's key starts with one of these
	Precisions  []string
	Frameworks  []string
	Runners     []string // labels; one that the runners file lacks is an error

	// SingleNode and MultiNode keep those rows. Neither means both.
	SingleNode, MultiNode bool

	Scenarios []Scenario
	SeqLens   []string // names; agentic rows are left alone

	// NodeFilter replaces each runner by those of its nodes whose name contains
	// this text. With MatchLabel the label itself is a candidate too.
	NodeFilter string
	MatchLabel bool

	// Concs keeps only these concurrencies.
	Concs []int

	// ExpNames keeps only the rows of these names, after every other filter. A
	// name that does not match exactly one row is an error.
	ExpNames []string

	// Step is the factor from one concurrency of a range to the next. It is at
	// least 2, and zero means 2.
	Step int

	// MinConc and MaxConc bound the concurrency; zero is no bound. They move
	// the ends of a single-node fixed range before it is expanded, and filter
	// every other item. A fixed item that lies wholly above MaxConc runs at
	// MaxConc. A negative bound drops every fixed item.
	MinConc, MaxConc int

	// MaxTP drops single-node fixed items with a higher tp, and MaxEP lowers
	// their ep. Zero is no bound, and a negative bound drops them all.
	MaxTP, MaxEP int
}

func (sel *Selection) step() int { return cmp.Or(sel.Step, defaultStep) }

// validate returns an error for each value of the selection that cannot be meant.
func (c *Catalog) validate(sel *Selection) diag.List {
	var errs diag.List
	invalid := func(message, hint string) {
		errs = append(errs, diag.NewError(diag.Pos{}, diag.InvalidValue, message, hint))
	}
	for _, label := range sel.Runners {
		if _, known := c.files().Runners().Labels[label]; !known {
			invalid("unknown runner label "+english.Quote(label), c.hintForUnknownLabel(label))
		}
	}
	lengths := Schema{}.SeqLenNames()
	for _, length := range c.files().Schema().SeqLens {
		lengths = append(lengths, length.Name)
	}
	for _, name := range sel.SeqLens {
		if !slices.Contains(lengths, name) {
			invalid("unknown sequence length "+english.Quote(name), spell.Hint(name, lengths))
		}
	}
	var scenarios []string
	for _, scenario := range Scenarios() {
		scenarios = append(scenarios, string(scenario))
	}
	for _, scenario := range sel.Scenarios {
		if name := string(scenario); !slices.Contains(scenarios, name) {
			invalid("unknown scenario "+english.Quote(name), spell.Hint(name, scenarios))
		}
	}
	if sel.Step < 0 || sel.Step == 1 {
		invalid(fmt.Sprintf("a step of %d never reaches the end of a range", sel.Step), "use 2 or more")
	}
	if sel.MaxConc > 0 && sel.MinConc > sel.MaxConc {
		message := fmt.Sprintf("the least concurrency, %d, is above the greatest, %d", sel.MinConc, sel.MaxConc)
		invalid(message, "swap them")
	}
	return errs
}

// runnersFor returns what a config's rows have for their runner, one row for each.
func (c *Catalog) runnersFor(sel *Selection, label string) []string {
	if sel.NodeFilter == "" {
		return []string{label}
	}
	candidates := slices.Clone(c.files().Runners().Labels[label])
	if sel.MatchLabel {
		candidates = inorder.Distinct(append([]string{label}, candidates...))
	}
	return slices.DeleteFunc(candidates, func(name string) bool { return !strings.Contains(name, sel.NodeFilter) })
}

// excludesConfig names the first filter that no row of the config can pass, if any.
func (sel *Selection) excludesConfig(cfg *config.Config) string {
	startsKey := func(prefix string) bool { return strings.HasPrefix(cfg.Key, prefix) }
	switch {
	case sel.KeyPrefixes != nil && !slices.ContainsFunc(sel.KeyPrefixes, startsKey):
		return "model-prefix"
	case !allows(sel.Precisions, cfg.Precision):
		return "precision"
	case !allows(sel.Frameworks, cfg.Framework):
		return "framework"
	case !allows(sel.Runners, cfg.Runner):
		return "runner-type"
	case sel.SingleNode && !sel.MultiNode && cfg.MultiNode:
		return "single-node"
	case sel.MultiNode && !sel.SingleNode && !cfg.MultiNode:
		return "multi-node"
	}
	return ""
}

// excludesItem names the first filter that no concurrency of an item's row can pass, if any.
func (sel *Selection) excludesItem(row *Row) string {
	switch {
	case !allows(sel.Scenarios, row.Kind.Scenario()):
		return "scenario-type"
	case row.Kind.Scenario() == FixedSeqLen && !allows(sel.SeqLens, row.SeqLen.String()):
		return "seq-lens"
	case row.Kind == SingleNode && sel.MaxTP != 0 && row.TP > sel.MaxTP:
		return "max-tp"
	case row.Kind == SingleNode && sel.MaxEP < 0:
		return "max-ep"
	}
	return ""
}

// allows reports whether a value passes a filter. A nil filter is not set.
func allows[T comparable](filter []T, value T) bool {
	return filter == nil || slices.Contains(filter, value)
}
