package gitrepo

import (
	"errors"
	"os/exec"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/internal/problem"
)

const deepen = "fetch the history: git fetch --unshallow, or fetch-depth: 0 on actions/checkout"

// Commit returns the id of the commit that ref names.
func (r *Repo) Commit(ref string) (string, error) {
	if strings.HasPrefix(ref, "-") {
		return "", failure("a ref cannot start with -, as "+problem.Quote(ref)+" does", "give a branch, a tag or a commit")
	}
	id, err := r.lookUp(ref)
	switch {
	case err != nil || id != "":
		return id, err
	case ref == "HEAD":
		return "", failure("the repository has no commit yet", "commit the project first")
	case r.isShallow():
		return "", failure("this shallow clone lacks "+problem.Quote(ref), deepen)
	}
	return "", failure("unknown ref "+problem.Quote(ref), "check its spelling, or git fetch it; a branch of the remote is named like origin/main")
}

func (r *Repo) lookUp(ref string) (string, error) {
	o, err := r.object(ref + "^{commit}")
	if o == nil {
		return "", err
	}
	r.objects[o.id+"^{commit}"] = o
	return o.id, err
}

func (r *Repo) isShallow() bool {
	out, err := r.command("rev-parse", "--is-shallow-repository").Output()
	return err == nil && strings.TrimSpace(string(out)) == "true"
}

// Checkout returns the commits that the working tree builds on: HEAD, and the
// other side of a merge that is not committed yet.
func (r *Repo) Checkout() ([]string, error) {
	head, err := r.Commit("HEAD")
	if err != nil {
		return nil, err
	}
	merging, err := r.lookUp("MERGE_HEAD")
	if merging == "" {
		return []string{head}, err
	}
	return []string{head, merging}, nil
}

// Fork returns the latest commit that any of heads shares with any of bases. If
// their histories are unrelated, it is the first base.
func (r *Repo) Fork(heads []string, bases ...string) (latest string, err error) {
	for _, head := range heads {
		fork, err := r.fork(head, bases...)
		if err != nil {
			return "", err
		}
		if latest == "" || r.Contains(fork, latest) {
			latest = fork
		}
	}
	return latest, nil
}

// Contains reports whether commit is head or one of its ancestors.
func (r *Repo) Contains(head, commit string) bool {
	return head == commit || r.isParent(commit, head) || r.command("merge-base", "--is-ancestor", "--end-of-options", commit, head).Run() == nil
}

func (r *Repo) fork(head string, bases ...string) (string, error) {
	if slices.Contains(bases, head) {
		return head, nil
	}
	if len(bases) == 1 && r.isParent(bases[0], head) {
		return bases[0], nil
	}
	out, err := r.command(append([]string{"merge-base", "--end-of-options", head}, bases...)...).Output()
	var exit *exec.ExitError
	switch {
	case err == nil:
		return strings.TrimSpace(string(out)), nil
	case !errors.As(err, &exit):
		return "", explain(err, "")
	case exit.ExitCode() != 1:
		return "", explain(err, string(exit.Stderr))
	case r.isShallow():
		return "", failure("this shallow clone lacks the commit where the change left its base", deepen)
	}
	return bases[0], nil
}

func (r *Repo) isParent(parent, child string) bool {
	o, _ := r.object(child + "^{commit}")
	if o == nil {
		return false
	}
	header, _, _ := strings.Cut(string(o.data), "\n\n")
	return strings.Contains(header, "\nparent "+parent+"\n")
}

// DefaultBase returns the commit where heads left the default branch, or "" if
// there is no such branch. Remotes count first, so that commits made on a local
// main are part of the change.
func (r *Repo) DefaultBase(heads []string) (string, error) {
	for _, places := range [][]string{{"refs/remotes/origin/", "refs/remotes/upstream/"}, {"refs/heads/"}} {
		var tips []string
		for _, place := range places {
			for _, branch := range []string{"HEAD", "main", "master"} {
				id, err := r.lookUp(place + branch)
				if err != nil {
					return "", err
				}
				if id != "" {
					tips = append(tips, id)
					break
				}
			}
		}
		if len(tips) > 0 {
			return r.Fork(heads, tips...)
		}
	}
	if r.isShallow() {
		return "", failure("this shallow clone lacks the default branch, which is the base to compare with", deepen)
	}
	return "", nil
}
