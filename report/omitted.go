package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/matrix"
)

const collisionsHeading = "Evals dropped, as the results database could not tell them from another"

// departures returns how the jobs differ from what the configs say.
func (s *summary) departures(limit int, quote quoteFunc) sections {
	names := configNamer{limit: max(1, limit/4), quote: quote}
	var all sections
	all.add("Left out", s.leftOut(&names), limit, "other reason")
	all.add(collisionsHeading, s.collisions(quote), limit, "more item")
	all.add("Added, though no config lists them", s.added(&names), limit, "other filter")
	if names.cut {
		all[0].cut = true
	}
	return all
}

// A configNamer lists config keys, and remembers whether it had to leave any out.
type configNamer struct {
	limit int
	quote quoteFunc
	cut   bool
}

func (n *configNamer) list(keys []string) string {
	keys = inorder.Distinct(keys)
	if len(keys) > n.limit {
		n.cut = true
		return n.quote(keys[0]) + " and " + english.Count(len(keys)-1, "other config")
	}
	return strings.Join(quoteEach(keys, n.quote), ", ")
}

func quoteEach(texts []string, quote quoteFunc) []string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = quote(text)
	}
	return quoted
}

// An omissionGroup is the omissions that have one reason.
type omissionGroup struct {
	reason  sweepplan.Omission // with no Config and no Points
	points  int
	configs []string
}

// reasonOf returns an omission less what differs between those of one sentence.
func reasonOf(o sweepplan.Omission) sweepplan.Omission {
	o.Config = ""
	o.Points = 0
	if o.Cause != sweepplan.Skipped {
		o.Scenario = ""
	}
	return o
}

func (s *summary) omissionGroups() []omissionGroup {
	var groups []omissionGroup
	for _, alike := range inorder.Groups(s.omitted, reasonOf) {
		if alike[0].Collision != nil {
			continue // those have a section of their own
		}
		group := omissionGroup{reason: reasonOf(alike[0])}
		for _, o := range alike {
			group.points += o.Points
			group.configs = append(group.configs, o.Config)
		}
		groups = append(groups, group)
	}
	return groups
}

// leftOut returns a sentence for each reason.
func (s *summary) leftOut(names *configNamer) []string {
	var sentences []string
	groups := s.omissionGroups()
	for i := 0; i < len(groups); i++ {
		group := groups[i]
		what := s.whatIsLeftOut(group, names.quote)
		if i+1 < len(groups) && groups[i+1].areEvalsOf(group) {
			what = "benchmarks and evals"
			i++
		}
		why := s.whyLeftOut(group.reason, names.quote)
		sentences = append(sentences, fmt.Sprintf("%s: %s of %s", why, what, names.list(group.configs)))
	}
	return sentences
}

// areEvalsOf reports whether g leaves out the evals of the same configs, for the
// same reason, as another group does their benchmarks.
func (g omissionGroup) areEvalsOf(benchmarks omissionGroup) bool {
	if benchmarks.reason.Evals || benchmarks.reason.Cause == sweepplan.Skipped {
		return false
	}
	benchmarks.reason.Evals = true
	return g.reason == benchmarks.reason && slices.Equal(g.configs, benchmarks.configs)
}

func (s *summary) whatIsLeftOut(group omissionGroup, quote quoteFunc) string {
	kind := "benchmark"
	if group.reason.Evals {
		kind = "eval"
	}
	switch cause := group.reason.Cause; {
	case cause == sweepplan.Skipped:
		return quote(string(group.reason.Scenario))
	case group.points == 0:
		return kind + "s"
	case cause == sweepplan.NotSelected, s.kind == sweepSummary && cause != sweepplan.Trimmed:
		return english.Count(group.points, "point")
	}
	return english.Count(group.points, kind+" point")
}

func (s *summary) whyLeftOut(o sweepplan.Omission, quote quoteFunc) string {
	switch o.Cause {
	case sweepplan.Taken:
		if o.By < 0 || o.By >= len(s.entries) || len(s.entries[o.By].entry.ConfigKeys) == 0 {
			return "taken by an earlier entry"
		}
		return "taken by the entry for " + quote(s.entries[o.By].entry.ConfigKeys[0])
	case sweepplan.Trimmed:
		return "trimmed to the lowest concurrency"
	case sweepplan.NotSelected:
		return "none selected for an eval"
	case sweepplan.InBase:
		return "already in the base"
	case sweepplan.Skipped:
		return "listed under skip-scenarios"
	}
	if s.kind == sweepSummary {
		return "filtered by --" + o.Filter
	}
	return "filtered by " + o.Filter
}

func (s *summary) collisions(quote quoteFunc) []string {
	var sentences []string
	for _, ofConfig := range inorder.Groups(s.omitted, func(o sweepplan.Omission) string { return o.Config }) {
		var collisions []sweepplan.Collision
		for _, o := range ofConfig {
			if o.Collision != nil {
				collisions = append(collisions, *o.Collision)
			}
		}
		key := ofConfig[0].Config
		for _, sentence := range describeCollisions(key, collisions, quote) {
			sentences = append(sentences, quote(key)+", "+sentence)
		}
	}
	return sentences
}

// describeCollisions gives one sentence to the collisions of a config that differ
// only in their concurrency.
func describeCollisions(config string, all []sweepplan.Collision, quote quoteFunc) []string {
	withoutConc := func(c sweepplan.Collision) sweepplan.Collision {
		c.Conc = 0
		return c
	}
	var sentences []string
	for _, alike := range inorder.Groups(all, withoutConc) {
		first := alike[0]
		kept := fmt.Sprint("line ", first.KeptItem.Line)
		if first.KeptConfig != config {
			kept += " of " + quote(first.KeptConfig)
		}
		var concs []int
		for _, c := range alike {
			concs = append(concs, c.Conc)
		}
		dropped := suiteName(first.Suite, quote) + " at " + english.Ints(concs)
		sentences = append(sentences, fmt.Sprintf("line %d: %s gives way to %s", first.Item.Line, dropped, kept))
	}
	return sentences
}

func suiteName(suite string, quote quoteFunc) string {
	if suite == "" {
		return "standard eval"
	}
	return quote(suite)
}

// added returns a sentence for each filter that made points.
func (s *summary) added(names *configNamer) []string {
	var sentences []string
	for _, effects := range inorder.Groups(s.adjusted, func(e matrix.Effect) string { return e.Filter }) {
		points := 0
		var configs []string
		for _, effect := range effects {
			points += effect.Added
			configs = append(configs, effect.Config)
		}
		what := english.Count(points, "point") + " of " + names.list(configs)
		sentences = append(sentences, "made by --"+effects[0].Filter+": "+what)
	}
	return sentences
}
