package canonjson

import (
	"slices"
	"strings"
)

// A Field is a member of an object whose value is canonical text already.
type Field struct {
	Name  string
	Value []byte
}

// Fields are the members of an object, in any order and with distinct names.
// They are cheaper to build than an [Object], which matters for rows and jobs.
type Fields []Field

// Add adds a field whose name is not there yet.
func (fields *Fields) Add(name string, value []byte) {
	*fields = append(*fields, Field{Name: name, Value: value})
}

// Get returns the value of a field, or nil if there is none.
func (fields Fields) Get(name string) []byte {
	for _, f := range fields {
		if f.Name == name {
			return f.Value
		}
	}
	return nil
}

// Set adds a field, or replaces its value.
func (fields *Fields) Set(name string, value []byte) {
	for i, f := range *fields {
		if f.Name == name {
			(*fields)[i].Value = value
			return
		}
	}
	fields.Add(name, value)
}

// Append sorts the fields in place, and appends their object to dst.
func (fields Fields) Append(dst []byte) []byte {
	slices.SortFunc(fields, func(a, b Field) int { return strings.Compare(a.Name, b.Name) })
	size := len("{}")
	for _, f := range fields {
		size += len(f.Name) + len(`"":,`) + len(f.Value)
	}
	dst = append(slices.Grow(dst, size), '{')
	for i, f := range fields {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = String(f.Name).Append(dst)
		dst = append(dst, ':')
		dst = append(dst, f.Value...)
	}
	return append(dst, '}')
}
