package lint

import (
	"fmt"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/config"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/internal/spell"
)

// firstUse finds each precision and framework that no config of the base has.
func firstUse(in *Input) diag.List {
	if in.base.HasErrors || len(in.base.valid.Keys()) == 0 {
		return nil
	}
	precisions := newValues(in, "precision", func(c config.Config) string { return c.Precision })
	frameworks := newValues(in, "framework", func(c config.Config) string { return c.Framework })
	return append(precisions, frameworks...)
}

func newValues(in *Input, field string, valueOf func(config.Config) string) diag.List {
	var values []string
	for _, key := range in.base.valid.Keys() {
		old, _ := in.base.valid.Config(key)
		values = append(values, valueOf(old))
	}
	known := spell.NewIndex(inorder.Distinct(values))

	var findings diag.List
	for _, c := range in.Configs {
		value := valueOf(c.Config)
		if known.Has(value) {
			continue
		}
		nearest, _ := known.Nearest(value)
		message := "no config of the base has the " + field + " " + english.Quote(value)
		hint := fmt.Sprintf("the nearest is %s; if it is really new, the launcher and the dashboard must know it",
			english.Quote(nearest))
		findings = append(findings, note(c.FieldPos(field), message, hint))
	}
	return findings
}
