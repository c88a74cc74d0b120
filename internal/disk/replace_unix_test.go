//go:build unix

package disk

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sweepplan/sweepplan/internal/project"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

// regularFiles returns the text of each regular file below dir, by its name.
func regularFiles(t *testing.T, dir string) testutil.Files {
	files := testutil.Files{}
	testutil.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(data)
		return err
	}))
	return files
}

func TestReplace(t *testing.T) {
	before := testutil.Files{"repo/file": "old text", "repo/sub/file": "old text", "outside": "old text"}
	links := map[string]string{
		"repo/in":   "sub/file",
		"repo/out":  "../outside",
		"repo/up":   "..",
		"repo/lost": "../absent",
	}
	tests := []struct {
		name, path  string
		anywhere    bool
		interrupted bool
		wantWritten string // the file that gets the new text
		wantErr     error
	}{
		{name: "a file is replaced", path: "repo/sub/file", wantWritten: "repo/sub/file"},
		{name: "a file is created", path: "repo/new", wantWritten: "repo/new"},
		{name: "a link keeps its target", path: "repo/in", wantWritten: "repo/sub/file"},
		{name: "the user's own path may lead outside", path: "repo/out", anywhere: true, wantWritten: "outside"},
		{name: "no other path may lie outside", path: "outside", wantErr: project.ErrOutside},
		{name: "a link may not lead outside", path: "repo/out", wantErr: project.ErrOutside},
		{name: "a linked folder may not lead outside", path: "repo/up/new", wantErr: project.ErrOutside},
		{name: "a link may not create a file outside", path: "repo/lost", wantErr: project.ErrOutside},
		{name: "a folder is not replaced", path: "repo/sub", wantErr: errNotRegular},
		{name: "a folder is not created", path: "repo/absent/new", wantErr: fs.ErrNotExist},
		{name: "an interrupt leaves all as it was", path: "repo/file", interrupted: true, wantErr: context.Canceled},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			dir := testutil.TempDir(t)
			before.Write(t, dir)
			for name, target := range links {
				testutil.NoError(t, os.Symlink(target, filepath.Join(dir, name)))
			}
			within := filepath.Join(dir, "repo")
			if test.anywhere {
				within = ""
			}
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			if test.interrupted {
				cancel()
			}

			err := Replace(ctx, within, filepath.Join(dir, test.path), []byte("new"))
			if !errors.Is(err, test.wantErr) {
				t.Errorf("got the error %v, want %v", err, test.wantErr)
			}
			want := before
			if test.wantWritten != "" {
				want = before.With(test.wantWritten, "new")
			}
			if diff := cmp.Diff(want, regularFiles(t, dir)); diff != "" {
				t.Errorf("files (-want +got):\n%s", diff)
			}
		})
	}
}

func TestFilesKeepTheirOwnerAndModeAndNewOnesObeyTheUmask(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o027))
	type attributes struct {
		User, Group uint32
		Mode        fs.FileMode
	}
	stat := func(path string) (fs.FileInfo, attributes) {
		info, err := os.Stat(path)
		testutil.NoError(t, err)
		owner := info.Sys().(*syscall.Stat_t)
		return info, attributes{User: owner.Uid, Group: owner.Gid, Mode: info.Mode()}
	}
	t.Chdir(testutil.TempDir(t))
	dir, err := os.Getwd()
	testutil.NoError(t, err)
	testutil.NoError(t, os.WriteFile("old", nil, 0o666))
	_, ofNew := stat("old")
	testutil.NoError(t, os.Chmod("old", 0o664))
	if os.Getuid() == 0 {
		testutil.NoError(t, os.Chown("old", 1234, 5678))
	}
	old, ofOld := stat("old")

	testutil.NoError(t, Replace(t.Context(), dir, filepath.Join(dir, "old"), nil))
	testutil.NoError(t, Replace(t.Context(), dir, filepath.Join(dir, "new"), nil))
	testutil.NoError(t, CreateLike("like old", nil, old))
	testutil.NoError(t, CreateLike("like none", nil, nil))
	for name, want := range map[string]attributes{"old": ofOld, "new": ofNew, "like old": ofOld, "like none": ofNew} {
		if _, got := stat(name); got != want {
			t.Errorf("%s has %+v, want %+v", name, got, want)
		}
	}
}

func TestAReaderOfAFileThatIsReplacedSeesTheOldTextWhole(t *testing.T) {
	dir := testutil.TempDir(t)
	testutil.Files{"file": "old text"}.Write(t, dir)
	path := filepath.Join(dir, "file")
	reader, err := os.Open(path)
	testutil.NoError(t, err)
	defer reader.Close()

	testutil.NoError(t, Replace(t.Context(), dir, path, []byte("new")))
	text, err := io.ReadAll(reader)
	testutil.NoError(t, err)
	testutil.Same(t, "the text", string(text), "old text")
}

func TestOverwriteLeavesNoneOfALongerText(t *testing.T) {
	dir := t.TempDir()
	testutil.Files{"file": "old text"}.Write(t, dir)
	root, err := os.OpenRoot(dir)
	testutil.NoError(t, err)
	defer root.Close()
	testutil.NoError(t, overwrite(root, "file", []byte("new")))
	if diff := cmp.Diff(testutil.Files{"file": "new"}, regularFiles(t, dir)); diff != "" {
		t.Errorf("files (-want +got):\n%s", diff)
	}
}

func TestALoopOfLinksIsNotReplaced(t *testing.T) {
	dir := testutil.TempDir(t)
	loop := filepath.Join(dir, "loop")
	testutil.NoError(t, os.Symlink("loop", loop))
	if err := Replace(t.Context(), dir, loop, nil); !errors.Is(err, syscall.ELOOP) {
		t.Errorf("got the error %v, want %v", err, syscall.ELOOP)
	}
	testutil.Same(t, "files", regularFiles(t, dir), nil)
}

func TestCreateLikeReplacesNothing(t *testing.T) {
	dir := t.TempDir()
	testutil.Files{"file": "old text"}.Write(t, dir)
	for name, want := range map[string]error{"file": fs.ErrExist, "absent/file": fs.ErrNotExist} {
		if err := CreateLike(filepath.Join(dir, name), nil, nil); !errors.Is(err, want) {
			t.Errorf("creating %s gives %v, want %v", name, err, want)
		}
	}
}
