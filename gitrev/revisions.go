package gitrev

import (
	"bytes"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/inorder"
)

const deepen = "fetch the history: git fetch --unshallow, or fetch-depth: 0 on actions/checkout"

type commit struct {
	id, tree string // empty if there is no such commit
	parents  []string
}

// commit returns the id of the commit that ref names.
func (r *Repo) commit(ref string) (string, error) {
	if strings.HasPrefix(ref, "-") {
		return "", failure("a ref cannot start with -, as "+english.Quote(ref)+" does", "give a branch, a tag or a commit")
	}
	c, err := r.lookUp(ref)
	switch {
	case err != nil || c.id != "":
		return c.id, err
	case ref == "HEAD":
		return "", failure("the repository has no commit yet", "commit the project first")
	case r.isShallow():
		return "", failure("this shallow clone lacks "+english.Quote(ref), deepen)
	}
	return "", failure("unknown ref "+english.Quote(ref), "check its spelling, or git fetch it; a branch of the remote is named like origin/main")
}

func (r *Repo) lookUp(ref string) (c commit, err error) {
	// In ":/text" all the rest is the text to search for, and the match is a commit.
	if !strings.HasPrefix(ref, ":/") {
		ref += "^{commit}"
	}
	o, err := r.object(ref)
	if o == nil || o.kind != "commit" {
		return commit{}, err
	}
	header, _, _ := bytes.Cut(o.data, []byte("\n\n"))
	c.id = o.id
	for _, line := range strings.Split(string(header), "\n") {
		switch field, value, _ := strings.Cut(line, " "); field {
		case "tree":
			c.tree = value
		case "parent":
			c.parents = append(c.parents, value)
		}
	}
	return c, nil
}

func (r *Repo) isShallow() bool {
	out, _, _ := r.git.ask("rev-parse", "--is-shallow-repository")
	return strings.TrimSpace(out) == "true"
}

// checkout returns the commits that the working tree builds on: HEAD, and the
// other side of a merge that is not committed yet.
func (r *Repo) checkout() ([]string, error) {
	head, err := r.commit("HEAD")
	if err != nil {
		return nil, err
	}
	merging, err := r.lookUp("MERGE_HEAD")
	if merging.id == "" {
		return []string{head}, err
	}
	return []string{head, merging.id}, nil
}

// ancestor returns the one commit that both sides of an unfinished merge, rebase
// or cherry-pick grew from, or "".
func (r *Repo) ancestor(checkout []string) string {
	var ids []string
	if len(checkout) > 1 {
		ids, _ = r.mergeBases(checkout[0], checkout[1])
	} else if picked, _ := r.lookUp("CHERRY_PICK_HEAD"); picked.id != "" {
		ids = picked.parents
	} else if picked, _ := r.lookUp("REBASE_HEAD"); picked.id != "" {
		ids = picked.parents
	}
	if len(ids) != 1 {
		return ""
	}
	return ids[0]
}

// forks returns the latest commits that heads share with bases. There are several
// after a criss-cross merge. If the histories are unrelated, it is the first base.
func (r *Repo) forks(heads []string, bases ...string) (all []string, err error) {
	for _, head := range heads {
		found, err := r.mergeBases(head, bases...)
		if err != nil {
			return nil, err
		}
		if len(found) == 0 && r.isShallow() {
			return nil, failure("this shallow clone lacks the commit where the change left its base", deepen)
		}
		all = append(all, found...)
	}
	switch all = inorder.Distinct(all); {
	case len(all) == 0:
		return bases[:1], nil
	case len(all) == 1 || len(heads) == 1:
		return all, nil
	}
	out, _, err := r.git.ask(append([]string{"merge-base", "--independent", "--end-of-options"}, all...)...)
	return strings.Fields(out), err
}

// mergeBases starts no process for what is in plain sight.
func (r *Repo) mergeBases(head string, bases ...string) ([]string, error) {
	if slices.Contains(bases, head) {
		return []string{head}, nil
	}
	if c, err := r.lookUp(head); err != nil || len(bases) == 1 && slices.Contains(c.parents, bases[0]) {
		return bases, err
	}
	out, _, err := r.git.ask(append([]string{"merge-base", "--all", "--end-of-options", head}, bases...)...)
	return strings.Fields(out), err
}

// contains reports whether id is head or one of its ancestors.
func (r *Repo) contains(head, id string) bool {
	found, _ := r.mergeBases(head, id)
	return slices.Contains(found, id)
}

// DefaultTips returns the commits at the tips of the default branch: that of
// origin, then of upstream, then a local main or master. Any may be absent.
func (r *Repo) DefaultTips() ([]string, error) {
	return r.tips(origin, upstream, local)
}

const origin, upstream, local = "refs/remotes/origin/", "refs/remotes/upstream/", "refs/heads/"

func (r *Repo) tips(places ...string) (ids []string, err error) {
	for _, place := range places {
		for _, branch := range []string{"HEAD", "main", "master"} {
			c, err := r.lookUp(place + branch)
			if err != nil {
				return nil, err
			}
			if c.id != "" {
				ids = append(ids, c.id)
				break
			}
		}
	}
	return inorder.Distinct(ids), nil
}

// baseTips takes the remotes' if there are any, so that commits made on a
// local main are part of the change.
func (r *Repo) baseTips() ([]string, error) {
	tips, err := r.tips(origin, upstream)
	if err == nil && len(tips) == 0 {
		tips, err = r.tips(local)
	}
	if err == nil && len(tips) == 0 && r.isShallow() {
		err = failure("this shallow clone lacks the default branch, which is the base to compare with", deepen)
	}
	return tips, err
}
