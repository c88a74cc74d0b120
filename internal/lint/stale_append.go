package lint

import (
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
)

// staleAppend finds the configs of append-only entries whose old points have a
// changed input. Those points are not measured again, so only a reviewer can
// tell whether their results still hold.
func staleAppend(in *Input) diag.List {
	var findings diag.List
	seen := map[string]bool{}
	for _, e := range in.Entries {
		for _, key := range e.Configs {
			if !e.AppendOnly || seen[key] || len(in.edits[key]) == 0 {
				continue
			}
			seen[key] = true
			var names []string
			for _, file := range in.inputs.Changed(in.points.OldRows(key)) {
				names = append(names, in.head.Files.Name(file))
			}
			if len(names) == 0 {
				continue
			}
			message := "the old points of " + english.Quote(key) + " are not measured again, " +
				"though the change edits what they run with: " + strings.Join(names, ", ")
			const hint = "make sure that the edits do not reach the old points, or remove append-only"
			findings = append(findings, note(e.Pos, message, hint))
		}
	}
	return findings
}
