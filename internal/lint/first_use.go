package lint

import (
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/internal/list"
	"github.com/sweepplan/sweepplan/internal/spell"
	"github.com/sweepplan/sweepplan/matrix"
)

func firstUse(in Input) (findings diag.List) {
	if in.Base == nil || len(in.Base.Keys()) == 0 {
		return nil
	}
	check := func(field string, value func(matrix.Config) string) {
		known := spell.NewIndex(inorder.Distinct(list.Map(in.Base.Keys(), func(key string) string {
			c, _ := in.Base.Config(key)
			return value(c)
		})))
		for _, c := range in.Configs {
			if v := value(c.Config); !known.Has(v) {
				nearest, _ := known.Nearest(v)
				findings = append(findings, note(c.FieldPos(field), "no config of the base has the "+field+" "+english.Quote(v),
					"the nearest is "+english.Quote(nearest)+"; if it is really new, the launcher and the dashboard must know it"))
			}
		}
	}
	check("precision", func(c matrix.Config) string { return c.Precision })
	check("framework", func(c matrix.Config) string { return c.Framework })
	return findings
}
