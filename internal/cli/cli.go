// Package cli is the sweepplan command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/spell"
	"github.com/sweepplan/sweepplan/report"
)

// Env is all that the command takes from its process.
type Env struct {
	// Context is cancelled when a signal asks the process to end. Nil means that
	// it never is.
	Context context.Context

	// Cleanup is held during work that must clean up after itself. A process
	// that got a signal takes it before it ends. It may be nil.
	Cleanup *sync.RWMutex

	Dir            string // the working folder
	Version        string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	LookupEnv      func(name string) (value string, ok bool)

	StdoutIsTerminal, StderrIsTerminal bool
}

// Exit codes.
const (
	exitOK       = 0
	exitBadInput = 1
	exitBadUsage = 2
)

// A usageError is a mistake in the command line itself.
type usageError string

func (e usageError) Error() string { return string(e) }

func usagef(format string, args ...any) error { return usageError(fmt.Sprintf(format, args...)) }

// errFindings fails a run whose output already says why.
var errFindings = errors.New("findings")

// An invocation is one run of one command.
type invocation struct {
	Env
	options
	command   *command
	operands  []string
	workspace *workspace // nil until it is opened
}

// Main runs the command line, less the program's name, and returns the exit
// code. It writes to stdout once, after all else has succeeded.
func Main(args []string, env Env) int {
	if env.Context == nil {
		env.Context = context.Background()
	}
	if env.Cleanup == nil {
		env.Cleanup = new(sync.RWMutex)
	}
	inv := &invocation{Env: env}
	defer func() { inv.workspace.close() }()

	out, err := inv.dispatch(args)
	var usage usageError
	switch {
	case env.Context.Err() != nil:
		return exitBadInput // What failed was interrupted, which needs no message.
	case errors.As(err, &usage):
		help := "sweepplan --help"
		if inv.command != nil {
			help = "sweepplan " + inv.command.name + " --help"
		}
		fmt.Fprintf(env.Stderr, "sweepplan: %s\nRun %q for usage.\n", usage, help)
		return exitBadUsage
	case err != nil && err != errFindings:
		inv.tell(diag.From(err))
		return exitBadInput
	}
	if len(out) > 0 {
		if _, err := env.Stdout.Write(out); err != nil {
			fmt.Fprintf(env.Stderr, "sweepplan: the output is incomplete: %v\n", err)
			return exitBadInput
		}
	}
	if err != nil {
		return exitBadInput
	}
	return exitOK
}

func (inv *invocation) dispatch(args []string) ([]byte, error) {
	// Like git, take -C before the command too.
	if len(args) >= 3 && args[0] == "-C" {
		args = slices.Concat(args[2:3], args[:2], args[3:])
	}
	if len(args) == 0 {
		return nil, usagef("name a command: %s", strings.Join(commandNames(), ", "))
	}
	switch args[0] {
	case "--version", "version":
		return []byte("sweepplan " + inv.Version + "\n"), nil
	case "--help", "-h", "help":
		if len(args) == 1 {
			return []byte(overview()), nil
		}
		args = []string{args[1], "--help"}
	}
	if inv.command = findCommand(args[0]); inv.command == nil {
		return nil, usagef("unknown command %q; %s", args[0], spell.Hint(args[0], commandNames()))
	}
	flags := inv.command.flags(&inv.options)
	var err error
	if inv.operands, err = parseFlags(flags, args[1:]); err == errHelp {
		return []byte(inv.command.help(flags)), nil
	}
	if err != nil {
		return nil, err
	}
	if inv.command.operands == "" && len(inv.operands) > 0 {
		return nil, usagef("unexpected argument %q", inv.operands[0])
	}
	return inv.command.run(inv)
}

// withCleanup runs work that leaves something behind if it is cut short, such as
// a temporary file or a child process. A signal does not end the process until
// work returns, so work must be brief or stop when the Context is cancelled.
// After a signal, work is not started.
func (inv *invocation) withCleanup(work func() error) error {
	inv.Cleanup.RLock()
	defer inv.Cleanup.RUnlock()
	if err := inv.Context.Err(); err != nil {
		return err
	}
	return work()
}

// tell writes diagnostics to stderr.
func (inv *invocation) tell(list diag.List) {
	p := inv.printer()
	p.Format, p.Color = report.Text, inv.colors(inv.StderrIsTerminal)
	p.Diagnostics(inv.Stderr, withFlagHints(list)) // there is nowhere to say that this failed
}

func (inv *invocation) colors(terminal bool) bool {
	noColor, _ := inv.LookupEnv("NO_COLOR")
	term, _ := inv.LookupEnv("TERM")
	return terminal && noColor == "" && term != "dumb"
}
