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

	"github.com/sweepplan/sweepplan/gitrev"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

func open(t *testing.T, dir string) *gitrev.Repo {
	t.Helper()
	repo, err := gitrev.Open(t.Context(), dir)
	testutil.NoError(t, err)
	t.Cleanup(func() { testutil.NoError(t, repo.Close()) })
	return repo
}

func TestARevisionIsAFileSystem(t *testing.T) {
	r := testutil.NewRepo(t, testutil.Sample(t).In("a b"))
	r.Git("commit", "-q", "--allow-empty", "-m", "find me")
	r.Commit(testutil.Files{"a b/later": ""})
	files, err := open(t, filepath.Join(r.Dir, "a b")).FS(":/find me")
	testutil.NoError(t, err)
	testutil.NoError(t, fstest.TestFS(files, testutil.AMD, testutil.Changelog))
	for _, name := range []string{"later", testutil.AMD + "/x"} {
		if _, err := files.Open(name); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("opening %s: got %v, want %v", name, err, fs.ErrNotExist)
		}
	}
}

func TestASparseWorkTreeIsAWholeFileSystem(t *testing.T) {
	r := testutil.NewRepo(t, testutil.Sample(t).With("docs/deep/page", "text"))
	r.Git("sparse-checkout", "set", "--no-cone", "/*", "!/docs", "!/"+testutil.AMD)
	files, err := open(t, r.Dir).WorkTree()
	testutil.NoError(t, err)
	for _, dir := range []string{"configs", "docs"} {
		t.Run(dir, func(t *testing.T) {
			sub, err := fs.Sub(files, dir)
			testutil.NoError(t, err)
			want := map[string][]string{"configs": {"amd-master.yaml", "nvidia-master.yaml"}, "docs": {"deep/page"}}
			testutil.NoError(t, fstest.TestFS(sub, want[dir]...))
		})
	}
}

func TestAFileBeyondTheSizeLimitIsWhole(t *testing.T) {
	large := strings.Repeat("0123456789", 1<<20)
	files, err := open(t, testutil.NewRepo(t, testutil.Files{"large": large}).Dir).FS("HEAD")
	testutil.NoError(t, err)
	data, err := fs.ReadFile(files, "large")
	testutil.NoError(t, err)
	if string(data) != large {
		t.Errorf("the %d bytes that were read are not the %d of the file", len(data), len(large))
	}
}

func TestLinks(t *testing.T) {
	r := testutil.NewRepo(t, testutil.Files{"dir/file": "text"})
	outside := testutil.TempDir(t)
	testutil.Files{"file": "secret"}.Write(t, outside)
	for name, target := range map[string]string{
		"folder":       "dir",
		"dir/up":       "../folder/file",
		"dir/absolute": filepath.Join(r.Dir, "dir", "file"),
		"dangling":     "none",
		"relative-out": filepath.Join("..", filepath.Base(outside), "file"),
		"absolute-out": filepath.Join(outside, "file"),
		"git-file":     ".git/config",
		"loop":         "loop",
	} {
		testutil.Symlink(t, target, filepath.Join(r.Dir, name))
	}
	r.Commit(nil)
	repo := open(t, r.Dir)
	commit, err := repo.FS("HEAD")
	testutil.NoError(t, err)
	workTree, err := repo.WorkTree()
	testutil.NoError(t, err)

	const (
		absent  = "absent"
		refused = "refused"
	)
	tests := []struct{ name, path, inCommit, inWorkTree string }{
		{name: "links inside are followed", path: "folder/up", inCommit: "text", inWorkTree: "text"},
		{name: "so is an absolute one", path: "dir/absolute", inCommit: "text", inWorkTree: "text"},
		{name: "a linked folder may lack a file", path: "folder/none", inCommit: absent, inWorkTree: absent},
		{name: "a link to nothing is not absent", path: "dangling", inCommit: refused, inWorkTree: refused},
		{name: "a relative link cannot leave", path: "relative-out", inCommit: refused, inWorkTree: refused},
		{name: "an absolute link cannot leave", path: "absolute-out", inCommit: refused, inWorkTree: refused},
		{name: "git's own files are out of reach", path: "git-file", inCommit: refused, inWorkTree: refused},
		{name: "a loop ends", path: "loop", inCommit: refused, inWorkTree: refused},
		{name: "a path has the form of package fs", path: "dir/../dir/file", inCommit: refused, inWorkTree: refused},
	}
	read := func(files fs.FS, name string) string {
		data, err := fs.ReadFile(files, name)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return absent
		case err != nil:
			return refused
		}
		return string(data)
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := read(commit, test.path); got != test.inCommit {
				t.Errorf("in the commit: got %s, want %s", got, test.inCommit)
			}
			if got := read(workTree, test.path); got != test.inWorkTree {
				t.Errorf("in the working tree: got %s, want %s", got, test.inWorkTree)
			}
		})
	}
}

