package lint

import (
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
)

func unlistedChange(in Input) (findings diag.List) {
	const unmeasured, hint = ", and no new entry names it, so nothing will measure it", "add its key to a new changelog entry; sweepplan new does that"
	reported := map[string]bool{}
	for _, c := range in.Configs {
		for _, edit := range c.Edits {
			if !reported[edit.File] && !c.Unlisted.New {
				reported[edit.File] = true
				findings = append(findings, warning(edit.Pos, edit.File+" changed, and no new entry names a config that uses it, so nothing will measure it",
					"add "+english.Quote(c.Key)+" to a new changelog entry"))
			}
		}
		why := ""
		if c.Unlisted.EditedFile != "" {
			why = ", as " + c.Unlisted.EditedFile + " changed"
		}
		switch key, u := english.Quote(c.Key), c.Unlisted; {
		case u.Named && u.Unmeasured > 0:
			findings = append(findings, note(c.Pos, key+" has "+english.Count(u.Unmeasured, "new or changed point")+" that its entry does not benchmark",
				"if they should be measured, widen the entry's scenario-type or add an entry that is not evals-only"))
		case u.Named:
		case u.New:
			findings = append(findings, warning(c.Pos, key+" is new"+unmeasured, hint))
		case u.Unmeasured > 0:
			findings = append(findings, warning(c.Pos, key+" has "+english.Count(u.Unmeasured, "new or changed point")+why+unmeasured, hint))
		case u.Removed > 0:
			findings = append(findings, note(c.Pos, key+" lost "+english.Count(u.Removed, "point")+", and no new entry names it", "that leaves nothing new to measure; name it in an entry to run the rest again"))
		}
	}
	return findings
}
