package gitrev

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
	git    git
	cmd    *exec.Cmd
	in     io.WriteCloser
	out    *bufio.Reader
	stderr bytes.Buffer
	err    error // once git has ended
}

type object struct {
	id, kind string
	size     int64
	data     []byte // cut just past limit.FileSize, where most readers stop
}

func startReader(g git) (r *objectReader, err error) {
	r = &objectReader{git: g, cmd: g.command("cat-file", "--batch")}
	r.cmd.Stderr = &r.stderr
	r.cmd.WaitDelay = time.Second // a fetch that git started may hold the pipes
	if r.in, err = r.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	out, err := r.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	r.out = bufio.NewReader(out)
	if err := r.cmd.Start(); err != nil {
		return nil, g.explain(err, "")
	}
	return r, nil
}

func (r *objectReader) close() error {
	if r.err != nil {
		return nil // whoever was reading has been told
	}
	r.err = fs.ErrClosed
	r.in.Close()
	if err := r.cmd.Wait(); err != nil && r.git.ctx.Err() == nil {
		return r.git.explain(err, r.stderr.String())
	}
	return nil
}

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
	fmt.Fprintln(r.in, name) // if git has ended, the read below says so
	header, err := r.out.ReadString('\n')
	if err != nil {
		return nil, r.fail()
	}
	var o object
	if _, err := fmt.Sscanf(header, "%s %s %d\n", &o.id, &o.kind, &o.size); err != nil {
		return nil, nil // it is missing or ambiguous, and no content follows
	}
	o.data = make([]byte, min(o.size, limit.FileSize+1))
	if _, err = io.ReadFull(r.out, o.data); err == nil {
		_, err = io.CopyN(io.Discard, r.out, o.size-int64(len(o.data))+1)
	}
	if err != nil {
		return nil, r.fail()
	}
	return &o, nil
}
