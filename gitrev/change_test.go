package gitrev_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/gitrev"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

// onePoint matches the sample's config that has a single benchmark.
const onePoint = "wren-fp4-*"

func entry(key string, fields ...string) string { return testutil.Entry(key, "Tune "+key, fields...) }

// grown gives the config of onePoint more points, from 64 up to a concurrency.
func grown(sample testutil.Files, concEnd string) testutil.Files {
	return sample.Replace(testutil.AMD, "conc-end: 64 }", "conc-end: "+concEnd+" }")
}

// An outcome is what a plan finds in a change.
type outcome struct {
	Keys       []string // These are the keys of the new entries.
	Benchmarks int
}

func readChange(t *testing.T, dir string, opts gitrev.Options) gitrev.Change {
	t.Helper()
	change, err := open(t, dir).Change(opts)
	testutil.NoError(t, err)
	return change
}

func checkPlan(t *testing.T, dir string, opts gitrev.Options, want outcome) {
	t.Helper()
	plan, err := readChange(t, dir, opts).Plan(sweepplan.Options{})
	testutil.NoError(t, err)
	got := outcome{Benchmarks: len(plan.Jobs.Benchmarks())}
	for _, e := range plan.Entries {
		got.Keys = append(got.Keys, e.Entry.ConfigKeys...)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("the plan of %+v (-want +got):\n%s", opts, diff)
	}
}

func TestWhoseConfigsArePlanned(t *testing.T) {
	// The config has one point on main, two on topic, and three in each working tree.
	sample := testutil.Sample(t)
	r := testutil.NewRepo(t, sample)
	r.Git("checkout", "-q", "-b", "topic")
	r.Commit(grown(sample, "128").Adding(entry(onePoint)))
	onTopic := r.Dir
	onMain := filepath.Join(testutil.TempDir(t), "main")
	r.Git("worktree", "add", "-q", onMain, "main")
	bare := testutil.TempDir(t)
	r.Git("clone", "-q", "--bare", r.Dir, bare)
	outside := filepath.Join(testutil.TempDir(t), "outside.yaml")
	edited := grown(sample, "256")
	edited.Write(t, onTopic)
	edited.With("new/untracked.yaml", edited[testutil.AMD]).Write(t, onMain)
	testutil.NoError(t, os.WriteFile(outside, []byte(edited[testutil.AMD]), 0o666))

	tests := []struct {
		name, dir        string
		workTree         bool
		committed        bool
		masters          []string
		wantBenchmarks   int
		wantFromWorkTree bool
	}{
		{name: "a head alone gives its own", dir: onTopic, wantBenchmarks: 2},
		{name: "a bare repository will do", dir: bare, wantBenchmarks: 2},
		{
			name: "a checkout with the head wins",
			dir:  onTopic, workTree: true, wantBenchmarks: 3, wantFromWorkTree: true,
		},
		{name: "unless the commit is asked for", dir: onTopic, workTree: true, committed: true, wantBenchmarks: 2},
		{name: "a bare repository has no checkout to win", dir: bare, workTree: true, wantBenchmarks: 2},
		{name: "another checkout does not", dir: onMain, workTree: true, wantBenchmarks: 2},
		{
			name: "nor for a tracked file",
			dir:  onMain, workTree: true, masters: []string{testutil.AMD}, wantBenchmarks: 2,
		},
		{
			name: "an untracked file is on disk",
			dir:  onMain, workTree: true, masters: []string{"new/*"}, wantBenchmarks: 3,
		},
		{name: "so is one outside", dir: onMain, workTree: true, masters: []string{outside}, wantBenchmarks: 3},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			opts := gitrev.Options{Base: "main", Head: "topic", WorkTree: test.workTree, Committed: test.committed}
			opts.Settings.Masters = test.masters
			checkPlan(t, test.dir, opts, outcome{Keys: []string{onePoint}, Benchmarks: test.wantBenchmarks})
			if got := readChange(t, test.dir, opts).FromWorkTree; got != test.wantFromWorkTree {
				t.Errorf("FromWorkTree is %v, want %v", got, test.wantFromWorkTree)
			}
		})
	}
}

