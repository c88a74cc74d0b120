// Package cli is the sweepplan command. It parses flags, calls the public packages
// and writes what they return.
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
)

// Env is all that the command takes from its process.
type Env struct {
	// Context is cancelled when a signal asks the process to end. Nil means that
	// it never is.
	Context context.Context

	// Cleanup is held during work that must clean up after itself. A process
	// that got a signal takes it before it ends. It may be nil.
	Cleanup *sync.RWMutex

	Dir            string // This is the working folder.
	Version        string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	LookupEnv      func(name string) (value string, ok bool)

	StdoutIsTerminal, StderrIsTerminal bool
}

// These are the exit statuses.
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
var errFindings = errors.New("the output reports a failure")

// An invocation is one run of one command.
type invocation struct {
	Env
	options
	command   *command
	operands  []string
	workspace *workspace               // It is nil until it is opened.
	told      map[diag.Diagnostic]bool // It has what stderr has shown, without causes.
}

// Main runs the command line, less the program's name, and returns the exit
// status. It writes to stdout only after all else has succeeded.
func Main(args []string, env Env) int {
	if env.Context == nil {
		env.Context = context.Background()
	}
	if env.Cleanup == nil {
		env.Cleanup = new(sync.RWMutex)
	}
	inv := &invocation{Env: env, told: map[diag.Diagnostic]bool{}}
	defer func() { inv.workspace.close() }()

	out, err := inv.dispatch(args)
	if env.Context.Err() != nil {
		return exitBadInput // The run was interrupted, which needs no message.
	}
	if usage, ok := errors.AsType[usageError](err); ok {
		inv.tellUsage(usage)
		return exitBadUsage
	}
	if err != nil && err != errFindings {
		inv.tell(diag.From(err))
		return exitBadInput
	}
	if len(out) > 0 {
		if _, err := env.Stdout.Write(out); err != nil {
			inv.say("the output is incomplete: %v", err)
			return exitBadInput
		}
	}
	if err != nil {
		return exitBadInput
	}
	return exitOK
}

// dispatch runs the command that args name, and returns its output.
func (inv *invocation) dispatch(args []string) ([]byte, error) {
	before, args, err := cutChdir(args)
	if err != nil {
		return nil, err
	}
	if len(args) == 0 {
		return nil, usagef("name a command: %s", strings.Join(commandNames(), ", "))
	}
	switch {
	case args[0] == "--version" || args[0] == "version":
		return []byte("sweepplan " + inv.Version + "\n"), nil
	case isHelp(args[0]) && (len(args) == 1 || isHelp(args[1])):
		return []byte(overview()), nil
	case isHelp(args[0]):
		before = nil
		args = []string{args[1], "--help"}
	}
	inv.command = findCommand(args[0])
	if inv.command == nil {
		return nil, usagef("unknown command %q; %s", args[0], spell.Hint(args[0], commandNames()))
	}
	flags := inv.command.flags(&inv.options)
	line, err := parseFlags(flags, slices.Concat(before, args[1:]))
	if err == errHelp {
		return []byte(inv.command.help(flags)), nil
	}
	if err != nil {
		return nil, err
	}
	if inv.command.operands == "" && len(line.operands) > 0 {
		return nil, usagef("unexpected argument %q", line.operands[0])
	}
	inv.operands = line.operands
	inv.tellReplaced(line.replaced)
	out, err := inv.command.run(inv)
	if inv.format == "json" || inv.format == "jobs" {
		out = logSafeJSON(out)
	}
	return out, err
}

// cutChdir cuts off a -C that stands before the command, where git takes it too.
func cutChdir(args []string) (chdir, rest []string, err error) {
	switch {
	case len(args) > 0 && strings.HasPrefix(args[0], "-C="):
		return args[:1], args[1:], nil
	case len(args) == 0 || args[0] != "-C":
		return nil, args, nil
	case len(args) == 1:
		return nil, nil, usagef("-C needs a value")
	}
	return args[:2], args[2:], nil
}

func isHelp(arg string) bool { return arg == "help" || arg == "--help" || arg == "-h" }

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
