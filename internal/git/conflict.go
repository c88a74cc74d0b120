package git

import (
	"fmt"
	"strings"
)

// An UnmergedFile is what git keeps of a file that it could not merge. A version
// that did not exist is empty.
type UnmergedFile struct {
	Ancestor, Ours, Theirs []byte

	// Marked is the text with conflict markers that git wrote. Only git 2.34 and
	// later keep it, and not for every kind of merge.
	Marked []byte
}

// Unmerged returns the versions of a file in the last merge, given its path from
// the top. It returns nil if the file had no conflict there.
func (r *Repo) Unmerged(name string) (*UnmergedFile, error) {
	out, err := r.git.output("ls-files", "-z", "--unmerged", "--", name)
	if err == nil && out == "" {
		// After git add, the index still has the versions in another list.
		out, err = r.git.output("ls-files", "-z", "--resolve-undo", "--", name)
	}
	if err != nil || out == "" {
		return nil, err
	}

	var file UnmergedFile
	stages := map[int]*[]byte{1: &file.Ancestor, 2: &file.Ours, 3: &file.Theirs}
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

	marked, err := r.object("AUTO_MERGE:" + name)
	if marked != nil {
		file.Marked = marked.data
	}
	return &file, err
}
