package sweepplan

import (
	"slices"

	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/internal/list"
	"github.com/sweepplan/sweepplan/matrix"
)

// Diff compares the configs of the two revisions. It reads no changelog.
func (c Change) Diff() (*Diff, error) {
	l, err := c.open()
	if err != nil {
		return nil, err
	}
	if err := l.head.errs.Err(); err != nil {
		return nil, err
	}
	base := l.readBase()
	if len(base.errs) > 0 {
		return nil, diag.List{inBase(base.errs)}
	}
	configs, errs := compare(l.head, base).diffConfigs(inorder.Distinct(append(l.head.catalog.Keys(), base.catalog.Keys()...)))
	if err := errs.Err(); err != nil {
		return nil, err
	}
	d := &Diff{Configs: configs, Obstacles: diag.List{}}
	if len(configs) > 0 {
		_, err := l.head.plan(l.head.appendOnlyEntries(base, configs), Options{Base: base})
		d.AppendOnly, d.Obstacles = err == nil, diag.From(err).Sorted()
	}
	return d, nil
}

// diffConfigs also returns the errors of configs that the change breaks.
func (c *comparison) diffConfigs(keys []string) (diffs []ConfigDiff, errs diag.List) {
	p, base := c.head, c.base
	diffs = []ConfigDiff{}
	for _, key := range keys {
		config, exists := p.catalog.Config(key)
		old, existed := base.catalog.Config(key)
		// A config that cannot be expanded has never run, and so has no points.
		oldRows, oldErr := base.rowsOf(key)
		rows, err := p.rowsOf(key)
		if err != nil {
			if oldErr == nil || differs(config, old) {
				errs = append(errs, diag.From(err)...)
			}
			continue
		}
		if !differs(config, old) && c.expandAlike(oldRows, rows) {
			continue
		}
		d := c.diffRows(oldRows, rows)
		d.Config, d.InBase, d.InHead = key, existed, exists
		if len(d.Added)+len(d.Removed)+len(d.Changed) > 0 {
			diffs = append(diffs, d)
		}
	}
	return diffs, errs
}

// expandAlike spares hashing the rows of a config that says what it did. They can
// differ only in what comes from other files.
func (c *comparison) expandAlike(oldRows, rows []matrix.Row) bool {
	if len(rows) != len(oldRows) {
		return false
	}
	for i := range rows {
		if old, row := &oldRows[i], &rows[i]; old.CPUDRAMGB != row.CPUDRAMGB || old.NodeCount != row.NodeCount || c.editedRecipe(row) != "" {
			return false
		}
	}
	return true
}

func differs(config, old matrix.Config) bool {
	return slices.ContainsFunc(matrix.Scenarios(), func(s matrix.Scenario) bool { return !config.SameIn(s, old) })
}

// appendOnlyEntries returns one entry that names every config that differs.
func (p *Project) appendOnlyEntries(base *Project, diffs []ConfigDiff) []PlannedEntry {
	e := PlannedEntry{Entry: changelog.Entry{AppendOnly: true}}
	altered := list.Set(list.Map(diffs, func(d ConfigDiff) string { return d.Config }))
	for _, key := range p.catalog.Keys() {
		config, _ := p.catalog.Config(key)
		old, _ := base.catalog.Config(key)
		if differs(config, old) || altered[key] {
			e.Configs = append(e.Configs, key)
		}
	}
	return []PlannedEntry{e}
}
