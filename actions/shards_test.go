package actions_test

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/sweepplan/sweepplan/actions"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
)

// shardRoom is the most bytes of jobs in a shard, counting a comma for each.
const shardRoom = actions.MaxOutput - 100

func jobsIn(t testutil.T, shard actions.Shard) []json.RawMessage {
	var jobs []json.RawMessage
	testutil.NoError(t, json.Unmarshal(shard.Data, &jobs))
	return jobs
}

func TestShardsAreAsFewAsFit(t *testing.T) {
	tests := []struct {
		name string
		jobs jobsplit.Jobs
		want map[string]int // jobs in each shard
	}{
		{name: "no jobs give no shard", want: map[string]int{}},
		{
			name: "a full matrix is one shard",
			jobs: benchmarks(256),
			want: map[string]int{"single-node-config-001.json": 256},
		},
		{
			name: "one job more starts another",
			jobs: benchmarks(257),
			want: map[string]int{"single-node-config-001.json": 256, "single-node-config-002.json": 1},
		},
		{
			name: "a full output is one shard",
			jobs: ofSizes(t, 1000, shardRoom-1002),
			want: map[string]int{"single-node-config-001.json": 2},
		},
		{
			name: "one character more starts another",
			jobs: ofSizes(t, 1000, shardRoom-1001),
			want: map[string]int{"single-node-config-001.json": 1, "single-node-config-002.json": 1},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			shards, _, err := actions.ShardsOf(test.jobs.Buckets())
			testutil.NoError(t, err)
			got := map[string]int{}
			for _, shard := range shards {
				got[shard.Name] = len(jobsIn(t, shard))
			}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestAJobThatFitsNoShardIsALimit(t *testing.T) {
	shards, _, err := actions.ShardsOf(ofSizes(t, 1000, shardRoom).Buckets())
	if list := testutil.Diagnostics(t, err); shards != nil || list[0].Code != diag.Limit {
		t.Errorf("got %d shards and %v, want only the code limit", len(shards), list)
	}
}

func TestTheListedShardsJoinedAreTheBuckets(t *testing.T) {
	testutil.Property(t, func(t *rapid.T) {
		outcome, err := jobsplit.Splitter{Mode: jobsplit.Default}.Split(testutil.Rows().Draw(t, "rows"))
		testutil.NoError(t, err)
		more := benchmarks(rapid.SampledFrom([]int{0, 1, 250}).Draw(t, "more jobs"))
		buckets := append(outcome.Jobs, more...).Buckets().WithCanary()

		files := shardFolder(t, buckets)
		names, err := actions.ListShards(files.FS(), "out")
		testutil.NoError(t, err)
		got := map[jobsplit.Bucket][]string{}
		for _, name := range names {
			bucket, _ := actions.ShardBucket(name)
			for _, job := range jobsIn(t, actions.Shard{Data: []byte(files["out/"+name])}) {
				got[bucket] = append(got[bucket], string(job))
			}
		}

		want := map[jobsplit.Bucket][]string{}
		for bucket, jobs := range buckets {
			for _, job := range jobs {
				text, err := job.MarshalJSON()
				testutil.NoError(t, err)
				want[bucket] = append(want[bucket], string(text))
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatalf("(-want +got):\n%s", diff)
		}
	})
}
