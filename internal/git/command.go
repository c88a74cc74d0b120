package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
)

// A runner runs git in one repository.
type runner struct {
	ctx context.Context
	dir string
	env []string
}

func (g runner) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(g.ctx, "git", args...)
	cmd.Dir = g.dir
	cmd.Env = g.env
	return cmd
}

// output returns what a command prints. Git exits 1 without an error to say that
// it found nothing, and the output is then empty.
func (g runner) output(args ...string) (string, error) {
	text, err := g.command(args...).Output()
	if err == nil {
		return string(text), nil
	}
	exit, ok := errors.AsType[*exec.ExitError](err)
	if !ok {
		return "", g.explain(err, "")
	}
	if exit.ExitCode() != 1 || bytes.Contains(exit.Stderr, []byte("error:")) {
		return "", g.explain(err, string(exit.Stderr))
	}
	return "", nil
}

// failure returns an error for the user. Its cause may be nil.
func failure(cause error, message, hint string) error {
	return diag.List{diag.NewError(diag.Pos{}, diag.Unreadable, message, hint).WithCause(cause)}
}

// explain turns a failure of git into an error that names a remedy.
func (g runner) explain(err error, stderr string) error {
	const generalHint = "check that git log works here"
	switch {
	case g.ctx.Err() != nil:
		return fmt.Errorf("running git: %w", g.ctx.Err())
	case strings.Contains(stderr, "unknown option") && strings.Contains(stderr, "end-of-options"):
		return failure(err, "this git is too old", "install git 2.24 or later")
	case errors.Is(err, exec.ErrNotFound):
		return failure(err, "git is not installed, and revisions are read with it",
			"install git 2.24 or later, or add it to PATH")
	case strings.Contains(stderr, "not a git repository"):
		return failure(err, "not a git repository, so there is no base revision to compare with",
			"run this inside a clone, or run git init and commit the project first")
	case stderr != "":
		reason, advice, _ := strings.Cut(strings.TrimSpace(stderr), "\n")
		hint := strings.Join(append(strings.Fields(advice), generalHint), " ")
		return failure(err, "git failed: "+strings.TrimPrefix(reason, "fatal: "), hint)
	}
	return failure(err, fmt.Sprintf("git ended early: %v", err), generalHint)
}
