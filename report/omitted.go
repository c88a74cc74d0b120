package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/internal/list"
	"github.com/sweepplan/sweepplan/matrix"
)

const collisionsHeading = "Evals dropped, as the results database could not tell them from another"

// departures returns how the jobs differ from what the configs say. Quote marks
// text from a file.
func (s *summary) departures(most int, quote func(string) string) (all sections) {
	unnamed := false
	configs := func(keys []string) string {
		if keys = inorder.Distinct(keys); len(keys) > max(1, most/4) {
			unnamed = true
			return quote(keys[0]) + " and " + english.Count(len(keys)-1, "other config")
		}
		return strings.Join(list.Map(keys, quote), ", ")
	}
	all.add("Left out", s.leftOut(configs, quote), most, "other reason")
	all.add(collisionsHeading, s.collisions(quote), most, "more item")
	all.add("Added, though no config lists them", s.added(configs), most, "other filter")
	if unnamed {
		all[0].cut = true
	}
	return all
}

// omitted is the omissions that have one reason.
type omitted struct {
	sweepplan.Omission // with no Config, and the sum of Points
	configs            []string
}

func (s *summary) leftOut(whose func([]string) string, quote func(string) string) (sentences []string) {
	reasonOf := func(o sweepplan.Omission) sweepplan.Omission {
		if o.Config, o.Points = "", 0; o.Cause != sweepplan.Skipped {
			o.Scenario = ""
		}
		return o
	}
	var reasons []omitted
	others := slices.DeleteFunc(slices.Clone(s.omitted), func(o sweepplan.Omission) bool { return o.Collision != nil })
	for _, alike := range inorder.Groups(others, reasonOf) {
		sum := omitted{Omission: reasonOf(alike[0])}
		for _, o := range alike {
			sum.Points, sum.configs = sum.Points+o.Points, append(sum.configs, o.Config)
		}
		reasons = append(reasons, sum)
	}
	for rest := reasons; len(rest) > 0; rest = rest[1:] {
		o := rest[0]
		what := map[bool]string{false: "benchmark", true: "eval"}[o.Evals]
		switch {
		case o.Cause == sweepplan.Skipped:
			what = quote(string(o.Scenario))
		case len(rest) > 1 && rest[1].areEvalsOf(o):
			what, rest = "benchmarks and evals", rest[1:]
		case o.Points == 0:
			what += "s"
		case s.title == "Sweep" && o.Cause != sweepplan.Trimmed || o.Cause == sweepplan.NotSelected:
			what = english.Count(o.Points, "point")
		default:
			what = english.Count(o.Points, what+" point")
		}
		sentences = append(sentences, fmt.Sprintf("%s: %s of %s", s.why(o.Omission, quote), what, whose(o.configs)))
	}
	return sentences
}

func (s *summary) collisions(quote func(string) string) (sentences []string) {
	collided := slices.DeleteFunc(slices.Clone(s.omitted), func(o sweepplan.Omission) bool { return o.Collision == nil })
	for _, ofConfig := range inorder.Groups(collided, func(o sweepplan.Omission) string { return o.Config }) {
		key := ofConfig[0].Config
		for _, sentence := range describeCollisions(key, list.Map(ofConfig, func(o sweepplan.Omission) sweepplan.Collision { return *o.Collision }), quote) {
			sentences = append(sentences, quote(key)+", "+sentence)
		}
	}
	return sentences
}

// describeCollisions gives a sentence for each item, suite and item that stayed.
func describeCollisions(config string, all []sweepplan.Collision, quote func(string) string) (sentences []string) {
	for _, alike := range inorder.Groups(all, func(c sweepplan.Collision) sweepplan.Collision { c.Conc = 0; return c }) {
		c, suite := alike[0], "standard eval"
		if c.Suite != "" {
			suite = quote(c.Suite)
		}
		kept := fmt.Sprint("line ", c.KeptItem.Line)
		if c.KeptConfig != config {
			kept += " of " + quote(c.KeptConfig)
		}
		concs := list.Map(alike, func(c sweepplan.Collision) int { return c.Conc })
		sentences = append(sentences, fmt.Sprintf("line %d: %s at %s gives way to %s", c.Item.Line, suite, english.Ints(concs), kept))
	}
	return sentences
}

// added returns a sentence for each filter that made points.
func (s *summary) added(whose func([]string) string) (sentences []string) {
	for _, effects := range inorder.Groups(s.adjusted, func(e matrix.Effect) string { return e.Filter }) {
		points, configs := 0, list.Map(effects, func(e matrix.Effect) string { return e.Config })
		for _, e := range effects {
			points += e.Added
		}
		sentences = append(sentences, fmt.Sprintf("made by --%s: %s of %s", effects[0].Filter, english.Count(points, "point"), whose(configs)))
	}
	return sentences
}

func (o omitted) areEvalsOf(benchmarks omitted) bool {
	benchmarks.Evals = !benchmarks.Evals
	return o.Evals && o.Omission == benchmarks.Omission && slices.Equal(o.configs, benchmarks.configs)
}

func (s *summary) why(o sweepplan.Omission, quote func(string) string) string {
	switch o.Cause {
	case sweepplan.Taken:
		if o.By < 0 || o.By >= len(s.groups) || len(s.groups[o.By].entry.ConfigKeys) == 0 {
			return "taken by an earlier entry"
		}
		return "taken by the entry for " + quote(s.groups[o.By].entry.ConfigKeys[0])
	case sweepplan.Trimmed:
		return "trimmed to the lowest concurrency"
	case sweepplan.NotSelected:
		return "none selected for an eval"
	case sweepplan.InBase:
		return "already in the base"
	case sweepplan.Skipped:
		return "listed under skip-scenarios"
	}
	if s.title == "Sweep" {
		return "filtered by --" + o.Filter
	}
	return "filtered by " + o.Filter
}
