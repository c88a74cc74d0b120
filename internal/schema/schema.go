// Package schema describes the fields of a YAML file as tables.
//
// A decoder takes the names that it accepts and requires from a table, and
// [Document] writes the same table as a JSON Schema for editors, so that the two
// cannot disagree. Rules between fields are the decoder's alone.
package schema

import (
	"encoding/json"
	"math"
	"slices"
)

// A Field is one key that a mapping may have.
type Field struct {
	Name        string
	Type        Type
	Required    bool
	Description string // a whole sentence, which editors show
}

// Fields are all the keys that a mapping may have.
type Fields []Field

// Names returns the names of the fields, in order.
func (fields Fields) Names() []string {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = field.Name
	}
	return names
}

// Required returns the names of the fields that must be present, in order.
func (fields Fields) Required() []string {
	var names []string
	for _, field := range fields {
		if field.Required {
			names = append(names, field.Name)
		}
	}
	return names
}

// A Type is the values that a field may hold. The zero Type allows any value.
// The functions of this package make the others.
type Type struct {
	node node
}

// A node is a JSON Schema of draft 7, which editors support best.
type node struct {
	Schema      string `json:"$schema,omitempty"`
	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"`

	Types    []string `json:"type,omitempty"`
	Enum     []any    `json:"enum,omitempty"`
	Examples []string `json:"examples,omitempty"`
	AnyOf    []node   `json:"anyOf,omitempty"`

	Pattern string `json:"pattern,omitempty"`
	Minimum *int   `json:"minimum,omitempty"`
	Maximum *int   `json:"maximum,omitempty"`

	Items    *node `json:"items,omitempty"`
	MinItems int   `json:"minItems,omitempty"`

	Properties           properties `json:"properties,omitempty"`
	Required             []string   `json:"required,omitempty"`
	AdditionalProperties any        `json:"additionalProperties,omitempty"` // false, or a node
}

// properties are turned into nodes only when a document is written, which keeps
// a table cheap for the decoders that only ask it for names.
type properties Fields

func (p properties) MarshalJSON() ([]byte, error) {
	nodes := make(map[string]node, len(p))
	for _, field := range p {
		n := field.Type.node
		if !field.Required {
			n = n.orNull()
		}
		n.Description = field.Description
		nodes[field.Name] = n
	}
	return json.Marshal(nodes)
}

// orNull also allows null, which the decoders read as an absent field.
func (n node) orNull() node {
	if n.Types != nil {
		n.Types = append(slices.Clone(n.Types), "null")
	}
	if n.Enum != nil {
		n.Enum = append(slices.Clone(n.Enum), nil)
	}
	if n.AnyOf != nil {
		n.AnyOf = append(slices.Clone(n.AnyOf), node{Types: []string{"null"}})
	}
	return n
}

// Text is any scalar. A decoder takes it as it is written, so 1.10 is text too.
func Text() Type {
	return Type{node{Types: []string{"string", "number", "boolean"}}}
}

// Suggest is [Text] for which an editor offers the given values.
func Suggest(values ...string) Type {
	text := Text()
	text.node.Examples = values
	return text
}

// OneOf is one of the given words.
func OneOf[S ~string](words ...S) Type {
	var n node
	for _, word := range words {
		n.Enum = append(n.Enum, string(word))
	}
	return Type{n}
}

// Int is a whole number from least to 2^31-1, quoted or not.
func Int(least int) Type {
	return Type{node{
		Types:   []string{"integer", "string"},
		Pattern: `^\s*\+?[0-9][0-9_]*(\.0*)?\s*$`,
		Minimum: new(least),
		Maximum: new(math.MaxInt32),
	}}
}

// Number is a decimal number, quoted or not.
func Number() Type {
	return Type{node{
		Types:   []string{"number", "string"},
		Pattern: `^[-+]?[0-9_.]+([eE][-+]?[0-9]+)?$`,
	}}
}

// Bool is true or false, or one of the other spellings that the decoders accept,
// such as yes and 1.
func Bool() Type {
	return Type{node{
		Types:   []string{"boolean", "integer", "string"},
		Pattern: `^([Tt](rue|RUE)?|[Ff](alse|ALSE)?|[Yy](es|ES)?|[Nn][Oo]?|[Oo]([Nn]|ff|FF)|[01])$`,
		Minimum: new(0),
		Maximum: new(1),
	}}
}

// List is a list of items, which may be empty.
func List(item Type) Type {
	return Type{node{Types: []string{"array"}, Items: &item.node}}
}

// NonEmptyList is a list with at least one item.
func NonEmptyList(item Type) Type {
	list := List(item)
	list.node.MinItems = 1
	return list
}

// Map is a mapping whose keys are the user's own.
func Map(value Type) Type {
	return Type{node{Types: []string{"object"}, AdditionalProperties: value.node}}
}

// Object is a mapping with these fields and no others.
func Object(fields Fields) Type {
	object := OpenObject(fields)
	object.node.AdditionalProperties = false
	return object
}

// OpenObject is a mapping with these fields, which may have others too.
func OpenObject(fields Fields) Type {
	return Type{node{
		Types:      []string{"object"},
		Properties: properties(fields),
		Required:   fields.Required(),
	}}
}

// Either is a value of any of the given types.
func Either(types ...Type) Type {
	var n node
	for _, t := range types {
		n.AnyOf = append(n.AnyOf, t.node)
	}
	return Type{n}
}

// Document returns the indented JSON Schema of a file that holds a value of type root.
func Document(title string, root Type) ([]byte, error) {
	n := root.node
	n.Schema = "http://json-schema.org/draft-07/schema#"
	n.Title = title
	text, err := json.MarshalIndent(n, "", "  ")
	if err != nil {
		return nil, err
	}
	return append(text, '\n'), nil
}
