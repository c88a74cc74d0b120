package canonjson

import (
	"slices"
	"strings"
)

// A Field is a member of an object whose value is canonical text already. It is an
// alias, so that a public package can name the same type without this one.
type Field = struct {
	Name  string
	Value []byte
}

// Fields are the members of an object, sorted by their distinct names. They are
// cheaper to build than an [Object], which matters for rows and jobs.
type Fields []Field

// search returns the place where a field is or would be, and whether it is there.
func (fields Fields) search(name string) (int, bool) {
	return slices.BinarySearchFunc(fields, name, func(f Field, name string) int {
		return strings.Compare(f.Name, name)
	})
}

// Get returns the value of a field, or nil if there is none.
func (fields Fields) Get(name string) []byte {
	if i, found := fields.search(name); found {
		return fields[i].Value
	}
	return nil
}

// With adds a field or replaces its value. Like append, it may change fields.
func (fields Fields) With(name string, value []byte) Fields {
	i, found := fields.search(name)
	if !found {
		fields = append(fields, Field{})
		copy(fields[i+1:], fields[i:])
	}
	fields[i] = Field{Name: name, Value: value}
	return fields
}

// Without removes a field if it is there. Like append, it may change fields.
func (fields Fields) Without(name string) Fields {
	if i, found := fields.search(name); found {
		return slices.Delete(fields, i, i+1)
	}
	return fields
}

// Append appends the object to dst. It leaves room for a line break.
func (fields Fields) Append(dst []byte) []byte {
	size := len("{}\n")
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
