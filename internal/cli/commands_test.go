package cli

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan/internal/testutil"
)

func TestTheLayoutOfHelp(t *testing.T) {
	c := command{name: "do", operands: "KEY", summary: "Do it", examples: "one\ntwo"}
	fullLine := strings.Repeat("x", 49) + " y"
	flags := []flag{
		{name: "--the-longest-that-fits", value: "AB", help: fullLine + " z"},
		{name: "--the-longest-that-fits", value: "ABC", help: "x" + fullLine},
	}
	indent := strings.Repeat(" ", 29)
	want := []string{
		"Do it.",
		"",
		"Usage: sweepplan do KEY [flags]",
		"",
		"Flags:",
		"  --the-longest-that-fits AB " + fullLine,
		indent + "z",
		"  --the-longest-that-fits ABC",
		indent + strings.Repeat("x", 50),
		indent + "y",
		"",
		"Examples:",
		"  one",
		"  two",
		"",
	}
	testutil.Same(t, "lines", strings.Split(c.help(flags), "\n"), want)
	testutil.Contains(t, c.help(nil), "Usage: sweepplan do KEY\n\nExamples:")
	testutil.Contains(t, c.help(flags[:1]), "[flags]")
}

// Each command must pass on what stops it, and print nothing else.
func TestBadInput(t *testing.T) {
	sample := testutil.Sample(t)
	dir := sampleProject(t, sample.With("bad/"+testutil.Settings, "igonre: []").With("empty", ""))
	tests := []struct{ name, line, want string }{
		{name: "check in an absent folder", line: "check -C absent", want: "cannot enter the folder"},
		{name: "diff in an absent folder", line: "diff -C absent", want: "cannot enter the folder"},
		{name: "explain in an absent folder", line: "explain a -C absent", want: "cannot enter the folder"},
		{name: "fix in an absent folder", line: "fix -C absent", want: "cannot enter the folder"},
		{name: "schema in an absent folder", line: "schema master -C absent", want: "cannot enter the folder"},
		{name: "diff with no repository", line: "diff", want: "not a git repository"},
		{name: "fix with no repository", line: "fix", want: "not a git repository"},
		{name: "a base with no repository", line: "check --all --base-ref a", want: "not a git repository"},
		{name: "a head with no repository", line: "check --all --head-ref a", want: "not a git repository"},
		{name: "explain of a head", line: "explain wren-* --head-ref a", want: "not a git repository"},
		{name: "explain of a changelog", line: "explain wren-* --changelog-file a", want: "not a git repository"},
		{name: "explain with wrong settings", line: "explain wren-* -C bad", want: "igonre"},
		{name: "explain with absent masters", line: "explain wren-* --config-files absent", want: "absent"},
		{name: "a merge of an absent file", line: "merge-driver empty empty absent", want: "absent"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			testutil.Contains(t, refuse(t, exitBadInput, dir, test.line), test.want)
		})
	}
}

func TestBeforeTheFirstCommit(t *testing.T) {
	repo := testutil.NewRepo(t, testutil.Sample(t))
	repo.Git("checkout", "-q", "--orphan", "new")

	explained := runIn(t, Env{Dir: repo.Dir}, "explain wren-fp4-*")
	testutil.Contains(t, explained.stdout, "wren-fp4-mi355x-vllm")
	testutil.Contains(t, explained.stderr, "new changelog entries are not taken into account")
	for _, line := range []string{"check --base-ref main", "check --head-ref HEAD"} {
		testutil.Contains(t, refuse(t, exitBadInput, repo.Dir, line), "no commit yet")
	}
}

func TestMarkdownNamesFilesFromTheTopOfTheRepository(t *testing.T) {
	empty := testutil.Entry("wren-fp4-*", "Tune", "scenario-type: [agentic-coding]")
	env := Env{Dir: filepath.Join(edited(t, testutil.Sample(t).Adding(empty)).Dir, "configs")}
	for _, command := range []string{"check", "plan", "explain wren-fp4-*"} {
		t.Run(command, func(t *testing.T) {
			testutil.Contains(t, runIn(t, env, command+" --format markdown").stdout, "`perf-changelog.yaml:")
		})
	}
	t.Run("stderr still names them from the working folder", func(t *testing.T) {
		testutil.Contains(t, runIn(t, env, "plan --format markdown").stderr, "../perf-changelog.yaml:")
	})
}

func TestDisplay(t *testing.T) {
	w := &workspace{dir: "/repo/configs", root: "/repo", typed: map[string]string{"../other": "/other"}}
	tests := []struct{ name, file, want string }{
		{name: "a file is named from the working folder", file: "configs/a.yaml", want: "a.yaml"},
		{name: "a path that was typed stays", file: "../other", want: "/other"},
		{name: "so does the start of one below it", file: "../other/a/b", want: filepath.FromSlash("/other/a/b")},
		{name: "stdin is no file", file: stdinName, want: stdinName},
		{name: "no file stays none"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			testutil.Same(t, "path", w.display(test.file), test.want)
		})
	}
}

func TestCommandLinesAtTheEdgeOfWhatIsAllowed(t *testing.T) {
	dir := sampleProject(t, testutil.Sample(t).With("empty", ""))
	tests := []struct{ name, line, want string }{
		{name: "version needs no dashes", line: "version", want: "sweepplan "},
		{name: "-h is help", line: "-h", want: "Usage: sweepplan COMMAND"},
		{name: "so it is after a command", line: "plan -h", want: "Usage: sweepplan plan"},
		{name: "the floor may be 1", line: "explain wren-bf16-* --min-eval-conc 1 --format json", want: `"highest"`},
		{name: "a pull request's number may be 0", line: "check --all --pr-number 0", want: "duplicate-point"},
		{name: "a least concurrency needs no greatest", line: "full-sweep --min-conc 512", want: `"conc":512`},
		{name: "a merge needs no path", line: "merge-driver empty empty empty 1"},
		{name: "nor a size before its path", line: "merge-driver empty empty empty '' log.yaml"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) { testutil.Contains(t, succeed(t, dir, test.line), test.want) })
	}
}
