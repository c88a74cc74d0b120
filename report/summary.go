package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// A summary is what a sweep or plan will run, counted.
type summary struct {
	title            string                                 // "Plan" or "Sweep"
	command          string                                 // that prints it
	context          func(quote func(string) string) string // quote marks text from the user
	groups           []group
	buckets, runners []tally
	omitted          []sweepplan.Omission
	adjusted         []matrix.Effect
	total            tally
}

// A group is an entry of a plan, or the whole of a sweep.
type group struct {
	tally
	entry   changelog.Entry
	configs []tally
}

type tally struct {
	name                    string
	benchmarks, evals, gpus int
}

func (p Printer) summaryFormats(room int, summarise func() *summary) formats {
	return formats{
		Text:     func() string { return summarise().text(p) },
		Markdown: func() string { return p.fitted(room, summarise().markdown) },
	}
}

func (p Printer) ofSweep(s *sweepplan.Sweep) *summary {
	out := p.ofJobs("Sweep", "sweepplan", s.Jobs)
	if s.Mode != 0 {
		out.context = func(func(string) string) string { return "Mode: " + s.Mode.String() }
	}
	out.omitted, out.adjusted = s.Omitted, s.Adjusted
	return out
}

func (p Printer) ofPlan(plan *sweepplan.Plan) *summary {
	out := p.ofJobs("Plan", "sweepplan plan", plan.Jobs)
	out.context = func(quote func(string) string) string {
		entries, head := english.Count(len(plan.Entries), "new entry"), "the working tree"
		if plan.BaseRef == "" {
			return entries
		}
		if plan.HeadRef != "" {
			head = quote(shortRef(plan.HeadRef))
		}
		return fmt.Sprintf("%s in %s, compared with %s", entries, head, quote(shortRef(plan.BaseRef)))
	}
	var groups []group
	shared := 0
	for _, e := range plan.Entries {
		g := group{tally: total(e.Jobs), entry: e.Entry, configs: tallyBy(e.Jobs, e.Configs, configOf)}
		g.name = fmt.Sprintf("Entry at line %d%s", e.Entry.Pos.Line, flagsOf(e.Entry))
		if e.Entry.Pos.Line == 0 {
			g.name = fmt.Sprintf("Entry %d%s", len(groups)+1, flagsOf(e.Entry))
		}
		groups, out.omitted, shared = append(groups, g), append(out.omitted, e.Omitted...), shared+len(e.Jobs)
	}
	if shared == len(plan.Jobs) { // a plan read from JSON does not say whose its jobs are
		out.groups = groups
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

func (p Printer) ofJobs(title, command string, jobs jobsplit.Jobs) *summary {
	buckets := jobs.Buckets()
	if p.Canary {
		buckets = buckets.WithCanary()
	}
	s := &summary{title: title, command: command, total: total(jobs), runners: tallyBy(jobs, nil, func(j *jobsplit.Job) string { return j.Row.Runner })}
	s.context = func(func(string) string) string { return "Jobs as they were stored, by exp-name" }
	s.groups = []group{{configs: tallyBy(jobs, nil, configOf)}}
	for _, b := range append([]jobsplit.Bucket{jobsplit.Canary}, jobsplit.AllBuckets()...) {
		if t := total(buckets[b]); len(buckets[b]) > 0 {
			t.name = string(b)
			s.buckets = append(s.buckets, t)
		}
	}
	return s
}

// configOf falls back on the exp-name, as JSON does not carry the config.
func configOf(j *jobsplit.Job) string {
	if j.Row.Config == "" {
		return j.Row.ExpName()
	}
	return j.Row.Config
}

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
	rest = &tally{name: "and " + english.Count(len(tallies)-most, "more "+noun)}
	for _, t := range tallies[most:] {
		rest.benchmarks, rest.evals, rest.gpus = rest.benchmarks+t.benchmarks, rest.evals+t.evals, rest.gpus+t.gpus
	}
	return tallies[:most], rest
}

// headGroups is [head] for the entries, which keep their order.
func (s *summary) headGroups(most int) (listed []group, rest *tally) {
	tallies := make([]tally, len(s.groups))
	for i, g := range s.groups {
		tallies[i] = g.tally
	}
	shown, rest := head(tallies, most, "entry")
	return s.groups[:len(shown)], rest
}

func (s *summary) verdict() string {
	t := s.total
	if t.benchmarks+t.evals == 0 {
		return s.title + ": no jobs."
	}
	return fmt.Sprintf("%s: %s and %s, on %s in all.", s.title, english.Count(t.benchmarks, "benchmark"), english.Count(t.evals, "eval"), english.Count(t.gpus, "GPU"))
}

func (t tally) cells() []any {
	return []any{english.Number(t.benchmarks), english.Number(t.evals), english.Number(t.gpus)}
}
