package gitrev_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/gitrev"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

func TestTheDefaultBase(t *testing.T) {
	// The history is the commits old, new and head, and head is checked out.
	type refs map[string]string
	tests := []struct {
		name     string
		local    refs // These give the commit of each branch.
		remote   refs
		stated   string // This is the branch that origin/HEAD points to.
		isEdited bool
		head     string // If it is set, this ref is read in place of the working tree.
		want     string
		wantNote string
	}{
		{name: "a local main", local: refs{"main": "new", "topic": "head", "stale": "old"}, want: "new"},
		{name: "a local master", local: refs{"master": "new"}, want: "new"},
		{name: "no default branch", local: refs{"trunk": "new"}, want: "head", wantNote: "only uncommitted edits"},
		{
			name:  "a local main that another branch has left behind",
			local: refs{"main": "old", "trunk": "new"}, want: "old", wantNote: `later commits with "trunk"`,
		},
		{
			name:  "a local main that master has left behind",
			local: refs{"main": "old", "master": "head"}, want: "old", wantNote: `later commits with "master"`,
		},
		{
			name:  "origin before a local main",
			local: refs{"main": "head"}, remote: refs{"origin/main": "new"}, want: "new",
		},
		{name: "the later of origin", remote: refs{"origin/main": "new", "upstream/main": "old"}, want: "new"},
		{name: "the later of upstream", remote: refs{"origin/main": "old", "upstream/master": "new"}, want: "new"},
		{
			name:   "a push to the main branch of a fork",
			remote: refs{"origin/main": "head", "upstream/main": "new"},
			want:   "new", wantNote: `compared with "upstream/main", because "origin/main"`,
		},
		{
			name:   "new work on the main branch of a fork",
			remote: refs{"origin/main": "head", "upstream/main": "new"}, isEdited: true, want: "head",
		},
		{
			name:   "edits do not count for a head that is named",
			remote: refs{"origin/main": "head", "upstream/main": "new"}, isEdited: true, head: "HEAD",
			want: "new", wantNote: "upstream/main",
		},
		{name: "a fork that is up to date", remote: refs{"origin/main": "head", "upstream/main": "head"}, want: "head"},
		{
			name:   "a stated default of another name",
			remote: refs{"origin/trunk": "new", "origin/topic": "head"}, stated: "origin/trunk", want: "new",
		},
		{
			name:   "a stated main",
			remote: refs{"origin/main": "new", "origin/topic": "head"}, stated: "origin/main", want: "new",
		},
		{
			name:   "a fork whose upstream has the same default of another name",
			remote: refs{"origin/trunk": "old", "upstream/trunk": "new", "origin/topic": "head"},
			stated: "origin/trunk", want: "new",
		},
		{
			name:   "a stated master that the remote has renamed",
			remote: refs{"origin/master": "old", "origin/main": "new"}, stated: "origin/master",
			want: "old", wantNote: `later commits with "origin/main"`,
		},
		{
			name:   "an old master beside the stated main",
			remote: refs{"origin/master": "old", "origin/main": "head"}, stated: "origin/main", want: "head",
		},
		{
			name:   "a stated default beside a main",
			remote: refs{"origin/main": "new", "origin/topic": "head"}, stated: "origin/topic",
			want: "head", wantNote: "also has a main or master",
		},
		{
			name:   "a main that may not be the default",
			remote: refs{"origin/main": "old", "origin/develop": "new"},
			want:   "old", wantNote: `"origin/main", but git does not know`,
		},
		{
			name:  "a remote with no known default",
			local: refs{"main": "old"}, remote: refs{"origin/trunk": "new"}, want: "old", wantNote: "a local branch",
		},
		{
			name:  "a remote of another name",
			local: refs{"main": "head"}, remote: refs{"github/main": "new"}, want: "new", wantNote: `"github/main"`,
		},
		{
			name:   "another remote that is ahead of origin",
			remote: refs{"origin/main": "old", "parent/main": "new"},
			want:   "old", wantNote: `later commits with "parent/main"`,
		},
		{
			name:     "a lone branch that leaves no change",
			remote:   refs{"origin/topic": "head"},
			stated:   "origin/topic",
			want:     "head",
			wantNote: "that holds all of it",
		},
		{
			name:   "a lone branch that leaves one",
			remote: refs{"origin/trunk": "new"},
			stated: "origin/trunk",
			want:   "new",
		},
		{name: "a lone main that leaves none", remote: refs{"origin/main": "head"}, want: "head"},
		{
			name:   "another remote that has it all too",
			remote: refs{"origin/main": "head", "friend/main": "head"},
			want:   "head",
		},
		{
			name:     "two remotes of other names",
			remote:   refs{"a/main": "head", "b/main": "new"},
			want:     "head",
			wantNote: "neither origin nor upstream",
		},
		{name: "another remote that is behind", remote: refs{"origin/main": "new", "friend/main": "old"}, want: "new"},
		{
			name:   "a push to a fork whose parent has another name",
			remote: refs{"origin/main": "head", "parent/main": "new"},
			want:   "head", wantNote: `"parent/main" does not`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			r := testutil.NewRepo(t, testutil.Files{"file": "old"})
			r.Git("tag", "old")
			r.Git("checkout", "-q", "--detach")
			r.Git("branch", "-D", "main")
			for _, name := range []string{"new", "head"} {
				r.Commit(testutil.Files{"file": name})
				r.Git("tag", name)
			}
			for branch, commit := range test.local {
				r.Git("branch", branch, "refs/tags/"+commit)
			}
			for branch, commit := range test.remote {
				r.Git("update-ref", "refs/remotes/"+branch, "refs/tags/"+commit)
			}
			if test.stated != "" {
				r.Git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/"+test.stated)
			}
			testutil.Files{"untracked": "this is no edit"}.Write(t, r.Dir)
			if test.isEdited {
				testutil.Files{"file": "edited"}.Write(t, r.Dir)
			}

			change := readChange(t, r.Dir, gitrev.Options{Head: test.head, WorkTree: test.head == ""})
			if got := r.Git("show", change.BaseRef+":file"); got != test.want {
				t.Errorf("the base is %s, want %s", got, test.want)
			}
			note := change.Warnings.Error()
			if !strings.Contains(note, test.wantNote) || test.wantNote == "" && note != "" {
				t.Errorf("the note is %q, want %q", note, test.wantNote)
			}
		})
	}
}

