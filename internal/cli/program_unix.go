//go:build unix

package cli

import (
	"context"
	"os/exec"
	"syscall"
)

// runWithChildren runs cmd in a process group of its own, so that cancelling ctx also
// ends whatever it has started, such as the interpreter behind a wrapper script.
func runWithChildren(ctx context.Context, cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	err := cmd.Run()
	if ctx.Err() != nil && cmd.Process != nil {
		syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // This fails if all of them have ended.
	}
	return err
}
