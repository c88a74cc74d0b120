package matrix

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/internal/list"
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

func (c *Catalog) validate(sel Selection) (errs diag.List) {
	invalid := func(message, hint string) {
		errs = append(errs, diag.NewError(diag.Pos{}, diag.InvalidValue, message, hint))
	}
	known := func(what string, values, choices []string) {
		for _, v := range values {
			if !slices.Contains(choices, v) {
				invalid("unknown "+what+" "+english.Quote(v), spell.Hint(v, choices))
			}
		}
	}
	if len(sel.Runners) > 0 {
		known("runner label", sel.Runners, c.Labels())
	}
	known("sequence length", sel.SeqLens, c.schema.SeqLenNames())
	known("scenario", list.Strings(sel.Scenarios), list.Strings(Scenarios()))
	if sel.Step < 0 || sel.Step == 1 {
		invalid(fmt.Sprintf("a step of %d never reaches the end of a range", sel.Step), "use 2 or more")
	}
	if sel.MaxConc > 0 && sel.MinConc > sel.MaxConc {
		invalid(fmt.Sprintf("the least concurrency, %d, is above the greatest, %d", sel.MinConc, sel.MaxConc), "swap them")
	}
	return errs
}

// unmatched warns of values that cannot have been meant, as nothing has them.
func (c *Catalog) unmatched(sel Selection, rows []Row) (warnings diag.List) {
	var precisions, frameworks, runners []string
	if len(sel.Precisions)+len(sel.Frameworks)+len(sel.NodeFilter) > 0 {
		for _, key := range c.keys {
			row := c.configs[key].shared
			precisions, frameworks, runners = append(precisions, row.Precision), append(frameworks, row.Framework), append(runners, row.Runner)
		}
	}
	warn := func(message, hint string) {
		warnings = append(warnings, diag.NewWarning(diag.Pos{}, diag.UnmatchedFilter, message, hint))
	}
	check := func(what string, values, known []string, matches func(known, value string) bool) {
		for _, v := range values {
			if !slices.ContainsFunc(known, func(k string) bool { return matches(k, v) }) {
				warn("no "+what+" "+english.Quote(v), spell.Hint(v, inorder.Distinct(known)))
			}
		}
	}
	equal := func(a, b string) bool { return a == b }
	check("config has the precision", sel.Precisions, precisions, equal)
	check("config has the framework", sel.Frameworks, frameworks, equal)
	check("config key starts with", sel.KeyPrefixes, c.keys, strings.HasPrefix)
	if sel.NodeFilter != "" {
		for _, label := range c.Labels() {
			runners = append(runners, c.labels[label]...)
		}
		check("runner's name contains", []string{sel.NodeFilter}, runners, strings.Contains)
	}
	for _, conc := range sel.Concs {
		if !slices.ContainsFunc(rows, func(r Row) bool { return slices.Contains(r.Conc, conc) }) {
			warn(fmt.Sprintf("no selected row has concurrency %d", conc), "this filter only keeps points; it adds none")
		}
	}
	return warnings
}

// excludesConfig names the first filter that no row of row's config can pass, if any.
func (sel *Selection) excludesConfig(row *Row) string {
	hasPrefix := func(prefix string) bool { return strings.HasPrefix(row.Config, prefix) }
	switch {
	case sel.KeyPrefixes != nil && !slices.ContainsFunc(sel.KeyPrefixes, hasPrefix):
		return "model-prefix"
	case !allows(sel.Precisions, row.Precision):
		return "precision"
	case !allows(sel.Frameworks, row.Framework):
		return "framework"
	case !allows(sel.Runners, row.Runner):
		return "runner-type"
	case sel.SingleNode && !sel.MultiNode && row.Kind.IsMultiNode():
		return "single-node"
	case sel.MultiNode && !sel.SingleNode && !row.Kind.IsMultiNode():
		return "multi-node"
	}
	return ""
}

// excludes names the first filter that no concurrency of row can pass, if any.
func (sel *Selection) excludes(row *Row) string {
	switch filter := sel.excludesConfig(row); {
	case filter != "":
		return filter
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

func allows[T comparable](choices []T, v T) bool {
	return choices == nil || slices.Contains(choices, v)
}
