package sweepplan

import (
	"slices"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/list"
)

// Plan returns the jobs that the change's new changelog entries start. The
// error lists every problem in the head's configs and the new entries.
//
// A change that does not add an entry, correct a link, or remove an entry under
// AllowRemoved is an error, unless AllowEmpty is set: it was probably compared
// with the wrong base.
func (c Change) Plan(opts Options) (*Plan, error) {
	l, err := c.load()
	if err != nil {
		return nil, err
	}
	removes := slices.ContainsFunc(l.delta.Warnings, func(d diag.Diagnostic) bool { return d.Code == diag.RemovedEntry })
	if l.changelogErrs == nil && len(l.delta.Added)+len(l.delta.Relinked) == 0 && !removes && !c.AllowEmpty {
		l.changelogErrs = diag.List{diag.NewError(diag.Pos{File: l.versions.Name}, diag.NoNewEntry,
			"the change adds no changelog entry", "add one that names the configs to run, or compare with another base")}
	}
	return l.plan(opts)
}

// Explain is [Project.Explain] for the head, except that a config which the
// change's new entries name is explained as those entries will run it.
func (c Change) Explain(keys []string, opts Options) ([]Explanation, error) {
	l, err := c.load()
	if err != nil {
		return nil, err
	}
	opts.Fingerprinter = nil
	plan, err := l.plan(opts)
	if err != nil {
		return nil, err
	}
	return l.head.explain(keys, plan, opts)
}

func (l *changeState) plan(opts Options) (*Plan, error) {
	if opts.Base != nil && !opts.Base.opened() {
		return nil, errNotOpened
	}
	entries := l.delta.Added
	planned, faults := l.head.resolve(entries, opts)
	if opts.Base == nil && (len(faults) > 0 || slices.ContainsFunc(entries, isAppendOnly)) {
		opts.Base = l.readBase()
		planned, faults = l.head.resolve(entries, opts)
	}
	// What follows from an error that is reported already is not reported again.
	reported := list.Set(list.Map(l.changelogErrs, func(d diag.Diagnostic) diag.Pos { return d.Pos }))
	knowsAllKeys := l.head.knowsAllKeys()
	faults = slices.DeleteFunc(faults, func(d diag.Diagnostic) bool {
		if d.Code == diag.UnknownConfig {
			return !knowsAllKeys || reported[d.Pos]
		}
		return l.changelogErrs != nil
	})
	if err := slices.Concat(l.head.errs, l.changelogErrs, faults).Err(); err != nil {
		return nil, err
	}
	plan, err := l.head.plan(planned, opts)
	if err != nil {
		return nil, err
	}
	plan.Warnings = append(plan.Warnings, l.delta.Warnings...).Sorted()
	return plan, nil
}
