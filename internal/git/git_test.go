package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan/internal/disk"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

// Most of this package is tested through package gitrev and the command.

func open(t *testing.T, dir string) *Repo {
	t.Helper()
	repo, err := Open(t.Context(), dir)
	testutil.NoError(t, err)
	t.Cleanup(func() { testutil.NoError(t, repo.Close()) })
	return repo
}

func TestExplain(t *testing.T) {
	const hint = "check that git log works here)"
	failed := errors.New("exit status 9")
	tests := []struct {
		name   string
		err    error
		stderr string
		want   string
	}{
		{name: "git is absent", err: exec.ErrNotFound, want: "git is not installed"},
		{name: "git says nothing", err: failed, want: "git ended early: exit status 9 (" + hint},
		{
			name:   "git's advice is kept",
			err:    failed,
			stderr: "fatal: no\ntry\n\tthis\n",
			want:   "git failed: no (try this " + hint,
		},
		{name: "git lacks the option", err: failed, stderr: "unknown option end-of-options", want: "is too old"},
		{name: "another option is no sign of age", err: failed, stderr: "unknown option x", want: "git failed"},
		{name: "nor is another complaint", err: failed, stderr: "bad ref after --end-of-options", want: "git failed"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			err := runner{ctx: t.Context()}.explain(test.err, test.stderr)
			testutil.Contains(t, err.Error(), test.want)
			testutil.Same(t, "the cause is kept", errors.Is(err, test.err), true)
		})
	}
}

func TestOutputTellsNothingFoundFromAFailure(t *testing.T) {
	git := open(t, testutil.NewRepo(t, nil).Dir).git
	tests := []struct{ name, args, want string }{
		{name: "status 1 alone is no failure", args: "config --get no.such", want: "<nil>"},
		{name: "status 1 with an error is one", args: "config --get nosuch", want: "git failed: error:"},
		{name: "so is another status", args: "cat-file blob absent", want: "git failed"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := git.output(strings.Fields(test.args)...)
			testutil.Contains(t, fmt.Sprint(err), test.want)
		})
	}

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	git.ctx = ctx
	_, err := git.output("version")
	testutil.Same(t, "a cancelled run says so", errors.Is(err, context.Canceled), true)
}

func TestOpenNeedsTheFolder(t *testing.T) {
	_, err := Open(t.Context(), filepath.Join(testutil.NewRepo(t, nil).Dir, "absent"))
	if !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v, want %v", err, fs.ErrNotExist)
	}
}

func TestCommits(t *testing.T) {
	r := testutil.NewRepo(t, nil)
	first := r.Git("rev-parse", "HEAD")
	r.Git("tag", "twice")
	r.Commit(nil)
	second := r.Git("rev-parse", "HEAD")
	r.Git("branch", "twice")
	r.Git("tag", "main")
	unrelated := r.Git("commit-tree", "-m", "start\n\nparent "+first, "HEAD^{tree}")
	repo := open(t, r.Dir)

	const ambiguous = `"twice" names more than one commit (write "refs/tags/twice" or "refs/heads/twice")`
	tests := []struct{ name, ref, want, wantErr string }{
		{name: "a tag and a branch may agree", ref: "main", want: second},
		{name: "they may not differ", ref: "twice", wantErr: ambiguous},
		{name: "nor before a suffix", ref: "twice~0", wantErr: ambiguous},
		{name: "a full name settles it", ref: "refs/tags/twice", want: first},
		{name: "a ref may start with its suffix", ref: "@~1", want: first},
		{name: "a tree is no commit", ref: "HEAD^{tree}", wantErr: "unknown ref"},
		{name: "a line break asks git no second question", ref: "HEAD\nHEAD", wantErr: "unknown ref"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got, err := repo.Commit(test.ref)
			testutil.Same(t, "commit", got, test.want)
			testutil.Contains(t, fmt.Sprint(err), test.wantErr)
		})
	}

	t.Run("unrelated histories fork at the first base", func(t *testing.T) {
		forks, err := repo.Forks([]string{unrelated}, []string{second, first})
		testutil.NoError(t, err)
		testutil.Same(t, "forks", forks, []string{second})
	})
	t.Run("a parent is not the fork if a later base has the head", func(t *testing.T) {
		third := r.Git("commit-tree", "-m", "third", "-p", second, "HEAD^{tree}")
		forks, err := repo.Forks([]string{second}, []string{first, third})
		testutil.NoError(t, err)
		testutil.Same(t, "forks", forks, []string{second})
	})
	t.Run("a message names no parent", func(t *testing.T) {
		contains, err := repo.Contains([]string{unrelated}, first)
		testutil.NoError(t, err)
		testutil.Same(t, "contains", contains, false)
	})
}