func TestAHeadIsReadFromACheckoutThatHasNoCommit(t *testing.T) {
	sample := testutil.Sample(t)
	r := testutil.NewRepo(t, sample)
	r.Commit(sample.Adding(entry(onePoint)))
	r.Git("switch", "-q", "--orphan", "empty")
	opts := gitrev.Options{Base: "main~1", Head: "main", WorkTree: true}
	checkPlan(t, r.Dir, opts, outcome{Keys: []string{onePoint}, Benchmarks: 1})
}

func TestAHeadIsNotComparedWithACheckoutThatCannotBeRead(t *testing.T) {
	r := testutil.NewRepo(t, testutil.Sample(t))
	testutil.Files{".git/MERGE_HEAD": "absent\n"}.Write(t, r.Dir)
	_, err := open(t, r.Dir).Change(gitrev.Options{Base: "main", Head: "main", WorkTree: true})
	testutil.Contains(t, fmt.Sprint(err), `unknown ref "absent"`)
}

func TestABaseThatCannotBeReadIsNotEmpty(t *testing.T) {
	sample := testutil.Sample(t)
	for _, name := range []string{testutil.Changelog, testutil.AMD, "configs"} {
		t.Run("the clone lacks "+name, func(t *testing.T) {
			r := testutil.NewRepo(t, sample)
			id := r.Git("rev-parse", "HEAD:"+name)
			r.Commit(grown(sample, "128").Adding(entry(onePoint, "append-only: true")))
			testutil.NoError(t, os.Remove(filepath.Join(r.Dir, ".git", "objects", id[:2], id[2:])))
			_, err := readChange(t, r.Dir, gitrev.Options{Base: "HEAD~1", WorkTree: true}).Plan(sweepplan.Options{})
			testutil.Contains(t, fmt.Sprint(err), "lacks its content")
		})
	}
	t.Run("the changelog lies in a submodule", func(t *testing.T) {
		inner := testutil.NewRepo(t, testutil.Files{"log.yaml": sample[testutil.Changelog]})
		r := testutil.NewRepo(t, sample.With(testutil.Settings, "changelog: sub/log.yaml"))
		r.Git("-c", "protocol.file.allow=always", "submodule", "add", "-q", inner.Dir, "sub")
		r.Commit(nil)
		_, err := readChange(t, r.Dir, gitrev.Options{WorkTree: true}).Plan(sweepplan.Options{})
		testutil.Contains(t, fmt.Sprint(err), "lies in a submodule")
	})
}

func TestAfterACrissCrossEveryForkCounts(t *testing.T) {
	sample := testutil.Sample(t)
	r := testutil.NewRepo(t, sample)
	r.Git("branch", "topic")
	r.Commit(sample.Replace(testutil.AMD, "v1.4", "v1.5").Adding(entry("heron-*")))
	r.Git("tag", "first")
	r.Git("checkout", "-q", "topic")
	r.Commit(grown(sample, "128").Adding(entry("wren-*")))
	both := sample.Replace(testutil.AMD, "v1.4", "v1.5").Adding(entry("heron-*"), entry("wren-*"))
	merge := func(into, from string) {
		r.Git("checkout", "-q", into)
		r.Git("merge", "-q", "-s", "ours", "--no-commit", from)
		r.Commit(grown(both, "128"))
	}
	merge("main", "topic")
	merge("topic", "first")
	if forks := strings.Fields(r.Git("merge-base", "--all", "main", "topic")); len(forks) != 2 {
		t.Fatalf("the forks are %v, want two", forks)
	}
	r.Commit(grown(both, "256").Adding(entry(onePoint, "append-only: true")))
	want := outcome{Keys: []string{onePoint}, Benchmarks: 1}
	for _, base := range []string{"", "main"} {
		checkPlan(t, r.Dir, gitrev.Options{Base: base, WorkTree: true}, want)
	}
}

