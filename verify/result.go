package verify

import (
	"iter"
	"slices"
)

// A result is one benchmark's record, or the records of one eval.
type result struct {
	description
	file     string
	records  []*record
	digest   digest
	receipts []jobIdentity // If there are any, the result can fit only these jobs.
}

func (r *result) isGood() bool {
	return !slices.ContainsFunc(r.records, func(rec *record) bool { return rec.failure != noFailure })
}

// results yields the results of some of the attempt's files, copies too.
// It needs the suites of the plan, as a task may be one or not.
func (a *Attempt) results(files []resultFile, suites map[string]bool) iter.Seq[*result] {
	return func(yield func(*result) bool) {
		for _, file := range files {
			for r := range file.results(suites) {
				r.digest = digestOfRecords(r.records)
				r.receipts = a.receipts.of(r.records)
				if !yield(r) {
					return
				}
			}
		}
	}
}

// results yields each benchmark of the file, and each eval with all its tasks.
func (f resultFile) results(suites map[string]bool) iter.Seq[*result] {
	return func(yield func(*result) bool) {
		var evals []*result // Those of the current folder.
		byDescription := map[description]*result{}
		for i, rec := range f.records {
			if rec.kind != Eval {
				if !yield(&result{description: rec.description, file: f.name, records: f.records[i : i+1]}) {
					return
				}
				continue
			}
			d := rec.description
			if !suites[d.suite] {
				d.suite = ""
			}
			if byDescription[d] == nil {
				byDescription[d] = &result{description: d, file: f.name}
				evals = append(evals, byDescription[d])
			}
			byDescription[d].records = append(byDescription[d].records, rec)

			if i+1 < len(f.records) && f.records[i+1].folder == rec.folder {
				continue
			}
			for _, eval := range evals {
				delete(byDescription, eval.description)
				if !yield(eval) {
					return
				}
			}
			evals = evals[:0]
		}
	}
}

// A digestSet tells a result from its copies.
type digestSet map[digest]struct{}

// add reports whether the result is new.
func (s digestSet) add(r *result) bool {
	size := len(s)
	s[r.digest] = struct{}{}
	return len(s) > size
}

// digestOfRecords depends neither on their order nor on repeats.
func digestOfRecords(records []*record) digest {
	if len(records) == 1 {
		return records[0].digest
	}
	digests := make([]digest, len(records))
	for i, r := range records {
		digests[i] = r.digest
	}
	var sum digest
	for _, d := range sortedSet(digests) {
		sum += d
	}
	return sum
}

// measurement returns what a good result of that attempt measured.
func (r *result) measurement(attempt int) Result {
	measured := Result{Attempt: attempt, File: r.file}
	if r.kind != Eval {
		measured.Throughput = r.records[0].measured
		measured.Requests = int(r.records[0].requests)
		return measured
	}
	measured.Scores = map[string]float64{}
	for _, rec := range r.records {
		measured.Scores[rec.task] = rec.measured
	}
	return measured
}
