// Package action tests the GitHub action, the example workflows and the hook. The
// tests do what a runner would do with their scripts.
package action

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/google/go-cmp/cmp"

	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/verify"
)

type step struct {
	ID, If, Name, Uses, Run string
	Env, With               map[string]string
}

type actionFile struct {
	Inputs  map[string]struct{ Default string }
	Outputs map[string]struct{ Value string }
	Runs    struct{ Steps []step }
}

// readYAML reads a file of this repository.
func readYAML[T any](t *testing.T, name string) T {
	t.Helper()
	var value T
	testutil.NoError(t, yaml.Unmarshal([]byte(readFile(t, filepath.Join(testutil.Root(), name))), &value))
	return value
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	testutil.NoError(t, err)
	return string(data)
}

// A runner runs steps in a folder. Its temporary folder outlasts them, so that the
// command is built only once.
type runner struct{ dir, temp string }

type outcome struct {
	failed       bool
	log, summary string
	outputs      map[string]string
}

// runStep runs a step's script. The contexts give the value of each expression in
// its env, such as "inputs.args".
func (r runner) runStep(t *testing.T, s step, contexts map[string]string) outcome {
	t.Helper()
	if _, err := exec.LookPath("bash"); err != nil || runtime.GOOS == "windows" {
		t.Skip("the script needs bash and POSIX paths")
	}
	testutil.Files{"output": "", "summary": ""}.Write(t, r.temp)
	cmd := exec.Command("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", s.Run)
	cmd.Dir = r.dir
	cmd.Env = append(os.Environ(),
		"GITHUB_ACTION_PATH="+testutil.Root(),
		"GITHUB_OUTPUT="+filepath.Join(r.temp, "output"),
		"GITHUB_STEP_SUMMARY="+filepath.Join(r.temp, "summary"),
		"RUNNER_TEMP="+r.temp,
		"GITHUB_EVENT_NAME=push", "GITHUB_RUN_ID=1", "GITHUB_RUN_ATTEMPT=1", "GITHUB_JOB=plan", "GITHUB_ACTION=plan",
	)
	for name, value := range s.Env {
		if expression, ok := strings.CutPrefix(value, "${{ "); ok {
			value = contexts[strings.TrimSuffix(expression, " }}")]
		}
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	log, err := cmd.CombinedOutput()
	o := outcome{
		failed:  err != nil,
		log:     string(log),
		summary: readFile(t, filepath.Join(r.temp, "summary")),
		outputs: map[string]string{},
	}
	for line := range strings.Lines(readFile(t, filepath.Join(r.temp, "output"))) {
		name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
		o.outputs[name] = value
	}
	return o
}

type inputs map[string]string

// runAction runs the action's own step, in a repository whose default branch is trunk.
func (r runner) runAction(t *testing.T, given inputs) outcome {
	t.Helper()
	action := readYAML[actionFile](t, "action.yml")
	contexts := map[string]string{"github.event.repository.default_branch": "trunk"}
	for name, input := range action.Inputs {
		contexts["inputs."+name] = input.Default
	}
	for name, value := range given {
		if _, ok := action.Inputs[name]; !ok {
			t.Fatalf("the action has no input %s", name)
		}
		contexts["inputs."+name] = value
	}
	s := action.Runs.Steps[len(action.Runs.Steps)-1]
	o := r.runStep(t, s, contexts)
	for name := range o.outputs {
		if action.Outputs[name].Value != "${{ steps."+s.ID+".outputs."+name+" }}" {
			t.Errorf("action.yml does not pass on the output %s", name)
		}
	}
	return o
}

// counts is the length of each bucket's output that is not empty.
type counts map[jobsplit.Bucket]int

func (o outcome) checkCounts(t *testing.T, want counts) {
	t.Helper()
	if o.failed {
		t.Fatalf("the step failed:\n%s", o.log)
	}
	got := counts{}
	for _, bucket := range jobsplit.CanaryAndAllBuckets() {
		var items []json.RawMessage
		testutil.NoError(t, json.Unmarshal([]byte(o.outputs[string(bucket)]), &items))
		if len(items) > 0 {
			got[bucket] = len(items)
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("outputs (-want +got):\n%s", diff)
	}
}

// checkReports compares the first word of each report's heading in the step summary.
func (o outcome) checkReports(t *testing.T, want ...string) {
	t.Helper()
	var got []string
	for _, match := range regexp.MustCompile(`(?:\A|\n\n)## (\w+)`).FindAllStringSubmatch(o.summary, -1) {
		got = append(got, match[1])
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("reports (-want +got):\n%s\nin:\n%s", diff, o.summary)
	}
}

const (
	wren      = "wren-fp4-mi355x-vllm"
	wrenSweep = "test-config --config-keys *-fp4-mi355x-*"
)

// wrenJobs are the jobs of that config.
var wrenJobs = counts{jobsplit.Single: 1, jobsplit.SingleEvals: 1}

// newChange returns a repository whose last commit adds an entry for wren, which
// draws a warning. The default branch is at the commit before.
func newChange(t *testing.T) testutil.Repo {
	sample := testutil.Sample(t)
	repo := testutil.NewRepo(t, sample)
	repo.Git("update-ref", "refs/remotes/origin/trunk", "HEAD")
	repo.Commit(sample.Adding(testutil.Entry(wren, "Rerun evals\n::error::x")))
	return repo
}

func TestTheActionOutputsJobs(t *testing.T) {
	repo := newChange(t)
	r := runner{dir: repo.Dir, temp: t.TempDir()}
	testutil.Files{"base-policy.yaml": "{version: 1, base-score: 42}"}.Write(t, r.temp)
	changeReports := []string{"Check", "Plan", "Diff"}
	tests := []struct {
		name        string
		inputs      inputs
		want        counts
		wantReports []string
		wantOutputs map[string]string // a part of each
		wantLog     string
	}{
		{
			name:        "a plan is annotated, and has its metadata",
			inputs:      inputs{"base-ref": "HEAD~1"},
			want:        wrenJobs,
			wantReports: changeReports,
			wantOutputs: map[string]string{"changelog-metadata": `{"base_ref":"HEAD~1","entries":[{`},
			wantLog:     "::warning file=perf-changelog.yaml,line=19,col=1,title=missing-evals-only::",
		},
		{
			name:        "a new branch is compared with the event's default branch",
			inputs:      inputs{"base-ref": strings.Repeat("0", 40)},
			want:        wrenJobs,
			wantReports: changeReports,
		},
		{
			name:        "no new entry may be allowed",
			inputs:      inputs{"base-ref": "HEAD", "allow-empty": "true"},
			want:        counts{},
			wantReports: changeReports,
		},
		{
			name:        "a switch reaches the plan",
			inputs:      inputs{"evals-only": "true"},
			want:        counts{jobsplit.SingleEvals: 1},
			wantReports: changeReports,
		},
		{
			name:        "a canary may skip the queue",
			inputs:      inputs{"canary": "true", "priority": "true", "pr-number": "10", "labels-json": `["urgent"]`},
			want:        counts{jobsplit.Canary: 1, jobsplit.SingleEvals: 1},
			wantReports: changeReports,
			wantOutputs: map[string]string{"canary-config": `"skip-queue-pr":10`},
		},
		{
			name:        "empty criteria leave the base score and the event",
			inputs:      inputs{"priority": "true", "criteria-json": "[]"},
			want:        wrenJobs,
			wantReports: changeReports,
			wantOutputs: map[string]string{"eval-config": `"priority":"3.000"`},
		},
		{
			name:        "the policy may come from outside the checkout",
			inputs:      inputs{"priority": "true", "policy": filepath.Join(r.temp, "base-policy.yaml")},
			want:        wrenJobs,
			wantReports: changeReports,
			wantOutputs: map[string]string{"eval-config": `"priority":"42.000"`},
		},
		{
			name:        "a sweep is sharded",
			inputs:      inputs{"command": "sweep", "args": wrenSweep, "shards-dir": "my shards"},
			want:        wrenJobs,
			wantReports: []string{"Sweep"},
			wantOutputs: map[string]string{"eval-config": `["eval-config-001.json"]`},
		},
		{
			name:        "an input that changes nothing draws a warning",
			inputs:      inputs{"command": "sweep", "args": wrenSweep, "strict": "true"},
			want:        wrenJobs,
			wantReports: []string{"Sweep"},
			wantLog:     "::warning title=sweepplan::the input strict has no effect",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			o := r.runAction(t, test.inputs)
			o.checkCounts(t, test.want)
			o.checkReports(t, test.wantReports...)
			testutil.Contains(t, o.log, test.wantLog)
			for name, part := range test.wantOutputs {
				testutil.Contains(t, o.outputs[name], part)
			}
		})
	}

	t.Run("the job may be set up to build for another system", func(t *testing.T) {
		t.Setenv("GOOS", "plan9")
		t.Setenv("GOARCH", "arm")
		t.Setenv("GOFLAGS", "-mod=vendor")
		r.runAction(t, nil).checkCounts(t, wrenJobs)
	})
	t.Run("check has the same summary, and no outputs", func(t *testing.T) {
		o := r.runAction(t, inputs{"command": "check"})
		o.checkReports(t, changeReports...)
		if o.failed || len(o.outputs) > 0 {
			t.Errorf("got %+v, want success and no outputs", o)
		}
	})
	t.Run("a commit of the default branch draws a warning", func(t *testing.T) {
		repo.Git("update-ref", "refs/remotes/origin/trunk", "HEAD")
		o := r.runAction(t, inputs{"allow-empty": "true"})
		o.checkCounts(t, counts{})
		testutil.Contains(t, o.log, "::warning title=sweepplan::the default branch already has this commit")
	})
}

func TestTheActionRefuses(t *testing.T) {
	repo := newChange(t)
	repo.Git("update-ref", "-d", "refs/remotes/origin/trunk")
	r := runner{dir: repo.Dir, temp: t.TempDir()}
	tests := []struct {
		name   string
		inputs inputs
		want   string
	}{
		{name: "an unknown command", inputs: inputs{"command": "plna"}, want: "must be plan, sweep"},
		{name: "a misspelt switch", inputs: inputs{"evals-only": "ture"}, want: "must be true or false"},
		{name: "a warning under strict", inputs: inputs{"base-ref": "HEAD~1", "strict": "true"}, want: "missing-evals"},
		{name: "a checkout without the default branch", want: "fetch-depth: 0"},
		{name: "a base that is gone", inputs: inputs{"base-ref": strings.Repeat("1", 40)}, want: "force push"},
		{name: "shell syntax in a ref", inputs: inputs{"base-ref": "$(touch x)"}, want: `"$(touch x)"`},
		{
			name:   "shell syntax in args",
			inputs: inputs{"command": "sweep", "args": "test-config --config-keys $(touch x)"},
			want:   `unknown config "$(touch"`,
		},
		{
			name:   "a plan's switch on a sweep",
			inputs: inputs{"command": "sweep", "args": "full-sweep", "evals-only": "true"},
			want:   "evals-only has no effect",
		},
		{name: "args on a plan", inputs: inputs{"args": "full-sweep"}, want: "args has no effect"},
		{name: "scenarios to skip in a plan", inputs: inputs{"skip-scenarios": "a"}, want: "has no effect"},
		{name: "a filter on a plan", inputs: inputs{"runner-type": "b200"}, want: "runner-type has no effect"},
		{name: "criteria without priority", inputs: inputs{"criteria-json": "[]"}, want: "needs priority: true"},
		{name: "a policy without priority", inputs: inputs{"policy": "p.yaml"}, want: "needs priority: true"},
		{
			name:   "both commands of the launcher",
			inputs: inputs{"bind-command": "a", "fingerprint-command": "b"},
			want:   "cannot be combined",
		},
		{name: "verify without results", inputs: inputs{"command": "verify", "plan": "p"}, want: "plan and results"},
		{name: "show without a plan", inputs: inputs{"command": "show"}, want: "needs the input plan"},
		{
			name:   "a flag among the scenarios",
			inputs: inputs{"command": "show", "plan": "p", "skip-scenarios": "a --no-evals"},
			want:   "cannot start with a dash",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			o := r.runAction(t, test.inputs)
			testutil.Contains(t, o.log, test.want)
			if !o.failed || len(o.outputs) > 0 {
				t.Errorf("got %+v, want a failure and no outputs", o)
			}
			if _, err := os.Stat(filepath.Join(repo.Dir, "x")); !errors.Is(err, fs.ErrNotExist) {
				t.Error("a shell ran the text of an input")
			}
		})
	}
}

