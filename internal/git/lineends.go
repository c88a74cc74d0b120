package git

import (
	"bytes"
	"cmp"
	"io/fs"
	"strings"

	"github.com/sweepplan/sweepplan/internal/disk"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/internal/project"
)

// AsStored returns the files of a folder of the working tree with the line ends
// that git would store. It runs git for each file that has CRLF, so it suits few files.
func (r *Repo) AsStored(files fs.FS, folder disk.Folder) fs.FS {
	return storedFiles{repo: r, files: files, folder: folder}
}

type storedFiles struct {
	repo   *Repo
	files  fs.FS
	folder disk.Folder
}

func (s storedFiles) Open(name string) (fs.File, error) {
	info, err := fs.Stat(s.folder, name)
	if err != nil || !info.Mode().IsRegular() || info.Size() > limit.FileSize {
		return s.files.Open(name)
	}
	text, err := project.ReadFile(s.folder, name)
	if err != nil {
		return nil, err
	}
	if bytes.Contains(text, []byte("\r\n")) {
		converts, err := s.gitConverts(name)
		if err != nil {
			return nil, &fs.PathError{Op: "open", Path: name, Err: err}
		}
		if converts {
			text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
		}
	}
	stored := fileInfo{name: info.Name(), mode: info.Mode(), size: int64(len(text))}
	return &file{info: stored, data: bytes.NewReader(text)}, nil
}

// gitConverts reports whether git would store a file that has CRLF with LF.
func (s storedFiles) gitConverts(name string) (bool, error) {
	target, err := s.folder.Target(name)
	if err != nil {
		return false, err
	}
	stored, storedErr := s.repo.git.output("hash-object", "--", target)
	raw, rawErr := s.repo.git.output("hash-object", "--no-filters", "--", target)
	lineEnds, lineEndsErr := s.repo.git.output("ls-files", "--eol", "--", target)
	// Git converts no file that it has stored with CRLF, which hash-object does not know.
	isStoredWithCRLF := strings.HasPrefix(lineEnds, "i/crlf") || strings.HasPrefix(lineEnds, "i/mixed")
	return stored != raw && !isStoredWithCRLF, cmp.Or(storedErr, rawErr, lineEndsErr)
}
