package actions_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sweepplan/sweepplan/actions"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
)

// buckets returns their JSON, indented, with these jobs in the first bucket.
func buckets(t testutil.T, jobs ...string) []byte {
	all := map[jobsplit.Bucket][]string{}
	for _, b := range jobsplit.AllBuckets() {
		all[b] = []string{}
	}
	all[jobsplit.Single] = append([]string{}, jobs...)
	text, err := json.MarshalIndent(all, "", " ")
	testutil.NoError(t, err)
	return text
}

func TestOutputsHaveOneLineForEachBucket(t *testing.T) {
	out, err := actions.Outputs(buckets(t, "a\nevil=1\r<<EOF"))
	testutil.NoError(t, err)
	testutil.Golden(t, "actions/outputs", string(out))
}

func TestOutputsStopAtTheLimits(t *testing.T) {
	_, err := actions.Outputs(buckets(t, make([]string, actions.MaxJobs)...))
	testutil.NoError(t, err)
	_, err = actions.Outputs(buckets(t, strings.Repeat("é", actions.MaxOutput-1000)))
	testutil.NoError(t, err)
	for want, jobs := range map[string][]string{
		"single-node-config has 257 jobs": make([]string, actions.MaxJobs+1),
		"a GitHub job can output 500,000": {strings.Repeat("🚀", actions.MaxOutput/2)},
	} {
		out, err := actions.Outputs(buckets(t, jobs...))
		testutil.Contains(t, testutil.Diagnostics(t, err).Error(), want, "actions.Shards")
		testutil.Equal(t, "output", len(out), 0)
	}
	_, _, err = actions.Shards(buckets(t, strings.Repeat("x", actions.MaxOutput)))
	testutil.Contains(t, fmt.Sprint(err), "alone too large")
}

func TestOtherJSONIsRefused(t *testing.T) {
	for want, text := range map[string][]byte{
		"not the JSON of buckets": []byte(`[]`),
		"is missing":              []byte(`{"evals": []}`),
		"not a bucket":            bytes.Replace(buckets(t), []byte("{"), []byte(`{"more": [1],`), 1),
	} {
		_, err := actions.Outputs(text)
		testutil.Contains(t, fmt.Sprint(err), want)
	}
}

func TestShardsJoinedAreTheJobs(t *testing.T) {
	testutil.Property(t, func(t *rapid.T) {
		jobs := make([]string, rapid.SampledFrom([]int{0, 1, 255, 256, 257, 512, 700}).Draw(t, "jobs"))
		for i := range jobs {
			jobs[i] = strconv.Itoa(i)
		}
		for range min(len(jobs), rapid.IntRange(0, 2).Draw(t, "large jobs")) {
			jobs[rapid.IntRange(0, len(jobs)-1).Draw(t, "which")] = strings.Repeat("x", rapid.IntRange(249_000, 251_000).Draw(t, "size"))
		}
		shards, index, err := actions.Shards(buckets(t, jobs...))
		testutil.NoError(t, err)
		var joined []string
		names := []string{}
		for _, s := range shards {
			var part []string
			testutil.NoError(t, json.Unmarshal(s.Data, &part))
			if len(part) == 0 || len(part) > actions.MaxJobs || len(s.Data)+len(s.Bucket)+1 > actions.MaxOutput {
				t.Fatalf("%s has %d jobs in %d bytes", s.Name, len(part), len(s.Data))
			}
			joined, names = append(joined, part...), append(names, s.Name)
		}
		testutil.Equal(t, "joined equals the jobs", slices.Equal(joined, jobs), true)
		listed, _ := json.Marshal(names)
		testutil.Contains(t, string(index), fmt.Sprintf("single-node-config=%s\neval-config=[]\n", listed))
	})
}
