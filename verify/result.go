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

// results yields the results of some of the attempt's files. Of copies, it yields
// only the first. It needs the suites of the plan, as a task may be one or not.
func (a *Attempt) results(files []resultFile, suites map[string]bool) iter.Seq[*result] {
	return func(yield func(*result) bool) {
		seen := map[digest]struct{}{}
		for _, file := range files {
			for r := range file.results(suites) {
				r.digest = digestOfRecords(r.records)
				if _, isCopy := seen[r.digest]; isCopy {
					continue
				}
				seen[r.digest] = struct{}{}
				r.receipts = a.receipts.of(r.records)
				if !yield(r) {
					return
				}
			}
		}
	}
}

// results yields each benchmark of the file, and then each eval with all its tasks.
func (f resultFile) results(suites map[string]bool) iter.Seq[*result] {
	type evalRun struct {
		description
		folder string
	}
	return func(yield func(*result) bool) {
		var evals []*result
		byRun := map[evalRun]*result{}
		for i := range f.records {
			rec := &f.records[i]
			if rec.kind != Eval {
				if !yield(&result{description: rec.description, file: f.name, records: []*record{rec}}) {
					return
				}
				continue
			}
			run := evalRun{description: rec.description, folder: rec.folder}
			if !suites[run.suite] {
				run.suite = ""
			}
			eval := byRun[run]
			if eval == nil {
				eval = &result{description: run.description, file: f.name}
				byRun[run] = eval
				evals = append(evals, eval)
			}
			eval.records = append(eval.records, rec)
		}
		slices.Values(evals)(yield)
	}
}

// digestOfRecords depends neither on their order nor on repeats.
func digestOfRecords(records []*record) digest {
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
