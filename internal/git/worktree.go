package git

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/internal/disk"
	"github.com/sweepplan/sweepplan/internal/project"
)

// MayBeSparse reports whether the working tree at top has ever been set up as a
// sparse checkout. It does not run git.
func MayBeSparse(top string) bool { return hasState(gitDirOf(top), "info/sparse-checkout") }

// WorkTree returns a folder of the working tree with all its files. Those that a
// sparse checkout leaves off the disk come from the index.
func (r *Repo) WorkTree(folder disk.Folder) (fs.FS, error) {
	if !hasState(r.gitDir, "info/sparse-checkout") {
		return folder, nil
	}
	out, err := r.git.output("ls-files", "-z", "-t", "--stage")
	if err != nil {
		return nil, err
	}
	skipped := map[string]*node{}
	for entry := range strings.SplitSeq(out, "\x00") {
		// An entry is "TAG MODE ID STAGE", a tab and a path. The tag S marks a skipped file.
		details, name, _ := strings.Cut(entry, "\t")
		if fields := strings.Fields(details); len(fields) == 4 && fields[0] == "S" {
			skipped[name] = r.objectNode(fields[2], fields[1])
		}
	}
	var empty *node
	return sparseFolder{onDisk: folder, skipped: r.treeOf(empty.withFiles(skipped))}, nil
}

// A sparseFolder is a folder of a sparse checkout, with the skipped files put back.
type sparseFolder struct {
	onDisk  disk.Folder
	skipped Tree
}

// inIndex returns the path at which to look for a name among the skipped files.
func (s sparseFolder) inIndex(name string) (string, bool) {
	target, err := s.onDisk.Target(name)
	return target, err == nil
}

func (s sparseFolder) Stat(name string) (fs.FileInfo, error) {
	info, err := s.onDisk.Stat(name)
	if target, ok := s.inIndex(name); ok && errors.Is(err, fs.ErrNotExist) {
		return fs.Stat(s.skipped, target)
	}
	return info, err
}

func (s sparseFolder) Open(name string) (fs.File, error) {
	target, ok := s.inIndex(name)
	info, err := s.onDisk.Stat(name)
	if ok && errors.Is(err, fs.ErrNotExist) {
		return s.skipped.Open(target)
	}
	if !ok || err != nil || !info.IsDir() {
		return s.onDisk.Open(name)
	}
	entries, err := fs.ReadDir(s.onDisk, name)
	if err != nil {
		return nil, err
	}
	more, err := fs.ReadDir(s.skipped, target)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	entries = append(entries, more...)
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return cmp.Compare(a.Name(), b.Name()) })
	entries = slices.CompactFunc(entries, func(a, b fs.DirEntry) bool { return a.Name() == b.Name() })
	return &file{info: info, entries: entries}, nil
}

// WithUntracked returns the tree with those files of the disk added that patterns
// match and git does not track.
func (r *Repo) WithUntracked(t Tree, folder disk.Folder, patterns []string) (Tree, error) {
	untracked := map[string]*node{}
	for _, pattern := range patterns {
		for _, name := range project.Glob(folder, pattern) {
			parent, err := folder.Target(path.Dir(name))
			if err != nil {
				continue // It has no place in the tree, and opening it says so.
			}
			fromTop := path.Join(parent, path.Base(name))
			isTracked, err := r.IsTracked(fromTop)
			if err != nil {
				return Tree{}, err
			}
			if isTracked {
				continue
			}
			untracked[fromTop] = lazyNode(fileMode, func() (content, error) {
				data, err := project.ReadFile(folder, name)
				return fileContent(data), err
			})
		}
	}
	t.root = t.root.withFiles(untracked)
	return t, nil
}