func TestDefaultBranchesComeInOrderOfTrust(t *testing.T) {
	branches := Branches{
		all: []Branch{
			{Name: "master"},
			{Name: "main"},
			{Remote: "friend", Name: "HEAD"},
			{Remote: "friend", Name: "main"},
			{Remote: "lab", Name: "topic"},
			{Remote: "upstream", Name: "master"},
			{Remote: "origin", Name: "main"},
			{Remote: "origin", Name: "trunk"},
		},
		stated: map[string]string{"origin": "trunk", "upstream": "deleted"},
	}
	testutil.Same(t, "remotes", branches.Remotes(), []string{"origin", "upstream", "friend", "lab"})
	testutil.Same(t, "defaults", branches.Defaults(), []Branch{
		{Remote: "origin", Name: "trunk"},
		{Remote: "upstream", Name: "master"},
		{Remote: "friend", Name: "HEAD"},
		{Name: "main"},
	})
}

// nodeOf returns a file with that text, a folder for "/", or no node for "".
func nodeOf(text string) *node {
	if text == "" {
		return nil
	}
	n := lazyNode(fileMode, func() (content, error) { return fileContent([]byte(text)), nil })
	n.id = text
	if text == "/" {
		n.mode = folderMode
	}
	return n
}

func TestMergeOfOnePath(t *testing.T) {
	repo := open(t, testutil.NewRepo(t, nil).Dir)
	const disagree = "the commits where the change left its base disagree on it; merge the base again"
	tests := []struct{ name, ancestor, ours, theirs, later, want string }{
		{name: "both sides agree", ancestor: "a", ours: "b", theirs: "b", later: "z", want: "b"},
		{name: "only ours changes", ancestor: "a", ours: "b", theirs: "a", later: "z", want: "b"},
		{name: "only theirs changes", ancestor: "a", ours: "a", theirs: "b", later: "z", want: "b"},
		{name: "one side adds it", theirs: "b", later: "z", want: "b"},
		{name: "one side deletes it", ancestor: "a", ours: "a", later: "z"},
		{
			name:     "lines apart are merged",
			ancestor: "a\n.\nb\n",
			ours:     "A\n.\nb\n",
			theirs:   "a\n.\nB\n",
			want:     "A\n.\nB\n",
		},
		{name: "the later commit settles a conflict", ancestor: "a", ours: "b", theirs: "c", later: "z", want: "z"},
		{name: "and two new files", ours: "b", theirs: "c", later: "z", want: "z"},
		{name: "and two files that replace a folder", ancestor: "/", ours: "b", theirs: "c", later: "z", want: "z"},
		{name: "and an edit of what ours deletes", ancestor: "a", theirs: "c", later: "z", want: "z"},
		{name: "and an edit of what theirs deletes", ancestor: "a", ours: "b", later: "z", want: "z"},
		{name: "and a file against a folder", ancestor: "a", ours: "b", theirs: "/", later: "z", want: "z"},
		{name: "but not if it lacks the file", ancestor: "a", ours: "b", theirs: "c", want: disagree},
		{name: "or has a folder there", ancestor: "a", ours: "b", theirs: "c", later: "/", want: disagree},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			text, err := textOf(repo.merge(sides{
				ancestor: nodeOf(test.ancestor),
				ours:     nodeOf(test.ours),
				theirs:   nodeOf(test.theirs),
				later:    nodeOf(test.later),
			}))
			got := string(text)
			if err != nil {
				got = err.Error()
			}
			testutil.Same(t, "result", got, test.want)
		})
	}
}

func TestNodesThatAreNotGitsAreSameOnlyAsThemselves(t *testing.T) {
	merged := &node{}
	testutil.Same(t, "the node itself", isSame(merged, merged), true)
	testutil.Same(t, "another node", isSame(merged, &node{}), false)
}

func TestALargeFileIsCutJustPastTheLimit(t *testing.T) {
	text, err := nodeOf(strings.Repeat("x", limit.FileSize+5)).bytes()
	testutil.NoError(t, err)
	testutil.Same(t, "size", len(text), limit.FileSize+1)
}

