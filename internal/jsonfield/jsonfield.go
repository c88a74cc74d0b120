// Package jsonfield describes how a struct stands in JSON, one line a field, so
// that writing, reading, hashing and comparing cannot disagree.
package jsonfield

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/internal/canonjson"
)

// A Field is one member of the JSON object of a T.
type Field[T any] struct {
	Name string

	// Write returns the member's value, or nil if it is absent.
	Write func(*T) canonjson.Value

	// Read stores a value that is not null, and reports whether it has the right
	// type. It is nil for a field that follows from others.
	Read func(*T, canonjson.Value) bool

	required bool
}

// A Table is all the fields of a T.
type Table[T any] []Field[T]

// Write returns the object of v.
func (t Table[T]) Write(v *T) canonjson.Object {
	o := make(canonjson.Object, 0, len(t))
	for _, f := range t {
		if value := f.Write(v); value != nil {
			o.Add(f.Name, value)
		}
	}
	return o
}

// Read stores the members of o in v. It returns those that it does not know, and
// those of the wrong type unless strict says that their name means nothing else.
func (t Table[T]) Read(v *T, o canonjson.Object, strict func(name string) bool) (unknown canonjson.Object, err error) {
	for _, m := range o {
		switch i := slices.IndexFunc(t, func(f Field[T]) bool { return f.Name == m.Key }); {
		case i < 0:
			unknown.Add(m.Key, m.Value)
		case t[i].Read == nil || m.Value == canonjson.Null || t[i].Read(v, m.Value):
		case strict(m.Key):
			return nil, fmt.Errorf("%q cannot be %.80s", m.Key, m.Value.Append(nil))
		default:
			unknown.Add(m.Key, m.Value)
		}
	}
	for _, f := range t {
		if f.required {
			if value := o.Get(f.Name); value == nil || value == canonjson.Null {
				return nil, fmt.Errorf("%q is missing", f.Name)
			}
		}
	}
	return unknown, nil
}

// Always is a strict for [Table.Read].
func Always(string) bool { return true }

// Sorted orders the fields as canonical JSON does, which spares each object a sort.
func (t Table[T]) Sorted() Table[T] {
	slices.SortFunc(t, func(a, b Field[T]) int { return strings.Compare(a.Name, b.Name) })
	return t
}

// Derived is a field that follows from others.
func Derived[T any](name string, write func(*T) canonjson.Value) Field[T] {
	return Field[T]{Name: name, Write: write}
}

// Text is a string that is held at a place in a T.
func Text[T any](name string, at func(*T) *string) Field[T] {
	return held(name, at, func(s string) canonjson.Value { return canonjson.String(s) }, AsText)
}

// Int is [Text] for an integer.
func Int[T any](name string, at func(*T) *int) Field[T] {
	return held(name, at, func(n int) canonjson.Value { return canonjson.Int(n) }, AsInt)
}

// Bool is [Text] for true or false.
func Bool[T any](name string, at func(*T) *bool) Field[T] {
	return held(name, at, func(b bool) canonjson.Value { return canonjson.Bool(b) }, asBool)
}

func held[T, V any](name string, at func(*T) *V, write func(V) canonjson.Value, read func(canonjson.Value) (V, bool)) Field[T] {
	return Field[T]{
		Name:  name,
		Write: func(v *T) canonjson.Value { return write(*at(v)) },
		Read: func(v *T, value canonjson.Value) (ok bool) {
			*at(v), ok = read(value)
			return ok
		},
	}
}

// AsText reads a string.
func AsText(v canonjson.Value) (string, bool) {
	s, ok := v.(canonjson.String)
	return string(s), ok
}

// AsInt reads an integer.
func AsInt(v canonjson.Value) (int, bool) {
	n, ok := v.(canonjson.Int)
	return int(n), ok && canonjson.Int(int(n)) == n
}

func asBool(v canonjson.Value) (value, ok bool) {
	b, ok := v.(canonjson.Bool)
	return bool(b), ok
}

// AsList reads an array, each item as item does. An empty one is not nil.
func AsList[V any](v canonjson.Value, item func(canonjson.Value) (V, bool)) ([]V, bool) {
	a, ok := v.(canonjson.Array)
	values := make([]V, len(a))
	for i := 0; ok && i < len(a); i++ {
		values[i], ok = item(a[i])
	}
	return values, ok
}

// Required returns a field without which an object is not a T.
func (f Field[T]) Required() Field[T] {
	f.required = true
	return f
}

// Or returns a field that is written as instead if it is zero. Nil leaves it out.
func (f Field[T]) Or(instead canonjson.Value) Field[T] {
	write := f.Write
	f.Write = func(v *T) canonjson.Value {
		switch value := write(v); value {
		case canonjson.String(""), canonjson.Int(0), canonjson.Bool(false):
			return instead
		default:
			return value
		}
	}
	return f
}

// If returns a field that is written only if the condition holds.
func (f Field[T]) If(condition func(*T) bool) Field[T] {
	write := f.Write
	f.Write = func(v *T) canonjson.Value {
		if !condition(v) {
			return nil
		}
		return write(v)
	}
	return f
}
