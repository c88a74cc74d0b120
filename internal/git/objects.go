package git

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"strings"
	"time"

	"github.com/sweepplan/sweepplan/internal/limit"
)

// An objectReader is the one "git cat-file" process that answers every question
// about refs and files.
type objectReader struct {
	git    runner
	cmd    *exec.Cmd
	in     io.WriteCloser
	out    *bufio.Reader
	stderr bytes.Buffer
	err    error // It is set once git has ended.
}

// An object is a commit, a tree or a blob.
type object struct {
	id   string
	kind string
	size int64
	data []byte // It is cut just past limit.FileSize, where most readers stop.
}

func (o *object) isCut() bool { return int64(len(o.data)) < o.size }

func startReader(g runner) (*objectReader, error) {
	r := &objectReader{git: g, cmd: g.command("cat-file", "--batch")}
	r.cmd.Stderr = &r.stderr
	r.cmd.WaitDelay = time.Second // A fetch that git started may hold the pipes.
	in, err := r.cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := r.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	r.in = in
	r.out = bufio.NewReader(out)
	if err := r.cmd.Start(); err != nil {
		return nil, g.explain(err, "")
	}
	return r, nil
}

func (r *objectReader) close() error {
	if r.err != nil {
		return nil // Whoever was reading has been told.
	}
	r.err = fs.ErrClosed
	r.in.Close()
	if err := r.cmd.Wait(); err != nil && r.git.ctx.Err() == nil {
		return r.git.explain(err, r.stderr.String())
	}
	return nil
}

// fail waits for git to end, and returns why it did.
func (r *objectReader) fail() error {
	r.in.Close()
	err := r.cmd.Wait()
	r.err = r.git.explain(err, r.stderr.String())
	return r.err
}

// read returns nil if there is no such object.
func (r *objectReader) read(name string) (*object, error) {
	if r.err != nil || strings.ContainsAny(name, "\r\n\x00") {
		return nil, r.err
	}
	if r.git.ctx.Err() != nil {
		return nil, r.fail()
	}
	fmt.Fprintln(r.in, name) // If git has ended, the read below says so.
	header, err := r.out.ReadString('\n')
	if err != nil {
		return nil, r.fail()
	}
	var o object
	if _, err := fmt.Sscanf(header, "%s %s %d\n", &o.id, &o.kind, &o.size); err != nil {
		return nil, nil // The name is missing or ambiguous, and no content follows.
	}
	o.data = make([]byte, min(o.size, limit.FileSize+1))
	if _, err := io.ReadFull(r.out, o.data); err != nil {
		return nil, r.fail()
	}
	// Skip what was cut, and the line break after the content.
	if _, err := io.CopyN(io.Discard, r.out, o.size-int64(len(o.data))+1); err != nil {
		return nil, r.fail()
	}
	return &o, nil
}
