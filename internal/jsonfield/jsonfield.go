// Package jsonfield describes how a struct stands in JSON, one line a field, so
// that writing, hashing and comparing cannot disagree.
package jsonfield

import (
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/internal/canonjson"
)

// A Field is one member of the JSON object of a T.
type Field[T any] struct {
	Name string

	// Write returns the member's value, or nil if it is absent.
	Write func(*T) canonjson.Value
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
	return held(name, at, func(s string) canonjson.Value { return canonjson.String(s) })
}

// Int is [Text] for an integer.
func Int[T any](name string, at func(*T) *int) Field[T] {
	return held(name, at, func(n int) canonjson.Value { return canonjson.Int(n) })
}

// Bool is [Text] for true or false.
func Bool[T any](name string, at func(*T) *bool) Field[T] {
	return held(name, at, func(b bool) canonjson.Value { return canonjson.Bool(b) })
}

func held[T, V any](name string, at func(*T) *V, write func(V) canonjson.Value) Field[T] {
	return Field[T]{Name: name, Write: func(v *T) canonjson.Value { return write(*at(v)) }}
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
