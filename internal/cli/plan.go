package cli

func (inv *invocation) runPlan() ([]byte, error) {
	w, err := inv.openForJobs()
	if err != nil {
		return nil, err
	}
	change, err := inv.change(w)
	if err != nil {
		return nil, err
	}
	if inv.fingerprintCommand != nil {
		inv.plan.Fingerprinter = fingerprintCommand{inv.fingerprintCommand, w.root, inv.Stderr}
	}
	plan, err := change.Plan(inv.plan)
	if err != nil {
		return nil, err
	}
	inv.tell(plan.Warnings)
	return inv.printJobs(plan, plan.Jobs, func() ([]byte, error) { return printed(inv.printer().Plan, plan) })
}
