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
// on: lists are separated by spaces, and the last repeat wins.
type flag struct {
	name  string // It includes the dashes.
	value string // It stands for the value in the help. It is "" for a switch, and ends in "..." for a list.
	help  string
	set   func(values []string) error

	// abbreviable marks a flag of the Python planner. Only those match by prefix,
	// so that no new flag makes a saved prefix ambiguous.
	abbreviable bool

	// verbatim takes the next argument even if it looks like a flag.
	verbatim bool

	// replacesList marks a list whose repeat drops the earlier values.
	replacesList bool
}

func (f flag) isSwitch() bool { return f.value == "" }
func (f flag) isList() bool   { return strings.HasSuffix(f.value, "...") }

// A parsedLine is what a command line holds besides the values of its flags.
type parsedLine struct {
	operands []string
	replaced []replacedList
}

// A replacedList is the values that a repeat of their flag has dropped.
type replacedList struct {
	flag   string
	values []string
}

var errHelp = errors.New("help is asked for")

// helpFlags belong to every command.
var helpFlags = []flag{
	{name: "--help", set: func([]string) error { return errHelp }, abbreviable: true},
	{name: "-h", set: func([]string) error { return errHelp }},
}

var negativeNumber = regexp.MustCompile(`^-\d+$`)

func isFlag(arg string) bool {
	name, _, _ := strings.Cut(arg, "=")
	return len(arg) > 1 && arg[0] == '-' && !negativeNumber.MatchString(arg) && !strings.Contains(name, " ")
}

// parseFlags sets the flags that args give. Its error is errHelp or a usageError.
func parseFlags(flags []flag, args []string) (parsedLine, error) {
	flags = slices.Concat(flags, helpFlags)
	var line parsedLine
	lists := map[string][]string{} // It has the latest values of each list.
	for len(args) > 0 {
		arg := args[0]
		if arg == "--" {
			line.operands = append(line.operands, args[1:]...)
			break
		}
		if !isFlag(arg) {
			line.operands = append(line.operands, arg)
			args = args[1:]
			continue
		}
		name, _, _ := strings.Cut(arg, "=")
		f, err := findFlag(flags, name)
		if err != nil {
			return parsedLine{}, err
		}
		values, rest, err := f.cutValues(args)
		if err != nil {
			return parsedLine{}, err
		}
		args = rest
		err = f.set(values)
		if err == errHelp {
			return parsedLine{}, err
		}
		if err != nil {
			return parsedLine{}, usagef("%s: %v", f.name, err)
		}
		if earlier := lists[f.name]; f.replacesList && earlier != nil && !slices.Equal(earlier, values) {
			line.replaced = append(line.replaced, replacedList{flag: f.name, values: earlier})
		}
		lists[f.name] = values
	}
	return line, nil
}

// cutValues takes the flag, which is the first of args, and its values off args.
func (f flag) cutValues(args []string) (values, rest []string, err error) {
	_, attached, hasAttached := strings.Cut(args[0], "=")
	rest = args[1:]
	switch {
	case f.isSwitch() && hasAttached:
		return nil, nil, usagef("%s takes no value", f.name)
	case f.isSwitch():
		return nil, rest, nil
	case hasAttached:
		return []string{attached}, rest, nil
	case len(rest) == 0:
		return nil, nil, usagef("%s needs a value", f.name)
	case isFlag(rest[0]) && !f.verbatim:
		const format = "%s needs a value, and %q is taken for a flag because it starts with -"
		return nil, nil, usagef(format, f.name, rest[0])
	}
	count := 1
	for f.isList() && count < len(rest) && !isFlag(rest[count]) {
		count++
	}
	return rest[:count:count], rest[count:], nil
}

// findFlag returns the flag of that name, or the only one that it abbreviates.
func findFlag(flags []flag, name string) (flag, error) {
	var matches []flag
	for _, f := range flags {
		if f.name == name {
			return f, nil
		}
		if f.abbreviable && len(name) > len("--") && strings.HasPrefix(f.name, name) {
			matches = append(matches, f)
		}
	}
	switch {
	case len(matches) == 1:
		return matches[0], nil
	case len(matches) > 1:
		return flag{}, usagef("%s could be any of %s", name, strings.Join(flagNames(matches), ", "))
	}
	if nearest, isTypo := spell.Nearest(name, flagNames(flags)); isTypo {
		return flag{}, usagef("unknown flag %q; did you mean %s?", name, nearest)
	}
	return flag{}, usagef("unknown flag %q", name)
}

func flagNames(flags []flag) []string {
	names := make([]string, len(flags))
	for i, f := range flags {
		names[i] = f.name
	}
	return names
}

// abbreviable returns the flags, marked as such.
func abbreviable(flags ...flag) []flag {
	for i := range flags {
		flags[i].abbreviable = true
	}
	return flags
}

func switchFlag(name string, to *bool, help string) flag {
	set := func([]string) error {
		*to = true
		return nil
	}
	return flag{name: name, help: help, set: set}
}

func valueFlag[T any](name, value string, to *T, parse func(string) (T, error), help string) flag {
	set := func(values []string) error {
		parsed, err := parse(values[0])
		*to = parsed
		return err
	}
	return flag{name: name, value: value, help: help, set: set}
}

func listFlag[T any](name, value string, to *[]T, parse func(string) (T, error), help string) flag {
	set := func(values []string) error {
		*to = nil
		for _, text := range values {
			parsed, err := parse(text)
			if err != nil {
				return err
			}
			*to = append(*to, parsed)
		}
		return nil
	}
	return flag{name: name, value: value + "...", help: help, set: set, replacesList: true}
}

// The functions below parse the value of a flag.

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

func atLeast(minimum int) func(string) (int, error) {
	return func(s string) (int, error) {
		n, err := integer(s)
		if err == nil && n < minimum {
			return 0, fmt.Errorf("%d is less than %d", n, minimum)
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
