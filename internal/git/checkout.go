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