func TestTheActionStartsTheLaunchersCommand(t *testing.T) {
	repo := newChange(t)
	r := runner{dir: repo.Dir, temp: t.TempDir()}
	key := strings.Repeat("a", 64)
	answer := `[{"recipe-fingerprint": "` + key + `"}]`
	tests := []struct {
		name      string
		inputs    inputs
		answer    string
		wantCalls int
	}{
		{
			name:      "the fingerprint command only for the jobs",
			inputs:    inputs{"fingerprint-command": "bash launcher.sh"},
			answer:    `["` + key + `"]`,
			wantCalls: 1,
		},
		{
			name:      "the bind command for the check and for the jobs",
			inputs:    inputs{"bind-command": "bash launcher.sh"},
			answer:    answer,
			wantCalls: 2,
		},
		{
			name:      "the bind command once for a sweep",
			inputs:    inputs{"command": "sweep", "args": wrenSweep, "bind-command": "bash launcher.sh"},
			answer:    answer,
			wantCalls: 1,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			script := "cat >/dev/null; echo >>calls; echo '" + test.answer + "'"
			testutil.Files{"launcher.sh": script, "calls": ""}.Write(t, repo.Dir)
			o := r.runAction(t, test.inputs)
			o.checkCounts(t, wrenJobs)
			testutil.Contains(t, o.outputs["single-node-config"], key)
			if calls := strings.Count(repo.Read("calls"), "\n"); calls != test.wantCalls {
				t.Errorf("it started %d times, want %d", calls, test.wantCalls)
			}
		})
	}
}