func TestEveryBranchOfAnUnfinishedMergeCounts(t *testing.T) {
	sample := testutil.Sample(t)
	r := testutil.NewRepo(t, sample)
	r.Git("branch", "topic")
	r.Git("branch", "other")
	r.Commit(sample.Replace(testutil.NVIDIA, "trt:0.9", "trt:1.0"))
	r.Git("checkout", "-q", "other")
	r.Commit(testutil.Files{"notes": "text"})
	r.Git("checkout", "-q", "topic")
	r.Commit(grown(sample, "128").Adding(entry(onePoint, "append-only: true")))
	r.Git("merge", "-q", "--no-commit", "other", "main")

	// If main's new image counted as part of the change, that would not be append-only.
	checkPlan(t, r.Dir, gitrev.Options{WorkTree: true}, outcome{Keys: []string{onePoint}, Benchmarks: 1})
}

func TestTheVersionsOfAConflict(t *testing.T) {
	// Each case runs git commands on topic, whose file conflicts with main's.
	merging := []string{"first", "topic", "main"}
	rebasing := []string{"first", "main", "topic"}
	tests := []struct {
		name     string
		commands []string
		want     []string // These are the texts of the ancestor, ours and theirs.
	}{
		{name: "nothing is unfinished"},
		{name: "a left-over REBASE_HEAD", commands: []string{"update-ref REBASE_HEAD HEAD"}},
		{name: "a merge", commands: []string{"merge main"}, want: merging},
		{name: "a merge whose markers were added", commands: []string{"merge main", "add -A"}, want: merging},
		{name: "a squashed merge", commands: []string{"merge --squash main"}, want: merging},
		{name: "a cherry-pick", commands: []string{"cherry-pick main"}, want: merging},
		{name: "a rebase", commands: []string{"rebase main"}, want: rebasing},
		{name: "a rebase by patches", commands: []string{"rebase --apply main"}, want: rebasing},
		{
			name:     "a stash",
			commands: []string{"reset HEAD~1", "stash", "merge main", "stash pop"},
			want:     rebasing,
		},
		{
			name:     "a revert",
			commands: []string{"reset --hard main", "revert topic@{1}"},
			want:     []string{"topic", "main", "first"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			r := testutil.NewRepo(t, testutil.Files{"sub/file": "first"})
			r.Git("branch", "topic")
			r.Commit(testutil.Files{"sub/file": "main"})
			r.Git("checkout", "-q", "topic")
			r.Commit(testutil.Files{"sub/file": "topic"})
			for _, command := range test.commands {
				out, err := r.Try(strings.Fields(command)...)
				if err != nil && !strings.Contains(out, "CONFLICT") {
					t.Fatalf("git %s: %v\n%s", command, err, out)
				}
			}
			change := readChange(t, filepath.Join(r.Dir, "sub"), gitrev.Options{WorkTree: true})
			conflict, err := change.Conflict("file")
			testutil.NoError(t, err)
			var got []string
			if conflict != nil {
				got = []string{string(conflict.Ancestor), string(conflict.Ours), string(conflict.Theirs)}
			}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("versions (-want +got):\n%s", diff)
			}
		})
	}
}

