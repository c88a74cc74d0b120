package cli

import (
	"errors"
	"strings"
	"unicode"
)

func runCommand() command {
	return command{
		name:     "run",
		summary:  "Run a full-sweep or test-config that a variable holds",
		examples: `ARGS='test-config --config-keys *-b200-*' sweepplan run --args-env ARGS`,
		flags: func(o *options) []flag {
			return append([]flag{valueFlag("--args-env", "NAME", &o.argsEnv, nonEmpty, "the variable; no shell reads it (required)")}, o.outputFlags()...)
		},
		run: (*invocation).runFromEnv,
	}
}

// runFromEnv runs a command line that someone typed into a workflow's form. It
// can choose rows, but not where or how they are written.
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
	var flags []flag
	switch {
	case len(words) > 0 && words[0] == "full-sweep":
		flags = inv.fullSweepFlags()
	case len(words) > 0 && words[0] == "test-config":
		flags = inv.testConfigFlags()
	default:
		return nil, usagef("$%s must start with full-sweep or test-config", inv.argsEnv)
	}
	inv.command = findCommand(words[0])
	for _, f := range inv.outputFlags() {
		f.set = func([]string) error { return errors.New("this flag belongs on the command line of run") }
		flags = append(flags, f)
	}
	operands, err := parseFlags(flags, words[1:])
	switch {
	case err == errHelp:
		return nil, usagef("$%s cannot ask for help, which would be taken for jobs", inv.argsEnv)
	case err != nil:
		return nil, usagef("$%s: %v", inv.argsEnv, err)
	case len(operands) > 0:
		return nil, usagef("$%s: unexpected argument %q", inv.argsEnv, operands[0])
	}
	return inv.command.run(inv)
}

// splitWords honours quotes and backslashes as a POSIX shell does, and expands nothing.
func splitWords(text string) (words []string, err error) {
	var word strings.Builder
	var quote rune
	inWord, escaped := false, false
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		switch {
		case escaped:
			if quote == '"' && !strings.ContainsRune("\"\\$`\n", r) {
				word.WriteByte('\\')
			}
			if escaped = false; r != '\n' {
				word.WriteRune(r)
				inWord = true
			}
		case r == '\\' && quote != '\'':
			escaped = true
		case quote != 0 && r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote, inWord = r, true
		case quote != 0 || !unicode.IsSpace(r):
			word.WriteRune(r)
			inWord = true
		case inWord:
			words, inWord = append(words, word.String()), false
			word.Reset()
		}
	}
	switch {
	case quote != 0:
		return nil, errors.New("a quote is never closed")
	case escaped:
		return nil, errors.New("a backslash ends the text")
	case inWord:
		words = append(words, word.String())
	}
	return words, nil
}
