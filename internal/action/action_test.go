package action

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"

	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/verify"
)

type step struct {
	ID, Uses, Run string
	Env           map[string]string
}

type metadata struct {
	Inputs  map[string]struct{ Default string }
	Outputs map[string]struct{ Value string }
	Runs    struct{ Steps []step }
}

func readYAML[T any](t *testing.T, path string) (v T, text string) {
	data, err := os.ReadFile(path)
	testutil.NoError(t, err)
	testutil.NoError(t, yaml.Unmarshal(data, &v))
	return v, string(data)
}

type outcome struct {
	err          error
	log, summary string
	outputs      map[string]string // of the action, as its caller sees them
}

// run does what the runner does with the action's own step, in a repository.
func run(t *testing.T, dir, temp string, inputs map[string]string) outcome {
	if _, err := exec.LookPath("bash"); err != nil || runtime.GOOS == "windows" {
		t.Skip("the script needs bash and POSIX paths")
	}
	action, _ := readYAML[metadata](t, "../../action.yml")
	s := action.Runs.Steps[len(action.Runs.Steps)-1]
	testutil.Files{"output": "", "summary": ""}.Write(t, temp)
	cmd := exec.Command("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", s.Run)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "GITHUB_ACTION_PATH="+testutil.Root(), "RUNNER_TEMP="+temp,
		"GITHUB_OUTPUT="+filepath.Join(temp, "output"), "GITHUB_STEP_SUMMARY="+filepath.Join(temp, "summary"),
		"GITHUB_EVENT_NAME=push", "GITHUB_RUN_ID=1", "GITHUB_RUN_ATTEMPT=1", "GITHUB_JOB=plan", "GITHUB_ACTION=plan")
	for name, expression := range s.Env {
		input := strings.TrimSuffix(strings.TrimPrefix(expression, "${{ inputs."), " }}")
		cmd.Env = append(cmd.Env, name+"="+cmp.Or(inputs[input], action.Inputs[input].Default))
	}
	log, err := cmd.CombinedOutput()
	summary, _ := os.ReadFile(filepath.Join(temp, "summary"))
	written, _ := os.ReadFile(filepath.Join(temp, "output"))

	o := outcome{err, string(log), string(summary), map[string]string{}}
	for _, line := range strings.FieldsFunc(string(written), func(r rune) bool { return r == '\n' }) {
		name, value, _ := strings.Cut(line, "=")
		testutil.Equal(t, "output "+name, action.Outputs[name].Value, "${{ steps."+s.ID+".outputs."+name+" }}")
		o.outputs[name] = value
	}
	return o
}

func (o outcome) counts(t *testing.T) (counts []int) {
	if o.err != nil {
		t.Fatalf("%v\n%s", o.err, o.log)
	}
	for _, b := range append(jobsplit.AllBuckets(), jobsplit.Canary) {
		var items []json.RawMessage
		testutil.NoError(t, json.Unmarshal([]byte(o.outputs[string(b)]), &items))
		counts = append(counts, len(items))
	}
	return counts
}

