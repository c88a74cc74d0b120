package cli

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/sweepplan/sweepplan/internal/testutil"
)

func TestATerminalGetsTheSummary(t *testing.T) {
	terminal := Env{Dir: sampleProject(t, testutil.Sample(t)), StdoutIsTerminal: true}
	testutil.Contains(t, runIn(t, terminal, "full-sweep").stdout, "Sweep: 49 benchmarks")
}

func TestColour(t *testing.T) {
	dir := sampleProject(t, testutil.Sample(t))
	tests := []struct {
		name       string
		isTerminal bool
		variable   string
		want       bool
	}{
		{name: "a terminal gets colour", isTerminal: true, want: true},
		{name: "a pipe gets none, though stdout is a terminal"},
		{name: "NO_COLOR turns it off", isTerminal: true, variable: "NO_COLOR=1"},
		{name: "a dumb terminal gets none", isTerminal: true, variable: "TERM=dumb"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			env := Env{Dir: dir, StdoutIsTerminal: true, StderrIsTerminal: test.isTerminal}
			stderr := runIn(t, env, "test-config --config-keys owl", test.variable).stderr
			if got := strings.Contains(stderr, "\x1b["); got != test.want {
				t.Errorf("colour is %v, want %v, in %q", got, test.want, stderr)
			}
		})
	}
}

func TestFindingsHaveTheColourOfStdout(t *testing.T) {
	dir := sampleProject(t, testutil.Sample(t))
	for _, isTerminal := range []bool{true, false} {
		env := Env{Dir: dir, StdoutIsTerminal: isTerminal, StderrIsTerminal: !isTerminal}
		testutil.Same(t, "colour", strings.Contains(runIn(t, env, "check --all").stdout, "\x1b["), isTerminal)
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestAFailedWriteFailsTheRun(t *testing.T) {
	got := runIn(t, Env{Dir: sampleProject(t, testutil.Sample(t)), Stdout: fullDisk{}}, "full-sweep")
	if got.code != exitBadInput {
		t.Errorf("the status is %d, want %d", got.code, exitBadInput)
	}
	testutil.Contains(t, got.stderr, "no space left")
}

func TestVersion(t *testing.T) {
	const want = "sweepplan v1.2.3\n"
	if got := runIn(t, Env{Version: "v1.2.3"}, "--version").stdout; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnInterruptedRunPrintsNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	got := runIn(t, Env{Context: ctx, Dir: sampleProject(t, testutil.Sample(t))}, "full-sweep")
	if want := (result{code: exitBadInput}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestWithCleanup(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	inv := &invocation{Env: Env{Context: ctx, Cleanup: new(sync.RWMutex)}}
	testutil.NoError(t, inv.withCleanup(func() error {
		if inv.Cleanup.TryLock() {
			return errors.New("the process could end during the work")
		}
		return nil
	}))

	cancel()
	err := inv.withCleanup(func() error { return errors.New("the work was started after a signal") })
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want %v", err, context.Canceled)
	}
}

func TestLogSafe(t *testing.T) {
	tests := []struct{ name, text, want string }{
		{name: "ordinary text stays", text: "a::b 预填充 #1 [x]", want: "a::b 预填充 #1 [x]"},
		{name: "a command at the start is broken", text: " ::error::x", want: " : :error::x"},
		{name: "no second line can start one", text: "a\r\n::error::x", want: "a  ::error::x"},
		{name: "the old form is broken anywhere", text: "a ##[error]x", want: "a ## [error]x"},
		{name: "a terminal's escape is replaced", text: "\x1b[2J", want: "\ufffd[2J"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := logSafe(test.text); got != test.want {
				t.Errorf("logSafe(%q) = %q, want %q", test.text, got, test.want)
			}
		})
	}
}
