package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan/internal/testutil"
)

// TestMain lets git run the test binary as the merge driver, and plan as the
// fingerprint command.
func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == "fingerprints" {
		os.Exit(fingerprints(os.Args[2]))
	}
	if len(os.Args) > 1 && os.Args[1] == "merge-driver" {
		os.Exit(Main(os.Args[1:], Env{Dir: ".", Stdout: os.Stdout, Stderr: os.Stderr, LookupEnv: os.LookupEnv}))
	}
	os.Exit(m.Run())
}

func withDriver(t *testing.T, onBranch, onMain testutil.Files) testutil.Repo {
	repo := diverged(t, onBranch, onMain)
	self, err := os.Executable()
	testutil.NoError(t, err)
	repo.Git("config", "merge.sweepplan.driver", strings.ReplaceAll(driverCommand, "sweepplan", "'"+self+"'"))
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

func TestMainsEntriesComeFirstWhicheverWayItIsMerged(t *testing.T) {
	sample := testutil.Sample(t)
	mine, theirs := entry("wren-*"), entry("heron-*")
	repo := withDriver(t, sample.Adding(mine), sample.Adding(theirs))
	self, _ := os.Executable()
	repo.Git("config", "merge.sweepplan.driver", "'"+self+"' merge-driver %O %A %B") // as it was first documented
	for _, step := range [][2]string{{"topic", "main"}, {"main", "topic"}} {
		repo.Git("checkout", "-q", step[0])
		repo.Git("merge", "--no-commit", step[1])
		testutil.Equal(t, "changelog on "+step[0], repo.Read(testutil.Changelog), sample.Adding(theirs, mine)[testutil.Changelog])
		repo.Git("merge", "--abort")
	}
}

func TestTheDocumentedDriverLeavesMarkersOfGitsSize(t *testing.T) {
	manual, err := os.ReadFile(filepath.Join(testutil.Root(), "docs", "changelog.md"))
	testutil.NoError(t, err)
	testutil.Contains(t, string(manual), "'"+driverCommand+"'")
	side := func(number string) testutil.Files {
		return testutil.Sample(t).Replace(testutil.Changelog, "XXX", number)
	}
	for _, installed := range []bool{true, false} {
		repo := withDriver(t, side("21"), side("22"))
		if !installed {
			repo.Git("config", "merge.sweepplan.driver", strings.ReplaceAll(driverCommand, "sweepplan", "no-such-sweepplan"))
		}
		testutil.Files{".git/info/attributes": "perf-changelog.yaml merge=sweepplan conflict-marker-size=9\n"}.Write(t, repo.Dir)
		out, _ := repo.Try("merge", "main")
		testutil.Contains(t, out, "CONFLICT")
		testutil.Contains(t, repo.Read(testutil.Changelog), "\n<<<<<<<<< ours\n", "pull/21\n=========\n", "pull/22\n>>>>>>>>> theirs\n")
	}
}
