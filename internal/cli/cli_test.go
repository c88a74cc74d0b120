package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan/internal/testutil"
)

type result struct {
	code           int
	stdout, stderr string
}

// runIn runs a command line, which is split as "run" splits one.
func runIn(t testutil.T, env Env, line string, variables ...string) result {
	t.Helper()
	args, err := splitWords(line)
	testutil.NoError(t, err)
	var stdout, stderr strings.Builder
	env.Stdout, env.Stderr = cmp.Or(env.Stdout, io.Writer(&stdout)), &stderr
	env.LookupEnv = func(name string) (string, bool) {
		for _, v := range variables {
			if value, ok := strings.CutPrefix(v, name+"="); ok {
				return value, true
			}
		}
		return "", false
	}
	return result{Main(args, env), stdout.String(), stderr.String()}
}

// succeed returns the stdout of a command that must exit 0.
func succeed(t testutil.T, dir, line string, variables ...string) string {
	t.Helper()
	r := runIn(t, Env{Dir: dir}, line, variables...)
	testutil.Equal(t, "exit code of "+line+", with stderr "+r.stderr, r.code, exitOK)
	return r.stdout
}

// refuse returns the stderr of a command that must fail and print nothing.
func refuse(t testutil.T, code int, dir, line string, variables ...string) string {
	t.Helper()
	r := runIn(t, Env{Dir: dir}, line, variables...)
	testutil.Equal(t, "exit code and stdout of "+line+", with stderr "+r.stderr, []any{r.code, r.stdout}, []any{code, ""})
	return r.stderr
}

func sampleProject(t *testing.T, files testutil.Files) string {
	dir := testutil.TempDir(t)
	files.Write(t, dir)
	return dir
}

// edited returns a repository of the sample with head as uncommitted edits.
func edited(t *testing.T, head testutil.Files) testutil.Repo {
	repo := testutil.NewRepo(t, testutil.Sample(t))
	head.Write(t, repo.Dir)
	return repo
}

func TestOutputs(t *testing.T) {
	sample := testutil.Sample(t)
	const amd, nvidia = testutil.AMD, testutil.NVIDIA
	busy := sample.Adding(
		testutil.Entry("heron-fp4-b200-*", "Rerun evals after the tokenizer fix", "scenario-type: [agentic-coding]"),
		testutil.Entry("heron-fp4-b200-*,wren-*", "Tune the scheduler"),
	).Replace(amd, "v1.4", "v1.5")
	hostile := sample.Replace(amd, "wren-fp4-mi355x-vllm", `"::a|b\\|`+"`"+`<i>\e[2J"`).
		Adding(testutil.Entry("::*,wren-*", "@team ``x`` | <b>#1</b> [a](b) \x1b[31m 预填充\n::error::no ##[error]"))
	sibling := sample.Replace(amd, "precision: bf16", "precision: fp4").Replace(amd, "spec-decoding: mtp, conc-start: 1, conc-end: 8", "conc-list: [8, 16]").
		Adding(testutil.Entry("wren-*", "Redo the evals", "evals-only: true"))
	grown := sample.Replace(amd, "[256, 24, 96]", "[256, 24, 96, 384]")
	reworked := grown.Replace(amd, "v1.4", "v1.5").Replace(amd, "wren-fp4-mi355x-vllm", "wren-fp4-mi355x-atom").
		Replace(nvidia, "hardware: h100, num-worker: 2", "hardware: h200, num-worker: 3").Replace(nvidia, "[2, 4]", "[4]")
	broken := sample.Replace(amd, "conc-end: 48", "conc-ned: 48").Replace(amd, "example/Wren-8B", "预填充 \x1b[2J").
		Replace(nvidia, "conc-start: 4, conc-end: 12", "conc-start: 4, conc-end: 1.5").Adding(testutil.Entry("heron-*", "x", "evals-only: maybe"))

	for name, c := range map[string]struct {
		head testutil.Files
		line string
	}{
		"help":                       {sample, "--help"},
		"help-full-sweep":            {sample, "full-sweep --help"},
		"help-check":                 {sample, "help check"},
		"sweep-summary":              {sample, "full-sweep --max-tp 4 --max-conc 64 --model-prefix heron --canary --format summary"},
		"sweep-adjusted":             {sample, "full-sweep --model-prefix wren --max-conc 5 --evals-only --format summary"},
		"sweep-empty":                {sample, "full-sweep --precision fp16 --format summary"},
		"sweep-json":                 {sample, "test-config --config-keys wren-fp4-*"},
		"sweep-jobs":                 {sample, "test-config --config-keys wren-fp4-* --evals-only --format jobs"},
		"github-output":              {sample, "test-config --config-keys wren-fp4-* --canary --event-name push --format github-output"},
		"plan-summary":               {busy, "plan --base-ref main --trim-conc --format summary"},
		"plan-markdown":              {busy, "plan --base-ref main --trim-conc --format markdown"},
		"hostile-summary":            {hostile, "plan --base-ref main --format summary"},
		"hostile-markdown":           {hostile, "plan --base-ref main --format markdown"},
		"check-clean":                {sample, "check"},
		"check-text":                 {busy, "check --strict"},
		"check-json":                 {busy, "check --format json"},
		"check-github":               {busy.Replace(testutil.Changelog, "pull/10", "100%,a:b"), "check --format github"},
		"errors":                     {broken, "plan"},
		"explain":                    {sample, "explain heron-fp8-* heron-fp4-gb200-*"},
		"explain-sibling":            {sibling, "explain wren-bf16-mi355x-vllm"},
		"explain-json":               {sample, "explain wren-fp4-mi355x-vllm --format json"},
		"diff":                       {reworked, "diff"},
		"diff-append-only":           {grown, "diff"},
		"diff-json":                  {sample.Replace(amd, "tp: 1,", "tp: 2,"), "diff --format json"},
		"diff-none":                  {sample, "diff"},
		"diff-markdown":              {reworked, "diff --format markdown"},
		"check-markdown":             {busy.Replace(testutil.Changelog, "pull/10", "@team #1 <b> | `x` [a](b)"), "check --format markdown"},
		"library-names-become-flags": {sample.With(testutil.Changelog, ""), "plan"},
	} {
		t.Run(name, func(t *testing.T) {
			r := runIn(t, Env{Dir: edited(t, c.head).Dir}, c.line)
			testutil.Golden(t, "cli/"+name, fmt.Sprintf("$ sweepplan %s\n%s%s[exit %d]\n", c.line, r.stdout, r.stderr, r.code))
		})
	}
}

