package cli

import (
	"errors"
	"slices"
)

func runCommand() command {
	return command{
		name:     "run",
		summary:  "Run a full-sweep or test-config that a variable holds",
		examples: `ARGS='test-config --config-keys *-b200-*' sweepplan run --args-env ARGS`,
		flags:    (*options).runFlags,
		run:      (*invocation).runFromEnv,
	}
}

func (o *options) runFlags() []flag {
	variable := valueFlag("--args-env", "NAME", &o.argsEnv, nonEmpty, "the variable; no shell reads it (required)")
	return slices.Concat([]flag{variable, o.bindFlag()}, o.outputFlags())
}

// runFromEnv runs a command line that someone typed into a workflow's form. It can
// choose rows. It cannot say where or how they are written, start a program, or
// read a file outside the repository.
func (inv *invocation) runFromEnv() ([]byte, error) {
	if inv.argsEnv == "" {
		return nil, usagef("run needs --args-env NAME")
	}
	text, ok := inv.LookupEnv(inv.argsEnv)
	if !ok {
		return nil, usagef("the variable %q is not set", inv.argsEnv)
	}
	words, err := splitWords(text)
	if err != nil {
		return nil, usagef("$%s: %v", inv.argsEnv, err)
	}
	// The refusals come first, so that they win over a flag of the same name.
	flags := refusing(inv.runFlags())
	switch {
	case len(words) > 0 && words[0] == "full-sweep":
		flags = append(flags, inv.fullSweepFlags()...)
	case len(words) > 0 && words[0] == "test-config":
		flags = append(flags, inv.testConfigFlags()...)
	default:
		return nil, usagef("$%s must start with full-sweep or test-config", inv.argsEnv)
	}
	inv.command = findCommand(words[0])
	line, err := parseFlags(flags, words[1:])
	switch {
	case err == errHelp:
		return nil, usagef("$%s cannot ask for help, which would be taken for jobs", inv.argsEnv)
	case err != nil:
		return nil, usagef("$%s: %v", inv.argsEnv, err)
	case len(line.operands) > 0:
		return nil, usagef("$%s: unexpected argument %q", inv.argsEnv, line.operands[0])
	}
	inv.tellReplaced(line.replaced)
	return inv.command.run(inv)
}

// refusing returns flags of the same names that fail when they are given.
func refusing(flags []flag) []flag {
	for i := range flags {
		flags[i].set = func([]string) error { return errors.New("this flag belongs on the command line of run") }
	}
	return flags
}
