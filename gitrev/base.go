package gitrev

import (
	"fmt"
	"slices"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/git"
	"github.com/sweepplan/sweepplan/internal/inorder"
)

// A base is the side of a change before the edit.
type base struct {
	tip string

	// forks are where the head left a default branch. They are nil for a base that is named.
	forks []string

	// forksAreBase is set if the forks lie on several branches, so that no tip stands for them.
	forksAreBase bool

	warnings diag.List
}

// assumed returns the note that says which base was taken, and why that is in doubt.
func assumed(format string, args ...any) diag.List {
	message := fmt.Sprintf(format, args...)
	return diag.List{diag.NewNote(diag.Pos{}, diag.AssumedBase, message, "if another base is meant, name it")}
}

func (r *Repo) findBase(ref string, h head) (base, error) {
	if ref != "" {
		tip, err := r.git.Commit(ref)
		return base{tip: tip}, err
	}
	branches, err := r.git.Branches()
	if err != nil {
		return base{}, err
	}
	candidates := candidatesOf(branches)
	if len(candidates) == 0 {
		warnings := assumed("no default branch was found, so only uncommitted edits count")
		return base{tip: h.commits[0], forks: h.commits[:1], warnings: warnings}, nil
	}
	candidates, warnings, err := r.withoutPushedFork(candidates, h)
	if err != nil {
		return base{}, err
	}
	forks, err := r.git.Forks(h.commits, tipsOf(candidates))
	if err != nil {
		return base{}, err
	}
	taken, holdsForks, err := r.branchWith(forks, candidates)
	if err != nil {
		return base{}, err
	}
	b := base{tip: taken.Tip, forks: forks, forksAreBase: !holdsForks, warnings: warnings}
	if warnings != nil {
		return b, nil
	}
	doubt := doubtOfName(branches, taken)
	if doubt == "" {
		doubt, err = r.doubtOfLoneBranch(branches, taken, h)
	}
	if doubt == "" && err == nil {
		doubt, err = r.doubtOfHistory(branches, taken, forks, h)
	}
	if doubt != "" {
		b.warnings = assumed("the change is compared with %s, but %s", quote(taken), doubt)
	}
	return b, err
}

func hasUsualRemote(b git.Branch) bool { return b.Remote == "origin" || b.Remote == "upstream" }

// candidatesOf returns the default branches that may be the base. Those of remotes
// come before the local one, so that commits made on a local main are part of the change.
func candidatesOf(branches git.Branches) []git.Branch {
	var usual, other, local []git.Branch
	for _, b := range branches.Defaults() {
		switch {
		case hasUsualRemote(b):
			usual = append(usual, b)
		case b.Remote != "":
			other = append(other, b)
		default:
			local = append(local, b)
		}
	}
	switch {
	case usual != nil:
		return usual
	case other != nil:
		return other
	}
	return local
}

// withoutPushedFork leaves origin out of the candidates if it would leave no change
// at all and upstream would, as after a push to the main branch of a fork.
func (r *Repo) withoutPushedFork(candidates []git.Branch, h head) ([]git.Branch, diag.List, error) {
	if len(candidates) != 2 || !hasUsualRemote(candidates[0]) {
		return candidates, nil, nil
	}
	origin := candidates[0]
	upstream := candidates[1]
	isOnUpstream, err := r.git.Contains([]string{upstream.Tip}, h.commits[0])
	if err != nil || isOnUpstream {
		return candidates, nil, err
	}
	isEmpty, err := r.holdsAll(origin, h)
	if err != nil || !isEmpty {
		return candidates, nil, err
	}
	warnings := assumed("the change is compared with %s, because %s holds all of it", quote(upstream), quote(origin))
	return []git.Branch{upstream}, warnings, nil
}

// holdsAll reports whether a branch would leave no change: it contains the head, and
// no tracked file is edited.
func (r *Repo) holdsAll(b git.Branch, h head) (bool, error) {
	if len(h.commits) > 1 {
		return false, nil
	}
	contains, err := r.git.Contains([]string{b.Tip}, h.commits[0])
	if err != nil || !contains || h.checkout == nil {
		return contains, err
	}
	hasEdits, err := r.git.HasEdits()
	return !hasEdits, err
}

