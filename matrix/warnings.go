package matrix

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/internal/spell"
)

// This file makes the warnings of a Trace.

// ignoredFields returns the warnings about the fields of the chosen items that have no effect.
func (e *expansion) ignoredFields() diag.List {
	var warnings diag.List
	for _, ch := range e.chosen {
		warnings = append(warnings, ch.item.Ignored()...)
	}
	return inorder.Distinct(warnings) // items that share an anchor share its warnings
}

// unlistedPoints warns once for each bound that made points which no config lists.
// The warning stands at the first such item, and counts those of all.
func (e *expansion) unlistedPoints() diag.List {
	var atMin, atMax, atLowerEP affected
	for _, ch := range e.chosen {
		if e.sel.MinConc > 0 || e.sel.MaxConc > 0 {
			for _, conc := range without(ch.concs, concurrencies(ch.item, e.sel.step())) {
				if conc == e.sel.MaxConc {
					atMax.add(ch, 1)
				} else {
					atMin.add(ch, 1) // the range now starts at the bound, which moves each later value too
				}
			}
		}
		if ch.row.EP != ch.item.Parallelism.EP {
			atLowerEP.add(ch, len(ch.concs))
		}
	}
	var warnings diag.List
	warn := func(a affected, filter string, bound int, hint string) {
		if a.points > 0 {
			message := fmt.Sprintf("%s %d made %s that no config lists, in %s",
				filter, bound, english.Count(a.points, "point"), a.describeConfigs())
			warnings = append(warnings, diag.NewWarning(a.pos, diag.UnlistedPoint, message, hint))
		}
	}
	warn(atMin, "min-conc", e.sel.MinConc, "it moves the start of a range; to avoid that, give a value of the range")
	warn(atMax, "max-conc", e.sel.MaxConc, "it cuts a range at the bound, and runs an item that lies above it there")
	warn(atLowerEP, "max-ep", e.sel.MaxEP, "it lowers the ep of an item instead of leaving the item out")
	return warnings
}

// exceededBounds warns of the rows that stay above max-tp or max-ep, since those
// apply only to single-node fixed items.
func (e *expansion) exceededBounds() diag.List {
	var warnings diag.List
	check := func(filter string, bound int, size func(Parallelism) int) {
		if bound == 0 {
			return
		}
		isAbove := func(p Parallelism) bool { return size(p) > bound }
		var above affected
		for _, ch := range e.chosen {
			if slices.ContainsFunc(ch.row.Parallelisms(), isAbove) {
				above.add(ch, len(ch.concs))
			}
		}
		if above.points > 0 {
			message := fmt.Sprintf("%s applies only to single-node fixed items, which leaves %s above it, in %s",
				filter, english.Count(above.points, "point"), above.describeConfigs())
			hint := "to leave those out, select only single-node rows of the scenario " + string(FixedSeqLen)
			warnings = append(warnings, diag.NewWarning(above.pos, diag.IgnoredFilter, message, hint))
		}
	}
	check("max-tp", e.sel.MaxTP, func(p Parallelism) int { return p.TP })
	check("max-ep", e.sel.MaxEP, func(p Parallelism) int { return p.EP })
	return warnings
}

// affected counts the points that one warning is about.
type affected struct {
	pos     diag.Pos // of the first item
	points  int
	configs []string
}

// add counts some of the concurrencies of a choice, on each of its runners.
func (a *affected) add(ch *choice, concs int) {
	if a.points == 0 {
		a.pos = ch.row.Pos
	}
	a.points += concs * len(ch.runners)
	if len(a.configs) == 0 || a.configs[len(a.configs)-1] != ch.row.Config {
		a.configs = append(a.configs, ch.row.Config)
	}
}

func (a *affected) describeConfigs() string {
	first := english.Quote(a.configs[0])
	if len(a.configs) == 1 {
		return first
	}
	return first + " and " + english.Count(len(a.configs)-1, "more config")
}

