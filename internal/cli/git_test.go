package cli

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/internal/disk"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

// planned returns the keys of the entries that a plan finds new.
func planned(t *testing.T, dir, flags string) string {
	t.Helper()
	var plan struct {
		Metadata struct{ Entries []changelog.Entry } `json:"changelog_metadata"`
	}
	testutil.NoError(t, json.Unmarshal([]byte(succeed(t, dir, "plan "+flags)), &plan))
	var keys []string
	for _, e := range plan.Metadata.Entries {
		keys = append(keys, e.ConfigKeys...)
	}
	return strings.Join(keys, " ")
}

func entry(key string) string { return testutil.Entry(key, "Tune "+key) }

// diverged returns a repository on a branch, which main has moved away from.
func diverged(t *testing.T, onBranch, onMain testutil.Files) testutil.Repo {
	repo := testutil.NewRepo(t, testutil.Sample(t))
	repo.Git("branch", "topic")
	repo.Commit(onMain)
	repo.Git("checkout", "-q", "topic")
	repo.Commit(onBranch)
	return repo
}

func TestBaseAndHead(t *testing.T) {
	sample := testutil.Sample(t)
	repo := diverged(t, sample.Adding(entry("wren-*")), sample.Adding(entry("heron-*")).Replace(testutil.AMD, "v1.4", "v1.5"))
	sample.Adding(entry("wren-*"), entry("*-trt")).Write(t, repo.Dir)

	testutil.Equal(t, "with no flags", planned(t, repo.Dir, ""), "wren-* *-trt")
	testutil.Equal(t, "against the moved base", planned(t, repo.Dir, "--base-ref main"), "wren-* *-trt")
	testutil.Equal(t, "committed only", planned(t, repo.Dir, "--head-ref HEAD"), "wren-*")
	testutil.Contains(t, succeed(t, repo.Dir, "plan"), `"base_ref":"`+repo.Git("rev-parse", "HEAD~1")+`"`, `"head_ref":""`)
	testutil.Equal(t, "main's new image is blamed on the branch", strings.Contains(succeed(t, repo.Dir, "check --base-ref main"), "unlisted-change"), false)
	testutil.Contains(t, succeed(t, repo.Dir, "diff --base-ref topic --head-ref main"), "24 changed")
}

func TestAHeadThatIsNotCheckedOutIsPointedOut(t *testing.T) {
	repo := diverged(t, testutil.Sample(t).Adding(entry("wren-*")), testutil.Sample(t))
	repo.Git("checkout", "-q", "main")
	testutil.Contains(t, runIn(t, Env{Dir: repo.Dir}, "plan --head-ref topic").stderr, `does not contain "topic"`)
	repo.Git("merge", "-q", "--no-ff", "topic")
	testutil.Equal(t, "stderr on the merge result", runIn(t, Env{Dir: repo.Dir}, "plan --base-ref main~1 --head-ref topic").stderr, "")
}

func TestAppendOnlyOnAMergeResult(t *testing.T) {
	sample := testutil.Sample(t)
	branch := sample.Replace(testutil.AMD, "[256, 24, 96]", "[256, 24, 96, 384]").Adding(testutil.Entry("heron-fp8-*", "More", "append-only: true"))
	repo := diverged(t, branch, sample.Replace(testutil.NVIDIA, "trt:0.9", "trt:1.0"))
	testutil.Contains(t, succeed(t, repo.Dir, "plan --base-ref main --format summary"), "Plan: 1 benchmark and")
	repo.Git("checkout", "-q", "--detach", "main")
	repo.Git("merge", "-q", "--no-ff", "topic")
	testutil.Contains(t, succeed(t, repo.Dir, "plan --base-ref main --head-ref topic --format summary"), "Plan: 1 benchmark and")
}

func TestCommitsOnALocalMainAreTheChange(t *testing.T) {
	origin := testutil.NewRepo(t, testutil.Sample(t))
	clone := origin
	clone.Dir = testutil.TempDir(t)
	origin.Git("clone", "-q", origin.Dir, clone.Dir)
	clone.Commit(testutil.Sample(t).Adding(entry("wren-*")))
	testutil.Equal(t, "entries", planned(t, clone.Dir, ""), "wren-*")
}

