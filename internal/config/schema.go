package config

import "slices"

// A Schema is what a project adds to the built-in format. The Schema of package
// matrix describes the fields, and validates them.
type Schema struct {
	SeqLens       []SeqLen
	SpecDecoding  []string
	ExtraFields   []string
	SkipScenarios []string
	Recipes       bool // the project is in the recipe layout
}

// SchemaOf converts a Schema of package matrix, and shares no memory with it. That
// package imports this one, so the type is spelt out here.
func SchemaOf[Length seqLenFields, Scenario, Layout ~string](s struct {
	SeqLens       []Length
	SpecDecoding  []string
	ExtraFields   []string
	SkipScenarios []Scenario
	Layout        Layout
}) Schema {
	schema := Schema{
		SpecDecoding: slices.Clone(s.SpecDecoding),
		ExtraFields:  slices.Clone(s.ExtraFields),
		Recipes:      s.Layout == "recipes",
	}
	for _, length := range s.SeqLens {
		schema.SeqLens = append(schema.SeqLens, SeqLen(length))
	}
	for _, scenario := range s.SkipScenarios {
		schema.SkipScenarios = append(schema.SkipScenarios, string(scenario))
	}
	return schema
}

// seqLenFields is any type that converts to a [SeqLen].
type seqLenFields interface {
	~struct {
		ISL, OSL int
		Name     string
	}
}

func (s Schema) equal(other Schema) bool {
	return slices.Equal(s.SeqLens, other.SeqLens) &&
		slices.Equal(s.SpecDecoding, other.SpecDecoding) &&
		slices.Equal(s.ExtraFields, other.ExtraFields) &&
		slices.Equal(s.SkipScenarios, other.SkipScenarios) &&
		s.Recipes == other.Recipes
}
