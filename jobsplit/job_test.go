package jobsplit_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

func TestWhatRemainsOfAJob(t *testing.T) {
	type remains struct {
		Bucket jobsplit.Bucket
		Conc   []int
		Name   string
	}
	several := testutil.Row(matrix.MultiNodeAgentic, 2, 4, 8, 16)
	tests := []struct {
		name string
		job  jobsplit.Job
		want remains
	}{
		{
			name: "a job of several points keeps its name",
			job:  jobsplit.Job{Row: several, Bucket: jobsplit.MultiAgentic, EvalConc: 16},
			want: remains{Bucket: jobsplit.MultiAgentic, Conc: []int{8}, Name: "heron_p1x2_d1x2_conc4"},
		},
		{
			name: "an eval at one concurrency keeps its list",
			job:  jobsplit.Job{Row: several, Bucket: jobsplit.MultiAgenticEvals, EvalConc: 16},
			want: remains{Bucket: jobsplit.MultiAgenticEvals, Conc: []int{4, 8, 16}, Name: "heron_p1x2_d1x2_conc4"},
		},
		{
			name: "a canary is an ordinary benchmark",
			job:  jobsplit.Job{Row: testutil.Row(matrix.SingleNode, 2, 4), Bucket: jobsplit.Canary},
			want: remains{Bucket: jobsplit.Single, Conc: []int{4}, Name: "heron_8k1k"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			before := slices.Clone(test.job.Row.Conc)
			job := test.job.Remaining(func(conc int) bool { return conc == 8 })
			got := remains{Bucket: job.Bucket, Conc: job.Row.Conc, Name: job.Row.ExpName()}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
			if !slices.Equal(before, test.job.Row.Conc) {
				t.Errorf("the original now has %v", test.job.Row.Conc)
			}
		})
	}
}

func TestWhichBenchmarkIsTheCanary(t *testing.T) {
	type point struct{ isl, conc int }
	tests := []struct {
		name   string
		points []point // Their tp counts from 1.
		wantTP []int
	}{
		{name: "none among other lengths", points: []point{{isl: 2048, conc: 1}}},
		{name: "the only one", points: []point{{isl: 8192, conc: 4}}, wantTP: []int{1}},
		{name: "the lowest", points: []point{{isl: 1024, conc: 8}, {isl: 8192, conc: 4}}, wantTP: []int{2}},
		{name: "1k1k in a tie", points: []point{{isl: 8192, conc: 4}, {isl: 1024, conc: 4}}, wantTP: []int{2}},
		{name: "the first of equals", points: []point{{isl: 1024, conc: 4}, {isl: 1024, conc: 4}}, wantTP: []int{1}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var jobs jobsplit.Jobs
			for i, p := range test.points {
				job := jobsplit.Job{Row: testutil.Row(matrix.SingleNode, i+1, p.conc), Bucket: jobsplit.Single}
				job.Row.SeqLen.ISL = p.isl
				jobs = append(jobs, job)
			}
			buckets := jobs.Buckets().WithCanary().WithCanary() // A second call changes nothing.
			var got []int
			for _, job := range buckets[jobsplit.Canary].In(jobsplit.Canary) {
				got = append(got, job.Row.TP)
			}
			if diff := cmp.Diff(test.wantTP, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
			if left := len(buckets[jobsplit.Single]); left != len(jobs)-len(got) {
				t.Errorf("%d of %d benchmarks are left", left, len(jobs))
			}
		})
	}
}