func TestARevisionIsReadOnly(t *testing.T) {
	r := testutil.NewRepo(t, testutil.Files{"dir/file": "text"})
	testutil.Symlink(t, "dir", filepath.Join(r.Dir, "link"))
	r.Commit(nil)
	got := map[string]string{}
	err := fs.WalkDir(open(t, r.Dir).Tree("HEAD"), ".", func(name string, entry fs.DirEntry, err error) error {
		testutil.NoError(t, err)
		info, err := entry.Info()
		testutil.NoError(t, err)
		got[name] = info.Mode().String()
		return nil
	})
	testutil.NoError(t, err)
	testutil.Same(t, "modes", got, map[string]string{
		".":        "dr-xr-xr-x",
		"dir":      "dr-xr-xr-x",
		"dir/file": "-r--r--r--",
		"link":     "Lr--r--r--",
	})
}

func TestHowALinkIsFollowed(t *testing.T) {
	linkTo := func(target string) *node {
		return lazyNode(linkMode, func() (content, error) { return fileContent([]byte(target)), nil })
	}
	// The link named 1 leads to the file, and each further number to the one before it.
	files := map[string]*node{"dir/file": nodeOf("text"), "slashes": linkTo("dir//./file"), "1": linkTo("dir/file")}
	for i := 2; i <= 41; i++ {
		files[fmt.Sprint(i)] = linkTo(fmt.Sprint(i - 1))
	}
	var empty *node
	tree := Tree{root: empty.withFiles(files), dir: "."}
	tests := []struct {
		name    string
		path    string
		want    string
		wantErr error
	}{
		{name: "a repeated slash and a dot lead nowhere else", path: "slashes", want: "text"},
		{name: "40 links in a row are followed, as on Linux", path: "40", want: "text"},
		{name: "41 count as a loop", path: "41", wantErr: errLoop},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			text, err := fs.ReadFile(tree, test.path)
			testutil.Same(t, "text", string(text), test.want)
			if !errors.Is(err, test.wantErr) {
				t.Errorf("got %v, want %v", err, test.wantErr)
			}
		})
	}
}

func TestAMergeWhoseStateCannotBeReadIsAnError(t *testing.T) {
	r := testutil.NewRepo(t, nil)
	testutil.Files{".git/MERGE_HEAD/file": ""}.Write(t, r.Dir)
	_, err := open(t, r.Dir).Checkout()
	testutil.Contains(t, fmt.Sprint(err), "cannot read the state of the merge")
}

func TestARemotesHEADThatPointsToNoBranchIsItsDefault(t *testing.T) {
	r := testutil.NewRepo(t, nil)
	tip := r.Git("rev-parse", "HEAD")
	r.Git("update-ref", "refs/remotes/origin/HEAD", tip)
	branches, err := open(t, r.Dir).Branches()
	testutil.NoError(t, err)
	testutil.Same(t, "defaults", branches.Defaults(), []Branch{
		{Remote: "origin", Name: "HEAD", Tip: tip},
		{Name: "main", Tip: tip},
	})
}

func TestAFolderIsReadAsItIsStored(t *testing.T) {
	r := testutil.NewRepo(t, testutil.Files{"dir/file": ""})
	folder := disk.NewFolder(r.Dir, r.Dir)
	names, err := fs.Glob(open(t, r.Dir).AsStored(folder, folder), "dir/*")
	testutil.NoError(t, err)
	testutil.Same(t, "files", names, []string{"dir/file"})
}

func TestLineEndsAreConvertedUpToTheSizeLimit(t *testing.T) {
	r := testutil.NewRepo(t, nil)
	r.Git("config", "core.autocrlf", "true")
	folder := disk.NewFolder(r.Dir, r.Dir)
	stored := open(t, r.Dir).AsStored(folder, folder)
	tests := []struct {
		name     string
		size     int // with one CRLF
		wantSize int64
	}{
		{name: "the largest file loses its CR", size: limit.FileSize, wantSize: limit.FileSize - 1},
		{name: "a larger one is left for its reader to refuse", size: limit.FileSize + 1, wantSize: limit.FileSize + 1},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			testutil.Files{"file": strings.Repeat("x", test.size-len("\r\n")) + "\r\n"}.Write(t, r.Dir)
			info, err := fs.Stat(stored, "file")
			testutil.NoError(t, err)
			testutil.Same(t, "size", info.Size(), test.wantSize)
		})
	}
}

