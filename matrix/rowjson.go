package matrix

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/sweepplan/sweepplan/internal/canonjson"
)

// usualFieldCount fits nearly every row, which keeps its fields off the heap.
const usualFieldCount = 32

// MarshalJSON writes the row as canonical JSON, without the fields that a job
// adds. It fails if [Row.Validate] does.
func (r Row) MarshalJSON() ([]byte, error) {
	if err := r.Validate(); err != nil {
		return nil, err
	}
	return r.appendFields(make(canonjson.Fields, 0, usualFieldCount)).Append(nil), nil
}

// A JSONField is the name of a row's field, and its value as canonical JSON.
type JSONField = struct {
	Name  string
	Value []byte
}

// JSONFields returns the fields that [Row.MarshalJSON] writes, sorted by name. It
// stores them in buf if they fit; buf may be nil. The row must be valid.
func (r *Row) JSONFields(buf []JSONField) []JSONField { return r.appendFields(buf[:0]) }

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
		fields = fields.With("run-eval", []byte("false"))
	}
	sum := sha256.Sum256(fields.Append(make([]byte, 0, 1024)))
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

// appendFields appends the row's fields to an empty list. Their values share one buffer.
func (r *Row) appendFields(fields canonjson.Fields) canonjson.Fields {
	size := 256 // This fits the values of most single-node rows.
	if r.Kind.IsMultiNode() {
		size = r.size()
	}
	buf := make([]byte, 0, size)
	table := rowFields[r.Kind]
	for i := range table {
		start := len(buf)
		buf = table[i].appendJSON(buf, r)
		if end := len(buf); end > start {
			fields = append(fields, canonjson.Field{Name: table[i].name, Value: buf[start:end:end]})
		}
	}
	return withExtra(fields, r.Extra)
}

func withExtra(fields canonjson.Fields, extra map[string]json.RawMessage) canonjson.Fields {
	if len(extra) == 0 {
		return fields
	}
	for _, name := range slices.Sorted(maps.Keys(extra)) {
		value, err := canonjson.Canonical(extra[name])
		if err != nil {
			value = extra[name] // Validate refuses such a row.
		}
		fields = fields.With(name, value)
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
		return v.AdditionalSettings == nil && !v.NullSettings
	}
	return false
}

// appendValue appends the JSON of the value of a [field].
func appendValue(dst []byte, value any) []byte {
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
		return appendObject(dst, componentFields, v)
	case *Worker:
		return appendWorker(dst, v)
	}
	panic(fmt.Sprintf("matrix: a table of fields holds a %T, which cannot be written", value))
}

// appendObject appends the JSON of an object inside a row.
func appendObject[T any](dst []byte, table []field[T], v *T) []byte {
	separator := byte('{')
	for i := range table {
		withName := append(appendString(append(dst, separator), table[i].name), ':')
		withValue := table[i].appendJSON(withName, v)
		if len(withValue) > len(withName) {
			dst = withValue
			separator = ','
		}
	}
	return append(dst, '}')
}

func appendWorker(dst []byte, w *Worker) []byte {
	if len(w.Extra) == 0 {
		return appendObject(dst, workerFields, w)
	}
	fields, _ := canonjson.Split(appendObject(nil, workerFields, w)) // The text is an object.
	return withExtra(fields, w.Extra).Append(dst)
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