func TestReportsOfALargeSweepFit(t *testing.T) {
	dir := sampleProject(t, testutil.Large(1))
	lines := strings.Split(succeed(t, dir, "full-sweep --format summary"), "\n")
	widest := slices.MaxFunc(lines, func(a, b string) int { return len([]rune(a)) - len([]rune(b)) })
	if len(lines) > 40 || len([]rune(widest)) > 80 {
		t.Errorf("the summary has %d lines, the widest %q", len(lines), widest)
	}
	testutil.Equal(t, "configs in Markdown", strings.Count(succeed(t, dir, "full-sweep --format markdown"), "heron-fp8-east"), 200)

	files := testutil.Large(1)
	repo := testutil.NewRepo(t, files.With(testutil.Changelog, ""))
	files.Write(t, repo.Dir)
	markdown := succeed(t, repo.Dir, "plan --format markdown")
	testutil.Contains(t, markdown, "1,800 benchmarks", "more entries")
	if len(markdown) > 65_536 {
		t.Errorf("the Markdown of 770 entries has %d bytes", len(markdown))
	}
}

func TestTerminals(t *testing.T) {
	terminal := Env{Dir: sampleProject(t, testutil.Sample(t)), StdoutIsTerminal: true, StderrIsTerminal: true}
	testutil.Contains(t, runIn(t, terminal, "full-sweep").stdout, "Sweep: 49 benchmarks")

	const fails = "test-config --config-keys owl"
	colored := func(env Env, variables ...string) bool {
		return strings.Contains(runIn(t, env, fails, variables...).stderr, "\x1b[")
	}
	testutil.Equal(t, "colour on a terminal", colored(terminal), true)
	testutil.Equal(t, "colour under NO_COLOR", colored(terminal, "NO_COLOR=1"), false)
	testutil.Equal(t, "colour in a pipe", colored(Env{Dir: terminal.Dir, StdoutIsTerminal: true}), false)
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestAFailedWriteFailsTheRun(t *testing.T) {
	r := runIn(t, Env{Dir: sampleProject(t, testutil.Sample(t)), Stdout: fullDisk{}}, "full-sweep")
	testutil.Equal(t, "exit code", r.code, exitBadInput)
	testutil.Contains(t, r.stderr, "no space left")
}

func TestVersion(t *testing.T) {
	testutil.Equal(t, "output", runIn(t, Env{Version: "v1.2.3"}, "--version").stdout, "sweepplan v1.2.3\n")
}

func TestPriorityInOneStepIsThePipeline(t *testing.T) {
	dir := sampleProject(t, testutil.Sample(t))
	const flags = ` --event-name push --labels-json '["urgent"]' --pr-number 7`
	piped := runIn(t, Env{Dir: dir, Stdin: strings.NewReader(succeed(t, dir, "full-sweep --format jobs"))}, "priority"+flags)
	testutil.Equal(t, "output", succeed(t, dir, "full-sweep --format jobs"+flags), piped.stdout)
	testutil.Contains(t, piped.stdout, `"priority":"5.125"`, `"skip-queue-pr":7`)
	testutil.Contains(t, refuse(t, exitBadInput, dir, "full-sweep --labels-json {}"), "must be a JSON list")
	testutil.Contains(t, refuse(t, exitBadInput, dir, "full-sweep --policy none.yaml --format summary"), "none.yaml: error: no such file")
	testutil.Contains(t, refuse(t, exitBadInput, dir, "priority --input configs/runners.yaml"), "configs/runners.yaml:1:1:")
}
