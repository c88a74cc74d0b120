package verify

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/limit"
)

// unexpectedResults collects the results of all attempts that fit no point.
type unexpectedResults struct {
	maxKept      int
	kept         []*result
	seen         digestSet
	hasBenchmark bool
}

// newUnexpectedResults leaves room for a near miss of each point, and for [limit.Unexpected] more.
func newUnexpectedResults(points int) *unexpectedResults {
	return &unexpectedResults{maxKept: points + limit.Unexpected, seen: digestSet{}}
}

// add counts a result, unless it is a copy.
func (u *unexpectedResults) add(r *result) {
	if !u.seen.add(r) {
		return
	}
	u.hasBenchmark = u.hasBenchmark || r.kind != Eval
	if len(u.kept) < u.maxKept {
		u.kept = append(u.kept, r)
	}
}

// list returns the results for a report, with a warning if there are too many.
// They are sorted by value, so that the order within files does not count.
func (u *unexpectedResults) list(missing []*missingPoint) ([]Unexpected, diag.List) {
	slices.SortStableFunc(u.kept, compareResults)
	nearest := pairNearMisses(u.kept, missing)

	listed := make([]Unexpected, len(u.kept))
	for i, r := range u.kept {
		listed[i] = Unexpected{
			Kind:        r.kind,
			File:        r.file,
			Fields:      r.statedFields(),
			Near:        -1,
			Differences: []Difference{},
		}
		if p := nearest[r]; p != nil {
			listed[i].Near = p.gap
			listed[i].Differences = r.differences(p.point)
		}
	}
	if len(listed) == len(u.seen) {
		return listed, nil
	}
	total := english.Count(len(u.seen), "unexpected result")
	message := fmt.Sprintf("only %s of the %s are listed", english.Number(len(listed)), total)
	const hint = "check that the plan and the results are of the same run"
	return listed, diag.List{diag.NewWarning(diag.Pos{}, diag.Limit, message, hint)}
}

func compareResults(a, b *result) int {
	return cmp.Or(
		cmp.Compare(a.kind, b.kind),
		cmp.Compare(a.values.text, b.values.text),
		cmp.Compare(len(a.conc), len(b.conc)), // With the next line, this is the order of numbers.
		cmp.Compare(a.conc, b.conc),
		cmp.Compare(a.suite, b.suite),
		cmp.Compare(a.fingerprint, b.fingerprint),
		cmp.Compare(a.file, b.file),
	)
}

// statedFields returns what a result says of its point, by the names in results.
func (r *result) statedFields() map[string]string {
	stated := map[string]string{
		concField:        r.conc,
		suiteField:       r.records[0].suite,
		fingerprintField: r.fingerprint,
	}
	maps.DeleteFunc(stated, func(_, value string) bool { return value == "" })
	for i, text := range r.values.split() {
		if r.values.present.has(i) {
			stated[fields[i].name] = text
		}
	}
	return stated
}