func TestUnderTheVariablesOfAHook(t *testing.T) {
	sample := testutil.Sample(t)
	r := testutil.NewRepo(t, sample.In("a/b"))
	linked := filepath.Join(testutil.TempDir(t), "linked")
	r.Git("worktree", "add", "-q", linked)
	apart := testutil.TempDir(t)
	tests := []struct{ name, top, gitDir, workTree string }{
		{name: "GIT_DIR is relative", top: r.Dir, gitDir: ".git"},
		{name: "the working tree is linked", top: linked, gitDir: filepath.Join(r.Dir, ".git", "worktrees", "linked")},
		{name: "the working tree stands apart", top: apart, gitDir: filepath.Join(r.Dir, ".git"), workTree: apart},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			sample.Adding(entry(onePoint)).In("a/b").Write(t, test.top)
			t.Setenv("GIT_DIR", test.gitDir)
			t.Setenv("GIT_WORK_TREE", test.workTree)
			want := outcome{Keys: []string{onePoint}, Benchmarks: 1}
			checkPlan(t, filepath.Join(test.top, "a", "b"), gitrev.Options{WorkTree: true}, want)
		})
	}
}

func TestWhatHasEndedFails(t *testing.T) {
	r := testutil.NewRepo(t, testutil.Sample(t))
	tests := []struct {
		name string
		end  func(*gitrev.Repo, context.CancelFunc)
		want error
	}{
		{name: "it is closed", end: func(r *gitrev.Repo, _ context.CancelFunc) { r.Close() }, want: fs.ErrClosed},
		{
			name: "it is cancelled",
			end:  func(_ *gitrev.Repo, stop context.CancelFunc) { stop() }, want: context.Canceled,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			repo, err := gitrev.Open(ctx, r.Dir)
			testutil.NoError(t, err)
			change, err := repo.Change(gitrev.Options{Base: "HEAD", Head: "HEAD"})
			testutil.NoError(t, err)
			test.end(repo, cancel)
			if _, err := repo.FS("HEAD"); !errors.Is(err, test.want) {
				t.Errorf("FS: got %v, want %v", err, test.want)
			}
			if _, err := change.Diff(); !errors.Is(err, test.want) {
				t.Errorf("Diff: got %v, want %v", err, test.want)
			}
			testutil.NoError(t, repo.Close())
		})
	}
}

func TestMisuseIsAnError(t *testing.T) {
	r := testutil.NewRepo(t, testutil.Sample(t))
	bareDir := testutil.TempDir(t)
	r.Git("clone", "-q", "--bare", r.Dir, bareDir)
	bare := open(t, bareDir)
	var noContext context.Context
	var unopened gitrev.Repo
	var nilRepo *gitrev.Repo
	tests := []struct {
		name string
		err  error
		want string
	}{
		{name: "Open needs a context", err: errorOf(gitrev.Open(noContext, r.Dir)), want: "Context is nil"},
		{name: "FS needs Open", err: errorOf(unopened.FS("HEAD")), want: "must come from Open"},
		{name: "WorkTree needs Open", err: errorOf(unopened.WorkTree()), want: "must come from Open"},
		{name: "Change needs Open", err: errorOf(unopened.Change(gitrev.Options{})), want: "must come from Open"},
		{name: "Close needs Open", err: unopened.Close(), want: "must come from Open"},
		{name: "so does that of a nil Repo", err: nilRepo.Close(), want: "must come from Open"},
		{name: "a change needs a head", err: errorOf(bare.Change(gitrev.Options{})), want: "set Options.Head"},
		{name: "a bare repository has no files", err: errorOf(bare.WorkTree()), want: "no working tree"},
		{name: "nor any edits", err: errorOf(bare.Change(gitrev.Options{WorkTree: true})), want: "no working tree"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) { testutil.Contains(t, fmt.Sprint(test.err), test.want) })
	}
}

func errorOf[T any](_ T, err error) error { return err }

func TestAGitThatIsTooOldIsNamed(t *testing.T) {
	git, err := exec.LookPath("git")
	testutil.NoError(t, err)
	if _, err := os.Stat("/bin/sh"); err != nil {
		t.Skip("the stand-in for git needs a shell")
	}
	r := testutil.NewRepo(t, testutil.Sample(t))
	r.Commit(nil)
	r.Commit(nil)
	script := `#!/bin/sh
case "$*" in *--end-of-options*) echo "error: unknown option 'end-of-options'" >&2; exit 129;; esac
exec '` + git + `' "$@"
`
	bin := t.TempDir()
	testutil.NoError(t, os.WriteFile(filepath.Join(bin, "git"), []byte(script), 0o777))
	t.Setenv("PATH", bin)
	_, err = open(t, r.Dir).Change(gitrev.Options{Base: "HEAD~2", Head: "HEAD"})
	testutil.Contains(t, fmt.Sprint(err), "git 2.24 or later")
}
