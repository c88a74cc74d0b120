package cli

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sweepplan/sweepplan/internal/spell"
)

// A flag is parsed as Python's argparse does it, which saved command lines rely
// on: lists are space-separated, and the last repeat wins.
type flag struct {
	name  string // with its dashes
	value string // its name in the help: "" for a switch, and ending in "..." for a list
	help  string
	set   func(values []string) error

	// abbreviable marks a flag of the Python planner. Only those match by prefix,
	// so that no new flag makes a saved prefix ambiguous.
	abbreviable bool

	// verbatim takes the next argument even if it looks like a flag.
	verbatim bool
}

var errHelp = errors.New("help requested")

var negativeNumber = regexp.MustCompile(`^-\d+$`)

func isFlag(arg string) bool {
	name, _, _ := strings.Cut(arg, "=")
	return len(arg) > 1 && arg[0] == '-' && !negativeNumber.MatchString(arg) && !strings.Contains(name, " ")
}

// parseFlags sets the flags, and returns the other arguments.
func parseFlags(flags []flag, args []string) (operands []string, err error) {
	help := func([]string) error { return errHelp }
	flags = append(slices.Clip(flags), flag{name: "--help", set: help, abbreviable: true}, flag{name: "-h", set: help})
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		if arg == "--" {
			return append(operands, args...), nil
		}
		if !isFlag(arg) {
			operands = append(operands, arg)
			continue
		}
		name, attached, hasAttached := strings.Cut(arg, "=")
		f, err := findFlag(flags, name)
		if err != nil {
			return nil, err
		}
		var values []string
		if hasAttached {
			values = []string{attached}
		}
		for f.value != "" && !hasAttached && len(args) > 0 && (f.verbatim || !isFlag(args[0])) && (values == nil || strings.HasSuffix(f.value, "...")) {
			values, args = append(values, args[0]), args[1:]
		}
		switch {
		case f.value == "" && hasAttached:
			return nil, usagef("%s takes no value", f.name)
		case f.value != "" && values == nil && len(args) > 0:
			return nil, usagef("%s needs a value, and %q is taken for a flag because it starts with -", f.name, args[0])
		case f.value != "" && values == nil:
			return nil, usagef("%s needs a value", f.name)
		}
		if err := f.set(values); err == errHelp {
			return nil, err
		} else if err != nil {
			return nil, usagef("%s: %v", f.name, err)
		}
	}
	return operands, nil
}

func findFlag(flags []flag, name string) (flag, error) {
	var names, matches []string
	var match flag
	for _, f := range flags {
		if f.name == name {
			return f, nil
		}
		names = append(names, f.name)
		if f.abbreviable && len(name) > 2 && strings.HasPrefix(f.name, name) {
			match, matches = f, append(matches, f.name)
		}
	}
	switch len(matches) {
	case 0:
		if nearest, typo := spell.Nearest(name, names); typo {
			return flag{}, usagef("unknown flag %q; did you mean %s?", name, nearest)
		}
		return flag{}, usagef("unknown flag %q", name)
	case 1:
		return match, nil
	}
	return flag{}, usagef("%s could be any of %s", name, strings.Join(matches, ", "))
}

func abbreviable(flags ...flag) []flag {
	for i := range flags {
		flags[i].abbreviable = true
	}
	return flags
}

func switchFlag(name string, to *bool, help string) flag {
	return flag{name: name, help: help, set: func([]string) error { *to = true; return nil }}
}

func valueFlag[T any](name, value string, to *T, parse func(string) (T, error), help string) flag {
	return flag{name: name, value: value, help: help, set: func(values []string) (err error) {
		*to, err = parse(values[0])
		return err
	}}
}

func listFlag[T any](name, value string, to *[]T, parse func(string) (T, error), help string) flag {
	return flag{name: name, value: value + "...", help: help, set: func(values []string) (err error) {
		*to = make([]T, len(values))
		for i := 0; i < len(values) && err == nil; i++ {
			(*to)[i], err = parse(values[i])
		}
		return err
	}}
}

func anyText(s string) (string, error) { return s, nil }

// nonEmpty keeps an unset shell variable from passing for the default.
func nonEmpty(s string) (string, error) {
	if s == "" {
		return "", errors.New("the value is empty")
	}
	return s, nil
}

func integer(s string) (int, error) {
	n, err := strconv.ParseInt(strings.TrimSpace(s), 10, 32)
	if err != nil {
		return 0, fmt.Errorf("%q is not a whole number below 2^31", s)
	}
	return int(n), nil
}

func atLeast(least int) func(string) (int, error) {
	return func(s string) (int, error) {
		n, err := integer(s)
		if err == nil && n < least {
			err = fmt.Errorf("%d is less than %d", n, least)
		}
		return n, err
	}
}

// optionalInteger tells a flag that is 0 from one that is not given.
func optionalInteger(s string) (*int, error) {
	n, err := integer(s)
	return &n, err
}

func oneOf[T ~string](choices ...string) func(string) (T, error) {
	return func(s string) (T, error) {
		if !slices.Contains(choices, s) {
			return "", fmt.Errorf("unknown value %q; use one of: %s", s, strings.Join(choices, ", "))
		}
		return T(s), nil
	}
}
