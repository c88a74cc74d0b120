package jobsplit

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"reflect"

	"github.com/sweepplan/sweepplan/matrix"
)

// setupHash returns the last word of the job's line. It covers the row, what the
// launcher added to it, and for a benchmark its key in the results database.
//
// It covers only what stored JSON can tell, so a job keeps its hash when it is
// saved and read again.
func (j *Job) setupHash() string {
	const digits = 12
	row := withBindingAsFields(j.Row)
	asWritten := row.Fingerprint()
	content := asWritten
	if dropStatedDefaults(&row) {
		content = row.Fingerprint()
	}
	if j.Bucket.IsEval() {
		return content[:digits]
	}
	// A sweep's JSON has no key, but the row as it was written gives the one that a plan has.
	key := j.recipeFingerprint()
	if key == "" && row.SRTRecipe == "" {
		key = asWritten
	}
	if key == "" || key == content {
		return content[:digits]
	}
	sum := sha256.Sum256([]byte(content + key))
	return hex.EncodeToString(sum[:])[:digits]
}

// withBindingAsFields returns the row with the launcher's fields and node count
// as its own, which is how it is read from JSON.
func withBindingAsFields(row matrix.Row) matrix.Row {
	row.NodeCount = row.Nodes()
	if len(row.Binding.Fields) > 0 {
		extra := map[string]json.RawMessage{}
		maps.Copy(extra, row.Extra)
		maps.Copy(extra, row.Binding.Fields)
		row.Extra = extra
	}
	return row
}

// setupHashes returns the hash of each job. Benchmarks that follow one another
// mostly differ only in their concurrency, and then share one computation. So do evals.
func (jobs Jobs) setupHashes() []string {
	hashes := make([]string, len(jobs))
	latest := map[bool]int{} // The index of the last eval, and of the last benchmark.
	for i := range jobs {
		isEval := jobs[i].Bucket.IsEval()
		previous, found := latest[isEval]
		if found && differOnlyInConc(&jobs[previous], &jobs[i]) {
			hashes[i] = hashes[previous]
		} else {
			hashes[i] = jobs[i].setupHash()
		}
		latest[isEval] = i
	}
	return hashes
}

// differOnlyInConc compares all that the hash of a job depends on.
func differOnlyInConc(a, b *Job) bool {
	if a.Row.Pos != b.Row.Pos || a.Planned != b.Planned || a.wasRead != b.wasRead {
		return false
	}
	row := a.Row
	row.Conc = b.Row.Conc
	return reflect.DeepEqual(&row, &b.Row)
}
