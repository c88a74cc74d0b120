package cli

import (
	"encoding/json"
	"testing"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

func TestDecodeAnswer(t *testing.T) {
	tests := []struct {
		name    string
		text    string
		want    sweepplan.Answer
		wantErr string
	}{
		{name: "an empty object changes nothing", text: `{}`},
		{
			name: "the fields with a meaning",
			text: `{"recipe-fingerprint": "ab", "eval-group": "small", "node-count": 3, "error": "no"}`,
			want: sweepplan.Answer{Fingerprint: "ab", EvalGroup: "small", NodeCount: 3, Error: "no"},
		},
		{
			name: "other fields are kept, null too",
			text: `{"eval-group": "", "lane": null}`,
			want: sweepplan.Answer{Fields: map[string]json.RawMessage{"lane": json.RawMessage("null")}},
		},
		{name: "null is no answer", text: `null`, wantErr: "is null"},
		{name: "a null fingerprint", text: `{"recipe-fingerprint": null}`, wantErr: "recipe-fingerprint"},
		{name: "an empty fingerprint", text: `{"recipe-fingerprint": ""}`, wantErr: "recipe-fingerprint"},
		{name: "a null eval group", text: `{"eval-group": null}`, wantErr: "eval-group"},
		{name: "a number for an eval group", text: `{"eval-group": 1}`, wantErr: "eval-group"},
		{name: "an error with no text", text: `{"error": ""}`, wantErr: "error"},
		{name: "an error that is a bool", text: `{"error": true}`, wantErr: "error"},
		{name: "an array is named", text: `{"error": []}`, wantErr: "has an array as its error"},
		{name: "an object is named", text: `{"error": {}}`, wantErr: "has an object as its error"},
		{name: "a number is shown", text: `{"error": 3}`, wantErr: `has the number "3" as`},
		{name: "so is text", text: `{"node-count": "3"}`, wantErr: `has the text "3" as`},
		{name: "no nodes", text: `{"node-count": 0}`, wantErr: "node-count"},
		{name: "half a node", text: `{"node-count": 1.5}`, wantErr: "node-count"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var object map[string]json.RawMessage
			testutil.NoError(t, json.Unmarshal([]byte(test.text), &object))
			got, faults := decodeAnswer(object)
			if test.wantErr != "" {
				testutil.Same(t, "faults", len(faults), 1)
				testutil.Contains(t, faults[0], test.wantErr)
				return
			}
			testutil.Same(t, "faults", faults, nil)
			testutil.Same(t, "answer", got, test.want)
		})
	}
}
