package priority_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
	"github.com/sweepplan/sweepplan/priority"
)

// fullPolicy has an adjustment for each trait of a job.
var fullPolicy = strings.NewReplacer(
	"adjustments:\n", "adjustments:\n  additional-node: 256\n",
	"fp4: 0.0005", "fp8: 512",
	"dynamo: 16", "vllm: 16",
).Replace(labelPolicy)

var urgentRun = priority.Run{Event: "push", Labels: []string{"urgent"}, Namespace: "run", PRNumber: 7}

// checkSameAsAnnotate requires that the JSON of scored is what Annotate makes of the JSON of unscored.
func checkSameAsAnnotate(t testutil.T, policy *priority.Policy, unscored, scored json.Marshaler) {
	text, err := unscored.MarshalJSON()
	testutil.NoError(t, err)
	want, err := policy.Annotate("jobs", text, urgentRun)
	testutil.NoError(t, err)
	got, err := scored.MarshalJSON()
	testutil.NoError(t, err)
	if diff := cmp.Diff(string(want), string(got)); diff != "" {
		t.Fatalf("(-want +got):\n%s", diff)
	}
}

func TestSweepsAndBucketsAreScoredAsTheirJSONIs(t *testing.T) {
	policy := parse(t, fullPolicy)
	modes := []jobsplit.Mode{jobsplit.Default, jobsplit.NoEvals, jobsplit.EvalsOnly, jobsplit.AllEvals}
	testutil.Property(t, func(t *rapid.T) {
		splitter := jobsplit.Splitter{
			Mode:   rapid.SampledFrom(modes).Draw(t, "mode"),
			Policy: testutil.AnyPolicies().Draw(t, "policy"),
		}
		outcome, err := splitter.Split(testutil.Rows().Draw(t, "rows"))
		testutil.NoError(t, err)

		sweep := sweepplan.Sweep{Mode: splitter.Mode, Jobs: outcome.Jobs}
		paths, err := sweep.JobPaths()
		testutil.NoError(t, err)
		scored := sweep
		scored.Jobs, err = policy.AnnotateJobs(sweep.Jobs, paths, urgentRun)
		testutil.NoError(t, err)
		checkSameAsAnnotate(t, policy, sweep, scored)

		buckets := outcome.Jobs.Buckets().WithCanary()
		scoredBuckets, err := policy.AnnotateBuckets(buckets, urgentRun)
		testutil.NoError(t, err)
		checkSameAsAnnotate(t, policy, buckets, scoredBuckets)
	})
}

func TestPlansAreScoredAsTheirJSONIs(t *testing.T) {
	policy := parse(t, fullPolicy)
	projects := map[string]testutil.Files{"without recipes": testutil.Sample(t), "with recipes": testutil.Recipes(t)}
	for name, files := range projects {
		t.Run(name, func(t *testing.T) {
			change := sweepplan.Change{Base: files.FS(), Head: files.Adding(testutil.Entry("*", "All")).FS()}
			plan, err := change.Plan(sweepplan.Options{})
			testutil.NoError(t, err)
			scored := *plan
			scored.Jobs, err = policy.AnnotateJobs(plan.Jobs, plan.JobPaths(), urgentRun)
			testutil.NoError(t, err)
			checkSameAsAnnotate(t, policy, plan, scored)

			// The jobs of a rerun were read from JSON, and may have had priorities there.
			var stored sweepplan.Plan
			testutil.NoError(t, json.Unmarshal([]byte(testutil.JSON(t, scored)), &stored))
			buckets, err := policy.AnnotateBuckets(stored.Jobs.Buckets(), urgentRun)
			testutil.NoError(t, err)
			checkSameAsAnnotate(t, policy, plan.Jobs.Buckets(), buckets)
		})
	}
}

func benchmark() jobsplit.Job {
	return jobsplit.Job{Row: testutil.Row(matrix.SingleNode, 8, 4), Bucket: jobsplit.Single, Mode: jobsplit.NoEvals}
}

func TestNodeCountMayBeAnExtraField(t *testing.T) {
	tests := []struct {
		name     string
		value    string
		want     string
		wantCode diag.Code
	}{
		{name: "a count is scored", value: "3", want: "0.998"},
		{name: "anything else is refused", value: `"three"`, wantCode: diag.InvalidValue},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			job := benchmark()
			job.Row.Extra = map[string]json.RawMessage{"node-count": json.RawMessage(test.value)}
			jobs, err := parse(t, nodePolicy).AnnotateJobs(jobsplit.Jobs{job}, []string{"0"}, priority.Run{})
			if test.wantCode != "" {
				if diff := cmp.Diff([]problem{{Code: test.wantCode}}, problems(t, err)); diff != "" {
					t.Errorf("(-want +got):\n%s", diff)
				}
				testutil.Contains(t, err.Error(), job.String()) // It has no position.
				return
			}
			testutil.NoError(t, err)
			if got := jobs[0].Queue.Priority; got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestAWrongNodeCountOfAConfigIsReportedAtItsItem(t *testing.T) {
	job := benchmark()
	job.Row.Pos = diag.Pos{File: "master.yaml", Line: 1, Column: 9}
	job.Row.Extra = map[string]json.RawMessage{"node-count": json.RawMessage("0")}
	_, err := parse(t, nodePolicy).AnnotateJobs(jobsplit.Jobs{job}, []string{"0"}, priority.Run{})
	testutil.Same(t, "problems", problems(t, err), []problem{{Pos: "master.yaml:1:9", Code: diag.InvalidValue}})
	testutil.Same(t, "message", diag.From(err)[0].Message, `node-count must be a whole number of at least 1, not "0"`)
}

func TestAnnotateJobsNeedsAPathForEachJob(t *testing.T) {
	if _, err := parse(t, nodePolicy).AnnotateJobs(jobsplit.Jobs{benchmark()}, nil, priority.Run{}); err == nil {
		t.Error("got no error")
	}
}

func TestTheCallersJobsStayUnscored(t *testing.T) {
	buckets := jobsplit.Jobs{benchmark()}.Buckets()
	_, err := parse(t, nodePolicy).AnnotateBuckets(buckets, priority.Run{})
	testutil.NoError(t, err)
	if slices.ContainsFunc(buckets[jobsplit.Single], func(job jobsplit.Job) bool { return job.Queue.Token != "" }) {
		t.Error("AnnotateBuckets changed its argument")
	}
}

func TestTheLaunchersNodeCountIsScored(t *testing.T) {
	job := jobsplit.Job{Row: testutil.Row(matrix.MultiNode, 8, 4), Bucket: jobsplit.Multi, Mode: jobsplit.NoEvals}
	job.Row.NodeCount = 2
	job.Row.Binding.NodeCount = 5
	jobs, err := parse(t, nodePolicy).AnnotateJobs(jobsplit.Jobs{job}, []string{"0"}, priority.Run{})
	testutil.NoError(t, err)
	if got := jobs[0].Queue.Priority; got != "0.996" {
		t.Errorf("got %s, want 0.996", got)
	}
}

func TestNoLabelSkipsTheQueueIfThePolicyNamesNone(t *testing.T) {
	run := priority.Run{Labels: []string{""}, PRNumber: 7}
	jobs, err := parse(t, nodePolicy).AnnotateJobs(jobsplit.Jobs{benchmark()}, []string{"0"}, run)
	testutil.NoError(t, err)
	if got := jobs[0].Queue.SkipPR; got != 0 {
		t.Errorf("got skip-queue-pr %d, want none", got)
	}
}
