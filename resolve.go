package sweepplan

import (
	"slices"

	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/internal/keymatch"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/matrix"
)

// resolve finds each entry's configs, and whatever stands in the way of
// planning the entries together.
func (p *Project) resolve(entries []changelog.Entry, opts Options) (planned []PlannedEntry, errs diag.List) {
	keys, oldKeys, named := p.keys(), opts.Base.keys(), 0
	for _, e := range entries {
		configs, unknown := configsOf(e, keys, oldKeys)
		if named += len(configs); named > limit.Named {
			return nil, append(errs, diag.NewError(e.Pos, diag.Limit, "the entries pass the limit of "+english.Number(limit.Named)+" named configs here", "plan fewer entries at once, or narrow their patterns"))
		}
		planned = append(planned, PlannedEntry{Entry: e, Configs: configs})
		errs = append(errs, slices.Concat(unknown, p.validate(e), clashes(e, opts))...)
	}
	appends := slices.IndexFunc(entries, isAppendOnly)
	if appends >= 0 && slices.ContainsFunc(entries, func(e changelog.Entry) bool { return !e.AppendOnly }) {
		errs = append(errs, diag.NewError(entries[appends].Pos, diag.NotAppendOnly,
			"an append-only entry cannot share a plan with other entries", "move it to a change of its own"))
	}
	return planned, errs
}

// validate is [changelog.Entry.Validate] that also knows the skipped scenarios.
func (p *Project) validate(e changelog.Entry) diag.List {
	e.Scenarios = slices.DeleteFunc(slices.Clone(e.Scenarios), func(s matrix.Scenario) bool { return slices.Contains(p.settings.Schema.SkipScenarios, s) })
	return diag.From(e.Validate())
}

// configsOf resolves an entry's patterns among keys.
func configsOf(e changelog.Entry, keys, oldKeys *keymatch.Set) (configs []string, errs diag.List) {
	for i, pattern := range e.ConfigKeys {
		matches := keys.Star(pattern)
		configs = append(configs, matches...)
		if len(matches) > 0 {
			continue
		}
		pos := e.Pos
		if i < len(e.KeyPos) {
			pos = e.KeyPos[i]
		}
		d := keys.Unknown(pos, pattern)
		if len(oldKeys.Star(pattern)) > 0 {
			d.Hint = "this change deletes that config; take it out of the entry, or name its successor"
		}
		errs = append(errs, d)
	}
	return inorder.Distinct(configs), errs
}

func clashes(e changelog.Entry, opts Options) diag.List {
	field, flag := "append-only", "Options.EvalsOnly"
	if !e.AppendOnly {
		field = "no-evals"
	}
	if !opts.EvalsOnly {
		flag = "Options.AllEvals"
	}
	if (e.AppendOnly || e.NoEvals) && (opts.EvalsOnly || opts.AllEvals) {
		return diag.List{diag.NewError(e.Pos, diag.InvalidValue, "an entry with "+field+" starts no evals, so it cannot be planned with "+flag, "drop one of the two")}
	}
	return nil
}
