package changelog

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/sweepplan/sweepplan/diag"
)

// Amend returns the head with its last new entry changed. The entry gains those of
// the ConfigKeys of changes that it lacks, and each other field of changes that is
// not zero replaces the entry's own. The rest of the file stays as it is, and so do
// the entry's comments and the layout of its other fields.
//
// It fails if [Compare] does, if there is no new entry, or if the entry would
// not be valid afterwards.
func Amend(v Versions, changes Entry) ([]byte, error) {
	delta, err := Compare(v)
	if err != nil {
		return nil, err
	}
	if len(delta.Added) == 0 {
		return nil, diag.List{diag.NewError(diag.Pos{File: v.Name}, diag.NoNewEntry,
			"the change adds no changelog entry, so there is none to amend", "add an entry first")}
	}
	old := delta.Added[len(delta.Added)-1]
	amended := old.with(changes)
	if err := cmp.Or(changes.checkEncoding(v.Name), amended.Validate(v.SkipScenarios...)); err != nil {
		return nil, err
	}

	head := cut(v.Head)
	index := slices.IndexFunc(head.parts, func(p part) bool { return p.line == old.Pos.Line })
	if index == none {
		return nil, invalidEdit(old.Pos, "an entry of a list in brackets cannot be amended", "edit it by hand")
	}
	entry := &head.parts[index]
	partners := match(cut(v.fork()).items, head.items, loosestMatch).newer
	if partners[slices.Index(head.items, entry.item)] != none {
		return nil, invalidEdit(old.Pos, "the last new entry is an edit of an old one, and history is never amended",
			"edit it by hand, or add an entry")
	}
	if !sameEntry(old, amended) {
		r := newRewrite(entry.item)
		r.change(old, amended)
		r.applyTo(entry, newlineOf(v.Head))
	}
	v.Head = head.bytes()

	after, err := Compare(v)
	want := append(delta.Added[:len(delta.Added)-1], amended)
	if err == nil && slices.EqualFunc(after.Added, want, sameEntry) {
		return v.Head, nil
	}
	isInBase := func(d diag.Diagnostic) bool { return d.Code == diag.AlreadyInBase && d.Pos == old.Pos }
	if len(after.Added) < len(want) && slices.ContainsFunc(after.Warnings, isInBase) {
		return nil, diag.List{diag.NewError(old.Pos, diag.AlreadyInBase,
			"the base has gained the entry that this one would become, so it would not be planned",
			"to run it once more, give it its own link or description")}
	}
	return nil, invalidEdit(old.Pos, "this entry is written in a form that cannot be amended", "edit it by hand")
}

// with returns the entry as [Amend] changes it.
func (e Entry) with(changes Entry) Entry {
	e.ConfigKeys = slices.Clone(e.ConfigKeys)
	named := map[string]bool{}
	for _, key := range e.ConfigKeys {
		named[key] = true
	}
	for _, key := range changes.ConfigKeys {
		if !named[key] {
			named[key] = true
			e.ConfigKeys = append(e.ConfigKeys, key)
		}
	}
	if len(changes.Description) > 0 {
		e.Description = changes.Description
	}
	if len(changes.Scenarios) > 0 {
		e.Scenarios = changes.Scenarios
	}
	e.PRLink = cmp.Or(changes.PRLink, e.PRLink)
	e.EvalMinPrefillEP = cmp.Or(changes.EvalMinPrefillEP, e.EvalMinPrefillEP)
	for _, f := range flags {
		if *f.field(&changes) {
			*f.field(&e) = true
		}
	}
	return e
}

// change rewrites the fields in which the amended entry differs from the old one.
func (r *rewrite) change(old, amended Entry) {
	if added := amended.ConfigKeys[len(old.ConfigKeys):]; len(added) > 0 {
		r.extendList("config-keys", formatEach(old.ConfigKeys, formatScalar), formatEach(added, formatScalar))
	}
	if !slices.Equal(amended.Description, old.Description) {
		r.setList("description", formatEach(amended.Description, quote))
	}
	if amended.PRLink != old.PRLink {
		r.setLink(amended.PRLink)
	}
	if !slices.Equal(amended.Scenarios, old.Scenarios) {
		r.setList("scenario-type", formatEach(amended.Scenarios, formatScalar))
	}
	for _, f := range flags {
		if *f.field(&amended) != *f.field(&old) {
			r.setScalar(f.name, "true")
		}
	}
	if amended.EvalMinPrefillEP != old.EvalMinPrefillEP {
		r.setScalar("eval-min-prefill-ep", strconv.Itoa(amended.EvalMinPrefillEP))
	}
}
