package cli

import (
	"fmt"
	"strings"
)

type command struct {
	name     string
	operands string // in the usage line; "" if it takes none
	summary  string
	examples string
	flags    func(*options) []flag
	run      func(*invocation) ([]byte, error)
}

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
		fullSweepCommand(),
		testConfigCommand(),
		runCommand(),
		priorityCommand(),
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

func commandNames() (names []string) {
	for _, c := range commands() {
		names = append(names, c.name)
	}
	return names
}

func overview() string {
	var b strings.Builder
	b.WriteString("sweepplan decides which GPU benchmark and eval jobs a CI run starts.\n\nUsage: sweepplan COMMAND [flags]\n\nCommands:\n")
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
	const column, room = 29, 51
	var b strings.Builder
	usage := "sweepplan " + c.name + " " + c.operands
	if len(flags) > 0 {
		usage = strings.TrimSpace(usage) + " [flags]\n\nFlags:"
	}
	fmt.Fprintf(&b, "%s.\n\nUsage: %s\n", c.summary, usage)
	for _, f := range flags {
		left, text := "  "+f.name+" "+f.value, f.help
		for len(text) > room {
			cut := strings.LastIndexByte(text[:room+1], ' ')
			fmt.Fprintf(&b, "%-*s%s\n", column, left, text[:cut])
			left, text = "", text[cut+1:]
		}
		fmt.Fprintf(&b, "%-*s%s\n", column, left, text)
	}
	fmt.Fprintf(&b, "\nExamples:\n  %s\n", strings.ReplaceAll(c.examples, "\n", "\n  "))
	return b.String()
}
