package verify

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/canonjson"
	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/internal/list"
	"github.com/sweepplan/sweepplan/internal/parallel"
)

// An Attempt is the results of one try at a run. It never changes.
type Attempt struct {
	files    [][]*record // of each file that has any
	warnings diag.List
}

// ReadAttempt reads a JSON file, a zip file, or a folder to any depth with the
// zip files in it, as "gh run download" leaves one. Nothing is unpacked to disk,
// and JSON that holds no result is passed over.
//
// JSON that cannot be read is an error if it is the named file, or its name
// starts with "agg_". Any other becomes one of [Report.Warnings]. Errors hold a
// [diag.List].
func ReadAttempt(fsys fs.FS, name string) (*Attempt, error) {
	if fsys == nil {
		return nil, errNoFS
	}
	if errs := new(walk).argument(fsys, name); errs != nil {
		return nil, errs
	}
	a := &Attempt{}
	w := walk{visit: a.read}
	if errs := w.argument(fsys, name); errs != nil {
		return nil, errs
	}
	a.warnings = w.warnings
	return a, nil
}

func (a *Attempt) read(f found) diag.List {
	text, errs := readJSON(f.fsys, f.name, f.shown)
	if errs != nil {
		return errs
	}
	v, err := canonjson.SkimLoosely(text)
	if err != nil {
		return malformed(f.shown, err, "it may be cut short; download it again, or rerun the step that wrote it")
	}
	items, ok := v.(canonjson.Array)
	if !ok {
		items = canonjson.Array{canonjson.Unread(text)}
	}
	records := make([]*record, len(items))
	parallel.For(len(items), func(i int) {
		if item, ok := items[i].(canonjson.Unread); ok {
			records[i] = readRecord(f.shown, item)
		}
	})
	if records = slices.DeleteFunc(records, func(r *record) bool { return r == nil }); len(records) > 0 {
		a.files = append(a.files, records)
	}
	return nil
}

// A result is one benchmark's record, or the records of one eval.
type result struct {
	key
	stated  fieldSet
	records []*record
	sum     string // the digest, once it has been asked for
}

func (r *result) good() bool {
	return !slices.ContainsFunc(r.records, func(r *record) bool { return !r.good })
}

// digest is equal for results of equal value.
func (r *result) digest() string {
	if r.sum == "" {
		digests := list.Map(r.records, (*record).digest)
		slices.Sort(digests)
		r.sum = strings.Join(slices.Compact(digests), "")
	}
	return r.sum
}

// results needs the suites that the plan has, as a task may be one or not.
func (a *Attempt) results(suites map[string]bool) (all []*result) {
	type identity struct {
		key
		stated fieldSet
		folder string
	}
	for _, records := range a.files {
		evals := map[identity]*result{}
		for _, rec := range records {
			r := &result{key: rec.key, stated: rec.stated, records: []*record{rec}}
			if !suites[r.suite] {
				r.suite = ""
			}
			if r.kind == Eval {
				id := identity{r.key, r.stated, rec.folder}
				if first := evals[id]; first != nil {
					first.records = append(first.records, rec)
					continue
				}
				evals[id] = r
			}
			all = append(all, r)
		}
	}
	return all
}

// distinct keeps one of the results that have equal value: that of the first file by name.
func distinct(results []*result) []*result {
	if len(results) < 2 {
		return results
	}
	groups := inorder.Groups(results, (*result).digest)
	return list.Map(groups, func(copies []*result) *result {
		return slices.MinFunc(copies, func(a, b *result) int { return strings.Compare(a.file(), b.file()) })
	})
}

func (r *result) file() string { return r.records[0].file }
