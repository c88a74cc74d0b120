package cli

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/sweepplan/sweepplan/internal/testutil"
)

// TestScripts runs each file of testdata/script against the built command, in a
// folder of its own and away from the user's git configuration. Under -update,
// a cmp that fails rewrites the expected file in the script.
//
// Besides the commands of package testscript, a script has those of scriptCommands.
func TestScripts(t *testing.T) {
	bin := t.TempDir()
	testutil.Go(t, "build", "-buildvcs=false", "-o", bin, "./cmd/sweepplan")
	testscript.Run(t, testscript.Params{
		Dir:                filepath.Join("testdata", "script"),
		Cmds:               scriptCommands,
		RequireUniqueNames: true,
		UpdateScripts:      testutil.Updating(),
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", bin+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("SWEEPPLAN_BIN", bin)
			env.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
			env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
			env.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(env.WorkDir))
			env.Setenv("GIT_EDITOR", "true")
			for _, role := range []string{"AUTHOR", "COMMITTER"} {
				env.Setenv("GIT_"+role+"_NAME", "test")
				env.Setenv("GIT_"+role+"_EMAIL", "test@example.invalid")
			}
			return nil
		},
	})
}

var scriptCommands = map[string]func(ts *testscript.TestScript, negated bool, args []string){
	"sweepplan": scriptSweepplan,
	"status":    scriptStatus,
	"example":   scriptExample,
	"repo":      scriptRepo,
	"commit":    scriptCommit,
	"replace":   scriptReplace,
	"append":    scriptAppend,
	"entry":     scriptEntry,
}

// scriptSweepplan is "[!] sweepplan ARG...". The command must exit 0, or with "!" exit 1.
func scriptSweepplan(ts *testscript.TestScript, negated bool, args []string) {
	want := exitOK
	if negated {
		want = exitBadInput
	}
	expectStatus(ts, want, "sweepplan", args)
}

// scriptStatus is "status N PROGRAM ARG...". The program must exit N.
func scriptStatus(ts *testscript.TestScript, negated bool, args []string) {
	checkUsage(ts, !negated && len(args) >= 2, "status N PROGRAM ARG...")
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	expectStatus(ts, want, args[1], args[2:])
}

// scriptExample is "example NAME DIR". It copies examples/NAME to DIR, and enters DIR.
func scriptExample(ts *testscript.TestScript, negated bool, args []string) {
	checkUsage(ts, !negated && len(args) == 2, "example NAME DIR")
	source := os.DirFS(filepath.Join(testutil.Root(), "examples", args[0]))
	ts.Check(os.CopyFS(ts.MkAbs(args[1]), source))
	ts.Check(ts.Chdir(args[1]))
}

// scriptRepo is "repo NAME". It copies examples/NAME to $WORK/repo, enters that
// folder, and commits it on main. The script's own files stay outside, in $WORK.
func scriptRepo(ts *testscript.TestScript, negated bool, args []string) {
	checkUsage(ts, !negated && len(args) == 1, "repo NAME")
	scriptExample(ts, false, []string{args[0], filepath.Join(ts.Getenv("WORK"), "repo")})
	ts.Check(ts.Exec("git", "init", "-q", "-b", "main"))
	scriptCommit(ts, false, nil)
}

// scriptCommit is "commit". It commits every edit of the working tree.
func scriptCommit(ts *testscript.TestScript, negated bool, args []string) {
	checkUsage(ts, !negated && len(args) == 0, "commit")
	ts.Check(ts.Exec("git", "add", "-A"))
	ts.Check(ts.Exec("git", "commit", "-q", "--allow-empty", "-m", "change"))
}

// scriptReplace is "replace FILE OLD NEW". It replaces the first OLD, which must
// be there. In both texts, \n stands for a line break.
func scriptReplace(ts *testscript.TestScript, negated bool, args []string) {
	checkUsage(ts, !negated && len(args) == 3, "replace FILE OLD NEW")
	text := ts.ReadFile(args[0])
	old := strings.ReplaceAll(args[1], `\n`, "\n")
	replacement := strings.ReplaceAll(args[2], `\n`, "\n")
	if !strings.Contains(text, old) {
		ts.Fatalf("%s lacks %q", args[0], old)
	}
	writeScriptFile(ts, args[0], strings.Replace(text, old, replacement, 1))
}

// scriptAppend is "append FILE SOURCE". It adds the text of the file SOURCE to FILE.
func scriptAppend(ts *testscript.TestScript, negated bool, args []string) {
	checkUsage(ts, !negated && len(args) == 2, "append FILE SOURCE")
	writeScriptFile(ts, args[0], ts.ReadFile(args[0])+ts.ReadFile(args[1]))
}

// scriptEntry is "entry KEY[,KEY...] [FIELD...]". It adds an entry to the changelog
// of the current folder. Each FIELD is a further line, such as 'evals-only: true'.
func scriptEntry(ts *testscript.TestScript, negated bool, args []string) {
	checkUsage(ts, !negated && len(args) >= 1, "entry KEY[,KEY...] [FIELD...]")
	text := testutil.Entry(args[0], "Tune "+args[0], args[1:]...)
	writeScriptFile(ts, testutil.Changelog, ts.ReadFile(testutil.Changelog)+"\n"+text)
}

func checkUsage(ts *testscript.TestScript, ok bool, usage string) {
	if !ok {
		ts.Fatalf("usage: %s", usage)
	}
}

func expectStatus(ts *testscript.TestScript, want int, program string, args []string) {
	got := 0
	err := ts.Exec(program, args...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if got != want {
		ts.Fatalf("%s exited %d, want %d", program, got, want)
	}
}

func writeScriptFile(ts *testscript.TestScript, name, text string) {
	ts.Check(os.WriteFile(ts.MkAbs(name), []byte(text), 0o666))
}
