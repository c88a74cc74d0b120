package lint

import (
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/matrix"
	"github.com/sweepplan/sweepplan/rule"
)

// forbidden finds the jobs of the plan that a forbid rule matches. It gives one
// error for each config and rule.
func forbidden(in *Input) diag.List {
	if len(in.Forbid) == 0 {
		return nil
	}
	planned := map[string][]*matrix.Row{}
	for _, e := range in.Entries {
		for i := range e.Jobs {
			row := &e.Jobs[i].Row
			planned[row.Config] = append(planned[row.Config], row)
		}
	}
	var findings diag.List
	for _, c := range in.Configs {
		for _, forbid := range in.Forbid {
			if pos, found := firstMatchingItem(c, planned[c.Key], forbid.Match); found {
				findings = append(findings, forbiddenFinding(pos, c.Key, forbid))
			}
		}
	}
	return findings
}

// firstMatchingItem returns the first item of a config that gave one of the rows
// which match.
func firstMatchingItem(c *Config, rows []*matrix.Row, match rule.Match) (diag.Pos, bool) {
	matching := map[diag.Pos]bool{}
	for _, row := range rows {
		if match.Matches(*row) {
			matching[row.Pos] = true
		}
	}
	first := slices.IndexFunc(c.Items, func(it Item) bool { return matching[it.Pos] })
	if first < 0 {
		return diag.Pos{}, false
	}
	return c.Items[first].Pos, true
}

func forbiddenFinding(item diag.Pos, key string, forbid rule.Forbid) diag.Diagnostic {
	message := "the plan runs this item of " + english.Quote(key) + ", which the settings forbid"
	if rows := forbid.Match.String(); rows != "" {
		message += " (" + rows + ")"
	}
	reason := strings.Join(strings.Fields(forbid.Because), " ") // it may be written over several lines
	return diag.NewError(item, diag.Forbidden, message+": "+reason,
		"remove the item, leave its config or scenario out of the entry, or change the forbid rule in .sweepplan.yaml")
}
