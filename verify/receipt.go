package verify

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/jsonread"
)

// receiptName is the file in which a job leaves its own JSON, beside its results.
const receiptName = "sweepplan-job.json"

// maxReceiptSize is many times what GitHub can pass to one job.
const maxReceiptSize = 1 << 20

// ignoredInReceipts are the fields in which a job that was started may differ
// from the same job in a stored plan.
var ignoredInReceipts = []string{"conc", "config-key", "priority", "queue-token", "skip-queue-pr"}

// A jobIdentity is a job's JSON in a form that is equal for a job and its receipt.
type jobIdentity string

// identityOf returns the identity of the job with that JSON.
func identityOf(text []byte) (jobIdentity, error) {
	var job map[string]any
	if err := json.Unmarshal(text, &job); err != nil {
		return "", err
	}
	maps.DeleteFunc(job, func(name string, value any) bool {
		return value == nil || slices.Contains(ignoredInReceipts, name)
	})
	sorted, err := json.Marshal(job)
	return jobIdentity(sorted), err
}

// differences returns the fields in which a receipt is not the planned job.
func (planned jobIdentity) differences(receipt jobIdentity) []Difference {
	// Both are what json.Marshal made of a map, so they can be read.
	var want, got map[string]json.RawMessage
	_ = json.Unmarshal([]byte(planned), &want)
	_ = json.Unmarshal([]byte(receipt), &got)

	names := slices.AppendSeq(slices.Collect(maps.Keys(want)), maps.Keys(got))
	slices.Sort(names)
	var differences []Difference
	for _, name := range slices.Compact(names) {
		if !slices.Equal(want[name], got[name]) {
			differences = append(differences, Difference{
				Field:   receiptFieldPrefix + name,
				Planned: strings.Trim(string(want[name]), `"`),
				Found:   strings.Trim(string(got[name]), `"`),
			})
		}
	}
	return differences
}

// receiptFieldPrefix starts the Field of a [Difference] in a receipt.
const receiptFieldPrefix = "receipt."

func readReceipt(name string, content io.Reader) (jobIdentity, error) {
	var job jobIdentity
	err := jsonread.Read(name, content, jsonread.Python, func(d *jsonread.Decoder) error {
		pos := d.Pos()
		const hint = "write the job there as the matrix gave it"
		text, err := d.ReadValue()
		if err != nil {
			return err
		}
		if len(text) > maxReceiptSize {
			message := fmt.Sprintf("the receipt is larger than the limit of %d MiB", maxReceiptSize>>20)
			return diag.List{diag.NewError(pos, diag.Limit, message, hint)}
		}
		job, err = identityOf(text)
		if err != nil || text.Kind() != '{' {
			const message = "a receipt must be the JSON object of one job"
			return diag.List{diag.NewError(pos, diag.InvalidValue, message, hint).WithCause(err)}
		}
		return nil
	})
	return job, err
}

// Receipts say which jobs the records of one attempt can come from.
type receipts struct {
	byDigest map[digest][]jobIdentity // For the records beside a receipt, and so for their copies.
	byEnding map[string][]jobIdentity // For evals, by each of the endings of the receipt's folder.
}

// endings returns the last of the folders, then the last two as a path, and so on.
// The longer ones tell apart folders of the same name, such as a/results and b/results.
func endings(folders []string) []string {
	const maxFolders = 4
	var all []string
	ending := ""
	for _, folder := range slices.Backward(folders) {
		if len(all) == maxFolders || folder == "." {
			break
		}
		ending = path.Join(artifactName(folder), ending)
		all = append(all, ending)
	}
	return all
}

// newReceipts takes the receipts by the folder that they lie in.
func newReceipts(byFolder map[string][]jobIdentity, files []resultFile) receipts {
	all := receipts{byDigest: map[digest][]jobIdentity{}, byEnding: map[string][]jobIdentity{}}
	for folder, jobs := range byFolder {
		for _, ending := range endings(strings.Split(folder, "/")) {
			all.byEnding[ending] = append(all.byEnding[ending], jobs...)
		}
	}
	for ending, jobs := range all.byEnding {
		all.byEnding[ending] = sortedSet(jobs)
	}
	for _, file := range files {
		jobs := byFolder[path.Dir(file.name)]
		if len(jobs) == 0 {
			continue
		}
		for _, r := range file.records {
			all.byDigest[r.digest] = sortedSet(slices.Concat(all.byDigest[r.digest], jobs))
		}
	}
	return all
}

func (all receipts) isEmpty() bool {
	return len(all.byDigest) == 0 && len(all.byEnding) == 0
}

// of returns the jobs that a result's records can come from, or none if no
// receipt covers them. There are several only if receipts contradict each other.
func (all receipts) of(records []*record) []jobIdentity {
	var jobs []jobIdentity
	for _, r := range records {
		jobs = append(jobs, all.byDigest[r.digest]...)
	}
	if len(jobs) == 0 && records[0].kind == Eval {
		folders := strings.Split(records[0].folder, "/")
		for i := range folders {
			jobs = append(jobs, all.in(folders[:i+1])...)
		}
	}
	return sortedSet(jobs)
}

// in returns the jobs of the receipts whose folder ends most like the given one.
func (all receipts) in(folders []string) []jobIdentity {
	for _, ending := range slices.Backward(endings(folders)) {
		if jobs := all.byEnding[ending]; len(jobs) > 0 {
			return jobs
		}
	}
	return nil
}

// sortedSet sorts the values in place, and returns each of them once.
func sortedSet[T cmp.Ordered](values []T) []T {
	slices.Sort(values)
	return slices.Compact(values)
}
