package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/internal/problem"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// A Summary is what a sweep or plan will run, counted.
type Summary struct {
	title            string                                 // "Plan" or "Sweep"
	context          func(quote func(string) string) string // quote marks text from the user
	groups           []group
	buckets, runners []tally
	omitted          []omitted
	adjusted         []matrix.Effect
	total            tally
}

// A group is an entry of a plan, or the whole of a sweep.
type group struct {
	tally
	line        int
	description string
	configs     []tally
}

type tally struct {
	name                    string
	benchmarks, evals, gpus int
}

// OfSweep summarises a sweep, whose jobs are sorted into buckets.
func OfSweep(s *sweepplan.Sweep, buckets jobsplit.Buckets) *Summary {
	out := newSummary("Sweep", s.Jobs, buckets)
	out.context = func(func(string) string) string { return "Mode: " + s.Mode.String() }
	out.groups = []group{{configs: tallyBy(s.Jobs, nil, configOf)}}
	out.omit(s.Omitted)
	out.adjusted = s.Adjusted
	return out
}

// OfPlan summarises a plan, whose jobs are sorted into buckets.
func OfPlan(p *sweepplan.Plan, buckets jobsplit.Buckets) *Summary {
	out := newSummary("Plan", p.Jobs, buckets)
	out.context = func(quote func(string) string) string {
		head := "the working tree"
		if p.HeadRef != "" {
			head = quote(shortRef(p.HeadRef))
		}
		return fmt.Sprintf("%s in %s, compared with %s", problem.Count(len(p.Entries), "new entry"), head, quote(shortRef(p.BaseRef)))
	}
	for _, e := range p.Entries {
		g := group{tally: total(e.Jobs), line: e.Entry.Pos.Line, configs: tallyBy(e.Jobs, e.Configs, configOf)}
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