func TestAnEntryThatTheDefaultBranchGainedIsNotNew(t *testing.T) {
	sample := testutil.Sample(t)
	r := testutil.NewRepo(t, sample)
	r.Git("branch", "topic")
	r.Git("update-ref", "refs/remotes/origin/main", "HEAD")
	r.Commit(sample.Adding(entry("heron-*")))
	r.Git("update-ref", "refs/remotes/upstream/main", "HEAD")
	r.Git("checkout", "-q", "topic")
	r.Commit(sample.Adding(entry("heron-*"), entry(onePoint)))
	checkPlan(t, r.Dir, gitrev.Options{WorkTree: true}, outcome{Keys: []string{onePoint}, Benchmarks: 1})
}

func TestAnUnfinishedMergeIsNewWorkOnTheMainBranchOfAFork(t *testing.T) {
	r := testutil.NewRepo(t, nil)
	r.Git("update-ref", "refs/remotes/upstream/main", "HEAD")
	topic := r.Git("commit-tree", "-m", "topic", "-p", "HEAD", "HEAD^{tree}")
	r.Commit(nil)
	r.Git("update-ref", "refs/remotes/origin/main", "HEAD")
	r.Git("merge", "-q", "--no-commit", "--no-ff", topic) // It edits no file.

	change := readChange(t, r.Dir, gitrev.Options{WorkTree: true})
	testutil.Same(t, "base", change.BaseRef, r.Git("rev-parse", "origin/main"))
	testutil.Same(t, "warnings", testutil.Codes(change.Warnings), nil)
}

func TestEveryResultSaysWhichBaseWasAssumed(t *testing.T) {
	r := testutil.NewRepo(t, testutil.Sample(t))
	r.Git("branch", "-m", "trunk")
	testutil.Sample(t).Adding(entry(onePoint)).Write(t, r.Dir)
	change := readChange(t, r.Dir, gitrev.Options{WorkTree: true})
	plan, err := change.Plan(sweepplan.Options{})
	testutil.NoError(t, err)
	added, err := change.AddEntry(changelog.Entry{ConfigKeys: []string{"heron-*"}, Description: []string{"Tune"}}, 0)
	testutil.NoError(t, err)
	fixed, err := change.Fix(0)
	testutil.NoError(t, err)

	for name, warnings := range map[string]diag.List{
		"Plan":            plan.Warnings,
		"Check":           change.Check(sweepplan.CheckOptions{}),
		"AddEntry":        added.Warnings,
		"AddEntry's plan": added.Plan.Warnings,
		"Fix":             fixed.Warnings,
	} {
		if !slices.ContainsFunc(warnings, func(d diag.Diagnostic) bool { return d.Code == diag.AssumedBase }) {
			t.Errorf("%s lacks the note: %v", name, warnings)
		}
	}
}