// branchWith returns the last of the candidates that contains all forks, which
// prefers upstream to origin. If none does, it returns the first and false.
func (r *Repo) branchWith(forks []string, candidates []git.Branch) (git.Branch, bool, error) {
	if len(tipsOf(candidates)) == 1 {
		return candidates[0], true, nil
	}
	for _, b := range slices.Backward(candidates) {
		shared, err := r.git.Forks(forks, []string{b.Tip})
		if err != nil || isSameSet(shared, forks) {
			return b, true, err
		}
	}
	return candidates[0], false, nil
}

// doubtOfName says why the names of remotes and branches leave it open whether the
// branch that was taken is the default one. It returns "" if they do not.
func doubtOfName(branches git.Branches, taken git.Branch) string {
	siblings := branches.Of(taken.Remote)
	switch {
	case taken.Remote == "" && len(branches.Remotes()) > 0:
		return "that is a local branch, and no default branch of a remote is known"
	case taken.Remote == "":
		return ""
	case !hasUsualRemote(taken):
		return "that is on neither origin nor upstream"
	case !branches.StatesDefault(taken.Remote) && len(siblings) > 1:
		return "git does not know which branch is that remote's default; git remote set-head can tell it"
	case !taken.HasUsualName() && slices.ContainsFunc(siblings, git.Branch.HasUsualName):
		return "that remote also has a main or master branch"
	}
	return ""
}

// doubtOfLoneBranch doubts a remote's only branch if it has an unusual name and leaves
// no change. A clone of a single branch records that one as the default.
func (r *Repo) doubtOfLoneBranch(branches git.Branches, taken git.Branch, h head) (string, error) {
	if taken.HasUsualName() || len(branches.Of(taken.Remote)) > 1 {
		return "", nil
	}
	isEmpty, err := r.holdsAll(taken, h)
	if err != nil || !isEmpty {
		return "", err
	}
	return "that holds all of it", nil
}

// doubtOfHistory names another branch that could be the default one and would give
// a better answer: the head left it later, or it leaves a change where there is none.
func (r *Repo) doubtOfHistory(branches git.Branches, taken git.Branch, forks []string, h head) (string, error) {
	rivals := rivalsOf(branches, taken, h)
	if len(rivals) > 0 && taken.Remote != "" && slices.Equal(forks, h.commits) {
		isOnRival, err := r.git.Contains(tipsOf(rivals), h.commits[0])
		if err != nil || isOnRival {
			return "", err
		}
		return "that holds all its commits, and " + quote(rivals[0]) + " does not", nil
	}
	rivals = append(rivals, possibleRenames(branches, taken)...)
	if len(rivals) == 0 {
		return "", nil
	}
	latest, err := r.git.Forks(h.commits, slices.Concat(forks, tipsOf(rivals)))
	if err != nil || isSameSet(latest, forks) {
		return "", err
	}
	rival, _, err := r.branchWith(latest, rivals)
	return "it shares later commits with " + quote(rival), err
}

// rivalsOf returns the branches that were not considered, and could be the default one.
func rivalsOf(branches git.Branches, taken git.Branch, h head) []git.Branch {
	if taken.Remote != "" {
		wasConsidered := func(b git.Branch) bool { return b.Remote == "" || hasUsualRemote(b) }
		return slices.DeleteFunc(branches.Defaults(), wasConsidered)
	}
	// With no remote, it could be any branch but the head's own.
	return slices.DeleteFunc(branches.Of(""), func(b git.Branch) bool {
		return b.Tip == taken.Tip || b.Tip == h.commits[0] && !b.HasUsualName()
	})
}

// possibleRenames returns the main or master branches of remotes that are not their
// default. When a remote renames master to main, a fetch leaves the old default on record.
func possibleRenames(branches git.Branches, taken git.Branch) []git.Branch {
	if taken.Remote == "" {
		return nil
	}
	defaults := branches.Defaults()
	return slices.DeleteFunc(slices.Concat(branches.Of("origin"), branches.Of("upstream")), func(b git.Branch) bool {
		return !b.HasUsualName() || slices.Contains(defaults, b)
	})
}

func quote(b git.Branch) string { return english.Quote(b.String()) }

func tipsOf(branches []git.Branch) []string {
	var tips []string
	for _, b := range branches {
		tips = append(tips, b.Tip)
	}
	return inorder.Distinct(tips)
}

func isSameSet(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}
