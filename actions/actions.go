// Package actions fits jobs to the limits of GitHub Actions.
//
// [OutputsOf] gives each bucket as one output of a workflow's job. Where the jobs
// are too many for that, [ShardsOf] cuts each bucket into files. Both return every
// job or an error, never a part. [Outputs] and [Shards] do the same for buckets
// that are already JSON.
package actions

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/canonjson"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/jobsplit"
)

// The limits of GitHub Actions.
const (
	MaxJobs   = 256     // jobs in one matrix
	MaxOutput = 500_000 // UTF-16 code units in all the outputs of one job
)

// bucketOrder is the order of the lines of outputs, and of shards.
var bucketOrder = jobsplit.CanaryAndAllBuckets()

// OutputsOf returns one "name=[...]" line for each bucket, to append to the file
// that GITHUB_OUTPUT names. No value holds a line break. All eight buckets must be
// present, as they are in the result of [jobsplit.Jobs.Buckets].
//
// Past [MaxJobs] in a bucket or [MaxOutput] in all, it returns an error that holds
// a [diag.List] with the code [diag.Limit].
func OutputsOf(buckets jobsplit.Buckets) ([]byte, error) {
	matrices, err := encode(buckets)
	if err != nil {
		return nil, err
	}
	var lines []byte
	var errs diag.List
	for _, m := range matrices {
		if len(m.jobs) > MaxJobs {
			jobs := english.Count(len(m.jobs), "job")
			errs = append(errs, needsShards("%s has %s, and a GitHub matrix holds %d", m.bucket, jobs, MaxJobs))
		}
		lines = appendOutput(lines, m.bucket, m.jobs)
	}
	if len(lines) > MaxOutput {
		const format = "the jobs are %s characters of JSON, and a GitHub job can output %s"
		errs = append(errs, needsShards(format, english.Number(len(lines)), english.Number(MaxOutput)))
	}
	if err := errs.Err(); err != nil {
		return nil, err
	}
	return lines, nil
}

// Outputs is [OutputsOf] for the JSON of a [jobsplit.Buckets], with or without
// the fields that package priority adds.
func Outputs(text []byte) ([]byte, error) {
	var buckets jobsplit.Buckets
	if err := json.Unmarshal(text, &buckets); err != nil {
		return nil, err
	}
	return OutputsOf(buckets)
}

// ErrNeedsShards is the cause of each diagnostic that says that jobs do not fit
// the outputs of one workflow job. [ShardsOf] takes any number.
var ErrNeedsShards = errors.New("the jobs do not fit the outputs of one job")

func needsShards(format string, args ...any) diag.Diagnostic {
	message := fmt.Sprintf(format, args...)
	return diag.NewError(diag.Pos{}, diag.Limit, message, "split the jobs into shards").WithCause(ErrNeedsShards)
}

// A jobMatrix is the jobs of one bucket. The JSON of a job is ASCII on one line, so
// its bytes count as GitHub's characters do.
type jobMatrix struct {
	bucket jobsplit.Bucket
	jobs   [][]byte
}

// encode writes the JSON of each job. It refuses buckets that a workflow would
// read only in part.
func encode(buckets jobsplit.Buckets) ([]jobMatrix, error) {
	for _, bucket := range slices.Sorted(maps.Keys(buckets)) {
		if !bucket.IsValid() {
			return nil, fmt.Errorf("actions: %q is not a bucket", bucket)
		}
	}
	var matrices []jobMatrix
	for _, bucket := range bucketOrder {
		jobs, present := buckets[bucket]
		if !present && bucket == jobsplit.Canary {
			continue
		}
		if !present {
			return nil, fmt.Errorf("actions: bucket %s is missing", bucket)
		}
		m := jobMatrix{bucket: bucket}
		for i, job := range jobs {
			if job.Bucket != bucket {
				return nil, fmt.Errorf("actions: job %d of %s belongs in %q", i+1, bucket, job.Bucket)
			}
			text, err := job.MarshalJSON()
			if err != nil {
				return nil, err
			}
			m.jobs = append(m.jobs, text)
		}
		matrices = append(matrices, m)
	}
	return matrices, nil
}

// appendOutput appends the line that sets a bucket's output to a list of JSON values.
func appendOutput(lines []byte, bucket jobsplit.Bucket, values [][]byte) []byte {
	return fmt.Appendf(lines, "%s=%s\n", bucket, canonjson.Join(values))
}
