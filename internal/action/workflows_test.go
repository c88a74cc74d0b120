package action

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
)

type workflowJob struct {
	If             string
	Needs          any    // a name, or a list of them
	RunsOn         string `yaml:"runs-on"`
	TimeoutMinutes int    `yaml:"timeout-minutes"`
	Outputs        map[string]string
	Steps          []step
	With           map[string]string
	Strategy       struct{ Matrix map[string]string }
}

func (j workflowJob) needs(name string) bool {
	list, _ := j.Needs.([]any)
	return slices.Contains(list, any(name))
}

const workflowsDir = "examples/workflows/"

func readJobs(t *testing.T, workflow string) map[string]workflowJob {
	t.Helper()
	return readYAML[struct{ Jobs map[string]workflowJob }](t, workflowsDir+workflow).Jobs
}

// A bucket that a workflow does not read loses its jobs without any error.
func TestWorkflowsRunEveryBucket(t *testing.T) {
	tests := []struct {
		workflow string
		buckets  []jobsplit.Bucket
	}{
		{workflow: "changelog-sweep.yml", buckets: jobsplit.CanaryAndAllBuckets()},
		{workflow: "manual-sweep.yml", buckets: jobsplit.AllBuckets()},
		{workflow: "sharded-sweep.yml", buckets: jobsplit.AllBuckets()},
		{workflow: "rerun.yml", buckets: jobsplit.AllBuckets()},
	}
	for _, test := range tests {
		t.Run(test.workflow, func(t *testing.T) {
			jobs := readJobs(t, test.workflow)
			wantOutputs := map[string]string{}
			for _, bucket := range test.buckets {
				wantOutputs[string(bucket)] = fmt.Sprintf("${{ steps.plan.outputs.%s }}", bucket)
				checkBucketRuns(t, jobs, bucket)
			}
			if diff := cmp.Diff(wantOutputs, jobs["plan"].Outputs); diff != "" {
				t.Errorf("outputs (-want +got):\n%s", diff)
			}
			takesCanary := findStep(t, jobs["plan"].Steps, "./tools/sweepplan").With["canary"] == "true"
			if takesCanary != slices.Contains(test.buckets, jobsplit.Canary) {
				t.Error("the input canary and the canary's job do not go together")
			}
			testutil.Contains(t, jobs["verify"].If, "always()")
			text := readFile(t, filepath.Join(testutil.Root(), workflowsDir, test.workflow))
			if regexp.MustCompile(`(?m)^\s+paths:`).MatchString(text) {
				t.Error("a paths filter can miss the changelog")
			}
		})
	}
}

func checkBucketRuns(t *testing.T, jobs map[string]workflowJob, bucket jobsplit.Bucket) {
	t.Helper()
	name := strings.TrimSuffix(string(bucket), "-config")
	output := "needs.plan.outputs." + string(bucket)
	job := jobs[name]
	matrix := strings.Join(slices.Collect(maps.Values(job.Strategy.Matrix)), " ")
	testutil.Contains(t, matrix, "fromJSON("+output+")")
	testutil.Contains(t, job.If, output+" != '[]'")
	testutil.Contains(t, jobs["outputs"].Steps[0].Env["DROPPED"], output+" == ''")
	if (job.With["kind"] == "eval") != bucket.IsEval() {
		t.Errorf("%s runs with the kind %s", bucket, job.With["kind"])
	}
	if !job.needs("plan") || !job.needs("outputs") {
		t.Errorf("%s does not wait for the outputs", name)
	}
	if !jobs["verify"].needs(name) {
		t.Errorf("verify does not wait for %s", name)
	}
}

// GitHub pastes an expression into a script as code.
func TestNoScriptHoldsAnExpression(t *testing.T) {
	steps := readYAML[actionFile](t, "action.yml").Runs.Steps
	workflows, err := os.ReadDir(filepath.Join(testutil.Root(), workflowsDir))
	testutil.NoError(t, err)
	for _, workflow := range workflows {
		for _, job := range readJobs(t, workflow.Name()) {
			steps = append(steps, job.Steps...)
		}
	}
	for _, s := range steps {
		if strings.Contains(s.Run, "${{") {
			t.Errorf("a script holds an expression:\n%s", s.Run)
		}
	}
}

