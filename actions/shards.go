package actions

import (
	"encoding/json"
	"fmt"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/canonjson"
	"github.com/sweepplan/sweepplan/jobsplit"
)

// A Shard is consecutive jobs of one bucket that fit one matrix and one output.
type Shard struct {
	Bucket jobsplit.Bucket
	Name   string // "<bucket>-001.json" and so on
	Data   []byte // a JSON array on one line
}

// ShardsOf cuts each bucket into as few shards as fit, and keeps the order of the
// jobs. An empty bucket has no shard. All eight buckets must be present.
//
// The index has one "name=[...]" line for each bucket, which lists the names of
// its shards. Append it to the file that GITHUB_OUTPUT names, and save it beside
// the shards as [IndexName].
func ShardsOf(buckets jobsplit.Buckets) (shards []Shard, index []byte, err error) {
	matrices, err := encode(buckets)
	if err != nil {
		return nil, nil, err
	}
	for _, m := range matrices {
		var names [][]byte
		for rest := m.jobs; len(rest) > 0; {
			count := countFitting(rest)
			if count == 0 {
				message := fmt.Sprintf("one job of %s is alone too large for a GitHub output", m.bucket)
				return nil, nil, diag.List{diag.NewError(diag.Pos{}, diag.Limit, message, "shorten its settings")}
			}
			shard := Shard{
				Bucket: m.bucket,
				Name:   shardName(m.bucket, len(names)+1),
				Data:   append(canonjson.Join(rest[:count]), '\n'),
			}
			shards = append(shards, shard)
			names = append(names, []byte(`"`+shard.Name+`"`))
			rest = rest[count:]
		}
		index = appendOutput(index, m.bucket, names)
	}
	return shards, index, nil
}

// Shards is [ShardsOf] for the JSON of a [jobsplit.Buckets], with or without the
// fields that package priority adds.
func Shards(text []byte) (shards []Shard, index []byte, err error) {
	var buckets jobsplit.Buckets
	if err := json.Unmarshal(text, &buckets); err != nil {
		return nil, nil, err
	}
	return ShardsOf(buckets)
}

// countFitting returns how many of the first jobs fit one shard.
func countFitting(jobs [][]byte) int {
	size := 100 // This leaves room for the brackets and the output's name.
	for i, job := range jobs {
		size += len(job) + len(",")
		if i == MaxJobs || size > MaxOutput {
			return i
		}
	}
	return len(jobs)
}
