package report

import (
	"fmt"
	"slices"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/internal/list"
	"github.com/sweepplan/sweepplan/internal/problem"
)

// omitted is the omissions that have one reason.
type omitted struct {
	sweepplan.Omission // Points is the sum
	configs            []string
}

func (s *Summary) omit(omissions []sweepplan.Omission) {
	for _, o := range omissions {
		config, points := o.Config, o.Points
		o.Scenario = ""
		i := slices.IndexFunc(s.omitted, func(old omitted) bool {
			o.Config, o.Points = old.Config, old.Points
			return old.Omission == o
		})
		if i < 0 {
			o.Config, o.Points = config, 0
			i, s.omitted = len(s.omitted), append(s.omitted, omitted{Omission: o})
		}
		s.omitted[i].Points += points
		s.omitted[i].configs = append(s.omitted[i].configs, config)
	}
}

// leftOut returns at most that many sentences. Quote marks text from a file.
func (s *Summary) leftOut(most int, quote func(string) string) (sentences []string) {
	for rest := s.omitted; len(rest) > 0; rest = rest[1:] {
		if len(sentences) == most {
			return append(sentences, "and more, for "+problem.Count(len(rest), "other reason"))
		}
		o := rest[0]
		what := map[bool]string{false: "benchmark", true: "eval"}[o.Evals]
		switch {
		case len(rest) > 1 && rest[1].areEvalsOf(o):
			what, rest = "benchmarks and evals", rest[1:]
		case o.Points == 0:
			what += "s"
		case s.title == "Sweep" || o.Cause == sweepplan.NotSelected:
			what = problem.Count(o.Points, "point")
		default:
			what = problem.Count(o.Points, what+" point")
		}
		sentences = append(sentences, fmt.Sprintf("%s: %s of %s", s.why(o.Omission), what, whose(o.configs, quote)))
	}
	return sentences
}

// added returns a sentence for each filter that made points.
func (s *Summary) added(quote func(string) string) (sentences []string) {
	var filters []string
	points, configs := map[string]int{}, map[string][]string{}
	for _, e := range s.adjusted {
		filters, configs[e.Filter] = append(filters, e.Filter), append(configs[e.Filter], e.Config)
		points[e.Filter] += e.Added
	}
	for _, filter := range list.Distinct(filters) {
		sentences = append(sentences, fmt.Sprintf("made by --%s: %s of %s", filter, problem.Count(points[filter], "point"), whose(configs[filter], quote)))
	}
	return sentences
}

func whose(configs []string, quote func(string) string) string {
	if configs = list.Distinct(configs); len(configs) > 1 {
		return quote(configs[0]) + " and " + problem.Count(len(configs)-1, "other config")
	}
	return quote(configs[0])
}

// A section is a heading and the sentences under it.
type section struct {
	heading   string
	sentences []string
}

// departures returns how the jobs differ from what the configs say.
func (s *Summary) departures(most int, quote func(string) string) []section {
	lists := []section{{"Left out", s.leftOut(most, quote)}, {"Added, though no config lists them", s.added(quote)}}
	return slices.DeleteFunc(lists, func(l section) bool { return len(l.sentences) == 0 })
}

func (o omitted) areEvalsOf(benchmarks omitted) bool {
	benchmarks.Evals = !benchmarks.Evals
	return o.Evals && o.Omission == benchmarks.Omission && slices.Equal(o.configs, benchmarks.configs)
}

func (s *Summary) why(o sweepplan.Omission) string {
	switch {
	case o.Cause == sweepplan.Taken:
		return fmt.Sprintf("taken by the entry at line %d", s.groups[o.By].line)
	case o.Cause == sweepplan.Trimmed:
		return "trimmed by --trim-conc"
	case o.Cause == sweepplan.NotSelected:
		return "none selected for an eval"
	case o.Cause == sweepplan.InBase:
		return "already in the base"
	case s.title == "Sweep":
		return "filtered by --" + o.Filter
	}
	return "filtered by " + o.Filter
}
