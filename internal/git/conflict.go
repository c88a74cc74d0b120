package git

import (
	"fmt"
	"strings"

	"github.com/sweepplan/sweepplan/changelog"
)

// Conflict returns the versions of a changelog in the last merge, given its path from
// the top. It returns nil if the file had no conflict there. A version that did not
// exist is empty.
func (r *Repo) Conflict(name string) (*changelog.Conflict, error) {
	out, err := r.git.output("ls-files", "-z", "--unmerged", "--", name)
	if err == nil && out == "" {
		// After git add, the index still has the versions in another list.
		out, err = r.git.output("ls-files", "-z", "--resolve-undo", "--", name)
	}
	if err != nil || out == "" {
		return nil, err
	}

	var conflict changelog.Conflict
	stages := map[int]*[]byte{1: &conflict.Ancestor, 2: &conflict.Ours, 3: &conflict.Theirs}
	for entry := range strings.SplitSeq(strings.TrimSuffix(out, "\x00"), "\x00") {
		var mode, id string
		var stage int
		_, err := fmt.Sscanf(entry, "%s %s %d", &mode, &id, &stage)
		if err != nil || stages[stage] == nil {
			return nil, fmt.Errorf("git ls-files printed the unknown entry %q", entry)
		}
		version, err := r.object(id)
		if err != nil || version == nil {
			return nil, err
		}
		*stages[stage] = version.data
	}

	// Only git 2.34 and later keep the text that they wrote, and not for every kind of merge.
	marked, err := r.object("AUTO_MERGE:" + name)
	if marked != nil {
		conflict.Marked = marked.data
	}
	return &conflict, err
}
