package lint

import "github.com/sweepplan/sweepplan/diag"

// ignoredField finds the fields that a config may have but that reach no row.
func ignoredField(in *Input) diag.List {
	var findings diag.List
	for _, c := range in.Configs {
		findings = append(findings, c.Ignored()...)
	}
	return findings
}
