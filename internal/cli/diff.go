package cli

import (
	"github.com/sweepplan/sweepplan/gitrev"
)

// runDiff reads both sides' configs from the very revisions that are named.
func (inv *invocation) runDiff() ([]byte, error) {
	w, err := inv.open()
	if err != nil {
		return nil, err
	}
	change, err := inv.changeWith(w, gitrev.Options{WorkTree: inv.headRef == "", Direct: !inv.mergeBase})
	if err != nil {
		return nil, err
	}
	diff, err := change.Diff()
	if err != nil {
		return nil, err
	}
	diff.Obstacles = reworded(diff.Obstacles)
	if inv.format == "json" {
		return marshal(diff)
	}
	return printed(inv.printer().Diff, diff)
}
