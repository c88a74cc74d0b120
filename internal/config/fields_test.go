package config_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan/internal/config"
	"github.com/sweepplan/sweepplan/internal/schema"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

func TestTheSchemaOfAMasterDescribesCPUPowerWhereItIsBuiltIn(t *testing.T) {
	tests := []struct {
		name   string
		schema config.Schema
		want   bool
	}{
		{name: "it is in the recipe layout", schema: config.Schema{Recipes: true}, want: true},
		{name: "it is in no other"},
		{
			name:   "as an extra field it takes any value",
			schema: config.Schema{Recipes: true, ExtraFields: []string{"cpu-power"}},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			text, err := schema.Document("master", mustLoad(t, test.schema, testutil.Sample(t)).MasterSchema())
			testutil.NoError(t, err)
			testutil.Same(t, "described", strings.Contains(string(text), "the power of its CPUs"), test.want)
		})
	}
}

// A schemaNode is the part of a JSON Schema that says which fields there are.
type schemaNode struct {
	Minimum              *int
	Required             []string
	Properties           map[string]schemaNode
	Items                *schemaNode
	AnyOf                []schemaNode
	AdditionalProperties json.RawMessage // false, or the schema of each value of a map
}

// outline writes a line for each field below a node, with whether it is required
// and its least value. Each of several alternatives starts with "either".
func (n schemaNode) outline(t *testing.T, text *strings.Builder, indent string) {
	for _, name := range slices.Sorted(maps.Keys(n.Properties)) {
		field := n.Properties[name]
		text.WriteString(indent + name)
		if slices.Contains(n.Required, name) {
			text.WriteString(", required")
		}
		if field.Items != nil {
			field = *field.Items
		}
		if field.Minimum != nil {
			fmt.Fprintf(text, ", from %d", *field.Minimum)
		}
		text.WriteString("\n")
		field.outline(t, text, indent+"  ")
	}
	for _, alternative := range n.AnyOf {
		if len(alternative.Properties) > 0 {
			text.WriteString(indent + "either\n")
			alternative.outline(t, text, indent+"  ")
		}
	}
	if bytes.HasPrefix(n.AdditionalProperties, []byte("{")) {
		var value schemaNode
		testutil.NoError(t, json.Unmarshal(n.AdditionalProperties, &value))
		value.outline(t, text, indent)
	}
}

func TestTheFieldsOfEachSchema(t *testing.T) {
	tests := []struct {
		name string
		root schema.Type
	}{
		{name: "runners", root: config.RunnersSchema()},
		{name: "master", root: mustLoad(t, config.Schema{}, testutil.Sized(t)).MasterSchema()},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			document, err := schema.Document(test.name, test.root)
			testutil.NoError(t, err)
			var root schemaNode
			testutil.NoError(t, json.Unmarshal(document, &root))
			var text strings.Builder
			root.outline(t, &text, "")
			testutil.Golden(t, "config/"+test.name+"-fields", text.String())
		})
	}
}
