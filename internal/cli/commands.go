package cli

import (
	"fmt"
	"strings"
)

// A command is one subcommand. Its run returns what goes to stdout.
type command struct {
	name     string
	operands string // They stand in the usage line. If they are "", the command takes none.
	summary  string
	examples string
	flags    func(*options) []flag
	run      func(*invocation) ([]byte, error)
}

// commands returns every command, in the order of the help.
func commands() []command {
	return []command{
		newCommand(),
		fixCommand(),
		planCommand(),
		checkCommand(),
		explainCommand(),
		diffCommand(),
		verifyCommand(),
		rerunCommand(),
		showCommand(),
		fullSweepCommand(),
		testConfigCommand(),
		runCommand(),
		priorityCommand(),
		schemaCommand(),
		mergeDriverCommand(),
	}
}

func findCommand(name string) *command {
	for _, c := range commands() {
		if c.name == name {
			return &c
		}
	}
	return nil
}

func commandNames() []string {
	var names []string
	for _, c := range commands() {
		names = append(names, c.name)
	}
	return names
}

func overview() string {
	var b strings.Builder
	b.WriteString("sweepplan decides which GPU benchmark and eval jobs a CI run starts.\n\n")
	b.WriteString("Usage: sweepplan COMMAND [flags]\n\nCommands:\n")
	for _, c := range commands() {
		fmt.Fprintf(&b, "  %-14s%s\n", c.name, c.summary)
	}
	b.WriteString(`
Examples:
  sweepplan new -m TEXT    after editing a config: add its changelog entry
  sweepplan check          does it look right?
  sweepplan plan           what will it run?
  sweepplan plan --help    the flags of one command
  sweepplan --version

Exit status: 0 on success, 1 for bad input, 2 for bad usage.
`)
	return b.String()
}

func (c *command) help(flags []flag) string {
	const (
		nameWidth = 29
		textWidth = 51
	)
	var b strings.Builder
	usage := strings.TrimSpace("sweepplan " + c.name + " " + c.operands)
	if len(flags) > 0 {
		usage += " [flags]\n\nFlags:"
	}
	fmt.Fprintf(&b, "%s.\n\nUsage: %s\n", c.summary, usage)
	for _, f := range flags {
		name := "  " + f.name + " " + f.value
		if len(name) >= nameWidth {
			b.WriteString(name + "\n")
			name = ""
		}
		for _, line := range wrapWords(f.help, textWidth) {
			fmt.Fprintf(&b, "%-*s%s\n", nameWidth, name, line)
			name = ""
		}
	}
	fmt.Fprintf(&b, "\nExamples:\n  %s\n", strings.ReplaceAll(c.examples, "\n", "\n  "))
	return b.String()
}

// wrapWords breaks text into lines of at most width bytes. A longer word gets a line of its own.
func wrapWords(text string, width int) []string {
	var lines []string
	for word := range strings.FieldsSeq(text) {
		last := len(lines) - 1
		if last >= 0 && len(lines[last])+len(" ")+len(word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