func TestTheActionFollowsAStoredPlanToItsEnd(t *testing.T) {
	repo := newChange(t)
	r := runner{dir: repo.Dir, temp: t.TempDir()}
	r.runAction(t, inputs{"priority": "true", "save-plan": "saved.json"}).checkCounts(t, wrenJobs)
	jobs, err := verify.ReadJobs(os.DirFS(repo.Dir), "saved.json")
	testutil.NoError(t, err)

	// Another planner adds rows of a scenario that sweepplan does not know.
	const video = `"videos": [{"scenario-type": "video-generation", "runner": "b200", "framework": "vllm"}],`
	testutil.Files{
		"plan.json":           strings.Replace(repo.Read("saved.json"), "{", "{"+video, 1),
		"-first/agg.json":     testutil.Array(testutil.Results(jobs.Benchmarks(), 0)...),
		"second try/agg.json": testutil.Array(testutil.Results(jobs.Evals(), 1)...),
	}.Write(t, repo.Dir)
	run := func(command string, given inputs) outcome {
		given["command"] = command
		given["plan"] = "plan.json"
		given["skip-scenarios"] = "audio-generation\nvideo-generation"
		return r.runAction(t, given)
	}

	shown := run("show", inputs{"metadata": "true"})
	shown.checkCounts(t, wrenJobs)
	testutil.Contains(t, shown.outputs["changelog-metadata"], wren)
	testutil.Contains(t, shown.log, "video-generation")

	run("show", inputs{"no-evals": "true", "config-keys": "*-vllm\n" + wren}).checkCounts(t, counts{jobsplit.Single: 1})
	run("show", inputs{"evals-only": "true"}).checkCounts(t, counts{jobsplit.SingleEvals: 1})
	if !run("show", inputs{"config-keys": "heron-*"}).failed {
		t.Error("show took a config that the plan lacks")
	}
	postponed := run("rerun", inputs{"results": "-first", "runner-type": "b200 gb200"})
	postponed.checkCounts(t, counts{})
	testutil.Contains(t, postponed.log, "left out")

	incomplete := run("verify", inputs{"results": "-first"})
	incomplete.checkReports(t, "Incomplete")
	if !incomplete.failed {
		t.Error("verify passed without the eval's result")
	}

	run("rerun", inputs{"results": "-first\n"}).checkCounts(t, counts{jobsplit.SingleEvals: 1})

	complete := run("verify", inputs{"results": "-first\nsecond try", "strict": "true"})
	complete.checkReports(t, "Complete")
	if complete.failed {
		t.Errorf("verify failed with all results:\n%s", complete.log)
	}
}

func TestTheJobsOwnGoIsLeftAlone(t *testing.T) {
	setup := findStep(t, readYAML[actionFile](t, "action.yml").Runs.Steps, "actions/setup-go@")
	testutil.Contains(t, setup.If, "steps.go.outputs.missing == 'true'")
}

// findStep returns the first step whose action or name starts with prefix.
func findStep(t *testing.T, steps []step, prefix string) step {
	t.Helper()
	i := slices.IndexFunc(steps, func(s step) bool {
		return strings.HasPrefix(s.Uses, prefix) || strings.HasPrefix(s.Name, prefix)
	})
	if i < 0 {
		t.Fatalf("no step starts with %q", prefix)
	}
	return steps[i]
}

func TestTheHookShowsWarningsBeforeEachCommit(t *testing.T) {
	type hook struct {
		Entry   string
		Verbose bool
		Stages  []string
	}
	want := []hook{{Entry: "sweepplan check", Verbose: true, Stages: []string{"pre-commit"}}}
	if diff := cmp.Diff(want, readYAML[[]hook](t, ".pre-commit-hooks.yaml")); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
