package git

import (
	"path"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/internal/project"
)

// A Branch is a local branch, or one of a remote as it was last fetched.
type Branch struct {
	Remote string // It is empty for a local branch.
	Name   string
	Tip    string
}

// String returns the name that a user would type, such as "origin/main".
func (b Branch) String() string { return path.Join(b.Remote, b.Name) }

// HasUsualName reports whether the branch is called main or master.
func (b Branch) HasUsualName() bool { return slices.Contains(usualNames, b.Name) }

var usualNames = []string{"main", "master"}

// Branches are all the branches of a repository.
type Branches struct {
	all    []Branch
	stated map[string]string // It has the name that each remote's HEAD points to.
}

// Branches lists the branches. It fails in a shallow clone that has no default
// branch, which has then been left out.
func (r *Repo) Branches() (Branches, error) {
	const format = "--format=%(objectname) %(refname) %(symref)"
	out, err := r.git.output("for-each-ref", format, "refs/heads", "refs/remotes")
	if err != nil {
		return Branches{}, err
	}
	branches := Branches{stated: map[string]string{}}
	for line := range strings.Lines(out) {
		tip, refs, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		ref, target, _ := strings.Cut(refs, " ")
		b := branchOf(ref, tip)
		if b.Name == "HEAD" && target != "" {
			branches.stated[b.Remote] = branchOf(target, tip).Name
		} else {
			branches.all = append(branches.all, b)
		}
	}
	if len(branches.Defaults()) == 0 && r.isShallow() {
		const message = "this shallow clone lacks the default branch, which is the base to compare with"
		return Branches{}, failure(nil, message, deepenHint)
	}
	return branches, nil
}

func branchOf(ref, tip string) Branch {
	if name, ok := strings.CutPrefix(ref, "refs/heads/"); ok {
		return Branch{Name: name, Tip: tip}
	}
	remote, name, _ := strings.Cut(strings.TrimPrefix(ref, "refs/remotes/"), "/")
	return Branch{Remote: remote, Name: name, Tip: tip}
}

// Of returns the branches of a remote, or for "" the local ones.
func (b Branches) Of(remote string) []Branch {
	return slices.DeleteFunc(slices.Clone(b.all), func(branch Branch) bool { return branch.Remote != remote })
}

// Remotes returns the remotes that have any branch: origin, then upstream, then the others.
func (b Branches) Remotes() []string {
	var remotes []string
	for _, branch := range slices.Concat(b.Of("origin"), b.Of("upstream"), b.all) {
		if branch.Remote != "" && !slices.Contains(remotes, branch.Remote) {
			remotes = append(remotes, branch.Remote)
		}
	}
	return remotes
}

// StatesDefault reports whether git knows the default branch of a remote.
func (b Branches) StatesDefault(remote string) bool { return b.stated[remote] != "" }

// Defaults returns the default branch of each of the Remotes, and then the local
// one. Where git knows of none, that is main or else master. For another remote
// than origin, the name of origin's default is tried first, as a fork inherits it.
// Any may be absent.
func (b Branches) Defaults() []Branch {
	var defaults []Branch
	for _, remote := range append(b.Remotes(), "") {
		branches := b.Of(remote)
		names := []string{b.stated[remote], "HEAD"}
		if remote != "" {
			names = append(names, b.stated["origin"])
		}
		for _, name := range append(names, usualNames...) {
			i := slices.IndexFunc(branches, func(branch Branch) bool { return branch.Name == name })
			if i >= 0 {
				defaults = append(defaults, branches[i])
				break
			}
		}
	}
	return defaults
}

// LandedChangelogs returns the changelogs of the default branches, in the order of
// [Branches.Defaults]. They are read at name, which is a path from the folder that
// was opened, or if that is empty where each project has its own. One that cannot
// be read is left out.
func (r *Repo) LandedChangelogs(name string) [][]byte {
	branches, err := r.Branches()
	if err != nil {
		return nil
	}
	var changelogs [][]byte
	for _, branch := range branches.Defaults() {
		files := r.Tree(branch.Tip).In(r.Prefix)
		file := name
		if file == "" {
			dir := project.Find(files, nil, "")
			file = dir.Name(dir.Changelog(""))
		}
		if data, err := project.ReadFile(files, file); err == nil {
			changelogs = append(changelogs, data)
		}
	}
	return changelogs
}
