package git

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/inorder"
)

// ErrNoCommit is the cause of a failure to read HEAD before the first commit.
var ErrNoCommit = errors.New("the repository has no commit yet")

const deepenHint = "fetch the history: git fetch --unshallow, or fetch-depth: 0 on actions/checkout"

type commit struct {
	id      string // It is empty if there is no such commit.
	parents []string
}

// Commit returns the id of the commit that ref names.
func (r *Repo) Commit(ref string) (string, error) {
	quoted := english.Quote(ref)
	if strings.HasPrefix(ref, "-") {
		return "", failure(nil, "a ref cannot start with -, as "+quoted+" does", "give a branch, a tag or a commit")
	}
	if err := r.checkOneMeaning(ref); err != nil {
		return "", err
	}
	c, err := r.lookUp(ref)
	switch {
	case err != nil || c.id != "":
		return c.id, err
	case ref == "HEAD":
		return "", failure(ErrNoCommit, ErrNoCommit.Error(), "commit the project first")
	case r.isShallow():
		return "", failure(nil, "this shallow clone lacks "+quoted, deepenHint)
	}
	return "", failure(nil, "unknown ref "+quoted,
		"check its spelling, or git fetch it; a branch of the remote is named like origin/main")
}

// checkOneMeaning refuses a name that stands for different commits, such as that of a
// local branch which was called origin/main by mistake. Git would take one of them.
func (r *Repo) checkOneMeaning(ref string) error {
	name := ref
	if end := strings.IndexAny(ref, "~^@:"); end >= 0 {
		name = ref[:end]
	}
	if name == "" || name == "HEAD" {
		return nil
	}
	var fullNames, ids []string
	for _, prefix := range []string{"refs/tags/", "refs/heads/", "refs/remotes/"} {
		c, err := r.lookUp(prefix + name)
		if err != nil {
			return err
		}
		if c.id != "" && !slices.Contains(ids, c.id) {
			fullNames = append(fullNames, english.Quote(prefix+name))
			ids = append(ids, c.id)
		}
	}
	if len(ids) < 2 {
		return nil
	}
	return failure(nil, english.Quote(name)+" names more than one commit", "write "+strings.Join(fullNames, " or "))
}

func (r *Repo) lookUp(ref string) (commit, error) {
	// In ":/text" all the rest is the text to search for, and the match is a commit.
	if !strings.HasPrefix(ref, ":/") {
		ref += "^{commit}"
	}
	o, err := r.object(ref)
	if o == nil || o.kind != "commit" {
		return commit{}, err
	}
	c := commit{id: o.id}
	header, _, _ := bytes.Cut(o.data, []byte("\n\n"))
	for line := range strings.SplitSeq(string(header), "\n") {
		if parent, ok := strings.CutPrefix(line, "parent "); ok {
			c.parents = append(c.parents, parent)
		}
	}
	return c, nil
}

// isShallow only chooses between messages, so a failure counts as no.
func (r *Repo) isShallow() bool {
	out, _ := r.git.output("rev-parse", "--is-shallow-repository")
	return strings.TrimSpace(out) == "true"
}

// Forks returns the latest commits that heads share with bases. There are several
// after a criss-cross merge. If the histories are unrelated, it is the first base.
func (r *Repo) Forks(heads, bases []string) ([]string, error) {
	var forks []string
	for _, head := range heads {
		found, err := r.mergeBases(head, bases)
		if err != nil {
			return nil, err
		}
		if len(found) == 0 && r.isShallow() {
			return nil, failure(nil, "this shallow clone lacks the commit where the change left its base", deepenHint)
		}
		forks = append(forks, found...)
	}
	forks = inorder.Distinct(forks)
	switch {
	case len(forks) == 0:
		return bases[:1], nil
	case len(forks) == 1 || len(heads) == 1:
		return forks, nil
	}
	out, err := r.git.output(append([]string{"merge-base", "--independent", "--end-of-options"}, forks...)...)
	return strings.Fields(out), err
}

// mergeBases returns the latest commits that head shares with any of bases. It
// starts no process if head is a base, or a child of the only one.
func (r *Repo) mergeBases(head string, bases []string) ([]string, error) {
	if slices.Contains(bases, head) {
		return []string{head}, nil
	}
	c, err := r.lookUp(head)
	if err != nil {
		return nil, err
	}
	if len(bases) == 1 && slices.Contains(c.parents, bases[0]) {
		return bases, nil
	}
	out, err := r.git.output(append([]string{"merge-base", "--all", "--end-of-options", head}, bases...)...)
	return strings.Fields(out), err
}

// Contains reports whether a commit is one of heads, or an ancestor of one.
func (r *Repo) Contains(heads []string, id string) (bool, error) {
	for _, head := range heads {
		shared, err := r.mergeBases(head, []string{id})
		if err != nil || slices.Contains(shared, id) {
			return err == nil, err
		}
	}
	return false, nil
}
