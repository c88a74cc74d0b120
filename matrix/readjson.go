package matrix

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/sweepplan/sweepplan/internal/canonjson"
)

// ErrUnknownScenario is the cause of an error about a stored row whose
// scenario-type is none of [Scenarios].
var ErrUnknownScenario = errors.New("unknown scenario-type")

// UnmarshalJSON reads a row, or the row of a job. JSON of any other shape is an
// error, and so is null. Fields that it does not know go to Extra.
//
// JSON does not carry Config, Pos and Binding. The fields that a job adds, such
// as run-eval, are no part of a row; read a Job of package jobsplit to keep them.
func (r *Row) UnmarshalJSON(data []byte) error {
	previous := *r
	*r = Row{}
	if err := r.read(data); err != nil {
		*r = previous
		return fmt.Errorf("cannot read the row: %w", err)
	}
	return nil
}

func (r *Row) read(data []byte) error {
	fields, err := canonjson.Split(data)
	if err != nil {
		return err
	}
	r.Kind, err = storedKind(fields)
	if err != nil {
		return err
	}
	unknown, err := readTable(rowFields[r.Kind], r, fields)
	if err != nil {
		return err
	}
	labelsEval := fields.Get("run-eval") != nil &&
		isString(fields.Get("eval-framework")) && isString(fields.Get("eval-suite"))
	hasLaterLayout := r.NodeCount > 0 || r.Sized()
	r.Extra = asExtra(slices.DeleteFunc(unknown, func(f canonjson.Field) bool {
		_, isRowField := findField(rowFields[r.Kind], f.Name)
		isSpeltOutDefault := hasLaterLayout && isRowField && string(f.Value) == "false"
		return isSpeltOutDefault || isBuiltInField(f.Name) || labelsEval && slices.Contains(suiteFields, f.Name)
	}))
	r.readDuration(fields.Get("duration"))
	r.readExpName(fields.Get("exp-name"))
	return r.Validate()
}

// storedKind returns the kind of the row that has these fields.
func storedKind(fields canonjson.Fields) (Kind, error) {
	scenario := string(FixedSeqLen)
	if text := fields.Get("scenario-type"); !isAbsent(text) && !readValue(&scenario, text) {
		return 0, wrongValue("scenario-type", text)
	}
	kind := kindOf(Scenario(scenario), !isAbsent(fields.Get("prefill")))
	if !kind.valid() {
		return 0, fmt.Errorf("%w %.80q", ErrUnknownScenario, scenario)
	}
	return kind, nil
}

// readTable stores fields in v, and returns those for which v has no place.
func readTable[T any](table []field[T], v *T, fields canonjson.Fields) (unknown canonjson.Fields, err error) {
	for _, f := range table {
		if f.required && isAbsent(fields.Get(f.name)) {
			return nil, fmt.Errorf("%q is missing", f.name)
		}
	}
	for _, stored := range fields {
		f, known := findField(table, stored.Name)
		if !known {
			unknown = append(unknown, stored)
			continue
		}
		value := f.value(v)
		if f.mayBeExtra {
			// A value that the field could not write again is an extra field's.
			if stored.Value[0] == '-' || !readValue(value, stored.Value) || isZero(value) {
				unknown = append(unknown, stored)
			}
			continue
		}
		if err := readField(f.name, value, stored.Value); err != nil {
			return nil, err
		}
	}
	return unknown, nil
}

// readField stores text in the value of a [field]. A null leaves it zero.
func readField(name string, value any, text []byte) error {
	if settings, ok := value.(*settingsOf); ok {
		settings.NullSettings = isAbsent(text)
	}
	if isAbsent(text) {
		return nil
	}
	var err error
	switch v := value.(type) {
	case *Worker:
		v.Extra, err = readObject(workerFields, v, text)
	case *Component:
		// Another planner may give just the name.
		if !readValue(&v.Name, text) {
			_, err = readObject(componentFields, v, text)
		}
	default:
		if !readValue(value, text) {
			return wrongValue(name, text)
		}
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// readObject stores the object in text in v, and returns its unknown fields.
func readObject[T any](table []field[T], v *T, text []byte) (map[string]json.RawMessage, error) {
	fields, err := canonjson.Split(text)
	if err != nil {
		return nil, err
	}
	unknown, err := readTable(table, v, fields)
	return asExtra(unknown), err
}

// readValue stores canonical text in the value of a [field] that is no object, and
// reports whether the text has the right type.
func readValue(value any, text []byte) bool {
	switch v := value.(type) {
	case *string:
		unquoted, err := jsontext.AppendUnquote(make([]byte, 0, 128), text)
		if err != nil {
			return false
		}
		*v = string(unquoted)
	case *int:
		n, err := strconv.Atoi(string(text))
		if err != nil {
			return false
		}
		*v = n
	case *bool:
		*v = string(text) == "true"
		return *v || string(text) == "false"
	case *oneConc:
		return readConc((*[]int)(v), text)
	case *concList:
		return readConc((*[]int)(v), text)
	case *settingsOf:
		return json.Unmarshal(text, &v.AdditionalSettings) == nil
	}
	return true
}

// readConc takes a number or a list for any kind of row, as planners differ in that.
func readConc(conc *[]int, text []byte) bool {
	if text[0] == '[' {
		return json.Unmarshal(text, conc) == nil
	}
	*conc = make([]int, 1)
	return readValue(&(*conc)[0], text)
}

func (r *Row) readDuration(text []byte) {
	seconds, err := strconv.ParseUint(string(text), 10, 31)
	if err == nil && r.Kind.Scenario() == AgenticCoding && seconds != usualDurationSeconds {
		r.DurationSeconds = int(seconds)
	}
}

// readExpName recovers what only the exp-name carries: the name of a sequence
// length, or the concurrency that an agentic row is named for.
func (r *Row) readExpName(text []byte) {
	var name string
	if !readValue(&name, text) || name == r.ExpName() {
		return
	}
	rest, ok := strings.CutPrefix(name, r.ModelPrefix+"_")
	if !ok {
		return
	}
	if r.Kind.Scenario() == FixedSeqLen {
		r.SeqLen.Name = rest
		return
	}
	_, rest, _ = strings.Cut(rest, "_conc")
	digits, _, _ := strings.Cut(rest, "_")
	if conc, err := strconv.ParseUint(digits, 10, 31); err == nil {
		r.NameConc = int(conc)
	}
}

// asExtra returns a copy of fields, or nil if there are none.
func asExtra(fields canonjson.Fields) map[string]json.RawMessage {
	if len(fields) == 0 {
		return nil
	}
	extra := make(map[string]json.RawMessage, len(fields))
	for _, f := range fields {
		extra[f.Name] = bytes.Clone(f.Value)
	}
	return extra
}

func isAbsent(text []byte) bool { return text == nil || string(text) == "null" }

func isString(text []byte) bool { return len(text) > 0 && text[0] == '"' }

func wrongValue(name string, text []byte) error {
	return fmt.Errorf("%q cannot be %.80s", name, text)
}