func TestTheChangelogHasTheLineEndsThatGitStores(t *testing.T) {
	tests := []struct{ name, autocrlf, committed, want string }{
		{name: "git converts it", autocrlf: "true", committed: "# a\n", want: "# a\n# b\n"},
		{name: "git converts nothing", autocrlf: "false", committed: "# a\n", want: "# a\r\n# b\r\n"},
		{name: "or with both kinds", autocrlf: "true", committed: "# a\r\n#\n", want: "# a\r\n# b\r\n"},
		{name: "git has stored it with CRLF", autocrlf: "true", committed: "# a\r\n", want: "# a\r\n# b\r\n"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			r := testutil.NewRepo(t, testutil.Sample(t).With(testutil.Changelog, test.committed).In("sub"))
			r.Git("config", "core.autocrlf", test.autocrlf)
			testutil.Files{testutil.Changelog: "# a\r\n# b\r\n"}.In("sub").Write(t, r.Dir)
			change := readChange(t, r.Dir, gitrev.Options{WorkTree: true})
			got, err := fs.ReadFile(change.Head, "sub/"+testutil.Changelog)
			testutil.NoError(t, err)
			if string(got) != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestAProjectThatMovedKeepsItsHistory(t *testing.T) {
	sample := testutil.Sample(t)
	want := outcome{Keys: []string{onePoint}, Benchmarks: 1}
	tests := []struct{ name, from, to string }{
		{name: "it moves down", from: ".", to: "e2e"},
		{name: "it moves aside", from: "old", to: "e2e"},
		{name: "it moves up", from: "old", to: "."},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			r := testutil.NewRepo(t, sample.In(test.from).With("README", ""))
			r.Git("checkout", "-q", "-b", "topic")
			r.Git("rm", "-qr", "--", ".", ":!README")
			r.Commit(sample.Adding(entry(onePoint)).In(test.to))
			opts := gitrev.Options{Base: "main", Head: "topic", WorkTree: true}
			checkPlan(t, r.Dir, opts, want)
			checkPlan(t, filepath.Join(r.Dir, test.to), opts, want)
			r.Git("checkout", "-q", "main")
			checkPlan(t, filepath.Join(r.Dir, test.from), opts, want)
		})
	}
	t.Run("a second project has not moved", func(t *testing.T) {
		r := testutil.NewRepo(t, sample.In("first"))
		r.Commit(sample.With(testutil.Changelog, entry(onePoint)).In("second"))
		checkPlan(t, filepath.Join(r.Dir, "second"), gitrev.Options{Base: "HEAD~1", Head: "HEAD"}, want)
	})
}

func TestForksAreMergedAsGitWould(t *testing.T) {
	// The head has merged the default branches of two remotes, which have parted.
	r := testutil.NewRepo(t, testutil.Files{"ours": "old", "theirs": "old", "both": "a\n-\n-\nb\n", "gone": "old"})
	r.Git("branch", "other")
	r.Commit(testutil.Files{"ours": "new", "both": "A\n-\n-\nb\n", "conflict": "origin"})
	r.Git("update-ref", "refs/remotes/origin/main", "HEAD")
	r.Git("checkout", "-q", "other")
	r.Git("rm", "-q", "gone")
	r.Commit(testutil.Files{"theirs": "new", "both": "a\n-\n-\nB\n", "conflict": "upstream"})
	r.Git("update-ref", "refs/remotes/upstream/main", "HEAD")
	r.Git("merge", "-q", "-s", "ours", "main")
	r.Git("tag", "merged")

	base := readChange(t, r.Dir, gitrev.Options{Head: "merged"}).Base
	want := testutil.Files{"ours": "new", "theirs": "new", "both": "A\n-\n-\nB\n", "conflict": "origin"}
	if diff := cmp.Diff(want, filesOf(t, base)); diff != "" {
		t.Errorf("the base (-want +got):\n%s", diff)
	}
}

func TestWhereForksConflictTheBaseDecides(t *testing.T) {
	r := testutil.NewRepo(t, testutil.Files{"edited": "old", "deleted": "old"})
	r.Git("branch", "topic")
	r.Commit(testutil.Files{"edited": "main", "deleted": "main"})
	r.Git("tag", "first")
	r.Git("checkout", "-q", "topic")
	r.Git("rm", "-q", "deleted")
	r.Commit(testutil.Files{"edited": "topic"})
	r.Git("checkout", "-q", "main")
	r.Git("merge", "-q", "-s", "ours", "topic")
	want := testutil.Files{"edited": "decided", "deleted": "decided"}
	r.Commit(want)
	r.Git("checkout", "-q", "topic")
	r.Git("merge", "-q", "-s", "ours", "first")

	fork := readChange(t, r.Dir, gitrev.Options{Base: "main", Head: "topic"}).Fork
	if diff := cmp.Diff(want, filesOf(t, fork)); diff != "" {
		t.Errorf("the fork (-want +got):\n%s", diff)
	}
}

// filesOf returns the files in the root of a file system.
func filesOf(t *testing.T, fsys fs.FS) testutil.Files {
	t.Helper()
	entries, err := fs.ReadDir(fsys, ".")
	testutil.NoError(t, err)
	files := testutil.Files{}
	for _, e := range entries {
		data, err := fs.ReadFile(fsys, e.Name())
		testutil.NoError(t, err)
		files[e.Name()] = string(data)
	}
	return files
}
