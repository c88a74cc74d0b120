package cli

import (
	"fmt"
	"os"
	"testing"

	"github.com/sweepplan/sweepplan/internal/testutil"
)

// TestMain lets git run the test binary as the merge driver.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "merge-driver" {
		os.Exit(Main(os.Args[1:], Env{Dir: ".", Stdout: os.Stdout, Stderr: os.Stderr, LookupEnv: os.LookupEnv}))
	}
	os.Exit(m.Run())
}

func withDriver(t *testing.T, onBranch, onMain testutil.Files) testutil.Repo {
	repo := diverged(t, onBranch, onMain)
	self, err := os.Executable()
	testutil.NoError(t, err)
	repo.Git("config", "merge.sweepplan.driver", "'"+self+"' merge-driver %O %A %B")
	testutil.Files{".git/info/attributes": "perf-changelog.yaml merge=sweepplan\n"}.Write(t, repo.Dir)
	return repo
}

func TestMergeDriverUnderGit(t *testing.T) {
	sample := testutil.Sample(t)
	fixed := sample.Replace(testutil.Changelog, "XXX", "2")
	mine, theirs := entry("wren-*"), entry("heron-*")
	for command, want := range map[string]testutil.Files{"merge": fixed.Adding(theirs, mine), "rebase": fixed.Adding(theirs, mine)} {
		t.Run(command, func(t *testing.T) {
			repo := withDriver(t, sample.Adding(mine), fixed.Adding(theirs))
			repo.Git(command, "main")
			testutil.Equal(t, "changelog", repo.Read(testutil.Changelog), want[testutil.Changelog])
			testutil.Equal(t, "new entries", planned(t, repo.Dir, ""), "wren-*")
		})
	}
}

func TestWhatAnUncommittedMergeBringsIsNotNew(t *testing.T) {
	sample := testutil.Sample(t)
	repo := withDriver(t, sample.Adding(entry("wren-fp4-*")), sample.Adding(entry("heron-*")).Replace(testutil.AMD, "v1.4", "v1.5"))
	repo.Git("merge", "--no-commit", "main")
	testutil.Equal(t, "new entries", planned(t, repo.Dir, ""), "wren-fp4-*")
	testutil.Equal(t, "findings", succeed(t, repo.Dir, "check --base-ref main"), "No findings.\n")
}

func TestARealConflictLosesNothing(t *testing.T) {
	side := func(number, key string) testutil.Files {
		return testutil.Sample(t).Replace(testutil.Changelog, "XXX", number).Adding(entry(key))
	}
	repo := withDriver(t, side("21", "wren-*"), side("22", "heron-*"))
	out, err := repo.Try("merge", "main")
	testutil.Contains(t, fmt.Sprint(err, out), "exit status 1", "CONFLICT", "changed the same part")
	testutil.Contains(t, repo.Read(testutil.Changelog), "<<<<<<< ours\n", "pull/21\n=======\n", "pull/22\n>>>>>>> theirs\n", entry("wren-*"), entry("heron-*"))
	testutil.Contains(t, refuse(t, exitBadInput, repo.Dir, "plan"), "unresolved merge conflict")
}