func TestWhenTheGitDirOfAHookCounts(t *testing.T) {
	hooked := testutil.NewRepo(t, testutil.Files{"hooked": ""})
	other := testutil.NewRepo(t, testutil.Files{"other": ""})
	plain := testutil.TempDir(t)
	tests := []struct {
		name     string
		dir      string // It is opened, and is the folder of the process too.
		workTree string
		want     string // This is the one file of HEAD.
	}{
		{name: "in a folder of no repository", dir: plain, want: "hooked"},
		{name: "not in another repository", dir: other.Dir, want: "other"},
		{name: "unless that is the stated working tree", dir: other.Dir, workTree: other.Dir, want: "hooked"},
		{name: "not outside the stated working tree", dir: other.Dir, workTree: plain, want: "other"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Chdir(test.dir)
			t.Setenv("GIT_DIR", filepath.Join(hooked.Dir, ".git"))
			t.Setenv("GIT_WORK_TREE", test.workTree)
			repo := open(t, test.dir)
			names, err := fs.Glob(repo.Tree("HEAD"), "*")
			testutil.NoError(t, err)
			testutil.Same(t, "files", names, []string{test.want})
			testutil.Same(t, "top", repo.Top, test.dir)
		})
	}
}

func TestATreeTellsFilesFromFolders(t *testing.T) {
	var empty *node
	tree := Tree{root: empty.withFiles(map[string]*node{"dir/file": nodeOf("text")}), dir: "dir"}
	errOf := func(_ any, err error) error { return err }
	tests := []struct {
		name string
		err  error
		want string
	}{
		{name: "a path may go up to the top", err: errOf(fs.ReadFile(tree, "../dir/file")), want: "<nil>"},
		{name: "but no further", err: errOf(tree.Open("../../file")), want: errOutside.Error()},
		{name: "nor may it be absolute", err: errOf(tree.Open("/dir/file")), want: errOutside.Error()},
		{name: "a folder has no text", err: errOf(fs.ReadFile(tree, ".")), want: "is a directory"},
		{name: "a file has no entries", err: errOf(fs.ReadDir(tree, "file")), want: "not a directory"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) { testutil.Contains(t, fmt.Sprint(test.err), test.want) })
	}
}

func TestAFolderGivesAllItsEntriesForZero(t *testing.T) {
	folder := &file{entries: []fs.DirEntry{dirEntry{name: "a"}, dirEntry{name: "b"}}}
	for _, want := range []int{2, 0} {
		entries, err := folder.ReadDir(0)
		testutil.NoError(t, err)
		testutil.Same(t, "number of entries", len(entries), want)
	}
}

func TestForksWithNoCommonAncestorAreMerged(t *testing.T) {
	r := testutil.NewRepo(t, testutil.Files{"a": "first"})
	r.Git("switch", "-q", "--orphan", "other")
	r.Commit(testutil.Files{"b": "second"})
	forks := strings.Fields(r.Git("rev-parse", "main", "other"))
	merged, err := open(t, r.Dir).Merged(forks, forks[0])
	testutil.NoError(t, err)
	names, err := fs.Glob(merged, "*")
	testutil.NoError(t, err)
	testutil.Same(t, "files", names, []string{"a", "b"})
}

func TestMaySkipFiles(t *testing.T) {
	const laterIndex = "DIRC\x00\x00\x00\x03"
	tests := []struct {
		name  string
		files testutil.Files
		want  bool
	}{
		{name: "there is no index"},
		{name: "the index is of version 2", files: testutil.Files{".git/index": plainIndexHeader + "x"}},
		{name: "it is of a later version", files: testutil.Files{".git/index": laterIndex}, want: true},
		{
			name:  "its shared part is",
			files: testutil.Files{".git/index": plainIndexHeader, ".git/sharedindex.1": laterIndex},
			want:  true,
		},
		{
			name:  "that of a linked working tree is",
			files: testutil.Files{".git": "gitdir: state\n", "state/index": laterIndex},
			want:  true,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			top := t.TempDir()
			test.files.Write(t, top)
			testutil.Same(t, "MaySkipFiles", MaySkipFiles(top), test.want)
		})
	}
}

func TestAFolderIsNotATrackedFile(t *testing.T) {
	repo := open(t, testutil.NewRepo(t, testutil.Files{"dir/file": ""}).Dir)
	for name, want := range map[string]bool{"dir/file": true, "dir": false, "dir/*": false} {
		got, err := repo.IsTracked(name)
		testutil.NoError(t, err)
		testutil.Same(t, name+" is tracked", got, want)
	}
}
