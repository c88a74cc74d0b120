package testutil

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// A Repo is a git repository in a temporary folder.
type Repo struct {
	t   *testing.T
	Dir string
}

// TempDir is [testing.T.TempDir] with links resolved, as the command sees it.
func TempDir(t *testing.T) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	NoError(t, err)
	return dir
}

// Symlink makes a link at path, or skips the test on a system that has none.
func Symlink(t *testing.T, target, path string) {
	t.Helper()
	if err := os.Symlink(target, path); err != nil {
		t.Skip("cannot make a symbolic link:", err)
	}
}

// NewRepo commits files on main, away from the user's git configuration.
func NewRepo(t *testing.T, files Files) Repo {
	t.Helper()
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GIT_") {
			t.Setenv(name, "") // This restores the variable after the test.
			NoError(t, os.Unsetenv(name))
		}
	}
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	r := Repo{t: t, Dir: TempDir(t)}
	r.Git("init", "-q", "-b", "main")
	r.Commit(files)
	return r
}

// Try runs git and returns its output.
func (r Repo) Try(args ...string) (string, error) {
	config := []string{"-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "core.editor=true"}
	cmd := exec.Command("git", append(config, args...)...)
	cmd.Dir = r.Dir
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

// Git is [Repo.Try] for a command that must succeed.
func (r Repo) Git(args ...string) string {
	r.t.Helper()
	out, err := r.Try(args...)
	if err != nil {
		r.t.Fatalf("git %q: %v\n%s", args, err, out)
	}
	return out
}

// Commit writes files and commits them.
func (r Repo) Commit(files Files) {
	r.t.Helper()
	files.Write(r.t, r.Dir)
	r.Git("add", "-A")
	r.Git("commit", "-q", "--allow-empty", "-m", "change")
}

// Read returns a file of the working tree.
func (r Repo) Read(name string) string {
	r.t.Helper()
	data, err := os.ReadFile(filepath.Join(r.Dir, name))
	NoError(r.t, err)
	return string(data)
}
