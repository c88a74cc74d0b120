package gitrev_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/gitrev"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

func open(t *testing.T, dir string) *gitrev.Repo {
	t.Helper()
	repo, err := gitrev.Open(context.Background(), dir)
	testutil.NoError(t, err)
	t.Cleanup(func() { testutil.NoError(t, repo.Close()) })
	return repo
}

func entry(key string, fields ...string) string { return testutil.Entry(key, "Tune "+key, fields...) }

// planned returns the keys of the new entries and the count of benchmarks, or the error.
func planned(t *testing.T, dir string, opts gitrev.Options) string {
	t.Helper()
	change, err := open(t, dir).Change(opts)
	if err != nil {
		return err.Error()
	}
	plan, err := change.Plan(sweepplan.Options{})
	if err != nil {
		return err.Error()
	}
	var keys []string
	for _, e := range plan.Entries {
		keys = append(keys, e.Entry.ConfigKeys...)
	}
	return fmt.Sprint(keys, " ", len(plan.Jobs.Benchmarks()))
}

const onePoint = "wren-fp4-*"

func TestARevisionIsAFileSystem(t *testing.T) {
	large := strings.Repeat("0123456789", 1<<20) // more than is read at first
	r := testutil.NewRepo(t, testutil.Sample(t).In("a b").With("large", large))
	r.Git("commit", "-q", "--allow-empty", "-m", "find me")
	r.Commit(testutil.Files{"a b/later": ""})
	files, err := open(t, filepath.Join(r.Dir, "a b")).FS(":/find me")
	testutil.NoError(t, err)
	testutil.NoError(t, fstest.TestFS(files, testutil.AMD, testutil.Changelog))
	for _, name := range []string{"later", testutil.AMD + "/x"} {
		_, err = files.Open(name)
		testutil.Equal(t, name+" is absent", errors.Is(err, fs.ErrNotExist), true)
	}
	files, err = open(t, r.Dir).FS("HEAD")
	testutil.NoError(t, err)
	data, err := fs.ReadFile(files, "large")
	testutil.Equal(t, "a large file is whole", []any{string(data) == large, err}, "[true <nil>]")
}

func TestLinks(t *testing.T) {
	r := testutil.NewRepo(t, testutil.Files{"dir/file": "text"})
	for name, target := range map[string]string{"dir/up": "../folder/file", "folder": "dir", "dangling": "none", "outside": "../x", "absolute": "/x", "loop": "loop"} {
		if err := os.Symlink(target, filepath.Join(r.Dir, name)); err != nil {
			t.Skip("no symbolic links here:", err)
		}
	}
	r.Commit(nil)
	files, err := open(t, r.Dir).FS("HEAD")
	testutil.NoError(t, err)
	data, err := fs.ReadFile(files, "folder/up")
	testutil.Equal(t, "through two links", []any{string(data), err}, "[text <nil>]")
	for name, absent := range map[string]bool{"folder/none": true, "dangling": false, "outside": false, "absolute": false, "loop": false} {
		_, err := fs.ReadFile(files, name)
		testutil.Equal(t, fmt.Sprint(name, " fails, as absent: ", err), []bool{err != nil, errors.Is(err, fs.ErrNotExist)}, []bool{true, absent})
	}
}

func TestAHeadNeedsNoCheckout(t *testing.T) {
	sample := testutil.Sample(t)
	r, bare := testutil.NewRepo(t, sample), testutil.TempDir(t)
	r.Git("checkout", "-q", "-b", "topic")
	r.Commit(sample.Replace(testutil.AMD, "conc-end: 64 }", "conc-end: 128 }").Adding(entry(onePoint)))
	r.Git("checkout", "-q", "main")
	r.Git("clone", "-q", "--bare", r.Dir, bare)
	testutil.Equal(t, "from the head", planned(t, r.Dir, gitrev.Options{Head: "topic"}), "[wren-fp4-*] 2")
	testutil.Equal(t, "in a bare repository", planned(t, bare, gitrev.Options{Base: "main", Head: "topic"}), "[wren-fp4-*] 2")
	testutil.Equal(t, "with the working tree's configs", planned(t, r.Dir, gitrev.Options{Head: "topic", WorkTree: true}), "[wren-fp4-*] 1")
	testutil.Contains(t, planned(t, r.Dir, gitrev.Options{}), "set Options.Head or Options.WorkTree")
	testutil.Contains(t, planned(t, bare, gitrev.Options{WorkTree: true}), "no working tree")
}

