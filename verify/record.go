package verify

import (
	"cmp"
	"crypto/sha256"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/sweepplan/sweepplan/internal/canonjson"
	"github.com/sweepplan/sweepplan/internal/list"
	"github.com/sweepplan/sweepplan/matrix"
)

// A key is all that a result says of the point that it measured.
type key struct {
	scope
	fingerprint string
	values      values
}

// A scope is what a result and a point must share, whatever else they have.
type scope struct {
	kind        Kind
	conc, suite string
}

// A record is one object of a result file.
type record struct {
	key
	stated       fieldSet
	good         bool
	file, folder string // the latter of an eval's source
	text         canonjson.Unread
}

// readRecord returns nil for JSON that is no result.
func readRecord(file string, text canonjson.Unread) *record {
	o := members(text)
	r := &record{file: file, text: text}
	prefix := o.Get("infmax_model_prefix")
	switch task := o.Get("task"); {
	case task != nil && o.Get(prefixField) != nil:
		_, r.good = number(o.Get("score"))
		r.kind, r.suite, prefix = Eval, cmp.Or(lower(o.Get("eval_suite")), lower(task)), o.Get(prefixField)
		source, _ := o.Get("source").(canonjson.String)
		r.folder = path.Dir(strings.ReplaceAll(string(source), `\`, "/"))
	case prefix == nil:
		return nil
	case lower(o.Get("scenario_type")) == string(matrix.AgenticCoding):
		r.kind, r.good = AgenticBenchmark, positive(o.Get("num_requests_successful"))
	case o.Get("tput_per_gpu") != nil:
		r.kind, r.good = FixedBenchmark, positive(o.Get("tput_per_gpu"))
	default:
		return nil
	}
	r.conc, r.fingerprint = lower(o.Get("conc")), lower(o.Get("recipe_fingerprint"))
	index := fieldIndex()
	state := func(name string, v canonjson.Value) {
		if i, ok := index[name]; ok && v != nil {
			r.values[i], r.stated = lower(v), r.stated|1<<i
		}
	}
	for _, m := range slices.Backward(o) {
		if backend, ok := m.Value.(canonjson.Unread); ok && m.Key == backendField {
			m.Value = members(backend).Get("name")
		}
		state(m.Key, m.Value)
	}
	state(prefixField, prefix)
	return r
}

// members returns those of an object that are not null, the last first, so that
// of a repeated key that one is found.
func members(text canonjson.Unread) canonjson.Object {
	v, _ := canonjson.SkimLoosely(string(text)) // it has been checked
	o, _ := v.(canonjson.Object)
	slices.Reverse(o)
	return slices.DeleteFunc(o, func(m canonjson.Member) bool { return m.Value == canonjson.Null })
}

func number(v canonjson.Value) (float64, bool) {
	switch n := v.(type) {
	case canonjson.Int:
		return float64(n), true
	case canonjson.Float:
		return float64(n), true
	}
	return 0, false
}

func positive(v canonjson.Value) bool {
	n, _ := number(v)
	return n > 0
}

// lower returns a value as lower-case text, and "" for none.
func lower(v canonjson.Value) string {
	switch v := plain(v).(type) {
	case nil:
		return ""
	case canonjson.String:
		return strings.ToLower(string(v))
	case canonjson.Int:
		return strconv.FormatInt(int64(v), 10)
	case canonjson.Bool:
		return strconv.FormatBool(bool(v))
	default:
		return strings.ToLower(string(v.Append(nil)))
	}
}

// plain writes a value so that equal ones look alike: 8.0 is 8, and a null field is absent.
func plain(v canonjson.Value) canonjson.Value {
	switch v := v.(type) {
	case canonjson.Float:
		if f := float64(v); f == math.Trunc(f) && math.Abs(f) < 1<<53 {
			return canonjson.Int(f)
		}
	case canonjson.Unread:
		inner, _ := canonjson.SkimLoosely(string(v))
		return plain(inner)
	case canonjson.Array:
		return canonjson.Array(list.Map(v, plain))
	case canonjson.Object:
		var o canonjson.Object
		for _, m := range v {
			if m.Value != canonjson.Null {
				o.Add(m.Key, plain(m.Value))
			}
		}
		return o
	}
	return v
}

func (r *record) digest() string {
	sum := sha256.Sum256(plain(r.text).Append(nil))
	return string(sum[:])
}
