package priority

import (
	"math/big"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/canonjson"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/spell"
)

func (p *Policy) checkCriteria(criteria []string) (errs diag.List) {
	known := []string{"multi-node", "agentic", "eval-only", "patchwork", "checklist-complete"}
	for _, a := range slices.Concat(p.precision, p.specDecoding, p.framework, p.model) {
		known = append(known, a.name)
	}
	for _, name := range criteria {
		if !slices.Contains(known, name) {
			errs = append(errs, diag.NewError(diag.Pos{}, diag.InvalidValue, "the policy knows no criterion "+english.Quote(name), spell.Hint(name, known)))
		}
	}
	return errs
}

func (p *Policy) score(job canonjson.Object, run Run) *big.Rat {
	sum := new(big.Rat)
	add := func(counts bool, value *big.Rat) {
		if counts && value != nil {
			sum.Add(sum, value)
		}
	}
	asked := func(name string) bool { return slices.Contains(run.Criteria, name) }
	labelled := func(names []string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(run.Labels, name) })
	}
	if (labelled(p.patchwork) || asked("patchwork")) && !labelled(p.patchworkWaivers) && p.patchworkScore != nil {
		return p.patchworkScore
	}
	counts := func(name string) bool { return run.Criteria == nil || asked(name) }
	familyCounts := func(t table, value string) bool {
		return counts(value) || slices.ContainsFunc(t, func(a adjustment) bool { return a.heads(value) && asked(a.name) })
	}
	text := func(key string) string {
		s, _ := job.Get(key).(canonjson.String)
		return string(s)
	}
	prefill, framework, model := job.Get("prefill"), text("framework"), text("model-prefix")

	add(true, p.base)
	add(true, p.event.exact(run.Event))
	add(prefill != nil && prefill != canonjson.Null && counts("multi-node"), p.multiNode)
	add(text("scenario-type") == "agentic-coding" && counts("agentic"), p.agentic)
	add(job.Get("eval-only") == canonjson.Bool(true) && counts("eval-only"), p.evalOnly)
	add(counts(text("precision")), p.precision.exact(text("precision")))
	add(counts(text("spec-decoding")), p.specDecoding.exact(text("spec-decoding")))
	add(familyCounts(p.framework, framework), p.framework.first(func(a adjustment) bool { return a.heads(framework) }))
	add(familyCounts(p.model, model), p.model.exact(model))
	add(labelled(p.checklist) || asked("checklist-complete"), p.checklistAdjustment)
	return sum
}

// heads reports whether the adjustment's name is value, or starts it up to a "-".
func (a adjustment) heads(value string) bool { return strings.HasPrefix(value+"-", a.name+"-") }

func (t table) exact(name string) *big.Rat {
	return t.first(func(a adjustment) bool { return a.name == name })
}

func (t table) first(fits func(adjustment) bool) *big.Rat {
	if i := slices.IndexFunc(t, fits); i >= 0 {
		return t[i].value
	}
	return nil
}
