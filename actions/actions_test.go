package actions_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sweepplan/sweepplan/actions"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// benchmarks returns single-node benchmarks, whose concurrencies count from 1.
func benchmarks(count int) jobsplit.Jobs {
	jobs := make(jobsplit.Jobs, count)
	for i := range jobs {
		row := testutil.Row(matrix.SingleNode, 8, i+1)
		jobs[i] = jobsplit.Job{Row: row, Bucket: jobsplit.Single, Mode: jobsplit.NoEvals}
	}
	return jobs
}

// ofSizes returns benchmarks whose JSON has these lengths.
func ofSizes(t testutil.T, sizes ...int) jobsplit.Jobs {
	jobs := benchmarks(len(sizes))
	for i, size := range sizes {
		jobs[i].Row.Image += strings.Repeat("x", size-len(testutil.JSON(t, jobs[i])))
	}
	return jobs
}

func TestOutputsHaveOneLineForEachBucket(t *testing.T) {
	jobs := benchmarks(2)
	jobs[1].Row.Image = "a\nevil=1\r<<EOF 🚀"
	lines, err := actions.OutputsOf(jobs.Buckets().WithCanary())
	testutil.NoError(t, err)
	testutil.Golden(t, "actions/outputs", string(lines))
}

func TestOutputsStopAtTheLimits(t *testing.T) {
	empty, err := actions.OutputsOf(jobsplit.Jobs{}.Buckets())
	testutil.NoError(t, err)
	room := actions.MaxOutput - len(empty)
	tests := []struct {
		name    string
		jobs    jobsplit.Jobs
		wantErr string
	}{
		{name: "a full matrix fits", jobs: benchmarks(256)},
		{name: "one job more does not", jobs: benchmarks(257), wantErr: "single-node-config has 257 jobs"},
		{name: "full outputs fit", jobs: ofSizes(t, room)},
		{name: "one character more does not", jobs: ofSizes(t, room+1), wantErr: "500,001 characters"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			lines, err := actions.OutputsOf(test.jobs.Buckets())
			if test.wantErr == "" {
				testutil.NoError(t, err)
				return
			}
			list := testutil.Diagnostics(t, err)
			testutil.Contains(t, list.Error(), test.wantErr)
			if lines != nil || list[0].Code != diag.Limit || !errors.Is(err, actions.ErrNeedsShards) {
				t.Errorf("got %d bytes and %#v, want only a limit that ErrNeedsShards causes", len(lines), list)
			}
		})
	}
}

func TestBucketsThatAWorkflowWouldMisreadAreRefused(t *testing.T) {
	tests := []struct {
		name string
		edit func(jobsplit.Buckets)
		want string
	}{
		{
			name: "a bucket is missing",
			edit: func(b jobsplit.Buckets) { delete(b, jobsplit.MultiEvals) },
			want: "multi-node-eval-config is missing",
		},
		{
			name: "a key is not a bucket",
			edit: func(b jobsplit.Buckets) { b["more"] = nil },
			want: `"more" is not a bucket`,
		},
		{
			name: "a benchmark stands among the evals",
			edit: func(b jobsplit.Buckets) { b[jobsplit.SingleEvals] = benchmarks(1) },
			want: `job 1 of eval-config belongs in "single-node-config"`,
		},
		{
			name: "a job cannot be written",
			edit: func(b jobsplit.Buckets) { b[jobsplit.Single][0].Row.Conc = nil },
			want: "onc",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			buckets := benchmarks(1).Buckets()
			test.edit(buckets)
			_, outputsErr := actions.OutputsOf(buckets)
			_, _, shardsErr := actions.ShardsOf(buckets)
			for _, err := range []error{outputsErr, shardsErr} {
				if err == nil || !strings.Contains(err.Error(), test.want) {
					t.Errorf("got error %v, want %q", err, test.want)
				}
			}
		})
	}
}

func TestJSONGivesWhatItsBucketsGive(t *testing.T) {
	jobs := benchmarks(3)
	jobs[1].Queue = jobsplit.Queue{Priority: "1.000", Token: "abc", SkipPR: 7}
	buckets := jobs.Buckets().WithCanary()
	text, err := json.MarshalIndent(buckets, "", "  ")
	testutil.NoError(t, err)

	wantLines, err := actions.OutputsOf(buckets)
	testutil.NoError(t, err)
	lines, err := actions.Outputs(text)
	testutil.NoError(t, err)
	if diff := cmp.Diff(string(wantLines), string(lines)); diff != "" {
		t.Errorf("outputs (-want +got):\n%s", diff)
	}

	wantShards, wantIndex, err := actions.ShardsOf(buckets)
	testutil.NoError(t, err)
	shards, index, err := actions.Shards(text)
	testutil.NoError(t, err)
	if diff := cmp.Diff(wantShards, shards); diff != "" || !bytes.Equal(index, wantIndex) {
		t.Errorf("index %q, want %q; shards (-want +got):\n%s", index, wantIndex, diff)
	}
}

func TestOtherJSONIsRefused(t *testing.T) {
	tests := []struct{ name, text string }{
		{name: "a sweep's array", text: `[]`},
		{name: "a plan", text: `{"single_node": {}, "multi_node": {}}`},
		{name: "only some buckets", text: `{"eval-config": []}`},
		{name: "null", text: `null`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if lines, err := actions.Outputs([]byte(test.text)); err == nil {
				t.Errorf("Outputs gave %q, want an error", lines)
			}
			if _, index, err := actions.Shards([]byte(test.text)); err == nil {
				t.Errorf("Shards gave %q, want an error", index)
			}
		})
	}
}
