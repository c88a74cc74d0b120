package cli

import (
	"cmp"
	"io"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan/internal/testutil"
)

type result struct {
	code           int
	stdout, stderr string
}

// runIn runs a command line, which is split as "run" splits one.
func runIn(t testutil.T, env Env, line string, variables ...string) result {
	t.Helper()
	args, err := splitWords(line)
	testutil.NoError(t, err)
	var stdout, stderr strings.Builder
	env.Stdout = cmp.Or(env.Stdout, io.Writer(&stdout))
	env.Stderr = &stderr
	env.LookupEnv = func(name string) (string, bool) {
		for _, v := range variables {
			if value, ok := strings.CutPrefix(v, name+"="); ok {
				return value, true
			}
		}
		return "", false
	}
	code := Main(args, env)
	return result{code: code, stdout: stdout.String(), stderr: stderr.String()}
}

// succeed returns the stdout of a command that must exit 0.
func succeed(t testutil.T, dir, line string, variables ...string) string {
	t.Helper()
	r := runIn(t, Env{Dir: dir}, line, variables...)
	if r.code != exitOK {
		t.Fatalf("sweepplan %s exited %d:\n%s", line, r.code, r.stderr)
	}
	return r.stdout
}

// refuse returns the stderr of a command that must fail and print nothing.
func refuse(t testutil.T, code int, dir, line string, variables ...string) string {
	t.Helper()
	r := runIn(t, Env{Dir: dir}, line, variables...)
	if r.code != code || r.stdout != "" {
		t.Fatalf("sweepplan %s exited %d, want %d and no output:\n%s%s", line, r.code, code, r.stdout, r.stderr)
	}
	return r.stderr
}

func sampleProject(t *testing.T, files testutil.Files) string {
	dir := testutil.TempDir(t)
	files.Write(t, dir)
	return dir
}

// edited returns a repository of the sample with head as uncommitted edits.
func edited(t *testing.T, head testutil.Files) testutil.Repo {
	repo := testutil.NewRepo(t, testutil.Sample(t))
	head.Write(t, repo.Dir)
	return repo
}