func TestABaseThatCannotBeReadIsNotEmpty(t *testing.T) {
	sample := testutil.Sample(t)
	for _, name := range []string{testutil.Changelog, testutil.AMD, "configs"} {
		r := testutil.NewRepo(t, sample)
		id := r.Git("rev-parse", "HEAD:"+name)
		r.Commit(sample.Replace(testutil.AMD, "conc-end: 64 }", "conc-end: 128 }").Adding(entry(onePoint, "append-only: true")))
		testutil.NoError(t, os.Remove(filepath.Join(r.Dir, ".git", "objects", id[:2], id[2:])))
		testutil.Contains(t, planned(t, r.Dir, gitrev.Options{Base: "HEAD~1", WorkTree: true}), "lacks its content")
	}

	inner := testutil.NewRepo(t, testutil.Files{"log.yaml": sample[testutil.Changelog]})
	r := testutil.NewRepo(t, sample.With(testutil.Settings, "changelog: sub/log.yaml"))
	r.Git("-c", "protocol.file.allow=always", "submodule", "add", "-q", inner.Dir, "sub")
	r.Commit(nil)
	testutil.Contains(t, planned(t, r.Dir, gitrev.Options{WorkTree: true}), "lies in a submodule")
}

func TestUnderTheVariablesOfAHook(t *testing.T) {
	sample := testutil.Sample(t)
	r, linked := testutil.NewRepo(t, sample.In("a/b")), filepath.Join(testutil.TempDir(t), "linked")
	r.Git("worktree", "add", "-q", linked)
	for top, gitDir := range map[string]string{r.Dir: ".git", linked: filepath.Join(r.Dir, ".git", "worktrees", "linked")} {
		sample.Adding(entry(onePoint)).In("a/b").Write(t, top)
		t.Setenv("GIT_DIR", gitDir)
		testutil.Equal(t, "with GIT_DIR "+gitDir, planned(t, filepath.Join(top, "a", "b"), gitrev.Options{WorkTree: true}), "[wren-fp4-*] 1")
	}
	apart := testutil.TempDir(t)
	sample.Adding(entry(onePoint)).In("a/b").Write(t, apart)
	t.Setenv("GIT_DIR", filepath.Join(r.Dir, ".git"))
	t.Setenv("GIT_WORK_TREE", apart)
	testutil.Equal(t, "with a working tree apart", planned(t, filepath.Join(apart, "a", "b"), gitrev.Options{WorkTree: true}), "[wren-fp4-*] 1")
}

func TestAfterACrissCrossEveryForkCounts(t *testing.T) {
	sample := testutil.Sample(t)
	bump := func(f testutil.Files) testutil.Files { return f.Replace(testutil.AMD, "v1.4", "v1.5") }
	grow := func(f testutil.Files, to string) testutil.Files {
		return f.Replace(testutil.AMD, "conc-end: 64 }", "conc-end: "+to+" }")
	}
	r := testutil.NewRepo(t, sample)
	r.Git("branch", "topic")
	r.Commit(bump(sample).Adding(entry("heron-*")))
	r.Git("tag", "first")
	r.Git("checkout", "-q", "topic")
	r.Commit(grow(sample, "128").Adding(entry("wren-*")))
	both := bump(grow(sample, "128")).Adding(entry("heron-*"), entry("wren-*"))
	for _, step := range [][2]string{{"main", "topic"}, {"topic", "first"}} {
		r.Git("checkout", "-q", step[0])
		r.Git("merge", "-q", "-s", "ours", "--no-commit", step[1])
		r.Commit(both)
	}
	testutil.Equal(t, "forks", len(strings.Fields(r.Git("merge-base", "--all", "main", "topic"))), 2)
	r.Commit(both.Replace(testutil.AMD, "conc-end: 128 }", "conc-end: 256 }").Adding(entry(onePoint, "append-only: true")))
	for _, base := range []string{"", "main"} {
		testutil.Equal(t, "from base "+base, planned(t, r.Dir, gitrev.Options{Base: base, WorkTree: true}), "[wren-fp4-*] 1")
	}
}

