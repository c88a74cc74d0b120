package gitrev

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/disk"
)

// git runs commands in one repository.
type git struct {
	ctx context.Context
	dir string
	env []string
}

func realPath(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

// findGit also returns the top of the working tree, or "" if there is none.
//
// With GIT_DIR alone, git takes its own working folder for the top, and a
// relative GIT_DIR moves with that folder. So neither is left to it.
func findGit(ctx context.Context, dir string) (g git, top string) {
	g = git{ctx, dir, slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_COMMON_DIR"
	})}
	g.env = append(g.env, "LC_ALL=C") // explain reads its messages
	top = disk.Top(dir)

	gitDir, stated := os.Getenv("GIT_DIR"), os.Getenv("GIT_WORK_TREE")
	workTree, err := realPath(stated) // the process's own folder, if none is stated
	inside, _ := filepath.Rel(workTree, dir)
	if gitDir == "" || err != nil || !filepath.IsLocal(inside) || stated == "" && top != "" {
		return g, top
	}
	gitDir, _ = filepath.Abs(gitDir)
	g.env = append(g.env, "GIT_DIR="+gitDir, "GIT_WORK_TREE="+workTree)
	return g, workTree
}

func (g git) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(g.ctx, "git", args...)
	cmd.Dir, cmd.Env = g.dir, g.env
	return cmd
}

// ask runs a command that says no by exiting 1.
func (g git) ask(args ...string) (out string, yes bool, err error) {
	text, err := g.command(args...).Output()
	var exit *exec.ExitError
	switch {
	case err == nil:
		return string(text), true, nil
	case !errors.As(err, &exit):
		return "", false, g.explain(err, "")
	case exit.ExitCode() != 1 || bytes.Contains(exit.Stderr, []byte("error:")):
		return "", false, g.explain(err, string(exit.Stderr))
	}
	return "", false, nil
}

func failure(message, hint string) error {
	return diag.List{diag.NewError(diag.Pos{}, diag.Unreadable, message, hint)}
}

func (g git) explain(err error, stderr string) error {
	switch {
	case g.ctx.Err() != nil:
		return fmt.Errorf("gitrev: %w", g.ctx.Err())
	case strings.Contains(stderr, "unknown option") && strings.Contains(stderr, "end-of-options"):
		return failure("this git is too old", "install git 2.24 or later")
	case errors.Is(err, exec.ErrNotFound):
		return failure("git is not installed, and revisions are read with it", "install git 2.24 or later, or add it to PATH")
	case strings.Contains(stderr, "not a git repository"):
		return failure("not a git repository, so there is no base revision to compare with", "run this inside a clone, or run git init and commit the project first")
	case stderr != "":
		reason, advice, _ := strings.Cut(strings.TrimSpace(stderr), "\n")
		return failure("git failed: "+strings.TrimPrefix(reason, "fatal: "), strings.Join(strings.Fields(advice+" check that git log works here"), " "))
	}
	return failure(fmt.Sprintf("git ended early: %v", err), "check that git log works here")
}
