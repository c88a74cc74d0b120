package lint

import (
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/spell"
	"github.com/sweepplan/sweepplan/matrix"
)

// unknownRunner finds the runners that are not labels of the runners file.
func unknownRunner(in *Input) diag.List {
	labels := spell.NewIndex((*matrix.Catalog)(in.head.valid).Labels())
	var findings diag.List
	for _, c := range in.Configs {
		if labels.Has(c.Runner) {
			continue
		}
		message := "runner " + english.Quote(c.Runner) + " is not a label in the runners file"
		hint := "add the label and its nodes there"
		if nearest, isTypo := labels.Nearest(c.Runner); isTypo {
			hint = "did you mean " + english.Quote(nearest) + "? If not, " + hint
		}
		findings = append(findings, warning(c.FieldPos("runner"), message, hint))
	}
	return findings
}