// unmatchedFilters warns of values that may be typos, since nothing has them.
func (e *expansion) unmatchedFilters() diag.List {
	var warnings diag.List
	check := func(what string, values, known []string, matches func(known, value string) bool) {
		for _, value := range values {
			if !slices.ContainsFunc(known, func(k string) bool { return matches(k, value) }) {
				hint := spell.Hint(value, inorder.Distinct(known))
				warnings = append(warnings, unmatched("no "+what+" "+english.Quote(value), hint))
			}
		}
	}
	sel := e.sel
	if len(sel.Precisions) > 0 || len(sel.Frameworks) > 0 || len(sel.KeyPrefixes) > 0 || sel.NodeFilter != "" {
		known := e.catalog.filterValues()
		equal := func(a, b string) bool { return a == b }
		check("config has the precision", sel.Precisions, known.precisions, equal)
		check("config has the framework", sel.Frameworks, known.frameworks, equal)
		check("config key starts with", sel.KeyPrefixes, known.keys, strings.HasPrefix)
		if sel.NodeFilter != "" {
			check("runner's name contains", []string{sel.NodeFilter}, known.runners, strings.Contains)
		}
	}
	for _, conc := range sel.Concs {
		if !slices.ContainsFunc(e.chosen, func(ch *choice) bool { return slices.Contains(ch.concs, conc) }) {
			message := fmt.Sprintf("no selected row has concurrency %d", conc)
			warnings = append(warnings, unmatched(message, "this filter only keeps points; it adds none"))
		}
	}
	return warnings
}

// filterValues are what the filters of a selection can match.
type filterValues struct {
	keys, precisions, frameworks []string
	runners                      []string // the configs' labels, and all nodes
}

func (c *Catalog) filterValues() filterValues {
	values := filterValues{keys: c.Keys()}
	for _, key := range values.keys {
		cfg, _ := c.files().Config(key)
		values.precisions = append(values.precisions, cfg.Precision)
		values.frameworks = append(values.frameworks, cfg.Framework)
		values.runners = append(values.runners, cfg.Runner)
	}
	for _, label := range c.Labels() {
		values.runners = append(values.runners, c.files().Runners().Labels[label]...)
	}
	return values
}

func unmatched(message, hint string) diag.Diagnostic {
	return diag.NewWarning(diag.Pos{}, diag.UnmatchedFilter, message, hint)
}

// idleRunners warns of each label of the selection that gives no row, and names the
// labels of the same hardware. The keys are those of the selected configs.
func (e *expansion) idleRunners(keys []string) diag.List {
	var warnings diag.List
	for _, label := range inorder.Distinct(e.sel.Runners) {
		if !slices.ContainsFunc(e.chosen, func(ch *choice) bool { return ch.row.Runner == label }) {
			message := "no selected row has the runner " + english.Quote(label)
			warnings = append(warnings, unmatched(message, e.hintForIdleLabel(keys, label)))
		}
	}
	return warnings
}

// hintForIdleLabel says how many rows each label of the same hardware has under the other filters.
func (e *expansion) hintForIdleLabel(keys []string, label string) string {
	var counts, idle []string
	for _, other := range e.catalog.labelsOfSameHardware(label) {
		sel := *e.sel
		sel.Runners = []string{other}
		instead, err := e.catalog.choose(keys, &sel)
		switch {
		case err != nil:
			counts = append(counts, english.Quote(other)+" has more rows than a sweep may")
		case instead.rows > 0:
			counts = append(counts, english.Quote(other)+" has "+english.Count(int(instead.rows), "row"))
		default:
			idle = append(idle, english.Quote(other))
		}
	}
	if len(idle) > 0 {
		counts = append(counts, "there are none for "+strings.Join(idle, ", "))
	}
	if len(counts) == 0 {
		return "no other label has that hardware; choose another, or loosen the other filters"
	}
	return "of the labels with the same hardware, " + strings.Join(counts, "; ")
}

func (c *Catalog) hintForUnknownLabel(label string) string {
	alike := c.labelsOfSameHardware(label)
	if len(alike) == 0 {
		return spell.Hint(label, c.Labels())
	}
	if nearest, typo := spell.Nearest(label, alike); typo {
		return spell.Suggest(nearest, typo)
	}
	return "the labels with that hardware are: " + strings.Join(alike, ", ")
}

// labelsOfSameHardware returns the other labels with the hardware of this one, sorted.
func (c *Catalog) labelsOfSameHardware(label string) []string {
	return slices.DeleteFunc(c.Labels(), func(other string) bool {
		return other == label || hardwareOf(other) != hardwareOf(label)
	})
}

func hardwareOf(label string) string { return Row{Runner: label}.Hardware() }
