package disk_test

import (
	"errors"
	"io/fs"
	"path/filepath"
	"testing"

	"github.com/sweepplan/sweepplan/internal/disk"
	"github.com/sweepplan/sweepplan/internal/project"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

// linkedRepository returns a folder that holds a repository, "repo", with a project
// in "repo/project". Each file's text is its own path.
func linkedRepository(t *testing.T) string {
	dir := testutil.TempDir(t)
	files := testutil.Files{}
	for _, name := range []string{"repo/project/file", "repo/shared", "repo/.git/config", "repo-2/file", "other/file"} {
		files[name] = name
	}
	files.Write(t, dir)
	for name, target := range map[string]string{
		"alias":                     "repo",
		"repo/project/relative":     "../shared",
		"repo/project/absolute":     filepath.Join(dir, "repo", "shared"),
		"repo/project/aliased":      filepath.Join(dir, "alias", "shared"),
		"repo/project/round-trip":   "../../repo/shared",
		"repo/project/dangling":     "none",
		"repo/project/out":          "../../other/file",
		"repo/project/out-folder":   "../../other",
		"repo/project/out-dangling": "../../other/none",
		"repo/project/chain":        "out-dangling",
		"repo/project/git":          "../.git",
	} {
		testutil.Symlink(t, target, filepath.Join(dir, name))
	}
	return dir
}

func TestFolder(t *testing.T) {
	dir := linkedRepository(t)
	folder := disk.NewFolder(filepath.Join(dir, "repo"), filepath.Join(dir, "repo", "project"))
	tests := []struct {
		name, path string
		allowed    string
		want       string // This is the file that is reached, from dir.
		wantErr    error
	}{
		{name: "a plain file", path: "file", want: "repo/project/file"},
		{name: "a path that goes up", path: "../shared", want: "repo/shared"},
		{name: "an absolute path", path: filepath.Join(dir, "repo", "shared"), want: "repo/shared"},
		{name: "a relative link", path: "relative", want: "repo/shared"},
		{name: "an absolute link", path: "absolute", want: "repo/shared"},
		{name: "a link by another name of the repository", path: "aliased", want: "repo/shared"},
		{name: "a link that leaves and returns", path: "round-trip", want: "repo/shared"},
		{name: "an absent file", path: "none", wantErr: fs.ErrNotExist},
		{name: "a link to an absent file", path: "dangling", wantErr: disk.ErrDangling},

		{name: "a path that leaves", path: "../../other/file", wantErr: project.ErrOutside},
		{name: "a folder whose name starts alike", path: "../../repo-2/file", wantErr: project.ErrOutside},
		{name: "a link that leaves", path: "out", wantErr: project.ErrOutside},
		{name: "a file in a folder that leaves", path: "out-folder/file", wantErr: project.ErrOutside},
		{name: "an absent file there", path: "out-folder/none", wantErr: project.ErrOutside},
		{name: "links to an absent file outside", path: "chain", wantErr: project.ErrOutside},
		{name: "git's own file", path: "../.git/config", wantErr: project.ErrOutside},
		{name: "git's own file in capitals", path: "../.GIT/config", wantErr: project.ErrOutside},
		{name: "git's own file through a link", path: "git/config", wantErr: project.ErrOutside},

		{name: "an allowed file", path: "../../other/file", allowed: "../../other/file", want: "other/file"},
		{name: "an allowed pattern", path: "../../other/file", allowed: "../../other/f*", want: "other/file"},
		{name: "an allowed file of git's", path: "../.git/config", allowed: "../.git/config", want: "repo/.git/config"},
		{
			name: "another file than is allowed",
			path: "../../repo-2/file", allowed: "../../other", wantErr: project.ErrOutside,
		},
		{name: "an allowed name that is a link", path: "out", allowed: "out", wantErr: project.ErrOutside},
		{name: "a link below an allowed folder", path: "out", allowed: "../..", wantErr: project.ErrOutside},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			folder := folder
			if test.allowed != "" {
				folder = folder.Allowing(test.allowed)
			}
			data, err := fs.ReadFile(folder, test.path)
			if string(data) != test.want || !errors.Is(err, test.wantErr) {
				t.Errorf("ReadFile gives %q and %v, want %q and %v", data, err, test.want, test.wantErr)
			}
			if _, err := folder.Stat(test.path); !errors.Is(err, test.wantErr) {
				t.Errorf("Stat gives %v, want %v", err, test.wantErr)
			}
			path, err := folder.Path(test.path)
			if isRefused := err != nil; isRefused != (test.wantErr == project.ErrOutside) {
				t.Errorf("Path gives %q and %v", path, err)
			}
			if test.want != "" && path != filepath.Join(dir, test.want) {
				t.Errorf("Path gives %q, want %q in %s", path, test.want, dir)
			}
		})
	}
}

func TestAnywhereFollowsAnyLink(t *testing.T) {
	data, err := fs.ReadFile(disk.Anywhere(linkedRepository(t)), "repo/project/out")
	if string(data) != "other/file" {
		t.Errorf("got %q and %v, want the file outside", data, err)
	}
}

func TestTop(t *testing.T) {
	top := filepath.Join(linkedRepository(t), "repo")
	for _, dir := range []string{top, filepath.Join(top, "project")} {
		if got := disk.Top(dir); got != top {
			t.Errorf("Top(%q) = %q, want %q", dir, got, top)
		}
	}
}

func TestEnter(t *testing.T) {
	dir := linkedRepository(t)
	tests := []struct{ name, path, want string }{
		{name: "a path inside stays", path: "repo/project/out", want: "repo/project/out"},
		{name: "the link that leads in is followed, and no other", path: "alias/project/out", want: "repo/project/out"},
		{name: "a path outside stays", path: "other/file", want: "other/file"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got := disk.Enter(filepath.Join(dir, "repo"), filepath.Join(dir, test.path))
			if want := filepath.Join(dir, test.want); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

// BenchmarkFolder reads a file as deep as a recipe, with and without the checks.
func BenchmarkFolder(b *testing.B) {
	const name = "benchmarks/multi_node/srt-slurm-recipes/heron/gb200/variants.yaml"
	dir := disk.FollowLinks(b.TempDir())
	testutil.Files{name: "text"}.Write(b, dir)
	folders := map[string]disk.Folder{"inside": disk.NewFolder(dir, dir), "anywhere": disk.Anywhere(dir)}
	for label, folder := range folders {
		b.Run(label, func(b *testing.B) {
			for b.Loop() {
				_, err := project.ReadFile(folder, name)
				testutil.NoError(b, err)
			}
		})
	}
}
