package matrix

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/sweepplan/sweepplan/internal/canonjson"
)

// Validate reports whether a row that was built by hand can be written as JSON.
// It must have a kind, concurrencies that suit that kind, and no negative count.
// Its extra and bound fields must hold JSON, and must not repeat a name.
// Expanded rows are always valid.
func (r Row) Validate() error { return r.validate() }

func (r *Row) validate() error {
	switch {
	case !r.Kind.valid():
		return fmt.Errorf("the row has the invalid kind %d", int(r.Kind))
	case len(r.Conc) == 0 || slices.Min(r.Conc) < 1:
		return errors.New("a row needs a concurrency, and each must be at least 1")
	case len(r.Conc) > 1 && !r.Kind.IsMultiNode():
		return errors.New("a single-node row has exactly one concurrency")
	case r.NameConc < 0:
		return negativeCount("NameConc", r.NameConc)
	case r.DurationSeconds < 0:
		return negativeCount("duration", r.DurationSeconds)
	case r.Binding.NodeCount < 0:
		return negativeCount("Binding.NodeCount", r.Binding.NodeCount)
	}
	if err := validateTable(rowFields[r.Kind], r, r.Extra, isBuiltInField); err != nil {
		return err
	}
	for _, w := range r.Workers() {
		if err := validateTable(workerFields, w.Worker, w.Extra, isBuiltInWorkerField); err != nil {
			return fmt.Errorf("%s: %w", w.Name, err)
		}
	}
	return validateAdded("bound", r.Binding.Fields, func(name string) bool { return r.ReservesField(name) })
}

func isBuiltInWorkerField(name string) bool {
	f, found := findField(workerFields, name)
	return found && !f.mayBeExtra
}

// validateTable checks the counts of a row or a worker, and its extra fields.
func validateTable[T any](table []field[T], v *T, extra map[string]json.RawMessage, isBuiltIn func(string) bool) error {
	for i := range table {
		f := &table[i]
		if f.omit != nil && f.omit(v) {
			continue
		}
		if count, ok := f.value(v).(*int); ok && *count < 0 {
			return negativeCount(f.name, *count)
		}
	}
	return validateAdded("extra", extra, func(name string) bool {
		f, found := findField(table, name)
		return isBuiltIn(name) || found && !isZero(f.value(v))
	})
}

// validateAdded checks fields that a project adds. The adjective describes them.
func validateAdded(adjective string, fields map[string]json.RawMessage, isTaken func(name string) bool) error {
	if len(fields) == 0 {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if isTaken(name) {
			return fmt.Errorf("%s field %q has the name of a built-in field", adjective, name)
		}
		if _, err := canonjson.Canonical(fields[name]); err != nil {
			return fmt.Errorf("%s field %q does not hold one JSON value: %w", adjective, name, err)
		}
	}
	return nil
}

func negativeCount(name string, n int) error {
	return fmt.Errorf("%s is %d, and cannot be negative", name, n)
}