func TestWithNoDefaultBranchTheBaseIsNamed(t *testing.T) {
	repo := edited(t, testutil.Sample(t).Adding(entry("wren-*")))
	repo.Git("branch", "-m", "trunk")
	testutil.Equal(t, "entries", planned(t, repo.Dir, ""), "wren-*")
	testutil.Contains(t, runIn(t, Env{Dir: repo.Dir}, "plan").stderr, "only uncommitted edits count")
}

func TestAProjectInASubfolder(t *testing.T) {
	nested := func(files testutil.Files) testutil.Files {
		out := testutil.Files{"my bench/docs/x/README": ""}
		for name, text := range files {
			out["my bench/"+strings.Replace(name, "configs/", ".github/configs/", 1)] = text
		}
		return out
	}
	repo := testutil.NewRepo(t, nested(testutil.Sample(t)))
	nested(testutil.Sample(t).Replace(testutil.AMD, "v1.4", "v1.5").Adding(entry("wren-fp4-*"))).Write(t, repo.Dir)
	for dir, path := range map[string]string{".": ".github/configs", "docs/x": "../../.github/configs", ".github": "configs"} {
		dir = filepath.Join(repo.Dir, "my bench", dir)
		testutil.Equal(t, "entries", planned(t, dir, ""), "wren-fp4-*")
		testutil.Equal(t, "first word", strings.Fields(succeed(t, dir, "check"))[0], path+"/amd-master.yaml:2:1:")
		testutil.Contains(t, succeed(t, dir, "check --format github"), "file=my bench/.github/configs/amd-master.yaml,")
	}
}

func TestGitFailuresNameCauseAndCure(t *testing.T) {
	sample := testutil.Sample(t)
	repo := diverged(t, sample.Adding(entry("wren-*")), sample)
	shallow := testutil.TempDir(t)
	repo.Git("clone", "-q", "--depth=1", "file://"+filepath.ToSlash(repo.Dir), shallow)
	plain, unborn := sampleProject(t, sample), sampleProject(t, sample)
	repo.Git("init", "-q", unborn)
	t.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(plain))

	for _, c := range []struct{ dir, flags, cause, cure string }{
		{plain, "", "not a git repository", "git init"},
		{unborn, "", "no commit yet", "commit the project"},
		{repo.Dir, "--base-ref mian", `unknown ref "mian"`, "git fetch"},
		{repo.Dir, "--head-ref=--output=x", "cannot start with -", "give a branch"},
		{repo.Dir, "--base-ref 'HEAD@{99}'", "HEAD", "hint:"},
		{shallow, "--base-ref HEAD~1", "shallow clone", "fetch-depth"},
		{repo.Dir, "--changelog-file '" + filepath.Join(plain, testutil.Changelog) + "'", "outside the git repository", "check the path"},
	} {
		testutil.Contains(t, refuse(t, exitBadInput, c.dir, "plan "+c.flags), c.cause, c.cure)
	}
	repo.Git("-C", shallow, "remote", "remove", "origin")
	testutil.Contains(t, refuse(t, exitBadInput, shallow, "check"), "lacks the default branch", "fetch-depth")
	repo.Git("-C", shallow, "fetch", "-q", "--depth=1", "file://"+filepath.ToSlash(repo.Dir), "main:main")
	testutil.Contains(t, refuse(t, exitBadInput, shallow, "plan"), "where the change left its base", "fetch-depth")

	t.Setenv("PATH", "")
	testutil.Contains(t, refuse(t, exitBadInput, repo.Dir, "plan"), "git is not installed", "PATH")
}

func TestWhatNeedsNoHistory(t *testing.T) {
	dir := sampleProject(t, testutil.Sample(t))
	t.Setenv("PATH", "")
	testutil.Contains(t, succeed(t, dir, "explain wren-*"), "below the floor")
	if disk.Top(dir) == "" {
		testutil.Contains(t, succeed(t, dir, "check --all"), "duplicate-point")
	}
}

func TestPlanStartsOneGitProcess(t *testing.T) {
	repo := testutil.NewRepo(t, testutil.Sample(t))
	repo.Commit(testutil.Sample(t).Adding(entry("wren-*")))
	t.Setenv("GIT_TRACE", filepath.Join(repo.Dir, "trace"))
	planned(t, repo.Dir, "--base-ref HEAD~1 --head-ref HEAD")
	testutil.Equal(t, "processes", strings.Count(repo.Read("trace"), "built-in: git"), 1)
}
