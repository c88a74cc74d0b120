package cli

import (
	"github.com/sweepplan/sweepplan/gitrev"
)

type diffOptions struct {
	mergeBase bool
}

func diffCommand() command {
	return command{
		name:    "diff",
		summary: "Show the points, inputs and evals that a change alters",
		examples: `sweepplan diff
sweepplan diff --base-ref HEAD~1 --head-ref HEAD`,
		flags: (*options).diffFlags,
		run:   (*invocation).runDiff,
	}
}

func (o *options) diffFlags() []flag {
	return append(o.changeFlags(),
		switchFlag("--merge-base", &o.mergeBase, "compare with where the head left --base-ref"),
		o.formatFlag("text (default), json, markdown", "text", "json", "markdown"),
		o.fullFlag(),
		o.chdirFlag(),
	)
}

// runDiff reads the configs of both sides from the revisions that are named, and
// from the working tree only if no head is.
func (inv *invocation) runDiff() ([]byte, error) {
	w, err := inv.open()
	if err != nil {
		return nil, err
	}
	change, err := inv.changeWith(w, gitrev.Options{Committed: true, Direct: !inv.mergeBase})
	if err != nil {
		return nil, err
	}
	diff, err := change.Diff()
	if err != nil {
		return nil, err
	}
	diff.Obstacles = withFlagHints(diff.Obstacles)
	if inv.format == "json" {
		return marshal(diff)
	}
	return printed(inv.printer().Diff, diff)
}
