package sweepplan

import (
	"cmp"
	"maps"
	"slices"

	cfgs "github.com/sweepplan/sweepplan/internal/config"

	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/internal/launcher"
	"github.com/sweepplan/sweepplan/internal/lint"
	"github.com/sweepplan/sweepplan/internal/list"
	"github.com/sweepplan/sweepplan/matrix"
)

// sound returns the project less its configs that have errors.
func (p *Project) sound() *Project {
	return p.withoutBrokenConfigs()
}

// alterations are what a change does to the configs that can be read on both sides.
type alterations struct {
	diffs   map[string]ConfigDiff
	edits   map[string][]launcher.Edit
	altered map[string]bool // its points, script or recipe changed
	touched map[string]bool // so did anything that its checks read
	errs    diag.List       // of the configs that the change breaks
}

// alterations finds none if the base is too broken to tell what it had.
func (l *changeState) alterations(files *launcher.Files) alterations {
	a := alterations{map[string]ConfigDiff{}, map[string][]launcher.Edit{}, map[string]bool{}, map[string]bool{}, nil}
	base := l.readBase()
	if !base.knowsAllKeys() {
		return a
	}
	c := compare(l.head.sound(), base.sound())
	keys := slices.DeleteFunc(c.head.catalog.Keys(), func(key string) bool {
		_, existed := base.catalog.Config(key)
		_, wasSound := c.base.catalog.Config(key)
		a.touched[key] = existed && !wasSound
		return a.touched[key]
	})
	diffs, errs := c.diffConfigs(keys)
	for _, d := range diffs {
		a.diffs[d.Config], a.altered[d.Config] = d, true
	}
	edits := launcher.Compare(files, launcher.Open(l.baseAt.Whole, l.baseAt.Path))
	for _, key := range keys {
		config, _ := c.head.catalog.Config(key)
		old, _ := c.base.catalog.Config(key)
		touched := slices.ContainsFunc(config.Skipped(), func(b matrix.Block) bool { return !config.SameIn(b.Scenario, old) })
		items := config.Items()
		for i := range items {
			touched = touched || c.retyped(items[i].Row.SRTRecipe) || c.retyped(items[i].Row.EvalSRTRecipe)
			for _, edit := range edits.Edits(&items[i]) {
				if touched = true; edit.Alters {
					a.edits[key], a.altered[key] = append(a.edits[key], edit), true
				}
			}
		}
		a.touched[key] = touched || a.altered[key]
	}
	a.errs = errs
	return a
}

// coverConfigs gives the rules the configs that the entries name or the change touches.
func (l *changeState) coverConfigs(in *lint.Input, a alterations, all bool) (findings diag.List) {
	entries, faults := l.head.resolve(l.delta.Added, Options{}) // planning has reported them
	named, benchmarked := scopeOf(entries)
	// An entry that cannot be read may well name the config.
	allNamesKnown := l.changelogErrs == nil && !slices.ContainsFunc(faults, func(d diag.Diagnostic) bool { return d.Code == diag.UnknownConfig })
	head, measured := l.head.sound(), map[string]bool{}
	for _, key := range head.catalog.Keys() {
		if !all && !named[key] && !a.touched[key] {
			continue
		}
		config := lint.Config{}
		config.Config, _ = head.catalog.Config(key)
		config.Items = config.Config.Items()
		var err error
		if config.Rows, err = head.rowsOf(key); all {
			findings = append(findings, diag.From(err)...)
		}
		if d, ok := a.diffs[key]; ok && allNamesKnown {
			config.Unlisted = unlisted(d, benchmarked)
			config.Unlisted.Named = named[key]
		}
		if named[key] {
			for i := range config.Items {
				maps.Copy(measured, list.Set(in.Files.Used(&config.Items[i])))
			}
		} else {
			findings = append(findings, list.Map(config.Skipped(), func(b matrix.Block) diag.Diagnostic {
				return skippedScenario(key, cfgs.Block{Scenario: string(b.Scenario), Pos: b.Pos})
			})...)
		}
		in.Configs = append(in.Configs, config)
	}
	for i, c := range in.Configs {
		if allNamesKnown {
			in.Configs[i].Edits = slices.DeleteFunc(a.edits[c.Key], func(e launcher.Edit) bool { return measured[e.File] })
		}
	}
	return findings
}

func unlisted(d ConfigDiff, benchmarked map[claim]bool) lint.Unlisted {
	count := func(recipes []RecipeDiff) (n int) {
		for _, r := range recipes {
			if !benchmarked[claim{config: d.Config, scenario: r.Row.Kind.Scenario()}] {
				n += len(r.Conc)
			}
		}
		return n
	}
	u := lint.Unlisted{New: !d.InBase, Unmeasured: count(d.Added) + count(d.Changed), Removed: count(d.Removed)}
	for _, r := range d.Changed {
		u.EditedFile = cmp.Or(u.EditedFile, r.EditedFile)
	}
	return u
}

func (l *changeState) coverHistory(in *lint.Input) (findings diag.List) {
	history, err := changelog.Compare(changelog.Versions{Name: l.versions.Name, Head: l.versions.Head, SkipScenarios: l.versions.SkipScenarios})
	for _, d := range diag.From(err) {
		if !slices.Contains(l.changelogErrs, d) {
			d.Severity = diag.Warning
			findings = append(findings, d)
		}
	}
	keys, isNew := l.head.keys(), list.Set(list.Map(l.delta.Added, func(e changelog.Entry) diag.Pos { return e.Pos }))
	for _, e := range history.Added {
		if isNew[e.Pos] {
			continue
		}
		in.History = append(in.History, lint.OldEntry{Entry: e, Plan: func() lint.Entry {
			var configs []string
			for _, pattern := range e.ConfigKeys {
				configs = append(configs, keys.Star(pattern)...)
			}
			plan, err := l.head.sound().plan([]PlannedEntry{{Entry: e, Configs: inorder.Distinct(configs)}}, Options{})
			if err != nil {
				return lint.Entry{Entry: e}
			}
			return lintEntries(plan)[0]
		}})
	}
	return findings
}

func lintEntries(plan *Plan) (entries []lint.Entry) {
	for _, e := range plan.Entries {
		entry := lint.Entry{Entry: e.Entry, Jobs: e.Jobs, Planned: true}
		entry.Yielded = slices.ContainsFunc(e.Omitted, func(o Omission) bool { return o.Cause == Taken || o.Cause == Trimmed })
		for _, v := range e.verdicts() {
			entry.Verdicts = append(entry.Verdicts, lint.Verdict{Config: v.row.Config, Reason: v.reason, TakenBy: v.takenBy(), Declined: v.reason == LowPrefillEP})
		}
		entries = append(entries, entry)
	}
	return entries
}