func TestAProjectThatMovedKeepsItsHistory(t *testing.T) {
	sample := testutil.Sample(t)
	for _, c := range []struct{ from, to, want string }{
		{".", "e2e", "[wren-fp4-*] 1"}, {"old", "e2e", "[wren-fp4-*] 1"}, {"old", ".", "[wren-fp4-*] 1"},
	} {
		r := testutil.NewRepo(t, sample.In(c.from).With("README", ""))
		r.Git("rm", "-qr", "--", ".", ":!README")
		r.Commit(sample.Adding(entry(onePoint)).In(c.to))
		for _, dir := range []string{".", c.to} {
			testutil.Equal(t, fmt.Sprint(c, " from ", dir), planned(t, filepath.Join(r.Dir, dir), gitrev.Options{Base: "HEAD~1", Head: "HEAD", WorkTree: true}), c.want)
		}
	}
	r := testutil.NewRepo(t, sample.In("first"))
	r.Commit(sample.With(testutil.Changelog, entry(onePoint)).In("second"))
	testutil.Equal(t, "a second project has not moved", planned(t, filepath.Join(r.Dir, "second"), gitrev.Options{Base: "HEAD~1", Head: "HEAD"}), "[wren-fp4-*] 1")
}

func TestWhatHasEndedFails(t *testing.T) {
	r := testutil.NewRepo(t, testutil.Sample(t))
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	for _, want := range []error{fs.ErrClosed, context.Canceled} {
		repo, err := gitrev.Open(ctx, r.Dir)
		testutil.NoError(t, err)
		change, err := repo.Change(gitrev.Options{Base: "HEAD", Head: "HEAD"})
		testutil.NoError(t, err)
		if want == fs.ErrClosed {
			testutil.NoError(t, repo.Close())
		} else {
			cancel()
		}
		_, err = repo.FS("HEAD")
		testutil.Equal(t, fmt.Sprint("the cause of ", err), errors.Is(err, want), true)
		_, err = change.Diff()
		testutil.Contains(t, fmt.Sprint(err), want.Error())
		testutil.NoError(t, repo.Close())
	}
	_, err := new(gitrev.Repo).FS("HEAD")
	testutil.Contains(t, fmt.Sprint(err), "must come from Open")
}

func TestAGitThatIsTooOldIsNamed(t *testing.T) {
	git, err := exec.LookPath("git")
	if _, shErr := os.Stat("/bin/sh"); err != nil || shErr != nil {
		t.Skip("the stand-in for git needs a shell")
	}
	r, bin := testutil.NewRepo(t, testutil.Sample(t)), t.TempDir()
	r.Commit(nil)
	r.Commit(nil)
	script := "#!/bin/sh\ncase \"$*\" in *--end-of-options*) echo \"error: unknown option 'end-of-options'\" >&2; exit 129;; esac\nexec '" + git + "' \"$@\"\n"
	testutil.NoError(t, os.WriteFile(filepath.Join(bin, "git"), []byte(script), 0o777))
	t.Setenv("PATH", bin)
	testutil.Contains(t, planned(t, r.Dir, gitrev.Options{Base: "HEAD~2", Head: "HEAD"}), "git 2.24 or later")
}
