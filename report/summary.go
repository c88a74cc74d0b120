package report

import (
	"fmt"
	"strings"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
	"github.com/sweepplan/sweepplan/rule"
)

// A summary is what a plan, a sweep or some stored jobs will run, counted.
type summary struct {
	kind    summaryKind
	context func(quoteFunc) string // says where the jobs came from

	total    tally
	configs  []tally
	buckets  []tally
	runners  []tally
	hardware []tally
	entries  []entrySummary // of a plan that knows each entry's jobs
	budgets  []budgetSummary

	jobs     jobsplit.Jobs
	omitted  []sweepplan.Omission
	adjusted []matrix.Effect
	warnings diag.List
}

// A summaryKind says what a summary is of.
type summaryKind struct {
	title   string
	command string // that prints it
}

var (
	planSummary   = summaryKind{title: "Plan", command: "sweepplan plan"}
	sweepSummary  = summaryKind{title: "Sweep", command: "sweepplan"}
	storedSummary = summaryKind{title: "To run", command: "sweepplan rerun"}
)

// An entrySummary is the share of one changelog entry in a plan.
type entrySummary struct {
	tally
	entry   changelog.Entry
	configs []tally
}

// A budgetSummary is a budget, and what the plan's matching jobs take.
type budgetSummary struct {
	rule.Budget
	cost rule.Cost
}

func (p Printer) summarizeJobs(kind summaryKind, jobs jobsplit.Jobs, minutes []rule.Minutes) *summary {
	counted := count(jobs, minutes)
	s := &summary{
		kind:     kind,
		context:  func(quoteFunc) string { return "Jobs as they were stored" },
		total:    sum("", counted.tallies),
		configs:  counted.by(configOf),
		runners:  counted.by(runnerOf),
		hardware: counted.by(hardwareOf),
		jobs:     jobs,
	}
	buckets := jobs.Buckets()
	if p.Canary {
		buckets = buckets.WithCanary()
	}
	for _, bucket := range jobsplit.CanaryAndAllBuckets() {
		if len(buckets[bucket]) > 0 {
			s.buckets = append(s.buckets, sum(string(bucket), talliesOf(buckets[bucket], minutes)))
		}
	}
	return s
}

func (p Printer) summarizeSweep(sweep *sweepplan.Sweep) *summary {
	s := p.summarizeJobs(sweepSummary, sweep.Jobs, sweep.Minutes)
	s.omitted = sweep.Omitted
	s.adjusted = sweep.Adjusted
	s.warnings = sweep.Warnings
	switch {
	case sweep.Smoke:
		s.context = func(quoteFunc) string { return "Smoke run" }
	case sweep.Mode != 0:
		s.context = func(quoteFunc) string { return "Mode: " + sweep.Mode.String() }
	}
	return s
}

func (p Printer) summarizePlan(plan *sweepplan.Plan) *summary {
	s := p.summarizeJobs(planSummary, plan.Jobs, plan.Minutes)
	s.context = func(quote quoteFunc) string { return planContext(plan, quote) }
	s.warnings = plan.Warnings
	s.budgets = summarizeBudgets(plan)
	jobsOfEntries := 0
	for i, planned := range plan.Entries {
		s.entries = append(s.entries, summarizeEntry(i, planned, plan.Minutes))
		s.omitted = append(s.omitted, planned.Omitted...)
		jobsOfEntries += len(planned.Jobs)
	}
	// A plan that was read from JSON does not say which entry a job belongs to.
	if jobsOfEntries != len(plan.Jobs) {
		s.entries = nil
	}
	return s
}

func summarizeEntry(index int, planned sweepplan.PlannedEntry, minutes []rule.Minutes) entrySummary {
	entry := planned.Entry
	name := fmt.Sprintf("Entry at line %d", entry.Pos.Line)
	if entry.Pos.Line == 0 {
		name = fmt.Sprintf("Entry %d", index+1)
	}
	counted := count(planned.Jobs, minutes)
	return entrySummary{
		tally:   sum(withFlags(name, entry), counted.tallies),
		entry:   entry,
		configs: counted.by(configOf, planned.Configs...),
	}
}

