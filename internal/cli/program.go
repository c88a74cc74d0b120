package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"time"
)

const (
	// maxProgramOutput is far more than the answers for the largest sweep, and ends a
	// program that prints without end.
	maxProgramOutput = 64 << 20

	// maxProgramLine is where a line of a program's stderr is broken.
	maxProgramLine = 64 << 10

	// programWaitDelay is how long a program has to end when it is asked to, and how
	// long its output may stay open after it has ended.
	programWaitDelay = time.Second
)

var errTooMuchOutput = errors.New("the program prints too much")

// runProgram runs one of the project's programs in dir, with no shell, and returns
// what it prints. Its stderr is passed on as plain text. A signal to this process
// ends the program too.
func (inv *invocation) runProgram(words []string, dir string, input []byte) ([]byte, error) {
	ctx, cancel := context.WithCancelCause(inv.Context)
	defer cancel(nil)
	stdout := &limitedBuffer{cancel: cancel}
	stderr := &logWriter{out: inv.Stderr}
	defer stderr.flush()

	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.Dir = dir
	cmd.Stdin = bytes.NewReader(input)
	cmd.Stdout = stdout
	cmd.Stderr = stderr
	cmd.WaitDelay = programWaitDelay
	err := inv.withCleanup(func() error { return runWithChildren(ctx, cmd) })
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case errors.Is(err, exec.ErrWaitDelay):
		return stdout.data, nil // It succeeded, and left a child that holds its output open.
	}
	return stdout.data, err
}

// A limitedBuffer collects a program's output, and cancels it if that is too much.
type limitedBuffer struct {
	data   []byte
	cancel context.CancelCauseFunc
}

func (b *limitedBuffer) Write(p []byte) (int, error) {
	if len(b.data)+len(p) > maxProgramOutput {
		b.cancel(errTooMuchOutput)
		return 0, errTooMuchOutput
	}
	b.data = append(b.data, p...)
	return len(p), nil
}

// A logWriter passes text on line by line, so that no line is a workflow command.
type logWriter struct {
	out  io.Writer
	line []byte
}

func (w *logWriter) Write(p []byte) (int, error) {
	for part := range bytes.Lines(p) {
		w.line = append(w.line, part...)
		if bytes.HasSuffix(part, []byte("\n")) || len(w.line) > maxProgramLine {
			w.flush()
		}
	}
	return len(p), nil
}

// flush writes the line so far, if there is one.
func (w *logWriter) flush() {
	if len(w.line) > 0 {
		fmt.Fprintln(w.out, logSafe(string(bytes.TrimRight(w.line, "\r\n"))))
		w.line = w.line[:0]
	}
}
