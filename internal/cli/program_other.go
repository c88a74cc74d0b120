//go:build !unix

package cli

import (
	"context"
	"os/exec"
)

// runWithChildren runs cmd. Without process groups, cancelling ends only cmd itself.
func runWithChildren(_ context.Context, cmd *exec.Cmd) error { return cmd.Run() }
