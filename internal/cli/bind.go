package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/jobsplit"
)

const (
	bindFlagName        = "--bind-command"
	fingerprintFlagName = "--fingerprint-command"
)

func (o *options) bindFlag() flag {
	const help = "the launcher's program that answers for each row"
	return valueFlag(bindFlagName, "TEXT", &o.bindCommand, commandLine, help)
}

func (o *options) fingerprintFlag() flag {
	const help = "the launcher's program that gives each benchmark its recipe-fingerprint"
	return valueFlag(fingerprintFlagName, "TEXT", &o.fingerprintCommand, commandLine, help)
}

// commandLine splits the value of a flag into a program and its arguments.
func commandLine(text string) ([]string, error) {
	words, err := splitWords(text)
	if err == nil && len(words) == 0 {
		return nil, errors.New("the value is empty")
	}
	return words, err
}

// attachLauncher puts the program that a flag names, if any, into the options of the
// plan. That program reads the working tree, so the configs must come from there too.
func (inv *invocation) attachLauncher(w *workspace, fromWorkTree bool) error {
	program := launcherProgram{inv: inv, dir: w.root}
	switch {
	case inv.bindCommand != nil:
		program.flag = bindFlagName
		program.words = inv.bindCommand
		inv.plan.Binder = program
	case inv.fingerprintCommand != nil:
		program.flag = fingerprintFlagName
		program.words = inv.fingerprintCommand
		inv.plan.Fingerprinter = program
	default:
		return nil
	}
	if !fromWorkTree {
		message := program.flag + " reads the working tree, which does not contain " + english.Quote(inv.headRef)
		hint := "check that revision out, or leave out " + program.flag
		return diag.List{diag.NewError(diag.Pos{}, diag.InvalidValue, message, hint)}
	}
	return nil
}

// launcherFailure returns the findings as an error if they say that the launcher's
// program gave no usable answers. They then say nothing about the change.
func launcherFailure(findings diag.List) error {
	if errors.Is(findings, sweepplan.ErrLauncher) {
		return findings
	}
	return nil
}

// A launcherProgram is the project's own program, which reads rows as JSON and
// prints an array with an element for each.
type launcherProgram struct {
	inv   *invocation
	flag  string // It is the flag that named the program.
	words []string
	dir   string
}

// Fingerprints implements [sweepplan.Fingerprinter].
func (p launcherProgram) Fingerprints(benchmarks jobsplit.Jobs) ([]string, error) {
	return askProgram[string](p, benchmarks, "strings")
}

// Bind implements [sweepplan.Binder].
func (p launcherProgram) Bind(rows jobsplit.Jobs) ([]sweepplan.Answer, error) {
	objects, err := askProgram[map[string]json.RawMessage](p, rows, "objects")
	if err != nil {
		return nil, err
	}
	answers := make([]sweepplan.Answer, len(objects))
	if len(objects) != len(rows) {
		return answers, nil // They belong to no rows, and the library refuses their count.
	}
	var errs diag.List
	for i, object := range objects {
		var faults []string
		answers[i], faults = decodeAnswer(object)
		for _, fault := range faults {
			message := "the launcher's answer for this item " + fault
			errs = append(errs, diag.NewError(rows[i].Row.Pos, diag.Bind, message, "correct the launcher"))
		}
	}
	return answers, errs.Err()
}

// askProgram runs the program on the rows, and reads the array that it prints.
func askProgram[T any](p launcherProgram, rows jobsplit.Jobs, elements string) ([]T, error) {
	input, err := rows.MarshalJSON()
	if err != nil {
		return nil, err
	}
	output, err := p.inv.runProgram(p.words, p.dir, input)
	if errors.Is(err, errTooMuchOutput) {
		message := fmt.Sprintf("%s printed more than the limit of %d MiB", p.flag, maxProgramOutput>>20)
		return nil, diag.List{diag.NewError(diag.Pos{}, diag.Limit, message, "print only the answers to stdout")}
	}
	if err != nil {
		return nil, fmt.Errorf("%s failed: %w", p.flag, err)
	}
	var array []T
	err = jsonv2.Unmarshal(output, &array)
	if err != nil || array == nil {
		printed := english.Quote(string(output))
		return nil, fmt.Errorf("%s printed %s, which is not a JSON array of %s", p.flag, printed, elements)
	}
	return array, nil
}

// decodeAnswer takes the fields that have a meaning out of an object. The others are
// the launcher's own. It also returns a fault for each field of the wrong type.
func decodeAnswer(object map[string]json.RawMessage) (answer sweepplan.Answer, faults []string) {
	if object == nil {
		return answer, []string{"is null, and not an object"}
	}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		value := object[name]
		var want string
		var ok bool
		switch name {
		case "recipe-fingerprint":
			want = "64 hex digits"
			ok = decodeValue(value, &answer.Fingerprint) && answer.Fingerprint != ""
		case "eval-group":
			want = "text"
			ok = decodeValue(value, &answer.EvalGroup)
		case "error":
			want = "text that says what is wrong"
			ok = decodeValue(value, &answer.Error) && answer.Error != ""
		case "node-count":
			want = "a whole number from 1"
			ok = decodeValue(value, &answer.NodeCount) && answer.NodeCount != 0
		default:
			continue
		}
		if !ok {
			faults = append(faults, fmt.Sprintf("has %s as its %s, which must be %s", describeJSON(value), name, want))
		}
		delete(object, name)
	}
	if len(object) > 0 {
		answer.Fields = object
	}
	return answer, faults
}

// describeJSON returns words such as `the text "3"`, which show the type of a value.
func describeJSON(value json.RawMessage) string {
	var text string
	if decodeValue(value, &text) {
		return "the text " + english.Quote(text)
	}
	switch jsontext.Value(value).Kind() {
	case '[':
		return "an array"
	case '{':
		return "an object"
	case '0':
		return "the number " + english.Quote(string(value))
	}
	return string(value) // true, false or null
}

// decodeValue reports whether a JSON value has the type of target. Null has none.
func decodeValue(value json.RawMessage, target any) bool {
	return string(value) != "null" && jsonv2.Unmarshal(value, target) == nil
}
