package matrix

import (
	"cmp"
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
func (r Row) Validate() error {
	switch {
	case !r.Kind.valid():
		return fmt.Errorf("the row has the invalid kind %d", int(r.Kind))
	case len(r.Conc) == 0 || slices.Min(r.Conc) < 1:
		return errors.New("a row needs a concurrency, and each must be at least 1")
	case len(r.Conc) > 1 && !r.Kind.IsMultiNode():
		return errors.New("a single-node row has exactly one concurrency")
	}
	err := cmp.Or(
		r.Parallelism.validate(),
		validateCount("isl", r.SeqLen.ISL),
		validateCount("osl", r.SeqLen.OSL),
		validateCount("total-cpu-dram-gb", r.CPUDRAMGB),
		validateCount("duration", r.DurationSeconds),
		validateCount("node-count", r.NodeCount),
		validateCount("NameConc", r.NameConc),
		validateCount("Binding.NodeCount", r.Binding.NodeCount),
	)
	if err != nil {
		return err
	}
	if err := r.Prefill.validate(); err != nil {
		return fmt.Errorf("prefill: %w", err)
	}
	if err := r.Decode.validate(); err != nil {
		return fmt.Errorf("decode: %w", err)
	}
	if len(r.Extra) == 0 && len(r.Binding.Fields) == 0 {
		return nil
	}
	return r.validateAddedFields()
}

func (r Row) validateAddedFields() error {
	return cmp.Or(
		validateExtra(rowFields[r.Kind], r, r.Extra, isBuiltInField),
		validateAdded("bound", r.Binding.Fields, r.ReservesField),
	)
}

func (p Parallelism) validate() error {
	return cmp.Or(
		validateCount("tp", p.TP),
		validateCount("pp", p.PP),
		validateCount("dcp-size", p.DCPSize),
		validateCount("pcp-size", p.PCPSize),
		validateCount("ep", p.EP),
		validateCount("gpus-per-worker", p.GPUsPerWorker),
	)
}

func (w Worker) validate() error {
	err := cmp.Or(
		w.Parallelism.validate(),
		validateCount("num-worker", w.NumWorker),
		validateCount("dwdp-size", w.DWDPSize),
	)
	if err != nil || len(w.Extra) == 0 {
		return err
	}
	return validateExtra(workerFields, w, w.Extra, isBuiltInWorkerField)
}

func isBuiltInWorkerField(name string) bool {
	f, found := findField(workerFields, name)
	return found && !f.mayBeExtra
}

func validateCount(name string, n int) error {
	if n < 0 {
		return fmt.Errorf("%s is %d, and cannot be negative", name, n)
	}
	return nil
}

// validateExtra checks the extra fields of a row or a worker. One may have the name
// of a later layout's field, as long as that field is not set.
func validateExtra[T any](table []field[T], v T, extra map[string]json.RawMessage, isBuiltIn func(string) bool) error {
	return validateAdded("extra", extra, func(name string) bool {
		f, found := findField(table, name)
		return isBuiltIn(name) || found && !isZero(f.value(&v))
	})
}

// validateAdded checks fields that a project adds. The adjective describes them.
func validateAdded(adjective string, fields map[string]json.RawMessage, isTaken func(name string) bool) error {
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
