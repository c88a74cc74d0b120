package matrix

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/internal/canonjson"
)

// Validate reports whether a row built by hand has a kind, concurrencies that
// suit it, no negative count, and extra fields that can be written. Expanded
// rows are valid.
func (r Row) Validate() error {
	switch {
	case !r.Kind.valid():
		return fmt.Errorf("matrix: row has invalid kind %d", int(r.Kind))
	case len(r.Conc) == 0 || slices.Min(r.Conc) < 1:
		return errors.New("matrix: row needs a concurrency, and each must be at least 1")
	case len(r.Conc) > 1 && !r.Kind.IsMultiNode():
		return errors.New("matrix: a single-node row has exactly one concurrency")
	}
	err := cmp.Or(
		r.Parallelism.validate(), notNegative("NameConc", r.NameConc), notNegative("SeqLen.ISL", r.SeqLen.ISL),
		notNegative("SeqLen.OSL", r.SeqLen.OSL), notNegative("CPUDRAMGB", r.CPUDRAMGB), notNegative("NodeCount", r.NodeCount),
	)
	if err == nil && len(r.Extra) > 0 {
		row := r // so that the usual row stays off the heap
		written := rowFields()[r.Kind].Write(&row)
		err = validateExtra(r.Extra, func(name string) bool { return isReserved(name) || written.Get(name) != nil })
	}
	if err != nil {
		return fmt.Errorf("matrix: Row.%w", err)
	}
	for _, w := range r.Workers() {
		if err := w.validate(); err != nil {
			return fmt.Errorf("matrix: Row.%s.%w", strings.ToUpper(w.Name[:1])+w.Name[1:], err)
		}
	}
	return nil
}

func (p Parallelism) validate() error {
	return cmp.Or(notNegative("TP", p.TP), notNegative("PP", p.PP), notNegative("DCPSize", p.DCPSize), notNegative("PCPSize", p.PCPSize), notNegative("EP", p.EP))
}

func (w Worker) validate() error {
	err := cmp.Or(w.Parallelism.validate(), notNegative("NumWorker", w.NumWorker), notNegative("DWDPSize", w.DWDPSize))
	if err == nil && len(w.Extra) > 0 {
		worker := w
		written := workerFields().Write(&worker)
		err = validateExtra(w.Extra, func(name string) bool { return written.Get(name) != nil })
	}
	return err
}

func notNegative(field string, n int) error {
	if n < 0 {
		return fmt.Errorf("%s is %d, and cannot be negative", field, n)
	}
	return nil
}

func validateExtra(extra map[string]json.RawMessage, builtIn func(name string) bool) error {
	for _, name := range slices.Sorted(maps.Keys(extra)) {
		if builtIn(name) {
			return fmt.Errorf("%s: extra field %q is a built-in field", "Extra", name)
		}
		if _, err := canonjson.Parse(extra[name]); err != nil {
			return fmt.Errorf("%s: extra field %q: %w", "Extra", name, err)
		}
	}
	return nil
}
