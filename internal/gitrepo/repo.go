// Package gitrepo reads revisions of a git repository.
//
// One "git cat-file" process answers every question about refs and files. A
// second process is started only to find a fork that is not in plain sight.
package gitrepo

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/internal/problem"
)

// A Repo is the repository around a folder. It is not safe for concurrent use.
type Repo struct {
	dir     string
	cat     *exec.Cmd
	in      io.WriteCloser
	out     *bufio.Reader
	stderr  bytes.Buffer
	objects map[string]*object
	err     error // once git has ended
}

type object struct {
	id, kind string
	data     []byte
}

// Open starts reading. Paths are taken from dir. The caller must call Close.
func Open(dir string) (*Repo, error) {
	r := &Repo{dir: dir, objects: map[string]*object{}}
	r.cat = r.command("cat-file", "--batch", "--follow-symlinks")
	r.cat.Stderr = &r.stderr
	var err error
	if r.in, err = r.cat.StdinPipe(); err != nil {
		return nil, err
	}
	out, err := r.cat.StdoutPipe()
	if err != nil {
		return nil, err
	}
	r.out = bufio.NewReader(out)
	if err := r.cat.Start(); err != nil {
		return nil, explain(err, "")
	}
	return r, nil
}

// Close ends the git process.
func (r *Repo) Close() { _ = r.finish() }

func (r *Repo) finish() error {
	if r.err == nil {
		r.in.Close()
		r.err = explain(r.cat.Wait(), r.stderr.String())
	}
	return r.err
}

// Top returns the nearest folder at or above dir that holds .git, or "".
func Top(dir string) string {
	for {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
		dir = filepath.Dir(dir)
	}
}

func (r *Repo) command(args ...string) *exec.Cmd {
	cmd := exec.Command("git", args...)
	cmd.Dir = r.dir
	cmd.Env = append(cmd.Environ(), "LC_ALL=C") // explain reads its messages
	return cmd
}

// object returns nil if there is no such object.
func (r *Repo) object(name string) (*object, error) {
	if o, ok := r.objects[name]; ok || r.err != nil || strings.ContainsAny(name, "\r\n\x00") {
		return o, r.err
	}
	fmt.Fprintln(r.in, name) // if git has ended, the read below says so
	header, err := r.out.ReadString('\n')
	if err != nil {
		return nil, r.finish()
	}
	if strings.HasSuffix(header, " missing\n") || strings.HasSuffix(header, " ambiguous\n") {
		r.objects[name] = nil
		return nil, nil
	}
	words := strings.Fields(header)
	size, err := strconv.Atoi(words[len(words)-1])
	if err != nil { // such as a submodule, which has no content here
		return nil, fmt.Errorf("git cannot read %s", name)
	}
	data := make([]byte, min(size, limit.FileSize+1))
	if _, err = io.ReadFull(r.out, data); err == nil {
		_, err = r.out.Discard(size - len(data) + 1)
	}
	switch {
	case err != nil:
		return nil, r.finish()
	case words[0] == "notdir":
		return nil, nil
	case len(words) != 3:
		return nil, errors.New("it is a symbolic link to nothing in the repository")
	}
	r.objects[name] = &object{words[0], words[1], data}
	return r.objects[name], nil
}

func failure(message, hint string) error {
	return diag.List{problem.New(diag.Pos{}, diag.Unreadable, message, hint)}
}

func explain(err error, stderr string) error {
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return failure("git is not installed, and revisions are read with it", "install git, or add it to PATH")
	case strings.Contains(stderr, "not a git repository"):
		return failure("not a git repository, so there is no base revision to compare with", "run this inside a clone, or run git init and commit the project first")
	case stderr != "":
		reason, advice, _ := strings.Cut(strings.TrimSpace(stderr), "\n")
		return failure("git failed: "+strings.TrimPrefix(reason, "fatal: "), strings.Join(strings.Fields(advice+" check that git log works here"), " "))
	}
	return failure(fmt.Sprintf("git ended early: %v", err), "check that git log works here")
}
