package cli

import (
	"cmp"

	"github.com/sweepplan/sweepplan/internal/report"
	"github.com/sweepplan/sweepplan/jobsplit"
)

func (inv *invocation) runPlan() ([]byte, error) {
	w, err := inv.openForJobs()
	if err != nil {
		return nil, err
	}
	change, base, err := inv.change(w)
	if err != nil {
		return nil, err
	}
	plan, err := change.Plan(inv.plan)
	if err != nil {
		return nil, err
	}
	plan.BaseRef, plan.HeadRef = cmp.Or(inv.baseRef, base), inv.headRef
	inv.tell(plan.Warnings)
	return inv.printJobs(plan, plan.Jobs, func(b jobsplit.Buckets) *report.Summary { return report.OfPlan(plan, b) })
}
