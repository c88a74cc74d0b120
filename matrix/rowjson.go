package matrix

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"iter"
	"strconv"

	"github.com/sweepplan/sweepplan/internal/canonjson"
)

// These sizes fit nearly every row, which spares its slices from growing.
const (
	usualFieldCount = 32
	usualValuesSize = 512
)

// MarshalJSON writes the row as canonical JSON, without the fields that a job
// adds. It fails if [Row.Validate] does.
func (r Row) MarshalJSON() ([]byte, error) {
	if err := r.validate(); err != nil {
		return nil, err
	}
	return r.appendFields(make(canonjson.Fields, 0, usualFieldCount)).Append(nil), nil
}

// JSONFields yields the name and the canonical JSON of each field that
// [Row.MarshalJSON] writes, in no fixed order. The row must be valid.
func (r Row) JSONFields() iter.Seq2[string, json.RawMessage] {
	return func(yield func(string, json.RawMessage) bool) {
		for _, f := range r.appendFields(make(canonjson.Fields, 0, usualFieldCount)) {
			if !yield(f.Name, f.Value) {
				return
			}
		}
	}
}

// Fingerprint identifies the row's setup: two rows have the same one exactly when
// their JSON differs at most in conc and exp-name. It will not change between
// releases. It is also the row's key in the results database, unless the row has
// an SRTRecipe, whose content it does not cover.
//
// It is the hex SHA-256 of the canonical JSON of the row without those two
// fields, and with "run-eval": false if the row is not agentic.
func (r Row) Fingerprint() string {
	r.Conc = nil
	fields := r.appendFields(make(canonjson.Fields, 0, usualFieldCount))
	if r.Kind.Scenario() == FixedSeqLen {
		fields.Add("run-eval", []byte("false"))
	}
	sum := sha256.Sum256(fields.Append(nil))
	return hex.EncodeToString(sum[:])
}

// Fields returns the fields of the row's setup as JSON text, by name. A field
// inside another is named like "prefill.tp".
func (r Row) Fields() map[string]string {
	r.Conc = nil
	flat := map[string]string{}
	flattenFields(flat, "", r.appendFields(nil))
	return flat
}

func flattenFields(flat map[string]string, prefix string, fields canonjson.Fields) {
	for _, f := range fields {
		var inner canonjson.Fields
		if isObject(f.Value) {
			inner, _ = canonjson.Split(f.Value) // Only an invalid row fails, and its value stays whole.
		}
		if len(inner) > 0 {
			flattenFields(flat, prefix+f.Name+".", inner)
		} else {
			flat[prefix+f.Name] = string(f.Value)
		}
	}
}

func isObject(text []byte) bool { return len(text) > 0 && text[0] == '{' }

func (r *Row) appendFields(fields canonjson.Fields) canonjson.Fields {
	return appendExtra(appendTable(fields, rowFields[r.Kind], r, usualValuesSize), r.Extra)
}

// appendTable appends the fields that v has. Their values share one buffer, which
// starts at the given size.
func appendTable[T any](fields canonjson.Fields, table []field[T], v *T, size int) canonjson.Fields {
	buf := make([]byte, 0, size)
	for i := range table {
		start := len(buf)
		buf = table[i].appendJSON(buf, v)
		if end := len(buf); end > start {
			fields = append(fields, canonjson.Field{Name: table[i].name, Value: buf[start:end:end]})
		}
	}
	return fields
}

func appendExtra(fields canonjson.Fields, extra map[string]json.RawMessage) canonjson.Fields {
	for name, raw := range extra {
		value, err := canonjson.Canonical(raw)
		if err != nil {
			value = raw // Validate refuses such a row.
		}
		fields = append(fields, canonjson.Field{Name: name, Value: value})
	}
	return fields
}

// appendJSON appends the field's value in v, or nothing if it is left out.
func (f *field[T]) appendJSON(dst []byte, v *T) []byte {
	if f.omit != nil && f.omit(v) {
		return dst
	}
	value := f.value(v)
	if (f.optional || f.ifZero != "") && isZero(value) {
		return append(dst, f.ifZero...)
	}
	return appendValue(dst, value)
}

// isZero reports whether the value of a [field] is zero.
func isZero(value any) bool {
	switch v := value.(type) {
	case *string:
		return *v == ""
	case *int:
		return *v == 0
	case *bool:
		return !*v
	case *Component:
		return *v == Component{}
	case *settingsOf:
		return v.AdditionalSettings == nil && !v.NullSettings && !v.nullSettings
	}
	return false
}

// appendValue appends the JSON of the value of a [field].
func appendValue(dst []byte, value any) []byte {
	const workerValuesSize = 64
	switch v := value.(type) {
	case string:
		return appendString(dst, v)
	case int64:
		return strconv.AppendInt(dst, v, 10)
	case *string:
		return appendString(dst, *v)
	case *int:
		return appendInt(dst, *v)
	case *bool:
		return strconv.AppendBool(dst, *v)
	case *oneConc:
		return appendInt(dst, (*v)[0])
	case *concList:
		return appendList(dst, *v, appendInt)
	case *settingsOf:
		if v.AdditionalSettings == nil {
			return canonjson.Null.Append(dst)
		}
		return appendList(dst, v.AdditionalSettings, appendString)
	case *Component:
		return appendTable(nil, componentFields, v, 0).Append(dst)
	case *Worker:
		fields := appendTable(make(canonjson.Fields, 0, usualFieldCount), workerFields, v, workerValuesSize)
		return appendExtra(fields, v.Extra).Append(dst)
	}
	panic(fmt.Sprintf("matrix: a table of fields holds a %T, which cannot be written", value))
}

func appendString(dst []byte, s string) []byte { return canonjson.String(s).Append(dst) }

func appendInt(dst []byte, n int) []byte { return strconv.AppendInt(dst, int64(n), 10) }

func appendList[V any](dst []byte, values []V, appendOne func([]byte, V) []byte) []byte {
	dst = append(dst, '[')
	for i, v := range values {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = appendOne(dst, v)
	}
	return append(dst, ']')
}

// size estimates the bytes of a row's JSON, for the limit on a sweep's size.
func (r Row) size() int {
	const (
		keysAndNumbers = 600
		perSetting     = 16
	)
	size := keysAndNumbers + extraSize(r.Extra)
	for _, s := range [...]string{
		r.Image, r.Model, r.ModelPrefix, r.Precision, r.Framework, r.KVP2PTransfer, r.Router.Name, r.Router.Version,
		r.KVOffloadBackend.Name, r.KVOffloadBackend.Version, r.SRTRecipe, r.EvalSRTRecipe,
	} {
		size += len(s)
	}
	for _, w := range r.Workers() {
		size += len(w.Hardware) + extraSize(w.Extra)
		for _, s := range w.AdditionalSettings {
			size += perSetting + len(s)
		}
	}
	return size
}

func extraSize(extra map[string]json.RawMessage) int {
	size := 0
	for name, value := range extra {
		size += len(name) + len(value)
	}
	return size
}
