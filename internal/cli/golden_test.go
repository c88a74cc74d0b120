package cli

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/sweepplan/sweepplan/internal/testutil"
)

// TestOutputs holds whole reports against testdata/golden/cli. Each command runs in
// a repository of the sample project, with the case's files as uncommitted edits.
func TestOutputs(t *testing.T) {
	const (
		amd    = testutil.AMD
		nvidia = testutil.NVIDIA
	)
	sample := testutil.Sample(t)
	busy := sample.Replace(amd, "v1.4", "v1.5").Adding(
		testutil.Entry("heron-fp4-b200-*", "Rerun evals after the tokenizer fix", "scenario-type: [agentic-coding]"),
		testutil.Entry("heron-fp4-b200-*,wren-*", "Tune the scheduler"),
	)
	hostile := sample.
		Replace(amd, "wren-fp4-mi355x-vllm", `"::a|b\\|`+"`"+`<i>\e[2J"`).
		Adding(testutil.Entry("::*,wren-*", "@team ``x`` | <b>#1</b> [a](b) \x1b[31m 预填充\n::error::no ##[error]"))
	sibling := sample.
		Replace(amd, "precision: bf16", "precision: fp4").
		Replace(amd, "spec-decoding: mtp, conc-start: 1, conc-end: 8", "conc-list: [8, 16]").
		Adding(testutil.Entry("wren-*", "Redo the evals", "evals-only: true"))
	grown := sample.Replace(amd, "[256, 24, 96]", "[256, 24, 96, 384]")
	reworked := grown.
		Replace(amd, "v1.4", "v1.5").
		Replace(amd, "wren-fp4-mi355x-vllm", "wren-fp4-mi355x-atom").
		Replace(nvidia, "hardware: h100, num-worker: 2", "hardware: h200, num-worker: 3").
		Replace(nvidia, "[2, 4]", "[4]")
	broken := sample.
		Replace(amd, "conc-end: 48", "conc-ned: 48").
		Replace(amd, "example/Wren-8B", "预填充 \x1b[2J").
		Replace(nvidia, "conc-start: 4, conc-end: 12", "conc-start: 4, conc-end: 1.5").
		Adding(testutil.Entry("heron-*", "x", "evals-only: maybe"))
	linkWithEscapes := busy.Replace(testutil.Changelog, "pull/10", "100%,a:b")
	linkWithMarkdown := busy.Replace(testutil.Changelog, "pull/10", "@team #1 <b> | `x` [a](b)")

	tests := []struct {
		golden string
		files  testutil.Files
		line   string
	}{
		{golden: "help", line: "--help"},
		{golden: "help-full-sweep", line: "full-sweep --help"},
		{golden: "help-check", line: "help check"},
		{
			golden: "sweep-summary",
			line:   "full-sweep --max-tp 4 --max-conc 64 --model-prefix heron --canary --format summary",
		},
		{golden: "sweep-adjusted", line: "full-sweep --model-prefix wren --max-conc 5 --evals-only --format summary"},
		{golden: "sweep-empty", line: "full-sweep --precision fp16 --format summary"},
		{golden: "sweep-json", line: "test-config --config-keys wren-fp4-*"},
		{golden: "sweep-jobs", line: "test-config --config-keys wren-fp4-* --evals-only --format jobs"},
		{
			golden: "github-output",
			line:   "test-config --config-keys wren-fp4-* --canary --event-name push --format github-output",
		},
		{golden: "plan-summary", files: busy, line: "plan --base-ref main --trim-conc --format summary"},
		{golden: "plan-markdown", files: busy, line: "plan --base-ref main --trim-conc --format markdown"},
		{golden: "hostile-summary", files: hostile, line: "plan --base-ref main --format summary"},
		{golden: "hostile-markdown", files: hostile, line: "plan --base-ref main --format markdown"},
		{golden: "errors", files: broken, line: "plan"},
		{golden: "check-clean", line: "check"},
		{golden: "check-text", files: busy, line: "check --strict"},
		{golden: "check-json", files: busy, line: "check --format json"},
		{golden: "check-github", files: linkWithEscapes, line: "check --format github"},
		{golden: "check-markdown", files: linkWithMarkdown, line: "check --format markdown"},
		{golden: "explain", line: "explain heron-fp8-* heron-fp4-gb200-*"},
		{golden: "explain-sibling", files: sibling, line: "explain wren-bf16-mi355x-vllm"},
		{golden: "explain-json", line: "explain wren-fp4-mi355x-vllm --format json"},
		{golden: "diff", files: reworked, line: "diff"},
		{golden: "diff-append-only", files: grown, line: "diff"},
		{golden: "diff-json", files: sample.Replace(amd, "tp: 1,", "tp: 2,"), line: "diff --format json"},
		{golden: "diff-none", line: "diff"},
		{golden: "diff-markdown", files: reworked, line: "diff --format markdown"},
	}
	for _, test := range tests {
		t.Run(test.golden, func(t *testing.T) {
			r := runIn(t, Env{Dir: edited(t, test.files).Dir}, test.line)
			got := fmt.Sprintf("$ sweepplan %s\n%s%s[exit %d]\n", test.line, r.stdout, r.stderr, r.code)
			testutil.Golden(t, "cli/"+test.golden, got)
		})
	}
}

func TestTheSummaryOfALargeSweepFitsAScreen(t *testing.T) {
	summary := succeed(t, sampleProject(t, testutil.Large(1)), "full-sweep --format summary")
	lines := strings.Split(summary, "\n")
	if len(lines) > 50 {
		t.Errorf("the summary has %d lines:\n%s", len(lines), summary)
	}
	for _, line := range lines {
		if utf8.RuneCountInString(line) > 80 {
			t.Errorf("this line is too wide: %s", line)
		}
	}
}

func TestTheMarkdownOfALargeSweepNamesEveryConfig(t *testing.T) {
	markdown := succeed(t, sampleProject(t, testutil.Large(1)), "full-sweep --format markdown")
	const want = 200
	if got := strings.Count(markdown, "heron-fp8-east"); got < want {
		t.Errorf("it names %d configs, want %d", got, want)
	}
}

func TestTheMarkdownOfALargePlanFitsAComment(t *testing.T) {
	files := testutil.Large(1)
	repo := testutil.NewRepo(t, files.With(testutil.Changelog, ""))
	files.Write(t, repo.Dir)
	markdown := succeed(t, repo.Dir, "plan --format markdown")
	testutil.Contains(t, markdown, "1,800 benchmarks", "more entries")
	if len(markdown) > 65_536 {
		t.Errorf("the Markdown has %d bytes", len(markdown))
	}
}
