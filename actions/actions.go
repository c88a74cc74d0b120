// Package actions fits jobs to the limits of GitHub Actions.
//
// Its functions take buckets as JSON: what marshalling a [jobsplit.Buckets]
// gives, with or without the fields that package priority adds. They return
// every job or an error, never a part.
package actions

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"unicode/utf16"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/canonjson"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/shard"
	"github.com/sweepplan/sweepplan/jobsplit"
)

// The limits of GitHub Actions.
const (
	MaxJobs   = 256     // jobs in one matrix
	MaxOutput = 500_000 // UTF-16 code units in all the outputs of one job
)

// Outputs returns one "name=[...]" line for each bucket, to append to the file
// that GITHUB_OUTPUT names. No value holds a line break. Past [MaxJobs] in a
// bucket or [MaxOutput] in all, it returns an error that holds a [diag.List].
func Outputs(buckets []byte) ([]byte, error) {
	matrices, err := decode(buckets)
	if err != nil {
		return nil, err
	}
	var out []byte
	var errs diag.List
	refuse := func(message string) {
		errs = append(errs, diag.NewError(diag.Pos{}, diag.Limit, message, "split the jobs into shards, with actions.Shards"))
	}
	for _, m := range matrices {
		if len(m.jobs) > MaxJobs {
			refuse(fmt.Sprintf("%s has %s, and a GitHub matrix holds %d", m.bucket, english.Count(len(m.jobs), "job"), MaxJobs))
		}
		out = fmt.Appendf(out, "%s=%s\n", m.bucket, canonjson.Join(m.jobs))
	}
	if n := units(out); n > MaxOutput {
		refuse(fmt.Sprintf("the jobs are %s characters of JSON, and a GitHub job can output %s", english.Number(n), english.Number(MaxOutput)))
	}
	if err := errs.Err(); err != nil {
		return nil, err
	}
	return out, nil
}

// A Shard is a run of one bucket's jobs that fits one matrix and one output.
type Shard struct {
	Bucket jobsplit.Bucket
	Name   string // "<bucket>-001.json" and so on
	Data   []byte // a JSON array on one line
}

// Shards cuts each bucket into as few shards as fit, keeping the order. An
// empty bucket has none. The index is one "name=[...]" line for each bucket, as
// from [Outputs], that lists the names of its shards.
func Shards(buckets []byte) (shards []Shard, index []byte, err error) {
	matrices, err := decode(buckets)
	if err != nil {
		return nil, nil, err
	}
	for _, m := range matrices {
		var names [][]byte
		for rest := m.jobs; len(rest) > 0; {
			n := fitting(rest)
			if n == 0 {
				return nil, nil, diag.List{diag.NewError(diag.Pos{}, diag.Limit, fmt.Sprintf("one job of %s is alone too large for a GitHub output", m.bucket), "shorten its settings")}
			}
			name := shard.Name(m.bucket, len(names)+1)
			shards = append(shards, Shard{m.bucket, name, append(canonjson.Join(rest[:n]), '\n')})
			names, rest = append(names, []byte(`"`+name+`"`)), rest[n:]
		}
		index = fmt.Appendf(index, "%s=%s\n", m.bucket, canonjson.Join(names))
	}
	return shards, index, nil
}

// fitting returns how many of the first jobs fit one shard.
func fitting(jobs [][]byte) (n int) {
	size := 100 // room for the brackets and the output's name
	for ; n < min(len(jobs), MaxJobs); n++ {
		if size += units(jobs[n]) + 1; size > MaxOutput {
			break
		}
	}
	return n
}

type jobMatrix struct {
	bucket jobsplit.Bucket
	jobs   [][]byte // each compact
}

func decode(buckets []byte) (matrices []jobMatrix, err error) {
	var compact bytes.Buffer
	var byName map[jobsplit.Bucket][]json.RawMessage
	if err = json.Compact(&compact, buckets); err == nil {
		err = json.Unmarshal(compact.Bytes(), &byName)
	}
	if err != nil {
		return nil, fmt.Errorf("actions: not the JSON of buckets: %w", err)
	}
	for _, b := range slices.Concat([]jobsplit.Bucket{jobsplit.Canary}, jobsplit.AllBuckets()) {
		jobs, ok := byName[b]
		if !ok && b == jobsplit.Canary {
			continue
		}
		if !ok {
			return nil, fmt.Errorf("actions: bucket %s is missing", b)
		}
		m := jobMatrix{bucket: b}
		for _, job := range jobs {
			m.jobs = append(m.jobs, job)
		}
		matrices = append(matrices, m)
	}
	if len(matrices) < len(byName) {
		return nil, errors.New("actions: the JSON has a key that is not a bucket")
	}
	return matrices, nil
}

func units(text []byte) (n int) {
	for _, r := range string(text) {
		n += utf16.RuneLen(r)
	}
	return n
}
