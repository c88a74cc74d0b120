package recipe_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

const tenNodes = "schema: 2\nroles: { a: { nodes: 10 }, b: { nodes: colocate } }\n"

func TestNodeCount(t *testing.T) {
	const bundle = "schema: 2\nbase: { roles: { a: { nodes: 10 }, b: { nodes: 20 } } }\n"
	const dedicated = "{ placement: { node: dedicated } }"
	const infra = "infra: { etcd_nats_dedicated_node: true }\n"
	tests := []struct {
		name     string
		text     string
		selector string
		want     int
	}{
		{name: "roles add up, and colocate is 0", text: tenNodes, want: 10},
		{
			name: "enabled services count",
			text: tenNodes + "services: [{ nodes: 2 }, { nodes: 4, enabled: no }, { type: x }]",
			want: 12,
		},
		{name: "a frontend may be placed on a node", text: tenNodes + "frontend: " + dedicated, want: 11},
		{name: "or ask for one", text: tenNodes + "frontend: { dedicated_node: true }", want: 11},
		{name: "a benchmark may be placed on a node", text: tenNodes + "benchmark: " + dedicated, want: 11},
		{
			name: "or ask for one for its client",
			text: tenNodes + "benchmark: { client_dedicated_node: true }",
			want: 11,
		},
		{name: "dedicated nodes share one", text: tenNodes + infra + "frontend: " + dedicated, want: 11},
		{
			name: "unless the benchmark stands apart",
			text: tenNodes + infra + "frontend: " + dedicated +
				"\nbenchmark: { client_dedicated_node: true, colocate_with_frontend: false }",
			want: 13,
		},
		{
			name: "etcd may have a node",
			text: tenNodes + "services: [{ type: etcd, placement: {node: dedicated} }]",
			want: 11,
		},
		{name: "a discovery service overrules infra", text: tenNodes + infra + "services: [{ type: nats }]", want: 10},
		{
			name: "a disabled one does not",
			text: tenNodes + infra + "services: [{ type: nats, enabled: false }]",
			want: 11,
		},
		{name: "the base takes its bundle's schema", text: bundle, selector: "base", want: 30},
		{
			name:     "an override changes the count",
			text:     bundle + "override_x: { roles: { a: { nodes: 1 } } }",
			selector: "override_x",
			want:     21,
		},
		{
			name:     "a variant of another schema gives none",
			text:     bundle + "override_x: { schema: 1 }",
			selector: "override_x",
		},
		{name: "a whole bundle gives none", text: bundle},
		{name: "a zip variant gives none", text: bundle + "zip_override_x: { a: [1] }", selector: "zip_override_x[0]"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got, errs := variantOf(t, test.text, test.selector).NodeCount()
			testutil.NoError(t, errs.Err())
			if got != test.want {
				t.Errorf("got %d nodes, want %d", got, test.want)
			}
		})
	}
}

func TestNodesThatCannotBeCounted(t *testing.T) {
	type problem struct {
		Code diag.Code
		Line int
	}
	tests := []struct {
		name string
		text string
		want problem
	}{
		{name: "another schema", text: "name: x\nschema: 1", want: problem{Code: diag.InvalidValue, Line: 2}},
		{name: "no roles", text: "schema: 2", want: problem{Code: diag.MissingField, Line: 1}},
		{
			name: "a role with no nodes",
			text: "schema: 2\nroles:\n  a: {}",
			want: problem{Code: diag.MissingField, Line: 3},
		},
		{
			name: "nodes that are no count",
			text: "schema: 2\nroles:\n  a: { nodes: many }",
			want: problem{Code: diag.InvalidValue, Line: 3},
		},
		{
			name: "only colocated roles",
			text: "schema: 2\nroles:\n  a: { nodes: colocate }",
			want: problem{Code: diag.InvalidValue, Line: 2},
		},
		{
			name: "discovery services that disagree",
			text: tenNodes + "services:\n- { type: etcd }\n- { type: nats, placement: { node: dedicated } }",
			want: problem{Code: diag.InvalidValue, Line: 5},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			nodes, errs := variantOf(t, test.text, "").NodeCount()
			testutil.Same(t, "nodes", nodes, 0)
			var got []problem
			for _, d := range testutil.Diagnostics(t, errs.Err()) {
				got = append(got, problem{Code: d.Code, Line: d.Line})
			}
			if diff := cmp.Diff([]problem{test.want}, got); diff != "" {
				t.Errorf("errors (-want +got):\n%s", diff)
			}
		})
	}
}
