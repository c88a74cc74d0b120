package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/internal/keymatch"
	"github.com/sweepplan/sweepplan/internal/problem"
	"github.com/sweepplan/sweepplan/jobsplit"
)

// A Summary is what a sweep or plan will run, counted.
type Summary struct {
	title            string // "Plan" or "Sweep"
	context          string
	groups           []group
	buckets, runners []tally
	omitted          []omitted
	total            tally
}

// A group is an entry of a plan, or the whole of a sweep.
type group struct {
	tally
	description string
	configs     []tally
}

type tally struct {
	name                    string
	benchmarks, evals, gpus int
}

// omitted is the omissions that have one reason.
type omitted struct {
	sweepplan.Omission // Points is the sum
	configs            []string
}

// OfSweep summarises a sweep, whose jobs are sorted into buckets.
func OfSweep(s *sweepplan.Sweep, buckets jobsplit.Buckets) *Summary {
	out := newSummary("Sweep", s.Jobs, buckets)
	out.context = "Mode: " + s.Mode.String()
	out.groups = []group{{configs: tallyBy(s.Jobs, nil, configOf)}}
	out.omit(s.Omitted)
	return out
}

// OfPlan summarises a plan, whose jobs are sorted into buckets.
func OfPlan(p *sweepplan.Plan, buckets jobsplit.Buckets) *Summary {
	out := newSummary("Plan", p.Jobs, buckets)
	out.context = fmt.Sprintf("%s in %s, compared with %s", problem.Count(len(p.Entries), "new entry"),
		cmp.Or(shortRef(p.HeadRef), "the working tree"), cmp.Or(shortRef(p.BaseRef), "the base"))
	for _, e := range p.Entries {
		g := group{tally: total(e.Jobs), configs: tallyBy(e.Jobs, e.Configs, configOf)}
		g.name = fmt.Sprintf("Entry at line %d%s", e.Entry.Pos.Line, flagsOf(e.Entry))
		if len(e.Entry.Description) > 0 {
			g.description = strings.Join(strings.Fields(e.Entry.Description[0]), " ")
		}
		out.groups = append(out.groups, g)
		out.omit(e.Omitted)
	}
	return out
}

func shortRef(ref string) string {
	if len(ref) >= 40 && strings.Trim(ref, "0123456789abcdef") == "" {
		return ref[:12]
	}
	return ref
}

func flagsOf(e changelog.Entry) (flags string) {
	for i, on := range []bool{e.EvalsOnly, e.AllEvals, e.AppendOnly, e.NoEvals} {
		if on {
			flags += ", " + []string{"evals-only", "all-evals", "append-only", "no-evals"}[i]
		}
	}
	return flags
}

func newSummary(title string, jobs jobsplit.Jobs, buckets jobsplit.Buckets) *Summary {
	s := &Summary{title: title, total: total(jobs), runners: tallyBy(jobs, nil, func(j *jobsplit.Job) string { return j.Row.Runner })}
	for _, b := range append([]jobsplit.Bucket{jobsplit.Canary}, jobsplit.AllBuckets()...) {
		if t := total(buckets[b]); len(buckets[b]) > 0 {
			t.name = string(b)
			s.buckets = append(s.buckets, t)
		}
	}
	return s
}

func configOf(j *jobsplit.Job) string { return j.Row.Config }

func (t *tally) count(j *jobsplit.Job) {
	if t.gpus += j.Row.GPUs(); j.Bucket.IsEval() {
		t.evals++
	} else {
		t.benchmarks++
	}
}

func total(jobs jobsplit.Jobs) (t tally) {
	for i := range jobs {
		t.count(&jobs[i])
	}
	return t
}

// tallyBy counts jobs by name, most GPUs first. Each of always is listed even if
// it has no job.
func tallyBy(jobs jobsplit.Jobs, always []string, name func(*jobsplit.Job) string) (tallies []tally) {
	index := map[string]int{}
	of := func(name string) *tally {
		if _, ok := index[name]; !ok {
			index[name], tallies = len(tallies), append(tallies, tally{name: name})
		}
		return &tallies[index[name]]
	}
	for _, name := range always {
		of(name)
	}
	for i := range jobs {
		of(name(&jobs[i])).count(&jobs[i])
	}
	slices.SortStableFunc(tallies, func(a, b tally) int { return cmp.Compare(b.gpus, a.gpus) })
	return tallies
}

// head returns the tallies to list, and the rest summed, if there are more than most.
func head(tallies []tally, most int, noun string) (listed []tally, rest *tally) {
	if len(tallies) <= most+1 {
		return tallies, nil
	}
	rest = &tally{name: "and " + problem.Count(len(tallies)-most, "more "+noun)}
	for _, t := range tallies[most:] {
		rest.benchmarks, rest.evals, rest.gpus = rest.benchmarks+t.benchmarks, rest.evals+t.evals, rest.gpus+t.gpus
	}
	return tallies[:most], rest
}

// headGroups is [head] for the entries, which keep their order.
func (s *Summary) headGroups(most int) (listed []group, rest *tally) {
	tallies := make([]tally, len(s.groups))
	for i, g := range s.groups {
		tallies[i] = g.tally
	}
	shown, rest := head(tallies, most, "entry")
	return s.groups[:len(shown)], rest
}

func (s *Summary) omit(omissions []sweepplan.Omission) {
	for _, o := range omissions {
		config, points := o.Config, o.Points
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
	for _, o := range s.omitted[:min(most, len(s.omitted))] {
		what := map[bool]string{false: "benchmark", true: "eval"}[o.Evals]
		switch {
		case o.Points == 0:
			what += "s"
		case s.title == "Sweep":
			what = problem.Count(o.Points, "point")
		default:
			what = problem.Count(o.Points, what+" point")
		}
		configs := keymatch.Distinct(o.configs)
		whose := quote(configs[0])
		if len(configs) > 1 {
			whose += " and " + problem.Count(len(configs)-1, "other config")
		}
		sentences = append(sentences, fmt.Sprintf("%s: %s of %s", s.why(o.Omission), what, whose))
	}
	if len(s.omitted) > most {
		sentences = append(sentences, "and more, for "+problem.Count(len(s.omitted)-most, "other reason"))
	}
	return sentences
}

func (s *Summary) why(o sweepplan.Omission) string {
	switch {
	case o.Cause == sweepplan.Taken:
		return fmt.Sprintf("taken by the entry at line %d", o.By.Line)
	case o.Cause == sweepplan.Trimmed:
		return "trimmed by --trim-conc"
	case o.Cause == sweepplan.InBase:
		return "already in the base"
	case s.title == "Sweep":
		return "filtered by --" + o.Filter
	}
	return "filtered by " + o.Filter
}

func (s *Summary) verdict() string {
	t := s.total
	if t.benchmarks+t.evals == 0 {
		return s.title + ": no jobs."
	}
	return fmt.Sprintf("%s: %s and %s, on %s in all.", s.title, problem.Count(t.benchmarks, "benchmark"), problem.Count(t.evals, "eval"), problem.Count(t.gpus, "GPU"))
}

func (t tally) cells() []any {
	return []any{problem.Number(t.benchmarks), problem.Number(t.evals), problem.Number(t.gpus)}
}