func TestTheScript(t *testing.T) {
	sample := testutil.Sample(t)
	repo, temp := testutil.NewRepo(t, sample), t.TempDir()
	repo.Commit(sample.Adding(testutil.Entry("*", "Rerun evals\n::error::x")))
	with := func(pairs ...string) outcome {
		inputs := map[string]string{}
		for pair := range slices.Chunk(pairs, 2) {
			inputs[pair[0]] = pair[1]
		}
		return run(t, repo.Dir, temp, inputs)
	}

	t.Run("plan", func(t *testing.T) {
		o := with("base-ref", "HEAD~1", "canary", "true", "priority", "true", "pr-number", "10", "labels-json", `["urgent"]`)
		testutil.Equal(t, "jobs in each bucket", o.counts(t), "[31 9 5 2 6 1 6 1 1]")
		testutil.Contains(t, o.outputs["canary-config"], `"priority":"3.000"`, `"skip-queue-pr":10`)
		testutil.Contains(t, o.summary, "## Check: 2 warnings", "\n\n## Diff: no point differs.", "\n\n## Plan: 49 benchmarks and 13 evals", "### `*`")
		testutil.Contains(t, o.outputs["changelog-metadata"], `{"base_ref":"HEAD~1","entries":[{`)
		testutil.Contains(t, o.log, "::warning file=perf-changelog.yaml,line=19,col=1,title=missing-evals-only::")
	})
	t.Run("criteria, in a job that builds for another system", func(t *testing.T) {
		for name, value := range map[string]string{"GOOS": "plan9", "GOARCH": "arm", "GOFLAGS": "-mod=vendor"} {
			t.Setenv(name, value)
		}
		o := with("base-ref", "HEAD~1", "priority", "true", "criteria-json", `["agentic"]`)
		testutil.Equal(t, "jobs in each bucket", o.counts(t), "[32 9 5 2 6 1 6 1 0]")
		testutil.Equal(t, "a multi-node job has more than the base and the event", strings.Count(o.outputs["multi-node-config"], `"priority":"3.000"`), 5)
	})
	t.Run("a new branch with no new entry", func(t *testing.T) {
		testutil.Equal(t, "jobs in each bucket", with("base-ref", strings.Repeat("0", 40), "allow-empty", "true").counts(t), "[0 0 0 0 0 0 0 0 0]")
	})
	t.Run("the fingerprint command runs once", func(t *testing.T) {
		script := fmt.Sprintf("echo run >>calls; echo '%s'", testutil.Array(slices.Repeat([]string{`"` + strings.Repeat("a", 64) + `"`}, 49)...))
		testutil.Files{"keys.sh": script}.Write(t, repo.Dir)
		testutil.Contains(t, with("base-ref", "HEAD~1", "fingerprint-command", "bash keys.sh").outputs["agentic-config"], strings.Repeat("a", 64))
		testutil.Equal(t, "calls", repo.Read("calls"), "run\n")
	})
	t.Run("plan, verify, rerun and verify", func(t *testing.T) {
		testutil.NoError(t, with("base-ref", "HEAD~1", "canary", "true", "priority", "true", "save-plan", "plan.json").err)
		jobs, err := verify.ReadJobs(os.DirFS(repo.Dir), "plan.json")
		testutil.NoError(t, err)
		lost := func(j jobsplit.Job) bool { return j.Bucket == jobsplit.AgenticEvals || j.Row.SeqLen.ISL == 1024 }
		testutil.Files{"-first/agg.json": testutil.Array(testutil.Results(slices.DeleteFunc(jobs, lost), 0)...)}.Write(t, repo.Dir)

		o := with("command", "verify", "plan", "plan.json", "results", "-first")
		testutil.Contains(t, fmt.Sprint(o.err, o.summary), "exit status 1## Incomplete", "the whole bucket `agentic-eval-config` is missing")
		o = with("command", "rerun", "plan", "plan.json", "results", "-first\n")
		testutil.Equal(t, "jobs in each bucket", o.counts(t), "[5 0 1 0 0 1 0 0 0]")
		var again jobsplit.Buckets
		testutil.NoError(t, json.Unmarshal([]byte(fmt.Sprintf(`{"single-node-config":%s,"multi-node-config":%s,"agentic-eval-config":%s}`,
			o.outputs["single-node-config"], o.outputs["multi-node-config"], o.outputs["agentic-eval-config"])), &again))
		for b, jobs := range again {
			testutil.Files{"second try/" + string(b) + ".json": testutil.Array(testutil.Results(jobs, 1)...)}.Write(t, repo.Dir)
		}
		o = with("command", "verify", "plan", "plan.json", "results", "-first\nsecond try", "strict", "true")
		testutil.NoError(t, o.err)
		testutil.Contains(t, o.summary, "## Complete")
	})
	t.Run("plan with a flag", func(t *testing.T) {
		testutil.Equal(t, "jobs in each bucket", with("base-ref", "HEAD~1", "evals-only", "true").counts(t), "[0 9 0 2 0 1 0 1 0]")
	})
	t.Run("sharded sweep", func(t *testing.T) {
		o := with("command", "sweep", "args", "test-config --config-keys *-b200-*", "shards-dir", "my shards")
		testutil.Equal(t, "shards of each bucket", o.counts(t), "[1 1 0 0 1 0 0 0 0]")
		testutil.Contains(t, repo.Read("my shards/agentic-config-001.json"), "heron_tp4_conc1_kvnone")
	})
	t.Run("check with no new entry", func(t *testing.T) {
		o := with("command", "check", "base-ref", "HEAD")
		testutil.Equal(t, "outcome", []any{o.err, o.log, len(o.outputs)}, "[<nil> No findings.\n 0]")
	})
	for want, inputs := range map[string][]string{
		"missing-evals-only":       {"base-ref", "HEAD~1", "strict", "true"},
		`unknown ref "$(touch x)"`: {"base-ref", "$(touch x)"},
		`unknown config "$(touch"`: {"command", "sweep", "args", "test-config --config-keys $(touch x)"},
		"must be true or false":    {"evals-only", "ture"},
		"takes its flags in args":  {"command", "sweep", "args", "full-sweep", "evals-only", "true"},
		"as after a force push":    {"base-ref", strings.Repeat("1", 40)},
		"needs priority: true":     {"criteria-json", "[]"},
		"needs the inputs plan":    {"command", "verify"},
		"needs command: sweep":     {"args", "full-sweep"},
	} {
		t.Run(want, func(t *testing.T) {
			o := with(inputs...)
			testutil.Contains(t, o.log, want)
			_, err := os.Stat(filepath.Join(repo.Dir, "x"))
			testutil.Equal(t, "failed, outputs, and no text was run", []any{o.err != nil, len(o.outputs), err != nil}, "[true 0 true]")
		})
	}
}

