package git

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/internal/disk"
	"github.com/sweepplan/sweepplan/internal/project"
)

// MaySkipFiles reports whether git may be leaving files of the working tree at top
// off the disk, as a sparse checkout or "update-index --skip-worktree" makes it do.
// It does not run git, so that the usual checkout can be read without it.
func MaySkipFiles(top string) bool { return maySkipFiles(gitDirOf(top)) }

// plainIndexHeader starts an index of version 2, which has no way to mark a file as
// skipped. Git writes a later version only if it needs to or is told to.
const plainIndexHeader = "DIRC\x00\x00\x00\x02"

func maySkipFiles(gitDir string) bool {
	if gitDir == "" {
		return false
	}
	files := os.DirFS(gitDir)
	shared, _ := fs.Glob(files, "sharedindex.*") // These hold the entries of a split index.
	return slices.ContainsFunc(append(shared, "index"), func(name string) bool {
		start, err := project.ReadUpTo(files, name, int64(len(plainIndexHeader)))
		return err == nil && !strings.HasPrefix(string(start), plainIndexHeader)
	})
}

// WorkTree returns a folder of the working tree with all its files. Those that git
// leaves off the disk come from the index.
func (r *Repo) WorkTree(folder disk.Folder) (fs.FS, error) {
	if !maySkipFiles(r.gitDir) {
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
	if len(skipped) == 0 {
		return folder, nil
	}
	var empty *node
	return sparseFolder{onDisk: folder, skipped: r.treeOf(empty.withFiles(skipped))}, nil
}

// A sparseFolder is a folder of a sparse checkout, with the skipped files put back.
type sparseFolder struct {
	onDisk  disk.Folder
	skipped Tree
}

// source returns the file system that has the named file, and its name there.
func (s sparseFolder) source(name string) (fs.FS, string) {
	target, err := s.onDisk.Target(name)
	if err != nil {
		return s.onDisk, name
	}
	_, err = s.onDisk.Stat(name)
	if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, disk.ErrDangling) {
		return s.onDisk, name
	}
	if _, err := fs.Stat(s.skipped, target); errors.Is(err, fs.ErrNotExist) {
		return s.onDisk, name
	}
	return s.skipped, target
}

func (s sparseFolder) Stat(name string) (fs.FileInfo, error) { return fs.Stat(s.source(name)) }

func (s sparseFolder) Open(name string) (fs.File, error) {
	target, targetErr := s.onDisk.Target(name)
	info, err := s.onDisk.Stat(name)
	if targetErr != nil || err != nil || !info.IsDir() {
		source, nameThere := s.source(name)
		return source.Open(nameThere)
	}
	// A folder on disk may lack some of its files.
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
			untracked[fromTop], err = r.untrackedNode(folder, name)
			if err != nil {
				return Tree{}, err
			}
		}
	}
	t.root = t.root.withFiles(untracked)
	return t, nil
}

// untrackedNode returns the node of a file that git does not track. A link to one
// that git does track stays a link, so that it leads to the revision's own copy.
func (r *Repo) untrackedNode(folder disk.Folder, name string) (*node, error) {
	file := lazyNode(fileMode, func() (content, error) {
		data, err := project.ReadFile(folder, name)
		return fileContent(data), err
	})
	target, err := folder.Target(name)
	if err != nil {
		return file, nil // Reading it says what is wrong.
	}
	isTracked, err := r.IsTracked(target)
	if !isTracked {
		return file, err
	}
	absolute := fileContent([]byte(filepath.Join(r.Top, target)))
	return lazyNode(linkMode, func() (content, error) { return absolute, nil }), nil
}
