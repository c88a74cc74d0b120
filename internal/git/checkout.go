package git

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Checkout returns the commits that the working tree builds on: HEAD, and then
// each branch of a merge that is not committed yet.
func (r *Repo) Checkout() ([]string, error) {
	head, err := r.Commit("HEAD")
	if err != nil {
		return nil, err
	}
	// The file has a line for each branch. As a ref, it names only the first.
	merging, err := os.ReadFile(filepath.Join(r.gitDir, "MERGE_HEAD"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, failure(err, "cannot read the state of the merge: "+err.Error(), "check that git status works here")
	}
	commits := []string{head}
	for ref := range strings.FieldsSeq(string(merging)) {
		id, err := r.Commit(ref) // A line may name a tag.
		if err != nil {
			return nil, err
		}
		commits = append(commits, id)
	}
	return commits, nil
}

// ConflictAncestor returns the commit that both sides of an unfinished merge,
// rebase or cherry-pick grew from. It returns "" if there is not exactly one.
func (r *Repo) ConflictAncestor(checkout []string) (string, error) {
	ancestors, err := r.conflictAncestors(checkout)
	if err != nil || len(ancestors) != 1 {
		return "", err
	}
	return ancestors[0], nil
}

func (r *Repo) conflictAncestors(checkout []string) ([]string, error) {
	if last := len(checkout) - 1; last > 0 {
		// Git merges branches in turn, and only the last may leave conflicts.
		return r.mergeBases(checkout[last], checkout[:last])
	}
	picked, err := r.lookUp("CHERRY_PICK_HEAD")
	if err != nil || picked.id != "" {
		return picked.parents, err
	}
	// Git leaves REBASE_HEAD behind, so the ref alone shows no rebase.
	if !r.isRebaseInConflict() {
		return nil, nil
	}
	reverted, err := r.lookUp("REVERT_HEAD")
	if err != nil || reverted.id != "" {
		return nil, err
	}
	picked, err = r.lookUp("REBASE_HEAD")
	return picked.parents, err
}

// isRebaseInConflict reports whether a rebase has stopped at a commit that it could not apply.
func (r *Repo) isRebaseInConflict() bool {
	stoppedToEdit := hasState(r.gitDir, "rebase-merge/amend")
	return hasState(r.gitDir, "rebase-merge/stopped-sha") && !stoppedToEdit ||
		hasState(r.gitDir, "rebase-apply/rebasing")
}

// hasState reports whether git keeps a file of that name for the working tree.
func hasState(gitDir, name string) bool {
	_, err := os.Stat(filepath.Join(gitDir, name))
	return gitDir != "" && err == nil
}

// HasEdits reports whether any tracked file differs from HEAD.
func (r *Repo) HasEdits() (bool, error) {
	out, err := r.git.output("status", "--porcelain", "--untracked-files=no")
	return out != "", err
}

// IsTracked reports whether the index has a file or link, given its path from the top.
func (r *Repo) IsTracked(name string) (bool, error) {
	out, err := r.git.output("ls-files", "-z", "--", name)
	return strings.HasPrefix(out, name+"\x00"), err
}
