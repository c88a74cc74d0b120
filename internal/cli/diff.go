package cli

import (
	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/internal/report"
)

// runDiff reads both sides' configs from the very revisions that are named.
func (inv *invocation) runDiff() ([]byte, error) {
	w, err := inv.open()
	if err != nil {
		return nil, err
	}
	c, err := inv.resolveRefs(w)
	if err != nil {
		return nil, err
	}
	if inv.headRef != "" {
		w.files = w.repo.Files(c.head[0])
	}
	diff, err := sweepplan.Change{Base: w.repo.Files(c.base), Head: w.files, Settings: w.overrides}.Diff()
	if err != nil {
		return nil, err
	}
	if inv.format == "json" {
		return marshal(diff)
	}
	return []byte(report.Diff(diff)), nil
}