// summarizeBudgets returns the budgets that any job of the plan counts against.
func summarizeBudgets(plan *sweepplan.Plan) []budgetSummary {
	var budgets []budgetSummary
	for _, budget := range plan.Budget {
		var cost rule.Cost
		for i := range plan.Jobs {
			if budget.Matches(plan.Jobs[i].Row) {
				cost = cost.Plus(rule.CostOf(plan.Jobs[i:i+1], plan.Minutes))
			}
		}
		if cost.Priced() {
			budgets = append(budgets, budgetSummary{Budget: budget, cost: cost})
		}
	}
	return budgets
}

func planContext(plan *sweepplan.Plan, quote quoteFunc) string {
	entries := english.Count(len(plan.Entries), "new entry")
	if plan.BaseRef == "" {
		return entries
	}
	head := "the working tree"
	if plan.HeadRef != "" {
		head = quote(shortRef(plan.HeadRef))
	}
	return fmt.Sprintf("%s in %s, compared with %s", entries, head, quote(shortRef(plan.BaseRef)))
}

// shortRef shortens the hash of a commit, and leaves any other ref as it is.
func shortRef(ref string) string {
	if len(ref) >= 40 && strings.Trim(ref, "0123456789abcdef") == "" {
		return ref[:12]
	}
	return ref
}

// withFlags appends an entry's flags to text, as in "Entry 1, evals-only".
func withFlags(text string, entry changelog.Entry) string {
	return strings.Join(append([]string{text}, entry.Flags()...), ", ")
}

// firstEntries is [firstOf] for the entries, which keep their order.
func (s *summary) firstEntries(limit int) (listed []entrySummary, others *tally) {
	tallies := make([]tally, len(s.entries))
	for i, entry := range s.entries {
		tallies[i] = entry.tally
	}
	shown, others := firstOf(tallies, limit, "entry")
	return s.entries[:len(shown)], others
}

// headline returns the sentence that sums the jobs up.
func (s *summary) headline() string {
	t := s.total
	if t.benchmarks+t.evals == 0 {
		return s.kind.title + ": no jobs."
	}
	benchmarks := english.Count(t.benchmarks, "benchmark")
	evals := english.Count(t.evals, "eval")
	return fmt.Sprintf("%s: %s and %s, on %s in all.", s.kind.title, benchmarks, evals, english.Count(t.gpus, "GPU"))
}

// costCaveat says why the cost is only a lower bound, or returns "" if it is not.
func (s *summary) costCaveat(quote quoteFunc) string {
	cost := s.total.cost
	var reasons []string
	if cost.ByDuration > 0 {
		reasons = append(reasons, "the start-up of "+english.Count(cost.ByDuration, "agentic benchmark"))
	}
	if cost.Unpriced > 0 {
		reasons = append(reasons, english.Count(cost.Unpriced, "job")+" with no price")
	}
	if reasons == nil {
		return ""
	}
	caveat := "That leaves out " + strings.Join(reasons, ", and ") + "."
	if s.kind == storedSummary {
		return caveat // no settings were read, so they are no remedy
	}
	return caveat + " The setting " + quote("minutes") + " says how long jobs take."
}

func (b budgetSummary) isExceeded() bool { return b.cost.Exceeds(b.GPUHours) }

// sentence holds the cost against the budget.
func (b budgetSummary) sentence(quote quoteFunc) string {
	relation := "within"
	if b.isExceeded() {
		relation = "over"
	} else if b.cost.AtLeast() {
		relation = "against"
	}
	sentence := fmt.Sprintf("%s, %s the budget of %s", b.cost, relation, english.Number(b.GPUHours))
	if scope := b.Match.String(); scope != "" {
		sentence += " for " + quote(scope)
	}
	return sentence
}