func TestAJobReachesTheSchedulerWithItsPriorityAndTime(t *testing.T) {
	job := readJobs(t, "job.yml")["run"]
	testutil.Contains(t, job.RunsOn, `"ci-job-{1}-{2}","ci-attempt-{3}"`)
	if job.TimeoutMinutes <= 360 {
		t.Errorf("the timeout is %d minutes, no more than GitHub's default", job.TimeoutMinutes)
	}
}

func TestAJobUploadsOnlyItsOwnResultsAndReceipt(t *testing.T) {
	steps := readJobs(t, "job.yml")["run"].Steps
	prepare := findStep(t, steps, "Empty results/")
	r := runner{dir: t.TempDir(), temp: t.TempDir()}
	testutil.Files{"results/agg_last_job.json": "{}"}.Write(t, r.dir)
	const job = "{\n  \"image\": \"%s \\n $(touch x)\"\n}"
	if o := r.runStep(t, prepare, map[string]string{"inputs.job": job}); o.failed {
		t.Fatal(o.log)
	}

	paths, err := filepath.Glob(filepath.Join(r.dir, "results", "*"))
	testutil.NoError(t, err)
	got := map[string]string{}
	for _, path := range paths {
		got[filepath.Base(path)] = readFile(t, path)
	}
	if diff := cmp.Diff(map[string]string{"sweepplan-job.json": job + "\n"}, got); diff != "" {
		t.Errorf("results (-want +got):\n%s", diff)
	}
	upload := findStep(t, steps, "actions/upload-artifact@")
	testutil.Contains(t, upload.If, "always() && steps."+prepare.ID+".outcome == 'success'")
	testutil.Contains(t, upload.With["name"], "${{ inputs.id }}")
}

func TestRerunDownloadsOneArtifactThatVerifyAlwaysUploads(t *testing.T) {
	verifySteps := readJobs(t, "verify.yml")["verify"].Steps
	if last := verifySteps[len(verifySteps)-1]; last.With["command"] != "verify" {
		t.Error("a step after verify would be skipped for just the runs that need a rerun")
	}
	want := []string{findStep(t, verifySteps, "actions/upload-artifact@").With["name"]}
	var got []string
	for _, s := range readJobs(t, "rerun.yml")["plan"].Steps {
		if strings.HasPrefix(s.Uses, "actions/download-artifact@") {
			got = append(got, s.With["name"])
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("downloads (-want +got):\n%s", diff)
	}
}

func TestWorkflowsTakeAPolicyThatTheChangeCannotEdit(t *testing.T) {
	const policy = "configs/ci-priority.yaml"
	origin := testutil.NewRepo(t, testutil.Files{policy: "of the base"})
	base := origin.Git("rev-parse", "HEAD")
	origin.Git("checkout", "-q", "-b", "topic")
	origin.Commit(testutil.Files{policy: "of the change"})
	tests := []struct {
		name     string
		workflow string
		contexts map[string]string
		want     string
	}{
		{
			name:     "a push takes the base's",
			workflow: "changelog-sweep.yml",
			contexts: map[string]string{"github.event.before": base},
			want:     "of the base",
		},
		{
			name:     "the first push has only its own",
			workflow: "changelog-sweep.yml",
			contexts: map[string]string{"github.event.before": strings.Repeat("0", 40)},
			want:     "of the change",
		},
		{
			name:     "a rerun takes the default branch's",
			workflow: "rerun.yml",
			contexts: map[string]string{"github.event.repository.default_branch": "main"},
			want:     "of the base",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			r := runner{dir: t.TempDir(), temp: t.TempDir()}
			origin.Git("clone", "-q", ".", r.dir)
			steps := readJobs(t, test.workflow)["plan"].Steps
			if o := r.runStep(t, findStep(t, steps, "Take the"), test.contexts); o.failed {
				t.Fatal(o.log)
			}
			input := findStep(t, steps, "./tools/sweepplan").With["policy"]
			if got := readFile(t, strings.Replace(input, "${{ runner.temp }}", r.temp, 1)); got != test.want {
				t.Errorf("the action gets the policy %q, want that %q", got, test.want)
			}
		})
	}
}
