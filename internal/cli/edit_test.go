package cli

import (
	"testing"

	"github.com/sweepplan/sweepplan/internal/testutil"
)

func TestFromANewImageToAStrictChangelog(t *testing.T) {
	sample := testutil.Sample(t).With(testutil.Settings, "changelog-style: strict")
	onMain := sample.Adding(entry("wren-fp4-*"))
	for name, start := range map[string]func(*testing.T, testutil.Files, testutil.Files) testutil.Repo{"with the driver": withDriver, "without": diverged} {
		t.Run(name, func(t *testing.T) {
			repo := start(t, sample, onMain)
			testutil.Contains(t, succeed(t, repo.Dir, "new -m x"), "Nothing was written")
			sample.Replace(testutil.AMD, "v1.4", "v1.5").Write(t, repo.Dir)
			testutil.Contains(t, succeed(t, repo.Dir, `new -m 'Bump: "v1.5" # é' -m --enable-x`), "Plan: 24 benchmarks and 6 evals")
			testutil.Contains(t, succeed(t, repo.Dir, "check"), "fix --pr-number N once the pull request exists", "1 warning.")
			repo.Commit(nil)
			repo.Try("merge", "main") // without the driver it conflicts
			succeed(t, repo.Dir, "fix --pr-number 12")
			testutil.Equal(t, "changelog", repo.Read(testutil.Changelog), onMain[testutil.Changelog]+`
- config-keys:
    - heron-fp8-mi355x-sglang
  description:
    - "Bump: \"v1.5\" # é"
    - "--enable-x"
  pr-link: https://github.com/example/bench/pull/12
`)
			testutil.Contains(t, succeed(t, repo.Dir, "fix --pr-number 12"), "Nothing to fix")
			testutil.Equal(t, "findings", succeed(t, repo.Dir, "check --strict --pr-number 12"), "No findings.\n")
		})
	}
}

func TestARefusedEditLeavesTheFile(t *testing.T) {
	head := testutil.Sample(t).Replace(testutil.Changelog, "Add Wren", "Add Owl")
	repo := edited(t, head)
	for _, line := range []string{"fix", "new -m x wren-*", "new -m x --allow-removed owl-*", "new -m x --allow-removed wren-* --no-evals --evals-only"} {
		refuse(t, exitBadInput, repo.Dir, line)
		testutil.Equal(t, "changelog after "+line, repo.Read(testutil.Changelog), head[testutil.Changelog])
	}
}

func TestFixDoesNotBringBackWhatMainReverted(t *testing.T) {
	sample := testutil.Sample(t)
	for _, how := range []string{"merge", "rebase"} {
		repo := testutil.NewRepo(t, sample.Adding(entry("heron-*")))
		repo.Git("branch", "topic")
		repo.Commit(sample)
		repo.Git("checkout", "-q", "topic")
		succeed(t, repo.Dir, "new -m mine --pr-number 9 wren-fp4-*")
		repo.Commit(nil)
		repo.Try(how, "main")
		testutil.Contains(t, repo.Read(testutil.Changelog), "<<<<<<<")
		succeed(t, repo.Dir, "fix")
		testutil.Equal(t, how, repo.Read(testutil.Changelog), sample[testutil.Changelog]+`
- config-keys:
    - wren-fp4-*
  description:
    - "mine"
  pr-link: https://github.com/example/bench/pull/9
`)
	}
}

func TestNewTakesKeysAfterScenarios(t *testing.T) {
	repo := edited(t, testutil.Sample(t))
	refuse(t, exitBadInput, repo.Dir, "new -m x --scenario-type agentic")
	succeed(t, repo.Dir, "new -m x --scenario-type agentic-coding fixed-seq-len wren-*")
	testutil.Contains(t, repo.Read(testutil.Changelog), "- wren-*\n  scenario-type:\n    - agentic-coding\n    - fixed-seq-len\n")
	succeed(t, repo.Dir, "plan --save-plan not/yet/plan.json")
	testutil.Contains(t, repo.Read("not/yet/plan.json"), "single_node")
}
