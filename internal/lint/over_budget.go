package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/matrix"
	"github.com/sweepplan/sweepplan/rule"
)

// dearestShown is how many configs an over-budget finding names.
const dearestShown = 3

// A pricedJob is a job of the plan and what it costs.
type pricedJob struct {
	row   *matrix.Row
	entry diag.Pos
	cost  rule.Cost
}

// overBudget finds the budget rules whose matching jobs take more than they allow.
func overBudget(in *Input) diag.List {
	if len(in.Budget) == 0 {
		return nil
	}
	var jobs []pricedJob
	for _, e := range in.Entries {
		for i := range e.Jobs {
			cost := rule.CostOf(e.Jobs[i:i+1], in.Minutes)
			jobs = append(jobs, pricedJob{row: &e.Jobs[i].Row, entry: e.Pos, cost: cost})
		}
	}
	var findings diag.List
	for _, budget := range in.Budget {
		var matching []pricedJob
		var total rule.Cost
		for _, job := range jobs {
			if budget.Matches(*job.row) {
				matching = append(matching, job)
				total = total.Plus(job.cost)
			}
		}
		if total.Exceeds(budget.GPUHours) {
			findings = append(findings, budgetFinding(budget, matching, total))
		}
	}
	return findings
}

func budgetFinding(budget rule.Budget, jobs []pricedJob, total rule.Cost) diag.Diagnostic {
	subject := "the plan takes"
	if rows := budget.Match.String(); rows != "" {
		subject = "the jobs that match (" + rows + ") take"
	}
	configs := dearestFirst(jobs, func(job pricedJob) string { return job.row.Config })
	var dearest []string
	for _, c := range configs[:min(dearestShown, len(configs))] {
		if c.cost.Priced() {
			dearest = append(dearest, fmt.Sprintf("%s (%s)", english.Quote(c.of), c.cost))
		}
	}
	message := fmt.Sprintf("%s %s, and the budget is %s; dearest first: %s",
		subject, total, english.Number(budget.GPUHours), strings.Join(dearest, ", "))

	hint := "name fewer configs or scenarios, or have a reviewer accept the cost"
	if total.AtLeast() {
		hint += "; the setting minutes makes the figure exact"
	}
	entries := dearestFirst(jobs, func(job pricedJob) diag.Pos { return job.entry })
	return warning(entries[0].of, message, hint)
}

// A share is the cost of the jobs of one config or entry.
type share[K any] struct {
	of   K
	cost rule.Cost
}

// dearestFirst sums the jobs by key. Equal shares keep the order of their jobs.
func dearestFirst[K comparable](jobs []pricedJob, key func(pricedJob) K) []share[K] {
	var shares []share[K]
	for _, group := range inorder.Groups(jobs, key) {
		s := share[K]{of: key(group[0])}
		for _, job := range group {
			s.cost = s.cost.Plus(job.cost)
		}
		shares = append(shares, s)
	}
	slices.SortStableFunc(shares, func(a, b share[K]) int { return cmp.Compare(b.cost.GPUSeconds, a.cost.GPUSeconds) })
	return shares
}
