package lint

import (
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/spell"
)

func unknownRunner(in Input) (findings diag.List) {
	labels := spell.NewIndex(in.Catalog.Labels())
	for _, c := range in.Configs {
		if labels.Has(c.Runner) {
			continue
		}
		hint := "add the label and its nodes there"
		if name, typo := labels.Nearest(c.Runner); typo {
			hint = "did you mean " + english.Quote(name) + "? If not, " + hint
		}
		findings = append(findings, warning(c.RunnerPos, "runner "+english.Quote(c.Runner)+" is not a label in the runners file", hint))
	}
	return findings
}
