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
		testutil.Contains(t, o.summary, "## Plan: 49 benchmarks and 13 evals")
		testutil.Contains(t, o.log, "::warning file=perf-changelog.yaml,line=19,col=1,title=missing-evals-only::")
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
		Outputs  map[string]string
		Steps    []step
		With     map[string]string
		Strategy struct{ Matrix map[string]string }
	}
}

// A filter of the old workflow once went missing, and its jobs with it.
func TestWorkflowsReadEveryBucketAndNothingElse(t *testing.T) {
	written := run(t, filepath.Join(testutil.Root(), "examples", "project"), t.TempDir(), map[string]string{"command": "sweep", "args": "full-sweep"}).outputs
	for _, name := range []string{"changelog-sweep", "manual-sweep", "sharded-sweep"} {
		w, text := readYAML[workflow](t, "../../examples/workflows/"+name+".yml")
		for _, m := range regexp.MustCompile(`\.plan\.outputs\.([\w-]+)`).FindAllStringSubmatch(text, -1) {
			testutil.Equal(t, name+": "+m[1]+" is written", written[m[1]] != "", true)
		}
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