type workflow struct {
	Jobs map[string]struct {
		If       string
		Needs    any // a name, or a list of them
		Outputs  map[string]string
		Steps    []step
		With     map[string]string
		Strategy struct{ Matrix map[string]string }
	}
}

// A filter of the old workflow once went missing, and its jobs with it.
func TestWorkflowsReadEveryBucketAndNothingElse(t *testing.T) {
	written := run(t, filepath.Join(testutil.Root(), "examples", "project"), t.TempDir(), map[string]string{"command": "sweep", "args": "full-sweep"}).outputs
	for _, name := range []string{"changelog-sweep", "manual-sweep", "sharded-sweep", "rerun"} {
		w, text := readYAML[workflow](t, "../../examples/workflows/"+name+".yml")
		for _, m := range regexp.MustCompile(`\.plan\.outputs\.([\w-]+)`).FindAllStringSubmatch(text, -1) {
			testutil.Equal(t, name+": "+m[1]+" is written", written[m[1]] != "", true)
		}
		testutil.Contains(t, w.Jobs["verify"].If, "always()")
		testutil.Equal(t, name+" has a paths filter", strings.Contains(text, "paths:"), false)
		buckets := jobsplit.AllBuckets()
		if strings.Contains(text, "canary: true") {
			buckets = append(buckets, jobsplit.Canary)
		}
		for _, b := range buckets {
			testutil.Equal(t, name+": output", w.Jobs["plan"].Outputs[string(b)], "${{ steps.plan.outputs."+b+" }}")
			job := w.Jobs[strings.TrimSuffix(string(b), "-config")]
			testutil.Contains(t, fmt.Sprint(job.Strategy.Matrix), "fromJSON(needs.plan.outputs."+string(b)+")")
			testutil.Contains(t, job.If, "needs.plan.outputs."+string(b)+" != '[]'")
			testutil.Equal(t, name+": "+string(b)+" runs evals", job.With["kind"] == "eval", b.IsEval())
			id := strings.TrimSuffix(string(b), "-config")
			testutil.Contains(t, fmt.Sprint(w.Jobs["outputs"].Steps), "needs.plan.outputs."+string(b)+" == ''")
			testutil.Contains(t, fmt.Sprint(job.Needs), "plan outputs")
			testutil.Equal(t, name+": verify waits for "+id, slices.Contains(strings.Fields(strings.Trim(fmt.Sprint(w.Jobs["verify"].Needs), "[]")), id), true)
		}
	}
}

func TestNoScriptHoldsAnExpression(t *testing.T) {
	action, _ := readYAML[metadata](t, "../../action.yml")
	steps := action.Runs.Steps
	paths, _ := filepath.Glob("../../examples/workflows/*.yml")
	for _, path := range paths {
		w, _ := readYAML[workflow](t, path)
		for _, job := range w.Jobs {
			steps = append(steps, job.Steps...)
		}
	}
	testutil.Equal(t, "workflows", len(paths), 8)
	for _, s := range steps {
		testutil.Equal(t, s.Run+" holds an expression", strings.Contains(s.Run, "${{"), false)
	}
}

func TestAJobReachesTheSchedulerWithItsPriorityAndTime(t *testing.T) {
	_, text := readYAML[workflow](t, "../../examples/workflows/job.yml")
	testutil.Contains(t, text, "timeout-minutes: 780", `"ci-job-{1}-{2}","ci-attempt-{3}"`, "(${{ inputs.id }})", "name: result-${{ inputs.id }}")
}

func TestTheJobsOwnGoIsLeftAlone(t *testing.T) {
	_, text := readYAML[metadata](t, "../../action.yml")
	testutil.Contains(t, text, "steps.go.outputs.missing == 'true'\n      uses: actions/setup-go@")
}
